//! Puts one day in one city into the terms of the route search.

use std::sync::Arc;

use tourmeet_core::{Money, Time};
use tourmeet_itinerary::{Constraints, Opening, Place, Weekdays};
use tourmeet_planner::{Journeys, Problem, RouteLimits, Site};

use crate::CatalogueIndex;

/// For a catalogue with more places than this, a table of every journey would cost more than it
/// saves.
const MOST_TABULATED: usize = 100;
/// The search counts money in millionths of the home currency.
const COST_UNITS: f64 = 1e6;
/// No sum of costs can overflow if each is at most this.
const HIGHEST_COST: u64 = 1 << 52;

/// When lunch and dinner may begin.
const MEAL_TIMES: [(Time, Time); 2] =
    [(Time::at(12, 0), Time::at(14, 0)), (Time::at(18, 0), Time::at(21, 0))];

/// When a place whose hours are unknown is most likely to be open, by its kind.
const LIKELY_HOURS: [(&[&str], Time, Time); 2] = [
    (&["museum", "gallery"], Time::at(10, 0), Time::at(17, 0)),
    (
        &["bar", "pub", "nightclub", "nightlife", "theatre", "cinema", "casino"],
        Time::at(18, 0),
        Time::at(23, 0),
    ),
];
const DAYTIME: (Time, Time) = (Time::at(9, 0), Time::at(18, 0));

/// Converts a cost for the search. It rounds up, so that a day which the search accepts passes the
/// exact check, but allows for the error in a float.
pub fn cost_units(cost: f64) -> u64 {
    ((cost * COST_UNITS * (1.0 - 1e-15)).ceil() as u64).min(HIGHEST_COST)
}

/// The budget of a tour in the units of [`cost_units`].
pub fn budget_units(constraints: &Constraints) -> u64 {
    let units = |budget: Money| (budget.approximate() * COST_UNITS * (1.0 + 1e-15)) as u64;
    constraints.budget.map_or(u64::MAX, |budget| units(budget).min(HIGHEST_COST - 1))
}

/// The journeys between the places of a catalogue. One more place stands for wherever the group
/// meets and parts, and journeys to and from it are free and take no time.
#[derive(Debug)]
pub(crate) struct CatalogueJourneys {
    constraints: Arc<Constraints>,
    /// The fare for getting to each place by public transport.
    fares: Vec<u64>,
    /// The time and the fare of every journey, row by row. It is empty for a large catalogue.
    table: Vec<(u32, u64)>,
}

impl CatalogueJourneys {
    fn new(constraints: Arc<Constraints>, fares: Vec<u64>) -> Self {
        let mut journeys = Self { constraints, fares, table: Vec::new() };
        let side = journeys.fares.len() + 1;
        if side <= MOST_TABULATED + 1 {
            journeys.table =
                (0..side * side).map(|at| journeys.compute(at / side, at % side)).collect();
        }
        journeys
    }

    #[inline]
    fn tabulated(&self, from: usize, to: usize) -> Option<&(u32, u64)> {
        self.table.get(from * (self.fares.len() + 1) + to)
    }

    #[inline(never)]
    fn compute(&self, from: usize, to: usize) -> (u32, u64) {
        if from.max(to) == self.fares.len() {
            return (0, 0);
        }
        let leg = self.constraints.leg(Some(from), Some(to));
        (leg.time.0, if leg.has_fare() { self.fares[to] } else { 0 })
    }
}

impl Journeys for CatalogueJourneys {
    #[inline]
    fn time(&self, from: usize, to: usize) -> u32 {
        self.tabulated(from, to).map_or_else(|| self.compute(from, to).0, |(time, _)| *time)
    }

    #[inline]
    fn fare(&self, from: usize, to: usize) -> u64 {
        match self.tabulated(from, to) {
            Some((_, fare)) => *fare,
            None if self.fares.get(to).is_none_or(|fare| *fare == 0) => 0,
            None => self.compute(from, to).1,
        }
    }
}

/// The problem of planning the day. Every one of its sites makes a valid day on its own.
pub(crate) fn problem(index: &CatalogueIndex) -> Problem<CatalogueJourneys> {
    let budget = budget_units(&index.constraints);
    let places = index.facts.len();
    let mut sites: Vec<Site> = (0..places).flat_map(|place| sites(index, place)).collect();
    sites.retain(|site| site.cost <= budget);
    let fares =
        index.facts.iter().map(|facts| cost_units(facts.fare.unwrap_or_default())).collect();
    let day = RouteLimits {
        base: places,
        start: index.start.0,
        end: index.end.0,
        days: Weekdays::ALL.bits(),
    };
    let journeys = CatalogueJourneys::new(index.constraints.clone(), fares);
    Problem { sites, places: places + 1, routes: vec![day], budget, journeys }
}

/// A site for each time window in which a place can be visited for its usual stay.
fn sites(index: &CatalogueIndex, position: usize) -> Vec<Site> {
    let facts = &index.facts[position];
    let (Some(price), Some(_)) = (facts.price, facts.fare) else { return Vec::new() };
    let site = |opening: &Opening, (first_start, last_start): (Time, Time), roles: u8| {
        let earliest = opening.opens.max(index.start).max(first_start).0;
        let latest = opening.closes.min(index.end).0.checked_sub(facts.stay.0)?.min(last_start.0);
        let days = opening.days.bits();
        let site = Site {
            place: position,
            earliest,
            latest,
            stay: facts.stay.0,
            cost: cost_units(price),
            days,
            roles,
        };
        (earliest <= latest).then_some(site)
    };
    let starting_within = |starts: (Time, Time), roles: u8| -> Vec<Site> {
        facts.openings.iter().filter_map(|opening| site(opening, starts, roles)).collect()
    };
    if facts.is_meal {
        return MEAL_TIMES
            .into_iter()
            .zip([1, 2])
            .flat_map(|(starts, role)| starting_within(starts, role))
            .collect();
    }
    let any_time = || starting_within((Time(0), index.end), 0);
    if facts.has_certain_hours {
        return any_time();
    }
    let (opens, closes) = likely_hours(index.place(position));
    let likely =
        starting_within((opens, Time(closes.0.saturating_sub(facts.stay.0)).max(opens)), 0);
    // A catalogue for a night out need not give hours, so a tour outside daytime may use any.
    let is_by_day = index.start < Time::at(16, 0) && index.end > Time::at(11, 0);
    if likely.is_empty() && (!is_by_day || index.place(position).hours.is_some()) {
        any_time()
    } else {
        likely
    }
}

fn likely_hours(place: &Place) -> (Time, Time) {
    let is_of =
        |kinds: &[&str]| place.tags.first().is_some_and(|kind| kinds.contains(&kind.as_str()));
    let listed = LIKELY_HOURS.into_iter().find(|(kinds, ..)| is_of(kinds));
    listed.map_or(DAYTIME, |(_, opens, closes)| (opens, closes))
}
