//! Reads `require`, of the group or of one person, and a profile's `cares`.

use std::collections::BTreeMap;

use tourmeet_core::{Term, Unreadable, names};
use tourmeet_decision::{Attribute, AttributeKind, AttributeValue, Decision, Requirement};
use tourmeet_document::Field;

use super::attributes::why_not_numbers;

const LARGEST_WEIGHT: f64 = 100.0;
/// The ways to begin a limit that is written as text, each with whether it is an upper limit.
const LIMIT_WORDS: [(&str, bool); 8] = [
    ("<=", true),
    ("≤", true),
    ("at most", true),
    ("max", true),
    (">=", false),
    ("≥", false),
    ("at least", false),
    ("min ", false),
];

pub(super) fn require(table: &Field, decision: &Decision) -> Vec<Requirement> {
    let pairs = table.pairs().into_iter().take_while(|_| !table.diagnostics.is_full());
    pairs.filter_map(|(key, field)| requirement(key, &field, decision)).collect()
}

/// The attribute that `key` names, and the issue that a requirement on it is for.
fn subject(key: &str, decision: &Decision) -> Result<(Attribute, u16), Unreadable> {
    let issues: Vec<&str> = decision.issues.iter().map(|issue| &*issue.name).collect();
    let with_issue = key
        .split_once(':')
        .and_then(|(issue, attribute)| Some((names::choose(issue, &issues, "").ok()?, attribute)));
    let attribute = decision.attribute(with_issue.map_or(key, |(_, attribute)| attribute))?;
    let mut found = decision.issues_with(&attribute.name);
    found.retain(|issue| with_issue.is_none_or(|(named, _)| usize::from(*issue) == named));
    match found[..] {
        [issue] => Ok((attribute, issue)),
        [] => Err(Unreadable::new(key, "names an attribute that no option of that issue has")),
        [first, ..] => Err(Unreadable::new(
            key,
            format!(
                "is an attribute of several issues, and a requirement is for one; write it like \"{}: {}\". \
             Only `budget` and `max_days` limit a total",
                issues[usize::from(first)],
                attribute.name
            ),
        )),
    }
}

fn requirement(key: &str, field: &Field, decision: &Decision) -> Option<Requirement> {
    let (attribute, issue) = subject(key, decision).map_err(|error| field.fault(error)).ok()?;
    let limit = |field: &Field, typed: &str| {
        if attribute.kind == AttributeKind::Words {
            field.fault(why_not_numbers(&attribute.name, decision));
        }
        attribute.read(typed).map_err(|error| field.fault(error)).ok()?.number()
    };
    let values = |field: Field| -> Vec<AttributeValue> {
        field
            .list()
            .iter()
            .filter_map(|item| item.read(|typed| value(typed, &attribute, decision)))
            .collect()
    };
    let mut read =
        Requirement { attribute: attribute.name.clone(), issue, ..Requirement::default() };
    let text = field.is_text().then(|| field.text()).flatten().unwrap_or_default();
    let as_limit = LIMIT_WORDS
        .iter()
        .find_map(|(words, is_upper)| Some((text.strip_prefix(words)?, *is_upper)));
    if field.is_table() {
        let table = field.table("in a requirement");
        let of_keys = |keys| table.get_any(keys).and_then(|field| limit(&field, field.text()?));
        read.at_least = of_keys(&["at_least", "min"]);
        read.at_most = of_keys(&["at_most", "max"]);
        read.one_of = table.get_any(&["is", "one_of"]).map(values).unwrap_or_default();
        read.none_of = table.get_any(&["not", "none_of"]).map(values).unwrap_or_default();
    } else if attribute.kind != AttributeKind::Quantity
        && (as_limit.is_none() || !text.contains(|c: char| c.is_ascii_digit()))
    {
        read.one_of = values(field.clone());
    } else if let Some((typed, is_upper)) = as_limit {
        *(if is_upper { &mut read.at_most } else { &mut read.at_least }) = limit(field, typed);
    } else {
        field.fault(
            "must say which way it limits; write { at_most = … }, { at_least = … } or { is = … }",
        );
    }
    notice_unknown(
        field,
        &attribute,
        issue,
        decision,
        "is ruled out, since it is not known to meet this",
    );
    let is_empty = read.at_least.or(read.at_most).is_none()
        && read.one_of.is_empty()
        && read.none_of.is_empty();
    if is_empty && !field.diagnostics.has_faults() {
        field.fault("asks for nothing; give `at_most`, `at_least`, `is` or `not`");
    }
    Some(read).filter(|_| !is_empty)
}

/// A misspelt word would silently match nothing, so it must be one that some option has.
fn value(
    typed: &str,
    attribute: &Attribute,
    decision: &Decision,
) -> Result<AttributeValue, Unreadable> {
    if attribute.kind != AttributeKind::Words {
        return attribute.read(typed);
    }
    let known = decision.terms().filter_map(|term| decision.value(term, &attribute.name));
    let mut known: Vec<String> = known.map(|value| attribute.show(&value)).collect();
    known.sort();
    known.dedup();
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    let as_spelt = known.iter().position(|word| names::plain(word) == names::plain(typed));
    let at = as_spelt.map_or_else(
        || names::choose(typed, &known, &format!("the {} of any option", attribute.name)),
        Ok,
    )?;
    Ok(AttributeValue::Words(known[at].into()))
}

fn notice_unknown(
    field: &Field,
    attribute: &Attribute,
    issue: u16,
    decision: &Decision,
    consequence: &str,
) {
    let lacks_it =
        |term: &Term| term.issue == issue && decision.value(*term, &attribute.name).is_none();
    let lacking: Vec<&str> =
        decision.terms().filter(lacks_it).map(|term| &*decision.option(term).name).collect();
    if !lacking.is_empty() {
        let which = if lacking.len() == 1 { "that option" } else { "each of those" };
        let lacking = names::list(lacking);
        field.notice(format!(
            "is unknown for {}, so {which} {consequence}",
            names::shorten(&lacking, 200)
        ));
    }
}

pub(super) fn cares(table: &Field, decision: &Decision) -> BTreeMap<String, f64> {
    let mut cares = BTreeMap::new();
    for (key, field) in table.pairs().into_iter().take_while(|_| !table.diagnostics.is_full()) {
        let with_word = key.split_once(':').filter(|_| decision.attribute(key).is_err());
        let named = decision.attribute(with_word.map_or(key, |(attribute, _)| attribute));
        let Ok(attribute) = named.map_err(|error| field.fault(error)) else { continue };
        let weights = match with_word {
            Some((_, word)) => vec![(Some(word), field.clone())],
            None if field.is_table() => {
                field.pairs().into_iter().map(|(word, field)| (Some(word), field)).collect()
            }
            None => vec![(None, field.clone())],
        };
        for (word, field) in weights {
            let key = key_of_care(&attribute, word, decision).map_err(|why| field.fault(why)).ok();
            let weight = field.number(-LARGEST_WEIGHT..=LARGEST_WEIGHT);
            if key.zip(weight).is_some_and(|(key, weight)| cares.insert(key, weight).is_some()) {
                field.fault("is given twice; keep one");
            }
        }
        for issue in decision.issues_with(&attribute.name) {
            notice_unknown(&field, &attribute, issue, decision, "counts as average in it");
        }
    }
    cares
}

fn key_of_care(
    attribute: &Attribute,
    word: Option<&str>,
    decision: &Decision,
) -> Result<String, String> {
    let name = &attribute.name;
    match (word, attribute.kind == AttributeKind::Words) {
        (None, false) => Ok(name.clone()),
        (Some(_), false) => Err("takes one weight, which is negative if less is better".into()),
        (Some(word), true) => Ok(format!(
            "{name}: {}",
            attribute.show(&value(word, attribute, decision).map_err(|error| error.0)?)
        )),
        (None, true) => {
            let example = decision
                .terms()
                .find_map(|term| decision.value(term, name))
                .map(|one| attribute.show(&one));
            Err(format!(
                "{}. If its values are words, weigh each, as in {{ \"{}\" = 0.5 }}",
                why_not_numbers(name, decision),
                example.unwrap_or_default()
            ))
        }
    }
}
