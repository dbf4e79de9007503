//! What a meeting needs next, and what follows from each input.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tourmeet_core::{
    Arbiter, Body, EndReason, Event, Findings, Folds, Mediator, Phase, Proposal, Request, SeatId,
    Seed, Tabled, Task, TranscriptOrder, View,
};

use crate::Rules;
use crate::deadlock::Circling;
use crate::progress::Progress;
use crate::turn::{Awaits, OpenTurn, Refusals};
use crate::turn_rules::{Floor, Next, Record};
use crate::vote::{Adopted, Vote};
use crate::voting_rules::Count;

/// One meeting. Every method that returns events has applied them; store them before serving the
/// next [`Need`].
pub struct Meeting<P: Proposal> {
    pub(crate) rules: Rules,
    pub(crate) constraints: Arc<P::Constraints>,
    seed: Seed,
    pub(crate) history: Arc<Vec<Event<P>>>,
    /// What seats and the mediator have worked out from `history`.
    folds: Folds,
    pub(crate) order: TranscriptOrder<P>,
    pub(crate) progress: Progress,
    /// The number of turns begun.
    pub(crate) turns: u32,
    /// By number. Only a parallel vote has more than one.
    pub(crate) open: BTreeMap<u32, OpenTurn>,
    pub(crate) refusals_between_turns: Refusals,
    pub(crate) invited: Option<SeatId>,
    pub(crate) proposals: u32,
    pub(crate) vote: Option<Vote<P>>,
    pub(crate) current: Option<Adopted<P>>,
    /// For each seat, its first proposal and the latest that it made or accepted.
    pub(crate) positions: Vec<Option<[Arc<Tabled<P>>; 2]>>,
    pub(crate) circling: Circling<P>,
    pub(crate) mediator: Option<Box<dyn Mediator<P>>>,
    pub(crate) arbiter: Option<Arc<dyn Arbiter<P>>>,
    /// The limit that sent it to arbitration, and then whether that picked anything.
    pub(crate) limit: Option<EndReason>,
    pub(crate) arbitrated: Option<bool>,
    pub(crate) ended: Option<EndReason>,
    /// Who is yet to be asked for a rating, last first.
    pub(crate) raters: Vec<SeatId>,
    /// Gives a rating that is asked for again other seeds.
    pub(crate) failed_ratings: u32,
}

/// Something that the meeting waits for. There is at most one for each turn.
#[derive(Debug, Clone, PartialEq)]
pub enum Need {
    Reply(Request),
    Search { turn: u32, seat: SeatId, query: String },
}

impl Need {
    pub fn turn(&self) -> u32 {
        match self {
            Self::Reply(request) => request.turn,
            Self::Search { turn, .. } => *turn,
        }
    }
}

/// An input that the meeting is not waiting for. It changed nothing.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the meeting is not waiting for this reply")]
pub struct NotAsked;

impl<P: Proposal> Meeting<P> {
    pub fn new(rules: Rules, constraints: Arc<P::Constraints>, seed: Seed) -> Self {
        Self {
            progress: Progress::new(rules.members.len(), rules.conversation.chair(&rules.members)),
            positions: vec![None; rules.members.len()],
            circling: Circling::default(),
            mediator: None,
            arbiter: None,
            limit: None,
            arbitrated: None,
            rules,
            constraints,
            seed,
            history: Arc::default(),
            folds: Folds::default(),
            order: TranscriptOrder::default(),
            turns: 0,
            open: BTreeMap::new(),
            refusals_between_turns: Refusals::default(),
            invited: None,
            proposals: 0,
            vote: None,
            current: None,
            ended: None,
            raters: Vec::new(),
            failed_ratings: 0,
        }
    }

    /// Without a mediator, `deadlock_detection` does nothing.
    pub fn with_mediator(self, mediator: Box<dyn Mediator<P>>) -> Self {
        Self { mediator: Some(mediator), ..self }
    }

    /// Without an arbiter, no veto is known and all proposals have the same welfare.
    pub fn with_arbiter(self, arbiter: Arc<dyn Arbiter<P>>) -> Self {
        Self { arbiter: Some(arbiter), ..self }
    }

    /// The cycles of conversation turns that have been begun.
    pub fn rounds(&self) -> u32 {
        self.progress.rounds_begun()
    }

    pub fn ended(&self) -> Option<EndReason> {
        self.ended
    }

    pub fn turns(&self) -> u32 {
        self.turns
    }

    /// Who has said `satisfied` in the present streak.
    pub fn satisfied(&self) -> Vec<SeatId> {
        self.progress.satisfied.iter().copied().collect()
    }

    /// Does all that needs no input: opens turns, counts votes, ends the meeting. `elapsed` is its
    /// running time so far.
    pub fn advance(&mut self, elapsed: Duration) -> Vec<Event<P>> {
        let mut events = Vec::new();
        while self.ended.is_none() && self.open.is_empty() {
            let due = self.due(elapsed);
            if due.is_empty() {
                break;
            }
            events.extend(self.record(due));
        }
        events
    }

    /// After [`Self::advance`], this is empty only if the meeting has ended and been rated.
    pub fn needs(&self) -> Vec<Need> {
        let turns = self.open.iter().map(|(number, turn)| self.need_of(*number, turn));
        let between_turns = match (self.ended, self.limit) {
            (Some(_), _) => self.rating(),
            (None, Some(_)) => self.pick(),
            (None, None) => self.invitation(),
        };
        turns.chain(between_turns.map(Need::Reply)).collect()
    }

    /// What the seat that `request` is put to may see.
    pub fn view(&self, request: &Request) -> View<P> {
        self.view_of(request.seat, request.turn)
    }

    pub(crate) fn view_of(&self, seat: SeatId, turn: u32) -> View<P> {
        let (members, history) = (self.rules.members.clone(), self.history.clone());
        let own_ballot = self.order.held_in(turn).cloned().collect();
        let mut view = View::new(seat, members, history, own_ballot, self.folds.clone());
        view.current = self.current.as_ref().map(|current| current.tabled.clone());
        view.on_vote = self.vote.as_ref().map(|vote| vote.tabled.clone());
        view.unsatisfied = self.seats().filter(|s| !self.progress.satisfied.contains(s)).collect();
        (view.round, view.max_rounds) = (self.progress.rounds, self.rules.protocol.max_rounds);
        view
    }

    /// Takes the results for a [`Need::Search`].
    pub fn deliver(&mut self, turn: u32, findings: Findings) -> Result<Vec<Event<P>>, NotAsked> {
        match self.open.get(&turn) {
            Some(OpenTurn { seat, awaits: Awaits::Findings { .. }, .. }) => {
                let body = Body::Searched { seat: *seat, findings };
                Ok(self.record(vec![Event { turn, body }]))
            }
            _ => Err(NotAsked),
        }
    }

    pub(crate) fn record(&mut self, events: Vec<Event<P>>) -> Vec<Event<P>> {
        events.iter().for_each(|event| self.apply(event));
        events
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = SeatId> + use<P> {
        SeatId::all(self.rules.members.len())
    }

    fn phase(&self) -> Phase {
        if self.vote.is_some() { Phase::Voting } else { Phase::Conversation }
    }

    /// What happens next between turns; nothing if someone must first choose a speaker.
    fn due(&self, elapsed: Duration) -> Vec<Event<P>> {
        let now = |body| vec![Event { turn: self.turns, body }];
        let start = |seats: Vec<SeatId>, extra| {
            let body = |seat| Body::TurnStarted { seat, phase: self.phase(), extra };
            let numbered = (self.turns + 1..).zip(seats);
            numbered.map(|(turn, seat)| Event { turn, body: body(seat) }).collect()
        };
        if let Some(seat) = self.invited {
            return start(vec![seat], false);
        }
        if let Some(limit) = self.limit {
            return self.arbitrate(limit).map(now).unwrap_or_default();
        }
        match (&self.vote, self.end_reason(elapsed)) {
            (Some(vote), _) if vote.waiting.is_empty() => return now(self.count(vote)),
            // A vote under way finishes, whatever the limits.
            (None, Some(reason)) => return now(self.conclude(reason)),
            _ => {}
        }
        if let Some(bodies) = self.remedy() {
            return bodies.into_iter().flat_map(now).collect();
        }
        match self.next() {
            Next::Speaker(seat) => start(vec![seat], false),
            Next::Extra(seat) => start(vec![seat], true),
            Next::Everyone => start(self.floor().eligible, false),
            Next::Choice { .. } => Vec::new(),
        }
    }

    fn next(&self) -> Next {
        let rule = if self.vote.is_some() { self.rules.ballots } else { self.rules.conversation };
        rule.next(&self.floor())
    }

    fn floor(&self) -> Floor<'_> {
        match &self.vote {
            Some(vote) => self.floor_of(Phase::Voting, vote.waiting.clone(), Some(vote.last)),
            None => {
                let eligible = self.progress.eligible(self.rules.protocol.balanced_turns);
                self.floor_of(Phase::Conversation, eligible, self.progress.last_speaker)
            }
        }
    }

    pub(crate) fn floor_of(
        &self,
        phase: Phase,
        eligible: Vec<SeatId>,
        last: Option<SeatId>,
    ) -> Floor<'_> {
        let (members, last) = (&self.rules.members, last.filter(|seat| *seat != SeatId::MEDIATOR));
        Floor { phase, members, eligible, last, record: self }
    }

    fn count(&self, vote: &Vote<P>) -> Body<P> {
        let ballots = vote.ballots();
        let verdict = self.rules.voting.decide(&Count {
            people: self.rules.members.len(),
            proposer: vote.tabled.proposer,
            ballots: &ballots,
            current: self.current.as_ref().map(|current| current.ballots.as_slice()),
        });
        let (number, adopted, tally) = (vote.tabled.number, verdict.adopted, verdict.tally);
        Body::VoteClosed { number, adopted, ballots, tally }
    }

    fn end_reason(&self, elapsed: Duration) -> Option<EndReason> {
        let (protocol, people) = (&self.rules.protocol, self.rules.members.len());
        let adopted = self.current.as_ref().filter(|_| protocol.end_on_adoption);
        let reached = |limit: Option<u32>, value: u64| limit.is_some_and(|l| value >= l.into());
        [
            (self.progress.satisfied.len() == people, EndReason::Consensus),
            (adopted.is_some_and(|plan| plan.by_everyone(people)), EndReason::Consensus),
            (adopted.is_some(), EndReason::Adopted),
            (self.progress.idle >= 2 * people, EndReason::Stalled),
            (reached(protocol.max_turns, self.turns.into()), EndReason::MaxTurns),
            (reached(protocol.max_rounds, self.progress.rounds.into()), EndReason::MaxRounds),
            (reached(protocol.time_limit, elapsed.as_secs()), EndReason::TimeLimit),
        ]
        .into_iter()
        .find_map(|(holds, reason)| holds.then_some(reason))
    }

    fn invitation(&self) -> Option<Request> {
        let counting = self.vote.as_ref().is_some_and(|vote| vote.waiting.is_empty());
        if self.invited.is_some() || !self.open.is_empty() || counting {
            return None;
        }
        let Next::Choice { by, among } = self.next() else { return None };
        Some(Request {
            turn: self.turns + 1,
            seat: by,
            phase: self.phase(),
            step: 0,
            attempt: self.refusals_between_turns.count + 1,
            fault: self.refusals_between_turns.last.clone(),
            task: Task::Invite { eligible: among },
        })
    }

    pub(crate) fn need_of(&self, number: u32, turn: &OpenTurn) -> Need {
        let (seat, task) = match &turn.awaits {
            Awaits::Findings { query } => {
                return Need::Search { turn: number, seat: turn.seat, query: query.clone() };
            }
            Awaits::Action => (turn.seat, Task::Act { legal: self.legal_actions(turn) }),
            Awaits::Proposal => (turn.seat, Task::Propose),
            Awaits::Answer { from, question } => {
                (*from, Task::Answer { asker: turn.seat, question: question.clone() })
            }
        };
        let (attempt, fault) = (turn.refusals.count + 1, turn.refusals.last.clone());
        let (phase, step) = (turn.phase, turn.steps);
        Need::Reply(Request { turn: number, seat, phase, step, attempt, fault, task })
    }
}

impl<P: Proposal> Record for Meeting<P> {
    fn seed(&self) -> Seed {
        self.seed.derive("turn order", self.turns)
    }

    fn moved(&self, seat: SeatId) -> f64 {
        let likeness = |[first, latest]: &[Arc<Tabled<P>>; 2]| {
            first.proposal.similarity(&latest.proposal, &self.constraints)
        };
        1.0 - self.positions[seat.index()].as_ref().map_or(1.0, likeness)
    }

    fn last_turn(&self, seat: SeatId) -> u32 {
        self.progress.last_turn(seat)
    }
}
