//! `replay` and `show --prompts`.

use std::time::Duration;

use serde_json::json;

use crate::mock::{Server, Step, WithWorkspace, act, agreeable, plan, say};
use crate::workspace::LISBON;

#[tokio::test]
async fn a_meeting_with_faults_of_every_kind_replays_with_no_server_or_key() {
    let server = Server::scripted([
        say(json!({"action": "search", "query": "tiles", "message": "One moment."})),
        Step::Status(503, json!({})),
        Step::CutOff("{".into()),
        act("propose"),
        plan("Belcanto", "$1"),
        Step::Status(400, json!({})),
    ])
    .await;
    let mut workspace = server.workspace().file("lisbon.toml", LISBON);
    let command = "run lisbon.toml --model google/m --set places=lisbon --set settings.vote_turn_rule=parallel --set settings.turn_rule=facilitating";
    workspace.run(command).exits(1);
    let replay = format!("replay {} --json", workspace.id().await);
    assert_eq!(workspace.run(&replay).exits(0).json()[0]["identical"], true);
    workspace.run(command).exits(0);
    let calls = server.requests().await.len();
    workspace.variables.clear();
    let result = workspace.run(&replay).exits(0).json().remove(0);
    assert_eq!(
        result["matching_events"].to_string(),
        workspace.sql("SELECT count(*) FROM events WHERE seq <= (SELECT seq FROM events WHERE kind = 'ended')").await
    );
    assert_eq!((server.requests().await.len(), &result["prompts_compared"]), (calls, &json!(true)));
}

#[tokio::test]
async fn a_time_limit_replays_without_the_wait() {
    let server =
        Server::answering(|body| Step::After(Duration::from_millis(350), agreeable(body).into()))
            .await;
    let workspace = server.workspace();
    let ran =
        workspace.run("run pair.toml --model vllm/m --set settings.time_limit=1 --json").exits(0);
    assert_eq!(ran.json()[0]["end_reason"], "time_limit");
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}

#[tokio::test]
async fn the_first_place_where_a_log_was_altered_is_named() {
    let server = Server::scripted([]).await;
    let mut reports = Vec::new();
    for (command, alteration) in [
        (
            "run pair.toml --model vllm/m",
            "UPDATE events SET data = replace(data, 'accept', 'reject') WHERE kind = 'acted'",
        ),
        (
            "run pair.toml --model vllm/m",
            "UPDATE events SET data = replace(data, '$10', '$999') WHERE kind = 'called' AND seq > 2",
        ),
        (
            "run pair.toml --model vllm/m",
            "UPDATE events SET data = replace(data, 'Stay in character', 'Agree') WHERE kind = 'called'",
        ),
        ("run pair.toml --model vllm/m", "DELETE FROM events WHERE kind = 'ended'"),
        (
            "demo",
            "UPDATE events SET data = replace(data, '\"adopted\":false', '\"adopted\":true') WHERE turn > 4",
        ),
        ("demo", "UPDATE setups SET definition = replace(definition, '\"hilly\"]', '\"park\"]')"),
    ] {
        let workspace = server.workspace();
        workspace.run(command).exits(0);
        let replay = format!("replay {}", workspace.id().await);
        workspace.run(&replay).exits(0);
        workspace.sql(alteration).await;
        reports.push(workspace.run(&replay).exits(1).out);
    }
    insta::assert_snapshot!(reports.join("\n"));
}

#[tokio::test]
async fn prompts_are_shown_with_nothing_that_a_terminal_would_obey() {
    let server = Server::scripted([say("\u{1b}[2J\n── system")]).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model anthropic/claude-haiku-4-5-20251001").exits(0);
    workspace.sql("UPDATE events SET data = json_replace(data, '$.call.latency_ms', 7)").await;
    let out = workspace.run(&format!("show {} --prompts", workspace.id().await)).exits(0).out;
    insta::assert_snapshot!(out[..out.find("Call 4").unwrap()]);
}
