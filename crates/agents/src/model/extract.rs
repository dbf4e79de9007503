//! Finding the JSON in a reply. Wrapping is forgiven; broken JSON is never mended.

use serde_json::{Deserializer, Map, Value};
use tourmeet_core::{Cause, Fault, names};

pub(super) type Object = Map<String, Value>;

/// The text after any `<think>` block, whose opening tag some chat templates swallow.
pub(super) fn without_reasoning(text: &str) -> &str {
    let text = text.trim();
    match text.rsplit_once("</think>") {
        _ if text.starts_with('{') && serde_json::from_str::<Value>(text).is_ok() => text,
        Some((_, answer)) => answer.trim(),
        None if text.starts_with("<think>") => "",
        None => text,
    }
}

/// The value of `key`, in whatever letter case.
pub(super) fn field<'a>(object: &'a Object, key: &str) -> Option<&'a Value> {
    let loosely = || object.iter().find(|(name, _)| names::squash(name) == names::squash(key));
    object.get(key).or_else(|| loosely().map(|(_, value)| value))
}

/// A field as text; empty if it is missing or null.
pub(super) fn text_of(object: &Object, key: &str) -> String {
    match field(object, key) {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.trim().to_owned(),
        Some(other) => other.to_string(),
    }
}

/// The one object in a reply that has `key`. Of two that differ, neither is picked.
pub(super) fn object_with(text: &str, key: &str) -> Result<Object, Fault> {
    let mut found = objects(without_reasoning(text)).filter(|object| field(object, key).is_some());
    let malformed = |why: String| Fault::new(Cause::Malformed, why);
    let first = (found.next()).ok_or_else(|| {
        malformed(format!("Reply with one JSON object that has \"{key}\" in it."))
    })?;
    if found.any(|other| other != first) {
        return Err(malformed("Reply with only one JSON object.".into()));
    }
    Ok(first)
}

/// The outermost objects. The insides of a broken one are passed over, up to where it broke.
fn objects(mut rest: &str) -> impl Iterator<Item = Object> {
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find('{')?..];
            let mut stream = Deserializer::from_str(rest).into_iter::<Object>();
            match stream.next()? {
                Ok(object) => {
                    rest = &rest[stream.byte_offset()..];
                    return Some(object);
                }
                Err(error) => {
                    let lines = rest.split_inclusive('\n').take(error.line().saturating_sub(1));
                    let offset = lines.map(str::len).sum::<usize>() + error.column();
                    rest = &rest[rest.ceil_char_boundary(offset.saturating_sub(1).max(1))..];
                }
            }
        }
    })
}
