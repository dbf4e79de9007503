//! A decision's outcomes, laid out for searching.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rust_decimal::Decimal;
use tourmeet_core::{Term, Unreadable};
use tourmeet_decision::{Decision, OptionNames, Outcome};

/// The cost and the days that an option uses up, in millionths so that sums are exact.
pub(crate) type Load = [i64; 2];

/// All the outcomes of a decision. It gives each option of each issue a number, called its cell, so
/// that facts about options can be kept in flat tables.
#[derive(Debug)]
pub struct Space {
    /// The issues, their options and the hard constraints.
    pub decision: Arc<Decision>,
    /// Each issue's first cell, and then the number of cells.
    starts: Vec<usize>,
    pub(crate) loads: Vec<Load>,
    pub(crate) limits: Load,
    /// For each cell, whether its option fails one of the group's requirements.
    pub(crate) excluded: Vec<bool>,
    names: OnceLock<OptionNames>,
}

impl Space {
    /// Numbers the options of a decision, in the order of its issues.
    pub fn new(decision: Arc<Decision>) -> Self {
        let mut starts = vec![0];
        decision
            .issues
            .iter()
            .for_each(|issue| starts.push(starts[starts.len() - 1] + issue.options.len()));
        let exact = |amount: Decimal| {
            i64::try_from(amount * Decimal::from(1_000_000)).unwrap_or(i64::MAX >> 8)
        };
        let options = decision.issues.iter().flat_map(|issue| &issue.options);
        let loads = options.map(|option| [option.cost, option.days].map(exact)).collect();
        let limits =
            [decision.budget, decision.max_days].map(|limit| limit.map_or(i64::MAX, exact));
        let fails = |term| decision.require.iter().any(|one| one.rules_out(term, &decision));
        let excluded = decision.terms().map(fails).collect();
        Self { decision, starts, loads, limits, excluded, names: OnceLock::new() }
    }

    /// The standard spelling of an option or a tag, and the options that it stands for.
    pub fn option_or_tag(&self, typed: &str) -> Result<(String, Vec<Term>), Unreadable> {
        let names = self.names.get_or_init(|| OptionNames::new(&self.decision));
        names.option_or_tag(typed, &self.decision)
    }

    /// The number of issues.
    pub fn issues(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of options, over all issues.
    pub fn cells(&self) -> usize {
        self.loads.len()
    }

    pub(crate) fn cells_of(&self, issue: usize) -> Range<usize> {
        self.starts[issue]..self.starts[issue + 1]
    }

    /// An option's position in a table of options.
    pub fn cell(&self, term: Term) -> usize {
        self.starts[usize::from(term.issue)] + usize::from(term.option)
    }

    /// The number of outcomes, including those that break a hard constraint. It is exact up to 2⁵³.
    pub fn size(&self) -> f64 {
        (0..self.issues()).map(|issue| self.cells_of(issue).len() as f64).product()
    }

    /// Every outcome that breaks no hard constraint. There may be very many.
    pub fn valid_outcomes(&self) -> impl Iterator<Item = Outcome> {
        let following = |outcome: &Outcome| {
            let is_last = |issue: &usize| {
                usize::from(outcome.choices[*issue]) + 1 == self.cells_of(*issue).len()
            };
            let issue = (0..self.issues()).rev().find(|issue| !is_last(issue))?;
            let mut next = outcome.clone();
            next.choices[issue] += 1;
            next.choices[issue + 1..].fill(0);
            Some(next)
        };
        let first = Outcome { choices: vec![0; self.issues()] };
        std::iter::successors(Some(first), following).filter(|outcome| self.permits(outcome))
    }

    pub(crate) fn has_constraints(&self) -> bool {
        self.limits != [i64::MAX; 2]
            || !self.decision.forbidden.is_empty()
            || !self.decision.require.is_empty()
    }

    /// Whether an option fails one of the group's requirements, and so is in no valid outcome.
    pub fn excludes(&self, term: Term) -> bool {
        self.excluded[self.cell(term)]
    }

    /// Whether every hard constraint holds.
    pub fn permits(&self, outcome: &Outcome) -> bool {
        let total = |kind: usize| {
            outcome.terms().map(|term| self.loads[self.cell(term)][kind]).sum::<i64>()
        };
        let is_chosen = |terms: &Vec<Term>| terms.iter().all(|term| outcome.has(*term));
        !self.has_constraints()
            || (0..2).all(|kind| total(kind) <= self.limits[kind])
                && !self.decision.forbidden.iter().any(is_chosen)
                && !outcome.terms().any(|term| self.excludes(term))
    }
}
