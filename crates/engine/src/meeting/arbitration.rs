//! Settling a meeting that has reached its limit.

use std::sync::Arc;

use tourmeet_core::{Body, EndReason, Phase, Proposal, Request, Tabled, Task};

use super::Meeting;
use crate::protocol::Arbitration;
use crate::turn_rules::facilitator;
use crate::vote::Adopted;

/// The largest number of proposals that a facilitator is asked to pick among.
const MOST_CANDIDATES: usize = 12;

impl<P: Proposal> Meeting<P> {
    /// The event that follows from a reason to end: arbitration if it applies, or else the end.
    pub(super) fn conclude(&self, reason: EndReason) -> Body<P> {
        let is_limit =
            matches!(reason, EndReason::MaxTurns | EndReason::MaxRounds | EndReason::TimeLimit);
        let is_arbitrated = is_limit && self.rules.protocol.arbitration.is_some();
        if is_arbitrated && self.candidates().next().is_some() {
            Body::LimitReached { reason }
        } else {
            Body::Ended { reason }
        }
    }

    /// The next event of an arbitration, or none while the facilitator has yet to pick. If they
    /// fail to, nothing is picked for them.
    pub(super) fn arbitrate(&self, limit: EndReason) -> Option<Body<P>> {
        if let Some(picked) = self.arbitrated {
            return Some(Body::Ended {
                reason: if picked { EndReason::Arbitrated } else { limit },
            });
        }
        if self.rules.protocol.arbitration != Some(Arbitration::Welfare) {
            return None;
        }
        let (number, welfare) = self.best_by_welfare()?;
        let message =
            format!("It has the best welfare, {welfare:.2}, of the proposals that nobody vetoes.");
        Some(Body::Arbitrated { number, by: None, message })
    }

    /// The pick becomes the current plan, though no vote adopted it.
    pub(super) fn take_pick(&mut self, number: u32) {
        let picked = self.tabled().find(|tabled| tabled.number == number).cloned();
        self.current = picked.map(|tabled| Adopted { tabled, ballots: Vec::new() });
        self.arbitrated = Some(true);
    }

    pub(super) fn arbitration_request(&self) -> Option<Request> {
        let mut among: Vec<u32> = self.candidates().take(MOST_CANDIDATES).collect();
        among.reverse();
        let seat = facilitator(&self.rules.members)?;
        Some(self.request_between_turns(seat, Phase::Conversation, Task::Arbitrate { among }))
    }

    /// The number of each distinct proposal that nobody vetoes, latest first. A proposal that was
    /// made several times has the number of the last.
    fn candidates(&self) -> impl Iterator<Item = u32> {
        let mut seen: Vec<&P> = Vec::new();
        let unvetoed =
            self.tabled().rev().filter(|tabled| self.welfare(&tabled.proposal).is_some());
        unvetoed.filter_map(move |tabled| {
            let is_new =
                !seen.iter().any(|later| tabled.proposal.same_as(later, &self.constraints));
            seen.extend(is_new.then_some(&tabled.proposal));
            is_new.then_some(tabled.number)
        })
    }

    /// The number and welfare of the best candidate; of equals, the earliest. Ranking comes before
    /// looking for repeats, so that not every pair of proposals has to be compared.
    fn best_by_welfare(&self) -> Option<(u32, f64)> {
        let all: Vec<&Arc<Tabled<P>>> = self.tabled().collect();
        let mut ranked: Vec<(usize, f64)> =
            (0..all.len()).filter_map(|at| Some((at, self.welfare(&all[at].proposal)?))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_made_again = |at: usize| {
            let mut later = all[at + 1..].iter();
            later.any(|later| all[at].proposal.same_as(&later.proposal, &self.constraints))
        };
        let (at, welfare) = ranked.into_iter().find(|(at, _)| !is_made_again(*at))?;
        Some((all[at].number, welfare))
    }

    /// None if someone vetoes the proposal.
    fn welfare(&self, proposal: &P) -> Option<f64> {
        self.arbiter.as_ref().map_or(Some(0.0), |arbiter| arbiter.welfare(proposal))
    }

    fn tabled(&self) -> impl DoubleEndedIterator<Item = &Arc<Tabled<P>>> {
        self.history.iter().filter_map(|event| {
            if let Body::VoteOpened { tabled, .. } = &event.body { Some(tabled) } else { None }
        })
    }
}
