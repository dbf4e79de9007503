//! Whole meetings on servers that stray from the usual, and what is stored and shown of them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::mock::{Server, Step, WithWorkspace, act, agreeable, plan, say};
use crate::workspace::Workspace;
use tourmeet_testing::wire::{instruction_of, schema_of};

async fn replays(workspace: &Workspace) {
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}

#[tokio::test]
async fn a_meeting_with_no_usable_reply_fails_shows_what_came_and_is_resumed() {
    let filtered = json!({"error": {"code": "content_filter", "message": "Filtered."}});
    for (useless, shown) in [
        (say(""), "was empty"),
        (say("Sure, I can help!"), "was \"Sure, I can help!\""),
        (Step::CutOff("{\"action\": ".into()), "was cut off"),
        (Step::Status(400, filtered), "was \"Filtered.\""),
        (act("accept"), "was not allowed"),
    ] {
        let is_mended = Arc::new(AtomicBool::new(false));
        let seen = is_mended.clone();
        let server = Server::answering(move |body| {
            if seen.load(Ordering::Relaxed) { agreeable(body) } else { useless.clone() }
        })
        .await;
        let workspace = server.workspace();
        let command = "run pair.toml --model vllm/m --json";
        for _ in 0..2 {
            let ran = workspace.run(command).exits(1);
            assert!(ran.err.contains(shown), "{}", ran.err);
            assert_eq!(ran.json()[0]["status"], "failed");
        }
        is_mended.store(true, Ordering::Relaxed);
        assert_eq!(workspace.run(command).exits(0).json()[0]["end_reason"], "consensus");
        let stored = workspace.sql("SELECT count(*) FROM model_calls").await;
        assert_eq!(stored, server.requests().await.len().to_string());
        replays(&workspace).await;
    }
}

#[tokio::test]
async fn a_short_meeting_or_one_with_rule_based_seats_fails_too_if_no_reply_is_usable() {
    let server = Server::answering(|_| say("")).await;
    for command in [
        "run pair.toml --model vllm/m --set settings.max_turns=2",
        "demo --model vllm/m --set settings.max_turns=2",
        "demo --set participants.Bruno.model=vllm/m",
    ] {
        let err = server.workspace().run(command).exits(1).err;
        assert!(err.contains("no reply in this meeting could be used"), "{err}");
    }
}

#[tokio::test]
async fn one_seat_with_no_usable_reply_does_not_fail_the_meeting() {
    let server = Server::answering(|body| match instruction_of(body) {
        text if text.contains("You are Ana") => say("Hm."),
        _ => agreeable(body),
    })
    .await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m --set settings.max_turns=6").exits(0);
    assert_eq!(workspace.sql("SELECT DISTINCT voter, vote FROM votes").await, "Ana Reis|abstain");
}

#[tokio::test]
async fn a_stand_in_is_mapped_back_live_and_in_a_replay_and_the_reply_is_stored_as_it_came() {
    const SCENARIO: &str = r#"
        participants = [{ name = "Ana" }, { name = "Ben" }]
        issues.television = { "55' screen" = {}, '55" screen' = {} }
        settings.enable_post_eval = false"#;
    let server = Server::answering(|body| {
        let schema = schema_of(body);
        if schema.to_string().contains("\\\"") || schema.to_string().contains("\"\"") {
            return Step::Status(400, json!({"error": "Invalid schema"}));
        }
        match schema.pointer("/properties/choices/properties/television/enum/1") {
            Some(option) => say(json!({"choices": {"television": option}})),
            None => agreeable(body),
        }
    })
    .await;
    for model in ["openai/m", "google/m"] {
        let workspace = server.workspace().file("tv.toml", SCENARIO);
        let result = workspace.run(&format!("run tv.toml --model {model} --json")).exits(0).json();
        assert_eq!(result[0]["choices"]["television"], "55\" screen");
        let reply = "SELECT data ->> '$.call.reply' FROM events WHERE data ->> '$.call.purpose' = 'proposal'";
        assert_eq!(workspace.sql(reply).await, r#"{"choices":{"television":"55” screen"}}"#);
        replays(&workspace).await;
    }
}

#[tokio::test]
async fn a_ballot_that_the_server_discards_is_no_vote_and_one_in_the_reasoning_is() {
    let ballot = |action| json!({"action": action, "message": "Well."}).to_string();
    let reply = |block: Value, reason| {
        Step::Status(200, json!({"content": [block], "stop_reason": reason}))
    };
    let server = Server::scripted([
        say(r#"{"action": "propose", "message": "Half an emoji: \ud83d"}"#),
        plan("Park", "0"),
        reply(json!({"text": ballot("accept")}), "schema_enforcement_failed"),
        reply(json!({"thinking": ballot("accept") + &ballot("reject")}), "end_turn"),
        reply(json!({"thinking": ballot("reject")}), "end_turn"),
    ])
    .await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model anthropic/m --set settings.max_turns=2").exits(0);
    let outcomes = workspace.sql("SELECT outcome FROM model_calls ORDER BY seq").await;
    assert_eq!(outcomes, "ok\nok\ninvalid\ninvalid\nok");
    assert_eq!(workspace.sql("SELECT vote FROM votes").await, "reject");
    replays(&workspace).await;
}

#[tokio::test]
async fn an_endpoints_extras_are_stored_and_shown_without_secrets() {
    const CONFIG: &str = r#"
        [endpoints.vllm]
        extra_body = { top_p = 0.90, user = "42", chat_template_kwargs.enable_thinking = false }
        headers = { api-key = "${LAB_SECRET}", X-Title = "A study" }
        omit = ["seed"]"#;
    const SECRET: &str = "lab-secret";
    let server = Server::scripted([Step::Status(400, json!({"error": SECRET}))]).await;
    let workspace = server.workspace().file("config.toml", CONFIG).variable("LAB_SECRET", SECRET);
    let failed = workspace.run("run pair.toml --model vllm/m --verbose").exits(1);
    workspace.run("run pair.toml --model vllm/m").exits(0);
    let request = server.requests().await.pop().unwrap();
    assert_eq!(request.headers["api-key"], SECRET);
    assert_eq!(workspace.sql("SELECT count(seed) FROM model_calls").await, "0");

    let show = format!("show {} --prompts", workspace.id().await);
    let text = workspace.run(&show).exits(0).out;
    assert_eq!(text.matches(r#"{"api-key":"[hidden]","x-title":"A study"}"#).count(), 6);
    let shown = &workspace.run(&format!("{show} --json")).exits(0).json()[5]["request"];
    assert_eq!(shown["extra_body"]["chat_template_kwargs"], json!({"enable_thinking": false}));
    assert_eq!(shown["omit"], json!(["seed"]));
    let database = std::fs::read(workspace.folder.path().join("tourmeet.db")).unwrap();
    let everything = [&text, &failed.out, &failed.err, &*String::from_utf8_lossy(&database)];
    assert!(!everything.concat().contains(SECRET));
    replays(&workspace).await;
}

#[tokio::test]
async fn a_cost_that_the_server_did_not_count_is_unknown_or_a_guess_and_never_zero() {
    let server = Server::answering(|body| {
        let Step::Say(text) = agreeable(body) else { unreachable!() };
        Step::Status(200, json!({"choices": [{"message": {"content": text}}], "usage": null}))
    })
    .await;
    let workspace = server.workspace();
    let command = "run pair.toml --model openai/gpt-5.4";
    let summary = workspace.run(command).exits(0).out;
    let calls = workspace.run(&format!("show {} --prompts", workspace.id().await)).exits(0).out;
    for text in [summary, calls] {
        let text = text.replace('\n', " ");
        assert!(text.contains("a guess: ") && !text.contains("$0.0000"), "{text}");
    }
    let result = workspace.run(&format!("{command} --json")).exits(0).json().remove(0);
    assert!(result["model_cost"].is_null() && result["guessed"]["cost"].as_f64() > Some(0.0));
    let costs = "SELECT count(cost), count(guessed_cost) FROM model_calls";
    assert_eq!(workspace.sql(costs).await, "0|5");
    assert_eq!(workspace.sql("SELECT cost FROM meeting_metrics").await, "NULL");
}

#[tokio::test]
async fn servers_on_this_machine_are_never_called_through_a_proxy_and_others_still_are() {
    let search = json!({"action": "search", "query": "trams", "message": "One moment."});
    let server = Server::scripted([say(search)]).await;
    let proxy = Server::answering(|_| Step::Status(403, json!({"error": "Denied"}))).await;
    let workspace = (server.workspace().variable("http_proxy", &proxy.0.uri()))
        .variable("SEARXNG_BASE_URL", &server.0.uri())
        .variable("LLAMACPP_BASE_URL", "http://gpu-node.invalid/v1");
    workspace.run("run pair.toml --model vllm/m --set settings.search_provider=searxng").exits(0);
    assert!(server.requests().await.iter().any(|request| request.url.path() == "/search"));
    assert_eq!(proxy.requests().await.len(), 0);
    let err = workspace.run("run pair.toml --model llamacpp/m").exits(1).err;
    assert!(err.contains("through the proxy in http_proxy"), "{err}");
    assert_eq!(proxy.requests().await.len(), 1);
}
