//! What a meeting needs next, and what follows from each input.

mod arbitration;
mod fold;
mod improvement;
mod mediation;
mod opening;
mod outside_rules;
mod questions;
mod ratings;
mod referee;
mod secret_ballots;
mod views;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tourmeet_core::{
    Arbiter, Asked, Body, EndReason, Event, Findings, Folds, Mediator, Phase, Proposal, Request,
    SeatId, Seed, Tabled, Task, TranscriptOrder,
};

use crate::count::Count;
use crate::deadlock::DeadlockDetector;
use crate::progress::Progress;
use crate::rules::Rules;
use crate::turn::{Awaits, OpenTurn, Refusals};
use crate::turn_context::{PastTurns, TurnContext};
use crate::turn_rules::{Next, TurnOrder};
use crate::vote::{Adopted, Vote};
use crate::voting_rules::Voting;
use opening::Opening;

pub use outside_rules::RuleQuestion;

/// One meeting. Every method that returns events has applied them; store them before serving the
/// next [`Need`].
pub struct Meeting<P: Proposal> {
    rules: Rules,
    constraints: Arc<P::Constraints>,
    seed: Seed,
    history: Arc<Vec<Event<P>>>,
    /// Who gave the last reply that was refused, and its plan, if it had one.
    refused: Option<(SeatId, Arc<P>)>,
    /// What the seats and the mediator have worked out from `history`.
    folds: Folds,
    order: TranscriptOrder<P>,
    opening: Opening<P>,
    progress: Progress,
    /// The number of turns begun.
    turns: u32,
    /// The turns that are under way, by number. Only a parallel vote has more than one.
    open: BTreeMap<u32, OpenTurn>,
    refusals_between_turns: Refusals,
    invited: Option<SeatId>,
    proposals: u32,
    vote: Option<Vote<P>>,
    current: Option<Adopted<P>>,
    /// For each seat, its first proposal and the latest that it made or accepted.
    positions: Vec<Option<[Arc<Tabled<P>>; 2]>>,
    deadlock: DeadlockDetector<P>,
    mediator: Option<Box<dyn Mediator<P>>>,
    arbiter: Option<Arc<dyn Arbiter<P>>>,
    /// How the group agreed, once the mediator has begun to offer changes to that agreement.
    agreed: Option<EndReason>,
    /// The limit that sent the meeting to arbitration, if one did.
    limit: Option<EndReason>,
    /// Whether arbitration picked a proposal, once it is over.
    arbitrated: Option<bool>,
    ended: Option<EndReason>,
    /// Those who have yet to be asked for a rating, in reverse order.
    raters: Vec<SeatId>,
    /// The researcher's questions that have yet to be put, each with whom it is for.
    questions: Vec<(SeatId, Asked)>,
    /// This goes into the seed of a rating or an answer, so that one which is asked for again can
    /// differ.
    failed_ratings: u32,
    /// What an outside rule must decide before the meeting can go on.
    question: Option<RuleQuestion>,
    /// Why an outside rule could not decide. It is not folded from the log, so a meeting that is
    /// resumed asks the rule again.
    rule_failure: Option<String>,
}

/// What comes next between two turns.
enum Due<P> {
    Events(Vec<Event<P>>),
    /// An outside rule must decide.
    Question(RuleQuestion),
    /// Someone must first reply, as when they choose a speaker or pick a proposal.
    Reply,
}

/// Something that the meeting waits for. There is at most one for each turn.
#[derive(Debug, Clone, PartialEq)]
pub enum Need {
    /// A seat must respond. Give its reply to [`Meeting::submit`].
    Reply(Request),
    /// A search must be run. Give its results to [`Meeting::deliver`].
    Search {
        /// The turn in which the seat asked for it.
        turn: u32,
        /// The seat that asked.
        seat: SeatId,
        /// The words to search for.
        query: String,
    },
}

impl Need {
    /// The turn that waits for this.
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
    /// A meeting before its first turn. To resume one, [`Self::apply`] its stored events.
    pub fn new(rules: Rules, constraints: Arc<P::Constraints>, seed: Seed) -> Self {
        Self {
            progress: Progress::new(
                rules.members.len(),
                rules.conversation_order.chair(&rules.members),
            ),
            opening: Opening::new(&rules.protocol, rules.members.len(), seed),
            positions: vec![None; rules.members.len()],
            deadlock: DeadlockDetector::default(),
            mediator: None,
            arbiter: None,
            agreed: None,
            limit: None,
            arbitrated: None,
            rules,
            constraints,
            seed,
            history: Arc::default(),
            refused: None,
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
            questions: Vec::new(),
            failed_ratings: 0,
            question: None,
            rule_failure: None,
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

    /// The number of rounds of conversation that have been begun.
    pub fn rounds(&self) -> u32 {
        self.progress.rounds_begun()
    }

    /// The rules that it runs by.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Why the meeting ended, if it has.
    pub fn ended(&self) -> Option<EndReason> {
        self.ended
    }

    /// The number of turns that have been begun.
    pub fn turns(&self) -> u32 {
        self.turns
    }

    /// Who has said `satisfied` in the present streak.
    pub fn satisfied(&self) -> Vec<SeatId> {
        self.progress.satisfied.iter().copied().collect()
    }

    /// Does all that needs no input: it opens turns, counts votes and ends the meeting. `elapsed`
    /// is the meeting's running time so far. Check [`Self::rule_failure`] afterwards.
    pub fn advance(&mut self, elapsed: Duration) -> Vec<Event<P>> {
        let mut events = Vec::new();
        while self.rule_failure.is_none() {
            events.extend(self.advance_to_question(elapsed));
            // A missing rule fails the meeting at once, before any more replies are paid for.
            if self.ended.is_none() {
                self.rule_failure = self.rules.missing_with_reasons().next().map(|(_, why)| why);
            }
            if self.question.is_none() || self.rule_failure.is_some() {
                break;
            }
            match self.ask_outside_rule() {
                Ok(decided) => events.extend(decided),
                Err(why) => self.rule_failure = Some(why),
            }
        }
        events
    }

    /// Like [`Self::advance`], but stops where an outside rule must decide, and leaves that in
    /// [`Self::question`]. A replay uses this to choose between the rule and the log.
    pub fn advance_to_question(&mut self, elapsed: Duration) -> Vec<Event<P>> {
        let mut events = Vec::new();
        self.question = None;
        while self.ended.is_none() && self.open.is_empty() {
            match self.due(elapsed) {
                Due::Events(due) => events.extend(self.record(due)),
                Due::Question(question) => {
                    self.question = Some(question);
                    break;
                }
                Due::Reply => break,
            }
        }
        events
    }

    /// What the meeting waits for. After [`Self::advance`], this is empty only if the meeting has
    /// ended and been rated, or if an outside rule has failed.
    pub fn needs(&self) -> Vec<Need> {
        if self.rule_failure.is_some() {
            return Vec::new();
        }
        let turns = self.open.iter().map(|(number, turn)| self.need_of(*number, turn));
        let between_turns = self.question_request().or_else(|| match (self.ended, self.limit) {
            (Some(_), _) => self.rating_request(),
            (None, Some(_)) => self.arbitration_request(),
            (None, None) => (self.recommendation_request())
                .or_else(|| self.private_ballot_request())
                .or_else(|| self.invitation_request()),
        });
        turns.chain(between_turns.map(Need::Reply)).collect()
    }

    /// The current plan or, if there is none, the latest proposal.
    pub fn latest_plan(&self) -> Option<&P> {
        let current = self.current.as_ref().map(|current| &*current.tabled);
        current
            .or_else(|| tourmeet_core::proposals_in(&self.history).next_back())
            .map(|tabled| &tabled.proposal)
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

    fn record(&mut self, events: Vec<Event<P>>) -> Vec<Event<P>> {
        events.iter().for_each(|event| self.apply(event));
        events
    }

    fn seats(&self) -> impl Iterator<Item = SeatId> + use<P> {
        SeatId::all(self.rules.members.len())
    }

    fn phase(&self) -> Phase {
        if self.vote.is_some() { Phase::Voting } else { Phase::Conversation }
    }

    fn due(&self, elapsed: Duration) -> Due<P> {
        let event = |body| Event { turn: self.turns, body };
        let only = |body| Due::Events(vec![event(body)]);
        let start = |seats, extra| Due::Events(self.turn_starts(seats, extra));
        let private_voters = self.vote.iter().flat_map(|vote| &vote.to_ask_in_private);
        if self.next_question().is_some() || private_voters.count() > 0 {
            return Due::Reply;
        }
        if let Some(seat) = self.invited {
            return start(vec![seat], false);
        }
        if let Some(limit) = self.limit {
            return self.arbitrate(limit).map_or(Due::Reply, only);
        }
        match (&self.vote, self.end_reason(elapsed)) {
            (Some(vote), _) if vote.waiting.is_empty() && self.agreed.is_some() => {
                return only(vote.closed_with(self.count(vote, improvement::verdict)));
            }
            (Some(vote), _) if vote.waiting.is_empty() => {
                return match &self.rules.voting {
                    Voting::BuiltIn(rule) => {
                        only(vote.closed_with(self.count(vote, |count| rule.decide(count))))
                    }
                    Voting::Outside(_) => Due::Question(RuleQuestion::Verdict),
                };
            }
            // A baseline has a fixed length, so no limit applies to it.
            (None, _) if !self.rules.protocol.has_discussion() => {
                let end = || only(Body::Ended { reason: EndReason::NoDiscussion });
                return self.opening_step().unwrap_or_else(end);
            }
            (None, Some(reason)) => {
                let bodies =
                    self.offer_a_change(elapsed).unwrap_or_else(|| vec![self.conclude(reason)]);
                return Due::Events(bodies.into_iter().map(event).collect());
            }
            // A vote that is under way finishes, whatever the limits.
            (Some(_), _) | (None, None) => {}
        }
        if let Some(bodies) = self.remedy() {
            return Due::Events(bodies.into_iter().map(event).collect());
        }
        if self.vote.is_none()
            && let Some(step) = self.opening_step()
        {
            return step;
        }
        match self.next() {
            Some(Next::Speaker(seat)) => start(vec![seat], false),
            Some(Next::Extra(seat)) => start(vec![seat], true),
            Some(Next::Everyone) => start(self.turn_context().eligible, false),
            Some(Next::Choice { .. }) => Due::Reply,
            None => Due::Question(RuleQuestion::Speaker),
        }
    }

    /// The events that would start a turn for each of `seats`.
    fn turn_starts(&self, seats: Vec<SeatId>, extra: bool) -> Vec<Event<P>> {
        let body = |seat| Body::TurnStarted { seat, phase: self.phase(), extra };
        let numbered = (self.turns + 1..).zip(seats);
        numbered.map(|(turn, seat)| Event { turn, body: body(seat) }).collect()
    }

    fn turn_order(&self) -> &TurnOrder {
        if self.vote.is_some() { &self.rules.vote_order } else { &self.rules.conversation_order }
    }

    fn next(&self) -> Option<Next> {
        self.turn_order().next(&self.turn_context())
    }

    fn turn_context(&self) -> TurnContext<'_> {
        match &self.vote {
            Some(vote) => self.context_for(Phase::Voting, vote.waiting.clone(), Some(vote.last)),
            None => {
                let eligible = self.progress.eligible(self.rules.protocol.balanced_turns);
                self.context_for(Phase::Conversation, eligible, self.progress.last_speaker)
            }
        }
    }

    fn context_for(
        &self,
        phase: Phase,
        eligible: Vec<SeatId>,
        last: Option<SeatId>,
    ) -> TurnContext<'_> {
        let last = last.filter(|seat| seat.is_participant());
        TurnContext { phase, eligible, last, members: &self.rules.members, past: self }
    }

    /// Gives the ballots of a finished vote to `decide`.
    fn count<T>(&self, vote: &Vote<P>, decide: impl FnOnce(&Count) -> T) -> T {
        decide(&Count {
            people: self.rules.members.len(),
            proposer: vote.tabled.proposer,
            ballots: &vote.ballots(),
            current: self.current.as_ref().map(|current| current.ballots.as_slice()),
            members: &self.rules.members,
        })
    }

    fn end_reason(&self, elapsed: Duration) -> Option<EndReason> {
        let is_stalled = self.progress.idle >= 2 * self.rules.members.len();
        (self.agreement().or(is_stalled.then_some(EndReason::Stalled)))
            .or_else(|| self.limit_reached(self.progress.rounds, elapsed))
    }

    /// How the group has agreed, if it has.
    fn agreement(&self) -> Option<EndReason> {
        let people = self.rules.members.len();
        let is_own = |plan: &&Adopted<P>| plan.tabled.proposer != SeatId::RECOMMENDER;
        let adopted =
            self.current.as_ref().filter(|_| self.rules.protocol.end_on_adoption).filter(is_own);
        let is_consensus = self.progress.satisfied.len() == people
            || adopted.is_some_and(|plan| plan.by_everyone(people));
        (self.agreed.or(is_consensus.then_some(EndReason::Consensus)))
            .or(adopted.map(|_| EndReason::Adopted))
    }

    fn limit_reached(&self, rounds: u32, elapsed: Duration) -> Option<EndReason> {
        let protocol = &self.rules.protocol;
        let reached = |limit: Option<u32>, value: u64| limit.is_some_and(|l| value >= l.into());
        [
            (reached(protocol.max_turns, self.turns.into()), EndReason::MaxTurns),
            (reached(protocol.max_rounds, rounds.into()), EndReason::MaxRounds),
            (reached(protocol.time_limit, elapsed.as_secs()), EndReason::TimeLimit),
        ]
        .into_iter()
        .find_map(|(holds, reason)| holds.then_some(reason))
    }

    fn invitation_request(&self) -> Option<Request> {
        let counting = self.vote.as_ref().is_some_and(|vote| vote.waiting.is_empty());
        if self.invited.is_some() || !self.open.is_empty() || counting {
            return None;
        }
        let Some(Next::Choice { by, among }) = self.next() else { return None };
        let request =
            self.request_between_turns(by, self.phase(), Task::Invite { eligible: among });
        Some(Request { turn: self.turns + 1, ..request })
    }

    fn request_between_turns(&self, seat: SeatId, phase: Phase, task: Task) -> Request {
        Request {
            turn: self.turns,
            seat,
            phase,
            step: 0,
            attempt: self.refusals_between_turns.count + 1,
            fault: self.refusals_between_turns.last.clone(),
            task,
            is_private: false,
        }
    }

    fn need_of(&self, number: u32, turn: &OpenTurn) -> Need {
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
        Need::Reply(Request {
            turn: number,
            seat,
            phase: turn.phase,
            step: turn.steps,
            attempt: turn.refusals.count + 1,
            fault: turn.refusals.last.clone(),
            task,
            is_private: turn.is_sealed,
        })
    }
}

impl<P: Proposal> PastTurns for Meeting<P> {
    fn seed(&self) -> Seed {
        self.seed.derive("turn order", self.turns)
    }

    fn concession(&self, seat: SeatId) -> f64 {
        let likeness = |[first, latest]: &[Arc<Tabled<P>>; 2]| {
            first.proposal.similarity(&latest.proposal, &self.constraints)
        };
        1.0 - self.positions.get(seat.index()).and_then(Option::as_ref).map_or(1.0, likeness)
    }

    fn last_turn(&self, seat: SeatId) -> u32 {
        self.progress.last_turn(seat)
    }
}
