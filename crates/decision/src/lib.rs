//! A household decision: its issues, their options, and the hard constraints that bind everyone.

mod decision;
mod outcome;

pub use decision::{Alternative, Decision, Issue};
pub use outcome::Outcome;
