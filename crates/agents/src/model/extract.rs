//! Finding the JSON in a reply. Prose and code fences around it are ignored, but broken JSON is
//! never repaired.

use std::fmt;

use serde::{Deserialize, de};
use serde_json::{Deserializer, Map, Value};
use tourmeet_core::chat::{Completion, StandIn};
use tourmeet_core::{Cause, Fault, names, wire};

pub(super) type Object = Map<String, Value>;

/// The text after any `<think>` block. Some chat templates remove the opening tag, so only the
/// closing one is required.
pub(super) fn without_reasoning(text: &str) -> &str {
    let text = text.trim();
    // In a reply that is valid JSON, the tag is part of someone's words.
    let is_json = || text.starts_with('{') && serde_json::from_str::<Value>(text).is_ok();
    match text.rsplit_once("</think>") {
        Some(_) if is_json() => text,
        Some((_, answer)) => answer.trim(),
        None if text.starts_with("<think>") => "",
        None => text,
    }
}

/// The value of `key`, in whatever letter case.
pub(super) fn field<'a>(object: &'a Object, key: &str) -> Option<&'a Value> {
    object.get(key).or_else(|| {
        let key = names::squash(key);
        object
            .get(&key)
            .or_else(|| Some(object.iter().find(|(name, _)| names::squash(name) == key)?.1))
    })
}

/// A field as text. It is empty if the field is missing or null.
pub(super) fn text_of(object: &Object, key: &str) -> String {
    match field(object, key) {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.trim().to_owned(),
        Some(other) => other.to_string(),
    }
}

/// The one object in a reply that has `key`. It is a fault if two such objects differ, or if any
/// object is broken, since we cannot tell which one the model meant.
pub(super) fn object_with(reply: &Completion, key: &str) -> Result<Object, Fault> {
    let malformed = |why: String| Fault::new(Cause::Malformed, why);
    let text = wire::without_lone_surrogates(&reply.text);
    let objects = objects(without_reasoning(&text))
        .map_err(|error| malformed(format!("Its JSON is not valid: {error}.")))?;
    let mut found = objects.into_iter().filter(|object| field(object, key).is_some());
    let mut first = (found.next()).ok_or_else(|| {
        malformed(format!("Reply with one JSON object that has \"{key}\" in it."))
    })?;
    if found.any(|other| other != first) {
        return Err(malformed("Reply with only one JSON object.".into()));
    }
    StandIn::restore(&reply.stand_ins, &mut first);
    Ok(first)
}

/// The outermost JSON objects in a text. A brace with no key after it is taken to be prose.
fn objects(mut rest: &str) -> Result<Vec<Object>, serde_json::Error> {
    let mut objects = Vec::new();
    while let Some(at) = rest.find('{') {
        let inside = rest[at + 1..].trim_start();
        let after_word = inside.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        if !inside.starts_with(['"', '\'', '“']) && !after_word.trim_start().starts_with(':') {
            rest = inside;
            continue;
        }
        let mut stream = Deserializer::from_str(&rest[at..]).into_iter::<Unambiguous>();
        objects.extend(stream.next().transpose()?.map(|object| object.0));
        rest = &rest[at + stream.byte_offset()..];
    }
    Ok(objects)
}

/// An object in which no key has two values.
#[derive(Default)]
struct Unambiguous(Object);

impl<'de> Deserialize<'de> for Unambiguous {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Unambiguous {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, Value>()? {
            let name = names::squash(&key);
            if self.0.get(&name).is_some_and(|first| *first != value) {
                return Err(de::Error::custom(format!(
                    "\"{}\" comes twice",
                    names::shorten(&key, 40)
                )));
            }
            self.0.insert(name, value);
        }
        Ok(self)
    }
}
