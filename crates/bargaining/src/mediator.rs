//! The mediator, which steps in when a meeting is deadlocked.

mod decision;
mod tour;

use tourmeet_core::{Advice, Mediator, Remedy, View};
use tourmeet_subject::{Matter, Offer};

/// A mediator that works by rule. It knows what the meeting is about and what has been said aloud,
/// but it never sees a profile.
pub struct RuleMediator(pub Matter);

impl RuleMediator {
    fn sticking_point(&self, view: &View<Offer>) -> String {
        match &self.0 {
            Matter::Tour(constraints) => tour::sticking_point(constraints, view),
            Matter::Decision(decision) => decision::sticking_point(decision, view),
        }
    }

    fn easiest_issue(&self, view: &View<Offer>) -> Option<Advice> {
        match &self.0 {
            // A tour has no separate issues to settle one at a time.
            Matter::Tour(_) => None,
            Matter::Decision(decision) => decision::easiest_issue(decision, view),
        }
    }

    fn compromise(&self, view: &View<Offer>) -> Option<Offer> {
        match &self.0 {
            Matter::Tour(constraints) => tour::compromise(constraints, view).map(Offer::Tour),
            Matter::Decision(decision) => decision::compromise(decision, view).map(Offer::Decision),
        }
    }
}

impl Mediator<Offer> for RuleMediator {
    fn advise(&self, remedy: Remedy, view: &View<Offer>) -> Option<(Advice, Option<Offer>)> {
        let said = |message: String| Advice { message, term: None };
        match remedy {
            Remedy::Note => {
                let point = self.sticking_point(view);
                let message =
                    format!("The same proposals keep coming back, and being rejected. {point}");
                Some((said(message), None))
            }
            Remedy::Focus => Some((self.easiest_issue(view)?, None)),
            Remedy::Compromise => {
                let compromise = self.compromise(view);
                let message = if compromise.is_some() {
                    "Here is a compromise, built from your proposals, votes and stated wishes. Everyone votes on it."
                } else {
                    "I find no new compromise in what has been said."
                };
                Some((said(message.into()), compromise))
            }
            // `Remedy` is non-exhaustive, so the compiler asks for this arm.
            _ => None,
        }
    }
}
