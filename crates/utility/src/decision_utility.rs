//! The utility, from 0 to 1, of each outcome of a decision for one person.

use std::sync::Arc;

use tourmeet_core::Term;
use tourmeet_decision::{Decision, Outcome};

use crate::traits::{Ground, Part, by_traits, parts};
use crate::{Profile, Space};

/// The number of units in a utility of 1. Utilities are held as whole numbers of units, so that
/// sums, ties and floors are exact.
pub(crate) const UNITS: f64 = 1e12;
/// A floor is lowered by this many units, to allow for the rounding of each option's share.
const SLACK: i64 = 100;

pub(crate) fn from_units(units: i64) -> f64 {
    units as f64 / UNITS
}

/// A profile applied to one decision. Whether the profile gives a table of values or traits and
/// likes, an outcome's utility is the sum of a share for each chosen option.
#[derive(Debug, Clone)]
pub struct DecisionUtility {
    /// The preferences that this was made from.
    pub profile: Profile,
    /// The decision's outcomes.
    pub space: Arc<Space>,
    /// What each cell of the space adds to the utility, in units.
    pub(crate) shares: Vec<i64>,
    /// What each trait and each attribute gives to the cells. It is empty if the profile has a table
    /// of values.
    parts: Vec<Part>,
    pub(crate) vetoed: Vec<bool>,
    /// The reservation, in units.
    pub(crate) floor: i64,
}

impl DecisionUtility {
    /// Works out each option's share, and which options are vetoed.
    pub fn new(profile: Profile, space: Arc<Space>) -> Self {
        let parts = if profile.values.is_empty() { parts(&profile, &space) } else { Vec::new() };
        let shares = if parts.is_empty() {
            by_table(&profile, &space.decision)
        } else {
            by_traits(&parts, &space)
        };
        let mut vetoed = vec![false; space.cells()];
        for term in profile.vetoes.iter().flat_map(|name| named(&space, name)) {
            vetoed[space.cell(term)] = true;
        }
        for (term, is_vetoed) in space.decision.terms().zip(&mut vetoed) {
            *is_vetoed |= profile.require.iter().any(|one| one.rules_out(term, &space.decision));
        }
        let in_units = |share: f64| (share * UNITS).round() as i64;
        let floor = in_units(profile.reservation) - SLACK;
        Self {
            shares: shares.into_iter().map(in_units).collect(),
            parts,
            vetoed,
            floor,
            profile,
            space,
        }
    }

    /// What one option adds to the utility.
    pub fn share(&self, term: Term) -> f64 {
        from_units(self.shares[self.space.cell(term)])
    }

    pub(crate) fn units(&self, outcome: &Outcome) -> i64 {
        outcome.terms().map(|term| self.shares[self.space.cell(term)]).sum()
    }

    /// The utility of an outcome, whether or not it is vetoed.
    pub fn utility(&self, outcome: &Outcome) -> f64 {
        from_units(self.units(outcome)).min(1.0)
    }

    /// Whether a utility reaches the reservation.
    pub fn is_enough(&self, utility: f64) -> bool {
        utility >= from_units(self.floor)
    }

    /// The ways in which `better` is above `worse`, from the one that counts most. There are none if
    /// the profile has a table of values.
    pub fn grounds(&self, worse: Term, better: Term) -> Vec<&Ground> {
        let gap = |part: &Part| {
            part.shares[self.space.cell(better)] - part.shares[self.space.cell(worse)]
        };
        let mut parts: Vec<&Part> =
            self.parts.iter().rev().filter(|part| gap(part) > 0.0).collect();
        parts.sort_by(|a, b| gap(b).total_cmp(&gap(a)));
        parts.into_iter().map(|part| &part.ground).collect()
    }

    /// The ways in which an option is above the average of its issue, from the one that counts most.
    pub fn merits(&self, term: Term) -> Vec<&Ground> {
        let lead = |part: &Part| {
            let of_issue = &part.shares[self.space.cells_of(term.issue.into())];
            part.shares[self.space.cell(term)]
                - of_issue.iter().sum::<f64>() / of_issue.len() as f64
        };
        let mut parts: Vec<&Part> = self.parts.iter().filter(|part| lead(part) > 1e-9).collect();
        parts.sort_by(|a, b| lead(b).total_cmp(&lead(a)));
        parts.into_iter().map(|part| &part.ground).collect()
    }

    /// Whether neither this person nor the group's requirements rule an option out.
    pub fn is_open(&self, term: Term) -> bool {
        !self.rules_out(term) && !self.space.excludes(term)
    }

    /// Whether this person vetoes an option.
    pub fn rules_out(&self, term: Term) -> bool {
        self.vetoed[self.space.cell(term)]
    }

    /// The first option in an outcome that is vetoed.
    pub fn veto_in(&self, outcome: &Outcome) -> Option<Term> {
        outcome.terms().find(|term| self.rules_out(*term))
    }

    /// The best option of an issue that is open, whatever the constraints on whole outcomes.
    pub fn best_option(&self, issue: u16) -> Option<Term> {
        let options = (0..self.space.cells_of(issue.into()).len() as u16)
            .map(|option| Term { issue, option });
        options
            .rev()
            .filter(|term| self.is_open(*term))
            .max_by_key(|term| self.shares[self.space.cell(*term)])
    }
}

/// The options that the name in a veto or a like stands for.
pub(crate) fn named(space: &Space, name: &str) -> Vec<Term> {
    space.option_or_tag(name).map(|(_, terms)| terms).unwrap_or_default()
}

/// Each option's share, from the profile's table of values. The weights are scaled to add up to 1.
fn by_table(profile: &Profile, decision: &Decision) -> Vec<f64> {
    let total = profile.weights.values().sum::<f64>().max(f64::MIN_POSITIVE);
    let mut shares = Vec::new();
    for issue in &decision.issues {
        let weight = profile.weights.get(&issue.name).unwrap_or(&0.0) / total;
        let values = profile.values.get(&issue.name);
        shares.extend(
            issue
                .options
                .iter()
                .map(|o| weight * values.and_then(|values| values.get(&o.name)).unwrap_or(&0.0)),
        );
    }
    shares
}
