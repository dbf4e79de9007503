//! The utility, from 0 to 1, of each outcome of a decision for one person.

use std::sync::Arc;

use tourmeet_core::Term;
use tourmeet_decision::{Alternative, Decision, Outcome};

use crate::{Profile, Space};

/// The number of units in a utility of 1. Utilities are held as whole numbers of units, so that
/// sums, ties and floors are exact.
pub(crate) const UNITS: f64 = 1e12;
/// A floor is lowered by this many units, to allow for the rounding of each option's share.
const SLACK: i64 = 100;

pub(crate) fn from_units(units: i64) -> f64 {
    units as f64 / UNITS
}

/// The main way in which one option is worse than another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Drawback {
    /// It costs more.
    Cost,
    /// It is less comfortable.
    Comfort,
    /// It is riskier.
    Risk,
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
    /// What cheapness, comfort, safety and likes each give to each cell. It is empty if the profile
    /// has a table of values.
    parts: Vec<[f64; 4]>,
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

    /// The trait that does most to put `better` above `worse`. It is none if a like does more, or
    /// if the profile has a table of values.
    pub fn drawback(&self, worse: Term, better: Term) -> Option<Drawback> {
        let parts = |term| self.parts.get(self.space.cell(term));
        let worse = parts(worse)?;
        let better = parts(better)?;
        let drawbacks = [Some(Drawback::Cost), Some(Drawback::Comfort), Some(Drawback::Risk), None];
        let gaps = (0..4).map(|part| (better[part] - worse[part], drawbacks[part]));
        gaps.max_by(|a, b| a.0.total_cmp(&b.0))?.1
    }

    /// Whether this person vetoes an option.
    pub fn rules_out(&self, term: Term) -> bool {
        self.vetoed[self.space.cell(term)]
    }

    /// The first option in an outcome that is vetoed.
    pub fn veto_in(&self, outcome: &Outcome) -> Option<Term> {
        outcome.terms().find(|term| self.rules_out(*term))
    }

    /// The best option of an issue that is not vetoed, whatever the hard constraints.
    pub fn best_option(&self, issue: u16) -> Option<Term> {
        let options = (0..self.space.cells_of(issue.into()).len() as u16)
            .map(|option| Term { issue, option });
        options
            .rev()
            .filter(|term| !self.rules_out(*term))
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

/// What cheapness, comfort, safety and likes each give to each option, before scaling.
fn parts(profile: &Profile, space: &Space) -> Vec<[f64; 4]> {
    let decision = &space.decision;
    let scaled = |attribute: fn(&Alternative) -> f64| {
        from_0_to_1(decision.terms().map(|term| attribute(decision.option(term))).collect(), space)
    };
    let cheapness = scaled(|option| -f64::try_from(option.cost).unwrap_or_default());
    let comfort = scaled(|option| option.comfort);
    let safety = scaled(|option| -option.risk);
    let weighed = |cell: usize| {
        [
            profile.economy * cheapness[cell],
            profile.comfort * comfort[cell],
            profile.risk_aversion * safety[cell],
            0.0,
        ]
    };
    let mut parts: Vec<[f64; 4]> = (0..space.cells()).map(weighed).collect();
    for (name, bonus) in &profile.likes {
        named(space, name).into_iter().for_each(|term| parts[space.cell(term)][3] += bonus);
    }
    parts
}

/// Each option's share, from the profile's traits and likes.
fn by_traits(parts: &[[f64; 4]], space: &Space) -> Vec<f64> {
    let shares = from_0_to_1(parts.iter().map(|parts| parts.iter().sum()).collect(), space);
    // Someone to whom all outcomes are alike is content with any.
    if shares.iter().all(|share| *share == 0.0) {
        vec![1.0 / space.issues() as f64; space.cells()]
    } else {
        shares
    }
}

/// Shifts and scales a table so that the worst outcome adds up to 0 and the best to 1.
fn from_0_to_1(mut table: Vec<f64>, space: &Space) -> Vec<f64> {
    let mut span = 0.0;
    for issue in 0..space.issues() {
        let cells = &mut table[space.cells_of(issue)];
        let least = cells.iter().copied().fold(f64::INFINITY, f64::min);
        cells.iter_mut().for_each(|cell| *cell -= least);
        span += cells.iter().copied().fold(0.0, f64::max);
    }
    table.into_iter().map(|cell| if span > 0.0 { cell / span } else { 0.0 }).collect()
}
