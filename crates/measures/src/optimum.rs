//! The best that a group could have had.

use tourmeet_scenario::Scenario;
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::{Utility, reaches};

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
) -> BestPossible {
    match scenario.matter() {
        Matter::Tour(_) => for_tour(scenario, utilities, proposals, result),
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

/// The scenario's best day, which is the same for all of its meetings. The meeting's own proposals
/// count only in finding one that is better than its result.
fn for_tour(
    scenario: &Scenario,
    utilities: &[&Utility],
    proposals: &[&Offer],
    result: Option<&Offer>,
) -> BestPossible {
    let people: Vec<_> = utilities.iter().filter_map(|utility| utility.as_tour()).collect();
    let best = scenario.best_tours_by(&people);
    let better = result.and_then(|result| {
        let found = best.no_worse_than(result.as_tour()?, &people).map(Offer::Tour);
        let as_it_ended: Vec<f64> = utilities.iter().map(|utility| utility.of(result)).collect();
        let gain_if_better = |offer: &Offer| {
            let gains = utilities
                .iter()
                .zip(&as_it_ended)
                .map(|(utility, ended)| utility.of(offer) - ended);
            let gain: f64 =
                gains.map(|gain| reaches(gain, 0.0).then_some(gain)).sum::<Option<f64>>()?;
            (gain > NOISE && is_feasible(offer, utilities)).then_some(gain)
        };
        let candidates = proposals.iter().copied().chain(&found);
        let rated = candidates.filter_map(|offer| Some((gain_if_better(offer)?, offer)));
        rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, offer)| offer.clone())
    });
    // The planner does not try every length of stay, so it never proves a clash.
    BestPossible {
        exact: best.exact,
        best_welfare: best.max_welfare.as_ref().map(|best| best.value),
        better,
        clash: Vec::new(),
    }
}
