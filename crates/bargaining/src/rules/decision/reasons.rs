//! The facts behind a rule-based seat's likes and vetoes in a decision, as phrases.

use std::collections::BTreeSet;

use tourmeet_core::{Speech, Term, Wish, names};
use tourmeet_decision::Attribute;
use tourmeet_utility::Ground;

use super::DecisionBargainer;
use crate::rules::speech::append_sentence;

/// The most attributes that are given as the reason for one thing.
const MOST_FACTS: usize = 2;

impl DecisionBargainer {
    pub(super) fn name(&self, term: Term) -> &str {
        &self.decision_utility.space.decision.option(term).name
    }

    pub(super) fn spoken_name(&self, term: Term) -> String {
        self.decision_utility.space.decision.spoken_name(term)
    }

    pub(super) fn issue(&self, term: Term) -> &str {
        self.decision_utility.space.decision.issue_of(term)
    }

    /// An option's name, with its issue if there are several.
    pub(super) fn full_name(&self, term: Term) -> String {
        match self.decision_utility.space.issues() {
            1 => self.name(term).into(),
            _ => format!("{} for {}", self.name(term), self.issue(term)),
        }
    }

    fn fact(&self, attribute: &Attribute, term: Term, speaker: &str) -> String {
        attribute.fact(
            self.decision_utility.space.decision.value(term, &attribute.name).as_ref(),
            speaker,
        )
    }

    /// Why `better` is above `worse`, as in ": its rent is 1400 EUR (Oak Road: 950 EUR)". It is empty if
    /// this seat just likes it more.
    pub(super) fn why_worse(&self, worse: Term, better: Term, speaker: &str) -> String {
        let decision = &self.decision_utility.space.decision;
        let grounds = self.decision_utility.grounds(worse, better);
        let compared = |attribute: &Attribute| {
            let theirs = decision.value(better, &attribute.name);
            let theirs = theirs.map_or("unknown".into(), |value| attribute.show(&value));
            format!("{} ({}: {theirs})", self.fact(attribute, worse, speaker), self.name(better))
        };
        match grounds.first() {
            Some(Ground::Cost) => ": it is dearer".into(),
            Some(Ground::Comfort) => ": it is less comfortable".into(),
            Some(Ground::Risk) => ": it is riskier".into(),
            Some(Ground::Attribute(_)) => {
                format!(": {}", names::list(attributes(grounds).map(compared)))
            }
            Some(Ground::Liking) | None => String::new(),
        }
    }

    /// Adds the attributes that speak for an option, other than those that this seat holds against it.
    pub(super) fn praise(&self, term: Term, speaker: &str, speech: &mut Speech) {
        let best = self.best_options.iter().find(|best| best.issue == term.issue);
        let grounds = best.map(|best| self.decision_utility.grounds(term, *best));
        let faults: Vec<&Attribute> = attributes(grounds.unwrap_or_default()).collect();
        let merits =
            attributes(self.decision_utility.merits(term)).filter(|merit| !faults.contains(merit));
        let facts = names::list(merits.map(|attribute| self.fact(attribute, term, speaker)));
        if !facts.is_empty() {
            append_sentence(
                speech,
                &format!("What I like about {} is that {facts}.", self.name(term)),
            );
        }
    }

    /// Adds that this seat rules some options out. Everyone knows the attributes, so a requirement that
    /// is said aloud also tells them the other options that fail it.
    pub(super) fn rule_out(&self, vetoed: &[Term], speaker: &str, speech: &mut Speech) {
        let decision = &self.decision_utility.space.decision;
        let mut by_name = Vec::new();
        for term in vetoed {
            let require = &self.decision_utility.profile.require;
            let Some(unmet) = require.iter().find(|one| one.rules_out(*term, decision)) else {
                by_name.push(self.spoken_name(*term));
                speech.wishes.push(Wish::RulesOut(*term));
                continue;
            };
            let why = unmet.objection(*term, decision, speaker);
            append_sentence(speech, &format!("I rule out {}: {why}.", self.name(*term)));
            speech.wishes.extend(
                decision
                    .terms()
                    .filter(|term| unmet.rules_out(*term, decision))
                    .map(Wish::RulesOut),
            );
        }
        if !by_name.is_empty() {
            append_sentence(speech, &format!("I rule out {}.", names::list(by_name)));
        }
    }
}

/// The first few attributes among some grounds.
fn attributes(grounds: Vec<&Ground>) -> impl Iterator<Item = &Attribute> {
    let all = grounds.into_iter().filter_map(|ground| {
        if let Ground::Attribute(attribute) = ground { Some(attribute) } else { None }
    });
    let mut seen = BTreeSet::new();
    all.filter(move |attribute| seen.insert(&attribute.name)).take(MOST_FACTS)
}
