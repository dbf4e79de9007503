//! The best day for a whole group, against which a meeting's result is measured.

use smallvec::SmallVec;
use tourmeet_core::Seed;
use tourmeet_itinerary::Itinerary;
use tourmeet_utility::{TourUtility, Visit};

use super::planner::Planner;

/// The day with most welfare that a local search finds, among those with no veto and nobody below
/// their entry in `floors`. It starts from the places of `start`.
pub fn best_tour(
    people: &[&TourUtility],
    floors: &[f64],
    start: &Itinerary,
    seed: Seed,
) -> Option<Itinerary> {
    let planner = Planner::for_group(people)?;
    let catalogue = &people[0].index.catalogue;
    let places = start.stops.iter().filter_map(|stop| catalogue.position_of(stop));
    let route = planner.usable(places.collect());
    let shortfall = |utilities: &[f64]| {
        utilities.iter().zip(floors).map(|(utility, floor)| (floor - utility).max(0.0)).sum::<f64>()
    };
    let objective = |visits: &[Visit]| {
        let utilities: SmallVec<[f64; 16]> = people
            .iter()
            .map(|tour_utility| tour_utility.appraise_visits(visits).utility())
            .collect();
        let short = shortfall(&utilities);
        utilities.iter().sum::<f64>() - 3.0 * short - if short > 0.0 { 0.1 } else { 0.0 }
    };
    let preferred: Vec<usize> =
        people.iter().flat_map(|tour_utility| tour_utility.must_see()).copied().collect();
    let plan = planner.itinerary(&planner.improve(route, &preferred, seed, objective));
    let utilities: Vec<f64> =
        people.iter().map(|tour_utility| tour_utility.appraise(&plan).utility()).collect();
    (shortfall(&utilities) == 0.0).then_some(plan)
}
