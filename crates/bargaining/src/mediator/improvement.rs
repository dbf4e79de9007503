//! Finding a change to an agreed decision that may be better for someone and worse for nobody.

use std::sync::Arc;

use tourmeet_core::{Term, View};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_subject::Offer;
use tourmeet_utility::{LocalSearch, Space};

use crate::rules::decision::beliefs::Belief;
use crate::rules::decision::proposed::Proposed;

/// A change is offered only if it has at least this chance of pleasing everyone.
const LEAST_CHANCE: f64 = 0.03;
/// A small gain is still worth having, so this is added to the gain that is expected.
const WORTH_OF_ANY_GAIN: f64 = 0.05;
/// The search starts again from at most this many changes of one issue.
const MOST_STARTS: usize = 8;

/// The chance that a gain is not negative, given its estimate and its variance. The curve is close to the
/// normal distribution's, and gives the same result on every platform.
fn chance_of_no_loss(gain: f64, variance: f64) -> f64 {
    let z = (gain + 1e-9) / variance.max(1e-24).sqrt();
    let odds = (1.0 + 0.2 * z.abs().min(1e3) + 0.02 * z.abs().min(1e3).powi(2)).powi(8);
    if z < 0.0 { 1.0 / (1.0 + odds) } else { odds / (1.0 + odds) }
}

/// The untried outcome with the greatest expected gain, judged by what people have said and how they voted.
pub(super) fn likeliest(
    decision: &Arc<Decision>,
    agreed: &Outcome,
    view: &View<Offer>,
) -> Option<Outcome> {
    let space = &Space::new(decision.clone());
    let beliefs = Belief::all(view, space);
    // For each person, the gain from taking this option in place of the agreed one, and its variance.
    let row = |term: Term| {
        let old = Term { option: agreed.choices[usize::from(term.issue)], ..term };
        beliefs.iter().flat_map(move |belief| match term == old {
            true => [0.0; 2],
            false => [
                belief.loss(old, space) - belief.loss(term, space)
                    + f64::from(belief.vetoed[space.cell(old)]),
                belief.doubt(old, space) + belief.doubt(term, space),
            ],
        })
    };
    let figures_of = |outcome: &Outcome| {
        let mut sums = vec![0.0; 2 * beliefs.len()];
        outcome
            .terms()
            .for_each(|term| sums.iter_mut().zip(row(term)).for_each(|(sum, part)| *sum += part));
        sums
    };
    let chance = |figures: &[f64]| {
        figures.chunks(2).map(|one| chance_of_no_loss(one[0], one[1])).product::<f64>()
    };
    let proposed = Proposed::of(view);
    let tried = |outcome: &Outcome| outcome == agreed || proposed.was_offered_as_change(outcome);
    let objective = |figures: &[f64], outcome: &Outcome| {
        let gain: f64 = figures.iter().step_by(2).sum();
        // Where the chances are tiny, the root keeps a slope for the search to climb.
        let worth = (chance(figures) * (gain.max(0.0) + WORTH_OF_ANY_GAIN)).sqrt().sqrt();
        if tried(outcome) { -1.0 } else { worth }
    };
    let is_open = |term: &Term| {
        !space.excludes(*term) && !beliefs.iter().any(|belief| belief.vetoed[space.cell(*term)])
    };
    let allowed: Vec<Term> = decision.terms().filter(is_open).collect();
    // A trade of several issues is out of reach from the agreement, but not from the group's likely best.
    let mut changes: Vec<Term> =
        allowed.iter().copied().filter(|term| !agreed.has(*term)).collect();
    let total_gain = |term: &Term| row(*term).step_by(2).sum::<f64>();
    changes.sort_by(|a, b| total_gain(b).total_cmp(&total_gain(a)));
    let mut starts = vec![agreed.clone()];
    for term in changes.into_iter().take(MOST_STARTS) {
        let mut start = starts[starts.len() - 1].clone();
        start.set(term);
        starts.push(start);
    }
    let search = LocalSearch { space, table: decision.terms().flat_map(row).collect(), allowed };
    let found = starts
        .into_iter()
        .filter(|start| space.permits(start))
        .map(|start| search.climb(start, objective));
    let worth = |outcome: &Outcome| objective(&figures_of(outcome), outcome);
    let best = found.max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
    (!tried(&best) && chance(&figures_of(&best)) >= LEAST_CHANCE).then_some(best)
}
