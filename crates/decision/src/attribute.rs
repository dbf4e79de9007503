//! The facts by which options are compared, such as a flat's rent or its number of rooms.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use tourmeet_core::{Term, Unreadable, names};

use crate::Decision;

/// Words that end like this describe an option, as "furnished" does. Others name what it has.
const ADJECTIVE_ENDINGS: [&str; 5] = ["ed", "ble", "friendly", "ic", "quiet"];
/// Words that end like this take no article, as "parking" does not.
const UNCOUNTED_ENDINGS: [&str; 6] = ["ing", "fi", "ss", "storage", "internet", "breakfast"];

/// One thing that is known of several options. It is a column of their spreadsheet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    /// Its heading, without any unit.
    pub name: String,
    /// What kind of values it has.
    pub kind: AttributeKind,
    /// The unit of its numbers, such as "EUR/month" or "min". It is empty if they have none.
    pub unit: String,
}

/// What kind of values an attribute has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttributeKind {
    /// Numbers, amounts of money or durations.
    Quantity,
    /// Yes, which is held as the number 1, or no, which is 0.
    YesOrNo,
    /// Anything else.
    Words,
}

/// One option's value for one attribute.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttributeValue {
    /// A quantity in the attribute's unit, or a yes or a no.
    Number(Decimal),
    /// Text, as it was typed.
    Words(String),
}

impl AttributeValue {
    /// The number, unless these are words.
    pub fn number(&self) -> Option<Decimal> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Whether two values are the same, in any letter case.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Words(ours), Self::Words(theirs)) => names::plain(ours) == names::plain(theirs),
            _ => self == other,
        }
    }
}

impl Attribute {
    /// A value with its unit, as in "1200 EUR" or "yes".
    pub fn show(&self, value: &AttributeValue) -> String {
        match (value, self.kind) {
            (AttributeValue::Words(words), _) => words.clone(),
            (AttributeValue::Number(flag), AttributeKind::YesOrNo) => {
                if flag.is_zero() { "no" } else { "yes" }.into()
            }
            (AttributeValue::Number(number), _) => self.with_unit(&number.normalize().to_string()),
        }
    }

    /// Like [`Self::show`], in a form that reads back as the same value. Three decimals get a fourth,
    /// since they could otherwise be taken for thousands.
    pub fn write(&self, value: &AttributeValue) -> String {
        match value.number().map(|number| number.normalize()).filter(|number| number.scale() == 3) {
            Some(number) => self.with_unit(&format!("{number}0")),
            None => self.show(value),
        }
    }

    fn with_unit(&self, number: &str) -> String {
        let gap = if self.unit.starts_with(char::is_alphabetic) { " " } else { "" };
        format!("{number}{gap}{}", self.unit)
    }

    /// Its name in a sentence by `speaker`. To Mum, `commute_mum` is just the commute.
    pub fn spoken_by(&self, speaker: &str) -> String {
        let words: Vec<&str> =
            self.name.split(['_', ' ']).filter(|word| !word.is_empty()).collect();
        let own: Vec<String> = speaker.split(' ').map(names::squash).collect();
        let is_own = |word: &&str| own.contains(&names::squash(word.trim_end_matches("'s")));
        let others: Vec<&str> = words.iter().copied().filter(|word| !is_own(word)).collect();
        let in_lower_case = |word: &&str| {
            let is_abbreviation = word.chars().skip(1).any(char::is_uppercase);
            if is_abbreviation { (*word).to_owned() } else { word.to_lowercase() }
        };
        let spoken = if others.is_empty() { &words } else { &others };
        spoken.iter().map(in_lower_case).collect::<Vec<_>>().join(" ")
    }

    /// What `speaker` would say of an option with this value, as in "its rent is 1200 EUR", "it has 3
    /// rooms" or "it is not furnished".
    pub fn fact(&self, value: Option<&AttributeValue>, speaker: &str) -> String {
        let name = self.spoken_by(speaker);
        let is_adjective = ADJECTIVE_ENDINGS.iter().any(|ending| name.ends_with(ending));
        let is_plural = name.ends_with('s') && !name.ends_with("ss");
        let is_uncounted = UNCOUNTED_ENDINGS.iter().any(|ending| name.ends_with(ending));
        let Some(value) = value else { return format!("nothing is known of its {name}") };
        let shown = self.show(value);
        match (self.kind, shown == "yes") {
            (AttributeKind::YesOrNo, true) if is_adjective => format!("it is {name}"),
            (AttributeKind::YesOrNo, false) if is_adjective => format!("it is not {name}"),
            (AttributeKind::YesOrNo, true) if is_plural || is_uncounted => format!("it has {name}"),
            (AttributeKind::YesOrNo, true) if name.starts_with(['a', 'e', 'i', 'o']) => {
                format!("it has an {name}")
            }
            (AttributeKind::YesOrNo, true) => format!("it has a {name}"),
            (AttributeKind::YesOrNo, false) => format!("it has no {name}"),
            (AttributeKind::Quantity, _) if is_plural && self.unit.is_empty() => {
                let noun = if shown == "1" { &name[..name.len() - 1] } else { &name };
                format!("it has {shown} {noun}")
            }
            _ => format!("its {name} {} {shown}", if is_plural { "are" } else { "is" }),
        }
    }
}

impl Decision {
    /// The attributes, and then those of `cost`, `days`, `comfort` and `risk` that any option has.
    pub fn all_attributes(&self) -> Vec<Attribute> {
        let currency = self.currency.map(|currency| currency.to_string()).unwrap_or_default();
        let built_in = [("cost", &*currency), ("days", ""), ("comfort", ""), ("risk", "")];
        let is_used = |(name, _): &(&str, &str)| {
            self.attributes.iter().all(|attribute| attribute.name != *name)
                && self.terms().any(|term| self.built_in(term, name).is_some_and(|n| !n.is_zero()))
        };
        let attribute = |(name, unit): (&str, &str)| Attribute {
            name: name.into(),
            kind: AttributeKind::Quantity,
            unit: unit.into(),
        };
        let built_in = built_in.into_iter().filter(is_used).map(attribute);
        self.attributes.iter().cloned().chain(built_in).collect()
    }

    /// The attribute that `typed` names.
    pub fn attribute(&self, typed: &str) -> Result<Attribute, Unreadable> {
        let mut all = self.all_attributes();
        if all.is_empty() {
            return Err(Unreadable::new(typed, "is not an attribute, since no option has any"));
        }
        let known: Vec<&str> = all.iter().map(|attribute| &*attribute.name).collect();
        let without_unit = crate::split_heading(typed).0;
        let at = names::choose(typed, &known, "an attribute")
            .or_else(|error| names::choose(without_unit, &known, "").map_err(|_| error))?;
        Ok(all.swap_remove(at))
    }

    /// An option's value for the attribute of this exact name, or none if it is unknown.
    pub fn value(&self, term: Term, attribute: &str) -> Option<AttributeValue> {
        if self.attributes.iter().any(|own| own.name == attribute) {
            self.option(term).attributes.get(attribute).cloned()
        } else {
            self.built_in(term, attribute).map(AttributeValue::Number)
        }
    }

    /// The positions of the issues in which some option has a value for an attribute.
    pub fn issues_with(&self, attribute: &str) -> Vec<u16> {
        let is_own = self.attributes.iter().any(|own| own.name == attribute);
        let has_it = |term: &Term| {
            let zero = AttributeValue::Number(Decimal::ZERO);
            self.value(*term, attribute).is_some_and(|value| is_own || value != zero)
        };
        let mut issues: Vec<u16> = self.terms().filter(has_it).map(|term| term.issue).collect();
        issues.dedup();
        issues
    }

    fn built_in(&self, term: Term, name: &str) -> Option<Decimal> {
        let option = self.option(term);
        match name {
            "cost" => Some(option.cost),
            "days" => Some(option.days),
            "comfort" => option.comfort.try_into().ok(),
            "risk" => option.risk.try_into().ok(),
            _ => None,
        }
    }
}
