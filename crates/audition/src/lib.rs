//! Draws short situations in which a persona has one right answer, and marks what a model does in
//! them. It calls no model and runs no meeting; the runner does that.
//!
//! Read [`Situation`] first. `tours.rs` and `decisions.rs` draw the people and the plans, and
//! `situation.rs` turns them into each [`Part`]'s test.
//!
//! Test it with `cargo test -p tourmeet-audition`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod decisions;
mod material;
mod situation;
mod tours;

pub use situation::{Part, Scene, Situation};
