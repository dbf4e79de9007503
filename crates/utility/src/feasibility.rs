//! Finds out whether any outcome meets some requirements, in a space that may be too large to
//! enumerate.
//!
//! Each reservation and each limit is a sum over options that must reach a floor. An outcome that
//! meets them all also meets any weighted average of them, and the best outcome for one average is
//! found an issue at a time. So the search looks for the average that is hardest to meet. If even
//! its best outcome falls short, nothing is feasible. Otherwise that average guides and prunes a
//! branch and bound. This is known as surrogate relaxation.

use tourmeet_core::Term;
use tourmeet_decision::Outcome;

use crate::decision_utility::{UNITS, from_units};
use crate::requirements::{Requirements, Score};
use crate::tree_search::{Goal, TreeSearch};
use crate::{LocalSearch, Space};

/// How many times the weights are adjusted.
const ROUNDS: u32 = 120;
/// The units by which an average's floor is lowered, so that rounding never excludes an outcome.
const ROUNDING: i64 = 1_000;
/// This many additions take about as long as one step of a tree search.
const ADDITIONS_A_STEP: u64 = 4;

#[derive(Debug, PartialEq)]
pub(crate) enum Feasibility {
    Found(Outcome),
    /// It is proved that no outcome meets the requirements.
    Impossible,
    /// The search gave up.
    Unknown,
}

/// Looks for an outcome that meets `wanted`, and adds the work that it does to `steps`.
pub(crate) fn search(space: &Space, wanted: &Requirements, steps: &mut u64) -> Feasibility {
    let limits = limits_as_scores(space);
    let limits = limits.iter().map(|(shares, floor)| Score { shares, floor: *floor });
    // A utility is never negative, so a floor of zero asks nothing.
    let reservations = wanted.scores.iter().copied().filter(|score| score.floor > 0);
    let scores = reservations.chain(limits).collect();
    Search { space, vetoed: &wanted.vetoed, scores, steps }.run()
}

/// The budget and the limit on days, each as shares and a floor on the scale of a utility. A limit
/// that no outcome can exceed is left out.
fn limits_as_scores(space: &Space) -> Vec<(Vec<i64>, i64)> {
    let as_score = |kind: usize| {
        let heaviest = |issue| space.cells_of(issue).map(|cell| space.loads[cell][kind]).max();
        let most: i64 = (0..space.issues()).filter_map(heaviest).sum();
        let scaled = |load: i64| -(load as f64 / most as f64 * UNITS) as i64;
        (most > space.limits[kind]).then(|| {
            let shares = space.loads.iter().map(|load| scaled(load[kind])).collect();
            (shares, scaled(space.limits[kind]) - ROUNDING)
        })
    };
    (0..2).filter_map(as_score).collect()
}

/// A weighted average of the scores.
struct Average {
    shares: Vec<i64>,
    floor: i64,
}

impl Average {
    fn score(&self) -> Score<'_> {
        Score { shares: &self.shares, floor: self.floor }
    }
}

struct Search<'a> {
    space: &'a Space,
    vetoed: &'a [bool],
    scores: Vec<Score<'a>>,
    steps: &'a mut u64,
}

impl Search<'_> {
    fn run(&mut self) -> Feasibility {
        let mut weights = vec![1.0; self.scores.len()];
        // The average with the least margin so far, and the permitted outcome that falls least short.
        let mut hardest: Option<(i64, Average)> = None;
        let mut nearest: Option<(i64, Outcome)> = None;
        for round in 1..=ROUNDS {
            let average = self.average(&weights);
            let Some(best) = self.best_for(&average) else { return Feasibility::Impossible };
            let margin = average.score().margin(&best, self.space);
            if margin < 0 {
                return Feasibility::Impossible;
            }
            if hardest.as_ref().is_none_or(|(least, _)| margin < *least) {
                hardest = Some((margin, average));
            }
            let margins = self.margins(&best);
            reweigh(&mut weights, &margins, round);
            if !self.space.permits(&best) {
                continue;
            }
            let shortfall: i64 = margins.iter().map(|margin| (-margin).max(0)).sum();
            if shortfall == 0 {
                return Feasibility::Found(best);
            }
            if nearest.as_ref().is_none_or(|(least, _)| shortfall < *least) {
                nearest = Some((shortfall, best));
            }
        }
        let guide = hardest.as_ref().map(|(_, average)| average.score());
        let scores = guide.into_iter().chain(self.scores.iter().copied()).collect();
        let wanted = Requirements { scores, vetoed: self.vetoed.to_vec() };
        match tree_search(self.space, &wanted, self.steps) {
            Feasibility::Unknown => self.repair(nearest.map(|(_, outcome)| outcome)),
            settled @ (Feasibility::Found(_) | Feasibility::Impossible) => settled,
        }
    }

    fn margins(&self, outcome: &Outcome) -> Vec<i64> {
        self.scores.iter().map(|score| score.margin(outcome, self.space)).collect()
    }

    fn average(&mut self, weights: &[f64]) -> Average {
        let total: f64 = weights.iter().sum();
        let mut shares = vec![0.0; self.space.cells()];
        let mut floor = 0.0;
        for (score, weight) in self.scores.iter().zip(weights) {
            let weight = weight / total;
            floor += weight * score.floor as f64;
            for (sum, share) in shares.iter_mut().zip(score.shares) {
                *sum += weight * *share as f64;
            }
        }
        *self.steps += (shares.len() * (weights.len() + 1)) as u64 / ADDITIONS_A_STEP;
        Average {
            shares: shares.into_iter().map(|share| share as i64).collect(),
            floor: floor as i64 - ROUNDING,
        }
    }

    /// The best outcome for one average, which may break a hard constraint. It is none if every
    /// option of some issue is vetoed.
    fn best_for(&self, average: &Average) -> Option<Outcome> {
        let best = |issue: usize| {
            let cells = self.space.cells_of(issue);
            let allowed =
                cells.clone().filter(|cell| !self.vetoed[*cell] && !self.space.excluded[*cell]);
            Some((allowed.max_by_key(|cell| average.shares[*cell])? - cells.start) as u16)
        };
        Some(Outcome { choices: (0..self.space.issues()).map(best).collect::<Option<_>>()? })
    }

    /// Looks for an outcome with no shortfall by local search. It starts from the near miss if
    /// there is one, and otherwise from any permitted outcome.
    fn repair(&mut self, near_miss: Option<Outcome>) -> Feasibility {
        let space = self.space;
        let only_vetoes = Requirements { scores: Vec::new(), vetoed: self.vetoed.to_vec() };
        let start = near_miss
            .map_or_else(|| tree_search(space, &only_vetoes, self.steps), Feasibility::Found);
        let Feasibility::Found(start) = start else { return start };
        if self.scores.is_empty() {
            return Feasibility::Found(start);
        }
        let shares_of = |cell| self.scores.iter().map(move |score| from_units(score.shares[cell]));
        let table: Vec<f64> = (0..space.cells()).flat_map(shares_of).collect();
        let allowed: Vec<Term> =
            space.decision.terms().filter(|term| !self.vetoed[space.cell(*term)]).collect();
        // A climb takes about one move for each issue, and reads the whole table for each move.
        *self.steps += (table.len() * space.issues()) as u64;
        let floors: Vec<f64> = self.scores.iter().map(|score| from_units(score.floor)).collect();
        let end = LocalSearch { space, table, allowed }.climb(start, |sums, _| {
            let shortfalls = sums.iter().zip(&floors).map(|(sum, floor)| (floor - sum).max(0.0));
            -shortfalls.map(|shortfall| shortfall * shortfall).sum::<f64>().sqrt()
        });
        let is_enough = self.margins(&end).iter().all(|margin| *margin >= 0);
        if is_enough { Feasibility::Found(end) } else { Feasibility::Unknown }
    }
}

/// Moves weight to the scores that fell short, by less in each round. It uses only arithmetic that
/// gives the same result on every platform.
fn reweigh(weights: &mut [f64], margins: &[i64], round: u32) {
    let widest = margins.iter().map(|margin| margin.abs()).max().unwrap_or(0).max(1);
    let rate = 0.7 / f64::from(round).sqrt();
    for (weight, margin) in weights.iter_mut().zip(margins) {
        *weight *= 1.0 - rate * *margin as f64 / widest as f64;
    }
}

fn tree_search(space: &Space, wanted: &Requirements, steps: &mut u64) -> Feasibility {
    let tree_search = TreeSearch::over(space, wanted, Goal::Any);
    *steps += tree_search.frontier.steps;
    match tree_search.frontier.into_points().pop() {
        Some(point) => Feasibility::Found(point.outcome),
        None if tree_search.is_complete => Feasibility::Impossible,
        None => Feasibility::Unknown,
    }
}
