//! What a model was sent, and what it gave.

use console::style;
use serde_json::{Value, json};
use tourmeet_runner::names::inert;
use tourmeet_runner::{Call, ChatRequest};

use crate::layout::{dollars, escaped};
use crate::spending::{guess, guess_json};

/// One model call in full: its prompt, its reply and what it cost.
pub fn call(call: &Call, speaker: &str) -> String {
    let record = call.record;
    let usage = call.record.usage;
    let heading = format!(
        "Call {}, turn {}: {speaker}'s {}, attempt {}, to {}",
        call.seq, call.turn, record.purpose, record.attempt, record.model
    );
    let cost = match (record.unreported, record.cost) {
        (Some(guessed), _) => {
            format!("; not all counted ({})", guess(guessed.tokens, guessed.cost))
        }
        (None, Some(cost)) => format!(", {}", dollars(cost)),
        (None, None) => String::new(),
    };
    let result = format!(
        "reply: {}; {} in ({} cached), {} out, {} ms{cost}",
        record.outcome, usage.input, usage.cached, usage.output, record.latency_ms
    );
    let reasoning = if record.reasoning.is_empty() {
        String::new()
    } else {
        section("reasoning", &record.reasoning)
    };
    let heading = style(inert(&heading)).bold();
    let sent = request(&call.sent);
    let extras = call.extras.iter().filter_map(Value::as_object).flatten();
    let extras: String = extras.map(|(name, value)| section(name, &value.to_string())).collect();
    format!("{heading}\n{sent}{extras}{reasoning}{}", section(&result, &record.reply))
}

pub(crate) fn request(request: &ChatRequest) -> String {
    let messages =
        request.messages.iter().map(|message| section(message.role.name(), &message.content()));
    let settings = [("schema", request.schema.clone()), ("sampling", json!(request.sampling))];
    let settings = settings.iter().map(|(name, value)| section(name, &value.to_string()));
    [section("system", &request.system)].into_iter().chain(messages).chain(settings).collect()
}

/// The text is indented, so that none of it can be mistaken for a heading.
fn section(name: &str, text: &str) -> String {
    format!("{}\n{}\n", style(format!("── {name}")).dim(), textwrap::indent(&escaped(text), "  "))
}

pub(crate) fn request_json(request: &ChatRequest) -> Value {
    let messages = request.messages.iter().map(|m| json!({"role": m.role, "content": m.content()}));
    json!({
        "system": request.system,
        "messages": messages.collect::<Value>(),
        "schema": request.schema,
        "sampling": request.sampling,
    })
}

/// The same as [`call`], as JSON.
pub fn call_json(call: &Call, speaker: &str) -> Value {
    let record = call.record;
    let mut shown = json!({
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
        "cost": record.known_cost().and_then(|cost| f64::try_from(cost).ok()),
        "latency_ms": record.latency_ms,
    });
    for (name, value) in call.extras.iter().filter_map(Value::as_object).flatten() {
        shown["request"][name] = value.clone();
    }
    if let Some(guessed) = record.unreported {
        shown["guessed"] = guess_json(guessed.tokens, guessed.cost);
    }
    if let Some(served_model) = &record.served_model {
        shown["served_model"] = json!(served_model);
    }
    if let Some(fingerprint) = &record.fingerprint {
        shown["fingerprint"] = json!(fingerprint);
    }
    shown
}
