//! Which places are outdoors, and when it is light there.

use std::f64::consts::TAU;

use tourmeet_core::{Date, Time};

use crate::place::Place;

const OUTDOOR_TAGS: &str = "outdoor outdoors park garden gardens beach nature zoo trail hike hiking \
                            walk walking ruins cemetery island viewpoint neighbourhood neighborhood";
/// A place with one of these is under a roof, or is meant for the evening.
const TAGS_FOR_ANY_HOUR: &str = "indoor indoors museum aquarium meal night nightlife evening bar";
/// The daylight of a place that has no coordinates, or of a tour that has no date.
const USUAL_DAYLIGHT: (Time, Time) = (Time::at(7, 0), Time::at(19, 0));
/// Even in a polar night, people go out around noon.
const LEAST_HOURS_AFTER_NOON: f64 = 2.5;
const TILT_OF_THE_EARTH: f64 = 23.44;

impl Place {
    /// When it is light at this place, or none if the place is not outdoors.
    ///
    /// The time zone is guessed from the longitude. Summer time is assumed for the morning and not
    /// for the evening, so that an error makes the day shorter.
    #[doc(hidden)]
    pub fn daylight(&self, date: Option<Date>) -> Option<(Time, Time)> {
        let has_any = |all: &str| self.tags.iter().any(|tag| all.split(' ').any(|one| one == tag));
        if !has_any(OUTDOOR_TAGS) || has_any(TAGS_FOR_ANY_HOUR) {
            return None;
        }
        let Some((date, point)) = date.zip(self.location) else { return Some(USUAL_DAYLIGHT) };
        let since_solstice = TAU * f64::from(date.day_of_year() + 10) / 365.0;
        let declination = (-TILT_OF_THE_EARTH * since_solstice.cos()).to_radians();
        let cosine = -point.latitude.to_radians().tan() * declination.tan();
        let half = (cosine.clamp(-1.0, 1.0).acos().to_degrees() / 15.0).max(LEAST_HOURS_AFTER_NOON);
        let zone = point.longitude / 15.0;
        let noon = 12.0 + zone.round() - zone;
        let summer_time = f64::from(half > 5.5);
        // Rounding to a quarter of an hour hides how a platform computes the last digit.
        let time = |hours: f64| Time((hours * 4.0).round().max(0.0) as u32 * 15);
        Some((time(noon - half + summer_time), time(noon + half)))
    }
}
