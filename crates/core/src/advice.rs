//! What the mediator does about a deadlock.

use serde::{Deserialize, Serialize};

use crate::{Term, named_enum};

named_enum! {
    /// The mediator's remedies for a deadlock, in the order in which they are tried.
    pub enum Remedy: "a remedy" {
        /// The mediator names the sticking point.
        Note = "note",
        /// The mediator turns the group to the least contested issue.
        Focus = "focus",
        /// The mediator makes a proposal of its own, which goes to a vote.
        Compromise = "compromise",
    }
}

/// What the mediator says to the group.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// The words that everyone hears.
    pub message: String,
    /// The option that it suggests settling on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub term: Option<Term>,
}
