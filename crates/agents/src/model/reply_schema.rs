//! The JSON Schema that a seat's reply to each task must fit.
//!
//! A local server gets a schema that is narrowed to what is legal now. A hosted provider puts the
//! schema ahead of its cached prefix, so there each task has one fixed schema for the whole meeting.

use serde_json::{Value, json};
use tourmeet_core::{ActionKind, Argument, Metric, Request, SeatId, Task, View};

use super::schema::{object, one_of, rating, score, text};
use super::seat::ModelSeat;
use super::subject::Subject;

const MOST_CHOICES: usize = 200;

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
            Task::Propose => {
                return self
                    .briefing
                    .subject
                    .schema(&self.proposal_request(request, view, narrowed));
            }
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
            Task::Question { question } => {
                return super::question::schema(
                    question,
                    self.settings.max_message_length,
                    narrowed,
                );
            }
            Task::Act { legal } => legal.as_slice(),
        };
        let (actions, targets) = self.choices(legal, request, view);
        let offered = if narrowed { &actions } else { ActionKind::ALL };
        let mut properties = self.note_schemas(view, narrowed);
        properties.push(("action", one_of(offered.iter().map(|kind| kind.name()))));
        let is_needed = |argument: &Argument| {
            offered.iter().any(|kind| kind.spec().argument == Some(*argument))
        };
        for argument in Argument::ALL.into_iter().filter(is_needed) {
            let schema = match argument {
                Argument::Target => person(&targets),
                Argument::Query => text(80, narrowed),
                Argument::Score => score(),
            };
            properties.push((argument.key(), schema));
        }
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
