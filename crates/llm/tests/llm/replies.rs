//! The shapes that a finished reply comes in.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use tourmeet_core::chat::Finish;
use wiremock::ResponseTemplate;

use crate::support::{ANSWER, KEY, MODELS, Rig, completion, saying, with_message};

#[tokio::test]
async fn text_parts_are_joined_and_thinking_parts_are_kept_apart() {
    let content = json!([
        {"type": "thinking", "thinking": [{"type": "text", "text": "Hm. "}]},
        {"type": "reasoning", "text": "Yes."},
        {"type": "text", "text": "{\"action\": "},
        {"type": "reference", "reference_ids": [1]},
        {"type": "text", "text": "\"accept\"}"},
    ]);
    let reply = completion("openai/m", with_message(json!({"content": content}))).await;
    assert_eq!((&*reply.text, &*reply.reasoning), (ANSWER, "Hm. Yes."));
}

#[tokio::test]
async fn an_answer_outside_the_content_is_found() {
    let parsed: Value = serde_json::from_str(ANSWER).unwrap();
    let messages = [
        json!({"content": "", "reasoning_content": ANSWER}),
        json!({"content": null, "reasoning": ANSWER}),
        json!({"content": "", "thinking": ANSWER}),
        json!({"content": "\n", "reasoning_details": [{"text": ANSWER}]}),
        json!({"content": format!("<think>{ANSWER}</think>\n")}),
        json!({"content": format!("<think>\n{ANSWER}")}),
        json!({"content": parsed}),
        json!({"content": null, "parsed": parsed}),
        json!({"content": null, "tool_calls": [{"function": {"arguments": ANSWER}}]}),
    ];
    let thought = json!({"parts": [{"text": ANSWER, "thought": true}]});
    let others = [
        ("vllm/m", json!({"choices": [{"text": ANSWER, "finish_reason": "stop"}]})),
        ("ollama/m", json!({"message": {"content": "", "thinking": ANSWER}, "done": true})),
        ("google/m", json!({"candidates": [{"content": thought, "finishReason": "STOP"}]})),
        ("anthropic/m", json!({"content": [{"input": parsed}], "stop_reason": "tool_use"})),
    ];
    for (model, body) in messages.map(|one| ("vllm/m", with_message(one))).into_iter().chain(others)
    {
        let reply = completion(model, body.clone()).await;
        assert_eq!(serde_json::from_str::<Value>(&reply.text).ok(), Some(parsed.clone()), "{body}");
    }
}

#[tokio::test]
async fn a_draft_in_the_reasoning_is_never_taken_for_the_answer() {
    let musing = format!("I could say {ANSWER}, but it is too dear.");
    let cut_off = json!({"message": {"reasoning": ANSWER}, "finish_reason": "length"});
    for (body, text) in [
        (with_message(json!({"content": "", "reasoning_content": musing})), ""),
        (with_message(json!({"content": "No.", "reasoning_content": ANSWER})), "No."),
        (json!({"choices": [cut_off]}), ""),
    ] {
        assert_eq!(completion("vllm/m", body).await.text, text);
    }
}

#[tokio::test]
async fn a_reply_that_the_server_says_is_off_its_schema_is_invalid_and_no_outage() {
    let anthropic =
        json!({"content": [{"text": ANSWER}], "stop_reason": "schema_enforcement_failed"});
    for (model, status, body) in [
        ("anthropic/m", 200, anthropic),
        ("google/m", 200, json!({"candidates": [{"finishReason": "MALFORMED_RESPONSE"}]})),
        ("openai/m", 400, json!({"error": {"code": "json_validate_failed"}})),
    ] {
        let reply = Rig::answering(status, body).await.call(model).await.result.unwrap();
        assert_eq!(reply.finish, Finish::OffSchema, "{model}");
    }
}

#[tokio::test]
async fn gzip_half_a_surrogate_pair_and_bytes_that_are_not_utf8_are_read() {
    for model in MODELS {
        let body = saying(model, "Olá X").to_string();
        let mut zipped = GzEncoder::new(Vec::new(), Compression::fast());
        zipped.write_all(body.as_bytes()).unwrap();
        let not_utf8: Vec<u8> = body.bytes().map(|b| if b == b'X' { 0xff } else { b }).collect();
        let ok = || ResponseTemplate::new(200);
        let gzip = ok().insert_header("content-encoding", "gzip");
        for (response, text) in [
            (gzip.set_body_bytes(zipped.finish().unwrap()), "Olá X"),
            (ok().set_body_string(body.replace('X', "\\ud83d")), "Olá \u{fffd}"),
            (ok().set_body_bytes(not_utf8), "Olá \u{fffd}"),
        ] {
            assert_eq!(Rig::new(response).await.call(model).await.result.unwrap().text, text);
        }
    }
}

#[tokio::test]
async fn a_model_keeps_a_word_that_is_also_the_key_but_an_error_does_not() {
    for key in ["anything", "not-needed", "sk-no-key-required", "12345678"] {
        let words = format!("I will eat {key}");
        let mut rig =
            Rig::answering(200, with_message(json!({"content": words, "reasoning": words}))).await;
        rig.variables.insert("KEY", key.into());
        let reply = rig.call("vllm/m").await.result.unwrap();
        assert_eq!((&reply.text, &reply.reasoning), (&words, &words));
        let mut rig = Rig::answering(500, json!({"error": words})).await;
        rig.variables.insert("KEY", key.into());
        assert!(rig.call("vllm/m").await.result.unwrap_err().message.ends_with("I will eat [key]"));
    }
}

#[tokio::test]
async fn a_real_key_is_kept_nowhere_wherever_the_server_echoes_it() {
    let mut reply = with_message(json!({"content": format!("Sent {KEY}"), "reasoning": KEY}));
    reply["model"] = KEY.into();
    let cut_within_the_key = format!("{} {KEY}", "x".repeat(285));
    for (status, body) in [
        (200, reply),
        (500, json!({"error": cut_within_the_key})),
        (400, json!({"error": {"code": "content_filter", "message": KEY}})),
    ] {
        let exchange = format!("{:?}", Rig::answering(status, body).await.call("openai/m").await);
        assert!(exchange.contains("[key]") && !exchange.contains(&KEY[..10]), "{exchange}");
    }
}

#[tokio::test]
async fn the_served_model_and_its_fingerprint_are_recorded_and_bounded() {
    for model in MODELS {
        let mut body = saying(model, ANSWER);
        let silent = Rig::answering(200, body.clone()).await.call(model).await;
        assert_eq!((silent.served_model, silent.fingerprint), (None, None));
        body[if model == "google/m" { "modelVersion" } else { "model" }] = "m-2026-12-01".into();
        body["system_fingerprint"] = "f".repeat(10_000).into();
        let exchange = Rig::answering(200, body).await.call(model).await;
        assert_eq!(exchange.served_model.as_deref(), Some("m-2026-12-01"));
        assert_eq!(exchange.fingerprint.unwrap().chars().count(), 200);
    }
}
