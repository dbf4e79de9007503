//! Decisions, as a model reads and writes them.

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_bargaining::Ledger;
use tourmeet_core::chat::Completion;
use tourmeet_core::{Cause, Fault, Proposal, Reply, Term, View, names};
use tourmeet_decision::{AttributeKind, Decision, Issue, Outcome};
use tourmeet_subject::Offer;
use tourmeet_utility::{DecisionUtility, cared_for};

use super::extract::{field, object_with, text_of};
use super::schema::{object, one_of};
use super::subject::{OTHER_KIND, ProposalRequest, Subject};

const REPLY_KEY: &str = "choices";
const MOST_MENDS: usize = 6;
/// An option that follows one of these is being turned down, and not offered.
const WORDS_THAT_DECLINE: [&str; 5] =
    [" instead of", " in place of", " rather than", " over", " not"];

/// The [`Subject`] of a meeting that makes a decision.
pub struct Choice(pub Arc<Decision>);

impl Choice {
    /// A profile in words, for a model that plays its owner.
    pub fn priorities(decision_utility: &DecisionUtility) -> String {
        let decision = &decision_utility.space.decision;
        let mut issues: Vec<(f64, String)> = Vec::new();
        for (issue, of) in (0..).zip(&decision.issues) {
            let mut terms: Vec<Term> = decision
                .terms()
                .filter(|t| t.issue == issue && decision_utility.is_open(*t))
                .collect();
            terms.sort_by(|a, b| decision_utility.share(*b).total_cmp(&decision_utility.share(*a)));
            let span = terms
                .first()
                .zip(terms.last())
                .map_or(0.0, |(a, b)| decision_utility.share(*a) - decision_utility.share(*b));
            let ranked: Vec<&str> =
                terms.iter().map(|term| &*decision.option(*term).name).collect();
            issues.extend(
                (span > 0.0).then(|| (span, format!("{} ({})", of.name, ranked.join(", then ")))),
            );
        }
        issues.sort_by(|a, b| b.0.total_cmp(&a.0));
        let issues: Vec<String> = issues.into_iter().map(|(_, line)| line).collect();
        let vetoed =
            names::list(decision.terms().filter(|term| decision_utility.rules_out(*term)).map(
                |term| format!("{} as the {}", decision.option(term).name, decision.issue_of(term)),
            ));
        let profile = &decision_utility.profile;
        let mut cares: Vec<(&String, &f64)> =
            profile.cares.iter().filter(|(_, weight)| **weight != 0.0).collect();
        cares.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let cares: Vec<String> = cares
            .into_iter()
            .filter_map(|(key, weight)| care(key, *weight > 0.0, decision))
            .collect();
        let required = names::list(profile.require.iter().map(|one| one.describe(decision)));
        let sentences = [
            (!cares.is_empty())
                .then(|| format!("You care about these, the first most: {}.", cares.join("; "))),
            (!required.is_empty()).then(|| format!("You require {required}.")),
            (!issues.is_empty()).then(|| {
                format!(
                    "From what matters most to least, each with its best option first: {}.",
                    issues.join("; ")
                )
            }),
            (!vetoed.is_empty()).then(|| format!("You never accept {vetoed}.")),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn option(&self, term: Term) -> String {
        let option = self.0.option(term);
        let facts = [
            Some(names::one_line(&option.description)),
            self.0.money(option.cost).filter(|cost| !cost.is_zero()).map(|cost| cost.to_string()),
            (!option.days.is_zero()).then(|| format!("{} days", option.days)),
            (option.comfort != 0.0).then(|| format!("comfort {}", option.comfort)),
            (option.risk != 0.0).then(|| format!("risk {}", option.risk)),
            Some(option.tags.join(", ")),
        ];
        let facts: Vec<String> = facts
            .into_iter()
            .flatten()
            .filter(|fact| !fact.is_empty())
            .chain(self.0.facts(term))
            .collect();
        if facts.is_empty() {
            option.name.clone()
        } else {
            format!("{} ({})", option.name, facts.join("; "))
        }
    }
}

/// One key of `cares` in words, as in "rent (less is better)".
fn care(key: &str, is_liked: bool, decision: &Decision) -> Option<String> {
    let (attribute, word) = cared_for(key, decision)?;
    let better = match (word, attribute.kind == AttributeKind::YesOrNo, is_liked) {
        (Some(word), _, true) => word.to_owned(),
        (Some(word), _, false) => format!("anything but {word}"),
        (None, true, _) => if is_liked { "yes" } else { "no" }.into(),
        (None, false, _) => if is_liked { "more" } else { "less" }.into(),
    };
    Some(format!("{} ({better} is better)", attribute.name))
}

impl Subject for Choice {
    type Proposal = Offer;

    fn template(&self) -> &'static str {
        "decide.j2"
    }

    fn constraints(&self) -> Vec<String> {
        self.0.describe()
    }

    fn describe(&self, offer: &Offer) -> String {
        let Some(outcome) = offer.as_outcome() else { return OTHER_KIND.into() };
        let total = outcome.total_cost(&self.0).map(|total| format!("\nTotal: {total}"));
        let facts = outcome
            .terms()
            .map(|term| (term, self.0.facts(term)))
            .filter(|(_, all)| !all.is_empty());
        let facts = facts
            .map(|(term, all)| format!("\n{} has {}", self.0.option(term).name, all.join("; ")));
        outcome.describe(&self.0) + &facts.collect::<String>() + &total.unwrap_or_default()
    }

    fn difference(&self, current: &Offer, proposed: &Offer) -> String {
        let Some((current, proposed)) = current.as_outcome().zip(proposed.as_outcome()) else {
            return OTHER_KIND.into();
        };
        proposed.difference(current, &self.0)
    }

    fn background_facts(&self) -> Value {
        json!({"places": []})
    }

    fn guidance(&self, _: &ProposalRequest) -> Value {
        json!({"issues": self.0.issues.iter().map(|issue| &*issue.name).collect::<Value>()})
    }

    fn schema(&self, _: &ProposalRequest) -> Value {
        let issues =
            self.0.issues.iter().map(|issue| {
                (&*issue.name, one_of(issue.options.iter().map(|option| &*option.name)))
            });
        object(vec![(REPLY_KEY, object(issues.collect()))])
    }

    fn read(
        &self,
        reply: &Completion,
        _: &ProposalRequest,
    ) -> Result<tourmeet_core::Outcome<Offer>, Fault> {
        let reply = &object_with(reply, REPLY_KEY)?;
        let malformed = |why: String| Fault::new(Cause::Malformed, why);
        let chosen = field(reply, REPLY_KEY).and_then(Value::as_object);
        let chosen = chosen.ok_or_else(|| {
            malformed("\"choices\" must be an object, with a key for each issue.".into())
        })?;
        let choose = |issue: &Issue| {
            issue.choose(&text_of(chosen, &issue.name)).map_err(|error| malformed(error.0))
        };
        let choices = self.0.issues.iter().map(choose).collect::<Result<_, _>>()?;
        Ok(tourmeet_core::Outcome::Reply(Reply::Propose(Offer::Decision(Outcome { choices }))))
    }

    fn parts(&self, offer: &Offer) -> Vec<String> {
        offer
            .as_outcome()
            .into_iter()
            .flat_map(Outcome::terms)
            .map(|term| self.0.label(term))
            .collect()
    }

    fn named_but_absent(&self, words: &str, offer: &Offer) -> Vec<String> {
        let spaced = |text: &str| {
            format!(
                " {} ",
                names::one_line(&names::plain(text).replace(|c: char| !c.is_alphanumeric(), " "))
            )
        };
        let words = spaced(words);
        let absent = self
            .0
            .terms()
            .filter(|term| offer.as_outcome().is_some_and(|outcome| !outcome.has(*term)));
        let named = absent.filter(|term| {
            let name = spaced(&self.0.option(*term).name);
            let mut before = words.match_indices(&name).map(|(at, _)| &words[..at]);
            before.any(|before| !WORDS_THAT_DECLINE.iter().any(|phrase| before.ends_with(phrase)))
        });
        named.map(|term| self.0.label(term)).collect()
    }

    fn mends(&self, offer: &Offer) -> Vec<String> {
        let decision = &self.0;
        let invalid = offer.as_outcome().filter(|outcome| !outcome.violations(decision).is_empty());
        let mend = |new: Term| {
            let mut changed = invalid?.clone();
            let old = Term { option: *changed.choices.get(usize::from(new.issue))?, ..new };
            changed.set(new);
            let [old, new] = [old, new].map(|term| &decision.option(term).name);
            changed.violations(decision).is_empty().then(|| format!("{new} instead of {old}"))
        };
        decision.terms().filter_map(mend).take(MOST_MENDS).collect()
    }

    fn issues(&self) -> Vec<String> {
        let line = |(at, issue): (u16, &Issue)| {
            let options = (0..issue.options.len() as u16)
                .map(|option| self.option(Term { issue: at, option }));
            format!("{}: {}", issue.name, options.collect::<Vec<_>>().join(", "))
        };
        (0..).zip(&self.0.issues).map(line).collect()
    }

    fn ledger(&self, view: &View<Offer>) -> Vec<String> {
        Ledger::of(view).lines(&self.0, view)
    }

    fn terms(&self) -> Vec<(Term, String)> {
        self.0.terms().map(|term| (term, self.0.label(term))).collect()
    }
}
