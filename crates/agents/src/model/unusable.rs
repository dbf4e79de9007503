//! Noticing that no model in a meeting has given one usable reply.
//!
//! The cause is then nearly always the server or its settings. Such a meeting would end as
//! `stalled` and count as a result, so it is failed instead, and can be resumed.

use tourmeet_core::chat::{ErrorKind, ModelCall, ModelError};
use tourmeet_core::{Body, Fault, Outcome, Reply, Request, SeatId, Task, TaskKind, View, names};

const MOST_CHARACTERS_SHOWN: usize = 200;

/// Whether the meeting can make nothing of a reply, whatever its constraints are.
pub(super) fn is_unusable<P>(outcome: &Outcome<P>, request: &Request) -> bool {
    match (outcome, &request.task) {
        (Outcome::Reply(Reply::Invalid(_)), _) => true,
        (Outcome::Reply(Reply::Act(action, _)), Task::Act { legal }) => {
            !legal.contains(&action.kind())
        }
        _ => false,
    }
}

/// Decides when to give up on a meeting in which no model has given a usable reply.
#[derive(Debug, Clone, Default)]
pub struct Patience {
    /// The seats that models play. What the other seats do says nothing about the server.
    pub model_seats: Vec<SeatId>,
    /// How many replies a model may give for one action.
    pub attempts: u32,
    /// The meeting's limit on turns, if it has one.
    pub max_turns: Option<u32>,
}

impl Patience {
    /// Whether one more unusable reply would fail a turn for every model, or the meeting's last
    /// turn, with none of them having contributed. One failed turn alone may be bad luck.
    pub(super) fn is_exhausted<P>(&self, request: &Request, view: &View<P>) -> bool {
        let is_aside =
            request.is_private || matches!(request.task, Task::Rate | Task::Question { .. });
        if is_aside || request.attempt < self.attempts {
            return false;
        }
        let mut failed_turns = 1;
        for event in view.events() {
            let is_by_a_model = event.body.actor().is_some_and(|it| self.model_seats.contains(&it));
            if is_by_a_model && is_contribution(&event.body) {
                return false;
            }
            if is_by_a_model && matches!(event.body, Body::Failed { task: TaskKind::Action, .. }) {
                failed_turns += 1;
            }
        }
        let is_last_turn = self.max_turns.is_some_and(|last| request.turn >= last);
        failed_turns > 1 && (failed_turns >= self.model_seats.len() || is_last_turn)
    }
}

fn is_contribution<P>(body: &Body<P>) -> bool {
    matches!(
        body,
        Body::Acted { .. } | Body::Answered { .. } | Body::Invited { fallback: false, .. }
    )
}

/// The error that fails the meeting. It quotes the last reply, since that is the only clue to the
/// cause.
pub(super) fn error<P>(call: &ModelCall, outcome: &Outcome<P>) -> ModelError {
    let quoted =
        |text: &str| format!("\"{}\"", names::inert(&names::shorten(text, MOST_CHARACTERS_SHOWN)));
    let what_came = match (call.reply.trim(), call.reasoning.trim()) {
        ("", "") => "empty".into(),
        ("", reasoning) => format!("only the reasoning {}", quoted(reasoning)),
        (reply, _) => quoted(reply),
    };
    let objection = if let Outcome::Reply(Reply::Invalid(Fault { message, .. })) = outcome {
        names::inert(message)
    } else {
        "That action was not allowed.".into()
    };
    let model = &call.model;
    let message = format!(
        "no reply in this meeting could be used; the last from {model} was {what_came} \
         ({objection}); try `tourmeet doctor --model {model}`, mend the server, and run the same \
         command"
    );
    ModelError::new(ErrorKind::Other, message)
}
