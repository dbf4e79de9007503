//! What servers are sent.

use serde_json::{Value, json};
use tourmeet_core::chat::ReasoningEffort;

use crate::support::{Rig, request};

#[tokio::test]
async fn a_bound_on_prose_goes_to_llama_cpp_but_not_to_vllm() {
    let rig = Rig::answering(200, json!({})).await;
    for (model, bound) in [("vllm/m", Value::Null), ("llamacpp/m", json!(600))] {
        rig.call(model).await;
        let schema = &rig.last_body().await["response_format"]["json_schema"]["schema"];
        assert_eq!(schema["properties"]["message"]["type"], "string");
        assert_eq!(schema["properties"]["message"]["maxLength"], bound, "{model}");
    }
}

#[tokio::test]
async fn every_api_that_has_a_stream_field_is_told_not_to_stream() {
    let rig = Rig::answering(200, json!({})).await;
    for model in ["openai/m", "anthropic/m", "ollama/m", "vllm/m", "llamacpp/m"] {
        rig.call(model).await;
        assert_eq!(rig.last_body().await["stream"], false, "{model}");
    }
}

#[tokio::test]
async fn gemini_gets_its_highest_level_and_is_asked_for_its_thoughts_if_it_thinks() {
    use ReasoningEffort::{ExtraHigh, High, Low, Max};
    let level = |level| json!({"thinkingLevel": level, "includeThoughts": true});
    let rig = Rig::answering(200, json!({})).await;
    for (model, effort, expected) in [
        ("gemini-3.8-flash", Some(High), level("HIGH")),
        ("gemini-3.8-flash", Some(ExtraHigh), level("XHIGH")),
        ("gemini-3.8-flash", Some(Max), level("XHIGH")),
        ("gemini-3.8-flash", None, json!({"includeThoughts": true})),
        ("gemini-2.5-pro", Some(Low), json!({"thinkingBudget": 1000, "includeThoughts": true})),
        ("gemini-2.5-flash", Some(ReasoningEffort::None), json!({"thinkingBudget": 0})),
        ("gemma-3-27b-it", None, Value::Null),
    ] {
        let mut request = request();
        request.sampling.reasoning_effort = effort;
        rig.send(&format!("google/{model}"), request).await;
        let sent = &rig.last_body().await["generationConfig"]["thinkingConfig"];
        assert_eq!(*sent, expected, "{model} {effort:?}");
    }
}

#[tokio::test]
async fn a_temperature_that_would_have_no_effect_has_a_caveat() {
    let mut rig = Rig::answering(200, json!({})).await;
    let caveat = |rig: &Rig, model: &str| rig.models().temperature_caveat(&model.parse().unwrap());
    for (model, is_ignored) in [
        ("google/gemini-3.6-flash", true),
        ("google/gemini-3.10-pro", true),
        ("google/gemini-4-neon", true),
        ("google/gemini-3.5-flash-lite", true),
        ("openai/google/gemini-3.8-flash", true),
        ("google/gemini-3.5-flash", false),
        ("google/gemini-3-flash-preview", false),
        ("openai/gpt-5.4", false),
    ] {
        assert_eq!(caveat(&rig, model).is_some(), is_ignored, "{model}");
    }
    rig.extras.omit("temperature").unwrap();
    assert!(caveat(&rig, "ollama/m").unwrap().contains("[endpoints.ollama]"));
}

#[tokio::test]
async fn a_list_of_models_may_be_a_bare_array() {
    for listing in [json!([{"id": "a"}, {"id": "b"}]), json!({"data": [{"id": "a"}, "b"]})] {
        let rig = Rig::answering(200, listing).await;
        assert_eq!(rig.models().list("openai").await.unwrap().1, ["a", "b"]);
    }
}
