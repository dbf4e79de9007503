//! Either kind of proposal, for the crates that handle both.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tourmeet_core::{Money, Proposal, Violation};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_itinerary::{Constraints, Difference, Itinerary};

/// What one meeting is about.
#[derive(Debug, Clone, PartialEq)]
pub enum Matter {
    Tour(Arc<Constraints>),
    Decision(Arc<Decision>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Offer {
    Tour(Itinerary),
    Decision(Outcome),
}

/// A proposal together with the constraints of its own kind. Code that handles both kinds matches on
/// this once, so that the compiler lists what a new feature must handle.
#[derive(Debug, Clone, Copy)]
pub enum ByKind<'a> {
    /// A day out.
    Tour(&'a Itinerary, &'a Constraints),
    /// An option for each issue.
    Decision(&'a Outcome, &'a Decision),
}

impl Offer {
    /// The itinerary, or none if this is a decision.
    #[doc(hidden)]
    pub fn as_tour(&self) -> Option<&Itinerary> {
        match self {
            Self::Tour(itinerary) => Some(itinerary),
            Self::Decision(_) => None,
        }
    }

    /// The chosen options, or none if this is a tour.
    #[doc(hidden)]
    pub fn as_outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Tour(_) => None,
            Self::Decision(outcome) => Some(outcome),
        }
    }

    /// This proposal with the constraints of `matter`, or none if the two are of different kinds.
    #[doc(hidden)]
    pub fn by_kind<'a>(&'a self, matter: &'a Matter) -> Option<ByKind<'a>> {
        match matter {
            Matter::Tour(constraints) => Some(ByKind::Tour(self.as_tour()?, constraints)),
            Matter::Decision(decision) => Some(ByKind::Decision(self.as_outcome()?, decision)),
        }
    }

    /// Empty if this is a decision.
    pub fn tour(&self) -> &Itinerary {
        static NONE: Itinerary = Itinerary { stops: Vec::new() };
        if let Self::Tour(plan) = self { plan } else { &NONE }
    }

    /// Empty if this is a tour.
    pub fn outcome(&self) -> &Outcome {
        static NONE: Outcome = Outcome { choices: Vec::new() };
        if let Self::Decision(outcome) = self { outcome } else { &NONE }
    }

    /// None for a decision in which nothing has a cost.
    pub fn total_cost(&self, matter: &Matter) -> Option<Money> {
        match matter {
            Matter::Tour(constraints) => Some(self.tour().total_cost(constraints)),
            Matter::Decision(decision) => self.outcome().total_cost(decision),
        }
    }

    /// The total for people to read, with "at least" before it if a price is unknown.
    #[doc(hidden)]
    pub fn describe_total(&self, matter: &Matter) -> Option<String> {
        match matter {
            Matter::Tour(constraints) => Some(constraints.describe_total(self.tour())),
            Matter::Decision(_) => self.total_cost(matter).map(|total| total.to_string()),
        }
    }

    /// How this differs from `old`, to follow "it".
    pub fn difference(&self, old: &Self, matter: &Matter) -> String {
        match matter {
            Matter::Tour(constraints) => {
                Difference::between(old.tour(), self.tour(), constraints).to_string()
            }
            Matter::Decision(decision) => self.outcome().difference(old.outcome(), decision),
        }
    }
}

impl Matter {
    /// Each hard constraint as a phrase.
    pub fn describe(&self) -> Vec<String> {
        match self {
            Self::Tour(constraints) => constraints.describe(),
            Self::Decision(decision) => decision.describe(),
        }
    }
}

impl Proposal for Offer {
    type Constraints = Matter;

    fn violations(&self, matter: &Matter) -> Vec<Violation> {
        match matter {
            Matter::Tour(constraints) => self.tour().violations(constraints),
            Matter::Decision(decision) => self.outcome().violations(decision),
        }
    }

    fn same_as(&self, other: &Self, matter: &Matter) -> bool {
        match matter {
            Matter::Tour(constraints) => self.tour().same_as(other.tour(), constraints),
            Matter::Decision(decision) => self.outcome().same_as(other.outcome(), decision),
        }
    }

    fn similarity(&self, other: &Self, matter: &Matter) -> f64 {
        match matter {
            Matter::Tour(constraints) => self.tour().similarity(other.tour(), constraints),
            Matter::Decision(decision) => self.outcome().similarity(other.outcome(), decision),
        }
    }
}
