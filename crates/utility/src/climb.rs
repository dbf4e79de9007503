//! Local search over a decision's outcomes.

use tourmeet_core::Term;
use tourmeet_decision::Outcome;

use crate::Space;

/// With more moves than this, trying them in pairs would take too long.
const MOST_PAIRED: usize = 150;
const MOST_MOVES: usize = 500;

/// Some figures that are sums over options, such as several people's utilities.
pub struct Landscape<'a> {
    pub space: &'a Space,
    /// For each cell of the space, its part in each figure.
    pub table: Vec<f64>,
    /// The options that may be moved to.
    pub allowed: Vec<Term>,
}

impl Landscape<'_> {
    /// Changes one issue at a time, or else two, for as long as that raises `height` within the
    /// hard constraints. Changing two is what trades one issue against another.
    pub fn climb(&self, mut here: Outcome, height: impl Fn(&[f64], &Outcome) -> f64) -> Outcome {
        let width = self.table.len() / self.space.cells();
        let row = |term: Term| &self.table[self.space.cell(term) * width..][..width];
        let mut sums = vec![0.0; width];
        here.terms()
            .for_each(|term| sums.iter_mut().zip(row(term)).for_each(|(sum, part)| *sum += part));
        let (mut once, mut twice, mut top) = (sums.clone(), sums.clone(), height(&sums, &here));
        // Makes a move in `outcome`, puts the new figures in `to`, and returns the move that undoes it.
        let step = |outcome: &mut Outcome, term: Term, from: &[f64], to: &mut [f64]| {
            let old = Term { option: outcome.choices[usize::from(term.issue)], ..term };
            let parts = from.iter().zip(row(term).iter().zip(row(old)));
            to.iter_mut().zip(parts).for_each(|(to, (from, (new, old)))| *to = from + new - old);
            outcome.set(term);
            old
        };
        for _ in 0..MOST_MOVES {
            let mut best = None;
            for in_pairs in
                [false, true].into_iter().take(1 + usize::from(self.allowed.len() <= MOST_PAIRED))
            {
                let mut consider = |sums: &[f64], outcome: &Outcome, moves: [Term; 2]| {
                    let height = height(sums, outcome);
                    if height > top + 1e-9 && self.space.permits(outcome) {
                        (top, best) = (height, Some(moves));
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
                    for second in self.allowed[at..].iter().copied().take(if in_pairs {
                        MOST_PAIRED
                    } else {
                        0
                    }) {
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
