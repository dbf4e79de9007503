//! One meeting as a file. Here are its events, and its decisions for fine-tuning, as JSON Lines.

mod calendar;
mod markdown;

use serde_json::{Value, json};

use crate::{Body, Call, Record};

const DECISIONS: [&str; 5] = ["action", "proposal", "answer", "invitation", "arbitration"];

impl Record {
    pub fn event_lines(&self) -> Vec<String> {
        let line = |(seq, event)| {
            let mut line = json!({"meeting_id": self.row.meeting_id, "seq": seq});
            if let (Some(line), Value::Object(fields)) = (line.as_object_mut(), json!(event)) {
                line.extend(fields);
            }
            line.to_string()
        };
        (1..).zip(&self.events).map(line).collect()
    }

    /// A reply that was refused or overridden is nothing to learn from.
    pub fn training_lines(&self) -> Vec<String> {
        let stood = |call: &Call| {
            let next = self.events.get(call.seq).map(|event| &event.body);
            let is_taken = matches!(
                next,
                Some(
                    Body::Acted { .. }
                        | Body::VoteOpened { .. }
                        | Body::Answered { .. }
                        | Body::Invited { .. }
                        | Body::Arbitrated { .. }
                )
            );
            is_taken && DECISIONS.contains(&&*call.record.purpose)
        };
        let line = |call: Call| {
            let message = |role: &str, content: &str| json!({"role": role, "content": content});
            let sent =
                call.sent.messages.iter().map(|one| message(one.role.name(), &one.content()));
            let messages: Value = [message("system", &call.sent.system)]
                .into_iter()
                .chain(sent)
                .chain([message("assistant", &call.record.reply)])
                .collect();
            let (id, speaker) = (&self.row.meeting_id, self.scenario.name(call.record.seat));
            let about = json!({"meeting_id": id, "seq": call.seq, "speaker": speaker, "model": call.record.model, "purpose": call.record.purpose});
            json!({"messages": messages, "metadata": about}).to_string()
        };
        self.calls().filter(stood).map(line).collect()
    }
}
