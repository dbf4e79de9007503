//! Puts a rule-based seat's reasons in a decision into words. A speech carries a `Wish` only if its
//! words say the same, so rule-based listeners learn no more than models do.

use std::fmt::Write;

use tourmeet_core::{Commitment, Speech, Term, Wish, names};
use tourmeet_decision::Outcome;
use tourmeet_utility::Drawback;

use super::DecisionBargainer;
use super::beliefs::strength;
use crate::rules::bargainer::RequestContext;
use crate::rules::speech::append_sentence;

/// The most losses that one speech names.
const MOST_NAMED: usize = 3;
/// The wording for each strength of feeling, from 0 to 4.
const WORDING_BY_STRENGTH: [&str; 5] =
    ["hardly matters", "is a little worse", "is clearly worse", "is much worse", "is far worse"];

/// An option in a proposal, the seat's best option for the same issue, and the difference in
/// utility.
struct Loss {
    chosen: Term,
    better: Term,
    amount: f64,
}

impl DecisionBargainer {
    fn name(&self, term: Term) -> &str {
        &self.decision_utility.space.decision.option(term).name
    }

    fn issue(&self, term: Term) -> &str {
        self.decision_utility.space.decision.issue_of(term)
    }

    /// What this seat loses on each issue of an outcome, with the greatest loss first.
    fn losses(&self, outcome: &Outcome) -> Vec<Loss> {
        let share = |term| self.decision_utility.share(term);
        let loss = |(chosen, better): (Term, &Term)| Loss {
            chosen,
            better: *better,
            amount: share(*better) - share(chosen),
        };
        let mut losses: Vec<Loss> = outcome
            .terms()
            .zip(&self.best_options)
            .map(loss)
            .filter(|loss| loss.amount > 0.0)
            .collect();
        losses.sort_by(|a, b| b.amount.total_cmp(&a.amount));
        losses
    }

    /// Adds the greatest losses to a speech: how great each is, and which option would be better.
    fn explain_losses(&self, losses: &[Loss], speech: &mut Speech) {
        let issues = self.best_options.len();
        let named = &losses[..losses.len().min(MOST_NAMED)];
        speech.message.reserve(80 * (named.len() + 2));
        for Loss { chosen, better, amount } in named {
            let strength = strength(*amount, issues);
            let issue = self.issue(*chosen);
            let worse = self.name(*chosen);
            let best = self.name(*better);
            let how = WORDING_BY_STRENGTH[usize::from(strength)];
            let beside = if strength == 0 { "beside" } else { "for me than" };
            let why =
                match self.decision_utility.drawback(*chosen, *better).filter(|_| strength > 0) {
                    Some(Drawback::Cost) => ": it is dearer",
                    Some(Drawback::Comfort) => ": it is less comfortable",
                    Some(Drawback::Risk) => ": it is riskier",
                    None => "",
                };
            let _ = write!(speech.message, " On {issue}, {worse} {how} {beside} {best}{why}.");
            speech.wishes.extend([Wish::Favours(*better), Wish::Minds(*chosen, strength)]);
        }
        let (rest, strength) = match named.last().filter(|_| losses.len() > named.len()) {
            Some(last) => ("Nothing else troubles me more.", strength(last.amount, issues)),
            None if named.len() == issues => return,
            None => ("The rest suits me.", 0),
        };
        append_sentence(speech, rest);
        speech.wishes.push(Wish::MindsNoMoreThan(strength));
    }

    pub(super) fn explain_offer(&self, offer: &Outcome) -> Speech {
        let Some(favourite) = self.favourite.as_ref().filter(|favourite| *favourite != offer)
        else {
            return "This is what I would choose for myself.".into();
        };
        let given_up =
            favourite.terms().filter(|term| !offer.has(*term)).map(|term| self.name(term));
        let mut speech = Speech::from(format!("I give up {}.", names::list(given_up)));
        if self.is_integrative() {
            self.explain_losses(&self.losses(offer), &mut speech);
        }
        speech
    }

    pub(super) fn explain_approval(&self, outcome: &Outcome) -> Speech {
        let losses = self.losses(outcome);
        let mut speech = Speech::from(if losses.is_empty() {
            "That is just what I wanted."
        } else {
            "I can live with that."
        });
        if self.is_integrative() && !losses.is_empty() {
            self.explain_losses(&losses, &mut speech);
        }
        speech
    }

    pub(super) fn explain_objection(&self, outcome: &Outcome, now: &RequestContext) -> Speech {
        let vetoed: Vec<Term> =
            outcome.terms().filter(|term| self.decision_utility.rules_out(*term)).collect();
        let mut losses = self.losses(outcome);
        losses.retain(|loss| !vetoed.contains(&loss.chosen));
        let mut speech = Speech::from(if !vetoed.is_empty() {
            format!("I rule out {}.", names::list(vetoed.iter().map(|term| self.name(*term))))
        } else if let Some(loss) = losses.first().filter(|_| !self.is_integrative()) {
            format!("That is too little for me, above all on {}.", self.issue(loss.chosen))
        } else {
            "That is too little for me.".into()
        });
        speech.wishes.extend(vetoed.iter().copied().map(Wish::RulesOut));
        if self.is_integrative() {
            self.explain_losses(&losses, &mut speech);
            self.commit(outcome, &vetoed, &losses, now, &mut speech);
        }
        speech
    }

    /// If changing an issue or two would do, promises to accept the rest.
    fn commit(
        &self,
        outcome: &Outcome,
        vetoed: &[Term],
        losses: &[Loss],
        now: &RequestContext,
        speech: &mut Speech,
    ) {
        let mut given: Vec<Term> =
            vetoed.iter().map(|term| self.best_options[usize::from(term.issue)]).collect();
        let mut amended = outcome.clone();
        let mut next = losses.iter();
        given.iter().for_each(|term| amended.set(*term));
        while !now.demand.is_met_by(self.decision_utility.utility(&amended)) {
            let Some(loss) = next.next() else { return };
            given.push(loss.better);
            amended.set(loss.better);
        }
        if given.len() <= 2
            && given.len() < self.best_options.len()
            && self.decision_utility.space.permits(&amended)
        {
            let condition = names::list(given.iter().map(|term| self.name(*term)));
            let _ = write!(speech.message, " With {condition}, I accept the rest.");
            let accepts = amended.terms().filter(|term| !given.contains(term)).collect();
            speech.commitment = Some(Commitment { given, accepts });
        }
    }

    pub(super) fn explain_wishes(&self) -> Speech {
        let label = |term: &Term| format!("{} for {}", self.name(*term), self.issue(*term));
        let mut speech = Speech::from(format!(
            "I would choose {}.",
            names::list(self.best_options.iter().map(label))
        ));
        speech.wishes.extend(self.best_options.iter().copied().map(Wish::Favours));
        let vetoed: Vec<Term> = self
            .decision_utility
            .space
            .decision
            .terms()
            .filter(|term| self.decision_utility.rules_out(*term))
            .collect();
        if !vetoed.is_empty() {
            append_sentence(
                &mut speech,
                &format!("I rule out {}.", names::list(vetoed.iter().map(label))),
            );
            speech.wishes.extend(vetoed.into_iter().map(Wish::RulesOut));
        }
        speech
    }
}
