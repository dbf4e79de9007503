//! The hashes that identify scenarios, setups and meetings.

use serde_json::{Value, json};
use tourmeet_core::digest;
use tourmeet_llm::ModelName;

/// This is part of every id, so that a new way of hashing cannot collide with an old one.
const ID_VERSION: u32 = 1;
const ID_LENGTH: usize = 16;

/// Hashes `parts` into an id of 16 hexadecimal digits.
pub fn id(parts: &Value) -> String {
    digest(&json!([ID_VERSION, parts]).to_string())[..ID_LENGTH].to_owned()
}

/// A model's name without the index of its server, which has no bearing on results or on ids.
pub fn without_server(typed: &str) -> String {
    typed.parse().map_or_else(|_| typed.into(), |name: ModelName| name.without_server())
}
