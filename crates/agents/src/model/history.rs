//! The meeting so far, as one seat's model reads it. An entry never changes once it is written,
//! so that a provider's cache of the prompt's start stays good.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};
use tourmeet_core::chat::{Author, estimated_tokens};
use tourmeet_core::{Action, Argument, Audience, Body, Event, Findings, SeatId, TaskKind, View};

use super::subject::Subject;

/// A cache of each event's text, which all seats and calls share. It is indexed by the event's
/// position in the transcript, and then by whether the event is the reader's own.
#[derive(Default)]
pub struct EventTextCache(Mutex<Vec<[OnceCell<Option<Entry>>; 2]>>);

/// One event, as it appears in a prompt.
#[derive(Clone)]
pub(super) struct Entry {
    pub turn: u32,
    pub author: Author,
    pub text: Arc<str>,
    pub tokens: u32,
    /// Whether no other seat has seen it.
    pub private: bool,
}

/// Quotes words as a JSON string, so that they cannot pass for a marker or for another speaker's
/// line.
pub(super) fn quote(words: &str) -> String {
    serde_json::to_string(words).expect("text is valid JSON")
}

/// The entries from turn `first` on. What `speaker` did is given as the model's own replies.
pub(super) fn entries<S: Subject>(
    cache: &EventTextCache,
    subject: &S,
    view: &View<S::Proposal>,
    first: u32,
    speaker: Option<SeatId>,
) -> Vec<Entry> {
    let mut lines = cache.0.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = |(position, event): (Option<usize>, &Event<S::Proposal>)| {
        let speaker = speaker.filter(|me| event.body.actor() == Some(*me));
        let write = || {
            let (author, text) = match speaker.and_then(|me| own_reply(&event.body, me, view)) {
                Some(reply) => (Author::Assistant, reply.to_string()),
                None => {
                    let aloud = event.body.audience().into_part_for_others();
                    let body = aloud.as_ref().unwrap_or(&event.body);
                    (Author::User, line(body, subject, view)? + "\n")
                }
            };
            let private = matches!(event.body.audience(), Audience::Only(_));
            let tokens = estimated_tokens(&text);
            Some(Entry { turn: event.turn, author, tokens, text: text.into(), private })
        };
        let Some(position) = position else { return write() };
        if lines.len() <= position {
            lines.resize_with(position + 1, Default::default);
        }
        lines[position][usize::from(speaker.is_some())].get_or_init(write).clone()
    };
    view.placed_events().filter(|(_, event)| event.turn >= first).filter_map(entry).collect()
}

/// What this seat did, in the form in which it is asked to reply.
fn own_reply<P>(body: &Body<P>, me: SeatId, view: &View<P>) -> Option<Value> {
    if let Body::Acted { seat, action, speech, .. } = body
        && *seat == me
    {
        let mut reply = json!({"action": action.kind()});
        if let Some((argument, value)) = argument_of(action, view) {
            reply[argument.key()] = value;
        }
        reply["message"] = speech.message.as_str().into();
        Some(reply)
    } else if let Body::Answered { seat, speech, .. } = body
        && *seat == me
    {
        Some(json!({"message": speech.message}))
    } else if let Body::Invited { by, chosen, message, fallback: false, .. } = body
        && *by == me
    {
        Some(json!({"next_speaker": view.name(*chosen), "message": message}))
    } else {
        None
    }
}

/// An action's argument, as a model would have written it.
fn argument_of<P>(action: &Action, view: &View<P>) -> Option<(Argument, Value)> {
    let argument = action.kind().spec().argument?;
    let value = match argument {
        Argument::Target => {
            let Action::Ask { target } = action else { return None };
            view.name(*target).into()
        }
        Argument::Query => {
            let Action::Search { query } = action else { return None };
            query.as_str().into()
        }
        Argument::Score => action.ballot()?.score()?.into(),
    };
    Some((argument, value))
}

/// An event as a line of the record, or none if prompts leave it out.
fn line<S: Subject>(
    body: &Body<S::Proposal>,
    subject: &S,
    view: &View<S::Proposal>,
) -> Option<String> {
    let name = |seat: &SeatId| view.name(*seat);
    let says = |seat, does: &str, words: &str| format!("{} {does}: {}", name(seat), quote(words));
    Some(match body {
        Body::Acted { seat, action, speech, .. } => {
            says(seat, &verb(action, view), &speech.message)
        }
        Body::Answered { seat, asker, speech, .. } => {
            says(seat, &format!("answers {}", name(asker)), &speech.message)
        }
        Body::Invited { chosen, fallback: true, .. } => format!("[{} goes next.]", name(chosen)),
        Body::Invited { by, chosen, message, .. } => {
            says(by, &format!("invites {}", name(chosen)), message)
        }
        Body::ChangeOffered { message } => says(&SeatId::MEDIATOR, "says", message),
        Body::Deadlock { advice, .. } => says(&SeatId::MEDIATOR, "says", &advice.message),
        Body::Advised { from, message } => {
            format!("An adviser with no vote, {}, says: {}", quote(from), quote(message))
        }
        Body::Searched { findings, .. } => results(findings),
        Body::Failed { task: TaskKind::Invitation, .. } => return None,
        Body::Failed { seat, task, .. } => format!("[{} gave no valid {task}.]", name(seat)),
        Body::VoteOpened { tabled, .. } if tabled.proposer == SeatId::RECOMMENDER => format!(
            "[Proposal {}, by {}]\n{}",
            tabled.number,
            name(&tabled.proposer),
            subject.describe(&tabled.proposal)
        ),
        Body::VoteOpened { tabled, .. } => format!(
            "[Voting on proposal {}, by {}]\n{}",
            tabled.number,
            name(&tabled.proposer),
            subject.describe(&tabled.proposal)
        ),
        Body::VoteClosed { number, adopted, tally, .. } => {
            let result = if *adopted { "adopted" } else { "not adopted" };
            format!("[Proposal {number} was {result}: {tally}. Back to conversation.]")
        }
        Body::TurnStarted { .. }
        | Body::Refused { .. }
        | Body::Overridden { .. }
        | Body::LimitReached { .. }
        | Body::Arbitrated { .. }
        | Body::Called { .. }
        | Body::Noted { .. }
        | Body::Forked { .. }
        | Body::Halted { .. }
        | Body::Ended { .. }
        | Body::Rated { .. }
        | Body::Sealed { .. }
        | Body::Recommended { .. }
        | Body::PrivateBallot { .. }
        | Body::Questioned { .. } => return None,
        _ => return None,
    })
}

fn verb<P>(action: &Action, view: &View<P>) -> String {
    match action {
        Action::Search { query } => format!("searches for {}", quote(query)),
        Action::Ask { target } => format!("asks {}", view.name(*target)),
        Action::Score { score } => format!("scores it {score}"),
        Action::Satisfied => "is satisfied".into(),
        Action::Pass => "passes".into(),
        Action::Reflect | Action::Propose | Action::Accept | Action::Reject => {
            format!("{}s", action.kind())
        }
        _ => unreachable!(),
    }
}

fn results(findings: &Findings) -> String {
    let lines = findings.results.iter().map(|found| {
        format!(
            "\n- {} (from {}): {}",
            quote(&found.title),
            quote(&found.source),
            quote(&found.text)
        )
    });
    let heading = match (findings.results.is_empty(), &findings.outage) {
        (true, Some(_)) => "[Search is not working just now.]",
        (true, None) => "[Your search found nothing.]",
        (false, _) => "[Your search results, which only you see]",
    };
    heading.to_owned() + &lines.collect::<String>()
}
