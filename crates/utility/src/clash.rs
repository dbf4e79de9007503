//! Explains why a decision has no feasible outcome, by naming the vetoes and reservations that
//! cannot hold together.

use std::ops::Range;

use tourmeet_decision::Requirement;

use crate::decision_utility::named;
use crate::feasibility::{self, Feasibility};
use crate::requirements::{Requirements, Score};
use crate::{DecisionUtility, MOST_STEPS, PersonalConstraint, Solution, Space};

/// After this many steps, the search stops trying to make a clash smaller.
const MOST_STEPS_TO_SHRINK: u64 = MOST_STEPS / 2;

/// Vetoes and reservations that are proved not to hold together, each with its owner's position in
/// `people`. The list is empty unless `solution` proves that nothing is feasible.
///
/// A constraint is left out only once the rest are proved to clash without it. So in a space that
/// is too large to search, some of those that are named may not be needed.
pub fn clash(
    space: &Space,
    people: &[DecisionUtility],
    solution: &Solution,
) -> Vec<(usize, PersonalConstraint)> {
    if !solution.exact || solution.max_welfare.is_some() {
        return Vec::new();
    }
    let mut constraints = Vec::new();
    for (position, DecisionUtility { profile, .. }) in people.iter().enumerate() {
        if profile.reservation > 0.0 {
            constraints.push((position, PersonalConstraint::Reservation(profile.reservation)));
        }
        constraints.extend(
            profile.vetoes.iter().map(|name| (position, PersonalConstraint::Veto(name.clone()))),
        );
        let required = |one: &Requirement| {
            PersonalConstraint::Requirement(one.clone(), space.decision.clone())
        };
        constraints.extend(profile.require.iter().map(|one| (position, required(one))));
    }
    let kept = vec![true; constraints.len()];
    let mut clash = Clash { space, people, constraints, kept, steps: 0 };
    clash.drop_needless(0..clash.constraints.len());
    clash.kept_constraints().cloned().collect()
}

/// The search for a small clash. At every point, the constraints that are kept are proved to clash.
struct Clash<'a> {
    space: &'a Space,
    people: &'a [DecisionUtility],
    constraints: Vec<(usize, PersonalConstraint)>,
    kept: Vec<bool>,
    steps: u64,
}

impl<'a> Clash<'a> {
    /// Tries to drop a run of constraints at once, since most are needless. If the rest no longer
    /// clash, it tries each half of the run.
    fn drop_needless(&mut self, run: Range<usize>) {
        if run.is_empty() || self.steps > MOST_STEPS_TO_SHRINK {
            return;
        }
        self.kept[run.clone()].fill(false);
        let rest = self.requirements();
        if feasibility::search(self.space, &rest, &mut self.steps) == Feasibility::Impossible {
            return;
        }
        self.kept[run.clone()].fill(true);
        if run.len() > 1 {
            let middle = run.start.midpoint(run.end);
            self.drop_needless(run.start..middle);
            self.drop_needless(middle..run.end);
        }
    }

    fn kept_constraints(&self) -> impl Iterator<Item = &(usize, PersonalConstraint)> {
        self.constraints
            .iter()
            .zip(&self.kept)
            .filter(|(_, kept)| **kept)
            .map(|(constraint, _)| constraint)
    }

    fn requirements(&mut self) -> Requirements<'a> {
        /// Looking up a veto's options takes about as long as this many steps of a tree search.
        const STEPS_A_CONSTRAINT: u64 = 100;
        let mut scores = Vec::new();
        let mut vetoed = vec![false; self.space.cells()];
        for (position, constraint) in self.kept_constraints() {
            match constraint {
                PersonalConstraint::Reservation(_) => {
                    scores.push(Score::of(&self.people[*position]))
                }
                PersonalConstraint::Requirement(requirement, decision) => {
                    for term in
                        decision.terms().filter(|term| requirement.rules_out(*term, decision))
                    {
                        vetoed[self.space.cell(term)] = true;
                    }
                }
                PersonalConstraint::Veto(name) => {
                    for term in named(self.space, name) {
                        vetoed[self.space.cell(term)] = true;
                    }
                }
            }
        }
        self.steps += STEPS_A_CONSTRAINT * self.constraints.len() as u64;
        Requirements { scores, vetoed }
    }
}
