//! What a turn rule is given.

use tourmeet_core::{Member, Phase, SeatId, Seed};

/// The state of a meeting between two turns.
#[non_exhaustive]
pub struct TurnContext<'a> {
    /// Whether the next turn is one of conversation, or a voter's.
    pub phase: Phase,
    /// The seats that may go next, in seat order. There is at least one.
    ///
    /// In a vote, they are those who have yet to vote. In conversation, they are all but the last
    /// speaker; under `balanced_turns`, those who have spoken in this round are left out too.
    pub eligible: Vec<SeatId>,
    /// In conversation, who had the last conversation turn. In a vote, the last voter or else the
    /// proposer, unless that is the mediator.
    pub last: Option<SeatId>,
    pub(crate) members: &'a [Member],
    pub(crate) past: &'a dyn PastTurns,
}

impl TurnContext<'_> {
    /// The name of the participant in `seat`, if there is such a seat.
    pub fn name(&self, seat: SeatId) -> Option<&str> {
        self.members.get(seat.index()).map(|member| member.name.as_str())
    }

    /// The number of a seat's latest conversation turn, or 0 if it has had none.
    pub fn last_turn(&self, seat: SeatId) -> u32 {
        self.past.last_turn(seat)
    }

    /// How far the latest proposal that a seat made or accepted is from the first that it made,
    /// from 0 to 1. It is 0 for a seat that has made none.
    pub fn concession(&self, seat: SeatId) -> f64 {
        self.past.concession(seat)
    }

    /// A random number that follows from the meeting's seed and differs for every turn. A rule
    /// that draws from anything else cannot be replayed.
    pub fn seed(&self) -> u64 {
        self.past.seed().0
    }
}

/// The part of a [`TurnContext`] that is worked out only if a rule asks for it. This trait also
/// hides the type of the proposals from the rules.
pub(crate) trait PastTurns {
    fn seed(&self) -> Seed;

    fn concession(&self, seat: SeatId) -> f64;

    fn last_turn(&self, seat: SeatId) -> u32;
}
