//! What has been put forward so far in a decision.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tourmeet_core::{Body, Event, Term, View};
use tourmeet_decision::Outcome;
use tourmeet_subject::Offer;

#[derive(Clone, Default)]
pub(crate) struct Proposed {
    /// How often each outcome has gone to a vote, by its choices.
    times: BTreeMap<Vec<u16>, usize>,
    /// Every option that was in one of them.
    terms: BTreeSet<Term>,
    /// The option that the mediator last suggested settling on.
    pub suggested: Option<Term>,
}

impl Proposed {
    pub(crate) fn of(view: &View<Offer>) -> Arc<Self> {
        view.fold(Self::default, Self::add)
    }

    pub(crate) fn times(&self, outcome: &Outcome) -> usize {
        self.times.get(&outcome.choices).copied().unwrap_or(0)
    }

    pub(crate) fn has(&self, term: Term) -> bool {
        self.terms.contains(&term)
    }

    fn add(&mut self, event: &Event<Offer>) {
        if let Body::VoteOpened { tabled, .. } = &event.body
            && let Some(outcome) = tabled.proposal.as_outcome()
        {
            *self.times.entry(outcome.choices.clone()).or_default() += 1;
            self.terms.extend(outcome.terms());
        } else if let Body::Deadlock { advice, .. } = &event.body {
            self.suggested = advice.term.or(self.suggested);
        }
    }
}
