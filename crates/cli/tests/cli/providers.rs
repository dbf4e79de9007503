//! What a meeting asks of its provider, and what becomes of it when the provider fails. The tests of
//! `tourmeet-llm` cover each provider's wire format.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::mock::{Server, Step, WithWorkspace, act, agreeable, plan};
use crate::workspace::LISBON;
use tourmeet_testing::wire::{instruction_of, schema_of};

#[tokio::test]
async fn a_scenarios_settings_reach_the_server_and_the_configs_price_is_charged() {
    let server = Server::scripted([]).await;
    let price = "prices.'ollama/m' = { input = 3, output = 15 }";
    let workspace = server.workspace().file("config.toml", price);
    let settings = "--set settings.temperature=0.6 --set settings.reasoning_effort=minimal --set settings.max_turns=1";
    workspace.run(&format!("run pair.toml --model ollama/m {settings}")).exits(0);
    let ballot = server.bodies().await.remove(2);
    let options =
        json!({"num_predict": 8192, "num_ctx": 32768, "seed": 1_741_575_999, "temperature": 0.6});
    assert_eq!((&ballot["options"], &ballot["think"]), (&options, &json!("low")));
    let only_what_is_legal = json!({
        "goal_check": {"type": "string", "maxLength": 200},
        "preference_check": {"type": "string", "maxLength": 200},
        "works_for_me": {"type": "string", "enum": ["yes", "no"]},
        "action": {"type": "string", "enum": ["accept", "reject"]},
        "message": {"type": "string", "maxLength": 600},
    });
    assert_eq!(schema_of(&ballot)["properties"].to_string(), only_what_is_legal.to_string());
    assert_eq!(workspace.sql("SELECT DISTINCT cost FROM model_calls").await, "0.00045");

    workspace.run("run pair.toml --model ollama/m --set settings.max_context_length=9000").exits(0);
    assert_eq!(server.bodies().await.pop().unwrap()["options"]["num_ctx"], 9000);
}

#[tokio::test]
async fn a_hosted_provider_gets_one_schema_for_each_task() {
    for model in ["openai/m", "anthropic/m", "google/m"] {
        let server = Server::scripted([]).await;
        server.workspace().run(&format!("run pair.toml --model {model}")).exits(0);
        let schemas: BTreeSet<_> =
            server.bodies().await.iter().map(|body| schema_of(body).to_string()).collect();
        assert_eq!(schemas.len(), 2);
        let ballot = server.bodies().await.remove(2);
        // Some providers take no empty choice, so it has a stand-in there.
        let verdicts = &schema_of(&ballot)["properties"]["works_for_me"]["enum"];
        let no_verdict = if verdicts[2] == "" { "" } else { "none" };
        let every_action = json!({
            "goal_check": {"type": "string"},
            "preference_check": {"type": "string"},
            "works_for_me": {"type": "string", "enum": ["yes", "no", no_verdict]},
            "action": {"type": "string", "enum": ["search", "ask", "reflect", "propose", "satisfied", "pass", "accept", "reject", "score"]},
            "target": {"type": "string", "enum": ["Ana Reis", "Ben"]},
            "query": {"type": "string"},
            "score": {"type": "integer", "enum": Vec::from_iter(1..=10)},
            "message": {"type": "string"},
        });
        assert_eq!(schema_of(&ballot)["properties"].to_string(), every_action.to_string());
    }
}

#[tokio::test]
async fn a_declined_reply_is_no_vote() {
    let refusal = Step::Status(200, json!({"content": [], "stop_reason": "refusal"}));
    let server = Server::scripted([act("propose"), plan("Park", "0"), refusal]).await;
    let workspace = server.workspace();
    let settings = "--set settings.max_retries=0 --set settings.max_turns=1";
    workspace.run(&format!("run pair.toml --model anthropic/m {settings}")).exits(0);
    assert_eq!(
        workspace.sql("SELECT outcome, vote FROM model_calls, votes WHERE turn = 2").await,
        "declined|abstain"
    );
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
