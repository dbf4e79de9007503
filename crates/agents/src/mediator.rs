//! The mediator: rule-based, and blind to every profile.

mod decision;
mod tour;

use tourmeet_core::{Advice, Mediator, Remedy, View};
use tourmeet_subject::{Matter, Offer};

pub struct RuleMediator(pub Matter);

impl Mediator<Offer> for RuleMediator {
    fn advise(&self, remedy: Remedy, view: &View<Offer>) -> Option<(Advice, Option<Offer>)> {
        let said = |message: String| Advice { message, term: None };
        let compromise = match (remedy, &self.0) {
            (Remedy::Note, matter) => {
                let point = match matter {
                    Matter::Tour(constraints) => tour::sticking_point(constraints, view),
                    Matter::Decision(decision) => decision::sticking_point(decision, view),
                };
                return Some((
                    said(format!(
                        "The same proposals keep coming back, and being rejected. {point}"
                    )),
                    None,
                ));
            }
            (Remedy::Focus, Matter::Decision(decision)) => {
                return Some((decision::easiest_issue(decision, view)?, None));
            }
            (Remedy::Compromise, Matter::Tour(constraints)) => {
                tour::compromise(constraints, view).map(Offer::Tour)
            }
            (Remedy::Compromise, Matter::Decision(decision)) => {
                decision::compromise(decision, view).map(Offer::Decision)
            }
            _ => return None,
        };
        let message = match compromise {
            Some(_) => {
                "Here is a compromise, built from your proposals, votes and stated wishes. Everyone votes on it."
            }
            None => "I find no new compromise in what has been said.",
        };
        Some((said(message.into()), compromise))
    }
}
