//! Lays out a tour from a list of places, for a proposer who only names them.

use tourmeet_core::Seed;
use tourmeet_itinerary::Itinerary;

use crate::visit::total_travel;
use crate::{CatalogueIndex, TourPlanner, Visit};

const STEPS: u64 = 4_000;
/// The first two places, and the first place to eat, outweigh the several that might fit in their
/// stead. A place that a proposer adds to a day comes second.
const FIRST_PLACE_BONUSES: [f64; 2] = [10.0, 4.0];
const FIRST_MEAL_BONUS: f64 = 2.0;
/// Between plans with the same places, this picks the one with less travel.
const COST_OF_A_MINUTE: f64 = 1e-4;
/// A place to eat that comes on a second day is worth this much, which is more than one that nobody
/// named.
const WORTH_OF_A_REPEAT: f64 = 0.02;

/// A valid plan with as many of `wanted` as fit, and nothing else but the meals, bookings and base
/// that the scenario requires. `wanted` has distinct positions in the catalogue, with the most wanted
/// first. The plan is empty if no valid one can be made of them.
pub fn lay_out(index: &CatalogueIndex, wanted: &[usize]) -> Itinerary {
    let first_meal = wanted.iter().position(|place| index.facts[*place].is_meal);
    let days = f64::from(index.constraints.day_count());
    let worth = |place: usize| {
        let Some(rank) = wanted.iter().position(|one| *one == place) else { return 0.0 };
        let for_first = FIRST_PLACE_BONUSES.get(rank).copied().unwrap_or_default();
        let for_meal = if Some(rank) == first_meal { FIRST_MEAL_BONUS } else { 0.0 };
        3.0 / (3.0 + rank as f64 / days) + for_first + for_meal
    };
    let rate = |visits: &[Visit]| {
        let stops = visits.iter().enumerate().filter(|(_, visit)| visit.is_stop());
        let worths = stops.filter_map(|(at, visit)| {
            let is_repeat = visits[..at].iter().any(|earlier| earlier.place == visit.place);
            let worth = worth(visit.place?);
            Some(if is_repeat { worth.min(WORTH_OF_A_REPEAT) } else { worth })
        });
        (worths.sum::<f64>() - COST_OF_A_MINUTE * f64::from(total_travel(visits))) / (4.0 * days)
    };
    index.itinerary(&TourPlanner::among(index, wanted, worth).search(&[], STEPS, Seed(0), rate))
}
