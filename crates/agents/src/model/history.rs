//! The meeting so far, as one seat's model reads it. An entry never changes once it is written,
//! so that a provider's cache of the prompt's start stays good.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};
use tourmeet_core::chat::{Author, estimated_tokens};
use tourmeet_core::{Action, Audience, Body, Event, Findings, SeatId, TaskKind, View};

use super::{Briefing, Subject};

/// Each settled event's text, by its place in the transcript and by whether it is the reader's own. It
/// is written once, for every seat and call.
#[derive(Default)]
pub struct Lines(Mutex<Vec<[OnceCell<Option<Line>>; 2]>>);

/// With its tokens.
type Line = (Author, u32, Arc<str>);

pub(super) struct Entry {
    pub turn: u32,
    pub author: Author,
    pub text: Arc<str>,
    pub tokens: u32,
    /// Whether no other seat has seen it.
    pub private: bool,
}

/// As a JSON string, so that nobody's words can pass for a marker or for another speaker's line.
pub(super) fn quote(words: &str) -> String {
    serde_json::to_string(words).expect("text is valid JSON")
}

/// The entries from turn `first` on. What `speaker` did is given as the model's own replies.
pub(super) fn entries<S: Subject>(
    briefing: &Briefing<S>,
    view: &View<S::Proposal>,
    first: u32,
    speaker: Option<SeatId>,
) -> Vec<Entry> {
    let mut lines = briefing.record.0.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = |(place, event): (Option<usize>, &Event<S::Proposal>)| {
        let speaker = speaker.filter(|me| event.body.actor() == Some(*me));
        let write = || {
            let (author, text) = match speaker.and_then(|me| own_reply(&event.body, me, view)) {
                Some(reply) => (Author::Assistant, reply.to_string()),
                None => {
                    let aloud = event.body.audience().into_part_for_others();
                    let body = aloud.as_ref().unwrap_or(&event.body);
                    (Author::User, line(body, &briefing.subject, view)? + "\n")
                }
            };
            Some((author, estimated_tokens(&text), text.into()))
        };
        let (author, tokens, text) = match place {
            Some(place) => {
                if lines.len() <= place {
                    lines.resize_with(place + 1, Default::default);
                }
                lines[place][usize::from(speaker.is_some())].get_or_init(write).clone()?
            }
            None => write()?,
        };
        let private = matches!(event.body.audience(), Audience::Only(_));
        Some(Entry { turn: event.turn, author, tokens, text, private })
    };
    view.placed_events().filter(|(_, event)| event.turn >= first).filter_map(entry).collect()
}

/// What this seat did, in the form in which it is asked to reply.
fn own_reply<P>(body: &Body<P>, me: SeatId, view: &View<P>) -> Option<Value> {
    match body {
        Body::Acted { seat, action, speech, .. } if *seat == me => {
            let mut reply = json!({"action": action.kind()});
            match action {
                Action::Ask { target } => reply["target"] = view.name(*target).into(),
                Action::Search { query } => reply["query"] = query.as_str().into(),
                Action::Score { score } => reply["score"] = (*score).into(),
                _ => {}
            }
            reply["message"] = speech.message.as_str().into();
            Some(reply)
        }
        Body::Answered { seat, speech, .. } if *seat == me => {
            Some(json!({"message": speech.message}))
        }
        Body::Invited { by, chosen, message, fallback: false, .. } if *by == me => {
            Some(json!({"next_speaker": view.name(*chosen), "message": message}))
        }
        _ => None,
    }
}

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
        Body::Deadlock { advice, .. } => says(&SeatId::MEDIATOR, "says", &advice.message),
        Body::Advised { from, message } => {
            format!("An adviser with no vote, {}, says: {}", quote(from), quote(message))
        }
        Body::Searched { findings, .. } => results(findings),
        Body::Failed { task: TaskKind::Invitation, .. } => return None,
        Body::Failed { seat, task, .. } => format!("[{} gave no valid {task}.]", name(seat)),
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
        other => format!("{}s", other.kind()),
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
