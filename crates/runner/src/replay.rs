//! Deriving a meeting afresh from its stored replies and search results, and comparing.

mod outside_rules;
mod recorded;

use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use tourmeet_agents::DRAFT_PURPOSE;
use tourmeet_core::chat::ChatRequest;
use tourmeet_core::{Action, Ballot, Body, EndReason, Reply, Request, SeatId, names};
use tourmeet_engine::Need;

use crate::driver::take;
use crate::playback::{Playback, Played};
use crate::versions::ChangedParts;
use crate::{Event, Offer, Problems, Record};

/// What a replay found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// How many events were derived and found the same. Those that a fork inherited are not
    /// counted.
    pub matching_events: usize,
    /// False if any of the meeting was held with another version of the prompts.
    pub prompts_compared: bool,
    /// How many events came from another version's seats or checker, and were not derived again.
    pub taken_as_recorded: usize,
    /// The numbers of the proposals among those that this version's checker would refuse.
    pub now_invalid_proposals: Vec<u32>,
    /// The names of the meeting's [outside rules](crate::rules) that this program does not have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_rules: Vec<String>,
    /// How many verdicts and choices of speaker were read from the log, because their rule is
    /// missing. Each was still checked to be due, to have the ballots that were cast, and to name
    /// an eligible seat.
    #[serde(skip_serializing_if = "is_zero")]
    pub unchecked_decisions: usize,
    /// The first difference, or none if the log is what its inputs give.
    pub difference: Option<Divergence>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The first place where the log is not what its inputs give.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// The event's `seq`.
    pub event: usize,
    /// The turn that the event belongs to.
    pub turn: u32,
    /// The part that differs, such as `acted.message`.
    pub field: String,
    /// That part as the log has it, shortened if it is long.
    pub stored: String,
    /// That part as the replay gave it, shortened in the same way.
    pub derived: String,
}

struct Replayer<'a> {
    record: &'a Record,
    playback: Playback,
    /// The index of the next stored event.
    at: usize,
    taken_as_recorded: usize,
    now_invalid_proposals: Vec<u32>,
    unchecked_decisions: usize,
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
    /// Runs the engine, the checker, the prompts and the rule-based seats again, without any
    /// server.
    ///
    /// If another version of the last three held the meeting, their acts are taken as recorded and
    /// the rest is checked. The same goes for an [outside rule](crate::rules) that this program has
    /// not registered.
    pub fn replay(&self) -> Result<Replay, Problems> {
        let is_fork = |event: &Event| matches!(event.body, Body::Forked { .. });
        let inherited = self.events.iter().rposition(is_fork).map_or(0, |at| at + 1);
        let mut replayer = Replayer {
            record: self,
            playback: Playback::at(self, inherited)?,
            at: inherited,
            taken_as_recorded: 0,
            now_invalid_proposals: Vec::new(),
            unchecked_decisions: 0,
        };
        let difference = match replayer.run() {
            Ok(()) => None,
            Err(Interruption::Differs(divergence)) => Some(divergence),
            Err(Interruption::Failed(problems)) => return Err(problems),
        };
        let mut changes = self.stretches.iter().map(|then| ChangedParts::since(&then.versions));
        let not_derived = replayer.taken_as_recorded + replayer.unchecked_decisions;
        let missing_rules = replayer.playback.table.meeting.rules().missing();
        Ok(Replay {
            matching_events: (replayer.at - inherited).saturating_sub(not_derived),
            prompts_compared: !changes.any(|changed| changed.prompts),
            taken_as_recorded: replayer.taken_as_recorded,
            now_invalid_proposals: replayer.now_invalid_proposals,
            missing_rules: missing_rules.into_iter().map(String::from).collect(),
            unchecked_decisions: replayer.unchecked_decisions,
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
            // The questions before a meeting have no part in it, and may have been edited since.
            let is_before = !self.playback.table.meeting.has_begun();
            if next.body.is_about_a_question()
                || (is_before && matches!(next.body, Body::Halted { .. }))
            {
                self.playback.table.catch_up(std::slice::from_ref(next));
                self.at += 1;
                continue;
            }
            let is_stopped = next.body == Body::Ended { reason: EndReason::Stopped };
            let elapsed = self.elapsed();
            let meeting = &mut self.playback.table.meeting;
            let mut derived =
                if is_stopped { Vec::new() } else { meeting.advance_to_question(elapsed) };
            if derived.is_empty() {
                // A rule that failed left a halt in the log where its decision was due.
                derived = match meeting.question().filter(|_| !is_external(&next.body)) {
                    Some(question) => self.answer(question, next)?,
                    None => self.feed(next)?,
                };
            }
            for event in &derived {
                if self.is_a_changed_official(event) {
                    self.take_official_as_recorded().map_err(Interruption::Failed)?;
                    break;
                }
                self.expect(event)?;
            }
        }
        Ok(self.check_nothing_is_due()?)
    }

    /// The running time to give the engine. It mattered only where the log says that time ran out.
    fn elapsed(&self) -> Duration {
        let mut upcoming = self.record.events[self.at..].iter().map(|event| &event.body);
        let ran_out = matches!(
            upcoming.find(|body| !matches!(body, Body::VoteClosed { .. })),
            Some(
                Body::Ended { reason: EndReason::TimeLimit }
                    | Body::LimitReached { reason: EndReason::TimeLimit }
            )
        );
        Duration::from_millis(if ran_out { self.record.row.duration_ms } else { 0 })
    }

    /// Whatever needs no input is committed with its cause, so a log cannot stop short of it.
    fn check_nothing_is_due(&mut self) -> Result<(), Divergence> {
        let Some(last) = self.record.events.last() else { return Ok(()) };
        let meeting = &mut self.playback.table.meeting;
        if !meeting.has_begun() {
            return Ok(());
        }
        if let Some(event) = meeting.advance_to_question(Duration::ZERO).first() {
            return self.expect(event);
        }
        match meeting.question().filter(|_| !is_external(&last.body)) {
            Some(question) => {
                Err(self.differs("kind", "the end of the log", outside_rules::kind_after(question)))
            }
            None => Ok(()),
        }
    }

    /// Gives the meeting the input that `next` records. Returns at least one event.
    fn feed(&mut self, next: &Event) -> Result<Vec<Event>, Divergence> {
        let needs = self.playback.table.meeting.needs();
        let need = needs.into_iter().find(|need| need.turn() == next.turn);
        let derived = match (need, &next.body) {
            (_, body) if is_external(body) => {
                self.playback.table.catch_up(std::slice::from_ref(next));
                vec![next.clone()]
            }
            (Some(Need::Reply(request)), _) if request.seat == SeatId::RECOMMENDER => {
                self.take_recommendation(&request, next)
            }
            (Some(Need::Reply(request)), _) if self.is_from_another_version(&request) => {
                self.take_as_recorded(&request, next)
            }
            (Some(Need::Reply(request)), body)
                if self.record.scenario.participants[request.seat.index()].agent.is_guest() =>
            {
                reply_behind(body).map_or(Vec::new(), |reply| self.submit(&request, reply))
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

    /// Compares only the text that the seat wrote. The stored schema and sampling were fitted to an
    /// endpoint, which may also have added a part.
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

    /// A difference at the next stored event. Long texts are shown from a little before the first
    /// character that differs.
    fn differs(&self, field: &str, stored: &str, derived: &str) -> Divergence {
        let alike = stored.chars().zip(derived.chars()).take_while(|(a, b)| a == b).count();
        let excerpt = |text: &str| {
            let skipped = alike > 40;
            let rest = text.chars().skip(alike.saturating_sub(40));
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

/// Whether the engine neither asked for this event nor checks it.
fn is_external(body: &Body<Offer>) -> bool {
    if let Body::Called { call } = body {
        return call.purpose == DRAFT_PURPOSE;
    }
    matches!(
        body,
        Body::Ended { reason: EndReason::Stopped } | Body::Halted { .. } | Body::Advised { .. }
    )
}

/// The reply that a seat must have given for this event to follow, if a reply can lead to it.
fn reply_behind(body: &Body<Offer>) -> Option<Reply<Offer>> {
    Some(match body.clone() {
        Body::Acted { action, speech, .. } => Reply::Act(action, speech),
        Body::VoteOpened { tabled, .. } => Reply::Propose(tabled.proposal.clone()),
        Body::Refused { proposal, .. } => Reply::Propose(proposal?),
        Body::Sealed { proposal, .. } => Reply::Propose(proposal),
        Body::Recommended { proposal, fault } => match proposal {
            Some(proposal) => Reply::Propose(proposal),
            None => Reply::Invalid(fault?),
        },
        Body::PrivateBallot { ballot, message, .. } => {
            let action = match ballot {
                Ballot::Accept => Action::Accept,
                Ballot::Reject => Action::Reject,
                Ballot::Score(score) => Action::Score { score },
                Ballot::Abstain => return None,
            };
            Reply::Act(action, message.into())
        }
        Body::Answered { speech, .. } => Reply::Answer(speech),
        Body::Invited { chosen, message, .. } => Reply::Invite(chosen, message),
        Body::Arbitrated { number, message, .. } => Reply::Pick(number, message),
        Body::TurnStarted { .. }
        | Body::Searched { .. }
        | Body::Failed { .. }
        | Body::Overridden { .. }
        | Body::Deadlock { .. }
        | Body::ChangeOffered { .. }
        | Body::Advised { .. }
        | Body::LimitReached { .. }
        | Body::VoteClosed { .. }
        | Body::Called { .. }
        | Body::Noted { .. }
        | Body::Forked { .. }
        | Body::Halted { .. }
        | Body::Ended { .. }
        | Body::Rated { .. }
        | Body::Questioned { .. } => return None,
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
