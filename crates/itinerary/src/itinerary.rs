//! An ordered list of stops.

use serde::{Deserialize, Serialize};
use tourmeet_core::{Minutes, Time};

use crate::stop::Stop;

/// A plan for a tour of one day or several. It may break its constraints; `Proposal::violations`
/// says whether it does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Itinerary {
    /// The stops, in the order in which they are visited.
    pub stops: Vec<Stop>,
    /// The place at which each day starts and ends, if the tour has one. It is not a stop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
}

impl Itinerary {
    /// When the group leaves the last stop, or `None` if there are no stops.
    pub fn ends_at(&self) -> Option<Time> {
        self.stops.last().map(Stop::end_time)
    }

    /// The time spent on the journeys to the stops.
    pub fn travel_time(&self) -> Minutes {
        let counted = (0..self.stops.len()).filter(|index| self.has_journey_to(*index));
        Minutes(counted.map(|index| self.stops[index].travel_time_from_previous.0).sum())
    }

    /// Whether the journey to a stop is part of the plan. With no base, the journey to a day's first
    /// stop comes before that day starts.
    #[doc(hidden)]
    pub fn has_journey_to(&self, index: usize) -> bool {
        let day = self.stops[index].trip_day();
        self.base.is_some() || self.stops[..index].iter().rev().any(|stop| stop.trip_day() == day)
    }

    /// The stops of one day, each with its index in the whole plan.
    #[doc(hidden)]
    pub fn stops_on(&self, day: u32) -> impl Iterator<Item = (usize, &Stop)> + Clone {
        self.stops.iter().enumerate().filter(move |(_, stop)| stop.trip_day() == day)
    }
}
