//! One type for either kind of proposal, so that the store, the runner and the front ends have one
//! kind of event.
//!
//! Read [`Offer`] first, which is a tour or a decision, and then [`Matter`], which holds the
//! constraints of the same two kinds. Code that needs both matches once on [`ByKind`].
//!
//! `cargo test -p tourmeet-subject` checks what happens when the kinds differ. The rest is tested in
//! `itinerary` and `decision`, to which this crate only forwards.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tourmeet_core::{Money, Proposal, Violation};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_itinerary::{Constraints, Difference, Itinerary};

/// What one meeting is about, with the constraints that every proposal in it must respect.
#[derive(Debug, Clone, PartialEq)]
pub enum Matter {
    /// A day out.
    Tour(Arc<Constraints>),
    /// A household decision.
    Decision(Arc<Decision>),
}

/// A proposal of either kind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Offer {
    /// The stops of a day out.
    Tour(Itinerary),
    /// An option for each issue.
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
    pub fn as_tour(&self) -> Option<&Itinerary> {
        match self {
            Self::Tour(itinerary) => Some(itinerary),
            Self::Decision(_) => None,
        }
    }

    /// The chosen options, or none if this is a tour.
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

    /// The itinerary, which is empty if this is a decision.
    pub fn tour(&self) -> &Itinerary {
        static NONE: Itinerary = Itinerary { stops: Vec::new(), base: None };
        if let Self::Tour(plan) = self { plan } else { &NONE }
    }

    /// The chosen options, which are empty if this is a tour.
    pub fn outcome(&self) -> &Outcome {
        static NONE: Outcome = Outcome { choices: Vec::new() };
        if let Self::Decision(outcome) = self { outcome } else { &NONE }
    }

    /// The cost of the whole proposal. It is none for a decision in which nothing has a cost, and
    /// if `matter` is of the other kind.
    pub fn total_cost(&self, matter: &Matter) -> Option<Money> {
        match self.by_kind(matter)? {
            ByKind::Tour(itinerary, constraints) => Some(itinerary.total_cost(constraints)),
            ByKind::Decision(outcome, decision) => outcome.total_cost(decision),
        }
    }

    /// The total for people to read, with "at least" before it if a price is unknown.
    #[doc(hidden)]
    pub fn describe_total(&self, matter: &Matter) -> Option<String> {
        match self.by_kind(matter)? {
            ByKind::Tour(itinerary, constraints) => Some(constraints.describe_total(itinerary)),
            ByKind::Decision(outcome, decision) => {
                outcome.total_cost(decision).map(|total| total.to_string())
            }
        }
    }

    /// How this differs from `old`, as a phrase that follows the word "it".
    pub fn difference(&self, old: &Self, matter: &Matter) -> String {
        let difference = self.by_kind(matter).and_then(|new| match new {
            ByKind::Tour(new, constraints) => {
                Some(Difference::between(old.as_tour()?, new, constraints).to_string())
            }
            ByKind::Decision(new, decision) => Some(new.difference(old.as_outcome()?, decision)),
        });
        difference.unwrap_or_else(|| "is another kind of proposal".into())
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
        match self.by_kind(matter) {
            Some(ByKind::Tour(itinerary, constraints)) => itinerary.violations(constraints),
            Some(ByKind::Decision(outcome, decision)) => outcome.violations(decision),
            None => vec![Violation {
                code: "wrong_kind".into(),
                stop: None,
                message: "That is not the kind of proposal that this meeting is about.".into(),
            }],
        }
    }

    fn same_as(&self, other: &Self, matter: &Matter) -> bool {
        match self.by_kind(matter) {
            Some(ByKind::Tour(itinerary, constraints)) => {
                other.as_tour().is_some_and(|other| itinerary.same_as(other, constraints))
            }
            Some(ByKind::Decision(outcome, decision)) => {
                other.as_outcome().is_some_and(|other| outcome.same_as(other, decision))
            }
            None => false,
        }
    }

    fn similarity(&self, other: &Self, matter: &Matter) -> f64 {
        match self.by_kind(matter) {
            Some(ByKind::Tour(itinerary, constraints)) => {
                other.as_tour().map_or(0.0, |other| itinerary.similarity(other, constraints))
            }
            Some(ByKind::Decision(outcome, decision)) => {
                other.as_outcome().map_or(0.0, |other| outcome.similarity(other, decision))
            }
            None => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tour_is_never_taken_for_an_empty_decision() {
        let matter = Matter::Decision(Arc::default());
        let tour = Offer::Tour(Itinerary::default());
        let outcome = Offer::Decision(Outcome::default());
        assert_eq!(outcome.violations(&matter), []);
        assert_eq!(tour.violations(&matter)[0].code, "wrong_kind");
        assert!(outcome.same_as(&outcome, &matter) && !outcome.same_as(&tour, &matter));
    }
}
