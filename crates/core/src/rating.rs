//! Ratings of a meeting that has ended.

use serde::{Deserialize, Serialize};

use crate::named_enum;

named_enum! {
    /// What is rated, from 1 to 10. All but the first are of the whole transcript.
    pub enum Metric: "a metric" {
        Satisfaction = "satisfaction",
        PersonaConsistency = "persona_consistency",
        Plausibility = "plausibility",
        Fairness = "fairness",
    }
}

impl Metric {
    pub const OF_TRANSCRIPT: [Self; 3] =
        [Self::PersonaConsistency, Self::Plausibility, Self::Fairness];
}

named_enum! {
    pub enum RatingSource: "a source of ratings" {
        OwnModel = "own_model",
        Judge = "judge",
        /// A rule-based seat's.
        Utility = "utility",
        Human = "human",
        Remote = "remote",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    pub source: RatingSource,
    pub model: Option<String>,
    pub scores: Vec<(Metric, u8)>,
    pub reason: String,
}
