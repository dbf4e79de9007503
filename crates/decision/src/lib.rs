//! A household decision: its issues, their options, and the hard constraints that bind everyone.

mod decision;
mod option_names;
mod outcome;

pub use decision::{Alternative, Decision, Issue};
pub use option_names::OptionNames;
pub use outcome::Outcome;
