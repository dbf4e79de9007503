//! Noticing that no model in a meeting has given one usable reply.
//!
//! The cause is then nearly always the server or its settings. Such a meeting would end as
//! `stalled` and count as a result, so it is failed instead, and can be resumed.

use tourmeet_core::chat::{ErrorKind, ModelCall, ModelError};
use tourmeet_core::{Body, Fault, Outcome, Reply, Request, Task, View, names};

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

/// Whether as many turns have failed as there are people, and nobody has done anything else.
pub(super) fn is_hopeless<P>(request: &Request, view: &View<P>) -> bool {
    let mut failed_turns = 0;
    for event in view.events() {
        if is_contribution(&event.body) {
            return false;
        }
        if matches!(event.body, Body::Failed { task: tourmeet_core::TaskKind::Action, .. }) {
            failed_turns += 1;
        }
    }
    request.task != Task::Rate && failed_turns >= view.members.len()
}

fn is_contribution<P>(body: &Body<P>) -> bool {
    matches!(
        body,
        Body::Acted { .. } | Body::Answered { .. } | Body::Invited { fallback: false, .. }
    )
}

/// The error that fails the meeting. It shows what came, since that is the only clue to the cause.
pub(super) fn error<P>(call: &ModelCall, outcome: &Outcome<P>) -> ModelError {
    let quoted =
        |text: &str| format!("\"{}\"", names::inert(&names::shorten(text, MOST_CHARACTERS_SHOWN)));
    let what_came = match (call.reply.trim(), call.reasoning.trim()) {
        ("", "") => "empty".into(),
        ("", reasoning) => format!("only the reasoning {}", quoted(reasoning)),
        (reply, _) => quoted(reply),
    };
    let objection = match outcome {
        Outcome::Reply(Reply::Invalid(Fault { message, .. })) => names::inert(message),
        _ => "That action was not allowed.".into(),
    };
    let model = &call.model;
    let message = format!(
        "no reply in this meeting could be used; the last from {model} was {what_came} \
         ({objection}); try `tourmeet doctor --model {model}`, mend the server, and run the same \
         command"
    );
    ModelError::new(ErrorKind::Other, message)
}
