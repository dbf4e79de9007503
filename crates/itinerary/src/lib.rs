//! Describes a day's tour, and checks it against its constraints: the time window, the budget, and
//! a catalogue's opening hours, distances and prices. It does no I/O, and knows nothing of
//! meetings.
//!
//! Read [`Itinerary`] first, then [`Constraints`] and its [`Catalogue`]. [`StopDraft`] is a stop as
//! a person or a model typed it, and `check.rs` lists the checks.
//!
//! Test it with `cargo test -p tourmeet-itinerary`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod catalogue;
mod catalogue_file;
mod catalogue_search;
mod check;
mod constraints;
mod difference;
mod draft;
mod hours;
mod itinerary;
mod mentions;
mod place;
mod price;
mod proposal;
mod shortlist;
mod stop;
mod stop_lookup;
mod travel;
mod travel_times;
mod unknowns;
mod weekdays;

pub use catalogue::Catalogue;
pub use catalogue_file::{
    CatalogueProblem, Column, CsvTable, Header, Headings, Row, UnreadCell, make_names_distinct,
};
pub use constraints::Constraints;
pub use difference::Difference;
pub use draft::{Arrivals, DraftProblem, MOST_STOPS, OTHER_PLACE, StopDraft};
pub use hours::{Hours, Opening};
pub use itinerary::Itinerary;
pub use place::Place;
pub use stop::Stop;
pub use travel::{Leg, Mode, Point};
pub use travel_times::TravelTimes;
pub use weekdays::Weekdays;
