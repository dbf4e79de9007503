//! Gemini's `generateContent`. It caches a prompt's start without being asked.

use serde_json::{Value, json};
use tourmeet_core::chat::{Author, ChatRequest, Completion, Finish, ReasoningEffort, Usage};

use super::{Adapter, drop_keywords, set, text, thinking_budget, tokens};

pub(crate) struct Gemini;

/// Gemini 2 takes a number of tokens to think with, and later models a level.
fn thinking(model: &str, effort: ReasoningEffort, max_tokens: u32) -> Value {
    let level = match effort {
        _ if model.contains("gemini-2") => {
            return json!({"thinkingBudget": thinking_budget(effort, max_tokens)});
        }
        ReasoningEffort::None | ReasoningEffort::Minimal => "MINIMAL",
        ReasoningEffort::Low => "LOW",
        ReasoningEffort::Medium => "MEDIUM",
        _ => "HIGH",
    };
    json!({"thinkingLevel": level})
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
            sampling.reasoning_effort.map(|e| thinking(model, e, sampling.max_tokens)),
        );
        body
    }

    fn completion(&self, reply: &Value) -> Option<Completion> {
        let candidate = &reply["candidates"][0];
        let finish = match candidate["finishReason"].as_str() {
            None => reply.pointer("/promptFeedback/blockReason").map(|_| Finish::Declined)?,
            Some("STOP") => Finish::Complete,
            Some("MAX_TOKENS" | "CONTINUATION") => Finish::CutOff,
            Some("FINISH_REASON_UNSPECIFIED" | "OTHER" | "MALFORMED_RESPONSE") => return None,
            Some(_) => Finish::Declined,
        };
        let joined = |thought: bool| {
            let parts = candidate["content"]["parts"].as_array().into_iter().flatten();
            parts.filter(|p| (p["thought"] == true) == thought).map(|p| text(&p["text"])).collect()
        };
        Some(Completion { text: joined(false), reasoning: joined(true), finish })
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
