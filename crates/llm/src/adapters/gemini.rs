//! Gemini's `generateContent`. It caches a prompt's start without being asked.

use serde_json::{Value, json};
use tourmeet_core::chat::{Author, ChatRequest, Completion, Finish, ReasoningEffort, Usage};

use super::{
    Adapter, SettingPaths, items, json_text, keep_latest, set, text, thinking_budget, tokens,
};
use crate::schema::drop_keywords;

pub(crate) struct Gemini;

/// The numbers in a name such as `gemini-3.6-flash`. Empty for a name without them.
fn version(model: &str) -> Vec<u32> {
    let number = model.split_once("gemini-").and_then(|(_, rest)| rest.split('-').next());
    number.unwrap_or_default().split('.').map_while(|part| part.parse().ok()).collect()
}

/// Whether a model accepts `temperature` but samples as if it had not been sent. The name may be a
/// router's, such as `google/gemini-3.6-flash`.
pub(crate) fn ignores_temperature(model: &str) -> bool {
    let model = model.to_lowercase();
    let others = ["gemini-3.5-flash-lite", "gemini-flash-latest", "gemini-flash-lite-latest"];
    version(&model) >= vec![3, 6] || others.iter().any(|name| model.contains(name))
}

/// The `thinkingConfig` to send. It is `None` for a model that does not think by default and was
/// not asked to, because such a model refuses a request for its thoughts.
fn thinking(model: &str, effort: Option<ReasoningEffort>, max_tokens: u32) -> Option<Value> {
    let Some(effort) = effort else {
        let does_not_think = ["gemma", "gemini-1", "gemini-2.0", "gemini-2.5-flash-lite"];
        let thinks = !does_not_think.iter().any(|name| model.contains(name));
        return thinks.then(|| json!({"includeThoughts": true}));
    };
    let level = match effort {
        ReasoningEffort::None | ReasoningEffort::Minimal => "MINIMAL",
        ReasoningEffort::Low => "LOW",
        ReasoningEffort::Medium => "MEDIUM",
        ReasoningEffort::High => "HIGH",
        ReasoningEffort::ExtraHigh | ReasoningEffort::Max => "XHIGH",
        _ => unreachable!(),
    };
    // Gemini 2 takes a number of tokens to think with, and later models a level.
    let mut config = if model.contains("gemini-2") {
        json!({"thinkingBudget": thinking_budget(effort, max_tokens)})
    } else {
        json!({"thinkingLevel": level})
    };
    if config["thinkingBudget"] != 0 {
        config["includeThoughts"] = true.into();
    }
    Some(config)
}

/// A candidate's thoughts, or else its answer.
fn words_of(candidate: &Value, is_thought: bool) -> String {
    let parts = items(&candidate["content"]["parts"]);
    let parts = parts.filter(|part| (part["thought"] == true) == is_thought);
    parts.map(|part| text(&part["text"]) + &json_text(&part["functionCall"]["args"])).collect()
}

impl Adapter for Gemini {
    fn chat_path(&self, model: &str) -> String {
        format!("/v1beta/models/{}:generateContent", model.trim_start_matches("models/"))
    }

    fn list_path(&self) -> &'static str {
        "/v1beta/models?pageSize=1000"
    }

    fn key_header(&self) -> (&'static str, &'static str) {
        ("x-goog-api-key", "")
    }

    fn fit(&self, request: &mut ChatRequest) {
        drop_keywords(&mut request.schema, &["pattern", "minLength", "maxLength"]);
        request.sampling.context_length = None;
    }

    fn body(&self, model: &str, request: &ChatRequest) -> Value {
        let sampling = request.sampling;
        let contents = request.messages.iter().map(|message| {
            let role = if message.role == Author::User { "user" } else { "model" };
            json!({"role": role, "parts": [{"text": message.content()}]})
        });
        let mut body = json!({"systemInstruction": {"parts": [{"text": request.system}]}});
        body["contents"] = contents.collect();
        let config = &mut body["generationConfig"];
        config["maxOutputTokens"] = sampling.max_tokens.into();
        if !request.schema.is_null() {
            config["responseMimeType"] = "application/json".into();
            config["responseJsonSchema"] = request.schema.clone();
        }
        set(config, "seed", sampling.seed);
        set(config, "temperature", sampling.temperature);
        set(
            config,
            "thinkingConfig",
            thinking(model, sampling.reasoning_effort, sampling.max_tokens),
        );
        body
    }

    fn stream_path(&self, model: &str) -> String {
        self.chat_path(model).replace(":generateContent", ":streamGenerateContent?alt=sse")
    }

    /// The path alone asks for it.
    fn ask_for_stream(&self, _: &mut Value) {}

    fn streamed_words(&self, chunk: &Value) -> [String; 2] {
        [false, true].map(|is_thought| words_of(&chunk["candidates"][0], is_thought))
    }

    fn setting_paths(&self) -> &'static SettingPaths {
        &SettingPaths {
            max_tokens: &["generationConfig.maxOutputTokens"],
            seed: &["generationConfig.seed"],
            temperature: &["generationConfig.temperature"],
            context_length: &[],
            effort: &[
                "generationConfig.thinkingConfig.thinkingLevel",
                "generationConfig.thinkingConfig.thinkingBudget",
            ],
            schema: "generationConfig.responseJsonSchema",
        }
    }

    fn join_stream(&self, chunks: &[Value], _: bool) -> Value {
        let mut joined = json!({});
        let mut candidate = json!({});
        let mut parts = Vec::new();
        for chunk in chunks {
            keep_latest(&mut joined, chunk);
            keep_latest(&mut candidate, &chunk["candidates"][0]);
            parts.extend(items(&chunk["candidates"][0]["content"]["parts"]));
        }
        candidate["content"] = json!({"parts": parts});
        joined["candidates"] = json!([candidate]);
        joined
    }

    fn completion(&self, reply: &Value) -> Option<Completion> {
        let candidate = &reply["candidates"][0];
        let finish = match candidate["finishReason"].as_str() {
            None => reply.pointer("/promptFeedback/blockReason").map(|_| Finish::Declined)?,
            Some("STOP") => Finish::Complete,
            Some("MAX_TOKENS" | "CONTINUATION") => Finish::CutOff,
            Some("FINISH_REASON_UNSPECIFIED" | "OTHER") => return None,
            Some("MALFORMED_RESPONSE" | "MALFORMED_FUNCTION_CALL") => Finish::OffSchema,
            Some(_) => Finish::Declined,
        };
        Some(Completion::new(words_of(candidate, false), words_of(candidate, true), finish))
    }

    fn total_tokens(&self, reply: &Value) -> u64 {
        tokens(reply, "/usageMetadata/totalTokenCount")
    }

    fn usage(&self, reply: &Value) -> Usage {
        let reasoning = tokens(reply, "/usageMetadata/thoughtsTokenCount");
        Usage {
            input: tokens(reply, "/usageMetadata/promptTokenCount"),
            cached: tokens(reply, "/usageMetadata/cachedContentTokenCount"),
            output: tokens(reply, "/usageMetadata/candidatesTokenCount") + reasoning,
            reasoning,
            ..Usage::default()
        }
    }
}
