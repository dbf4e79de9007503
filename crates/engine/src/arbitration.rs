//! Settling a meeting that has reached its limit.

use tourmeet_core::{Body, EndReason, Phase, Proposal, Request, SeatId, Task};

use crate::turn_rules::facilitator;
use crate::vote::Adopted;
use crate::{Arbitration, Meeting};

/// The most that a facilitator is asked to pick among.
const MOST_CANDIDATES: usize = 12;

impl<P: Proposal> Meeting<P> {
    /// What follows from a reason to end.
    pub(crate) fn conclude(&self, reason: EndReason) -> Body<P> {
        let is_limit =
            matches!(reason, EndReason::MaxTurns | EndReason::MaxRounds | EndReason::TimeLimit);
        match is_limit && self.rules.protocol.arbitration.is_some() && !self.candidates().is_empty()
        {
            true => Body::LimitReached { reason },
            false => Body::Ended { reason },
        }
    }

    /// None while the facilitator has yet to pick. If they cannot, nothing is picked for them.
    pub(crate) fn arbitrate(&self, limit: EndReason) -> Option<Body<P>> {
        if let Some(picked) = self.arbitrated {
            return Some(Body::Ended {
                reason: if picked { EndReason::Arbitrated } else { limit },
            });
        }
        let by_welfare = self.rules.protocol.arbitration == Some(Arbitration::Welfare);
        let (number, welfare) = self
            .candidates()
            .into_iter()
            .filter(|_| by_welfare)
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        let message =
            format!("It has the best welfare, {welfare:.2}, of the proposals that nobody vetoes.");
        Some(Body::Arbitrated { number, by: None, message })
    }

    /// The pick becomes the current plan, though no vote adopted it.
    pub(crate) fn take_pick(&mut self, number: u32) {
        let picked = self.history.iter().find_map(|event| match &event.body {
            Body::VoteOpened { tabled, .. } if tabled.number == number => Some(tabled.clone()),
            _ => None,
        });
        self.current = picked.map(|tabled| Adopted { tabled, ballots: Vec::new() });
        self.arbitrated = Some(true);
    }

    pub(crate) fn pick(&self) -> Option<Request> {
        let mut among: Vec<u32> =
            self.candidates().iter().take(MOST_CANDIDATES).map(|(number, _)| *number).collect();
        among.reverse();
        Some(Request {
            turn: self.turns,
            seat: facilitator(&self.rules.members)?,
            phase: Phase::Conversation,
            step: 0,
            attempt: self.refusals_between_turns.count + 1,
            fault: self.refusals_between_turns.last.clone(),
            task: Task::Arbitrate { among },
        })
    }

    /// The number and welfare of each distinct proposal that nobody vetoes, latest first.
    fn candidates(&self) -> Vec<(u32, f64)> {
        let view = self.view_of(SeatId::MEDIATOR, self.turns);
        let mut seen: Vec<&P> = Vec::new();
        let welfare = |proposal: &P| {
            self.arbiter.as_ref().map_or(Some(0.0), |arbiter| arbiter.welfare(proposal))
        };
        let distinct = view.proposals().rev().filter(|tabled| {
            let is_new =
                !seen.iter().any(|later| tabled.proposal.same_as(later, &self.constraints));
            seen.extend(is_new.then_some(&tabled.proposal));
            is_new
        });
        distinct.filter_map(|tabled| Some((tabled.number, welfare(&tabled.proposal)?))).collect()
    }
}
