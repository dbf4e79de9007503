//! A day's tour: its stops, the catalogue of places, and the constraints that it must meet.

mod catalogue;
mod catalogue_file;
mod check;
mod constraints;
mod difference;
mod draft;
mod grounding;
mod hours;
mod itinerary;
mod mentions;
mod travel;
mod weekdays;

pub use catalogue::{Catalogue, Place};
pub use catalogue_file::CatalogueProblem;
pub use constraints::Constraints;
pub use difference::Difference;
pub use draft::{Arrivals, DraftProblem, MOST_STOPS, OTHER_PLACE, StopDraft};
pub use hours::Hours;
pub use itinerary::{Itinerary, Stop};
pub use travel::{Leg, Point};
pub use weekdays::Weekdays;
