//! The wire formats.

mod anthropic;
mod gemini;
mod ollama;
mod openai;

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, ReasoningEffort, Usage};

pub(crate) use anthropic::Anthropic;
pub(crate) use gemini::Gemini;
pub(crate) use ollama::Ollama;
pub(crate) use openai::OpenAi;

/// More than any context holds. It keeps a server's nonsense from overflowing a sum or a price.
const MOST_TOKENS: u64 = 1_000_000_000;

pub(crate) trait Adapter: Sync {
    /// What follows the base URL.
    fn chat_path(&self, model: &str) -> String;

    /// Where the server lists its models, at no cost.
    fn list_path(&self) -> &'static str;

    /// The header that carries the key, and what goes before the key in it.
    fn key_header(&self) -> (&'static str, &'static str) {
        ("authorization", "Bearer ")
    }

    fn other_headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Takes out what this provider would refuse or ignore. What is left is stored as sent.
    fn fit(&self, request: &mut ChatRequest);

    fn body(&self, model: &str, request: &ChatRequest) -> Value;

    /// `None` if this is not a finished reply in this format.
    fn completion(&self, reply: &Value) -> Option<Completion>;

    /// Read apart from the completion, since a reply that is no use may still be billed.
    fn usage(&self, reply: &Value) -> Usage;
}

/// The system prompt, then the conversation.
fn plain_messages(request: &ChatRequest) -> Value {
    // Not `json!`, which would copy the text again.
    let message =
        |role: &str, content| Value::from_iter([("role", role.into()), ("content", content)]);
    let system = message("system", String::from(&*request.system));
    let said = request.messages.iter().map(|m| message(m.role.name(), m.content()));
    std::iter::once(system).chain(said).collect()
}

/// The conversation with each part as a text block, for providers that cache by block. `mark` is
/// given each block worth caching, and how many more such blocks follow it.
fn block_messages(request: &ChatRequest, mark: impl Fn(&mut Value, usize)) -> Vec<Value> {
    let mut lasting = request.parts().count().saturating_sub(request.fresh_parts);
    let mut block = |part| {
        let mut block = json!({"type": "text", "text": part});
        if lasting > 0 {
            lasting -= 1;
            mark(&mut block, lasting);
        }
        block
    };
    (request.messages.iter())
        .map(|m| json!({"role": m.role, "content": m.parts.iter().map(&mut block).collect::<Value>()}))
        .collect()
}

/// For models that take a number of tokens to think with. It leaves half of the cap for the reply.
fn thinking_budget(effort: ReasoningEffort, max_tokens: u32) -> u32 {
    let budget = match effort {
        ReasoningEffort::None => 0,
        ReasoningEffort::Minimal => 512,
        ReasoningEffort::Low => 1_024,
        ReasoningEffort::Medium => 4_096,
        _ => 16_384,
    };
    budget.min(max_tokens / 2)
}

fn tokens(reply: &Value, pointer: &str) -> u64 {
    reply.pointer(pointer).and_then(Value::as_u64).unwrap_or_default().min(MOST_TOKENS)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// Sets `target[key]` if there is a value.
fn set<T: Into<Value>>(target: &mut Value, key: &str, value: Option<T>) {
    if let Some(value) = value {
        target[key] = value.into();
    }
}

/// Takes some keywords out of a schema. A property that happens to have such a name stays.
fn drop_keywords(schema: &mut Value, keywords: &[&str]) {
    let Some(object) = schema.as_object_mut() else { return };
    object.retain(|key, _| !keywords.contains(&key.as_str()));
    for (key, value) in object {
        let inner: Vec<&mut Value> = match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().collect(),
            ("anyOf", Value::Array(branches)) => branches.iter_mut().collect(),
            ("items", items) => vec![items],
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|schema| drop_keywords(schema, keywords));
    }
}
