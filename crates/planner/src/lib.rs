//! Chooses which places to visit, and in what order, within time windows and a budget. This is the
//! team orienteering problem with time windows. The crate knows nothing of people or meetings: its
//! caller says what each place scores, and rates each schedule that the search finds.
//!
//! Read [`Problem`] first, and then [`Search`], which returns a [`Schedule`]. A small problem can be
//! solved exactly with [`for_each_schedule`]. Effort is counted in steps and not in seconds, so a
//! seed gives the same schedule on every machine.
//!
//! Test it with `cargo test -p tourmeet-planner`, and measure it with `cargo xtask orienteering`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod exhaustive;
mod insertions;
mod problem;
mod roles;
mod route;
mod ruin;
mod schedule;
mod search;

pub use exhaustive::{bound_on_schedules, for_each_schedule};
pub use problem::{Journeys, Matrix, Problem, RouteLimits, Site};
pub use route::{Route, Visit};
pub use schedule::Schedule;
pub use search::{Search, Tactics};
