//! Ratings of a meeting that has ended.

use serde::{Deserialize, Serialize};

use crate::named_enum;

named_enum! {
    /// What is rated, from 1 to 10. All but the first are of the whole transcript.
    pub enum Metric: "a metric" {
        /// How content one participant is with the final plan.
        Satisfaction = "satisfaction",
        /// How well the participants kept to their personas.
        PersonaConsistency = "persona_consistency",
        /// How much the discussion reads like a real one.
        Plausibility = "plausibility",
        /// How evenly the participants' wishes were treated.
        Fairness = "fairness",
    }
}

impl Metric {
    /// The metrics that a judge gives to the whole transcript.
    pub const OF_TRANSCRIPT: [Self; 3] =
        [Self::PersonaConsistency, Self::Plausibility, Self::Fairness];
}

named_enum! {
    /// Who or what gave a rating.
    pub enum RatingSource: "a source of ratings" {
        /// The model that played the seat.
        OwnModel = "own_model",
        /// A separate model that read the meeting afterwards.
        Judge = "judge",
        /// A rule-based seat, from its utility for the final plan.
        Utility = "utility",
        /// A person.
        Human = "human",
        /// The program that played a remote seat.
        Remote = "remote",
    }
}

/// The scores that one rater gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// Who or what gave them.
    pub source: RatingSource,
    /// The model's name, if a model gave them.
    pub model: Option<String>,
    /// A whole number from 1 to 10 for each metric that was rated.
    pub scores: Vec<(Metric, u8)>,
    /// The rater's explanation.
    pub reason: String,
}
