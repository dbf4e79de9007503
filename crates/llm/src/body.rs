//! Turns the text of a reply into one JSON value, whether or not the server streamed it.

use serde_json::Value;
use tourmeet_core::wire;

use crate::adapters::Adapter;

/// Returns null if the text is neither JSON nor a stream of JSON chunks.
pub(crate) fn parse(text: &str, adapter: &dyn Adapter) -> Value {
    let text = wire::without_lone_surrogates(text.trim_start_matches('\u{feff}'));
    match serde_json::from_str(&text) {
        // Gemini streams as one JSON array, unless it is asked for server-sent events.
        Ok(Value::Array(chunks)) if chunks.iter().any(is_gemini_chunk) => {
            join(chunks, false, adapter)
        }
        Ok(whole) => whole,
        Err(_) => {
            let payloads = payloads(&text);
            let has_end_mark = payloads.iter().any(|payload| payload == "[DONE]");
            let chunks = payloads.iter().filter(|payload| *payload != "[DONE]");
            // An unreadable chunk may have held some of the reply, so the others cannot be used
            // either.
            match chunks.map(|chunk| serde_json::from_str(chunk)).collect::<Result<Vec<_>, _>>() {
                Ok(chunks) if !chunks.is_empty() => join(chunks, has_end_mark, adapter),
                _ => Value::Null,
            }
        }
    }
}

fn is_gemini_chunk(chunk: &Value) -> bool {
    ["candidates", "promptFeedback", "error"].iter().any(|key| chunk.get(key).is_some())
}

fn join(mut chunks: Vec<Value>, has_end_mark: bool, adapter: &dyn Adapter) -> Value {
    match chunks.iter().position(|chunk| !chunk["error"].is_null()) {
        Some(failed) => chunks.swap_remove(failed),
        None => adapter.join_stream(&chunks, has_end_mark),
    }
}

/// The data of each server-sent event or, for a stream of JSON lines such as Ollama's, each line.
fn payloads(text: &str) -> Vec<String> {
    let lines = text.lines().map(str::trim);
    if text.trim_start().starts_with('{') {
        return lines.filter(|line| !line.is_empty()).map(String::from).collect();
    }
    let mut payloads = Vec::new();
    let mut data = String::new();
    for line in lines.chain([""]) {
        if let Some(more) = line.strip_prefix("data:") {
            data += more.trim_start();
        } else if line.is_empty() && !data.is_empty() {
            payloads.push(std::mem::take(&mut data));
        }
    }
    payloads
}
