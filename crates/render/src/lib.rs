//! Turns meetings into text for a terminal, and into the JSON that `--json` prints.
//!
//! Read [`Chat`] first, which tells a meeting's events as a conversation. [`header()`] comes before
//! it, and [`summary()`] after it. What differs between tours and decisions is in `kinds.rs`. Text
//! from files and models is never trusted: it passes through `names::inert`, or is escaped, so that a
//! terminal obeys nothing in it.
//!
//! The snapshots of the program's output test this crate: run `cargo test -p tourmeet-cli`.

#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod analysis;
mod brief;
mod calls;
mod chat;
mod header;
mod kinds;
mod layout;
mod preview;
mod solution;
mod spending;
mod summary;
mod timetable;
mod tour_solution;
mod trade_offs;

pub use brief::{json, line, list};
pub use calls::{call, call_json};
pub use chat::Chat;
pub use header::{header, scenario};
pub use layout::{dollars, section, wrap};
pub use preview::{preview, preview_json};
pub use solution::{solution, solution_json};
pub use spending::spending;
pub use summary::summary;
pub use timetable::timetable;
pub use tour_solution::{tour_solution, tour_solution_json};
