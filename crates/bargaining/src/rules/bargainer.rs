//! What differs, for a rule-based seat, between bargaining over a tour and over a decision.

use tourmeet_core::{Request, SeatId, Speech, View};
use tourmeet_subject::Offer;

use super::demand::Demand;

/// What a seat knows while it answers one request.
pub(crate) struct RequestContext<'a> {
    pub(super) request: &'a Request,
    pub(super) view: &'a View<Offer>,
    pub(super) demand: Demand,
    /// Whether the seat may go below its demand for the others' sake. A model is held to the demand.
    pub(super) may_yield: bool,
}

impl RequestContext<'_> {
    /// The name of the person in this seat.
    pub(super) fn speaker(&self) -> &str {
        self.view.name(self.request.seat)
    }
}

/// Chooses the proposals of one kind of meeting, and explains the seat's acts in words.
pub(super) trait Bargainer: Send + Sync {
    /// The utility of this seat's favourite proposal. It is none if every proposal is vetoed or
    /// below the seat's reservation.
    fn best(&self) -> Option<f64>;

    /// The proposal that this seat would make now.
    fn offer(&self, now: &RequestContext) -> Offer;

    /// The same proposal as [`Self::offer`] gives, with the words that announce it.
    fn announce(&self, now: &RequestContext) -> (Offer, Speech);

    /// The words for a ballot in favour or, if `is_current`, for being satisfied with the current
    /// plan. There are none for a proposal of the other kind.
    fn approve(&self, offer: &Offer, is_current: bool, now: &RequestContext) -> Option<Speech>;

    /// Why a proposal is not good enough. There are no words for a proposal of the other kind.
    fn object_to(&self, offer: &Offer, now: &RequestContext) -> Option<Speech>;

    /// Says what this seat wants. A rule-based seat cannot read a question, so this is its answer
    /// to every one.
    fn state_wishes(&self, now: &RequestContext) -> Speech;

    /// Whether this seat takes a proposal that is below its demand, for the sake of the others.
    fn yields_to(&self, _: &Offer, _: &RequestContext) -> bool {
        false
    }

    /// A question to ask before proposing, and whom to ask.
    fn question(&self, _: &RequestContext) -> Option<(SeatId, Speech)> {
        None
    }
}
