//! What a plan leaves unknown. An unknown price is not a free visit, and unknown hours are not an
//! open door, so wherever a plan is shown these are shown with it.

use tourmeet_core::names;

use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::stop::Stop;
use crate::travel::Mode;

impl Constraints {
    /// Whether a stop's cost is zero only because the catalogue has no price for its place.
    #[doc(hidden)]
    pub fn is_price_unknown(&self, stop: &Stop) -> bool {
        stop.cost.is_zero() && self.place_of(stop).is_some_and(|place| place.price.is_none())
    }

    /// Whether a stop's cost is only the least that the catalogue says a visit costs.
    #[doc(hidden)]
    pub fn is_price_minimum(&self, stop: &Stop) -> bool {
        self.place_of(stop)
            .is_some_and(|place| place.price_is_minimum && place.price == Some(stop.cost))
    }

    /// Whether a journey by public transport is free only because the catalogue has no fare for it.
    fn is_fare_unknown(&self, stop: &Stop) -> bool {
        stop.transport_cost.is_zero()
            && stop.transport_mode == Mode::Transit.name()
            && self.place_of(stop).is_some_and(|place| place.fare.is_none())
    }

    /// Whether a stop is at a place whose hours the catalogue lacks, or is not sure of.
    #[doc(hidden)]
    pub fn are_hours_unknown(&self, stop: &Stop) -> bool {
        self.place_of(stop)
            .is_some_and(|place| !place.has_certain_hours(self.date_of(stop.trip_day())))
    }

    /// A stop's cost for people to read: an amount, "free" or "price unknown".
    #[doc(hidden)]
    pub fn describe_cost(&self, stop: &Stop) -> String {
        if self.is_price_unknown(stop) {
            "price unknown".into()
        } else if self.is_price_minimum(stop) {
            format!("at least {}", stop.cost)
        } else if stop.cost.is_zero() {
            "free".into()
        } else {
            stop.cost.to_string()
        }
    }

    /// Whether a plan will cost more than its total, or may.
    #[doc(hidden)]
    pub fn is_total_minimum(&self, plan: &Itinerary) -> bool {
        let is_unsure = |stop| {
            self.is_price_unknown(stop) || self.is_price_minimum(stop) || self.is_fare_unknown(stop)
        };
        plan.stops.iter().any(is_unsure) || self.to_confirm_at_base(plan).is_some()
    }

    /// What a traveller should confirm about the base, or none if the catalogue knows all of it.
    fn to_confirm_at_base(&self, plan: &Itinerary) -> Option<String> {
        let base = self.base_of(plan)?;
        let mut journeys = (1..=self.day_count()).flat_map(|day| self.journeys_back(plan, day));
        let unknowns = [
            (self.days.is_some() && (base.price.is_none() || base.price_is_minimum))
                .then_some("the price of a night"),
            journeys
                .any(|back| back.leg.has_fare() && back.fare.is_none())
                .then_some("the fare there"),
        ];
        let unknowns = names::list(unknowns.into_iter().flatten());
        (!unknowns.is_empty()).then(|| format!("{}: {unknowns}", base.name))
    }

    /// A plan's total for people to read, with "at least" before it if a price is unknown.
    #[doc(hidden)]
    pub fn describe_total(&self, plan: &Itinerary) -> String {
        let prefix = if self.is_total_minimum(plan) { "at least " } else { "" };
        let total = plan.total_cost(self);
        // With no budget and no known price, nothing says what the currency is.
        if !prefix.is_empty() && total.is_zero() && self.budget.is_none() {
            return "at least 0".into();
        }
        format!("{prefix}{total}")
    }

    /// Each person's total, as in "Ana 310 EUR and Ben 240 EUR", or none if all pay the same.
    #[doc(hidden)]
    pub fn describe_bills(&self, plan: &Itinerary) -> Option<String> {
        let totals: Vec<_> =
            self.travellers.iter().map(|who| (&who.name, plan.bill(who, self).total())).collect();
        let prefix = if self.is_total_minimum(plan) { "at least " } else { "" };
        let differ = totals.windows(2).any(|pair| pair[0].1 != pair[1].1);
        differ.then(|| {
            names::list(totals.iter().map(|(name, total)| format!("{name} {prefix}{total}")))
        })
    }

    /// What a traveller should confirm about a stop at a place in the catalogue, as in "the hours
    /// and the price". It is none if the catalogue knows all of it.
    #[doc(hidden)]
    pub fn to_confirm_at(&self, stop: &Stop) -> Option<String> {
        let place = self.place_of(stop)?;
        let hours = match place.hours.clone().map(String::from) {
            Some(listed) => format!("the hours (listed as {listed})"),
            None => "the hours".to_owned(),
        };
        let is_visit = stop.stay_duration.0 > 0;
        let unknowns = [
            (is_visit && self.are_hours_unknown(stop), hours.as_str()),
            (is_visit && (self.is_price_unknown(stop) || self.is_price_minimum(stop)), "the price"),
            (self.is_fare_unknown(stop), "the fare there"),
        ];
        let unknowns = unknowns.into_iter().filter(|(is_unknown, _)| *is_unknown);
        Some(names::list(unknowns.map(|(_, what)| what))).filter(|list| !list.is_empty())
    }

    /// A line for the base and for each stop, if it has something [to confirm](Self::to_confirm_at).
    #[doc(hidden)]
    pub fn to_confirm(&self, plan: &Itinerary) -> Vec<String> {
        let line = |stop| Some(format!("{}: {}", self.stop_title(stop), self.to_confirm_at(stop)?));
        let mut lines = Vec::from_iter(self.to_confirm_at_base(plan));
        for line in plan.stops.iter().filter_map(line) {
            // A place to eat may come on several days.
            lines.extend((!lines.contains(&line)).then_some(line));
        }
        lines
    }
}
