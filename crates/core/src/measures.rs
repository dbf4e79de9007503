//! The figures for one meeting, judged by its participants' profiles.

use serde::Serialize;

/// How a meeting went for each participant who has a profile, and for the group.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// Whether it ended by consensus or on an adoption.
    pub agreed: bool,
    /// The number of rounds of conversation that were begun.
    pub rounds: u32,
    /// One entry for each seat that has a profile.
    pub people: Vec<PersonMeasures>,
    /// The group's figures, or none unless every seat has a profile.
    pub group: Option<GroupMeasures>,
}

/// How a meeting went for one participant.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PersonMeasures {
    /// The participant's name.
    pub name: String,
    /// The lowest utility that they would settle for.
    pub reservation: f64,
    /// The utility of their first proposal or, if they made none, of their favourite.
    pub opening_utility: Option<f64>,
    /// Their utility for the final plan, if there is one.
    pub utility: Option<f64>,
    /// For each proposal in order: its utility, and whether they veto it.
    pub over_time: Vec<(f64, bool)>,
    /// How many ballots, proposals and `satisfied`s a model gave in this seat.
    pub checked_acts: u32,
    /// How many of those went against the profile.
    pub against_profile: u32,
}

/// How a meeting went for the group. A figure that depends on a final plan is none without one.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupMeasures {
    /// The sum of everyone's utility for the final plan.
    pub welfare: Option<f64>,
    /// The lowest of those utilities.
    pub least_utility: Option<f64>,
    /// The Gini coefficient of those utilities, where 0 means that they are equal.
    pub gini: Option<f64>,
    /// The name of whoever lost most utility since their opening, if anyone lost any.
    pub most_conceded: Option<String>,
    /// The highest welfare of any feasible proposal, or none if none was found.
    pub best_welfare: Option<f64>,
    /// `welfare` as a share of `best_welfare`.
    pub welfare_ratio: Option<f64>,
    /// Whether the final plan is feasible, and nothing feasible is better for someone and worse for
    /// nobody.
    pub pareto_optimal: Option<bool>,
    /// False if the last three figures rest on the best proposals that were found, and not on all.
    pub exact: bool,
}

impl PersonMeasures {
    /// How much utility they lost between their opening and the final plan.
    pub fn conceded(&self) -> Option<f64> {
        Some(self.opening_utility? - self.utility?)
    }
}
