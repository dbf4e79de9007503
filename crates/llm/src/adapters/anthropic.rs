//! Anthropic's Messages API.

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, Finish, ReasoningEffort, Usage};

use super::{
    Adapter, SettingPaths, block_messages, items, json_text, keep_latest, set, text,
    thinking_budget, tokens,
};
use crate::schema::drop_keywords;

/// Anthropic looks for a cached prefix only this many blocks before a cache breakpoint.
const LOOKBACK: usize = 20;
/// A request may have four cache breakpoints, and the system prompt uses one of them.
const BREAKPOINTS: usize = 3;
/// The smallest thinking budget that the 4.5 models accept. Later models choose their own.
const LEAST_BUDGET: u32 = 1_024;

pub(crate) struct Anthropic;

impl Adapter for Anthropic {
    fn chat_path(&self, _: &str) -> String {
        "/v1/messages".into()
    }

    fn list_path(&self) -> &'static str {
        "/v1/models?limit=1000"
    }

    fn key_header(&self) -> (&'static str, &'static str) {
        ("x-api-key", "")
    }

    fn other_headers(&self) -> &'static [(&'static str, &'static str)] {
        &[("anthropic-version", "2023-06-01")]
    }

    fn fit(&self, request: &mut ChatRequest) {
        let bounds = ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];
        drop_keywords(&mut request.schema, &bounds);
        let sampling = &mut request.sampling;
        sampling.seed = None;
        sampling.context_length = None;
        if sampling.reasoning_effort == Some(ReasoningEffort::Minimal) {
            sampling.reasoning_effort = Some(ReasoningEffort::Low);
        }
    }

    fn body(&self, model: &str, request: &ChatRequest) -> Value {
        let cache = json!({"type": "ephemeral"});
        let system = json!([{"type": "text", "text": request.system, "cache_control": cache}]);
        let mut body =
            json!({"model": model, "max_tokens": request.sampling.max_tokens, "system": system});
        body["stream"] = false.into();
        // Between one person's turns, a large group adds more blocks than one breakpoint covers.
        body["messages"] = Value::from(block_messages(request, |block, following| {
            if following % LOOKBACK == 0 && following / LOOKBACK < BREAKPOINTS {
                block["cache_control"] = cache.clone();
            }
        }));
        if !request.schema.is_null() {
            body["output_config"]["format"] =
                json!({"type": "json_schema", "schema": request.schema});
        }
        match request.sampling.reasoning_effort {
            None => {}
            Some(ReasoningEffort::None) => body["thinking"] = json!({"type": "disabled"}),
            Some(effort) if model.contains("-4-5") => {
                let budget = thinking_budget(effort, request.sampling.max_tokens).max(LEAST_BUDGET);
                body["thinking"] = json!({"type": "enabled", "budget_tokens": budget});
            }
            Some(effort) => {
                body["thinking"] = json!({"type": "adaptive"});
                body["output_config"]["effort"] = json!(effort);
            }
        }
        set(&mut body, "temperature", request.sampling.temperature);
        body
    }

    fn streamed_words(&self, chunk: &Value) -> [String; 2] {
        let delta = &chunk["delta"];
        [text(&delta["text"]) + &text(&delta["partial_json"]), text(&delta["thinking"])]
    }

    fn setting_paths(&self) -> &'static SettingPaths {
        &SettingPaths {
            max_tokens: &["max_tokens"],
            seed: &[],
            temperature: &["temperature"],
            context_length: &[],
            effort: &["output_config.effort", "thinking"],
            schema: "output_config.format.schema",
        }
    }

    fn join_stream(&self, chunks: &[Value], _: bool) -> Value {
        let mut joined = json!({});
        // Later counts are running totals, and so replace the earlier ones.
        let mut usage = json!({});
        let mut answer = String::new();
        let mut thinking = String::new();
        for chunk in chunks {
            keep_latest(&mut joined, &chunk["message"]);
            keep_latest(&mut usage, &chunk["message"]["usage"]);
            keep_latest(&mut usage, &chunk["usage"]);
            for piece in [&chunk["content_block"], &chunk["delta"]] {
                answer += &text(&piece["text"]);
                answer += &text(&piece["partial_json"]);
                thinking += &text(&piece["thinking"]);
            }
            set(&mut joined, "stop_reason", chunk["delta"]["stop_reason"].as_str());
        }
        joined["content"] = json!([{"thinking": thinking}, {"text": answer}]);
        joined["usage"] = usage;
        joined
    }

    fn completion(&self, reply: &Value) -> Option<Completion> {
        let finish = match reply["stop_reason"].as_str()? {
            "end_turn" | "stop_sequence" | "tool_use" => Finish::Complete,
            "schema_enforcement_failed" => Finish::OffSchema,
            "max_tokens" | "model_context_window_exceeded" => Finish::CutOff,
            "refusal" => Finish::Declined,
            _ => return None,
        };
        let mut completion = Completion::new(text(&reply["content"]), String::new(), finish);
        for block in items(&reply["content"]) {
            completion.text += &text(&block["text"]);
            completion.text += &json_text(&block["input"]);
            completion.reasoning += &text(&block["thinking"]);
        }
        Some(completion)
    }

    fn usage(&self, reply: &Value) -> Usage {
        let cached = tokens(reply, "/usage/cache_read_input_tokens");
        let cache_write = tokens(reply, "/usage/cache_creation_input_tokens");
        Usage {
            input: tokens(reply, "/usage/input_tokens") + cached + cache_write,
            cached,
            cache_write,
            output: tokens(reply, "/usage/output_tokens"),
            reasoning: tokens(reply, "/usage/output_tokens_details/thinking_tokens"),
            ..Usage::default()
        }
    }
}
