//! Describes a tour of one day or several, and checks it against its constraints: the time window,
//! the budget, a catalogue's opening hours, distances and prices, and a trip's base, meals, bookings
//! and personal limits. It does no I/O, and knows nothing of meetings.
//!
//! Read [`Itinerary`] first, then [`Constraints`] and its [`Catalogue`]. [`StopDraft`] is a stop as
//! a person or a model typed it, and `check.rs` lists the checks.
//!
//! Test it with `cargo test -p tourmeet-itinerary`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod base;
mod catalogue;
mod catalogue_file;
mod catalogue_search;
mod check;
mod clash;
mod constraints;
mod costs;
mod daylight;
mod difference;
mod draft;
mod itinerary;
mod mentions;
mod place;
mod price;
mod proposal;
mod shortlist;
mod stop;
mod stop_lookup;
mod timetable;
mod travel;
mod travel_times;
mod traveller;
mod trip;
mod unknowns;

pub use base::JourneyBack;
pub use catalogue::Catalogue;
pub use catalogue_file::{
    CatalogueProblem, Column, CsvTable, Header, Headings, Row, UnreadCell, make_names_distinct,
};
pub use constraints::Constraints;
pub use costs::Bill;
pub use difference::Difference;
pub use draft::{Arrivals, DraftProblem, OTHER_PLACE, PlanDraft, StopDraft, parse_day};
pub use itinerary::Itinerary;
pub use place::Place;
pub use stop::Stop;
pub use tourmeet_hours::{Hours, Opening, Point, Weekdays};
pub use travel::{Leg, Mode};
pub use travel_times::TravelTimes;
pub use traveller::{Limits, Moment, Traveller, is_diet};
pub use trip::{Base, Booking, MOST_DAYS, Meal};
