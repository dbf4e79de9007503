//! What a voting rule is given, and what it returns.

use tourmeet_core::{Ballot, Member, SeatId};

/// The ballots on one valid proposal, once every voter has had a turn.
#[derive(Debug)]
#[non_exhaustive]
pub struct Count<'a> {
    /// The number of participants, the proposer included.
    pub people: usize,
    /// Who made the proposal. It is [`SeatId::MEDIATOR`] for a compromise.
    pub proposer: SeatId,
    /// One ballot for each voter, in the order of their turns.
    pub ballots: &'a [(SeatId, Ballot)],
    /// The ballots that adopted the current plan, if there is one.
    pub current: Option<&'a [(SeatId, Ballot)]>,
    pub(crate) members: &'a [Member],
}

impl Count<'_> {
    /// The number of participants besides the proposer. For a compromise, that is all of them.
    pub fn others(&self) -> usize {
        self.people - usize::from(self.proposer != SeatId::MEDIATOR)
    }

    /// The number of ballots that accept. Under a rule without scores the proposer casts none.
    pub fn accepts(&self) -> usize {
        self.ballots.iter().filter(|(_, ballot)| *ballot == Ballot::Accept).count()
    }

    /// The name of the participant in `seat`. The mediator has none.
    pub fn name(&self, seat: SeatId) -> Option<&str> {
        self.members.get(seat.index()).map(|member| member.name.as_str())
    }
}

/// The result of a vote.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the proposal becomes the current plan.
    pub adopted: bool,
    /// The figures behind the result, such as "2 of 3 in favour". Every participant is told them.
    pub tally: String,
}

impl Verdict {
    /// `tally` completes the sentence "Proposal 1 is adopted: …", without a full stop.
    pub fn new(adopted: bool, tally: impl Into<String>) -> Self {
        Self { adopted, tally: tally.into() }
    }
}
