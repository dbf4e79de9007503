//! Which places are outdoors, and when it is light there.

use tourmeet_core::{Date, Time};
use tourmeet_hours::daylight;

use crate::place::Place;

const OUTDOOR_TAGS: &str = "outdoor outdoors park garden gardens beach nature zoo trail hike hiking \
                            walk walking ruins cemetery island viewpoint neighbourhood neighborhood";
/// A place with one of these is under a roof, or is meant for the evening.
const TAGS_FOR_ANY_HOUR: &str = "indoor indoors museum aquarium meal night nightlife evening bar";
/// The daylight of a place that has no coordinates, or of a tour that has no date.
const USUAL_DAYLIGHT: (Time, Time) = (Time::at(7, 0), Time::at(19, 0));

impl Place {
    /// When it is light at this place, or none if the place is not outdoors.
    #[doc(hidden)]
    pub fn daylight(&self, date: Option<Date>) -> Option<(Time, Time)> {
        let has_any = |all: &str| self.tags.iter().any(|tag| all.split(' ').any(|one| one == tag));
        if !has_any(OUTDOOR_TAGS) || has_any(TAGS_FOR_ANY_HOUR) {
            return None;
        }
        Some(date.zip(self.location).map_or(USUAL_DAYLIGHT, |(date, point)| daylight(date, point)))
    }
}
