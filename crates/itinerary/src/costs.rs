//! What each person pays for a plan.

use rust_decimal::Decimal;
use tourmeet_core::{Currency, Money};

use crate::check::visited_places;
use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::stop::Stop;
use crate::traveller::Traveller;

/// What one person pays for a whole plan, in the currency of its total.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bill {
    /// What they pay at their stops.
    pub stops: Money,
    /// Their fares, with those back to the base.
    pub fares: Money,
    /// How many nights they sleep at the base.
    pub nights: u32,
    /// What those nights cost.
    pub lodging: Money,
}

impl Bill {
    /// The sum of the stops, the fares and the lodging.
    pub fn total(self) -> Money {
        Money::new(self.stops.amount + self.fares.amount + self.lodging.amount, self.stops.currency)
    }
}

impl Constraints {
    /// Adds up amounts in one currency. An amount with no exchange rate is left out, and the checker
    /// reports it.
    #[doc(hidden)]
    pub fn sum(&self, amounts: impl IntoIterator<Item = Money>, currency: Currency) -> Money {
        let converted = amounts.into_iter().filter_map(|paid| self.convert(paid, currency));
        Money::new(converted.map(|paid| paid.amount).sum(), currency)
    }

    /// What someone pays at a stop, without the fare. It is the stop's own cost, unless the
    /// catalogue has a price for their class there.
    #[doc(hidden)]
    pub fn cost_at(&self, stop: &Stop, traveller: &Traveller) -> Money {
        if traveller.limits.price_class.is_none() || stop.stay_duration.0 == 0 {
            return stop.cost;
        }
        let mut places = visited_places(stop, self);
        places.retain(|place| place.is_for_visiting());
        match places[..] {
            [place] => traveller.class_price(place).unwrap_or(stop.cost),
            _ if places.iter().all(|place| traveller.class_price(place).is_none()) => stop.cost,
            _ => self.sum(
                places.iter().filter_map(|place| traveller.price(place)),
                self.home_currency(),
            ),
        }
    }
}

impl Itinerary {
    /// The currency in which the plan is totalled: the budget's, or else that of its first cost.
    pub(crate) fn currency(&self, constraints: &Constraints) -> Currency {
        let costs = self.stops.iter().flat_map(|stop| [stop.cost, stop.transport_cost]);
        let first_cost = || costs.into_iter().find(|paid| !paid.is_zero());
        // The nights and the personal budgets of a trip are in the home currency.
        let example = constraints.budget.or_else(first_cost).filter(|_| !constraints.is_trip());
        example.map_or_else(|| constraints.home_currency(), |money| money.currency)
    }

    /// What one person pays.
    #[doc(hidden)]
    pub fn bill(&self, traveller: &Traveller, constraints: &Constraints) -> Bill {
        let currency = self.currency(constraints);
        let attended = || self.stops.iter().filter(|stop| traveller.attends(stop));
        let days = || 1..=constraints.day_count();
        let back = days().filter_map(|day| constraints.journey_back(self, traveller, day)?.fare);
        let base = constraints.base_of(self);
        let nights =
            days().filter(|day| base.is_some() && traveller.stays_after(*day, constraints));
        let nights = nights.count() as u32;
        let nightly = constraints.sum(base.and_then(|base| traveller.price(base)), currency);
        Bill {
            stops: constraints
                .sum(attended().map(|stop| constraints.cost_at(stop, traveller)), currency),
            fares: constraints
                .sum(attended().map(|stop| stop.transport_cost).chain(back), currency),
            nights,
            lodging: Money::new(nightly.amount * Decimal::from(nights), currency),
        }
    }

    /// The cost of the stops, the fares and any lodging for one person. If people pay different
    /// amounts, it is the highest. An amount with no exchange rate is left out, and the checker
    /// reports it.
    pub fn total_cost(&self, constraints: &Constraints) -> Money {
        let totals = constraints.party().iter().map(|who| self.bill(who, constraints).total());
        totals.max_by_key(|total| total.amount).unwrap_or(Money::zero(self.currency(constraints)))
    }
}
