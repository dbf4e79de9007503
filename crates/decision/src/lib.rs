//! A household decision: its issues, their options, and the hard constraints that bind everyone.
//!
//! Read [`Decision`] first, which says what there is to decide, and then [`Outcome`], which is a
//! proposal: one option for each issue. [`OptionNames`] finds options by what people type.
//!
//! Test it with `cargo test -p tourmeet-decision`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod decision;
mod option_names;
mod outcome;

pub use decision::{Alternative, Decision, Issue};
pub use option_names::OptionNames;
pub use outcome::Outcome;
