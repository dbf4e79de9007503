//! From a model's text to a reply that the engine can judge.

use serde_json::Value;
use tourmeet_core::chat::Completion;
use tourmeet_core::{
    Action, ActionKind, Cause, Commitment, Fault, Metric, Rating, RatingSource, Reply, Request,
    SeatId, Speech, Task, View, find_member, names,
};

use super::Subject;
use super::extract::{Object, field, object_with, text_of};

pub(super) fn read<S: Subject>(
    completion: &Completion,
    request: &Request,
    view: &View<S::Proposal>,
    subject: &S,
    model: &str,
) -> Result<Reply<S::Proposal>, Fault> {
    Ok(match &request.task {
        Task::Act { legal } => {
            let reply = object_with(completion, "action")?;
            let (action, mut speech) =
                (action(&reply, legal, view)?, Speech::from(message(&reply)?));
            speech.commitment = action.ballot().and_then(|_| commitment(&reply, subject));
            Reply::Act(action, speech)
        }
        Task::Propose => Reply::Propose(subject.read(&object_with(completion, S::REPLY_KEY)?)?),
        Task::Answer { .. } => Reply::Answer(message(&object_with(completion, "message")?)?.into()),
        Task::Arbitrate { .. } => {
            let reply = object_with(completion, "proposal")?;
            Reply::Pick(text_of(&reply, "proposal").parse().unwrap_or(0), message(&reply)?)
        }
        Task::Rate => {
            Reply::Rate(rating(completion, &[Metric::Satisfaction], RatingSource::OwnModel, model)?)
        }
        Task::Invite { .. } => {
            let reply = object_with(completion, "next_speaker")?;
            Reply::Invite(person(&reply, "next_speaker", view)?, text_of(&reply, "message"))
        }
    })
}

fn action<P>(reply: &Object, legal: &[ActionKind], view: &View<P>) -> Result<Action, Fault> {
    let typed = text_of(reply, "action");
    Ok(match typed.parse() {
        Ok(ActionKind::Search) => Action::Search { query: text_of(reply, "query") },
        Ok(ActionKind::Ask) => Action::Ask { target: person(reply, "target", view)? },
        Ok(ActionKind::Reflect) => Action::Reflect,
        Ok(ActionKind::Propose) => Action::Propose,
        Ok(ActionKind::Satisfied) => Action::Satisfied,
        Ok(ActionKind::Pass) => Action::Pass,
        Ok(ActionKind::Accept) => Action::Accept,
        Ok(ActionKind::Reject) => Action::Reject,
        Ok(ActionKind::Score) => Action::Score { score: score(reply, "score") },
        _ => {
            let legal = legal.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ");
            let why = format!(
                "\"{}\" is not an action. Use one of: {legal}.",
                names::shorten(&typed, 40)
            );
            return Err(Fault::new(Cause::IllegalAction, why));
        }
    })
}

/// A promise is optional, so one that names no options of two issues is none, and costs no retry.
fn commitment<S: Subject>(reply: &Object, subject: &S) -> Option<Commitment> {
    let terms = subject.terms();
    let term = |key| {
        terms
            .iter()
            .find(|(_, label)| names::plain(label) == names::plain(&text_of(reply, key)))
            .map(|(term, _)| *term)
    };
    let (given, accepts) = (term("given")?, term("accepts")?);
    (given.issue != accepts.issue)
        .then(|| Commitment { given: vec![given], accepts: vec![accepts] })
}

pub(super) fn rating(
    completion: &Completion,
    metrics: &[Metric],
    source: RatingSource,
    model: &str,
) -> Result<Rating, Fault> {
    let reply = object_with(completion, metrics[0].name())?;
    let scores = metrics.iter().map(|metric| (*metric, score(&reply, metric.name()))).collect();
    Ok(Rating { source, model: Some(model.into()), scores, reason: text_of(&reply, "reason") })
}

/// Zero, which the engine refuses, for anything but a whole number: a vote is never rounded.
fn score(reply: &Object, key: &str) -> u8 {
    let typed = text_of(reply, key);
    typed.trim_end_matches("/10").trim_end_matches(".0").trim().parse().unwrap_or(0)
}

fn message(reply: &Object) -> Result<String, Fault> {
    let message = field(reply, "message").and_then(Value::as_str);
    let missing = || Fault::new(Cause::Malformed, "Give \"message\", as a string.");
    Ok(message.ok_or_else(missing)?.trim().to_owned())
}

fn person<P>(reply: &Object, key: &str, view: &View<P>) -> Result<SeatId, Fault> {
    find_member(&text_of(reply, key), view.members.iter().map(|member| member.name.as_str()))
        .map_err(|error| Fault::new(Cause::IllegalAction, format!("In \"{key}\", {error}")))
}
