//! One stop of a tour.

use serde::{Deserialize, Serialize};
use tourmeet_core::{Minutes, Money, Time};

/// A visit, and the journey to it from the stop before. Costs are per person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// What the proposer called it, such as "Lunch at the market".
    pub name: String,
    /// The place in the catalogue that this stop is at, in the catalogue's own spelling. It is
    /// `None` for a stop elsewhere, which cannot be verified, and in the first release's plans.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// The day of the trip, counted from 1. It is `None` in a tour of one day.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub day: Option<u32>,
    /// The names of those who go. It is empty if everyone does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub who: Vec<String>,
    /// What the group does there.
    pub description: String,
    /// When the group arrives on that day. After midnight, it counts on from 24:00.
    pub start_time: Time,
    /// How long the group stays. Zero marks a point where it only meets or parts.
    pub stay_duration: Minutes,
    /// What the visit costs, without the fare.
    pub cost: Money,
    /// How the group gets here, in the proposer's words.
    pub transport_mode: String,
    /// The fare for getting here.
    pub transport_cost: Money,
    /// How long it takes to get here from the stop before or, for a day's first stop, from the base.
    pub travel_time_from_previous: Minutes,
}

impl Stop {
    /// The day that it is on, which is 1 in a tour of one day.
    pub fn trip_day(&self) -> u32 {
        self.day.unwrap_or(1)
    }

    /// When the group leaves.
    pub fn end_time(&self) -> Time {
        self.start_time + self.stay_duration
    }
}
