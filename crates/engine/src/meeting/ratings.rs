//! Asking for ratings once a meeting has ended.

use tourmeet_core::{Phase, Proposal, Request, SeatId, Task};

use super::Meeting;

impl<P: Proposal> Meeting<P> {
    /// Sets who is asked for a rating after the end, one after another. If there is no final plan,
    /// only the judge has anything to rate.
    pub fn ask_for_ratings(&mut self, raters: impl DoubleEndedIterator<Item = SeatId>) {
        self.raters = raters.rev().collect();
    }

    /// Those who are still to be asked for a rating, in their order.
    #[doc(hidden)]
    pub fn raters(&self) -> impl Iterator<Item = SeatId> {
        self.raters.iter().rev().copied()
    }

    /// Lets one of them rate ahead of the others.
    #[doc(hidden)]
    pub fn rate_next(&mut self, seat: SeatId) {
        self.raters.sort_by_key(|rater| *rater == seat);
    }

    /// Stops asking a seat for its rating. Nothing is logged, so it can be asked again later.
    #[doc(hidden)]
    pub fn skip_rating(&mut self, seat: SeatId) {
        self.finish_rating(seat);
    }

    pub(super) fn rating_request(&self) -> Option<Request> {
        let can_rate = |seat: &&SeatId| **seat == SeatId::JUDGE || self.current.is_some();
        let seat = *self.raters.iter().rfind(can_rate)?;
        let request = self.request_between_turns(seat, Phase::Conversation, Task::Rate);
        Some(Request { step: self.failed_ratings, ..request })
    }

    pub(super) fn finish_rating(&mut self, seat: SeatId) {
        self.raters.retain(|rater| *rater != seat);
        self.refusals_between_turns = Default::default();
    }
}
