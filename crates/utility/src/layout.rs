//! Lays out a day from a list of places, for a proposer who only names them.

use tourmeet_core::Seed;
use tourmeet_itinerary::Itinerary;
use tourmeet_planner::Schedule;

use crate::{CatalogueIndex, DayPlanner};

const STEPS: u64 = 4_000;
/// The first place, and the first place to eat, outweigh the several that might fit in their stead.
const FIRST_PLACE_BONUS: f64 = 10.0;
const FIRST_MEAL_BONUS: f64 = 2.0;
/// Between days with the same places, this picks the one with less travel.
const COST_OF_A_MINUTE: f64 = 1e-4;

/// A valid day with as many of `wanted` as fit, and nothing else. `wanted` has distinct positions in
/// the catalogue, with the most wanted first. The day is empty if none of them fits.
pub fn lay_out(index: &CatalogueIndex, wanted: &[usize]) -> Itinerary {
    let first_meal = wanted.iter().position(|place| index.facts[*place].is_meal);
    let worth = |place: usize| {
        let Some(rank) = wanted.iter().position(|one| *one == place) else { return 0.0 };
        let for_first = if rank == 0 { FIRST_PLACE_BONUS } else { 0.0 };
        let for_meal = if Some(rank) == first_meal { FIRST_MEAL_BONUS } else { 0.0 };
        3.0 / (3.0 + rank as f64) + for_first + for_meal
    };
    let planner = DayPlanner::among(index, wanted, worth);
    let rate = |day: &Schedule, _: &[_]| {
        let total: f64 = day.visits().map(|visit| worth(visit.place)).sum();
        (total - COST_OF_A_MINUTE * day.travel() as f64) / 4.0
    };
    let start = planner.day_through(wanted.first().copied());
    index.itinerary(&planner.search(start, STEPS, Seed(0), rate))
}
