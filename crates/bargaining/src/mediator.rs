//! The mediator, which steps in when a meeting is deadlocked, and may offer to improve its agreement.

mod decision;
mod improvement;
mod tour;

use tourmeet_core::{Advice, Mediator, Remedy, View};
use tourmeet_subject::{Matter, Offer};

use crate::rules::decision::proposed::Proposed;

/// The most changes that are offered to one agreement. Each costs every seat a ballot.
const MOST_CHANGES: usize = 12;
const MOST_FAILED_GUESSES: usize = 2;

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

    fn improve(&self, view: &View<Offer>) -> Option<(String, Offer)> {
        let agreed = &view.current.as_ref()?.proposal;
        let offered = &Proposed::of(view).changes_adopted;
        let failures = offered.iter().rev().take_while(|adopted| !**adopted).count();
        let change = match &self.0 {
            _ if offered.len() >= MOST_CHANGES => None,
            // Nobody says how much they mind a stop, so a change to a tour is little more than a guess.
            Matter::Tour(_) => self.compromise(view).filter(|_| failures < MOST_FAILED_GUESSES),
            Matter::Decision(decision) => {
                improvement::likeliest(decision, agreed.as_outcome()?, view).map(Offer::Decision)
            }
        }?;
        let start = if offered.is_empty() {
            "You have an agreement, and it stands unless all of you accept a change. "
        } else {
            ""
        };
        let message = format!(
            "{start}From what you have said, this may be better for some and worse for nobody. Accept it only if you like it at least as much as what you agreed."
        );
        Some((message, change))
    }
}
