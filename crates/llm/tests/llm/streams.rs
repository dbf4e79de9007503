//! Servers that stream, though they were asked not to.

use serde_json::{Value, json};
use tourmeet_core::chat::{ErrorKind, Exchange, Finish};
use wiremock::ResponseTemplate;

use crate::support::Rig;

fn events(chunks: &[Value]) -> String {
    let events = chunks.iter().map(|chunk| format!("event: chunk\r\ndata: {chunk}\r\n\r\n"));
    format!(": keep-alive\r\n\r\n{}", events.collect::<String>())
}

async fn call(model: &str, stream: String) -> Exchange {
    Rig::new(ResponseTemplate::new(200).set_body_string(stream)).await.call(model).await
}

fn openai() -> Vec<Value> {
    let delta = |delta| json!({"model": "served", "choices": [{"index": 0, "delta": delta}], "usage": null});
    vec![
        delta(json!({"role": "assistant", "content": null, "reasoning_content": "Hm."})),
        delta(json!({"content": "Very"})),
        delta(json!({"content": " well."})),
        json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}),
        json!({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}),
    ]
}

fn anthropic() -> Vec<Value> {
    let usage = json!({"input_tokens": 100, "output_tokens": 1});
    vec![
        json!({"message": {"model": "served", "stop_reason": null, "usage": usage}}),
        json!({"delta": {"type": "thinking_delta", "thinking": "Hm."}}),
        json!({"content_block": {"type": "text", "text": "Very"}}),
        json!({"delta": {"type": "text_delta", "text": " well."}}),
        json!({"delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 10}}),
        json!({"type": "message_stop"}),
    ]
}

fn gemini() -> Vec<Value> {
    let part =
        |part| json!({"modelVersion": "served", "candidates": [{"content": {"parts": [part]}}]});
    let usage = json!({"promptTokenCount": 100, "candidatesTokenCount": 10});
    vec![
        part(json!({"text": "Hm.", "thought": true})),
        part(json!({"text": "Very"})),
        part(json!({"text": " well."})),
        json!({"candidates": [{"finishReason": "STOP"}], "usageMetadata": usage}),
    ]
}

#[tokio::test]
async fn each_apis_stream_is_read_as_one_reply() {
    let ollama = [
        json!({"model": "served", "message": {"thinking": "Hm.", "content": "Very"}, "done": false}),
        json!({"message": {"content": " well."}, "done": true, "prompt_eval_count": 100, "eval_count": 10}),
    ];
    for (model, stream) in [
        ("openai/m", events(&openai()) + "data: [DONE]\n\n"),
        ("vllm/m", events(&openai())),
        ("anthropic/m", events(&anthropic())),
        ("google/m", events(&gemini())),
        ("google/m", json!(gemini()).to_string()),
        ("ollama/m", ollama.map(|line| format!("{line}\n")).concat()),
    ] {
        let Exchange { result, usage, served_model, .. } = call(model, stream).await;
        let reply = result.unwrap();
        let read = (&*reply.text, &*reply.reasoning, reply.finish);
        assert_eq!(read, ("Very well.", "Hm.", Finish::Complete), "{model}");
        assert_eq!((usage.input, usage.output), (100, 10), "{model}");
        assert_eq!(served_model.as_deref(), Some("served"));
    }
}

#[tokio::test]
async fn a_stream_that_stops_short_or_loses_a_chunk_is_tried_again_and_counted() {
    for (model, stream) in [
        ("openai/m", events(&openai()[..3])),
        ("openai/m", events(&openai()).replace("\"Very\"", "\"Ve")),
        ("anthropic/m", events(&anthropic()[..4])),
        ("google/m", events(&gemini()[..3])),
    ] {
        let exchange = call(model, stream).await;
        assert!(exchange.result.unwrap_err().retry.is_some(), "{model}");
        assert!(exchange.usage.total() > 0 || exchange.unreported.is_some(), "{model}");
    }
}

#[tokio::test]
async fn an_error_within_a_stream_is_that_error() {
    let mut chunks = openai();
    chunks.insert(2, json!({"error": {"code": 429, "message": "Slow down."}}));
    let error = call("openai/m", events(&chunks)).await.result.unwrap_err();
    assert_eq!(error.kind, ErrorKind::RateLimited);
    assert!(error.message.ends_with("answered 429: Slow down."), "{error}");
}
