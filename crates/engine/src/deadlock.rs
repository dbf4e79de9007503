//! Noticing that a meeting is going round in circles, and calling in the mediator.

use std::sync::Arc;

use tourmeet_core::{Body, Proposal, Remedy, SeatId, Tabled};

use crate::Meeting;

const NEAR_COPY: f64 = 0.8;

/// What has been rejected since the last adoption.
pub(crate) struct Circling<P> {
    rejected: Vec<Arc<Tabled<P>>>,
    /// Since the last compromise: each proposer, and whether theirs was a near copy.
    repeats: Vec<(SeatId, bool)>,
    /// The position of the remedy to try next.
    next: usize,
    is_due: bool,
}

impl<P> Default for Circling<P> {
    fn default() -> Self {
        Self { rejected: Vec::new(), repeats: Vec::new(), next: 0, is_due: false }
    }
}

impl<P: Proposal> Circling<P> {
    /// One stubborn seat is a deadlock too, however much the others vary their proposals.
    pub(crate) fn reject(
        &mut self,
        tabled: Arc<Tabled<P>>,
        window: u32,
        constraints: &P::Constraints,
    ) {
        let is_like = |earlier: &Arc<Tabled<P>>| {
            tabled.proposal.similarity(&earlier.proposal, constraints) >= NEAR_COPY
        };
        if tabled.proposer != SeatId::MEDIATOR {
            self.repeats.push((tabled.proposer, self.rejected.iter().rev().any(is_like)));
            let run = |by: Option<SeatId>| {
                let latest =
                    self.repeats.iter().rev().filter(|(seat, _)| by.is_none_or(|by| by == *seat));
                latest.take_while(|(_, is_copy)| *is_copy).count() as u32
            };
            self.is_due = run(None).max(run(Some(tabled.proposer))) >= window;
        }
        self.rejected.push(tabled);
    }

    pub(crate) fn try_remedy(&mut self, remedy: Remedy) {
        self.is_due = false;
        self.next = Remedy::ALL.iter().position(|known| *known == remedy).map_or(0, |at| at + 1)
            % Remedy::ALL.len();
        if self.next == 0 {
            self.repeats.clear();
        }
    }
}

impl<P: Proposal> Meeting<P> {
    /// The next remedy, if one is due. A compromise is checked like any other proposal.
    pub(crate) fn remedy(&self) -> Option<Vec<Body<P>>> {
        let mediator = self.mediator.as_ref().filter(|_| self.circling.is_due)?;
        let view = self.view_of(SeatId::MEDIATOR, self.turns);
        let mut untried = Remedy::ALL[self.circling.next..].iter();
        let (remedy, (advice, compromise)) =
            untried.find_map(|remedy| Some((*remedy, mediator.advise(*remedy, &view)?)))?;
        let valid = compromise.filter(|proposal| self.check_proposal(proposal).is_ok());
        let vote = valid.map(|proposal| self.open_vote(SeatId::MEDIATOR, 1, proposal));
        Some([Body::Deadlock { remedy, advice }].into_iter().chain(vote).collect())
    }
}
