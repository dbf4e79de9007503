//! The JSON Schemas of replies.
//!
//! A local server gets one narrowed to what is legal now. A hosted provider puts the schema ahead
//! of its cached prefix, so there each task has one fixed schema for the whole meeting.

use serde_json::{Value, json};
use tourmeet_core::{ActionKind, Metric, Request, SeatId, Task, View};

use super::{ModelSeat, Subject};

/// llama.cpp's grammars refuse a bound of 2,000 or more.
const LONGEST_BOUND: u32 = 1_999;
const MOST_CHOICES: usize = 200;

/// Closed, with every property required, which is the form that all providers take.
pub(super) fn object(properties: Vec<(&str, Value)>) -> Value {
    let required = properties.iter().map(|(name, _)| *name).collect();
    // Not `json!`, which would copy every level again.
    Value::from_iter([
        ("type", "object".into()),
        ("properties", Value::from_iter(properties)),
        ("required", required),
        ("additionalProperties", false.into()),
    ])
}

pub(super) fn text(most: u32, narrowed: bool) -> Value {
    if narrowed && most <= LONGEST_BOUND {
        return json!({"type": "string", "maxLength": most});
    }
    json!({"type": "string"})
}

pub(super) fn one_of<T: Into<Value>>(choices: impl IntoIterator<Item = T>) -> Value {
    Value::from_iter([("type", "string".into()), ("enum", Value::from_iter(choices))])
}

pub(super) fn score() -> Value {
    json!({"type": "integer", "enum": (1..=10).collect::<Value>()})
}

pub(super) fn rating(metrics: &[Metric], most: u32, narrowed: bool) -> Value {
    object(
        [("reason", text(most, narrowed))]
            .into_iter()
            .chain(metrics.iter().map(|metric| (metric.name(), score())))
            .collect(),
    )
}

impl<S: Subject> ModelSeat<S> {
    pub(super) fn schema(
        &self,
        request: &Request,
        view: &View<S::Proposal>,
        narrowed: bool,
    ) -> Value {
        let message = ("message", text(self.settings.max_message_length, narrowed));
        let everyone: Vec<SeatId> = SeatId::all(view.members.len()).collect();
        let person = |seats: &[SeatId]| {
            one_of(if narrowed { seats } else { &everyone }.iter().map(|seat| view.name(*seat)))
        };
        let legal = match &request.task {
            Task::Propose => return self.briefing.subject.schema(&self.asking(request, narrowed)),
            Task::Answer { .. } => return object(vec![message]),
            Task::Invite { eligible } => {
                return object(vec![("next_speaker", person(eligible)), message]);
            }
            Task::Arbitrate { among } => {
                return object(vec![
                    ("proposal", json!({"type": "integer", "enum": among})),
                    message,
                ]);
            }
            Task::Rate => {
                return rating(&[Metric::Satisfaction], self.settings.max_message_length, narrowed);
            }
            Task::Act { legal } => legal.as_slice(),
        };
        let offered = if narrowed { legal } else { ActionKind::ALL };
        let details = [
            (ActionKind::Ask, "target", person(&view.others().collect::<Vec<_>>())),
            (ActionKind::Search, "query", text(80, narrowed)),
            (ActionKind::Score, "score", score()),
        ];
        let details = details.into_iter().filter(|(kind, ..)| offered.contains(kind));
        let mut properties = vec![("action", one_of(offered.iter().map(|kind| kind.name())))];
        properties.extend(details.map(|(_, key, schema)| (key, schema)));
        let terms = self.briefing.subject.terms();
        if !terms.is_empty() && (view.on_vote.is_some() || !narrowed) {
            let labels =
                [String::new()].into_iter().chain(terms.into_iter().map(|(_, label)| label));
            // Providers limit the number of choices in a schema.
            let term = if labels.clone().count() <= MOST_CHOICES {
                one_of(labels)
            } else {
                text(200, narrowed)
            };
            properties.extend([("given", term.clone()), ("accepts", term)]);
        }
        properties.push(message);
        object(properties)
    }
}
