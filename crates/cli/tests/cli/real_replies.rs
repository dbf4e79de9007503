//! Replies that real models gave, faults and all.

use serde_json::Value;

use crate::mock::{Server, WithWorkspace, say};

const SMOLLM2: &str = include_str!("../../../../fixtures/smollm2-replies.json");
const SMOLLM3: &str = include_str!("../../../../fixtures/smollm3-replies.json");
const CAR: &str = include_str!("../../../scenario/scenarios/car.toml");

/// The transcript of a command whose model gives exactly the recorded replies.
async fn transcript(recording: &str, command: &str) -> String {
    let recorded: Value = serde_json::from_str(recording).expect("JSON");
    let replies = recorded["replies"].as_array().expect("a list");
    let script = replies.iter().map(|reply| say(reply.as_str().expect("text")));
    let server = Server::scripted(script).await;
    let workspace = server.workspace().file("car.toml", CAR);
    let out =
        workspace.run(&format!("{command} --set settings.enable_post_eval=false")).exits(0).out;
    assert_eq!(server.requests().await.len(), replies.len());
    out[out.find("  1  ").expect("a first turn")..].to_owned()
}

#[tokio::test]
async fn a_small_models_real_replies_make_a_valid_meeting() {
    let command = "demo --model ollama/smollm2-360m --set settings.max_turns=8";
    insta::assert_snapshot!(transcript(SMOLLM2, command).await);
}

#[tokio::test]
async fn a_real_model_rejects_what_it_rules_out_and_amends_the_plan() {
    insta::assert_snapshot!(transcript(SMOLLM3, "run car.toml --model llamacpp/smollm3").await);
}
