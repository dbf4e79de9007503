//! Fitting any JSON Schema to what a provider accepts.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};
use tourmeet_core::chat::StandIn;

/// OpenAI's limit on the number of values in all of a schema's enums together.
const MOST_CHOICES: usize = 1_000;
/// A limit on the characters in those values. OpenAI's is 120,000, but that includes the names of
/// the properties.
const MOST_CHARACTERS: usize = 100_000;
/// OpenAI lets an enum of over `LONG_ENUM` values have only so many characters.
const LONG_ENUM: usize = 250;
const MOST_CHARACTERS_IN_A_LONG_ENUM: usize = 15_000;

/// What is sent for the empty string, which Gemini refuses in an enum.
const EMPTY_STAND_IN: &str = "none";

/// Calls `visit` with every schema in `schema`, and the name of the nearest property above it. An
/// object is visited after its properties, so `visit` may rename them.
fn walk(schema: &mut Value, property: &str, visit: &mut impl FnMut(&mut Map<String, Value>, &str)) {
    let Value::Object(object) = schema else { return };
    for (keyword, value) in object.iter_mut() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                properties.iter_mut().for_each(|(name, inner)| walk(inner, name, visit));
            }
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(branches)) => {
                branches.iter_mut().for_each(|branch| walk(branch, property, visit));
            }
            ("items", items) => walk(items, property, visit),
            _ => {}
        }
    }
    visit(object, property);
}

/// Takes some keywords out of a schema. A property that happens to have such a name stays.
pub(crate) fn drop_keywords(schema: &mut Value, keywords: &[&str]) {
    walk(schema, "", &mut |object, _| object.retain(|key, _| !keywords.contains(&key.as_str())));
}

/// Makes the enums and the names of properties acceptable to every hosted provider, since a
/// router such as OpenRouter may pass one provider's request to another.
pub(crate) fn fit_names(schema: &mut Value) -> Vec<StandIn> {
    drop_largest_enums(schema);
    let mut any_is_refused = false;
    for_each_name(schema, &mut |_, name| any_is_refused |= is_refused(name));
    if !any_is_refused {
        return Vec::new();
    }
    let mut taken = BTreeSet::new();
    for_each_name(schema, &mut |property, name| {
        taken.insert((property.map(String::from), name.to_lowercase()));
    });
    let mut sent_for = BTreeMap::new();
    for_each_name(schema, &mut |property, name| {
        if is_refused(name) {
            let property = property.map(String::from);
            let sent = sent_for.entry((property.clone(), name.clone())).or_insert_with(|| {
                first_unused(&lookalike(name), |word| {
                    taken.insert((property.clone(), word.to_lowercase()))
                })
            });
            name.clone_from(sent);
        }
    });
    let stand_in = |((property, meant), sent)| StandIn { property, sent, meant };
    sent_for.into_iter().map(stand_in).collect()
}

/// Replaces the largest enums with their plain types until the rest are within OpenAI's limits.
/// This is safe because the code that reads the reply checks every value anyway.
fn drop_largest_enums(schema: &mut Value) {
    let mut sizes = Vec::new();
    walk(schema, "", &mut |object, _| {
        if let Some(Value::Array(choices)) = object.get("enum") {
            let characters: usize = choices.iter().filter_map(Value::as_str).map(str::len).sum();
            sizes.push((choices.len(), characters, sizes.len()));
        }
    });
    sizes.sort_unstable();
    let mut choices_kept = 0;
    let mut characters_kept = 0;
    let mut dropped = BTreeSet::new();
    for (choices, characters, position) in sizes {
        let fits = choices_kept + choices <= MOST_CHOICES
            && characters_kept + characters <= MOST_CHARACTERS
            && (choices <= LONG_ENUM || characters <= MOST_CHARACTERS_IN_A_LONG_ENUM);
        if fits {
            choices_kept += choices;
            characters_kept += characters;
        } else {
            dropped.insert(position);
        }
    }
    if dropped.is_empty() {
        return;
    }
    let mut position = 0;
    walk(schema, "", &mut |object, _| {
        if object.get("enum").is_some_and(Value::is_array) {
            if dropped.contains(&position) {
                object.shift_remove("enum");
            }
            position += 1;
        }
    });
}

/// Calls `visit` with each value of an enum and its property, and with the name of each property.
fn for_each_name(schema: &mut Value, visit: &mut impl FnMut(Option<&str>, &mut String)) {
    walk(schema, "", &mut |object, property| {
        for (keyword, property) in [("enum", Some(property)), ("required", None)] {
            for name in object.get_mut(keyword).and_then(Value::as_array_mut).into_iter().flatten()
            {
                if let Value::String(name) = name {
                    visit(property, name);
                }
            }
        }
        if let Some(Value::Object(properties)) = object.get_mut("properties") {
            for (mut name, inner) in std::mem::take(properties) {
                visit(None, &mut name);
                properties.insert(name, inner);
            }
        }
    });
}

/// OpenAI's strict mode refuses a literal with a character that JSON has to escape.
fn is_refused(name: &str) -> bool {
    name.is_empty() || name.contains(|c: char| c == '"' || c == '\\' || c.is_control())
}

/// A name without the characters that are refused. It must look like the real name, since that is
/// the one the model sees in the prompt.
fn lookalike(name: &str) -> String {
    let alike = |c: char| match c {
        '"' => '”',
        '\\' => '/',
        c if c.is_control() => ' ',
        c => c,
    };
    let lookalike: String = name.chars().map(alike).collect();
    if lookalike.trim().is_empty() { EMPTY_STAND_IN.into() } else { lookalike }
}

/// `word`, with a number after it if that is needed for `claim` to succeed.
fn first_unused(word: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let mut candidate = word.to_owned();
    let mut number = 1;
    while !claim(&candidate) {
        number += 1;
        candidate = format!("{word} ({number})");
    }
    candidate
}
