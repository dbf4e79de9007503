//! Finds the words that a seat is saying aloud, in a reply that is still being written.

use serde_json::{Deserializer, Value};
use tourmeet_core::{ActionKind, Task, names};

use super::extract::without_reasoning;

/// The start of the reply's `message`, if it is known to be for everyone to hear. Nothing else in a
/// reply is ever given: not its private notes, nor the model's reasoning.
pub(super) fn spoken_so_far(reply: &str, task: &Task) -> Option<String> {
    let unfenced = without_reasoning(reply).trim_start_matches('`').trim_start_matches("json");
    let mut rest = unfenced.trim_start().strip_prefix('{')?;
    let mut action = None;
    loop {
        let (key, after) = next_value(rest)?;
        let after = after.trim_start().strip_prefix(':')?.trim_start();
        let key = names::squash(key.as_str()?);
        if key == "message" {
            return is_public(task, action).then(|| start_of_string(after))?;
        }
        let (value, after) = next_value(after)?;
        if key == "action" {
            action = value.as_str()?.parse().ok();
        }
        rest = after.trim_start().strip_prefix(',')?;
    }
}

/// A search is private and a reflection may be, so an action must be known before its words are.
fn is_public(task: &Task, action: Option<ActionKind>) -> bool {
    match task {
        Task::Act { legal } => action.is_some_and(|kind| {
            legal.contains(&kind) && !matches!(kind, ActionKind::Search | ActionKind::Reflect)
        }),
        Task::Answer { .. } | Task::Invite { .. } | Task::Arbitrate { .. } => true,
        Task::Propose | Task::Rate | Task::Question { .. } => false,
    }
}

/// The whole JSON value at the start of `text`, and what follows it.
fn next_value(text: &str) -> Option<(Value, &str)> {
    let mut values = Deserializer::from_str(text).into_iter();
    let value = values.next()?.ok()?;
    Some((value, &text[values.byte_offset()..]))
}

/// A JSON string that may not have its closing quote yet.
fn start_of_string(text: &str) -> Option<String> {
    let (value, _) = next_value(text)
        .or_else(|| Some((serde_json::from_str(&format!("{text}\"")).ok()?, "")))?;
    value.as_str().map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Everything that is given out while `reply` is written, a character at a time.
    fn heard(reply: &str) -> Vec<String> {
        let task =
            Task::Act { legal: vec![ActionKind::Accept, ActionKind::Search, ActionKind::Reflect] };
        let starts = reply.char_indices().map(|(end, _)| &reply[..end]).chain([reply]);
        let mut heard: Vec<String> =
            starts.filter_map(|start| spoken_so_far(start, &task)).collect();
        heard.dedup();
        heard
    }

    #[test]
    fn only_the_message_is_heard_and_it_only_grows() {
        let reply = r#"<think>{"action": "accept", "message": "secret"}</think>```json
            {"goal_check": "\"message\": \"secret\"", "action": "accept", "message": "A\"é\u00e9", "more": "secret"}"#;
        assert_eq!(heard(reply), ["", "A", "A\"", "A\"é", "A\"éé"]);
    }

    #[test]
    fn words_that_may_be_private_are_not_heard() {
        for reply in [
            r#"{"action": "search", "query": "q", "message": "secret"}"#,
            r#"{"action": "reflect", "message": "secret"}"#,
            r#"{"action": "propose", "message": "not legal now"}"#,
            r#"{"message": "secret", "action": "reflect"}"#,
            r#"I might say {"action": "accept", "message": "secret"} but"#,
        ] {
            assert_eq!(heard(reply), [""; 0], "{reply}");
        }
    }
}
