//! Names that a provider would refuse in a schema, and the words that were sent in their place.
//!
//! A reply is stored as the model wrote it, with the stand-ins that it may have used. Whoever
//! reads it, at once or in a replay, puts the real names back after parsing it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::names;

/// A word that was sent in a schema in place of a name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StandIn {
    /// The property whose values this is one of. None if it stands for the name of a property.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    /// The word that the provider was given.
    pub sent: String,
    /// The real name.
    pub meant: String,
}

impl StandIn {
    /// Puts the real names back into a parsed reply. Free text is never changed, since a stand-in
    /// counts only as the whole value of its own property.
    pub fn restore(stand_ins: &[Self], reply: &mut Map<String, Value>) {
        if stand_ins.is_empty() {
            return;
        }
        for (key, mut value) in std::mem::take(reply) {
            let key = Self::meaning(stand_ins, None, &key).unwrap_or(key);
            Self::restore_value(stand_ins, &key, &mut value);
            reply.insert(key, value);
        }
    }

    fn restore_value(stand_ins: &[Self], property: &str, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Some(meant) = Self::meaning(stand_ins, Some(property), text) {
                    *text = meant;
                }
            }
            Value::Array(items) => {
                items.iter_mut().for_each(|item| Self::restore_value(stand_ins, property, item));
            }
            Value::Object(object) => Self::restore(stand_ins, object),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// Letter case is ignored, since Anthropic may return an enum's value in another case.
    fn meaning(stand_ins: &[Self], property: Option<&str>, word: &str) -> Option<String> {
        let property = property.map(names::squash);
        let word = word.to_lowercase();
        let found = stand_ins.iter().find(|stand_in| {
            stand_in.sent.to_lowercase() == word
                && stand_in.property.as_deref().map(names::squash) == property
        });
        found.map(|stand_in| stand_in.meant.clone())
    }
}
