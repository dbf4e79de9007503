//! The best that a group could have had.

use tourmeet_agents::best_tour;
use tourmeet_core::{Proposal, Seed};
use tourmeet_scenario::Scenario;
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::{TourUtility, Utility};

/// Two tours whose welfare differs by less than this are as good as each other.
const NOISE: f64 = 0.005;

pub(crate) struct BestPossible {
    pub exact: bool,
    /// None if nothing feasible was found. That proves that there is nothing only if `exact`.
    pub best_welfare: Option<f64>,
    /// A proposal that is better than the result for someone, and worse for nobody.
    pub better: Option<Offer>,
    /// Vetoes and reservations that are proved not to hold together.
    pub clash: Vec<String>,
}

/// `utilities` must have one entry for every participant.
pub(crate) fn best_possible(
    scenario: &Scenario,
    utilities: &[&Utility],
    proposals: &[&Offer],
    result: Option<&Offer>,
    seed: Seed,
) -> BestPossible {
    match scenario.matter() {
        Matter::Tour(_) => for_tour(scenario, utilities, proposals, result, seed),
        Matter::Decision(_) => for_decision(scenario, utilities, proposals, result),
    }
}

/// The solver's optimum, and the meeting's own proposals if that is not exact.
fn for_decision(
    scenario: &Scenario,
    utilities: &[&Utility],
    proposals: &[&Offer],
    result: Option<&Offer>,
) -> BestPossible {
    // There is a solution whenever everyone has a profile.
    let Some(solved) = scenario.solve() else {
        return BestPossible { exact: false, best_welfare: None, better: None, clash: Vec::new() };
    };
    let better = result
        .and_then(|result| solved.solution.improvement_on(result.as_outcome()?, &solved.people))
        .map(Offer::Decision);
    let proved = solved.solution.max_welfare.as_ref().map(|best| best.value);
    let seen = best_of(proposals.iter().copied().chain(&better), utilities)
        .filter(|_| !solved.solution.exact);
    BestPossible {
        exact: solved.solution.exact,
        best_welfare: proved.into_iter().chain(seen).reduce(f64::max),
        better,
        clash: solved.clash.clone(),
    }
}

fn welfare(offer: &Offer, utilities: &[&Utility]) -> f64 {
    utilities.iter().map(|utility| utility.of(offer)).sum()
}

pub(crate) fn is_feasible(offer: &Offer, utilities: &[&Utility]) -> bool {
    utilities.iter().all(|utility| utility.tolerates(offer))
}

fn best_of<'a>(offers: impl Iterator<Item = &'a Offer>, utilities: &[&Utility]) -> Option<f64> {
    offers
        .filter(|offer| is_feasible(offer, utilities))
        .map(|offer| welfare(offer, utilities))
        .reduce(f64::max)
}

/// The best among the meeting's own proposals, and the tours that local search finds in the
/// catalogue.
fn for_tour(
    scenario: &Scenario,
    utilities: &[&Utility],
    proposals: &[&Offer],
    result: Option<&Offer>,
    seed: Seed,
) -> BestPossible {
    let tour_utilities: Vec<&TourUtility> = utilities
        .iter()
        .filter_map(
            |utility| if let Utility::Tour(person) = utility { Some(&**person) } else { None },
        )
        .collect();
    let start =
        result.or(proposals.last().copied()).and_then(Offer::as_tour).cloned().unwrap_or_default();
    let search = |tour_utilities: &[&TourUtility], floors: Vec<f64>| {
        let found = best_tour(tour_utilities, &floors, &start, seed.derive("best tour", 0_u8));
        found.filter(|plan| plan.violations(&scenario.constraints).is_empty()).map(Offer::Tour)
    };
    let reservations = |tour_utilities: &[&TourUtility]| {
        tour_utilities.iter().map(|person| person.profile.reservation).collect()
    };
    let as_it_ended = result.map(|result| {
        utilities
            .iter()
            .map(|utility| utility.of(result).max(utility.profile().reservation))
            .collect()
    });
    let found = [
        search(&tour_utilities, reservations(&tour_utilities)),
        as_it_ended.and_then(|floors| search(&tour_utilities, floors)),
    ];
    let candidates = || proposals.iter().copied().chain(found.iter().flatten());
    let better = result.and_then(|result| {
        let improves = |offer: &&Offer| {
            let costs_nobody =
                utilities.iter().all(|utility| utility.of(offer) >= utility.of(result));
            costs_nobody
                && is_feasible(offer, utilities)
                && welfare(offer, utilities) > welfare(result, utilities) + NOISE
        };
        candidates()
            .filter(improves)
            .max_by(|a, b| welfare(a, utilities).total_cmp(&welfare(b, utilities)))
            .cloned()
    });
    // A local search that finds nothing proves nothing, so a tour never has a clash.
    BestPossible {
        exact: false,
        best_welfare: best_of(candidates(), utilities),
        better,
        clash: Vec::new(),
    }
}
