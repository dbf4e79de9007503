//! Replies that a real model gave, faults and all.

use serde_json::Value;

use crate::mock::{Server, WithWorkspace, say};

const REPLIES: &str = include_str!("../../../../fixtures/smollm2-replies.json");

#[tokio::test]
async fn a_small_models_real_replies_make_a_valid_meeting() {
    let recorded: Value = serde_json::from_str(REPLIES).unwrap();
    let replies = recorded["replies"].as_array().unwrap();
    let server = Server::scripted(replies.iter().map(|reply| say(reply.as_str().unwrap()))).await;
    let workspace = server.workspace();
    let out =
        workspace.run("demo --model ollama/smollm2-360m --set settings.max_turns=8 --set settings.enable_post_eval=false").exits(0).out;
    assert_eq!(server.requests().await.len(), replies.len());
    insta::assert_snapshot!(out[out.find("  1  ").unwrap()..]);
}
