//! What each provider is sent, and what happens when it fails.

use std::collections::BTreeSet;
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::mock::{KEY, PAIR, Server, Step, act, agreeable, instruction_of, plan, schema_of};
use crate::workspace::{LISBON, Workspace};

#[tokio::test]
async fn each_provider_gets_its_own_dialect() {
    let server = Server::scripted([]).await;
    let settings = "--set settings.temperature=0.6 --set settings.reasoning_effort=low --set settings.max_turns=1";
    for model in ["openai/gpt", "vllm/1/Org/qwen", "ollama/qwen:8b"] {
        server.workspace().run(&format!("run pair.toml --model {model} {settings}")).exits(0);
    }
    let shown = |request: &wiremock::Request| {
        let mut body: Value = request.body_json().unwrap();
        body["messages"].take();
        format!("{} {:?}\n{body}\n", request.url.path(), request.headers.get("authorization"))
    };
    insta::assert_snapshot!(
        server.requests().await.iter().map(shown).collect::<Vec<_>>().join("\n")
    );
}

#[tokio::test]
async fn a_hosted_schema_stays_fixed_and_no_two_calls_share_a_seed() {
    let server = Server::scripted([]).await;
    server.workspace().run("run pair.toml --model openai/m --repeat 3").exits(0);
    let bodies = server.bodies().await;
    let distinct = |part: fn(&Value) -> &Value| {
        bodies.iter().map(|b| part(b).to_string()).collect::<BTreeSet<_>>()
    };
    assert_eq!(distinct(schema_of).len(), 2);
    assert_eq!(distinct(|body| &body["seed"]).len(), 15);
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
async fn a_refused_key_stops_the_run_and_no_key_is_ever_kept() {
    for (status, expected) in [(401, "check OPENAI_API_KEY"), (400, "Bad key [key]")] {
        let echo = json!({"error": {"message": format!("Bad key {KEY}")}});
        let server = Server::answering(move |_| Step::Status(status, echo.clone())).await;
        let workspace = server.workspace();
        let ran = workspace.run("run pair.toml --model openai/m --verbose").exits(1);
        assert!(ran.err.contains(expected), "{}", ran.err);
        assert_eq!(server.requests().await.len(), 1);
        let stored = "SELECT status, (SELECT count(*) FROM actions) FROM meetings";
        assert_eq!(workspace.sql(stored).await, "failed|0");
        let database = std::fs::read(workspace.folder.path().join("tourmeet.db")).unwrap();
        assert!(![&ran.out, &ran.err, &*String::from_utf8_lossy(&database)].concat().contains(KEY));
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
