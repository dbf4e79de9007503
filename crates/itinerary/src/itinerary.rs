//! An ordered list of stops.

use serde::{Deserialize, Serialize};
use tourmeet_core::{Currency, Minutes, Money, Time};

use crate::constraints::Constraints;
use crate::stop::Stop;

/// A plan for a day's tour. It may break its constraints; `Proposal::violations` says whether it
/// does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Itinerary {
    /// The stops, in the order in which they are visited.
    pub stops: Vec<Stop>,
}

impl Itinerary {
    pub(crate) fn starts_at(&self) -> Option<Time> {
        self.stops.first().map(|stop| stop.start_time)
    }

    /// When the group leaves the last stop, or `None` if there are no stops.
    pub fn ends_at(&self) -> Option<Time> {
        self.stops.last().map(Stop::end_time)
    }

    /// The time spent between stops. The journey to the first stop is not counted, since it comes
    /// before the day starts.
    pub fn travel_time(&self) -> Minutes {
        Minutes(self.stops.iter().skip(1).map(|stop| stop.travel_time_from_previous.0).sum())
    }

    /// The currency in which the plan is totalled: the budget's, or else that of its first cost.
    pub(crate) fn currency(&self, constraints: &Constraints) -> Currency {
        let first_cost = || self.payments().find(|paid| !paid.is_zero());
        let example = constraints.budget.or_else(first_cost);
        example.map_or_else(|| constraints.home_currency(), |money| money.currency)
    }

    fn payments(&self) -> impl Iterator<Item = Money> {
        self.stops.iter().flat_map(|stop| [stop.cost, stop.transport_cost])
    }

    /// The cost of the stops and the fares for one person. An amount with no exchange rate is left
    /// out, and the checker reports it.
    pub fn total_cost(&self, constraints: &Constraints) -> Money {
        let currency = self.currency(constraints);
        let amounts = self.payments().filter_map(|paid| constraints.convert(paid, currency));
        Money::new(amounts.map(|paid| paid.amount).sum(), currency)
    }
}
