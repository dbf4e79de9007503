//! An ordered list of stops.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tourmeet_core::{Minutes, Money, Proposal, Time, Violation, names};

use crate::{Constraints, check};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Itinerary {
    pub stops: Vec<Stop>,
}

/// A visit, and the journey to it from the stop before. Costs are per person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub name: String,
    /// The place in the catalogue that this stop is at, in the catalogue's own spelling. It is none
    /// for a stop elsewhere, which cannot be verified, and in plans that version 0.1 stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    pub description: String,
    pub start_time: Time,
    pub stay_duration: Minutes,
    pub cost: Money,
    pub transport_mode: String,
    pub transport_cost: Money,
    pub travel_time_from_previous: Minutes,
}

impl Stop {
    pub fn end_time(&self) -> Time {
        self.start_time + self.stay_duration
    }
}

impl Itinerary {
    pub(crate) fn starts_at(&self) -> Option<Time> {
        self.stops.first().map(|stop| stop.start_time)
    }

    pub fn ends_at(&self) -> Option<Time> {
        self.stops.last().map(Stop::end_time)
    }

    /// The journey to the first stop is outside the day.
    pub fn travel_time(&self) -> Minutes {
        Minutes(self.stops.iter().skip(1).map(|stop| stop.travel_time_from_previous.0).sum())
    }

    pub(crate) fn payments(&self) -> impl Iterator<Item = Money> {
        self.stops.iter().flat_map(|stop| [stop.cost, stop.transport_cost])
    }

    /// Stops plus fares. An amount with no exchange rate is left out, and is a violation.
    pub fn total_cost(&self, constraints: &Constraints) -> Money {
        let currency = constraints.currency_of(self);
        let amounts = self.payments().filter_map(|paid| constraints.convert(paid, currency));
        Money::new(amounts.map(|paid| paid.amount).sum(), currency)
    }
}

impl Proposal for Itinerary {
    type Constraints = Constraints;

    fn violations(&self, constraints: &Constraints) -> Vec<Violation> {
        check::violations(self, constraints)
    }

    fn same_as(&self, other: &Self, constraints: &Constraints) -> bool {
        let substance = |(index, stop): (usize, &Stop)| {
            let paid = [stop.cost, stop.transport_cost]
                .map(|paid| constraints.convert(paid, constraints.currency_of(self)));
            let leg = (names::squash(&stop.transport_mode), stop.travel_time_from_previous);
            let visit = (constraints.stop_key(stop), stop.start_time, stop.stay_duration);
            (visit, paid, (index > 0).then_some(leg))
        };
        let theirs = other.stops.iter().enumerate().map(substance);
        self.stops.iter().enumerate().map(substance).eq(theirs)
    }

    /// By their places, whatever the order.
    fn similarity(&self, other: &Self, constraints: &Constraints) -> f64 {
        let places = |plan: &Self| -> BTreeSet<String> {
            plan.stops.iter().map(|stop| constraints.stop_key(stop)).collect()
        };
        let (ours, theirs) = (places(self), places(other));
        ours.intersection(&theirs).count() as f64 / ours.len().max(theirs.len()).max(1) as f64
    }
}
