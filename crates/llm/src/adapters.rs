//! The wire formats.

mod anthropic;
mod gemini;
mod ollama;
mod openai;

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, ReasoningEffort, Usage};

pub(crate) use anthropic::Anthropic;
pub(crate) use gemini::{Gemini, ignores_temperature};
pub(crate) use ollama::Ollama;
pub(crate) use openai::OpenAi;

/// More than any context holds. It keeps a server's nonsense from overflowing a sum or a price.
const MOST_TOKENS: u64 = 1_000_000_000;

/// Where an API's request holds each setting, as keys with dots between them. A setting may have
/// several places, or none.
pub(crate) struct Places {
    pub max_tokens: &'static [&'static str],
    pub seed: &'static [&'static str],
    pub temperature: &'static [&'static str],
    pub context_length: &'static [&'static str],
    pub effort: &'static [&'static str],
    pub schema: &'static str,
}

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

    fn places(&self) -> &'static Places;

    /// The reply that a stream's chunks add up to, as it would have come in one piece.
    /// `has_end_mark` is whether the stream ended with `[DONE]`.
    fn join_stream(&self, chunks: &[Value], has_end_mark: bool) -> Value;

    /// `None` if this is not a finished reply in this format.
    fn completion(&self, reply: &Value) -> Option<Completion>;

    /// Read apart from the completion, since a reply that is no use may still be billed.
    fn usage(&self, reply: &Value) -> Usage;

    /// The server's count of input and output together, or zero.
    fn total_tokens(&self, reply: &Value) -> u64 {
        tokens(reply, "/usage/total_tokens")
    }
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

/// Zero for a count that is missing or is not a number.
fn tokens(reply: &Value, pointer: &str) -> u64 {
    let count = reply.pointer(pointer).and_then(Value::as_f64).unwrap_or_default();
    (count as u64).min(MOST_TOKENS)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// JSON that a server gives either as text or already parsed.
fn json_text(value: &Value) -> String {
    if value.is_object() { value.to_string() } else { text(value) }
}

/// The arguments of the tool calls in a message. We offer no tools, but some gateways enforce a
/// schema by making the model call one.
fn tool_arguments(message: &Value) -> String {
    let calls = items(&message["tool_calls"]).map(|call| &call["function"]);
    calls.chain([&message["function_call"]]).map(|call| json_text(&call["arguments"])).collect()
}

/// Copies the fields of a stream's chunk over those of the earlier chunks, but for its nulls.
fn keep_latest(joined: &mut Value, chunk: &Value) {
    for (key, value) in chunk.as_object().into_iter().flatten() {
        if !value.is_null() {
            joined[key] = value.clone();
        }
    }
}

/// Sets `target[key]` if there is a value.
fn set<T: Into<Value>>(target: &mut Value, key: &str, value: Option<T>) {
    if let Some(value) = value {
        target[key] = value.into();
    }
}
