//! Noticing that rejected proposals keep coming back.

use std::sync::Arc;

use tourmeet_core::{Proposal, Remedy, SeatId, Tabled};

/// Two proposals that are at least this similar count as the same one made again.
const NEAR_COPY: f64 = 0.8;

/// Follows the proposals that have been rejected since the last adoption.
pub(crate) struct DeadlockDetector<P> {
    rejected: Vec<Arc<Tabled<P>>>,
    /// For each rejection since the last compromise, the proposer and whether the proposal was a
    /// near copy of an earlier one.
    repeats: Vec<(SeatId, bool)>,
    /// The position of the remedy to try next.
    next_remedy: usize,
    is_due: bool,
}

impl<P> Default for DeadlockDetector<P> {
    fn default() -> Self {
        Self { rejected: Vec::new(), repeats: Vec::new(), next_remedy: 0, is_due: false }
    }
}

impl<P: Proposal> DeadlockDetector<P> {
    /// Notes a rejection. A deadlock is `window` near copies in a row, either from the whole group
    /// or from one seat, however much the others vary their proposals.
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
            let copies_in_a_row = |by: Option<SeatId>| {
                let latest =
                    self.repeats.iter().rev().filter(|(seat, _)| by.is_none_or(|by| by == *seat));
                latest.take_while(|(_, is_copy)| *is_copy).count() as u32
            };
            self.is_due =
                copies_in_a_row(None).max(copies_in_a_row(Some(tabled.proposer))) >= window;
        }
        self.rejected.push(tabled);
    }

    /// The remedies that may be tried now, in order. There are none unless a deadlock was found.
    pub(crate) fn due_remedies(&self) -> &'static [Remedy] {
        if self.is_due { &Remedy::ALL[self.next_remedy..] } else { &[] }
    }

    pub(crate) fn try_remedy(&mut self, remedy: Remedy) {
        self.is_due = false;
        self.next_remedy =
            Remedy::ALL.iter().position(|known| *known == remedy).map_or(0, |at| at + 1)
                % Remedy::ALL.len();
        if self.next_remedy == 0 {
            self.repeats.clear();
        }
    }
}
