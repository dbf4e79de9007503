//! A vote, from its opening to its count.

use std::collections::BTreeMap;
use std::sync::Arc;

use tourmeet_core::{Ballot, Body, SeatId, Tabled};

use crate::count::Verdict;

#[derive(Debug)]
pub(crate) struct Vote<P> {
    pub tabled: Arc<Tabled<P>>,
    /// The voters whose turn has not begun.
    pub waiting: Vec<SeatId>,
    /// The voters who have yet to answer in private, which all do before the first turn.
    pub to_ask_in_private: Vec<SeatId>,
    /// The last voter to begin a turn, or the proposer if none has.
    pub last: SeatId,
    /// The ballots by turn, so that they are in transcript order however they arrived.
    pub cast: BTreeMap<u32, (SeatId, Ballot)>,
}

impl<P> Vote<P> {
    pub(crate) fn new(tabled: Arc<Tabled<P>>, voters: Vec<SeatId>, in_private_first: bool) -> Self {
        Self {
            last: tabled.proposer,
            tabled,
            to_ask_in_private: if in_private_first { voters.clone() } else { Vec::new() },
            waiting: voters,
            cast: BTreeMap::new(),
        }
    }

    pub(crate) fn ballots(&self) -> Vec<(SeatId, Ballot)> {
        self.cast.values().copied().collect()
    }

    /// The event that closes this vote. Its ballots are always those that were cast, whichever
    /// rule gave the verdict.
    pub(crate) fn closed_with(&self, verdict: Verdict) -> Body<P> {
        let Verdict { adopted, tally } = verdict;
        Body::VoteClosed { number: self.tabled.number, adopted, ballots: self.ballots(), tally }
    }
}

/// The current plan, and the ballots that adopted it.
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
