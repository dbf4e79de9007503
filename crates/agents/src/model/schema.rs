//! The building blocks of JSON Schemas, in forms that every provider accepts.
//!
//! A schema that is `narrowed` also has the bounds that only local servers enforce.

use std::ops::RangeInclusive;

use serde_json::{Value, json};
use tourmeet_core::Metric;

/// llama.cpp's grammars refuse a bound of 2,000 or more.
const LONGEST_BOUND: u32 = 1_999;

/// An object that requires every property and allows no others, which is the form that all
/// providers accept.
pub(super) fn object(properties: Vec<(&str, Value)>) -> Value {
    let required = properties.iter().map(|(name, _)| *name).collect();
    // Not `json!`, which would copy every level again.
    Value::from_iter([
        ("type", "object".into()),
        ("properties", Value::from_iter(properties)),
        ("required", required),
        ("additionalProperties", false.into()),
    ])
}

pub(super) fn text(most: u32, narrowed: bool) -> Value {
    if narrowed && most <= LONGEST_BOUND {
        return json!({"type": "string", "maxLength": most});
    }
    json!({"type": "string"})
}

pub(super) fn list_of(item: Value, length: RangeInclusive<u32>, narrowed: bool) -> Value {
    let mut list = Value::from_iter([("type", "array".into()), ("items", item)]);
    if narrowed {
        list["minItems"] = (*length.start()).into();
        list["maxItems"] = (*length.end()).into();
    }
    list
}

pub(super) fn one_of<T: Into<Value>>(choices: impl IntoIterator<Item = T>) -> Value {
    Value::from_iter([("type", "string".into()), ("enum", Value::from_iter(choices))])
}

pub(super) fn score() -> Value {
    json!({"type": "integer", "enum": (1..=10).collect::<Value>()})
}

pub(super) fn rating(metrics: &[Metric], most: u32, narrowed: bool) -> Value {
    object(
        [("reason", text(most, narrowed))]
            .into_iter()
            .chain(metrics.iter().map(|metric| (metric.name(), score())))
            .collect(),
    )
}
