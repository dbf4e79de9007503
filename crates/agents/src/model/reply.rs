//! Turns a model's text into a reply that the engine can check.

use serde_json::Value;
use tourmeet_core::chat::{Completion, Finish};
use tourmeet_core::{
    Action, ActionKind, Argument, ArgumentSource, Cause, Commitment, Fault, Metric, Outcome,
    Rating, RatingSource, Reply, Request, SeatId, Speech, Task, View, find_member, names,
};

use super::deliberation::check_ballot;
use super::extract::{Object, field, object_with, text_of, without_reasoning};
use super::seat::ModelSeat;
use super::settings::ModelSettings;
use super::subject::Subject;

pub(super) fn read<S: Subject>(
    completion: &Completion,
    request: &Request,
    view: &View<S::Proposal>,
    seat: &ModelSeat<S>,
) -> Result<Outcome<S::Proposal>, Fault> {
    let completion = finished(completion, &seat.settings)?;
    let subject = &seat.briefing.subject;
    let model = seat.cast.own.name();
    Ok(Outcome::Reply(match &request.task {
        Task::Act { legal } => {
            let reply = object_with(completion, "action")?;
            let action = action(&reply, legal, view)?;
            check_ballot(&reply, &action, request)?;
            let mut speech = Speech::from(message(&reply)?);
            speech.commitment = action.ballot().and_then(|_| commitment(&reply, subject));
            Reply::Act(action, speech)
        }
        Task::Propose => {
            let proposal_request = seat.proposal_request(request, view, false);
            let outcome = subject.read(completion, &proposal_request)?;
            // A proposer was shown its profile's facts beside each day that the planner laid out.
            if let Outcome::Reply(Reply::Propose(plan)) = &outcome
                && proposal_request.layouts.is_empty()
            {
                seat.check_own_plan(plan, request)?;
            }
            return Ok(outcome);
        }
        Task::Answer { .. } => Reply::Answer(message(&object_with(completion, "message")?)?.into()),
        Task::Arbitrate { .. } => {
            let reply = object_with(completion, "proposal")?;
            Reply::Pick(text_of(&reply, "proposal").parse().unwrap_or(0), message(&reply)?)
        }
        Task::Rate => {
            Reply::Rate(rating(completion, &[Metric::Satisfaction], RatingSource::OwnModel, model)?)
        }
        Task::Question { question } => super::question::read(question, completion)?,
        Task::Invite { .. } => {
            let reply = object_with(completion, "next_speaker")?;
            Reply::Invite(person(&reply, "next_speaker", view)?, text_of(&reply, "message"))
        }
    }))
}

fn action<P>(reply: &Object, legal: &[ActionKind], view: &View<P>) -> Result<Action, Fault> {
    let typed = text_of(reply, "action");
    let Ok(kind) = typed.parse::<ActionKind>() else {
        let legal = legal.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ");
        let why =
            format!("\"{}\" is not an action. Use one of: {legal}.", names::shorten(&typed, 40));
        return Err(Fault::new(Cause::IllegalAction, why));
    };
    kind.with_argument(&ReplyArguments { reply, view })
}

/// Reads an action's argument from a model's reply.
struct ReplyArguments<'a, P> {
    reply: &'a Object,
    view: &'a View<P>,
}

impl<P> ArgumentSource for ReplyArguments<'_, P> {
    type Error = Fault;

    fn target(&self) -> Result<SeatId, Fault> {
        person(self.reply, Argument::Target.key(), self.view)
    }

    fn query(&self) -> Result<String, Fault> {
        Ok(text_of(self.reply, Argument::Query.key()))
    }

    fn score(&self) -> Result<u8, Fault> {
        Ok(score(self.reply, Argument::Score.key()))
    }
}

/// The promise in a reply, if it names options of two different issues. A promise is optional, so a
/// faulty one is ignored and costs no retry.
fn commitment<S: Subject>(reply: &Object, subject: &S) -> Option<Commitment> {
    let terms = subject.terms();
    let term = |key| {
        terms
            .iter()
            .find(|(_, label)| names::plain(label) == names::plain(&text_of(reply, key)))
            .map(|(term, _)| *term)
    };
    let given = term("given")?;
    let accepts = term("accepts")?;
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

/// The score under `key`. Anything but a whole number gives zero, which the engine refuses, so that
/// a vote is never rounded.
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

/// The completion if the model finished it, and otherwise a fault that says why it did not.
pub(super) fn finished<'a>(
    completion: &'a Completion,
    settings: &ModelSettings,
) -> Result<&'a Completion, Fault> {
    let cap = settings.output_cap();
    let cut_off = |what| Err(Fault::new(Cause::CutOff, what));
    match completion.finish {
        Finish::CutOff if without_reasoning(&completion.text).is_empty() => {
            cut_off(format!("Reasoning used up the output cap (`max_tokens`, {cap}). Think less."))
        }
        Finish::CutOff => {
            cut_off(format!("The reply was cut off (`max_tokens`, {cap}). Be brief."))
        }
        Finish::Declined => Err(Fault::new(Cause::Declined, "The model declined to reply.")),
        Finish::OffSchema => Err(Fault::new(
            Cause::Malformed,
            "The reply did not fit its schema. Reply with one JSON object, as asked.",
        )),
        Finish::Complete => Ok(completion),
    }
}
