//! The wire formats. Each provider's API is an [`Adapter`], and this file holds what they share.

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

/// Token counts are limited to this, which is more than any context holds, so that an absurd count
/// from a server cannot overflow a sum or a price.
const MOST_TOKENS: u64 = 1_000_000_000;

/// Where an API's request holds each setting. A path is a list of keys with dots between them. A
/// setting may have several paths, or none if the API does not take it.
pub(crate) struct SettingPaths {
    pub max_tokens: &'static [&'static str],
    pub seed: &'static [&'static str],
    pub temperature: &'static [&'static str],
    pub context_length: &'static [&'static str],
    pub effort: &'static [&'static str],
    pub schema: &'static str,
}

/// Writes the requests and reads the replies of one API. It does no I/O.
pub(crate) trait Adapter: Sync {
    /// The path of a chat request, which follows the base URL.
    fn chat_path(&self, model: &str) -> String;

    /// Where the server lists its models, at no cost.
    fn list_path(&self) -> &'static str;

    /// The header that carries the key, and what goes before the key in it.
    fn key_header(&self) -> (&'static str, &'static str) {
        ("authorization", "Bearer ")
    }

    /// The headers that the API requires besides the key.
    fn other_headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Removes from `request` what this provider would refuse or ignore. The caller stores the
    /// result as the record of what was sent.
    fn fit(&self, request: &mut ChatRequest);

    /// The JSON body of a request that has been through [`Self::fit`].
    fn body(&self, model: &str, request: &ChatRequest) -> Value;

    /// The path of a request for a stream.
    fn stream_path(&self, model: &str) -> String {
        self.chat_path(model)
    }

    /// Changes a body from [`Self::body`] so that it asks for a stream.
    fn ask_for_stream(&self, body: &mut Value) {
        body["stream"] = true.into();
    }

    /// What one chunk of a stream adds to the answer, and to the reasoning.
    fn streamed_words(&self, chunk: &Value) -> [String; 2];

    /// Where [`Self::body`] puts each setting, so that the user's config can override or omit it.
    fn setting_paths(&self) -> &'static SettingPaths;

    /// The reply that a stream's chunks add up to, as it would have come in one piece.
    /// `has_end_mark` is whether the stream ended with `[DONE]`.
    fn join_stream(&self, chunks: &[Value], has_end_mark: bool) -> Value;

    /// Reads the model's words, or returns `None` if this is not a finished reply in this format.
    fn completion(&self, reply: &Value) -> Option<Completion>;

    /// Reads the token counts. This is separate from [`Self::completion`] because an unusable reply
    /// may still be billed.
    fn usage(&self, reply: &Value) -> Usage;

    /// The server's count of input and output together, or zero.
    fn total_tokens(&self, reply: &Value) -> u64 {
        tokens(reply, "/usage/total_tokens")
    }
}

/// The system prompt and then the conversation, with each message's content as one string.
fn plain_messages(request: &ChatRequest) -> Value {
    // This avoids `json!`, which would copy the text a second time.
    let message =
        |role: &str, content| Value::from_iter([("role", role.into()), ("content", content)]);
    let system = message("system", String::from(&*request.system));
    let conversation = request.messages.iter().map(|m| message(m.role.name(), m.content()));
    std::iter::once(system).chain(conversation).collect()
}

/// The conversation with each part as a text block, for providers that cache by block. `mark` is
/// given each block worth caching, and how many more such blocks follow it.
fn block_messages(request: &ChatRequest, mark: impl Fn(&mut Value, usize)) -> Vec<Value> {
    let mut cacheable = request.parts().count().saturating_sub(request.fresh_parts);
    let mut block = |part| {
        let mut block = json!({"type": "text", "text": part});
        if cacheable > 0 {
            cacheable -= 1;
            mark(&mut block, cacheable);
        }
        block
    };
    (request.messages.iter())
        .map(|m| json!({"role": m.role, "content": m.parts.iter().map(&mut block).collect::<Value>()}))
        .collect()
}

/// Turns an effort into a number of thinking tokens, for the models that take one. At least half of
/// the output cap is left for the reply.
fn thinking_budget(effort: ReasoningEffort, max_tokens: u32) -> u32 {
    let budget = match effort {
        ReasoningEffort::None => 0,
        ReasoningEffort::Minimal => 512,
        ReasoningEffort::Low => 1_024,
        ReasoningEffort::Medium => 4_096,
        ReasoningEffort::High | ReasoningEffort::ExtraHigh | ReasoningEffort::Max => 16_384,
        _ => unreachable!(),
    };
    budget.min(max_tokens / 2)
}

/// The token count at `pointer`, or zero if it is missing or is not a number.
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

/// Copies the fields of a stream's chunk over those of the earlier chunks. Nulls are skipped.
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
