//! Distances, and how long they take.

use tourmeet_core::{Minutes, named_enum, names};
use tourmeet_hours::Point;

use crate::constraints::Constraints;
use crate::stop::Stop;

const WALKING_SPEED: f64 = 7.0;

/// The words for each mode of transport, and a speed in km/h that it never exceeds, measured door
/// to door in a straight line.
const TOP_SPEEDS: &[(&str, f64)] = &[
    ("walk walking walked foot stroll hike hiking 徒歩", WALKING_SPEED),
    ("bike bicycle cycle cycling scooter 自転車", 25.0),
    ("tram streetcar funicular ferry boat cruise", 45.0),
    ("metro subway underground tube 地下鉄", 60.0),
    ("bus coach taxi cab car drive driving uber rideshare バス タクシー", 110.0),
    ("train rail shinkansen 電車", 320.0),
    ("flight plane fly", 900.0),
];
const UNKNOWN_MODE_SPEED: f64 = 110.0;

/// The least time in which `mode` could cover `km`.
pub(crate) fn quickest(mode: &str, km: f64) -> Minutes {
    Minutes((km / top_speed(mode) * 60.0) as u32)
}

/// How far a group could have moved by the end of a stop whose location is unknown, counting the
/// journey to it. The stay may be a walk or, if the stop is named like "Tram 28", a ride.
pub(crate) fn furthest_km(stop: &Stop) -> f64 {
    let name = names::plain(&stop.name);
    let named_speeds = name.split(|c: char| !c.is_alphanumeric()).filter_map(speed_of);
    let while_staying =
        named_speeds.fold(WALKING_SPEED, f64::max) * f64::from(stop.stay_duration.0);
    let journey = top_speed(&stop.transport_mode) * f64::from(stop.travel_time_from_previous.0);
    (journey + while_staying) / 60.0
}

fn speed_of(word: &str) -> Option<f64> {
    TOP_SPEEDS.iter().find(|(known, _)| known.split(' ').any(|w| w == word)).map(|row| row.1)
}

/// The top speed of a mode in km/h. "Walk and metro" counts as the faster of the two.
fn top_speed(mode: &str) -> f64 {
    let mode = names::plain(mode);
    let words = mode.split(|c: char| !c.is_alphanumeric());
    let fillers = ["", "on", "by", "a", "and", "then", "or", "short", "long", "tour", "ride"];
    let speeds: Vec<Option<f64>> = words.filter(|w| !fillers.contains(w)).map(speed_of).collect();
    let fastest = speeds.iter().flatten().copied().reduce(f64::max);
    // "Walk and monorail" is not a walk.
    let joins = ["+", "/", ",", "&", " and ", " then "].iter().any(|join| mode.contains(join));
    let names_another = joins && speeds.contains(&None);
    match fastest {
        Some(speed) if !names_another => speed,
        _ => fastest.unwrap_or_default().max(UNKNOWN_MODE_SPEED),
    }
}

named_enum! {
    /// How a planned journey is made. Its name is the word in a stop's `transport_mode`.
    pub enum Mode: "a mode of transport" {
        /// On foot.
        Walk = "walk",
        /// By bicycle.
        Bike = "bike",
        /// By car.
        Car = "car",
        /// By public transport, which is the only mode that has a fare.
        Transit = "transit",
    }
}

/// A realistic journey between two places, for planning.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Leg {
    /// How it is made.
    pub mode: Mode,
    /// How long it takes.
    pub time: Minutes,
}

impl Leg {
    /// Whether the fare of its destination is paid for it.
    pub fn has_fare(self) -> bool {
        self.mode == Mode::Transit
    }

    /// Estimates a journey from its distance, rounded up to five minutes. If either place has no
    /// coordinates, it assumes half an hour by public transport.
    fn estimate(from: Option<Point>, to: Option<Point>) -> Self {
        let Some(km) = from.zip(to).map(|(from, to)| from.km_to(to)) else {
            return Self { mode: Mode::Transit, time: Minutes(30) };
        };
        // Streets add about 30% to the straight line; a ride also means a wait and a walk.
        let (mode, minutes) = if km <= 1.2 {
            (Mode::Walk, km * 1.3 / 4.5 * 60.0)
        } else {
            (Mode::Transit, 10.0 + km * 1.3 / 25.0 * 60.0)
        };
        Self { mode, time: Minutes((minutes / 5.0).ceil().max(1.0) as u32 * 5) }
    }
}

impl Constraints {
    /// The journey between two places, each given by its position in the catalogue or as none if it
    /// is not listed. Its time is from [`Self::travel_times`] if they have it, and is otherwise
    /// estimated.
    #[doc(hidden)]
    pub fn leg(&self, from: Option<usize>, to: Option<usize>) -> Leg {
        let location = |position: Option<usize>| self.places.as_ref()?.places()[position?].location;
        let estimate = || Leg::estimate(location(from), location(to));
        let listed = self.travel_times.as_ref().and_then(|times| {
            let time = times.between(from?, to?)?;
            Some(Leg { mode: times.mode.unwrap_or_else(|| estimate().mode), time })
        });
        let leg = listed.unwrap_or_else(estimate);
        // A day may begin with breakfast at the base.
        let stays_put = self.base.is_some() && from.is_some() && from == to;
        if stays_put { Leg { time: Minutes(0), ..leg } } else { leg }
    }
}
