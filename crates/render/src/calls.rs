//! What a model was sent, and what it gave.

use console::style;
use serde_json::{Value, json};
use tourmeet_runner::{Call, ChatRequest};

use super::dollars;
use crate::{escaped, inert};

pub fn call(call: &Call, speaker: &str) -> String {
    let (record, usage) = (call.record, call.record.usage);
    let heading = format!(
        "Call {}, turn {}: {speaker}'s {}, attempt {}, to {}",
        call.seq, call.turn, record.purpose, record.attempt, record.model
    );
    let cost = record.cost.map(|cost| format!(", {}", dollars(cost))).unwrap_or_default();
    let result = format!(
        "reply: {}; {} in ({} cached), {} out, {} ms{cost}",
        record.outcome, usage.input, usage.cached, usage.output, record.latency_ms
    );
    let reasoning = if record.reasoning.is_empty() {
        String::new()
    } else {
        section("reasoning", &record.reasoning)
    };
    let (heading, sent) = (style(inert(&heading)).bold(), request(&call.sent));
    format!("{heading}\n{sent}{reasoning}{}", section(&result, &record.reply))
}

pub(super) fn request(request: &ChatRequest) -> String {
    let messages =
        request.messages.iter().map(|message| section(message.role.name(), &message.content()));
    let settings = [("schema", request.schema.clone()), ("sampling", json!(request.sampling))];
    let settings = settings.iter().map(|(name, value)| section(name, &value.to_string()));
    [section("system", &request.system)].into_iter().chain(messages).chain(settings).collect()
}

/// Indented, so that no text can pass for a heading.
fn section(name: &str, text: &str) -> String {
    format!("{}\n{}\n", style(format!("── {name}")).dim(), textwrap::indent(&escaped(text), "  "))
}

pub(super) fn request_json(request: &ChatRequest) -> Value {
    let messages = request.messages.iter().map(|m| json!({"role": m.role, "content": m.content()}));
    json!({
        "system": request.system,
        "messages": messages.collect::<Value>(),
        "schema": request.schema,
        "sampling": request.sampling,
    })
}

pub fn call_json(call: &Call, speaker: &str) -> Value {
    let record = call.record;
    json!({
        "seq": call.seq,
        "turn": call.turn,
        "speaker": speaker,
        "model": record.model,
        "purpose": record.purpose,
        "attempt": record.attempt,
        "request": request_json(&call.sent),
        "outcome": record.outcome,
        "reply": record.reply,
        "reasoning": record.reasoning,
        "tokens": record.usage,
        "cost": record.cost.and_then(|cost| f64::try_from(cost).ok()),
        "latency_ms": record.latency_ms,
    })
}
