//! The journeys and the money of a tour, in the terms of the route search.

use std::sync::Arc;

use tourmeet_core::Money;
use tourmeet_itinerary::Constraints;
use tourmeet_planner::Journeys;

use crate::CatalogueIndex;

/// For a catalogue with more places than this, a table of every journey would cost more than it
/// saves.
const MOST_TABULATED: usize = 100;
/// The search counts money in millionths of the home currency.
const COST_UNITS: f64 = 1e6;
/// No sum of costs can overflow if each is at most this.
const HIGHEST_COST: u64 = 1 << 52;

/// Converts a cost for the search. It rounds up, so that a day which the search accepts passes the
/// exact check, but allows for the error in a float.
pub fn cost_units(cost: f64) -> u64 {
    ((cost * COST_UNITS * (1.0 - 1e-15)).ceil() as u64).min(HIGHEST_COST)
}

/// The budget of a tour in the units of [`cost_units`].
pub fn budget_units(constraints: &Constraints) -> u64 {
    constraints.budget.map(Money::approximate).map_or(u64::MAX, units_of_budget)
}

pub(crate) fn units_of_budget(budget: f64) -> u64 {
    ((budget * COST_UNITS * (1.0 + 1e-15)) as u64).min(HIGHEST_COST - 1)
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
    pub(crate) fn new(index: &CatalogueIndex) -> Self {
        let fares =
            index.facts.iter().map(|facts| cost_units(facts.fare.unwrap_or_default())).collect();
        let mut journeys =
            Self { constraints: index.constraints.clone(), fares, table: Vec::new() };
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
