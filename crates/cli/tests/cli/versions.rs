//! Reports on meetings of different versions.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::mock::{PAIR, Server, Step, WithWorkspace, agreeable};
use crate::workspace::Workspace;
use tourmeet_testing::wire;

const EXPERIMENT: &str = "scenarios = [\"day.toml\"]\nrepeat = 2\n";
const PLACES: &str = "name,price\nOld Town,10\n";

fn with_experiment(server: &Server) -> Workspace {
    let workspace = server.workspace().file("study.toml", EXPERIMENT).file("places.csv", PLACES);
    let day = format!("places = \"places.csv\"\nsettings.prompts = \"prompts\"\n{PAIR}");
    workspace.run("init prompts").exits(0);
    workspace.file("day.toml", day)
}

fn warnings(workspace: &Workspace, flags: &str) -> String {
    workspace.run(&format!("report --json {flags}")).exits(0).json()[0]["warnings"].to_string()
}

#[tokio::test]
async fn an_edit_between_two_models_runs_is_warned_of_and_nothing_else_is() {
    let server = Server::scripted([]).await;
    for (file, text, warning) in [
        ("prompts/closing.j2", "Be brief.", Some("different versions of your prompt templates")),
        ("places.csv", "name,price\nOld Town,9\n", Some("different versions of its catalogue")),
        ("places.csv", "# From a friend\nname,price\nOld Town,10\n", None),
    ] {
        let workspace = with_experiment(&server);
        workspace.run("run study.toml --model vllm/a").exits(0);
        let workspace = workspace.file(file, text);
        workspace.run("run study.toml --model vllm/b").exits(0);
        for flags in ["", "--all"] {
            let warnings = warnings(&workspace, flags);
            assert!(warning.map_or(warnings == "[]", |text| warnings.contains(text)), "{warnings}");
        }
    }
}

#[tokio::test]
async fn a_server_that_changes_its_model_is_recorded_and_warned_of() {
    let server = Server::answering(|body| {
        let Step::Say(text) = agreeable(body) else { unreachable!("it always answers") };
        let mut reply = wire::reply("/v1/chat/completions", &text, false);
        let is_newer = body.to_string().contains("Second day");
        reply["model"] = json!(if is_newer { "m-2027-02" } else { "m-2026-11" });
        reply["system_fingerprint"] = json!("fp_1");
        Step::Raw(ResponseTemplate::new(200).set_body_json(reply))
    })
    .await;
    let workspace = server.workspace().file("second.toml", format!("title = 'Second day'\n{PAIR}"));
    workspace.run("run pair.toml --model vllm/m").exits(0);
    assert_eq!(warnings(&workspace, ""), "[]");
    workspace.run("run second.toml --model vllm/m").exits(0);
    assert!(warnings(&workspace, "").contains("different versions of one model"));
    let served = "SELECT DISTINCT served_model, fingerprint FROM model_calls ORDER BY 1";
    assert_eq!(workspace.sql(served).await, "m-2026-11|fp_1\nm-2027-02|fp_1");
    let report = workspace.run("report").exits(0).out;
    assert!(report.contains("served model for vllm/m") && !report.contains("fp_1"), "{report}");
}

#[tokio::test]
async fn a_meeting_that_another_version_began_has_both_versions_and_replays() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m --max-tokens 1").exits(3);
    workspace.sql("UPDATE versions SET prompts = 'earlier'").await;
    let logged = workspace.sql("SELECT count(*) + 1 FROM events").await;
    workspace.run("run pair.toml --model vllm/m").exits(0);
    workspace.run("judge --model vllm/j").exits(0);
    assert_eq!(workspace.sql("SELECT first_seq FROM versions").await, format!("1\n{logged}"));
    assert!(warnings(&workspace, "").contains("different versions of the prompts"));
    let replay = format!("replay {}", workspace.id().await);
    assert!(workspace.run(&replay).exits(0).err.contains("taken as recorded"));
    // What this version wrote is held to this version's prompts.
    let later = "UPDATE events SET data = replace(data, 'your turn to vote', 'your turn to agree')";
    workspace.sql(later).await;
    let found: Value = workspace.run(&format!("{replay} --json")).exits(1).json().remove(0);
    assert_eq!(found["difference"]["field"], "called.prompt");
}
