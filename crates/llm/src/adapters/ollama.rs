//! Ollama's own API, which unlike its `/v1` lets a request set the context length.

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, Finish, ReasoningEffort, Usage};

use super::{
    Adapter, SettingPaths, keep_latest, plain_messages, set, text, tokens, tool_arguments,
};

pub(crate) struct Ollama;

impl Adapter for Ollama {
    fn chat_path(&self, _: &str) -> String {
        "/api/chat".into()
    }

    fn list_path(&self) -> &'static str {
        "/api/tags"
    }

    fn fit(&self, request: &mut ChatRequest) {
        let effort = &mut request.sampling.reasoning_effort;
        *effort = effort.map(|effort| match effort {
            ReasoningEffort::Minimal => ReasoningEffort::Low,
            ReasoningEffort::ExtraHigh | ReasoningEffort::Max => ReasoningEffort::High,
            ReasoningEffort::None
            | ReasoningEffort::Low
            | ReasoningEffort::Medium
            | ReasoningEffort::High => effort,
            _ => unreachable!(),
        });
    }

    fn body(&self, model: &str, request: &ChatRequest) -> Value {
        let sampling = request.sampling;
        // By default, Ollama drops the start of a prompt that is too long and reports no error.
        let mut body = json!({"model": model, "stream": false, "truncate": false, "shift": false});
        body["messages"] = plain_messages(request);
        set(&mut body, "format", Some(request.schema.clone()).filter(|schema| !schema.is_null()));
        let think = sampling.reasoning_effort.map(|effort| {
            if effort == ReasoningEffort::None { json!(false) } else { json!(effort) }
        });
        set(&mut body, "think", think);
        let options = &mut body["options"];
        options["num_predict"] = sampling.max_tokens.into();
        set(options, "num_ctx", sampling.context_length);
        set(options, "seed", sampling.seed);
        set(options, "temperature", sampling.temperature);
        body
    }

    fn streamed_words(&self, chunk: &Value) -> [String; 2] {
        ["content", "thinking"].map(|key| text(&chunk["message"][key]))
    }

    fn setting_paths(&self) -> &'static SettingPaths {
        &SettingPaths {
            max_tokens: &["options.num_predict"],
            seed: &["options.seed"],
            temperature: &["options.temperature"],
            context_length: &["options.num_ctx"],
            effort: &["think"],
            schema: "format",
        }
    }

    fn join_stream(&self, chunks: &[Value], _: bool) -> Value {
        let mut joined = json!({});
        let mut content = String::new();
        let mut thinking = String::new();
        for chunk in chunks {
            keep_latest(&mut joined, chunk);
            content += &text(&chunk["message"]["content"]);
            content += &tool_arguments(&chunk["message"]);
            thinking += &text(&chunk["message"]["thinking"]);
        }
        if joined.get("message").is_some() {
            joined["message"] = json!({"content": content, "thinking": thinking});
        }
        joined
    }

    fn completion(&self, reply: &Value) -> Option<Completion> {
        let message = reply.get("message")?;
        // A reply that Ollama stopped for repeating itself comes with `done: false`.
        let complete = reply["done"] == true && reply["done_reason"] != "length";
        Some(Completion::new(
            text(&message["content"]) + &tool_arguments(message),
            text(&message["thinking"]),
            if complete { Finish::Complete } else { Finish::CutOff },
        ))
    }

    fn usage(&self, reply: &Value) -> Usage {
        Usage {
            input: tokens(reply, "/prompt_eval_count"),
            cached: tokens(reply, "/prompt_eval_cached_count"),
            output: tokens(reply, "/eval_count"),
            reading_ms: reply["prompt_eval_duration"].as_u64().unwrap_or_default() / 1_000_000,
            ..Usage::default()
        }
    }
}
