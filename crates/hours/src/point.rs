//! Positions, and the distances between them.

use serde::{Deserialize, Serialize};

const EARTH_RADIUS_KM: f64 = 6_371.0;

/// A position on the Earth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Degrees north of the equator, or south if negative.
    pub latitude: f64,
    /// Degrees east of Greenwich, or west if negative.
    pub longitude: f64,
}

impl Point {
    /// A point, or none if it is not on the Earth.
    #[doc(hidden)]
    pub fn new(latitude: f64, longitude: f64) -> Option<Self> {
        (latitude.abs() <= 90.0 && longitude.abs() <= 180.0).then_some(Self { latitude, longitude })
    }

    /// The middle of the smallest box that holds some points, or none if there are no points.
    #[doc(hidden)]
    pub fn centre(points: impl IntoIterator<Item = Self>) -> Option<Self> {
        let points: Vec<Self> = points.into_iter().collect();
        let middle = |degrees: fn(&Self) -> f64| {
            let all = || points.iter().map(degrees);
            Some(all().reduce(f64::min)?.midpoint(all().reduce(f64::max)?))
        };
        Self::new(middle(|point| point.latitude)?, middle(|point| point.longitude)?)
    }

    /// The great-circle distance. It is rounded to 10 m, so that no result depends on how a
    /// platform computes the last digit.
    #[doc(hidden)]
    pub fn km_to(self, other: Self) -> f64 {
        let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
        let narrowing = self.latitude.to_radians().cos() * other.latitude.to_radians().cos();
        let chord = haversine(other.latitude - self.latitude)
            + narrowing * haversine(other.longitude - self.longitude);
        (2.0 * EARTH_RADIUS_KM * chord.sqrt().min(1.0).asin() * 100.0).round() / 100.0
    }
}
