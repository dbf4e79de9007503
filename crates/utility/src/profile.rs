//! A person's preferences as numbers.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tourmeet_core::named_enum;
use tourmeet_decision::{Decision, Requirement};

named_enum! {
    /// How a rule-based seat concedes as a meeting goes on.
    pub enum Strategy: "a strategy" {
        /// Says what it wants, learns what the others want, and proposes trades.
        Integrative = "integrative",
        /// Concedes little until the last rounds.
        Boulware = "boulware",
        /// Concedes the same amount in every round.
        Linear = "linear",
        /// Concedes most in the first rounds.
        Conceder = "conceder",
        /// Concedes as much as the others have conceded to it.
        TitForTat = "tit_for_tat",
        /// Aims at an even split, and only sometimes looks for trades, as people do.
        HumanLike = "human_like",
    }
}

/// One person's preferences, and how they bargain.
///
/// Names in `likes`, `must_see` and `vetoes` are spelt as the catalogue or the decision spells
/// them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Profile {
    /// In a decision, how much each issue matters. The weights apply to `values`.
    pub weights: BTreeMap<String, f64>,
    /// In a decision, the value from 0 to 1 of each option, by issue. If it is not empty, it takes
    /// the place of the traits and `likes`.
    pub values: BTreeMap<String, BTreeMap<String, f64>>,
    /// In a decision, the weight of each attribute. More of it is better if the weight is positive,
    /// and worse if it is negative. One of an attribute's words is named as in "area: Centre".
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub cares: BTreeMap<String, f64>,
    /// In a decision, what an option must be like for this person not to veto it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub require: Vec<Requirement>,
    /// The weight of cheapness, from 0 to 1.
    pub economy: f64,
    /// The weight of short journeys and an unhurried day, from 0 to 1.
    pub comfort: f64,
    /// The weight against visits that run up to closing time or have unknown hours, from 0 to 1.
    pub risk_aversion: f64,
    /// How much this person minds being apart from the others on a trip with subgroups, from 0 to 1.
    #[serde(skip_serializing_if = "is_usual_togetherness")]
    pub togetherness: f64,
    /// A bonus or penalty, from -1 to 1, for a tag or a place.
    pub likes: BTreeMap<String, f64>,
    /// Places without which a tour loses much of its utility.
    pub must_see: Vec<String>,
    /// Tags or places that make any plan unacceptable.
    pub vetoes: Vec<String>,
    /// The utility below which this person never accepts.
    pub reservation: f64,
    /// How much the others weigh this person's wishes.
    pub influence: f64,
    /// The share of their best plan's utility that they ask for at first.
    pub threshold: f64,
    /// How much that share falls with each round.
    pub concession: f64,
    /// The chance that a proposal tries a place or an option that nobody has proposed.
    pub exploration: f64,
    /// The chance that a `human_like` seat trades one issue against another, and does not split each.
    #[serde(skip_serializing_if = "is_usual_trading")]
    pub trading: f64,
    /// How this person concedes, if a rule-based seat plays them.
    pub strategy: Strategy,
}

const USUAL_TOGETHERNESS: f64 = 0.3;

/// This, and the figures in [`Profile::usual`], are fitted by `cargo xtask casino`.
const USUAL_TRADING: f64 = 0.7;

fn is_usual_trading(trading: &f64) -> bool {
    *trading == USUAL_TRADING
}

fn is_usual_togetherness(togetherness: &f64) -> bool {
    *togetherness == USUAL_TOGETHERNESS
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            weights: BTreeMap::new(),
            values: BTreeMap::new(),
            cares: BTreeMap::new(),
            require: Vec::new(),
            economy: 0.3,
            comfort: 0.3,
            risk_aversion: 0.1,
            togetherness: USUAL_TOGETHERNESS,
            likes: BTreeMap::new(),
            must_see: Vec::new(),
            vetoes: Vec::new(),
            reservation: 0.0,
            influence: 1.0,
            threshold: 0.9,
            concession: 0.06,
            exploration: 0.15,
            trading: USUAL_TRADING,
            strategy: Strategy::Integrative,
        }
    }
}

impl Profile {
    /// What a profile has for the keys that it leaves out. With `cares`, only the attributes that it
    /// lists matter.
    #[doc(hidden)]
    pub fn usual(strategy: Strategy, has_cares: bool) -> Self {
        let mut profile = Self { strategy, ..Self::default() };
        if has_cares {
            profile = Self { economy: 0.0, comfort: 0.0, risk_aversion: 0.0, ..profile };
        }
        if strategy == Strategy::HumanLike {
            profile.threshold = 0.7;
        }
        profile
    }
}

/// One of the conditions without which a person never accepts a proposal.
#[derive(Debug, Clone, PartialEq)]
pub enum PersonalConstraint {
    /// The place, tag or option of this name must not be in it.
    Veto(String),
    /// Its utility must be at least this.
    Reservation(f64),
    /// Its options must meet this.
    Requirement(Requirement, Arc<Decision>),
}

impl PersonalConstraint {
    /// The constraint as a phrase, such as "Ana's veto of sushi".
    pub fn describe(&self, person: &str) -> String {
        match self {
            Self::Veto(name) => format!("{person}'s veto of {name}"),
            Self::Reservation(floor) => format!("{person}'s reservation of {floor}"),
            Self::Requirement(requirement, decision) => {
                format!("{person}'s requirement ({})", requirement.describe(decision))
            }
        }
    }
}
