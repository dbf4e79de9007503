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
    /// The number of the proposal in which each first did.
    first_numbers: BTreeMap<Vec<u16>, u32>,
    /// How many proposals were the same as an earlier one.
    pub returns: usize,
    /// Whether each change that the mediator has offered to the agreement was adopted.
    pub changes_adopted: Vec<bool>,
    is_change: bool,
    /// The agreement, and those changes, by their choices.
    changes: BTreeSet<Vec<u16>>,
    latest: Vec<u16>,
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

    pub(crate) fn first_number(&self, outcome: &Outcome) -> Option<u32> {
        self.first_numbers.get(&outcome.choices).copied()
    }

    /// Whether it has been the agreement, or has been offered as a change to it.
    pub(crate) fn was_offered_as_change(&self, outcome: &Outcome) -> bool {
        self.changes.contains(&outcome.choices)
    }

    pub(crate) fn has(&self, term: Term) -> bool {
        self.terms.contains(&term)
    }

    fn add(&mut self, event: &Event<Offer>) {
        if let Body::VoteOpened { tabled, .. } = &event.body
            && let Some(outcome) = tabled.proposal.as_outcome()
        {
            self.returns += usize::from(self.times(outcome) > 0);
            self.first_numbers.entry(outcome.choices.clone()).or_insert(tabled.number);
            *self.times.entry(outcome.choices.clone()).or_default() += 1;
            self.terms.extend(outcome.terms());
            self.latest.clone_from(&outcome.choices);
        } else if let Body::Deadlock { advice, .. } = &event.body {
            self.suggested = advice.term.or(self.suggested);
        } else if let Body::ChangeOffered { .. } = &event.body {
            self.is_change = true;
        } else if let Body::VoteClosed { adopted, .. } = &event.body {
            self.changes_adopted.extend(self.is_change.then_some(*adopted));
            self.changes.extend((self.is_change || *adopted).then(|| self.latest.clone()));
        }
    }
}
