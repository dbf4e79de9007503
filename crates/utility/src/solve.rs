//! The frontier and the optima of a decision.

use tourmeet_decision::Outcome;

use crate::decision_utility::from_units;
use crate::feasibility::{self, Feasibility};
use crate::frontier::{Point, dominates};
use crate::requirements::Requirements;
use crate::tree_search::{Goal, TreeSearch};
use crate::{DecisionUtility, LocalSearch, Space};

/// The optima of a decision, and how many of its outcomes are feasible and Pareto-optimal.
///
/// An outcome is feasible if the hard constraints hold, nobody vetoes it, and nobody is below their
/// reservation. Each optimum is none if no feasible outcome was found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// False if the search ran out of steps: the optima are then the best found, and if
    /// there are none, a feasible outcome may still exist.
    pub exact: bool,
    /// The number of feasible outcomes, if it is known.
    pub feasible: Option<u64>,
    /// The number of Pareto-optimal outcomes, if it is known.
    pub pareto_size: Option<u64>,
    /// The outcome with the greatest sum of utilities.
    pub max_welfare: Option<Optimum>,
    /// The outcome with the greatest product of everyone's gains over their reservations.
    pub nash: Option<Optimum>,
    /// The outcome that is best for the person who is worst off.
    pub egalitarian: Option<Optimum>,
    frontier: Vec<Point>,
}

/// The best feasible outcome by one objective.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Optimum {
    /// The chosen options.
    pub outcome: Outcome,
    /// The objective's value for this outcome.
    pub value: f64,
    /// Each person's utility, in seat order.
    pub utilities: Vec<f64>,
}

type Objective = fn(&[f64], &[DecisionUtility]) -> f64;

const WELFARE: Objective = |utilities, _| utilities.iter().sum();
const NASH: Objective = |utilities, people| {
    utilities
        .iter()
        .zip(people)
        .map(|(utility, p)| (utility - p.profile.reservation).max(0.0))
        .product()
};
const LEAST: Objective = |utilities, _| utilities.iter().copied().fold(f64::INFINITY, f64::min);

/// Searches for the frontier and the optima. The search is exact unless it takes more than
/// [`MOST_STEPS`](crate::MOST_STEPS), in which case local search improves on the best outcomes
/// found.
pub fn solve(space: &Space, people: &[DecisionUtility]) -> Solution {
    let wanted = Requirements::of(people, space);
    let fallback = match feasibility::search(space, &wanted, &mut 0) {
        Feasibility::Found(outcome) => Some(outcome),
        Feasibility::Unknown => None,
        Feasibility::Impossible => return Solution::NOTHING_IS_FEASIBLE,
    };
    let tree_search = TreeSearch::over(space, &wanted, Goal::Everything);
    let exact = tree_search.is_complete;
    let mut frontier = tree_search.frontier.into_points();
    if !exact {
        let found = [WELFARE, NASH, LEAST].map(|objective| {
            let start = best(&frontier, people, objective).map(|best| best.outcome);
            let start = start.or_else(|| fallback.clone())?;
            Some(climb(space, people, start, |utilities| objective(utilities, people)))
        });
        frontier.extend(found.into_iter().flatten());
    }
    Solution {
        exact,
        feasible: Some(tree_search.feasible).filter(|count| exact && *count < u64::MAX),
        pareto_size: exact.then(|| frontier.iter().map(|point| point.ties).sum()),
        max_welfare: best(&frontier, people, WELFARE),
        nash: best(&frontier, people, NASH),
        egalitarian: best(&frontier, people, LEAST),
        frontier,
    }
}

impl Solution {
    const NOTHING_IS_FEASIBLE: Self = Self {
        exact: true,
        feasible: Some(0),
        pareto_size: Some(0),
        max_welfare: None,
        nash: None,
        egalitarian: None,
        frontier: Vec::new(),
    };

    /// One outcome for each point of the frontier.
    #[doc(hidden)]
    pub fn frontier(&self) -> impl Iterator<Item = &Outcome> {
        self.frontier.iter().map(|point| &point.outcome)
    }

    /// Of the feasible outcomes that are better for someone and worse for nobody, the one with
    /// most welfare. Unless the solution is exact, there may be one that is not found.
    #[doc(hidden)]
    pub fn improvement_on(&self, outcome: &Outcome, people: &[DecisionUtility]) -> Option<Outcome> {
        let units: Vec<i64> = people.iter().map(|person| person.units(outcome)).collect();
        let nearby = people.first().filter(|_| !self.exact).map(|first| {
            let losses = |utilities: &[f64]| {
                utilities
                    .iter()
                    .zip(&units)
                    .map(|(u, old)| (from_units(*old) - u).max(0.0))
                    .sum::<f64>()
            };
            climb(&first.space, people, outcome.clone(), |u| WELFARE(u, people) - 1e6 * losses(u))
        });
        let is_feasible = |point: &&Point| {
            people
                .iter()
                .zip(&point.units)
                .all(|(p, units)| *units >= p.floor && p.veto_in(&point.outcome).is_none())
        };
        let better = self
            .frontier
            .iter()
            .chain(nearby.iter().filter(is_feasible))
            .filter(|point| dominates(&point.units, &units));
        better
            .max_by_key(|point| point.units.iter().sum::<i64>())
            .map(|point| point.outcome.clone())
    }
}

impl Space {
    /// Some feasible outcome. It is none if there is no such outcome, or if a bounded search finds
    /// none.
    pub fn any_feasible(&self, people: &[DecisionUtility]) -> Option<Outcome> {
        let tree_search = TreeSearch::over(self, &Requirements::of(people, self), Goal::Any);
        tree_search.frontier.into_points().pop().map(|point| point.outcome)
    }
}

/// The best point by one objective. Ties go to the greater welfare, and then to the earlier
/// options.
fn best(frontier: &[Point], people: &[DecisionUtility], objective: Objective) -> Option<Optimum> {
    let rated = frontier.iter().map(|point| {
        let utilities: Vec<f64> = point.units.iter().map(|units| from_units(*units)).collect();
        (objective(&utilities, people), point.units.iter().sum::<i64>(), utilities, &point.outcome)
    });
    let (value, _, utilities, outcome) = rated.max_by(|a, b| {
        a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)).then(b.3.choices.cmp(&a.3.choices))
    })?;
    Some(Optimum { outcome: outcome.clone(), value, utilities })
}

/// Improves a feasible outcome by local search.
fn climb(
    space: &Space,
    people: &[DecisionUtility],
    start: Outcome,
    objective: impl Fn(&[f64]) -> f64,
) -> Point {
    let terms = || space.decision.terms();
    let table =
        terms().flat_map(|term| people.iter().map(move |person| person.share(term))).collect();
    let allowed =
        terms().filter(|term| !people.iter().any(|person| person.rules_out(*term))).collect();
    let outcome = LocalSearch { space, table, allowed }.climb(start, |utilities, _| {
        let holds = utilities.iter().zip(people).all(|(utility, p)| p.is_enough(*utility));
        // A product of many small gains is so tiny that it would pass for no gain at all, so
        // compare logarithms.
        let value = objective(utilities);
        if holds { if value > 0.0 { value.ln() } else { value - 1e3 } } else { f64::NEG_INFINITY }
    });
    Point { units: people.iter().map(|person| person.units(&outcome)).collect(), outcome, ties: 1 }
}
