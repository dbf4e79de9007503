//! A condition on one attribute, which the group or one person sets.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use tourmeet_core::{Term, names};

use crate::{Attribute, AttributeKind, AttributeValue, Decision};

/// What the option that is chosen for one issue must be like.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Requirement {
    /// The attribute's exact name.
    pub attribute: String,
    /// The position of the issue.
    pub issue: u16,
    /// The lowest value that will do.
    pub at_least: Option<Decimal>,
    /// The highest value that will do.
    pub at_most: Option<Decimal>,
    /// If there are any, the value must be one of these.
    pub one_of: Vec<AttributeValue>,
    /// The value must be none of these.
    pub none_of: Vec<AttributeValue>,
}

impl Requirement {
    /// Whether an option fails it. One whose value is unknown does, since it is not known to meet it.
    pub fn rules_out(&self, term: Term, decision: &Decision) -> bool {
        let is_met_by = |value: AttributeValue| {
            let is_among =
                |values: &[AttributeValue]| values.iter().any(|one| one.is_same_as(&value));
            self.at_least.is_none_or(|least| value.number() >= Some(least))
                && self.at_most.is_none_or(|most| value.number() <= Some(most))
                && (self.one_of.is_empty() || is_among(&self.one_of))
                && !is_among(&self.none_of)
        };
        term.issue == self.issue && !decision.value(term, &self.attribute).is_some_and(is_met_by)
    }

    /// The condition alone, as in "at most 45 min" or "Centre or Harbour".
    pub fn condition(&self, attribute: &Attribute) -> String {
        let limit = |words: &str, limit: Option<Decimal>| {
            Some(format!("{words} {}", attribute.show(&AttributeValue::Number(limit?))))
        };
        let listed = |words: &str, values: &[AttributeValue]| {
            let shown: Vec<String> = values.iter().map(|value| attribute.show(value)).collect();
            (!shown.is_empty()).then(|| format!("{words}{}", shown.join(" or ")))
        };
        let parts = [
            limit("at least", self.at_least),
            limit("at most", self.at_most),
            listed("", &self.one_of),
            listed("not ", &self.none_of),
        ];
        names::list(parts.into_iter().flatten())
    }

    /// The requirement as a phrase, such as "rent: at most 1500 EUR".
    pub fn describe(&self, decision: &Decision) -> String {
        let condition = decision.attribute(&self.attribute).map(|one| self.condition(&one));
        format!("{}: {}", self.key(decision), condition.unwrap_or_default())
    }

    /// The name by which a file refers to it. It has the issue only if the attribute is in several.
    pub fn key(&self, decision: &Decision) -> String {
        match decision.issues_with(&self.attribute).len() {
            0 | 1 => self.attribute.clone(),
            _ => format!("{}: {}", decision.issues[usize::from(self.issue)].name, self.attribute),
        }
    }

    /// Why its owner, `speaker`, rules out an option, as in "its commute is 55 min, and 45 min is my
    /// limit".
    pub fn objection(&self, term: Term, decision: &Decision, speaker: &str) -> String {
        let Ok(attribute) = decision.attribute(&self.attribute) else { return String::new() };
        let value = decision.value(term, &self.attribute);
        let number = value.as_ref().and_then(AttributeValue::number);
        let need = match self.at_most.filter(|most| number > Some(*most)) {
            Some(most) => format!("{} is my limit", attribute.show(&AttributeValue::Number(most))),
            None if attribute.kind == AttributeKind::YesOrNo => "I insist on that point".into(),
            None if self.one_of.is_empty() && !self.none_of.is_empty() => {
                format!(
                    "it must be {}",
                    self.condition(&attribute).replacen("not ", "other than ", 1)
                )
            }
            None => format!("I need {}", self.condition(&attribute)),
        };
        format!("{}, and {need}", attribute.fact(value.as_ref(), speaker))
    }
}
