//! Local search over a decision's outcomes.

use tourmeet_core::Term;
use tourmeet_decision::Outcome;

use crate::Space;

/// With more allowed options than this, trying them in pairs would take too long.
const MOST_PAIRED: usize = 150;
/// A search stops after this many moves, even if it is still improving.
const MOST_MOVES: usize = 500;

/// A hill-climbing search over outcomes. It tracks several figures that are each a sum over the
/// chosen options, such as several people's utilities, so that a move can be rated without adding
/// everything up again.
pub struct LocalSearch<'a> {
    /// The outcomes to search among.
    pub space: &'a Space,
    /// One row for each cell of the space, which says what that option adds to each figure.
    pub table: Vec<f64>,
    /// The options that the search may move to.
    pub allowed: Vec<Term>,
}

impl LocalSearch<'_> {
    /// Starting from `here`, changes one issue at a time for as long as that raises `objective`
    /// within the hard constraints. When no single change helps, it tries changing two, which is
    /// how one issue is traded against another. `objective` is given the figures and their outcome.
    pub fn climb(&self, mut here: Outcome, objective: impl Fn(&[f64], &Outcome) -> f64) -> Outcome {
        let width = self.table.len() / self.space.cells();
        let row = |term: Term| &self.table[self.space.cell(term) * width..][..width];
        let mut sums = vec![0.0; width];
        here.terms()
            .for_each(|term| sums.iter_mut().zip(row(term)).for_each(|(sum, part)| *sum += part));
        let mut once = sums.clone();
        let mut twice = sums.clone();
        let mut best_value = objective(&sums, &here);
        // Makes a move in `outcome`, puts the new figures in `to`, and returns the move that undoes it.
        let step = |outcome: &mut Outcome, term: Term, from: &[f64], to: &mut [f64]| {
            let old = Term { option: outcome.choices[usize::from(term.issue)], ..term };
            let parts = from.iter().zip(row(term).iter().zip(row(old)));
            to.iter_mut().zip(parts).for_each(|(to, (from, (new, old)))| *to = from + new - old);
            outcome.set(term);
            old
        };
        let passes: &[bool] =
            if self.allowed.len() <= MOST_PAIRED { &[false, true] } else { &[false] };
        for _ in 0..MOST_MOVES {
            let mut best = None;
            for &in_pairs in passes {
                let mut consider = |sums: &[f64], outcome: &Outcome, moves: [Term; 2]| {
                    let value = objective(sums, outcome);
                    if value > best_value + 1e-9 && self.space.permits(outcome) {
                        best_value = value;
                        best = Some(moves);
                    }
                };
                for (at, first) in self.allowed.iter().copied().enumerate() {
                    if here.has(first) {
                        continue;
                    }
                    let undo = step(&mut here, first, &sums, &mut once);
                    if !in_pairs {
                        consider(&once, &here, [first; 2]);
                    }
                    let seconds = if in_pairs { &self.allowed[at..] } else { &[] };
                    for &second in seconds {
                        if second.issue != first.issue && !here.has(second) {
                            let undo = step(&mut here, second, &once, &mut twice);
                            consider(&twice, &here, [first, second]);
                            here.set(undo);
                        }
                    }
                    here.set(undo);
                }
                if best.is_some() {
                    break;
                }
            }
            let Some([first, second]) = best else { break };
            step(&mut here, first, &sums, &mut once);
            step(&mut here, second, &once, &mut sums);
        }
        here
    }
}
