//! The shares of a decision's options, for a profile that has traits, likes and `cares`.

use tourmeet_core::Term;
use tourmeet_decision::{Alternative, Attribute, AttributeValue, Decision};

use crate::decision_utility::named;
use crate::{Profile, Space};

/// A reason for which someone prefers one option to another.
#[derive(Debug, Clone, PartialEq)]
pub enum Ground {
    /// Their `economy`.
    Cost,
    /// Their `comfort`.
    Comfort,
    /// Their `risk_aversion`.
    Risk,
    /// An attribute in their `cares`.
    Attribute(Attribute),
    /// Their `likes`.
    Liking,
}

/// What one ground gives to each cell of a space, before the sum of them all is scaled.
#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub ground: Ground,
    pub shares: Vec<f64>,
}

pub(crate) fn parts(profile: &Profile, space: &Space) -> Vec<Part> {
    let decision = &space.decision;
    let part = |ground, weight: f64, values: Vec<f64>| {
        let shares = from_0_to_1(values, space).into_iter().map(|share| weight * share).collect();
        Part { ground, shares }
    };
    let each = |of: fn(&Alternative) -> f64| {
        decision.terms().map(|term| of(decision.option(term))).collect()
    };
    let mut parts = vec![
        part(
            Ground::Cost,
            profile.economy,
            each(|option| -f64::try_from(option.cost).unwrap_or_default()),
        ),
        part(Ground::Comfort, profile.comfort, each(|option| option.comfort)),
        part(Ground::Risk, profile.risk_aversion, each(|option| -option.risk)),
    ];
    for (key, weight) in &profile.cares {
        let Some((attribute, word)) = cared_for(key, decision) else { continue };
        let values =
            values_of(&attribute, word, space).into_iter().map(|value| value * weight.signum());
        parts.push(part(Ground::Attribute(attribute), weight.abs(), values.collect()));
    }
    let mut likings = vec![0.0; space.cells()];
    for (name, bonus) in &profile.likes {
        named(space, name).into_iter().for_each(|term| likings[space.cell(term)] += bonus);
    }
    parts.push(Part { ground: Ground::Liking, shares: likings });
    parts
}

/// The attribute that a key of `cares` names and, if the key is like "area: Centre", the word.
pub fn cared_for<'a>(key: &'a str, decision: &Decision) -> Option<(Attribute, Option<&'a str>)> {
    let word_after = |attribute: &Attribute| key.strip_prefix(&attribute.name)?.strip_prefix(": ");
    let all = decision.all_attributes();
    let attribute = (all.iter().find(|attribute| attribute.name == key))
        .or_else(|| all.iter().find(|attribute| word_after(attribute).is_some()))?;
    Some((attribute.clone(), word_after(attribute)))
}

/// Each option's number or, with `word`, whether it has that word. An unknown value counts as the mean of
/// the known ones in its issue, so that it neither helps nor harms its option.
fn values_of(attribute: &Attribute, word: Option<&str>, space: &Space) -> Vec<f64> {
    let word = word.map(|word| AttributeValue::Words(word.into()));
    let value = |term: Term| {
        let value = space.decision.value(term, &attribute.name)?;
        match &word {
            Some(word) => Some(f64::from(value.is_same_as(word))),
            None => value.number()?.try_into().ok(),
        }
    };
    let known: Vec<Option<f64>> = space.decision.terms().map(value).collect();
    let of_issue = |issue: usize| {
        let values = &known[space.cells_of(issue)];
        let mean =
            values.iter().flatten().sum::<f64>() / values.iter().flatten().count().max(1) as f64;
        values.iter().map(move |value| value.unwrap_or(mean))
    };
    (0..space.issues()).flat_map(of_issue).collect()
}

/// Each option's share of the utility.
pub(crate) fn by_traits(parts: &[Part], space: &Space) -> Vec<f64> {
    let sum = |cell: usize| parts.iter().map(|part| part.shares[cell]).sum();
    let shares = from_0_to_1((0..space.cells()).map(sum).collect(), space);
    // Someone to whom all outcomes are alike is content with any.
    if shares.iter().all(|share| *share == 0.0) {
        vec![1.0 / space.issues() as f64; space.cells()]
    } else {
        shares
    }
}

/// Shifts and scales a table so that the worst outcome adds up to 0 and the best to 1.
fn from_0_to_1(mut table: Vec<f64>, space: &Space) -> Vec<f64> {
    let mut span = 0.0;
    for issue in 0..space.issues() {
        let cells = &mut table[space.cells_of(issue)];
        let least = cells.iter().copied().fold(f64::INFINITY, f64::min);
        cells.iter_mut().for_each(|cell| *cell -= least);
        span += cells.iter().copied().fold(0.0, f64::max);
    }
    table.into_iter().map(|cell| if span > 0.0 { cell / span } else { 0.0 }).collect()
}
