//! OpenAI's chat completions, which vLLM, llama.cpp and Ollama also serve.

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, Finish, Usage};

use crate::{Adapter, messages, schema, tokens};

pub(crate) enum OpenAi {
    Hosted,
    Local,
}

impl Adapter for OpenAi {
    fn path(&self) -> &'static str {
        "/chat/completions"
    }

    fn body(&self, model: &str, request: &ChatRequest) -> Value {
        let (cap, schema) = match self {
            Self::Hosted => (
                "max_completion_tokens",
                schema::without(&request.schema, &["maxLength", "minLength"]),
            ),
            Self::Local => ("max_tokens", request.schema.clone()),
        };
        let mut body = json!({"model": model, cap: request.max_tokens, "seed": request.seed});
        body["messages"] = messages(request).into();
        body["response_format"] = json!({
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": true, "schema": schema},
        });
        if let Some(temperature) = request.temperature {
            body["temperature"] = temperature.into();
        }
        if let Some(effort) = request.reasoning_effort {
            body["reasoning_effort"] = effort.name().into();
        }
        body
    }

    fn completion(&self, reply: &Value) -> Option<Completion> {
        let choice = reply.pointer("/choices/0")?;
        let message = choice.get("message")?;
        let refusal = message["refusal"].as_str().filter(|refusal| !refusal.is_empty());
        let finish = match choice["finish_reason"].as_str()? {
            "abort" | "error" => return None,
            "length" | "repetition" => Finish::CutOff,
            "content_filter" => Finish::Declined,
            _ if refusal.is_some() => Finish::Declined,
            _ => Finish::Complete,
        };
        let usage = Usage {
            input: tokens(reply, "/usage/prompt_tokens"),
            cached: tokens(reply, "/usage/prompt_tokens_details/cached_tokens")
                .max(tokens(reply, "/timings/cache_n")),
            output: tokens(reply, "/usage/completion_tokens"),
            reasoning: tokens(reply, "/usage/completion_tokens_details/reasoning_tokens"),
        };
        let text = refusal.or(message["content"].as_str()).unwrap_or_default().to_owned();
        Some(Completion { text, finish, usage })
    }
}
