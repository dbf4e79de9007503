//! Why a guest's move was not taken.

use tourmeet_core::Fault;

use crate::{Problem, Problems};

/// Why something sent through a door was not taken.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The meeting has no such cue: the move is out of turn, or was sent already.
    #[error("the meeting is not waiting for that; it is out of turn, or was sent already")]
    NotAwaited,
    /// The move could not be read, or breaks a rule or a constraint.
    #[error(transparent)]
    Invalid(#[from] Problems),
    /// The model that was to draft a proposal failed.
    #[error("{0}")]
    Model(String),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        let mut problems: Vec<Problem> = fault.violations.iter().map(Problem::from).collect();
        if problems.is_empty() {
            problems.push(Problem::of("move", fault.message));
        }
        Self::Invalid(Problems(problems))
    }
}
