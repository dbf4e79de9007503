//! Measures a meeting by its participants' profiles: what each person got, the group's welfare, and
//! the best that it could have had.
//!
//! Read [`Analysis`] first. It replays a log against [`Profiles`], which hold what each profile would
//! have done, and compares the result with the optimum that `optimum.rs` finds.
//!
//! Its inputs are whole meetings, so it is tested through the crates that hold them; start with
//! `cargo test -p tourmeet-runner`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod analysis;
mod drift;
mod observed;
mod optimum;
mod profiles;

pub use analysis::Analysis;
pub use observed::{CommonChoices, Observation, observations};
pub use profiles::{ProfiledMeeting, Profiles};
