//! A vote, from its opening to its count.

use std::collections::BTreeMap;
use std::sync::Arc;

use tourmeet_core::{Ballot, SeatId, Tabled};

#[derive(Debug)]
pub(crate) struct Vote<P> {
    pub tabled: Arc<Tabled<P>>,
    /// Those whose turn has not begun.
    pub waiting: Vec<SeatId>,
    pub last: SeatId,
    /// By turn, which is transcript order whenever the ballots arrived.
    pub cast: BTreeMap<u32, (SeatId, Ballot)>,
}

impl<P> Vote<P> {
    pub(crate) fn new(tabled: Arc<Tabled<P>>, voters: Vec<SeatId>) -> Self {
        Self { last: tabled.proposer, tabled, waiting: voters, cast: BTreeMap::new() }
    }

    pub(crate) fn ballots(&self) -> Vec<(SeatId, Ballot)> {
        self.cast.values().copied().collect()
    }
}

/// The current plan, and the ballots that made it so.
#[derive(Debug)]
pub(crate) struct Adopted<P> {
    pub tabled: Arc<Tabled<P>>,
    pub ballots: Vec<(SeatId, Ballot)>,
}

impl<P> Adopted<P> {
    pub(crate) fn by_everyone(&self, people: usize) -> bool {
        let accepts = self.ballots.iter().filter(|(_, ballot)| *ballot == Ballot::Accept).count();
        accepts + usize::from(self.tabled.proposer != SeatId::MEDIATOR) == people
    }
}
