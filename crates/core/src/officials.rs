//! The mediator and the arbiter, who help a meeting without a seat at it. Both are pure functions
//! of what they are given.

use crate::{Advice, Remedy, View};

/// Tries to end a deadlock, or to improve an agreement. It knows only what was said aloud.
pub trait Mediator<P>: Send + Sync {
    /// What to say and, for a compromise, what to propose. Returns none if the remedy does not
    /// apply to this kind of proposal.
    fn advise(&self, remedy: Remedy, view: &View<P>) -> Option<(Advice, Option<P>)>;

    /// A change to the agreed plan that may be better for someone and worse for nobody, with the words
    /// that offer it. Returning none ends the meeting.
    fn improve(&self, _view: &View<P>) -> Option<(String, P)> {
        None
    }
}

/// Ranks proposals when a meeting reaches its limit. Unlike the mediator, it knows the profiles.
pub trait Arbiter<P>: Send + Sync {
    /// The sum of the utilities that are known; none if anyone vetoes the proposal.
    fn welfare(&self, proposal: &P) -> Option<f64>;
}
