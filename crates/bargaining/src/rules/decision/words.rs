//! Puts a rule-based seat's reasons in a decision into words. A speech carries a `Wish` only if its
//! words say the same, so rule-based listeners learn no more than models do.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use tourmeet_core::{Body, Commitment, Speech, Term, Wish, names};
use tourmeet_decision::Outcome;
use tourmeet_utility::Strategy;

use super::DecisionBargainer;
use super::beliefs::{Belief, strength};
use super::proposed::Proposed;
use crate::rules::bargainer::RequestContext;
use crate::rules::speech::append_sentence;

/// The most losses that one speech names.
const MOST_NAMED: usize = 3;
/// The most options outside the proposal that one speech weighs.
const MOST_VOLUNTEERED: usize = 3;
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

/// The options of which a seat has said how much it minds them.
#[derive(Clone, Default)]
struct Told(BTreeSet<Term>);

fn terms_weighed_in(speech: &Speech) -> impl Iterator<Item = Term> {
    speech.wishes.iter().filter_map(|wish| {
        if let Wish::Favours(term) | Wish::Minds(term, _) = wish { Some(*term) } else { None }
    })
}

fn told(now: &RequestContext) -> Arc<Told> {
    now.view.fold(Told::default, |told, event| {
        if let Body::Acted { seat, speech, .. } | Body::Answered { seat, speech, .. } = &event.body
            && *seat == now.request.seat
        {
            told.0.extend(terms_weighed_in(speech));
        }
    })
}

impl DecisionBargainer {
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
    fn explain_losses(&self, losses: &[Loss], now: &RequestContext, speech: &mut Speech) {
        let issues = self.best_options.len();
        let named = &losses[..losses.len().min(MOST_NAMED)];
        speech.message.reserve(80 * (named.len() + 4));
        for Loss { chosen, better, amount } in named {
            let strength = strength(*amount, issues);
            let topic =
                if issues > 1 { format!("On {}, ", self.issue(*chosen)) } else { String::new() };
            let worse = self.name(*chosen);
            let best = self.name(*better);
            let how = WORDING_BY_STRENGTH[usize::from(strength)];
            let (beside, why) = match strength {
                0 => ("beside", String::new()),
                _ => ("for me than", self.why_worse(*chosen, *better, now.speaker())),
            };
            let _ = write!(speech.message, " {topic}{worse} {how} {beside} {best}{why}.");
            speech.wishes.extend([Wish::Favours(*better), Wish::Minds(*chosen, strength)]);
        }
        let (rest, strength) = match named.last().filter(|_| losses.len() > named.len()) {
            Some(last) => ("Nothing else troubles me more.", strength(last.amount, issues)),
            None if named.len() == issues || issues == 1 => return,
            None => ("The rest suits me.", 0),
        };
        append_sentence(speech, rest);
        speech.wishes.push(Wish::MindsNoMoreThan(strength));
    }

    /// Adds what this seat makes of a few options that it has not yet spoken of. It picks those that might
    /// suit everyone, since the best agreement is often on options that are nobody's first choice.
    fn volunteer(&self, now: &RequestContext, speech: &mut Speech) {
        let decision_utility = &*self.decision_utility;
        let space = &*decision_utility.space;
        let told = told(now);
        let just_told: Vec<Term> = terms_weighed_in(speech).collect();
        let beliefs = Belief::all(now.view, space);
        let own_loss = |term: Term| {
            decision_utility.share(self.best_options[usize::from(term.issue)])
                - decision_utility.share(term)
        };
        let is_worth_telling = |term: &Term| {
            decision_utility.is_open(*term)
                && !told.0.contains(term)
                && !just_told.contains(term)
                && !beliefs.iter().any(|belief| belief.vetoed[space.cell(*term)])
                && (self.best_options[usize::from(term.issue)] != *term || now.view.is_improving)
        };
        let with_loss = |term| {
            (
                own_loss(term) + beliefs.iter().map(|belief| belief.loss(term, space)).sum::<f64>(),
                term,
            )
        };
        let mut options: Vec<(f64, Term)> =
            space.decision.terms().filter(is_worth_telling).map(with_loss).collect();
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut phrases = Vec::new();
        for (_, term) in options.into_iter().take(MOST_VOLUNTEERED) {
            let strength = strength(own_loss(term), space.issues());
            let (how, wish) = match strength {
                _ if own_loss(term) <= 0.0 => ("is as good", Wish::Favours(term)),
                0 => ("is nearly as good", Wish::Minds(term, 0)),
                _ => (WORDING_BY_STRENGTH[usize::from(strength)], Wish::Minds(term, strength)),
            };
            phrases.push(format!("{} {how}", self.full_name(term)));
            speech.wishes.push(wish);
        }
        if !phrases.is_empty() {
            append_sentence(
                speech,
                &format!("Compared with my first choice, {}.", names::list(phrases)),
            );
        }
    }

    /// Says why a proposal comes back, if it does.
    fn explain_return(&self, offer: &Outcome, now: &RequestContext, speech: &mut Speech) {
        let Some(number) = Proposed::of(now.view).first_number(offer) else { return };
        let why = if self.is_integrative() {
            "nothing else that I can accept seems better for the rest of you"
        } else {
            "it still gives me what I ask for, and you may have moved since"
        };
        append_sentence(speech, &format!("This is proposal {number} again, because {why}."));
    }

    pub(super) fn explain_offer(&self, offer: &Outcome, now: &RequestContext) -> Speech {
        let mut speech = Speech::default();
        self.explain_return(offer, now, &mut speech);
        let given_up =
            self.favourite.iter().flat_map(Outcome::terms).filter(|term| !offer.has(*term));
        let given_up = names::list(given_up.map(|term| self.spoken_name(term)));
        let is_human_like = self.decision_utility.profile.strategy == Strategy::HumanLike;
        let opening = match (given_up.is_empty(), is_human_like && offer.choices.len() > 1) {
            (true, _) => "This is what I would choose for myself.",
            (false, true) if self.trades() => "I keep what I need most, and you can have the rest.",
            (false, true) => "Let us meet in the middle on everything.",
            (false, false) => &format!("I give up {given_up}."),
        };
        append_sentence(&mut speech, opening);
        if offer.choices.len() <= MOST_NAMED {
            offer.terms().for_each(|term| self.praise(term, now.speaker(), &mut speech));
        }
        if self.is_integrative() {
            if !given_up.is_empty() {
                self.explain_losses(&self.losses(offer), now, &mut speech);
            }
            self.volunteer(now, &mut speech);
        }
        speech
    }

    pub(super) fn explain_approval(&self, outcome: &Outcome, now: &RequestContext) -> Speech {
        let losses = self.losses(outcome);
        let mut speech = Speech::from(match losses.is_empty() {
            true => "That is just what I wanted.",
            false if now.view.is_improving => "That is no worse for me than what we agreed.",
            false if now.demand.is_met_by(self.decision_utility.utility(outcome)) => {
                "I can live with that."
            }
            false => {
                "That is less than I hoped for, but by what you say it is best for us as a group."
            }
        });
        if let [option] = outcome.choices[..] {
            self.praise(Term { issue: 0, option }, now.speaker(), &mut speech);
        }
        if self.is_integrative() {
            if !losses.is_empty() {
                self.explain_losses(&losses, now, &mut speech);
            }
            self.volunteer(now, &mut speech);
        }
        speech
    }

    pub(super) fn explain_objection(&self, outcome: &Outcome, now: &RequestContext) -> Speech {
        let vetoed: Vec<Term> =
            outcome.terms().filter(|term| self.decision_utility.rules_out(*term)).collect();
        let mut losses = self.losses(outcome);
        losses.retain(|loss| !vetoed.contains(&loss.chosen));
        let mut speech = Speech::default();
        self.rule_out(&vetoed, now.speaker(), &mut speech);
        if vetoed.is_empty() {
            let how = if now.view.is_improving {
                "worse for me than what we agreed"
            } else {
                "too little for me"
            };
            let above_all = losses.first().filter(|_| !self.is_integrative()).map(|loss| {
                let why = self.why_worse(loss.chosen, loss.better, now.speaker());
                format!(", above all on {}{why}", self.issue(loss.chosen))
            });
            speech.message = format!("That is {how}{}.", above_all.unwrap_or_default());
        }
        if self.is_integrative() {
            self.explain_losses(&losses, now, &mut speech);
            self.volunteer(now, &mut speech);
            if !now.view.is_improving {
                self.commit(outcome, &vetoed, &losses, now, &mut speech);
            }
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
            let condition = names::list(given.iter().map(|term| self.spoken_name(*term)));
            let _ = write!(speech.message, " With {condition}, I accept the rest.");
            let accepts = amended.terms().filter(|term| !given.contains(term)).collect();
            speech.commitment = Some(Commitment { given, accepts });
        }
    }

    pub(super) fn explain_wishes(&self, now: &RequestContext) -> Speech {
        let label = |term: &Term| self.full_name(*term);
        let mut speech = Speech::from(format!(
            "I would choose {}.",
            names::list(self.best_options.iter().map(label))
        ));
        speech.wishes.extend(self.best_options.iter().copied().map(Wish::Favours));
        self.best_options
            .iter()
            .take(MOST_NAMED)
            .for_each(|term| self.praise(*term, now.speaker(), &mut speech));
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
