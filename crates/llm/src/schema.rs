//! Fitting a JSON Schema to what a provider accepts.

use serde_json::Value;

/// `schema` without some keywords. A property that happens to have such a name stays.
pub(crate) fn without(schema: &Value, keywords: &[&str]) -> Value {
    let Some(object) = schema.as_object() else { return schema.clone() };
    let kept = object.iter().filter(|(key, _)| !keywords.contains(&key.as_str()));
    let fitted = |(key, value): (&String, &Value)| {
        let value = match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                properties.iter().map(|(name, inner)| (name, without(inner, keywords))).collect()
            }
            ("items", inner) => without(inner, keywords),
            _ => value.clone(),
        };
        (key.clone(), value)
    };
    kept.map(fitted).collect()
}
