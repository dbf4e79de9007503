//! A person's preferences as numbers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tourmeet_core::named_enum;

named_enum! {
    /// How a rule-based seat gives ground.
    pub enum Strategy: "a strategy" {
        Integrative = "integrative",
        Boulware = "boulware",
        Linear = "linear",
        Conceder = "conceder",
        TitForTat = "tit_for_tat",
    }
}

/// Names in `likes`, `must_see` and `vetoes` are spelt as the catalogue or the decision spells
/// them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Profile {
    /// For a decision, by issue. With these, `values` takes the place of the traits and `likes`.
    pub weights: BTreeMap<String, f64>,
    /// By issue and option, from 0 to 1.
    pub values: BTreeMap<String, BTreeMap<String, f64>>,
    /// The weight of cheapness, from 0 to 1.
    pub economy: f64,
    /// The weight of short journeys and an unhurried day, from 0 to 1.
    pub comfort: f64,
    /// The weight against visits that run up to closing time, from 0 to 1.
    pub risk_aversion: f64,
    /// A bonus or penalty, from -1 to 1, for a tag or a place.
    pub likes: BTreeMap<String, f64>,
    pub must_see: Vec<String>,
    /// Tags or places that make any plan unacceptable.
    pub vetoes: Vec<String>,
    /// The utility below which this person never accepts.
    pub reservation: f64,
    /// How much the others weigh this person's wishes.
    pub influence: f64,
    /// The share of their best plan's utility that they ask for at first.
    pub threshold: f64,
    /// How much that share sinks with each round.
    pub concession: f64,
    /// The chance that a proposal tries something unasked for.
    pub exploration: f64,
    pub strategy: Strategy,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            weights: BTreeMap::new(),
            values: BTreeMap::new(),
            economy: 0.3,
            comfort: 0.3,
            risk_aversion: 0.1,
            likes: BTreeMap::new(),
            must_see: Vec::new(),
            vetoes: Vec::new(),
            reservation: 0.0,
            influence: 1.0,
            threshold: 0.9,
            concession: 0.06,
            exploration: 0.15,
            strategy: Strategy::Integrative,
        }
    }
}
