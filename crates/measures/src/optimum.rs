//! The best that a group could have had.

use tourmeet_agents::best_tour;
use tourmeet_core::{Proposal, Seed};
use tourmeet_scenario::Scenario;
use tourmeet_subject::Offer;
use tourmeet_utility::{TourUtility, Utility};

/// Two tours whose welfare differs by less are as good as each other.
const NOISE: f64 = 0.005;

pub(crate) struct Yardstick {
    pub exact: bool,
    /// None if nothing feasible was found. Only if `exact` does that mean that there is nothing.
    pub best_welfare: Option<f64>,
    /// Better than the result for someone, and worse for nobody.
    pub better: Option<Offer>,
    /// Vetoes and reservations that are proved not to hold together.
    pub clash: Vec<String>,
}

/// `worths` has everyone's.
pub(crate) fn yardstick(
    scenario: &Scenario,
    worths: &[&Utility],
    proposals: &[&Offer],
    result: Option<&Offer>,
    seed: Seed,
) -> Yardstick {
    let Some(solved) = scenario.solve() else {
        return for_tour(scenario, worths, proposals, result, seed);
    };
    let better = result
        .and_then(|result| solved.solution.improvement_on(result.outcome(), &solved.people))
        .map(Offer::Decision);
    let proved = solved.solution.max_welfare.as_ref().map(|best| best.value);
    let seen = best_of(proposals.iter().copied().chain(&better), worths)
        .filter(|_| !solved.solution.exact);
    Yardstick {
        exact: solved.solution.exact,
        best_welfare: proved.into_iter().chain(seen).reduce(f64::max),
        better,
        clash: solved.clash.clone(),
    }
}

fn welfare(offer: &Offer, worths: &[&Utility]) -> f64 {
    worths.iter().map(|worth| worth.of(offer)).sum()
}

pub(crate) fn is_feasible(offer: &Offer, worths: &[&Utility]) -> bool {
    worths.iter().all(|worth| worth.tolerates(offer))
}

fn best_of<'a>(offers: impl Iterator<Item = &'a Offer>, worths: &[&Utility]) -> Option<f64> {
    offers
        .filter(|offer| is_feasible(offer, worths))
        .map(|offer| welfare(offer, worths))
        .reduce(f64::max)
}

/// Among the meeting's own proposals, and what local search finds in the catalogue.
fn for_tour(
    scenario: &Scenario,
    worths: &[&Utility],
    proposals: &[&Offer],
    result: Option<&Offer>,
    seed: Seed,
) -> Yardstick {
    let tastes: Vec<&TourUtility> = worths
        .iter()
        .filter_map(|worth| if let Utility::Tour(taste) = worth { Some(&**taste) } else { None })
        .collect();
    let start =
        result.or(proposals.last().copied()).map(|offer| offer.tour().clone()).unwrap_or_default();
    let search = |tastes: &[&TourUtility], floors: Vec<f64>| {
        let found = best_tour(tastes, &floors, &start, seed.derive("best tour", 0_u8));
        found.filter(|plan| plan.violations(&scenario.constraints).is_empty()).map(Offer::Tour)
    };
    let reservations =
        |tastes: &[&TourUtility]| tastes.iter().map(|taste| taste.profile.reservation).collect();
    let as_it_ended = result.map(|result| {
        worths.iter().map(|worth| worth.of(result).max(worth.profile().reservation)).collect()
    });
    let found = [
        search(&tastes, reservations(&tastes)),
        as_it_ended.and_then(|floors| search(&tastes, floors)),
    ];
    let candidates = || proposals.iter().copied().chain(found.iter().flatten());
    let better = result.and_then(|result| {
        let improves = |offer: &&Offer| {
            let costs_nobody = worths.iter().all(|worth| worth.of(offer) >= worth.of(result));
            costs_nobody
                && is_feasible(offer, worths)
                && welfare(offer, worths) > welfare(result, worths) + NOISE
        };
        candidates()
            .filter(improves)
            .max_by(|a, b| welfare(a, worths).total_cmp(&welfare(b, worths)))
            .cloned()
    });
    // A local search that finds nothing proves nothing, so a tour never has a clash.
    Yardstick {
        exact: false,
        best_welfare: best_of(candidates(), worths),
        better,
        clash: Vec::new(),
    }
}
