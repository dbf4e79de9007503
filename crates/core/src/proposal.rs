//! What a meeting decides on.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::SeatId;

/// Something that can be proposed, checked and voted on.
pub trait Proposal: Debug + Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What every proposal in a meeting must respect.
    type Constraints: Send + Sync;

    /// Every way in which this breaks the constraints.
    fn violations(&self, constraints: &Self::Constraints) -> Vec<Violation>;

    /// Whether the two differ in wording at most.
    fn same_as(&self, other: &Self, constraints: &Self::Constraints) -> bool;

    /// The share of their parts that the two have in common, from 0 to 1.
    fn similarity(&self, other: &Self, constraints: &Self::Constraints) -> f64;
}

/// One broken constraint.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Violation {
    /// A stable name for the kind of violation, such as `over_budget`.
    pub code: String,
    /// The position of the stop at fault, from 1; none if it is the plan as a whole.
    pub stop: Option<u32>,
    /// What is wrong and what would mend it.
    pub message: String,
}

/// A valid proposal that went to a vote.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tabled<P> {
    /// Its number within the meeting, counted from 1.
    pub number: u32,
    /// Who made it, which may be [`SeatId::MEDIATOR`] or [`SeatId::RECOMMENDER`].
    pub proposer: SeatId,
    /// What was proposed.
    pub proposal: P,
}

/// One option of one issue, each by its position from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Term {
    /// The position of the issue in the decision.
    pub issue: u16,
    /// The position of the option in that issue.
    pub option: u16,
}
