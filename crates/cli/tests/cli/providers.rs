//! What each provider is sent, and what happens when it fails.

use std::collections::BTreeSet;
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::mock::{PAIR, Server, Step, WithWorkspace, act, agreeable, plan};
use crate::workspace::{LISBON, Workspace};
use tourmeet_testing::wire::{instruction_of, schema_of};

#[tokio::test]
async fn each_provider_gets_its_own_dialect() {
    let settings = "--set settings.temperature=0.6 --set settings.reasoning_effort=minimal --set settings.max_turns=1";
    let mut shown = Vec::new();
    for model in [
        "openai/gpt-5.4-mini",
        "openai/gpt-5.6",
        "anthropic/claude",
        "anthropic/claude-haiku-4-5",
        "google/gemini-3.5-flash",
        "vllm/1/Org/qwen",
        "ollama/qwen:8b",
    ] {
        let server = Server::scripted([]).await;
        server.workspace().run(&format!("run pair.toml --model {model} {settings}")).exits(0);
        let request = server.requests().await.remove(2);
        let mut body = request.body_json().unwrap();
        abridge(&mut body);
        let headers = ["authorization", "x-api-key", "anthropic-version", "x-goog-api-key"];
        let headers = headers
            .iter()
            .filter_map(|name| Some(format!("{name}: {:?}\n", request.headers.get(*name)?)));
        shown.push(format!("{}\n{}{body}\n", request.url.path(), headers.collect::<String>()));
    }
    insta::assert_snapshot!(shown.join("\n"));
}

/// The prompts have snapshots of their own.
fn abridge(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > 24 => {
            *text = text.chars().take(16).chain(['…']).collect()
        }
        Value::Array(items) => items.iter_mut().for_each(abridge),
        Value::Object(fields) => fields.values_mut().for_each(abridge),
        _ => {}
    }
}

#[tokio::test]
async fn a_hosted_provider_gets_one_schema_for_each_task() {
    for model in ["openai/m", "anthropic/m", "google/m"] {
        let server = Server::scripted([]).await;
        server.workspace().run(&format!("run pair.toml --model {model}")).exits(0);
        let schemas: BTreeSet<_> =
            server.bodies().await.iter().map(|body| schema_of(body).to_string()).collect();
        assert_eq!(schemas.len(), 2);
    }
}

#[tokio::test]
async fn a_refusal_by_the_model_or_a_filter_is_no_vote() {
    for (model, refusal) in [
        (
            "openai/m",
            json!({"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]}),
        ),
        ("anthropic/m", json!({"content": [], "stop_reason": "refusal"})),
        ("google/m", json!({"promptFeedback": {"blockReason": "SAFETY"}})),
        ("google/m", json!({"candidates": [{"finishReason": "RECITATION"}]})),
    ] {
        let server =
            Server::scripted([act("propose"), plan("Park", "0"), Step::Status(200, refusal)]).await;
        let workspace = server.workspace();
        workspace.run(&format!("run pair.toml --model {model} --set settings.max_retries=0 --set settings.max_turns=1")).exits(0);
        assert_eq!(
            workspace.sql("SELECT outcome, vote FROM model_calls, votes WHERE turn = 2").await,
            "declined|abstain"
        );
    }
}

#[test]
fn an_unreachable_server_gets_one_line_that_says_what_to_start() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    for (model, variable, start) in [
        ("ollama/m", "OLLAMA_HOST", "`ollama serve`"),
        ("vllm/Org/m", "VLLM_BASE_URL", "`vllm serve Org/m`"),
        ("llamacpp/m", "LLAMACPP_BASE_URL", "`llama-server"),
    ] {
        let workspace = Workspace::new().file("pair.toml", PAIR).variable(variable, &address);
        let err = workspace.run(&format!("run pair.toml --model {model} --repeat 60")).exits(1).err;
        assert!(err.lines().count() == 1 && err.contains(start) && err.contains(&address), "{err}");
    }
}

#[tokio::test]
async fn after_a_failure_the_same_command_carries_on_without_repeating_a_call() {
    let outage = Step::Status(400, json!({"error": "out of memory"}));
    let server = Server::scripted([act("propose"), plan("Park", "0"), outage]).await;
    let workspace = server.workspace();
    let command = "run pair.toml --model ollama/m --json";
    assert_eq!(workspace.run(command).exits(1).json()[0]["status"], "failed");
    assert!(workspace.run("show 0123456789abcdef").exits(2).err.contains("no meeting's id"));
    assert_eq!(workspace.run(command).exits(0).json()[0]["end_reason"], "consensus");
    let bodies = server.bodies().await;
    assert_eq!((bodies.len(), &bodies[2]), (6, &bodies[3]));
    assert_eq!(workspace.sql("SELECT count(*) FROM model_calls").await, "6");
}

#[tokio::test]
async fn a_meeting_that_ends_as_its_provider_fails_has_ended() {
    let late =
        Step::After(std::time::Duration::from_millis(1_100), Step::Status(401, Value::Null).into());
    let server =
        Server::scripted([act("propose"), plan("Park", "0"), act("accept"), act("accept"), late])
            .await;
    let workspace = server.workspace().file("lisbon.toml", LISBON);
    workspace.run("run lisbon.toml --model vllm/m --set settings.turn_rule=inviting --set settings.time_limit=1");
    assert_eq!(
        workspace.sql("SELECT status = 'finished' OR end_reason ISNULL FROM meetings").await,
        "1"
    );
}

#[tokio::test]
async fn one_voters_outage_loses_no_other_parallel_ballot() {
    let server = Server::answering(|body| match instruction_of(body) {
        text if text.contains("You are Tomasz") => Step::Status(400, json!({"error": "no"})),
        _ => agreeable(body),
    })
    .await;
    let workspace = server.workspace().file("lisbon.toml", LISBON);
    workspace.run("run lisbon.toml --model vllm/m --set settings.vote_turn_rule=parallel").exits(1);
    let ballots = "SELECT turn, speaker, action FROM actions WHERE phase = 'voting'";
    assert_eq!(workspace.sql(ballots).await, "3|林 美玲|accept");
    assert_eq!(workspace.sql("SELECT count(*) FROM votes").await, "0");
}
