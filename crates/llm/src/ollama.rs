//! Ollama's own API, which unlike its `/v1` lets a request set the context length.

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, Finish, ReasoningEffort, Usage};

use crate::{Adapter, messages, tokens};

pub(crate) struct Ollama;

impl Adapter for Ollama {
    fn path(&self) -> &'static str {
        "/api/chat"
    }

    fn body(&self, model: &str, request: &ChatRequest) -> Value {
        // Left to itself, Ollama drops the start of a long prompt and answers as if all were well.
        let mut body = json!({
            "model": model,
            "stream": false,
            "truncate": false,
            "shift": false,
            "format": request.schema,
            "options": {
                "num_ctx": request.context_length,
                "num_predict": request.max_tokens,
                "seed": request.seed,
            },
        });
        body["messages"] = messages(request).into();
        if let Some(temperature) = request.temperature {
            body["options"]["temperature"] = temperature.into();
        }
        if let Some(effort) = request.reasoning_effort {
            body["think"] = match effort {
                ReasoningEffort::None => false.into(),
                ReasoningEffort::Minimal | ReasoningEffort::Low => "low".into(),
                ReasoningEffort::Medium => "medium".into(),
                _ => "high".into(),
            };
        }
        body
    }

    fn completion(&self, reply: &Value) -> Option<Completion> {
        let text = reply.get("message")?["content"].as_str().unwrap_or_default().to_owned();
        // A reply that Ollama stopped for repeating itself comes with `done: false`.
        let complete = reply["done"] == true && reply["done_reason"] != "length";
        let usage = Usage {
            input: tokens(reply, "/prompt_eval_count"),
            cached: tokens(reply, "/prompt_eval_cached_count"),
            output: tokens(reply, "/eval_count"),
            reasoning: 0,
        };
        Some(Completion {
            text,
            finish: if complete { Finish::Complete } else { Finish::CutOff },
            usage,
        })
    }
}
