//! Reads requests and writes replies in the four wire formats, as a strict server would.

use serde_json::{Value, json};

/// The JSON Schema that a request gives for its reply, or null if it gives none.
pub fn schema_of(body: &Value) -> &Value {
    let pointers = [
        "/format",
        "/response_format/json_schema/schema",
        "/output_config/format/schema",
        "/generationConfig/responseJsonSchema",
    ];
    pointers.iter().find_map(|pointer| body.pointer(pointer)).unwrap_or(&Value::Null)
}

/// The seed of a request, if it has one.
pub fn seed_of(body: &Value) -> Option<u64> {
    ["/seed", "/options/seed", "/generationConfig/seed"]
        .iter()
        .find_map(|pointer| body.pointer(pointer)?.as_u64())
}

/// The role and the text of each message in a request, with the system prompt first.
pub fn messages(body: &Value) -> Vec<(&str, String)> {
    let text = |content: &Value| match content.as_array() {
        Some(blocks) => blocks.iter().filter_map(|block| block["text"].as_str()).collect(),
        None => content.as_str().expect("text").to_owned(),
    };
    let system = body.get("system").or(body.pointer("/systemInstruction/parts"));
    let conversation =
        body.get("messages").unwrap_or(&body["contents"]).as_array().expect("messages").iter().map(
            |message| {
                let role = message["role"].as_str().expect("a role");
                (
                    if role == "model" { "assistant" } else { role },
                    text(message.get("content").unwrap_or(&message["parts"])),
                )
            },
        );
    system.map(|system| ("system", text(system))).into_iter().chain(conversation).collect()
}

/// The text of the last message, which tells the model what to do now.
pub fn instruction_of(body: &Value) -> String {
    messages(body).pop().expect("a message").1
}

/// Why the real provider behind `path` would refuse this request, if it is known to.
pub fn objection(path: &str, body: &Value) -> Option<String> {
    let conversation = messages(body);
    let expected = ["system"].into_iter().chain(["user", "assistant"].into_iter().cycle());
    if conversation.len() % 2 == 1
        || conversation
            .iter()
            .zip(expected)
            .any(|((role, text), expected_role)| *role != expected_role || text.trim().is_empty())
    {
        return Some("roles must alternate, from user to user".into());
    }
    let refused: &[&str] = match path {
        "/v1/messages" if seed_of(body).is_some() => return Some("there is no seed".into()),
        "/v1/messages" if body.to_string().matches("cache_control").count() > 4 => {
            return Some("too many breakpoints".into());
        }
        "/v1/messages" => &["minimum", "maximum", "maxLength", "maxItems", "oneOf"],
        _ if path.ends_with("enerateContent") => &["const", "pattern", "maxLength"],
        _ if body.get("max_completion_tokens").is_some() => &["maxLength", "oneOf"],
        _ => &["maxLength\":2000"],
    };
    let schema = schema_of(body).to_string();
    refused
        .iter()
        .find(|keyword| schema.contains(&format!("\"{keyword}")))
        .map(|keyword| format!("{keyword} is not supported"))
}

/// A reply in the format of the provider behind `path`. It always counts 100 tokens in and 10 out.
pub fn reply(path: &str, text: &str, cut_off: bool) -> Value {
    let finish = |complete, length| if cut_off { length } else { complete };
    let message = json!({"role": "assistant", "content": text});
    match path {
        "/api/chat" => json!({
            "message": message, "done": true, "done_reason": finish("stop", "length"),
            "prompt_eval_count": 100, "eval_count": 10,
        }),
        "/v1/chat/completions" => json!({
            "choices": [{"message": message, "finish_reason": finish("stop", "length")}],
            "usage": {
                "prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60},
                "completion_tokens": 10, "completion_tokens_details": {"reasoning_tokens": 4},
            },
        }),
        "/v1/messages" => json!({
            "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
            "stop_reason": finish("end_turn", "max_tokens"),
            "usage": {
                "input_tokens": 10, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 30,
                "output_tokens": 10, "output_tokens_details": {"thinking_tokens": 4},
            },
        }),
        _ if path.starts_with("/v1beta/models/") && path.ends_with("enerateContent") => json!({
            "candidates": [{
                "content": {"role": "model", "parts": [{"text": "Hm.", "thought": true}, {"text": text}]},
                "finishReason": finish("STOP", "MAX_TOKENS"),
            }],
            "usageMetadata": {
                "promptTokenCount": 100, "cachedContentTokenCount": 60,
                "candidatesTokenCount": 6, "thoughtsTokenCount": 4,
            },
        }),
        other => panic!("no provider has the path {other}"),
    }
}
