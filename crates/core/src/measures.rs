//! What a meeting came to, by its participants' profiles.

use serde::Serialize;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// Whether it ended by consensus or on an adoption.
    pub agreed: bool,
    /// The cycles of conversation turns that were begun.
    pub rounds: u32,
    /// For each seat that has a profile.
    pub people: Vec<PersonMeasures>,
    /// None unless every seat has a profile.
    pub group: Option<GroupMeasures>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PersonMeasures {
    pub name: String,
    pub reservation: f64,
    /// The utility of their first proposal or, if they made none, of their favourite.
    pub opening_utility: Option<f64>,
    /// Of the final plan.
    pub utility: Option<f64>,
    /// For each proposal in order: its utility, and whether they veto it.
    pub over_time: Vec<(f64, bool)>,
    /// A model's ballots, proposals and `satisfied`s, and how many went against the profile.
    pub checked_acts: u32,
    pub against_profile: u32,
}

/// What depends on a final plan is none without one.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupMeasures {
    pub welfare: Option<f64>,
    pub least_utility: Option<f64>,
    pub gini: Option<f64>,
    pub most_conceded: Option<String>,
    /// None if nothing is feasible.
    pub best_welfare: Option<f64>,
    pub welfare_ratio: Option<f64>,
    pub pareto_optimal: Option<bool>,
    /// False if the last three rest on the best found, and not on all outcomes.
    pub exact: bool,
}

impl PersonMeasures {
    pub fn conceded(&self) -> Option<f64> {
        Some(self.opening_utility? - self.utility?)
    }
}
