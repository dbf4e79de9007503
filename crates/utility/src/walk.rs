//! Branch and bound over a decision's outcomes, an issue at a time.

use std::cmp::Reverse;

use tourmeet_core::Term;
use tourmeet_decision::Outcome;

use crate::frontier::{Frontier, dominates};
use crate::requirements::Requirements;
use crate::space::Load;
use crate::{MOST_STEPS, Space};

/// A node of the walk takes about as long as this many comparisons, in a small group.
const STEPS_A_NODE: u64 = 8;
/// Testing so many forbidden combinations takes about as long as one comparison.
const COMBINATIONS_A_STEP: u64 = 2;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    /// The whole frontier, and the number of feasible outcomes.
    Everything,
    /// One person's best outcome.
    Best,
    /// Any feasible outcome. The options that do most for the first score are tried first.
    Any,
}

/// An option that nobody vetoes.
struct Branch {
    option: u16,
    cell: usize,
    shares: Vec<i64>,
    load: Load,
    /// Another option of its issue is better, and no more constrained.
    is_outdone: bool,
}

/// The least and the most that the issues from one on can add.
#[derive(Clone)]
struct Rest {
    shares: Vec<(i64, i64)>,
    load: [(i64, i64); 2],
    outcomes: u64,
}

struct Tree<'a> {
    space: &'a Space,
    goal: Goal,
    floors: Vec<i64>,
    branches: Vec<Vec<Branch>>,
    rests: Vec<Rest>,
    /// By the cell of the last option in them.
    forbidden: Vec<Vec<&'a [Term]>>,
    /// From this issue on, no combination is forbidden.
    free_from: usize,
    /// A node adds up and compares every score, so in a large group it counts as more steps.
    steps_a_node: u64,
}

pub(crate) struct Walk {
    pub frontier: Frontier,
    pub feasible: u64,
    /// False if it ran out of steps.
    pub is_complete: bool,
    most_steps: u64,
    outcome: Outcome,
    /// Everyone's utility so far, at each depth.
    sums: Vec<i64>,
    bound: Vec<i64>,
}

impl Walk {
    pub(crate) fn over(space: &Space, wanted: &Requirements, goal: Goal) -> Self {
        let tree = Tree::new(space, wanted, goal);
        let people = wanted.scores.len();
        let mut walk = Self {
            frontier: Frontier::default(),
            feasible: 0,
            is_complete: true,
            most_steps: if goal == Goal::Everything { MOST_STEPS } else { MOST_STEPS / 20 },
            outcome: Outcome { choices: vec![0; space.issues()] },
            sums: vec![0; people * (space.issues() + 1)],
            bound: vec![0; people],
        };
        if tree.branches.iter().all(|options| !options.is_empty()) {
            walk.visit(&tree, 0, [0; 2], goal == Goal::Everything, true);
        }
        walk
    }

    /// Counting and seeking the frontier each stop as soon as the rest of a branch is settled.
    fn visit(
        &mut self,
        tree: &Tree,
        depth: usize,
        load: Load,
        mut counting: bool,
        mut seeking: bool,
    ) {
        let (people, rest, limits) = (tree.floors.len(), &tree.rests[depth], tree.space.limits);
        self.frontier.steps += tree.steps_a_node;
        self.is_complete &= self.frontier.steps <= self.most_steps;
        let mut all_feasible =
            depth >= tree.free_from && (0..2).all(|k| load[k] + rest.load[k].1 <= limits[k]);
        let mut none_feasible = (0..2).any(|k| load[k] + rest.load[k].0 > limits[k]);
        for (person, (least, most)) in rest.shares.iter().enumerate() {
            let (sum, floor) = (self.sums[depth * people + person], tree.floors[person]);
            self.bound[person] = sum + most;
            all_feasible &= sum + least >= floor;
            none_feasible |= sum + most < floor;
        }
        if none_feasible || !self.is_complete {
            return;
        }
        if counting && all_feasible {
            self.feasible = self.feasible.saturating_add(rest.outcomes);
            counting = false;
        }
        seeking &= match tree.goal {
            Goal::Everything => seeking && !self.frontier.beats(&self.bound),
            Goal::Best => !self.frontier.beats(&self.bound) && !self.frontier.has(&self.bound),
            Goal::Any => self.frontier.is_empty(),
        };
        let Some(branches) = tree.branches.get(depth) else {
            if seeking {
                self.frontier.add(&self.bound, &self.outcome);
            }
            return;
        };
        for branch in branches.iter().filter(|branch| counting || seeking && !branch.is_outdone) {
            self.outcome.choices[depth] = branch.option;
            let forbidden = &tree.forbidden[branch.cell];
            // Where a seat's search for its favourite stops shapes its meetings, so that is fixed.
            if tree.goal != Goal::Best {
                self.frontier.steps += forbidden.len() as u64 / COMBINATIONS_A_STEP;
            }
            if forbidden.iter().any(|terms| terms.iter().all(|term| self.outcome.has(*term))) {
                continue;
            }
            for (person, share) in branch.shares.iter().enumerate() {
                self.sums[(depth + 1) * people + person] =
                    self.sums[depth * people + person] + share;
            }
            let load = [load[0] + branch.load[0], load[1] + branch.load[1]];
            self.visit(tree, depth + 1, load, counting, seeking && !branch.is_outdone);
        }
    }
}

impl<'a> Tree<'a> {
    fn new(space: &'a Space, wanted: &Requirements, goal: Goal) -> Self {
        let mut forbidden = vec![Vec::new(); space.cells()];
        let mut is_free = vec![true; space.cells()];
        let mut free_from = 0;
        for terms in &space.decision.forbidden {
            let Some(last) = terms.iter().max() else { continue };
            forbidden[space.cell(*last)].push(&terms[..]);
            free_from = free_from.max(usize::from(last.issue) + 1);
            terms.iter().for_each(|term| is_free[space.cell(*term)] = false);
        }
        let people = wanted.scores.len();
        let branches: Vec<Vec<Branch>> = (0..space.issues())
            .map(|issue| branches(space, wanted, goal, issue, &is_free))
            .collect();
        let mut rests = vec![Rest { shares: vec![(0, 0); people], load: [(0, 0); 2], outcomes: 1 }];
        for options in branches.iter().rev() {
            let mut rest = rests[0].clone();
            let widen = |range: &mut (i64, i64), value: &dyn Fn(&Branch) -> i64| {
                range.0 += options.iter().map(value).min().unwrap_or(0);
                range.1 += options.iter().map(value).max().unwrap_or(0);
            };
            (0..)
                .zip(&mut rest.shares)
                .for_each(|(person, range)| widen(range, &|b| b.shares[person]));
            (0..).zip(&mut rest.load).for_each(|(kind, range)| widen(range, &|b| b.load[kind]));
            rest.outcomes = rest.outcomes.saturating_mul(options.len() as u64);
            rests.insert(0, rest);
        }
        let floors = wanted.scores.iter().map(|score| score.floor).collect();
        let steps_a_node = STEPS_A_NODE.max(people as u64 / 2);
        Self { space, goal, floors, branches, rests, forbidden, free_from, steps_a_node }
    }
}

/// The best for the group come first, so that the frontier soon beats most of the rest. `is_free`
/// says of each cell that it is in no forbidden combination.
fn branches(
    space: &Space,
    wanted: &Requirements,
    goal: Goal,
    issue: usize,
    is_free: &[bool],
) -> Vec<Branch> {
    let allowed = (0..).zip(space.cells_of(issue)).filter(|(_, cell)| !wanted.vetoed[*cell]);
    let branch = |(option, cell): (u16, usize)| {
        let shares = wanted.scores.iter().map(|score| score.shares[cell]).collect();
        Branch { option, cell, shares, load: space.loads[cell], is_outdone: false }
    };
    let mut branches: Vec<Branch> = allowed.map(branch).collect();
    branches.sort_by_cached_key(|branch| {
        Reverse(match goal {
            Goal::Everything | Goal::Best => branch.shares.iter().sum(),
            Goal::Any => branch.shares.first().copied().unwrap_or(0),
        })
    });
    for at in 0..branches.len() {
        let this = &branches[at];
        let is_lighter = |other: &Branch| {
            (0..2).all(|k| other.load[k] <= this.load[k] || space.limits[k] == i64::MAX)
        };
        branches[at].is_outdone = branches[..at]
            .iter()
            .any(|b| dominates(&b.shares, &this.shares) && is_lighter(b) && is_free[b.cell]);
    }
    branches
}
