//! Deriving a meeting afresh from its stored replies and search results, and comparing.

mod recorded;

use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use tourmeet_agents::DRAFT_PURPOSE;
use tourmeet_core::chat::ChatRequest;
use tourmeet_core::{Body, EndReason, Reply, Request, names};
use tourmeet_engine::Need;

use crate::driver::take;
use crate::playback::{Playback, Played};
use crate::versions::ChangedParts;
use crate::{Event, Offer, Problems, Record};

/// What a replay found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// The events that were derived and found the same. A fork's inherited ones are not among them.
    pub matching_events: usize,
    /// False if any of the meeting was held with another version of the prompts.
    pub prompts_compared: bool,
    /// The events that another version's seats or checker gave, and that were not derived again.
    pub taken_as_recorded: usize,
    /// The numbers of the proposals among those that this version's checker would refuse.
    pub now_invalid_proposals: Vec<u32>,
    pub difference: Option<Divergence>,
}

/// The first place where the log is not what its inputs give.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// The event's `seq`.
    pub event: usize,
    pub turn: u32,
    /// The part that differs, such as `acted.message`.
    pub field: String,
    pub stored: String,
    pub derived: String,
}

struct Replayer<'a> {
    record: &'a Record,
    playback: Playback,
    /// The index of the next stored event.
    at: usize,
    taken_as_recorded: usize,
    now_invalid_proposals: Vec<u32>,
}

/// Why a replay ended early.
enum Interruption {
    Differs(Divergence),
    Failed(Problems),
}

impl From<Divergence> for Interruption {
    fn from(divergence: Divergence) -> Self {
        Self::Differs(divergence)
    }
}

impl Playback {
    /// The meeting as it stood after its first `events`.
    fn at(record: &Record, events: usize) -> Result<Self, Problems> {
        let mut playback =
            Self::new(&record.scenario, record.root_seed).map_err(|why| record.problem(why))?;
        playback.table.catch_up(&record.events[..events]);
        Ok(playback)
    }
}

impl Record {
    /// Runs the engine, the checker, the prompts and the rule-based seats again. Needs no server.
    /// Where the meeting was held by another version of the last three, their acts are taken as
    /// recorded, and the rest is checked.
    pub fn replay(&self) -> Result<Replay, Problems> {
        let is_fork = |event: &Event| matches!(event.body, Body::Forked { .. });
        let inherited = self.events.iter().rposition(is_fork).map_or(0, |at| at + 1);
        let mut replayer = Replayer {
            record: self,
            playback: Playback::at(self, inherited)?,
            at: inherited,
            taken_as_recorded: 0,
            now_invalid_proposals: Vec::new(),
        };
        let difference = match replayer.run() {
            Ok(()) => None,
            Err(Interruption::Differs(divergence)) => Some(divergence),
            Err(Interruption::Failed(problems)) => return Err(problems),
        };
        let mut changes = self.stretches.iter().map(|then| ChangedParts::since(&then.versions));
        Ok(Replay {
            matching_events: (replayer.at - inherited).saturating_sub(replayer.taken_as_recorded),
            prompts_compared: !changes.any(|changed| changed.prompts),
            taken_as_recorded: replayer.taken_as_recorded,
            now_invalid_proposals: replayer.now_invalid_proposals,
            difference,
        })
    }
}

impl Replayer<'_> {
    fn run(&mut self) -> Result<(), Interruption> {
        let record = self.record;
        // Ratings, which come after the end, may have been made by any judge.
        while let Some(next) =
            record.events.get(self.at).filter(|_| self.playback.table.meeting.ended().is_none())
        {
            // The clock is an input: it mattered only where the log says so.
            let out_of_time = |e: &Event| matches!(e.body, Body::Ended { reason } | Body::LimitReached { reason } if reason == EndReason::TimeLimit);
            let upcoming = record.events[self.at..]
                .iter()
                .find(|e| !matches!(e.body, Body::VoteClosed { .. }));
            let elapsed = upcoming.filter(|e| out_of_time(e)).map_or(0, |_| record.row.duration_ms);
            let is_stopped = next.body == Body::Ended { reason: EndReason::Stopped };
            let mut derived = match is_stopped {
                true => Vec::new(),
                false => self.playback.table.meeting.advance(Duration::from_millis(elapsed)),
            };
            if derived.is_empty() {
                derived = self.feed(next)?;
            }
            for event in &derived {
                if self.is_a_changed_official(event) {
                    self.take_official_as_recorded().map_err(Interruption::Failed)?;
                    break;
                }
                self.expect(event)?;
            }
        }
        // Whatever needs no input is committed with its cause, so a log cannot stop short of it.
        let rest = if record.events.is_empty() {
            Vec::new()
        } else {
            self.playback.table.meeting.advance(Duration::ZERO)
        };
        Ok(rest.first().map_or(Ok(()), |event| self.expect(event))?)
    }

    /// Gives the meeting the input that `next` records. Returns at least one event.
    fn feed(&mut self, next: &Event) -> Result<Vec<Event>, Divergence> {
        let needs = self.playback.table.meeting.needs();
        let need = needs.into_iter().find(|need| need.turn() == next.turn);
        let derived = match (need, &next.body) {
            (_, body) if is_from_outside(body) => {
                self.playback.table.catch_up(std::slice::from_ref(next));
                vec![next.clone()]
            }
            (Some(Need::Reply(request)), _) if self.is_from_another_version(&request) => {
                self.take_as_recorded(&request, next)
            }
            (Some(Need::Reply(request)), body)
                if self.record.scenario.participants[request.seat.index()].agent.is_guest() =>
            {
                guests_reply(body).map_or(Vec::new(), |reply| self.submit(&request, reply))
            }
            (Some(Need::Search { turn, .. }), Body::Searched { findings, .. }) => {
                self.playback.table.meeting.deliver(turn, findings.clone()).unwrap_or_default()
            }
            (Some(Need::Reply(request)), body) => {
                let stored = if let Body::Called { call } = body { Some(&**call) } else { None };
                let Some(Played { mut response, asked }) = self.playback.ask(&request, stored)
                else {
                    return Err(self.differs("kind", next.body.kind(), "a wait for a reply"));
                };
                if let (Some(stored), Some(call), Some((_, prompt))) =
                    (stored, &mut response.call, &asked)
                {
                    let sent = self.playback.table.trail.restore(stored).request();
                    self.compare_prompts(&sent, prompt)?;
                    call.prompt = stored.prompt.clone();
                }
                if stored.is_none() && asked.is_some() {
                    return Err(self.differs("kind", next.body.kind(), "called"));
                }
                take(&mut self.playback.table.meeting, &request, response)
            }
            _ => Vec::new(),
        };
        if derived.is_empty() {
            Err(self.differs("kind", next.body.kind(), "nothing in this turn"))
        } else {
            Ok(derived)
        }
    }

    fn submit(&mut self, request: &Request, reply: Reply<Offer>) -> Vec<Event> {
        self.playback.table.meeting.submit(request, reply).unwrap_or_default()
    }

    /// The schema and the sampling were fitted to an endpoint, which may also have added a part.
    fn compare_prompts(
        &self,
        stored: &ChatRequest,
        derived: &ChatRequest,
    ) -> Result<(), Divergence> {
        let text = |request: &ChatRequest| -> Vec<String> {
            let parts = request.parts().map(|(role, part)| format!("{role}: {part}"));
            [request.system.to_string()].into_iter().chain(parts).collect()
        };
        let mut stored = text(stored).into_iter();
        let mut pairs =
            text(derived).into_iter().map(|part| (stored.next().unwrap_or_default(), part));
        match pairs.find(|(stored, derived)| stored != derived) {
            Some((stored, derived)) => Err(self.differs("called.prompt", &stored, &derived)),
            None => Ok(()),
        }
    }

    fn expect(&mut self, derived: &Event) -> Result<(), Divergence> {
        let kind = derived.body.kind();
        match self.record.events.get(self.at) {
            Some(stored) if stored == derived => {}
            None => return Err(self.differs("kind", "the end of the log", kind)),
            Some(stored) if stored.body.kind() != kind => {
                return Err(self.differs("kind", stored.body.kind(), kind));
            }
            Some(stored) => {
                let (field, stored, derived) =
                    first_difference(kind.into(), &json!(stored), &json!(derived));
                return Err(self.differs(&field, &stored, &derived));
            }
        }
        self.at += 1;
        Ok(())
    }

    /// Long texts are shown from a little before they part.
    fn differs(&self, field: &str, stored: &str, derived: &str) -> Divergence {
        let alike = stored.chars().zip(derived.chars()).take_while(|(a, b)| a == b).count();
        let excerpt = |text: &str| {
            let (skipped, rest) = (alike > 40, text.chars().skip(alike.saturating_sub(40)));
            names::shorten(&skipped.then_some('…').into_iter().chain(rest).collect::<String>(), 200)
                .into_owned()
        };
        let turn =
            self.record.events.get(self.at).map_or(self.record.row.turns, |event| event.turn);
        Divergence {
            event: self.at + 1,
            turn,
            field: field.into(),
            stored: excerpt(stored),
            derived: excerpt(derived),
        }
    }
}

/// Whether the engine neither asked for this nor judges it.
fn is_from_outside(body: &Body<Offer>) -> bool {
    match body {
        Body::Called { call } => call.purpose == DRAFT_PURPOSE,
        Body::Ended { reason } => *reason == EndReason::Stopped,
        other => matches!(other, Body::Halted { .. } | Body::Advised { .. }),
    }
}

/// What a guest must have sent, for this to follow.
fn guests_reply(body: &Body<Offer>) -> Option<Reply<Offer>> {
    Some(match body.clone() {
        Body::Acted { action, speech, .. } => Reply::Act(action, speech),
        Body::VoteOpened { tabled, .. } => Reply::Propose(tabled.proposal.clone()),
        Body::Refused { proposal, .. } => Reply::Propose(proposal?),
        Body::Answered { speech, .. } => Reply::Answer(speech),
        Body::Invited { chosen, message, .. } => Reply::Invite(chosen, message),
        Body::Arbitrated { number, message, .. } => Reply::Pick(number, message),
        _ => return None,
    })
}

/// The path to the first value that differs, and the two values.
fn first_difference(path: String, stored: &Value, derived: &Value) -> (String, String, String) {
    let inner = match (stored, derived) {
        (Value::Object(a), Value::Object(b)) => (a.keys().chain(b.keys()))
            .find(|key| stored[*key] != derived[*key])
            .map(|key| (format!("{path}.{key}"), &stored[key], &derived[key])),
        (Value::Array(a), Value::Array(b)) => (0..a.len().max(b.len()))
            .find(|at| stored[*at] != derived[*at])
            .map(|at| (format!("{path}[{at}]"), &stored[at], &derived[at])),
        _ => None,
    };
    match inner {
        Some((path, stored, derived)) => first_difference(path, stored, derived),
        None => (path, stored.to_string(), derived.to_string()),
    }
}
