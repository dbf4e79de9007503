//! `replay` and `show --prompts`.

use crate::mock::{Server, WithWorkspace, say};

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
