//! Why a reply is invalid.

use serde::{Deserialize, Serialize};

use crate::{Proposal, Violation, named_enum};

named_enum! {
    /// The kinds of invalid reply.
    pub enum Cause: "a cause" {
        /// It could not be read as what was asked for.
        Malformed = "malformed",
        /// It ran into the cap on output tokens.
        CutOff = "cut_off",
        /// The model or a filter would not answer.
        Declined = "declined",
        /// It was readable, but not allowed at that point.
        IllegalAction = "illegal_action",
        /// Its proposal breaks a hard constraint.
        Constraint = "constraint",
        /// Its proposal is the current plan again.
        SamePlan = "same_plan",
    }
}

/// Why a reply was invalid, in words that its author can act on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// The kind of fault.
    pub cause: Cause,
    /// What its author is told before the next attempt.
    pub message: String,
    /// Every constraint that the proposal breaks, if that is the cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<Violation>,
}

/// A model that is told of a dozen similar faults copies them back, so it is told of only a few.
/// All of them are kept in the log.
const MOST_TOLD_OF_A_KIND: usize = 3;

impl Fault {
    /// Why a proposal may not go to a vote, if it may not.
    pub fn of_proposal<P: Proposal>(
        proposal: &P,
        current: Option<&P>,
        constraints: &P::Constraints,
    ) -> Option<Self> {
        let violations = proposal.violations(constraints);
        if violations.is_empty() {
            let again = || {
                Self::new(
                    Cause::SamePlan,
                    "That is the current plan again. Change something in it.",
                )
            };
            return current
                .is_some_and(|current| proposal.same_as(current, constraints))
                .then(again);
        }
        let alike = violations.chunk_by(|a, b| a.code == b.code);
        let told = alike.flat_map(|alike| alike.iter().take(MOST_TOLD_OF_A_KIND));
        let message =
            told.map(|violation| violation.message.as_str()).collect::<Vec<_>>().join(" ");
        Some(Self { cause: Cause::Constraint, message, violations })
    }

    /// A fault that has no violations.
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), violations: Vec::new() }
    }
}
