//! Adapters for model servers.
//!
//! A new provider is a line in `providers.rs`, and a file with an [`Adapter`] if its API is new.

mod endpoint;
mod failure;
mod http;
mod ollama;
mod openai;
mod providers;
mod schema;

use serde_json::Value;
use tourmeet_core::chat::{ChatRequest, Completion};

pub use providers::{ModelName, Models};

/// One wire format.
trait Adapter: Sync {
    /// What follows the base URL.
    fn path(&self) -> &'static str;

    fn body(&self, model: &str, request: &ChatRequest) -> Value;

    /// `None` if this is not a finished reply in this format.
    fn completion(&self, reply: &Value) -> Option<Completion>;
}

/// The system prompt, then the conversation.
fn messages(request: &ChatRequest) -> Vec<Value> {
    let system = serde_json::json!({"role": "system", "content": request.system});
    std::iter::once(system).chain(request.messages.iter().map(|m| serde_json::json!(m))).collect()
}

fn tokens(reply: &Value, pointer: &str) -> u64 {
    reply.pointer(pointer).and_then(Value::as_u64).unwrap_or_default()
}
