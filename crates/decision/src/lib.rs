//! A household decision: its issues, their options, and the hard constraints that bind everyone.
//!
//! Read [`Decision`] first, which says what there is to decide, and then [`Outcome`], which is a
//! proposal: one option for each issue. [`OptionNames`] finds options by what people type. An
//! option may have any [`Attribute`]s, which [`Column`] reads from the cells of a spreadsheet.
//!
//! Test it with `cargo test -p tourmeet-decision`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod attribute;
mod column;
mod decision;
mod option_names;
mod outcome;
mod quantity;
mod requirement;

pub use attribute::{Attribute, AttributeKind, AttributeValue};
pub use column::{Cell, Column, is_unknown};
pub use decision::{Alternative, Decision, Issue};
pub use option_names::OptionNames;
pub use outcome::Outcome;
pub use quantity::{DecimalMark, decimal_mark_in, split_heading};
pub use requirement::Requirement;
