//! OpenAI's chat completions, which vLLM, llama.cpp and Ollama also serve.

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, Finish, Usage};
use tourmeet_core::digest;

use super::{Adapter, block_messages, drop_keywords, plain_messages, set, text, tokens};

#[derive(PartialEq)]
pub(crate) enum OpenAi {
    Hosted,
    Local,
}

/// A prefix is found again only at a breakpoint, so the earlier ones stay marked.
const BREAKPOINTS_CONSIDERED: usize = 80;

/// From GPT-5.6, only a prefix that ends at a breakpoint is cached. The one that OpenAI would set
/// comes after our instruction, which never recurs.
fn takes_breakpoints(model: &str) -> bool {
    let version = model.strip_prefix("gpt-").and_then(|rest| rest.split('-').next());
    let numbers = version.unwrap_or_default().split('.').map_while(|n| n.parse().ok());
    numbers.collect::<Vec<u32>>() >= vec![5, 6]
}

impl Adapter for OpenAi {
    fn chat_path(&self, _: &str) -> String {
        "/chat/completions".into()
    }

    fn list_path(&self) -> &'static str {
        "/models"
    }

    fn fit(&self, request: &mut ChatRequest) {
        request.sampling.context_length = None;
        if *self == Self::Hosted {
            drop_keywords(&mut request.schema, &["maxLength", "minLength"]);
        }
    }

    fn body(&self, model: &str, request: &ChatRequest) -> Value {
        let (sampling, hosted) = (request.sampling, *self == Self::Hosted);
        let cap = if hosted { "max_completion_tokens" } else { "max_tokens" };
        let mut body = json!({"model": model, cap: sampling.max_tokens});
        body["messages"] = plain_messages(request);
        if hosted && takes_breakpoints(model) {
            let marked = block_messages(request, |block, following| {
                if following < BREAKPOINTS_CONSIDERED {
                    block["prompt_cache_breakpoint"] = json!({"mode": "explicit"});
                }
            });
            body["messages"] = [body["messages"][0].take()].into_iter().chain(marked).collect();
            body["prompt_cache_options"] = json!({"mode": "explicit"});
        }
        if !request.schema.is_null() {
            body["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": "reply", "strict": true}});
            body["response_format"]["json_schema"]["schema"] = request.schema.clone();
        }
        // Sends prompts that start alike to the same cache.
        set(
            &mut body,
            "prompt_cache_key",
            hosted.then(|| digest(&request.system)[..32].to_owned()),
        );
        set(&mut body, "seed", sampling.seed);
        set(&mut body, "temperature", sampling.temperature);
        set(&mut body, "reasoning_effort", sampling.reasoning_effort.map(|effort| effort.name()));
        body
    }

    fn completion(&self, reply: &Value) -> Option<Completion> {
        let choice = reply.pointer("/choices/0")?;
        let message = choice.get("message")?;
        let refusal = Some(text(&message["refusal"])).filter(|refusal| !refusal.is_empty());
        let finish = match choice["finish_reason"].as_str().unwrap_or_default() {
            "abort" | "error" => return None,
            "length" | "repetition" => Finish::CutOff,
            "content_filter" => Finish::Declined,
            _ if refusal.is_some() => Finish::Declined,
            _ => Finish::Complete,
        };
        let reasoning = text(&message["reasoning"]).max(text(&message["reasoning_content"]));
        let text = refusal.unwrap_or_else(|| text(&message["content"]));
        Some(Completion { text, reasoning, finish })
    }

    fn usage(&self, reply: &Value) -> Usage {
        Usage {
            input: tokens(reply, "/usage/prompt_tokens"),
            cached: tokens(reply, "/usage/prompt_tokens_details/cached_tokens")
                .max(tokens(reply, "/timings/cache_n")),
            cache_write: tokens(reply, "/usage/prompt_tokens_details/cache_write_tokens"),
            output: tokens(reply, "/usage/completion_tokens"),
            reasoning: tokens(reply, "/usage/completion_tokens_details/reasoning_tokens"),
            reading_ms: reply["timings"]["prompt_ms"].as_f64().unwrap_or_default() as u64,
        }
    }
}
