//! Bargaining over a decision.

pub(crate) mod beliefs;
mod human_like;
mod offers;
pub(crate) mod proposed;
mod reasons;
mod words;

use std::sync::{Arc, Mutex, PoisonError};

use tourmeet_core::{Seed, Speech, Term};
use tourmeet_decision::Outcome;
use tourmeet_subject::Offer;
use tourmeet_utility::{DecisionUtility, Strategy};

use super::bargainer::{Bargainer, RequestContext};

pub(super) struct DecisionBargainer {
    decision_utility: Arc<DecisionUtility>,
    seed: Seed,
    favourite: Option<Outcome>,
    /// Each issue's best option that is not vetoed.
    best_options: Vec<Term>,
    /// The offer of the latest turn, which is needed twice: to announce it and then to give it. It
    /// follows from the log, so this is only a cache.
    latest: Mutex<Option<(u32, Outcome)>>,
}

impl DecisionBargainer {
    pub(super) fn new(decision_utility: Arc<DecisionUtility>, seed: Seed) -> Self {
        let best_options = (0..decision_utility.space.issues() as u16)
            .filter_map(|issue| decision_utility.best_option(issue))
            .collect();
        Self {
            favourite: decision_utility.favourite(),
            best_options,
            decision_utility,
            seed,
            latest: Mutex::default(),
        }
    }

    fn outcome_to_offer(&self, now: &RequestContext) -> Outcome {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(turn, _)| *turn != now.request.turn);
        let (_, outcome) = latest.get_or_insert_with(|| (now.request.turn, self.choose(now)));
        outcome.clone()
    }

    /// Only the integrative strategy says what would improve a proposal, and listens when others
    /// do.
    fn is_integrative(&self) -> bool {
        self.decision_utility.profile.strategy == Strategy::Integrative
    }
}

impl Bargainer for DecisionBargainer {
    fn best(&self) -> Option<f64> {
        self.favourite.as_ref().map(|favourite| self.decision_utility.utility(favourite))
    }

    fn offer(&self, now: &RequestContext) -> Offer {
        Offer::Decision(self.outcome_to_offer(now))
    }

    fn announce(&self, now: &RequestContext) -> (Offer, Speech) {
        let outcome = self.outcome_to_offer(now);
        let speech = self.explain_offer(&outcome, now);
        (Offer::Decision(outcome), speech)
    }

    fn approve(&self, offer: &Offer, _: bool, now: &RequestContext) -> Option<Speech> {
        Some(self.explain_approval(offer.as_outcome()?, now))
    }

    fn object_to(&self, offer: &Offer, now: &RequestContext) -> Option<Speech> {
        Some(self.explain_objection(offer.as_outcome()?, now))
    }

    fn state_wishes(&self, now: &RequestContext) -> Speech {
        self.explain_wishes(now)
    }

    fn yields_to(&self, offer: &Offer, now: &RequestContext) -> bool {
        self.is_integrative()
            && offer.as_outcome().is_some_and(|outcome| self.is_worth_yielding_to(outcome, now))
    }
}
