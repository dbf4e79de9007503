//! Reads opening hours as people and OpenStreetMap write them, and works out when a place is open on
//! a date, and when it is light there. It does no I/O, and knows nothing of catalogues or plans.
//!
//! Read [`Hours`] first. It gives [`Opening`]s, whose holidays depend on a [`Point`].
//!
//! Test it with `cargo test -p tourmeet-hours`. The hours of real catalogues are tested in
//! `tourmeet-itinerary`, which reads those.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod coordinates;
mod daylight;
mod evaluation;
mod hours;
mod osm;
mod point;
mod prose;
mod weekdays;
mod weekly;

pub use coordinates::point_in_link;
pub use daylight::daylight;
pub use evaluation::Opening;
pub use hours::Hours;
pub use point::Point;
pub use weekdays::Weekdays;
