//! Reading an endpoint's `extra_body`, `headers` and `omit`.

use serde_json::Value;
use tourmeet_core::names;
use tourmeet_document::KeyReader;
use tourmeet_llm::Extras;

/// Reads the three settings. No fault quotes a value, since any of them may be a secret.
pub(crate) fn read(endpoint: &KeyReader, typed_body: impl FnOnce() -> Option<Value>) -> Extras {
    let mut extras = Extras::default();
    if let Some(body) = endpoint.get("extra_body") {
        let typed = typed_body().unwrap_or_default();
        for (key, field) in body.pairs() {
            let value = typed.get(key).cloned().unwrap_or_else(|| field.node.to_json());
            extras.add_to_body(key, value).unwrap_or_else(|why| field.fault(why));
        }
    }
    for (name, field) in endpoint.get("headers").map(|table| table.pairs()).unwrap_or_default() {
        if !field.is_text() {
            field.fault("must be text; write \"${NAME}\" for an environment variable's value");
        } else if let Some(value) = field.text() {
            extras.add_header(name, value).unwrap_or_else(|why| field.fault(why));
        }
    }
    for field in endpoint.get("omit").map(|list| list.list()).unwrap_or_default() {
        if let Some(path) = field.text() {
            extras.omit(path).unwrap_or_else(|why| field.fault(why));
        }
    }
    extras
}

/// An endpoint's `extra_body` with the types that a TOML or JSON file gives its values.
///
/// Our own tree keeps every scalar as text, but to a server `"42"` is not `42`.
pub(crate) fn typed_body(file_text: &str, endpoint: &str) -> Option<Value> {
    let file: Value =
        toml::from_str(file_text).or_else(|_| serde_json::from_str(file_text)).ok()?;
    let settings = under_known_key(&file, "endpoints")?.get(endpoint)?;
    under_known_key(settings, "extra_body").cloned()
}

/// Known keys match in any case and with any punctuation.
fn under_known_key<'a>(table: &'a Value, key: &str) -> Option<&'a Value> {
    let mut entries = table.as_object()?.iter();
    entries.find(|(name, _)| names::squash(name) == names::squash(key)).map(|(_, value)| value)
}
