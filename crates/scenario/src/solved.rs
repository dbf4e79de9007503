//! The result of solving a decision, and the cell in which a scenario keeps it.

use std::sync::{Arc, OnceLock};

use tourmeet_utility::{BestTours, DecisionUtility, Solution};

/// The best outcomes of a decision, by the participants' profiles.
#[derive(Debug)]
#[non_exhaustive]
pub struct Solved {
    /// The number of outcomes, including those that break a hard constraint. It is exact up to 2⁵³.
    pub outcomes: f64,
    /// The Pareto frontier and the optima.
    pub solution: Solution,
    /// How unequal the utilities are in the outcome with the greatest welfare.
    pub gini_at_max_welfare: Option<f64>,
    /// If it is proved that no outcome is feasible, the vetoes and reservations that cannot all
    /// hold.
    pub clash: Vec<String>,
    #[doc(hidden)]
    pub people: Vec<DecisionUtility>,
}

/// Keeps a scenario's solution, so that all of its repeats are measured against one. It is ignored
/// when scenarios are compared.
#[derive(Debug, Clone, Default)]
pub(crate) struct SolutionCache {
    pub decision: OnceLock<Option<Arc<Solved>>>,
    pub tour: OnceLock<Arc<BestTours>>,
}

impl PartialEq for SolutionCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
