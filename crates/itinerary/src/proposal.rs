//! What the engine needs of an itinerary: its violations, and how it compares with another.

use std::collections::BTreeSet;

use tourmeet_core::{Proposal, Violation, names};

use crate::check;
use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::stop::Stop;

impl Proposal for Itinerary {
    type Constraints = Constraints;

    fn violations(&self, constraints: &Constraints) -> Vec<Violation> {
        check::violations(self, constraints)
    }

    fn same_as(&self, other: &Self, constraints: &Constraints) -> bool {
        let essentials = |(index, stop): (usize, &Stop)| {
            let paid = [stop.cost, stop.transport_cost]
                .map(|paid| constraints.convert(paid, self.currency(constraints)));
            let leg = (names::squash(&stop.transport_mode), stop.travel_time_from_previous);
            let visit = (constraints.stop_key(stop), stop.start_time, stop.stay_duration);
            let has_journey = index > 0 || self.base.is_some();
            (visit, stop.trip_day(), stop.who.clone(), paid, has_journey.then_some(leg))
        };
        let theirs = other.stops.iter().enumerate().map(essentials);
        self.base == other.base && self.stops.iter().enumerate().map(essentials).eq(theirs)
    }

    /// The share of their places that two plans have in common, in any order.
    fn similarity(&self, other: &Self, constraints: &Constraints) -> f64 {
        let places = |plan: &Self| -> BTreeSet<String> {
            plan.stops.iter().map(|stop| constraints.stop_key(stop)).collect()
        };
        let ours = places(self);
        let theirs = places(other);
        ours.intersection(&theirs).count() as f64 / ours.len().max(theirs.len()).max(1) as f64
    }
}
