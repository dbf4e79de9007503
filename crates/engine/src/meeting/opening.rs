//! The plans that come before anybody talks: those that people write in private, and a
//! recommender's. In a baseline they are the whole meeting.

use std::collections::VecDeque;
use std::sync::Arc;

use tourmeet_core::{
    Body, Cause, Event, Fault, Phase, Proposal, Reply, Request, SeatId, Seed, Tabled, Task,
};

use super::{Due, Meeting};
use crate::protocol::{Procedure, Protocol};

/// What is left to do before the discussion. The fields are dealt with in this order.
pub(super) struct Opening<P> {
    /// Those who have yet to begin the turn in which they write a plan.
    pub writers: VecDeque<SeatId>,
    pub awaits_recommendation: bool,
    /// The valid plans that the group has yet to be shown, each with its author.
    pub plans: VecDeque<(SeatId, P)>,
}

impl<P> Opening<P> {
    pub(super) fn new(protocol: &Protocol, people: usize, seed: Seed) -> Self {
        let everyone: Vec<SeatId> = SeatId::all(people).collect();
        let by_lot = || seed.derive("lot", 0_u8).dice().shuffled(everyone.clone());
        let writers = match protocol.procedure {
            // The last plan wins a tie, so the order must favour nobody.
            Procedure::VoteOnly => by_lot(),
            Procedure::Dictator => by_lot().into_iter().take(1).collect(),
            Procedure::Discussion if protocol.independent_openings && protocol.has_discussion() => {
                everyone.clone()
            }
            Procedure::Discussion | Procedure::Optimum => Vec::new(),
        };
        Self {
            writers: writers.into(),
            awaits_recommendation: protocol.has_recommender(),
            plans: VecDeque::new(),
        }
    }

    /// Notes that the plan by `author` has gone to the group. Any plan before it was passed over.
    pub(super) fn remove_up_to(&mut self, author: SeatId) {
        if let Some(at) = self.plans.iter().position(|(seat, _)| *seat == author) {
            self.plans.drain(..=at);
        }
    }
}

impl<P: Proposal> Meeting<P> {
    /// The next step of the opening, or none if it is over.
    pub(super) fn opening_step(&self) -> Option<Due<P>> {
        if let Some(writer) = self.opening.writers.front() {
            return Some(Due::Events(self.turn_starts(vec![*writer], false)));
        }
        if self.opening.awaits_recommendation {
            return Some(Due::Reply);
        }
        let is_current = |plan: &P| {
            let current = self.current.as_ref().map(|current| &current.tabled.proposal);
            current.is_some_and(|current| plan.same_as(current, &self.constraints))
        };
        let (author, plan) = self.opening.plans.iter().find(|(_, plan)| !is_current(plan))?;
        let bodies = if *author == SeatId::RECOMMENDER {
            self.adopt_without_vote(*author, plan, "it is the recommended plan, and had no vote")
        } else if self.rules.protocol.procedure == Procedure::Dictator {
            self.adopt_without_vote(
                *author,
                plan,
                "its author was drawn by lot, and it had no vote",
            )
        } else {
            vec![self.open_vote(*author, 0, plan.clone())]
        };
        Some(Due::Events(bodies.into_iter().map(|body| Event { turn: self.turns, body }).collect()))
    }

    fn adopt_without_vote(&self, proposer: SeatId, plan: &P, why: &str) -> Vec<Body<P>> {
        let number = self.proposals + 1;
        let tabled = Arc::new(Tabled { number, proposer, proposal: plan.clone() });
        vec![
            Body::VoteOpened { tabled, attempt: 0, voters: Vec::new(), parallel: false },
            Body::VoteClosed { number, adopted: true, ballots: Vec::new(), tally: why.into() },
        ]
    }

    pub(super) fn recommendation_request(&self) -> Option<Request> {
        let is_due = self.opening.awaits_recommendation
            && self.opening.writers.is_empty()
            && self.open.is_empty();
        is_due.then(|| {
            self.request_between_turns(SeatId::RECOMMENDER, Phase::Conversation, Task::Propose)
        })
    }

    /// A recommender has one attempt, so that an invalid plan counts against it.
    pub(super) fn take_recommendation(&self, reply: Reply<P>) -> Body<P> {
        if let Reply::Propose(proposal) = reply {
            let fault = self.check_proposal(&proposal).err();
            Body::Recommended { proposal: Some(proposal), fault }
        } else if let Reply::Invalid(fault) = reply {
            Body::Recommended { proposal: None, fault: Some(fault) }
        } else {
            let fault = Fault::new(Cause::Malformed, "It gave no plan.");
            Body::Recommended { proposal: None, fault: Some(fault) }
        }
    }
}
