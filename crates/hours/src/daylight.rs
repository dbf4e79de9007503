//! When it is light.

use std::f64::consts::TAU;

use tourmeet_core::{Date, Time};

use crate::Point;

/// Even in a polar night, people go out around noon.
const LEAST_HOURS_AFTER_NOON: f64 = 2.5;
const TILT_OF_THE_EARTH: f64 = 23.44;

/// When the sun rises and sets on a date, by the local clock.
///
/// The time zone is guessed from the longitude. Summer time is assumed for the morning and not for the
/// evening, so that an error makes the day shorter.
pub fn daylight(date: Date, point: Point) -> (Time, Time) {
    let since_solstice = TAU * f64::from(date.day_of_year() + 10) / 365.0;
    let declination = (-TILT_OF_THE_EARTH * since_solstice.cos()).to_radians();
    let cosine = -point.latitude.to_radians().tan() * declination.tan();
    let half = (cosine.clamp(-1.0, 1.0).acos().to_degrees() / 15.0).max(LEAST_HOURS_AFTER_NOON);
    let zone = point.longitude / 15.0;
    let noon = 12.0 + zone.round() - zone;
    let summer_time = f64::from(half > 5.5);
    // Rounding to a quarter of an hour hides how a platform computes the last digit.
    let time = |hours: f64| Time((hours * 4.0).round().max(0.0) as u32 * 15);
    (time(noon - half + summer_time), time(noon + half))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn daylight_follows_the_season_and_the_latitude() {
        let on = |month, latitude, longitude| {
            let (dawn, dusk) =
                daylight(Date::constant(2027, month, 17), Point { latitude, longitude });
            format!("{dawn}-{dusk}")
        };
        // By the clock, Rome has 06:25-19:50 in April, and Helsinki 09:20-15:10 in December.
        assert_eq!(on(4, 41.9, 12.5), "06:30-18:45");
        assert_eq!(on(12, 60.2, 24.9), "09:30-15:00");
        assert_eq!(on(12, 78.2, 15.0), "09:30-14:30");
    }
}
