//! Those who help a meeting without a seat at it. Both are pure functions of what they are given.

use serde::{Deserialize, Serialize};

use crate::{Term, View, named_enum};

named_enum! {
    /// What is done about a deadlock, in the order in which they are tried.
    pub enum Remedy: "a remedy" {
        /// Naming the sticking point.
        Note = "note",
        /// Turning to the least contested issue.
        Focus = "focus",
        Compromise = "compromise",
    }
}

/// Knows only what was said aloud.
pub trait Mediator<P>: Send + Sync {
    /// None if the remedy does not apply to this kind of proposal.
    fn advise(&self, remedy: Remedy, view: &View<P>) -> Option<(Advice, Option<P>)>;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub message: String,
    /// The option that it suggests settling on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub term: Option<Term>,
}

/// Knows the profiles.
pub trait Arbiter<P>: Send + Sync {
    /// The sum of the utilities that are known; none if anyone vetoes the proposal.
    fn welfare(&self, proposal: &P) -> Option<f64>;
}
