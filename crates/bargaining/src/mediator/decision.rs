//! Mediating a decision.

use std::sync::Arc;

use tourmeet_core::{Advice, View};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_subject::Offer;
use tourmeet_utility::{LocalSearch, Space};

use crate::ledger::Ledger;
use crate::rules::decision::beliefs::Belief;
use crate::rules::decision::proposed::Proposed;

/// The issues on which people differ, from the least contested to the most.
fn contested(ledger: &Ledger, decision: &Decision) -> Vec<u16> {
    let mut issues: Vec<u16> = (0..decision.issues.len() as u16)
        .filter(|issue| ledger.backers_by_option(*issue).len() > 1)
        .collect();
    issues.sort_by_cached_key(|issue| {
        let backers_by_option = ledger.backers_by_option(*issue);
        (std::cmp::Reverse(backers_by_option[0].1.len()), backers_by_option.len())
    });
    issues
}

/// Names the most contested issue.
pub(super) fn sticking_point(decision: &Decision, view: &View<Offer>) -> String {
    let ledger = Ledger::of(view);
    match contested(&ledger, decision).pop() {
        Some(issue) => {
            let name = &decision.issues[usize::from(issue)].name;
            format!("The sticking point is {name}: {}.", ledger.dispute(issue, decision, view))
        }
        None => "Those who object have yet to say what they want in its place.".into(),
    }
}

/// Suggests settling the least contested issue first, on its most backed option.
pub(super) fn easiest_issue(decision: &Decision, view: &View<Offer>) -> Option<Advice> {
    let ledger = Ledger::of(view);
    let issue = *contested(&ledger, decision).first()?;
    let term = ledger.backers_by_option(issue)[0].0;
    let dispute = ledger.dispute(issue, decision, view);
    let name = decision.issue_of(term);
    let option = &decision.option(term).name;
    Some(Advice {
        message: format!(
            "Let us settle {name} first, where you are closest: {dispute}. I suggest {option}."
        ),
        term: Some(term),
    })
}

/// An outcome that nobody has proposed or ruled out aloud, and whose estimated losses are smallest
/// and most evenly shared.
pub(super) fn compromise(decision: &Arc<Decision>, view: &View<Offer>) -> Option<Outcome> {
    let space = &Space::new(decision.clone());
    let beliefs = Belief::all(view, space);
    let vetoes =
        |term| beliefs.iter().filter(|belief| belief.vetoed[space.cell(term)]).count() as f64;
    let table = decision
        .terms()
        .flat_map(|term| {
            [vetoes(term)].into_iter().chain(beliefs.iter().map(move |b| b.loss(term, space)))
        })
        .collect();
    let proposed = Proposed::of(view);
    let is_new = |outcome: &Outcome| proposed.times(outcome) == 0;
    let objective = |figures: &[f64], outcome: &Outcome| {
        let weighted_loss: f64 = beliefs
            .iter()
            .zip(&figures[1..])
            .map(|(belief, loss)| belief.influence * loss * loss)
            .sum();
        -weighted_loss - 1e3 * (figures[0] + f64::from(!is_new(outcome)))
    };
    let start = view.proposals().next_back()?.proposal.as_outcome()?.clone();
    let found =
        LocalSearch { space, table, allowed: decision.terms().collect() }.climb(start, objective);
    Some(found).filter(|found| is_new(found) && found.terms().all(|term| vetoes(term) == 0.0))
}
