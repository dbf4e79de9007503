//! The facts of one day in one city, in the form that utilities and planning need.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use tourmeet_core::{Currency, Minutes, Money, Time, names};
use tourmeet_itinerary::{Catalogue, Constraints, Itinerary, Opening, Place, Stop, Weekdays};
use tourmeet_planner::Problem;

use crate::routing::{self, CatalogueJourneys};

const USUAL_DAY: Minutes = Minutes(9 * 60);
/// The usual length, in minutes, of a visit together with the journey to it.
const USUAL_STOP: u32 = 105;
/// A visit whose price is unknown is expected to cost this much of one stop's share of the budget.
const UNKNOWN_PRICE_SHARE: f64 = 0.5;
/// A longer wait between two stops feels like lost time.
const EASY_WAIT: Minutes = Minutes(30);

/// A catalogue prepared for one tour: each place's hours and prices on that day, and the journeys
/// between places. Everyone in a meeting shares one. Places are known by their position in the
/// catalogue.
#[derive(Debug)]
pub struct CatalogueIndex {
    /// The tour's hard constraints.
    pub constraints: Arc<Constraints>,
    /// The places. It is empty if the tour has no catalogue.
    pub catalogue: Arc<Catalogue>,
    /// One entry for each place, in the catalogue's order.
    pub facts: Vec<PlaceFacts>,
    /// When the day starts.
    pub start: Time,
    /// When the day must end. If the tour does not say, the day has the usual length.
    pub end: Time,
    /// The cost at which a day scores zero for cheapness. It is the budget, if there is one.
    pub cost_ceiling: f64,
    problem: OnceLock<Problem<CatalogueJourneys>>,
}

/// The facts about one place on the day of the tour.
#[derive(Debug)]
pub struct PlaceFacts {
    /// Identifies the kind of place, as the position of the first place that has the same first
    /// tag.
    pub kind: usize,
    /// Whether it has the tag `meal`.
    pub is_meal: bool,
    /// How long people usually stay.
    pub stay: Minutes,
    /// Whether a day out might include it, which is not so of a hotel or a station.
    pub is_for_visiting: bool,
    /// The periods in which it may be open. A place whose hours are unknown may be open at any time.
    pub openings: Vec<Opening>,
    /// Whether it is sure to be open in those periods.
    pub has_certain_hours: bool,
    /// The price in the home currency, which is zero if it is unknown. It is none if there is no
    /// exchange rate for it.
    pub price: Option<f64>,
    /// The price that a person expects to pay. An unknown price is not expected to be zero.
    pub expected_price: f64,
    /// The fare for getting there by public transport, converted in the same way as the price.
    pub fare: Option<f64>,
}

/// The parts of a stop that affect its utility.
#[derive(Debug, Clone, Copy)]
pub struct Visit {
    /// The place's position in the catalogue, or none if it is not listed.
    pub place: Option<usize>,
    /// When the group arrives.
    pub start: Time,
    /// How long the group stays.
    pub stay: Minutes,
    /// How long the journey from the previous stop takes.
    pub travel: Minutes,
    /// The expected cost in the home currency, including the fare.
    pub cost: f64,
}

impl CatalogueIndex {
    /// Prepares the catalogue of `constraints` for the tour's day.
    pub fn new(constraints: Arc<Constraints>) -> Self {
        let catalogue = constraints.places.clone().unwrap_or_default();
        let places = catalogue.places();
        let home = constraints.home_currency();
        let mut first_of_kind = BTreeMap::new();
        let facts_of = |(position, place): (usize, &Place)| {
            let kind =
                place.tags.first().map(|tag| *first_of_kind.entry(tag.clone()).or_insert(position));
            let any_time =
                || vec![Opening { days: Weekdays::ALL, opens: Time(0), closes: Time::at(48, 0) }];
            let in_home = |money: Option<Money>| {
                money.map_or(Some(0.0), |money| in_currency(money, &constraints, home))
            };
            PlaceFacts {
                kind: kind.unwrap_or(position),
                is_meal: place.is_meal(),
                stay: place.usual_stay(),
                is_for_visiting: place.is_for_visiting(),
                openings: place.openings(constraints.travel_date).unwrap_or_else(any_time),
                has_certain_hours: place.has_certain_hours(constraints.travel_date),
                price: in_home(place.price),
                expected_price: in_home(place.price).unwrap_or_default(),
                fare: in_home(place.fare),
            }
        };
        let facts: Vec<PlaceFacts> = places.iter().enumerate().map(facts_of).collect();
        let start = constraints.day_start();
        let end = constraints.window_end().unwrap_or(start + USUAL_DAY);
        let known = facts.iter().zip(places).filter(|(_, place)| place.price.is_some());
        let known: Vec<f64> = known.map(|(facts, _)| facts.expected_price).collect();
        let mean_price = known.iter().sum::<f64>() / known.len().max(1) as f64;
        let mut index = Self {
            constraints,
            catalogue,
            facts,
            start,
            end,
            cost_ceiling: 0.0,
            problem: OnceLock::new(),
        };
        let stops = index.usual_stops() as f64;
        let generous_budget = 2.0 * mean_price * stops;
        index.cost_ceiling =
            index.constraints.budget.map_or(generous_budget, Money::approximate).max(0.01);
        for (facts, place) in index.facts.iter_mut().zip(index.catalogue.places()) {
            if place.price.is_none() {
                facts.expected_price = UNKNOWN_PRICE_SHARE * index.cost_ceiling / stops;
            }
        }
        index
    }

    /// The place at this position in the catalogue.
    pub fn place(&self, position: usize) -> &Place {
        &self.catalogue.places()[position]
    }

    /// The day in the terms of the route search. It is made when it is first needed.
    pub(crate) fn problem(&self) -> &Problem<CatalogueJourneys> {
        self.problem.get_or_init(|| routing::problem(self))
    }

    /// What a seat takes off a day's rating for travel, a late start and long waits. No utility
    /// counts waiting, but of two days that are otherwise as good, a seat proposes the tidier.
    pub fn wasted_time(&self, visits: &[Visit]) -> f64 {
        let mut lost = visits.first().map_or(0, |first| first.start.since(self.start).0);
        let mut idle = 0;
        for pair in visits.windows(2) {
            let arrival = pair[0].start + pair[0].stay + pair[1].travel;
            lost += pair[1].travel.0;
            idle += pair[1].start.since(arrival + EASY_WAIT).0;
        }
        (0.02 * f64::from(lost) + 0.5 * f64::from(idle)) / self.day_length()
    }

    /// The length of the day in minutes. It is at least 1, so it is safe to divide by.
    pub fn day_length(&self) -> f64 {
        f64::from(self.end.since(self.start).0.max(1))
    }

    /// How many stops fill the day.
    pub(crate) fn usual_stops(&self) -> usize {
        (self.end.since(self.start).0 / USUAL_STOP).max(1) as usize
    }

    /// How tiring a day is, from 0 to 1. Both travel and a crowded schedule add to it.
    pub fn fatigue(&self, visits: &[Visit]) -> f64 {
        let travel: u32 = visits.iter().map(|visit| visit.travel.0).sum();
        let travel = (f64::from(travel) / (self.day_length() / 3.0)).min(1.0);
        let packed = (visits.len() as f64 / self.usual_stops() as f64 - 0.8).clamp(0.0, 0.5) * 2.0;
        0.6 * travel + 0.4 * packed
    }

    /// Whether `name` is this place, or one of its tags.
    pub fn is_named(&self, position: usize, name: &str) -> bool {
        let place = self.place(position);
        place.name == name || place.tags.iter().any(|tag| tag == name)
    }

    /// The catalogue's spelling of a tag or a place.
    pub fn spelling<'a>(catalogue: &'a Catalogue, typed: &str) -> Option<&'a str> {
        let wanted = names::squash(typed);
        let tags = || catalogue.places().iter().flat_map(|place| &place.tags);
        let tag = |plural: &str| tags().find(|tag| names::squash(tag) + plural == wanted);
        let place = || catalogue.find(typed).map(|place| &place.name);
        tag("").or_else(place).or_else(|| tag("s")).or_else(|| tag("es")).map(String::as_str)
    }

    /// The stops of a plan, reduced to what affects their utility.
    pub fn visits(&self, plan: &Itinerary) -> Vec<Visit> {
        let home = self.constraints.home_currency();
        let cost = |money| in_currency(money, &self.constraints, home).unwrap_or_default();
        let visit = |(position, stop): (usize, &Stop)| {
            let place = self.catalogue.position_of(stop);
            let unpriced =
                place.filter(|place| stop.cost.is_zero() && self.place(*place).price.is_none());
            let price =
                unpriced.map_or_else(|| cost(stop.cost), |place| self.facts[place].expected_price);
            Visit {
                place,
                start: stop.start_time,
                stay: stop.stay_duration,
                travel: if position == 0 { Minutes(0) } else { stop.travel_time_from_previous },
                cost: price + cost(stop.transport_cost),
            }
        };
        plan.stops.iter().enumerate().map(visit).collect()
    }
}

fn in_currency(money: Money, constraints: &Constraints, home: Currency) -> Option<f64> {
    constraints.convert(money, home).map(Money::approximate)
}
