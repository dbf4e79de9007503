//! What there is to decide.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use tourmeet_core::{Currency, Money, Term, Unreadable, names};

use crate::OptionNames;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Decision {
    pub issues: Vec<Issue>,
    /// Of the budget and of every cost; none if there are neither.
    pub currency: Option<Currency>,
    pub budget: Option<Decimal>,
    pub max_days: Option<Decimal>,
    /// Sets of options that may not all be chosen.
    pub forbidden: Vec<Vec<Term>>,
    /// Constraints in free text. The seats are told them, but no outcome is checked against them.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unchecked: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Issue {
    pub name: String,
    pub options: Vec<Alternative>,
}

/// An option. A proposal's attributes are the sums of its options'.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Alternative {
    pub name: String,
    pub description: String,
    pub tags: Vec<String>,
    pub cost: Decimal,
    pub days: Decimal,
    pub comfort: f64,
    pub risk: f64,
}

impl Decision {
    pub fn option(&self, term: Term) -> &Alternative {
        &self.issues[usize::from(term.issue)].options[usize::from(term.option)]
    }

    pub fn issue_of(&self, term: Term) -> &str {
        &self.issues[usize::from(term.issue)].name
    }

    /// As "transport: night_train".
    pub fn label(&self, term: Term) -> String {
        format!("{}: {}", self.issue_of(term), self.option(term).name)
    }

    /// Every option of every issue, in order.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let of_issue = |(issue, of): (u16, &Issue)| {
            (0..of.options.len() as u16).map(move |option| Term { issue, option })
        };
        (0..).zip(&self.issues).flat_map(of_issue)
    }

    pub fn money(&self, amount: Decimal) -> Option<Money> {
        self.currency.map(|currency| Money::new(amount.normalize(), currency))
    }

    /// The option that `typed` names, alone or as `issue: option`.
    pub fn term(&self, typed: &str) -> Result<Term, Unreadable> {
        OptionNames::new(self).term(typed, self)
    }

    /// The standard spelling of an option or a tag, and the options that it stands for.
    #[doc(hidden)]
    pub fn option_or_tag(&self, typed: &str) -> Result<(String, Vec<Term>), Unreadable> {
        OptionNames::new(self).option_or_tag(typed, self)
    }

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
        budget.into_iter().chain(days).chain(forbidden).chain(unchecked).collect()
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
