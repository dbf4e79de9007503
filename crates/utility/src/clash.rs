//! Why nothing is feasible.

use std::ops::Range;

use crate::feasibility::{self, Feasibility};
use crate::preference::named;
use crate::requirements::{Requirements, Score};
use crate::{DecisionUtility, MOST_STEPS, Solution, Space};

/// The work after which a clash is not made any smaller.
const MOST_STEPS_TO_SHRINK: u64 = MOST_STEPS / 2;

#[derive(Debug, Clone, PartialEq)]
pub enum Demand {
    Veto(String),
    Reservation(f64),
}

impl Demand {
    pub fn describe(&self, person: &str) -> String {
        match self {
            Self::Veto(name) => format!("{person}'s veto of {name}"),
            Self::Reservation(floor) => format!("{person}'s reservation of {floor}"),
        }
    }
}

/// Demands that are proved not to hold together, each with its person's position. It is empty
/// unless `solution` proves that nothing is feasible.
///
/// A demand is left out only once the rest are proved to clash without it. So in a space that is
/// too large to search, some of those that are named may not be needed.
pub fn clash(
    space: &Space,
    people: &[DecisionUtility],
    solution: &Solution,
) -> Vec<(usize, Demand)> {
    if !solution.exact || solution.max_welfare.is_some() {
        return Vec::new();
    }
    let mut demands = Vec::new();
    for (position, DecisionUtility { profile, .. }) in people.iter().enumerate() {
        if profile.reservation > 0.0 {
            demands.push((position, Demand::Reservation(profile.reservation)));
        }
        demands.extend(profile.vetoes.iter().map(|name| (position, Demand::Veto(name.clone()))));
    }
    let kept = vec![true; demands.len()];
    let mut clash = Clash { space, people, demands, kept, steps: 0 };
    clash.drop_needless(0..clash.demands.len());
    clash.kept_demands().cloned().collect()
}

/// The demands that are kept are always proved to clash.
struct Clash<'a> {
    space: &'a Space,
    people: &'a [DecisionUtility],
    demands: Vec<(usize, Demand)>,
    kept: Vec<bool>,
    steps: u64,
}

impl<'a> Clash<'a> {
    /// Tries to drop a run of demands at once, and then each half of it, since most are needless.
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

    fn kept_demands(&self) -> impl Iterator<Item = &(usize, Demand)> {
        self.demands.iter().zip(&self.kept).filter(|(_, kept)| **kept).map(|(demand, _)| demand)
    }

    fn requirements(&mut self) -> Requirements<'a> {
        /// Looking up a veto's options takes about as long as this many steps of a walk.
        const STEPS_A_DEMAND: u64 = 100;
        let mut scores = Vec::new();
        let mut vetoed = vec![false; self.space.cells()];
        for (position, demand) in self.kept_demands() {
            match demand {
                Demand::Reservation(_) => scores.push(Score::of(&self.people[*position])),
                Demand::Veto(name) => {
                    for term in named(self.space, name) {
                        vetoed[self.space.cell(term)] = true;
                    }
                }
            }
        }
        self.steps += STEPS_A_DEMAND * self.demands.len() as u64;
        Requirements { scores, vetoed }
    }
}
