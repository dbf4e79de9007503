//! An endpoint's `extra_body`, `headers` and `omit`.

use serde_json::{Value, json};
use tourmeet_llm::Extras;

use crate::support::Rig;

#[tokio::test]
async fn tables_merge_at_any_depth_and_the_record_has_the_settings_as_sent() {
    let mut rig = Rig::answering(200, json!({})).await;
    let options = json!({"top_p": 0.9, "temperature": 0.1, "num_predict": 50});
    rig.extras.add_to_body("options", options).unwrap();
    let sent = rig.call("ollama/m").await.sent.sampling;
    let merged = json!({"num_predict": 50, "seed": 7, "temperature": 0.1, "top_p": 0.9});
    assert_eq!(rig.last_body().await["options"], merged);
    assert_eq!((sent.max_tokens, sent.seed, sent.temperature), (50, Some(7), Some(0.1)));
}

#[tokio::test]
async fn omit_reaches_into_tables_and_lists_and_knows_where_each_api_keeps_the_seed() {
    for (model, path, field) in [
        ("openai/m", "seed", "\"seed\""),
        ("ollama/m", "seed", "\"seed\""),
        ("google/m", "generationConfig.seed", "\"seed\""),
        ("openai/m", "response_format.json_schema.strict", "\"strict\""),
        ("anthropic/m", "system.cache_control", "\"cache_control\""),
    ] {
        let mut rig = Rig::answering(200, json!({})).await;
        rig.call(model).await;
        assert!(rig.last_body().await.to_string().contains(field));
        rig.extras.omit(path).unwrap();
        let sent = rig.call(model).await.sent;
        assert!(!rig.last_body().await.to_string().contains(field), "{model} {path}");
        assert_eq!(sent.sampling.seed.is_some(), path.ends_with("strict"), "{model} {path}");
        assert!(sent.schema.is_object());
    }
}

#[tokio::test]
async fn omit_and_extra_body_together_replace_a_table() {
    let mut rig = Rig::answering(200, json!({})).await;
    rig.extras.add_to_body("response_format", json!({"type": "json_object"})).unwrap();
    rig.extras.omit("response_format").unwrap();
    assert_eq!(rig.call("openai/m").await.sent.schema, Value::Null);
    assert_eq!(rig.last_body().await["response_format"], json!({"type": "json_object"}));
}

#[tokio::test]
async fn azure_gets_its_header_and_version_and_no_secret_is_kept_though_all_are_echoed() {
    let echo = "from-a-variable, written-in-full, in-the-query, in-the-body; version 2024-10-21";
    let mut rig = Rig::answering(500, json!({"error": echo})).await;
    rig.path = "/openai/deployments/d/chat/completions?api-version=2024-10-21&code=in-the-query";
    rig.variables.insert("AZURE_KEY", "from-a-variable".into());
    rig.extras.add_header("api-key", "${AZURE_KEY}").unwrap();
    rig.extras.add_header("Authorization", "Bearer written-in-full").unwrap();
    rig.extras.add_header("X-Title", "A study").unwrap();
    rig.extras.add_to_body("auth", json!({"api_key": "in-the-body", "region": "eu"})).unwrap();
    let exchange = rig.call("openai/m").await;

    let request = rig.last_request().await;
    assert!(request.url.as_str().ends_with(rig.path), "{}", request.url);
    assert_eq!(request.headers["api-key"], "from-a-variable");
    let authorizations: Vec<_> = request.headers.get_all("authorization").iter().collect();
    assert_eq!(authorizations, ["Bearer written-in-full"]);
    assert_eq!(rig.last_body().await["auth"]["api_key"], "in-the-body");

    let message = exchange.result.unwrap_err().message;
    assert!(message.ends_with("[key], [key], [key], [key]; version 2024-10-21"), "{message}");
    let stored: Value = serde_json::from_str(&exchange.extras.unwrap()).unwrap();
    let expected = json!({
        "extra_body": {"auth": {"api_key": "[hidden]", "region": "eu"}},
        "headers": {"api-key": "[hidden]", "authorization": "[hidden]", "x-title": "A study"},
    });
    assert_eq!(stored, expected);
    assert!(!format!("{:?}", rig.extras).contains("written-in-full"));
}

#[tokio::test]
async fn a_header_whose_variable_is_not_set_is_refused_before_any_call() {
    let mut rig = Rig::answering(200, json!({})).await;
    rig.extras.add_header("api-key", "${AZURE_KEY}").unwrap();
    let refusal = rig.models().connect(&"openai/m".parse().unwrap(), rig.meter.clone()).err();
    assert_eq!(refusal.unwrap(), "openai/m needs its `api-key` header; set AZURE_KEY");
}

#[test]
fn what_would_break_a_request_or_falsify_its_record_is_refused() {
    let mut extras = Extras::default();
    for key in ["messages", "systemInstruction", "model"] {
        assert!(extras.add_to_body(key, json!("x")).is_err(), "{key}");
    }
    for path in ["messages", "messages.content", "contents.parts.text", "", "a..b"] {
        assert!(extras.omit(path).is_err(), "{path}");
    }
    for (name, value) in [
        ("two words", "x"),
        ("Content-Length", "1"),
        ("x-a", "one\r\nx-b: two"),
        ("x-a", "Bearer $TOKEN"),
        ("x-a", "${TOKEN"),
    ] {
        assert!(extras.add_header(name, value).is_err(), "{name}: {value}");
    }
    assert_eq!(extras, Extras::default());
}
