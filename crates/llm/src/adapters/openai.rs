//! OpenAI's chat completions, which vLLM, llama.cpp and Ollama also serve.

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, Finish, Usage};
use tourmeet_core::digest;

use super::{
    Adapter, SettingPaths, block_messages, items, json_text, keep_latest, plain_messages, set,
    text, tokens, tool_arguments,
};
use crate::schema::drop_keywords;

/// The kind of server, since each takes slightly different requests.
#[derive(PartialEq)]
pub(crate) enum OpenAi {
    Hosted,
    Vllm,
    LlamaCpp,
}

/// How many of the latest blocks are marked as cache breakpoints. OpenAI finds a cached prefix only
/// at a breakpoint, so the earlier ones have to stay marked.
const BREAKPOINTS_CONSIDERED: usize = 80;

/// Whether we must mark the cache breakpoints ourselves. From GPT-5.6, only a prefix that ends at a
/// breakpoint is cached, and OpenAI's automatic one would come after our final instruction, which
/// differs in every request.
fn takes_breakpoints(model: &str) -> bool {
    let version = model.strip_prefix("gpt-").and_then(|rest| rest.split('-').next());
    let numbers = version.unwrap_or_default().split('.').map_while(|n| n.parse().ok());
    numbers.collect::<Vec<u32>>() >= vec![5, 6]
}

/// Adds a message's content to `reply`. Mistral sends a list of thinking and text parts.
fn read_content(content: &Value, reply: &mut Completion) {
    match (content, content["type"].as_str()) {
        (Value::Array(parts), _) => parts.iter().for_each(|part| read_content(part, reply)),
        (_, Some("thinking" | "reasoning")) => {
            let mut thought = Completion::new(String::new(), String::new(), Finish::Complete);
            for key in ["thinking", "reasoning", "text"] {
                read_content(&content[key], &mut thought);
            }
            reply.reasoning += &thought.text;
        }
        (_, Some("refusal")) => {
            reply.text += &text(&content["refusal"]);
            reply.finish = Finish::Declined;
        }
        // Other kinds of part, such as references and images, have no text.
        (_, Some(_)) => reply.text += &text(&content["text"]),
        (_, None) => reply.text += &json_text(content.get("text").unwrap_or(content)),
    }
}

/// The reasoning in a message. Servers use four different keys for it, and some send the same text
/// under two, so only the first that has any text is read.
fn reasoning_of(message: &Value) -> String {
    let details = items(&message["reasoning_details"]).map(|detail| text(&detail["text"]));
    let candidates = [
        text(&message["reasoning_content"]),
        text(&message["reasoning"]),
        text(&message["thinking"]),
        details.collect(),
    ];
    candidates.into_iter().find(|reasoning| !reasoning.is_empty()).unwrap_or_default()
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
        // OpenAI refuses these bounds. vLLM's grammar keeps them by forbidding every escape, so a
        // speech would end where a quotation or a new line should begin.
        if *self != Self::LlamaCpp {
            drop_keywords(&mut request.schema, &["maxLength", "minLength"]);
        }
    }

    fn body(&self, model: &str, request: &ChatRequest) -> Value {
        let sampling = request.sampling;
        let hosted = *self == Self::Hosted;
        let cap = if hosted { "max_completion_tokens" } else { "max_tokens" };
        let mut body = json!({"model": model, cap: sampling.max_tokens, "stream": false});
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
        // This key makes OpenAI route prompts with the same system prompt to the same cache.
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

    fn ask_for_stream(&self, body: &mut Value) {
        body["stream"] = true.into();
        // A stream has no counts of tokens unless they are asked for.
        body["stream_options"] = json!({"include_usage": true});
    }

    fn streamed_words(&self, chunk: &Value) -> [String; 2] {
        let delta = &chunk["choices"][0]["delta"];
        let mut words =
            Completion::new(tool_arguments(delta), reasoning_of(delta), Finish::Complete);
        read_content(&delta["content"], &mut words);
        [words.text, words.reasoning]
    }

    fn setting_paths(&self) -> &'static SettingPaths {
        &SettingPaths {
            max_tokens: &["max_completion_tokens", "max_tokens"],
            // The second is Mistral's name for it.
            seed: &["seed", "random_seed"],
            temperature: &["temperature"],
            context_length: &[],
            effort: &["reasoning_effort"],
            schema: "response_format.json_schema.schema",
        }
    }

    fn join_stream(&self, chunks: &[Value], has_end_mark: bool) -> Value {
        let mut joined = json!({});
        let mut content = Vec::new();
        let mut reasoning = String::new();
        let mut refusal = String::new();
        let mut arguments = String::new();
        let mut finish_reason = has_end_mark.then_some("stop");
        for chunk in chunks {
            keep_latest(&mut joined, chunk);
            let is_first = |choice: &&Value| choice["index"].as_u64().unwrap_or_default() == 0;
            let Some(choice) = items(&chunk["choices"]).find(is_first) else { continue };
            let delta = choice.get("delta").unwrap_or(&choice["message"]);
            content.push(&delta["content"]);
            reasoning += &reasoning_of(delta);
            refusal += &text(&delta["refusal"]);
            arguments += &tool_arguments(delta);
            let given = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty());
            finish_reason = given.or(finish_reason);
        }
        let message = json!({
            "content": content,
            "reasoning": reasoning,
            "refusal": refusal,
            "function_call": {"arguments": arguments},
        });
        joined["choices"] = match finish_reason {
            Some(reason) => json!([{"message": message, "finish_reason": reason}]),
            None => json!([]),
        };
        joined
    }

    fn completion(&self, reply: &Value) -> Option<Completion> {
        let choice = reply.pointer("/choices/0")?;
        let finish = match choice["finish_reason"].as_str().unwrap_or_default() {
            "abort" | "error" => return None,
            "length" | "model_length" | "max_tokens" | "repetition" => Finish::CutOff,
            "content_filter" => Finish::Declined,
            _ => Finish::Complete,
        };
        let message = &choice["message"];
        // Azure leaves the message out when its filter stops a reply.
        if !message.is_object() && !choice["text"].is_string() && finish != Finish::Declined {
            return None;
        }
        let refusal = text(&message["refusal"]);
        if !refusal.is_empty() {
            return Some(Completion::new(refusal, reasoning_of(message), Finish::Declined));
        }
        let mut completion = Completion::new(String::new(), reasoning_of(message), finish);
        read_content(&message["content"], &mut completion);
        completion.text += &tool_arguments(message);
        for other_place in [&message["parsed"], &choice["text"]] {
            if completion.text.trim().is_empty() {
                completion.text += &json_text(other_place);
            }
        }
        Some(completion)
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
