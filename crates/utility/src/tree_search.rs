//! Branch and bound over a decision's outcomes, an issue at a time.

use std::cmp::Reverse;

use tourmeet_core::Term;
use tourmeet_decision::Outcome;

use crate::Space;
use crate::frontier::{Frontier, dominates};
use crate::requirements::Requirements;
use crate::space::Load;

/// The number of steps after which a search settles for the best that it has found. A step is about
/// the work of comparing two outcomes.
pub const MOST_STEPS: u64 = 400_000_000;

/// In a small group, visiting a node takes about as long as this many comparisons.
const STEPS_A_NODE: u64 = 8;
/// Testing this many forbidden combinations takes about as long as one comparison.
const COMBINATIONS_A_STEP: u64 = 2;

/// What a search is looking for.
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
    /// Whether another option of its issue is better, and no more constrained.
    is_dominated: bool,
}

/// The least and the most that the remaining issues can add, and how many outcomes they have.
#[derive(Clone)]
struct Rest {
    shares: Vec<(i64, i64)>,
    load: [(i64, i64); 2],
    outcomes: u64,
}

/// The tables that a search reads. Each level of the tree is one issue.
struct Tree<'a> {
    space: &'a Space,
    goal: Goal,
    floors: Vec<i64>,
    branches: Vec<Vec<Branch>>,
    rests: Vec<Rest>,
    /// The forbidden combinations, each listed under the cell of its last option.
    forbidden: Vec<Vec<&'a [Term]>>,
    /// From this issue on, no combination is forbidden.
    free_from: usize,
    /// A node adds up and compares every score, so in a large group it counts as more steps.
    steps_a_node: u64,
}

/// The state of a search, which is also its result.
pub(crate) struct TreeSearch {
    pub frontier: Frontier,
    pub feasible: u64,
    /// False if it ran out of steps.
    pub is_complete: bool,
    most_steps: u64,
    outcome: Outcome,
    /// Everyone's utility so far, at each depth.
    sums: Vec<i64>,
    /// The most that each person could get below the current node.
    bound: Vec<i64>,
}

impl TreeSearch {
    pub(crate) fn over(space: &Space, wanted: &Requirements, goal: Goal) -> Self {
        let tree = Tree::new(space, wanted, goal);
        let people = wanted.scores.len();
        let mut tree_search = Self {
            frontier: Frontier::default(),
            feasible: 0,
            is_complete: true,
            most_steps: if goal == Goal::Everything { MOST_STEPS } else { MOST_STEPS / 20 },
            outcome: Outcome { choices: vec![0; space.issues()] },
            sums: vec![0; people * (space.issues() + 1)],
            bound: vec![0; people],
        };
        if tree.branches.iter().all(|options| !options.is_empty()) {
            tree_search.visit(&tree, 0, [0; 2], goal == Goal::Everything, true);
        }
        tree_search
    }

    /// Visits a node and the branches below it. `counting` says that the feasible outcomes here
    /// have yet to be counted, and `seeking` that some of them may be on the frontier. Once both
    /// are false, there is no need to go deeper.
    fn visit(
        &mut self,
        tree: &Tree,
        depth: usize,
        load: Load,
        mut counting: bool,
        mut seeking: bool,
    ) {
        let people = tree.floors.len();
        let rest = &tree.rests[depth];
        let limits = tree.space.limits;
        self.frontier.steps += tree.steps_a_node;
        self.is_complete &= self.frontier.steps <= self.most_steps;
        let mut all_feasible =
            depth >= tree.free_from && (0..2).all(|k| load[k] + rest.load[k].1 <= limits[k]);
        let mut none_feasible = (0..2).any(|k| load[k] + rest.load[k].0 > limits[k]);
        for (person, (least, most)) in rest.shares.iter().enumerate() {
            let sum = self.sums[depth * people + person];
            let floor = tree.floors[person];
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
        for branch in branches.iter().filter(|branch| counting || seeking && !branch.is_dominated) {
            self.outcome.choices[depth] = branch.option;
            let forbidden = &tree.forbidden[branch.cell];
            // This work is not counted in a search for a favourite. Counting it would move the
            // point at which that search gives up, and so change what rule-based seats propose.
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
            self.visit(tree, depth + 1, load, counting, seeking && !branch.is_dominated);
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

/// The options of one issue that nobody vetoes. The best for the group come first, so that the
/// frontier soon dominates most of the rest. `is_free` says of each cell whether it is in no
/// forbidden combination.
fn branches(
    space: &Space,
    wanted: &Requirements,
    goal: Goal,
    issue: usize,
    is_free: &[bool],
) -> Vec<Branch> {
    let allowed = (0..)
        .zip(space.cells_of(issue))
        .filter(|(_, cell)| !wanted.vetoed[*cell] && !space.excluded[*cell]);
    let branch = |(option, cell): (u16, usize)| {
        let shares = wanted.scores.iter().map(|score| score.shares[cell]).collect();
        Branch { option, cell, shares, load: space.loads[cell], is_dominated: false }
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
        branches[at].is_dominated = branches[..at]
            .iter()
            .any(|b| dominates(&b.shares, &this.shares) && is_lighter(b) && is_free[b.cell]);
    }
    branches
}
