//! What a search asks of an outcome, besides the decision's own hard constraints.

use tourmeet_decision::Outcome;

use crate::{DecisionUtility, Space};

/// A sum over the chosen options that must reach a floor. Usually it is one person's utility.
#[derive(Clone, Copy)]
pub(crate) struct Score<'a> {
    /// What each cell of the space adds.
    pub shares: &'a [i64],
    pub floor: i64,
}

impl<'a> Score<'a> {
    pub(crate) fn of(person: &'a DecisionUtility) -> Self {
        Self { shares: &person.shares, floor: person.floor }
    }

    /// How far above the floor an outcome is. It is negative if the outcome falls short.
    pub(crate) fn margin(self, outcome: &Outcome, space: &Space) -> i64 {
        outcome.terms().map(|term| self.shares[space.cell(term)]).sum::<i64>() - self.floor
    }
}

pub(crate) struct Requirements<'a> {
    pub scores: Vec<Score<'a>>,
    /// For each cell of the space, whether its option may not be chosen.
    pub vetoed: Vec<bool>,
}

impl<'a> Requirements<'a> {
    /// Everyone's reservation and vetoes.
    pub(crate) fn of(people: &'a [DecisionUtility], space: &Space) -> Self {
        let is_vetoed = |cell: usize| people.iter().any(|person| person.vetoed[cell]);
        Self {
            scores: people.iter().map(Score::of).collect(),
            vetoed: (0..space.cells()).map(is_vetoed).collect(),
        }
    }
}
