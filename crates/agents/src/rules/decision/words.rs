//! A negotiator's reasons, put into plain words. Each wish that goes with them is in the words.

use std::fmt::Write;

use tourmeet_core::{Commitment, Speech, Term, Wish, names};
use tourmeet_decision::Outcome;
use tourmeet_utility::Drawback;

use super::Negotiator;
use super::beliefs::strength;
use crate::rules::{Moment, add};

const MOST_NAMED: usize = 3;
/// By strength.
const MINDING: [&str; 5] =
    ["hardly matters", "is a little worse", "is clearly worse", "is much worse", "is far worse"];

/// An option in a proposal, the better one for its issue, and the utility between them.
struct Loss {
    chosen: Term,
    better: Term,
    amount: f64,
}

impl Negotiator {
    fn name(&self, term: Term) -> &str {
        &self.preference.space.decision.option(term).name
    }

    fn issue(&self, term: Term) -> &str {
        self.preference.space.decision.issue_of(term)
    }

    /// Greatest first.
    fn losses(&self, outcome: &Outcome) -> Vec<Loss> {
        let share = |term| self.preference.share(term);
        let loss = |(chosen, better): (Term, &Term)| Loss {
            chosen,
            better: *better,
            amount: share(*better) - share(chosen),
        };
        let mut losses: Vec<Loss> =
            outcome.terms().zip(&self.tops).map(loss).filter(|loss| loss.amount > 0.0).collect();
        losses.sort_by(|a, b| b.amount.total_cmp(&a.amount));
        losses
    }

    /// The greatest losses, how great each is, and what would mend it.
    fn voice(&self, losses: &[Loss], speech: &mut Speech) {
        let (issues, named) = (self.tops.len(), &losses[..losses.len().min(MOST_NAMED)]);
        speech.message.reserve(80 * (named.len() + 2));
        for Loss { chosen, better, amount } in named {
            let (strength, issue) = (strength(*amount, issues), self.issue(*chosen));
            let (worse, best, how) =
                (self.name(*chosen), self.name(*better), MINDING[usize::from(strength)]);
            let beside = if strength == 0 { "beside" } else { "for me than" };
            let why = match self.preference.drawback(*chosen, *better).filter(|_| strength > 0) {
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
        add(speech, rest);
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
            self.voice(&self.losses(offer), &mut speech);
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
            self.voice(&losses, &mut speech);
        }
        speech
    }

    pub(super) fn explain_objection(&self, outcome: &Outcome, now: &Moment) -> Speech {
        let vetoed: Vec<Term> =
            outcome.terms().filter(|term| self.preference.rules_out(*term)).collect();
        let mut losses = self.losses(outcome);
        losses.retain(|loss| !vetoed.contains(&loss.chosen));
        let mut speech = Speech::from(match (vetoed.is_empty(), losses.first()) {
            (false, _) => {
                format!("I rule out {}.", names::list(vetoed.iter().map(|term| self.name(*term))))
            }
            (true, Some(loss)) if !self.is_integrative() => {
                format!("That is too little for me, above all on {}.", self.issue(loss.chosen))
            }
            (true, _) => "That is too little for me.".into(),
        });
        speech.wishes.extend(vetoed.iter().copied().map(Wish::RulesOut));
        if self.is_integrative() {
            self.voice(&losses, &mut speech);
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
        now: &Moment,
        speech: &mut Speech,
    ) {
        let mut given: Vec<Term> =
            vetoed.iter().map(|term| self.tops[usize::from(term.issue)]).collect();
        let (mut mended, mut next) = (outcome.clone(), losses.iter());
        given.iter().for_each(|term| mended.set(*term));
        while !now.demand.is_met_by(self.preference.utility(&mended)) {
            let Some(loss) = next.next() else { return };
            given.push(loss.better);
            mended.set(loss.better);
        }
        if given.len() <= 2
            && given.len() < self.tops.len()
            && self.preference.space.permits(&mended)
        {
            let condition = names::list(given.iter().map(|term| self.name(*term)));
            let _ = write!(speech.message, " With {condition}, I accept the rest.");
            let accepts = mended.terms().filter(|term| !given.contains(term)).collect();
            speech.commitment = Some(Commitment { given, accepts });
        }
    }

    pub(super) fn explain_wishes(&self) -> Speech {
        let label = |term: &Term| format!("{} for {}", self.name(*term), self.issue(*term));
        let mut speech =
            Speech::from(format!("I would choose {}.", names::list(self.tops.iter().map(label))));
        speech.wishes.extend(self.tops.iter().copied().map(Wish::Favours));
        let vetoed: Vec<Term> = self
            .preference
            .space
            .decision
            .terms()
            .filter(|term| self.preference.rules_out(*term))
            .collect();
        if !vetoed.is_empty() {
            add(&mut speech, &format!("I rule out {}.", names::list(vetoed.iter().map(label))));
            speech.wishes.extend(vetoed.into_iter().map(Wish::RulesOut));
        }
        speech
    }
}
