//! Writes one meeting as a file: its events, its replies for fine-tuning, its transcript, or its
//! final plan as a page, a calendar or a map.

use serde_json::{Value, json};
use tourmeet_export::Transcript;

use super::{Call, Record};
use crate::{Body, Event, Perspective, Problems, SeatId};

/// The purposes of the calls in which a model takes part in the meeting. Summaries and ratings are
/// left out.
const TRAINING_PURPOSES: [&str; 5] = ["action", "proposal", "answer", "invitation", "arbitration"];

impl Record {
    /// The transcript as Markdown blocks, each with the line break that ends it.
    pub fn markdown(&self) -> Vec<String> {
        tourmeet_export::markdown(&self.for_export())
    }

    /// A tour's final plan as iCalendar. Times have no zone, so a calendar shows them as they are.
    pub fn calendar(&self) -> Result<String, Problems> {
        tourmeet_export::calendar(&self.for_export()).map_err(|why| self.problem(why))
    }

    /// A tour's final plan as one HTML page, which needs no network.
    pub fn plan_page(&self) -> Result<String, Problems> {
        tourmeet_export::plan_page(&self.for_export()).map_err(|why| self.problem(why))
    }

    /// A tour's final plan as GeoJSON.
    pub fn geojson(&self) -> Result<String, Problems> {
        tourmeet_export::geojson(&self.for_export()).map_err(|why| self.problem(why))
    }

    /// A tour's final plan as GPX.
    pub fn gpx(&self) -> Result<String, Problems> {
        tourmeet_export::gpx(&self.for_export()).map_err(|why| self.problem(why))
    }

    fn for_export(&self) -> Transcript<'_> {
        Transcript {
            meeting_id: &self.row.meeting_id,
            scenario: &self.scenario,
            played_by: &self.row.models,
            outcome: self.row.outcome(),
            turns: self.row.turns,
            events: self.transcript(),
        }
    }

    /// The events so far as `seat` may know them, each with its `seq`. With no seat, all of them.
    #[doc(hidden)]
    pub fn events_known_to(&self, seat: Option<SeatId>) -> impl Iterator<Item = (usize, Event)> {
        let mut perspective = Perspective::of(Vec::from_iter(seat));
        (1..).zip(&self.events).flat_map(move |(seq, event)| perspective.take(seq, event.clone()))
    }

    /// Each event as a line of JSON, with the meeting's id and the event's `seq`.
    pub fn event_lines(&self) -> Vec<String> {
        self.event_lines_for(None)
    }

    /// With a `seat`, only what that seat may know. Its calls then come without their stored
    /// prompts, which are made of pieces of the other seats' prompts.
    #[doc(hidden)]
    pub fn event_lines_for(&self, seat: Option<SeatId>) -> Vec<String> {
        let line = |(seq, event): (usize, Event)| {
            let mut line = json!({"meeting_id": self.row.meeting_id, "seq": seq});
            self.mark_if_fork(&mut line);
            let shown = if seat.is_some() { event.for_watchers(seq) } else { json!(event) };
            if let (Some(line), Value::Object(fields)) = (line.as_object_mut(), shown) {
                line.extend(fields);
            }
            line.to_string()
        };
        self.events_known_to(seat).map(line).collect()
    }

    /// Reports leave forks out, so an export says which lines are a fork's.
    fn mark_if_fork(&self, keys: &mut Value) {
        if self.row.parent_id.is_some() {
            keys["is_fork"] = true.into();
        }
    }

    /// With a `seat`, the transcript as that seat may know it.
    #[doc(hidden)]
    pub fn markdown_for(&self, seat: Option<SeatId>) -> Vec<String> {
        let mut known = Self::new(self.row.clone(), self.scenario.clone(), self.root_seed);
        known.events = self.events_known_to(seat).map(|(_, event)| event).collect();
        known.markdown()
    }

    /// A line of JSON for each model reply, with the messages that led to it, for fine-tuning. A
    /// reply that was refused or overridden is left out, since it is nothing to learn from.
    pub fn training_lines(&self) -> Vec<String> {
        self.training_lines_for(None)
    }

    /// With a `seat`, only the calls that it may know of.
    #[doc(hidden)]
    pub fn training_lines_for(&self, seat: Option<SeatId>) -> Vec<String> {
        let is_known =
            |call: &Call| seat.is_none_or(|seat| self.events[call.seq - 1].body.visible_to(seat));
        let was_accepted = |call: &Call| {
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
            is_taken && TRAINING_PURPOSES.contains(&&*call.record.purpose)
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
            let id = &self.row.meeting_id;
            let speaker = self.scenario.name(call.record.seat);
            let mut about = json!({"meeting_id": id, "seq": call.seq, "speaker": speaker, "model": call.record.model, "purpose": call.record.purpose});
            self.mark_if_fork(&mut about);
            json!({"messages": messages, "metadata": about}).to_string()
        };
        self.calls().filter(was_accepted).filter(is_known).map(line).collect()
    }
}
