//! What there is to decide.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use tourmeet_core::{Currency, Money, Term, Unreadable, names};

use crate::{Attribute, AttributeValue, Requirement};

/// The issues of a household decision, and the hard constraints on their options.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Decision {
    /// An outcome chooses one option for each of these.
    pub issues: Vec<Issue>,
    /// The currency of the budget and of every cost, or none if there are neither.
    pub currency: Option<Currency>,
    /// The most that the chosen options may cost together.
    pub budget: Option<Decimal>,
    /// The most days that the chosen options may take together.
    pub max_days: Option<Decimal>,
    /// Sets of options that may not all be chosen.
    pub forbidden: Vec<Vec<Term>>,
    /// Constraints in free text. The seats are told them, but no outcome is checked against them.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unchecked: String,
    /// The attributes that its options have, besides their cost, days, comfort and risk.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub attributes: Vec<Attribute>,
    /// What the chosen options must be like.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub require: Vec<Requirement>,
}

/// One question to settle, such as how to travel.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Issue {
    /// The name as the scenario spells it.
    pub name: String,
    /// The possible answers, of which an outcome chooses exactly one.
    pub options: Vec<Alternative>,
}

/// One option of an issue. An outcome's cost, days, comfort and risk are the sums of its options'.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Alternative {
    /// The name as the scenario spells it.
    pub name: String,
    /// Free text that is shown to the participants.
    pub description: String,
    /// Words by which a profile can like or veto several options at once.
    pub tags: Vec<String>,
    /// The cost, in the decision's currency.
    pub cost: Decimal,
    /// The days that it takes, which count towards `max_days`.
    pub days: Decimal,
    /// How comfortable it is. A profile weighs this by its `comfort`.
    pub comfort: f64,
    /// How risky it is. A profile weighs this by its `risk_aversion`.
    pub risk: f64,
    /// Its value for each attribute, by name. One that is unknown is left out.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[doc(hidden)]
    pub attributes: BTreeMap<String, AttributeValue>,
}

impl Decision {
    /// The option that `term` refers to. Panics if this decision has no such option.
    pub fn option(&self, term: Term) -> &Alternative {
        &self.issues[usize::from(term.issue)].options[usize::from(term.option)]
    }

    /// The name of the issue that `term` belongs to.
    pub fn issue_of(&self, term: Term) -> &str {
        &self.issues[usize::from(term.issue)].name
    }

    /// The issue and the option together, as in "transport: night_train".
    pub fn label(&self, term: Term) -> String {
        format!("{}: {}", self.issue_of(term), self.option(term).name)
    }

    /// An option's name in a sentence. If another issue has an option of that name, it is as in "none for
    /// Radio".
    #[doc(hidden)]
    pub fn spoken_name(&self, term: Term) -> String {
        let name = &self.option(term).name;
        let is_shared = self.terms().any(|other| other != term && self.option(other).name == *name);
        if is_shared { format!("{name} for {}", self.issue_of(term)) } else { name.clone() }
    }

    /// Every option of every issue, in order.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let of_issue = |(issue, of): (u16, &Issue)| {
            (0..of.options.len() as u16).map(move |option| Term { issue, option })
        };
        (0..).zip(&self.issues).flat_map(of_issue)
    }

    /// `amount` in this decision's currency, or none if it has no currency.
    pub fn money(&self, amount: Decimal) -> Option<Money> {
        self.currency.map(|currency| Money::new(amount.normalize(), currency))
    }

    /// The budget with its currency, if there is one.
    pub fn budget_as_money(&self) -> Option<Money> {
        self.money(self.budget?)
    }

    /// Each hard constraint as a phrase, for people and for prompts.
    pub fn describe(&self) -> Vec<String> {
        let budget = self.budget_as_money().map(|budget| format!("at most {budget} in all"));
        let days = self.max_days.map(|days| format!("at most {days} days"));
        let forbidden =
            self.forbidden.iter().map(|terms| format!("never {}", self.together(terms)));
        let unchecked = (!self.unchecked.is_empty())
            .then(|| format!("{} (not checked automatically)", self.unchecked));
        let required = self.require.iter().map(|requirement| requirement.describe(self));
        budget.into_iter().chain(days).chain(forbidden).chain(required).chain(unchecked).collect()
    }

    /// Every attribute that an option's issue has, with its value, as in "rent: 950 EUR".
    #[doc(hidden)]
    pub fn facts(&self, term: Term) -> Vec<String> {
        let options = &self.issues[usize::from(term.issue)].options;
        let fact = |attribute: &Attribute| {
            let value = self.option(term).attributes.get(&attribute.name);
            let shown = value.map_or("unknown".into(), |value| attribute.show(value));
            let is_of_issue =
                options.iter().any(|option| option.attributes.contains_key(&attribute.name));
            is_of_issue.then(|| format!("{}: {shown}", attribute.name))
        };
        self.attributes.iter().filter_map(fact).collect()
    }

    pub(crate) fn together(&self, terms: &[Term]) -> String {
        terms.iter().map(|term| &*self.option(*term).name).collect::<Vec<_>>().join(" with ")
    }
}

impl Issue {
    /// The position of the option that `typed` names.
    pub fn choose(&self, typed: &str) -> Result<u16, Unreadable> {
        let known: Vec<&str> = self.options.iter().map(|option| &*option.name).collect();
        let as_spelt = known.iter().position(|name| names::plain(name) == names::plain(typed));
        let found = as_spelt.map_or_else(
            || names::choose(typed, &known, &format!("an option of {}", self.name)),
            Ok,
        );
        found.map(|position| position as u16)
    }
}
