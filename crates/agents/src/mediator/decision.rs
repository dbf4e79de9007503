//! Mediating a decision.

use std::sync::Arc;

use tourmeet_core::{Advice, View};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_subject::Offer;
use tourmeet_utility::{Landscape, Space};

use crate::ledger::Ledger;
use crate::rules::decision::beliefs::Belief;
use crate::rules::decision::proposed::Proposed;

/// The issues on which people differ, from the least contested to the most.
fn contested(ledger: &Ledger, decision: &Decision) -> Vec<u16> {
    let mut issues: Vec<u16> =
        (0..decision.issues.len() as u16).filter(|issue| ledger.camps(*issue).len() > 1).collect();
    issues.sort_by_cached_key(|issue| {
        let camps = ledger.camps(*issue);
        (std::cmp::Reverse(camps[0].1.len()), camps.len())
    });
    issues
}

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

pub(super) fn easiest_issue(decision: &Decision, view: &View<Offer>) -> Option<Advice> {
    let ledger = Ledger::of(view);
    let issue = *contested(&ledger, decision).first()?;
    let (term, dispute) = (ledger.camps(issue)[0].0, ledger.dispute(issue, decision, view));
    let (name, option) = (decision.issue_of(term), &decision.option(term).name);
    Some(Advice {
        message: format!(
            "Let us settle {name} first, where you are closest: {dispute}. I suggest {option}."
        ),
        term: Some(term),
    })
}

/// An outcome not yet proposed, with no stated veto, that seems to cost people least and most evenly.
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
    let height = |figures: &[f64], outcome: &Outcome| {
        let grief: f64 = beliefs
            .iter()
            .zip(&figures[1..])
            .map(|(belief, loss)| belief.influence * loss * loss)
            .sum();
        -grief - 1e3 * (figures[0] + f64::from(!is_new(outcome)))
    };
    let start = view.proposals().next_back()?.proposal.outcome().clone();
    let found =
        Landscape { space, table, allowed: decision.terms().collect() }.climb(start, height);
    Some(found).filter(|found| is_new(found) && found.terms().all(|term| vetoes(term) == 0.0))
}
