//! The facts of one tour in one city, in the form that utilities and planning need.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use tourmeet_core::{Currency, Minutes, Money, Time, names};
use tourmeet_itinerary::{Catalogue, Constraints, Opening, Place, Weekdays};
use tourmeet_planner::{Journeys, Site};

use crate::journeys::CatalogueJourneys;
use crate::sites::{Needs, sites};
use crate::visit::{Visit, by_day};

const USUAL_DAY: Minutes = Minutes(9 * 60);
/// The usual length, in minutes, of a visit together with the journey to it.
const USUAL_STOP: u32 = 105;
const FULL_VISIT: Minutes = Minutes(75);
/// A visit whose price is unknown is expected to cost this much of one stop's share of the budget.
const UNKNOWN_PRICE_SHARE: f64 = 0.5;
/// A night whose price is unknown is expected to cost this much of one day's share of the budget.
const UNKNOWN_NIGHT_SHARE: f64 = 0.5;
/// A longer wait between two stops feels like lost time.
const EASY_WAIT: Minutes = Minutes(30);
/// The weekdays on which a trip with no date may be taken to begin, counted from Monday. Tuesday is
/// the first, since most museums shut on Mondays.
const FIRST_WEEKDAYS: [u32; 7] = [1, 2, 3, 4, 5, 6, 0];

/// A catalogue prepared for one tour: each place's hours and prices on its days, and the journeys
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
    /// When each day starts.
    pub start: Time,
    /// When each day must end. If the tour does not say, a day has the usual length, or lasts as long
    /// as its meals and bookings need.
    pub end: Time,
    /// The cost at which a plan scores zero for cheapness. It is the budget, if there is one.
    pub cost_ceiling: f64,
    pub(crate) currency: Currency,
    journeys: OnceLock<CatalogueJourneys>,
    /// The sites for the whole group, and those for a subgroup.
    sites: [OnceLock<Arc<[Site]>>; 2],
}

/// The facts about one place.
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
    /// Its hours on each day of the tour.
    pub hours: Vec<DayHours>,
    /// The price in the home currency, which is zero if it is unknown. It is none if there is no
    /// exchange rate for it.
    pub price: Option<f64>,
    /// The price that a person expects to pay. An unknown price is not expected to be zero.
    pub expected_price: f64,
    /// The fare for getting there by public transport, converted in the same way as the price.
    pub fare: Option<f64>,
}

/// A place's hours on one day of a tour.
#[derive(Debug)]
pub struct DayHours {
    /// The periods in which it may be open. A place whose hours are unknown may be open at any time.
    pub openings: Vec<Opening>,
    /// Whether it is sure to be open in those periods.
    pub are_certain: bool,
}

impl CatalogueIndex {
    /// Prepares the catalogue of `constraints` for the tour's days.
    pub fn new(constraints: Arc<Constraints>) -> Self {
        let catalogue = constraints.places.clone().unwrap_or_default();
        let currency = constraints.home_currency();
        let first_weekday = assumed_first_weekday(&constraints);
        let mut first_of_kind = BTreeMap::new();
        let facts_of = |(position, place): (usize, &Place)| {
            let kind =
                place.tags.first().map(|tag| *first_of_kind.entry(tag.clone()).or_insert(position));
            let in_home = |money: Option<Money>| {
                money.map_or(Some(0.0), |money| {
                    Some(constraints.convert(money, currency)?.approximate())
                })
            };
            let hours = |day| DayHours {
                openings: openings_on(day, first_weekday, place, &constraints),
                are_certain: place.has_certain_hours(constraints.date_of(day)),
            };
            PlaceFacts {
                kind: kind.unwrap_or(position),
                is_meal: place.is_meal(),
                stay: place.usual_stay(),
                is_for_visiting: place.is_for_visiting(),
                hours: (1..=constraints.day_count()).map(hours).collect(),
                price: in_home(place.price),
                expected_price: in_home(place.price).unwrap_or_default(),
                fare: in_home(place.fare),
            }
        };
        let facts = catalogue.places().iter().enumerate().map(facts_of).collect();
        let start = constraints.day_start();
        let meals = constraints.meals.iter().map(|meal| meal.latest);
        let appointments = meals.chain(constraints.bookings.iter().map(|booking| booking.at));
        let needed = appointments.map(|time| time + Minutes(USUAL_STOP)).max();
        let end =
            constraints.window_end().unwrap_or((start + USUAL_DAY).max(needed.unwrap_or(start)));
        let mut index = Self {
            constraints,
            catalogue,
            facts,
            start,
            end,
            cost_ceiling: 0.0,
            currency,
            journeys: OnceLock::new(),
            sites: Default::default(),
        };
        index.expect_prices();
        index
    }

    /// Sets the ceiling on costs, and what the places with no price are expected to cost.
    fn expect_prices(&mut self) {
        let bases = self.constraints.possible_bases();
        let places = self.catalogue.places();
        let mean_price = |of_bases: bool| {
            let is_counted =
                |at: &usize| bases.contains(at) == of_bases && places[*at].price.is_some();
            let known: Vec<f64> = (0..places.len())
                .filter(is_counted)
                .map(|at| self.facts[at].expected_price)
                .collect();
            known.iter().sum::<f64>() / known.len().max(1) as f64
        };
        let days = f64::from(self.constraints.day_count());
        let stops = self.usual_stops() as f64 * days;
        let generous_budget =
            2.0 * mean_price(false) * stops + 2.0 * mean_price(true) * (days - 1.0);
        let ceiling = self.constraints.budget.map_or(generous_budget, Money::approximate).max(0.01);
        for at in (0..places.len()).filter(|at| places[*at].price.is_none()) {
            self.facts[at].expected_price = if bases.contains(&at) {
                UNKNOWN_NIGHT_SHARE * ceiling / days
            } else {
                UNKNOWN_PRICE_SHARE * ceiling / stops
            };
        }
        self.cost_ceiling = ceiling;
    }

    /// The place at this position in the catalogue.
    pub fn place(&self, position: usize) -> &Place {
        &self.catalogue.places()[position]
    }

    /// The journeys in the terms of the route search. They are made when they are first needed.
    pub(crate) fn journeys(&self) -> &CatalogueJourneys {
        self.journeys.get_or_init(|| CatalogueJourneys::new(self))
    }

    /// The time and the fare of the journey from a place, which may be outside the catalogue.
    #[inline]
    pub(crate) fn journey(&self, from: Option<usize>, to: usize) -> (Minutes, f64) {
        match from {
            Some(from) => (Minutes(self.journeys().time(from, to)), self.fare(from, to)),
            None => {
                (self.constraints.leg(None, Some(to)).time, self.facts[to].fare.unwrap_or_default())
            }
        }
    }

    /// The fare between two places of the catalogue, in the home currency.
    #[inline]
    pub(crate) fn fare(&self, from: usize, to: usize) -> f64 {
        self.facts[to].fare.filter(|_| self.journeys().fare(from, to) > 0).unwrap_or_default()
    }

    /// Every way of visiting a place, in the order of the catalogue.
    pub(crate) fn sites(&self, needs: Needs) -> &Arc<[Site]> {
        self.sites[needs as usize].get_or_init(|| sites(self, needs).into())
    }

    /// What a seat takes off a plan's rating for travel, late starts and long waits. No utility
    /// counts waiting, but of two plans that are otherwise as good, a seat proposes the tidier.
    pub fn wasted_time(&self, visits: &[Visit]) -> f64 {
        let mut lost = 0;
        let mut idle = 0;
        for day in by_day(visits) {
            lost += day[0].start.since(self.start).0;
            for pair in day.windows(2).filter(|pair| pair[0].who & pair[1].who != 0) {
                lost += pair[1].travel.0;
                let arrival = pair[0].end() + pair[1].travel + EASY_WAIT;
                idle += if pair[1].is_stop() { pair[1].start.since(arrival).0 } else { 0 };
            }
        }
        // A trip's long days leave free time anyway, and each should stay in one part of the city.
        let (travel_weight, idle_weight) =
            if self.constraints.is_trip() { (0.25, 0.03) } else { (0.02, 0.5) };
        let length = self.day_length() * f64::from(self.constraints.day_count());
        (travel_weight * f64::from(lost) + idle_weight * f64::from(idle)) / length
    }

    /// How much of a full visit a place makes, from 0 to 1. Over several days, a brief one counts for
    /// less, or a city with hundreds of plaques would fill every day's stops by noon.
    pub(crate) fn share_of_full_visit(&self, position: usize) -> f64 {
        let facts = &self.facts[position];
        if self.constraints.day_count() == 1 || !facts.is_for_visiting {
            return 1.0;
        }
        (f64::from(facts.stay.0) / f64::from(FULL_VISIT.0)).min(1.0)
    }

    /// The length of a day in minutes. It is at least 1, so it is safe to divide by.
    pub fn day_length(&self) -> f64 {
        f64::from(self.end.since(self.start).0.max(1))
    }

    /// How many stops fill a day.
    pub(crate) fn usual_stops(&self) -> usize {
        Self::stops_filling(self.end.since(self.start))
    }

    pub(crate) fn stops_filling(time: Minutes) -> usize {
        (time.0 / USUAL_STOP).max(1) as usize
    }

    /// How tiring one day is, from 0 to 1. Both travel and a crowded schedule add to it.
    #[inline]
    pub fn fatigue<'a>(&self, day: impl Iterator<Item = &'a Visit>) -> f64 {
        let (travel, stops) = day.fold((0, 0), |(travel, stops), visit| {
            (travel + visit.travel.0, stops + u32::from(visit.is_stop()))
        });
        let travel = (f64::from(travel) / (self.day_length() / 3.0)).min(1.0);
        let packed = (f64::from(stops) / self.usual_stops() as f64 - 0.8).clamp(0.0, 0.5) * 2.0;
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
}

/// A place's openings on a day of the tour, if that begins on `first_weekday`.
fn openings_on(
    day: u32,
    first_weekday: Option<u32>,
    place: &Place,
    constraints: &Constraints,
) -> Vec<Opening> {
    let any_time =
        || vec![Opening { days: Weekdays::ALL, opens: Time(0), closes: Time::at(48, 0) }];
    let mut openings = place.openings(constraints.date_of(day)).unwrap_or_else(any_time);
    if let Some(first) = first_weekday {
        openings.retain(|opening| opening.days.earlier_by(day - 1).bits() >> first & 1 == 1);
    }
    openings
}

/// The weekday on which a trip of several days is planned to begin, if it has no date. It is one
/// that finds the booked places open.
fn assumed_first_weekday(constraints: &Constraints) -> Option<u32> {
    constraints.days.filter(|_| constraints.travel_date.is_none())?;
    let suits = |first: &u32| {
        constraints.bookings.iter().all(|booking| {
            constraints.place(&booking.place).is_none_or(|place| {
                let openings = openings_on(booking.day, Some(*first), place, constraints);
                openings.iter().any(|one| one.opens <= booking.at && booking.at < one.closes)
            })
        })
    };
    Some(FIRST_WEEKDAYS.into_iter().find(suits).unwrap_or(FIRST_WEEKDAYS[0]))
}
