//! Bargaining over a decision.

pub(crate) mod beliefs;
mod offers;
pub(crate) mod proposed;
mod words;

use std::sync::{Arc, Mutex, PoisonError};

use tourmeet_core::{Seed, Speech, Term};
use tourmeet_decision::Outcome;
use tourmeet_subject::Offer;
use tourmeet_utility::{DecisionUtility, Strategy};

use super::{Bargainer, Moment};

pub(super) struct Negotiator {
    preference: Arc<DecisionUtility>,
    seed: Seed,
    favourite: Option<Outcome>,
    /// Each issue's best option that is not vetoed.
    tops: Vec<Term>,
    /// The offer of one turn, which is wanted twice: to announce it and to give it. It follows
    /// from the log, so it is not state.
    latest: Mutex<Option<(u32, Outcome)>>,
}

impl Negotiator {
    pub(super) fn new(preference: Arc<DecisionUtility>, seed: Seed) -> Self {
        let tops = (0..preference.space.issues() as u16)
            .filter_map(|issue| preference.top(issue))
            .collect();
        Self { favourite: preference.favourite(), tops, preference, seed, latest: Mutex::default() }
    }

    /// The other strategies neither give directions nor heed them.
    fn is_integrative(&self) -> bool {
        self.preference.profile.strategy == Strategy::Integrative
    }
}

impl Bargainer for Negotiator {
    fn best(&self) -> Option<f64> {
        self.favourite.as_ref().map(|favourite| self.preference.utility(favourite))
    }

    fn offer(&self, now: &Moment) -> Offer {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(turn, _)| *turn != now.request.turn);
        Offer::Decision(
            latest.get_or_insert_with(|| (now.request.turn, self.choose(now))).1.clone(),
        )
    }

    fn present(&self, offer: &Offer, _: &Moment) -> Speech {
        self.explain_offer(offer.outcome())
    }

    fn approve(&self, offer: &Offer, _: bool, _: &Moment) -> Speech {
        self.explain_approval(offer.outcome())
    }

    fn object_to(&self, offer: &Offer, now: &Moment) -> Speech {
        self.explain_objection(offer.outcome(), now)
    }

    fn state_wishes(&self, _: &Moment) -> Speech {
        self.explain_wishes()
    }
}
