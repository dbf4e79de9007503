//! Databases as each release wrote them. They are never written again: a later release adds its own.

use crate::mock::{Server, WithWorkspace};

const DATABASE: &[u8] = include_bytes!("../../../../fixtures/release-0.1.sqlite");
const SECOND_DATABASE: &[u8] = include_bytes!("../../../../fixtures/second-release.sqlite");
const DESIGNS: &str = include_str!("../../../../fixtures/second-release.toml");

#[tokio::test]
async fn it_opens_whole_and_its_unfinished_meetings_carry_on() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace().file("tourmeet.db", DATABASE);
    let kinds = workspace.sql("SELECT DISTINCT kind FROM events ORDER BY 1").await;
    assert_eq!(kinds.lines().count(), 20, "{kinds}");
    let stored = workspace.sql("SELECT count(*) FROM events").await;
    let exported = workspace.run("export --format jsonl").exits(0).json();
    assert_eq!(exported.len().to_string(), stored);
    insta::assert_snapshot!(
        workspace.run("list").exits(0).out + &workspace.run("report --all --by model").exits(0).out
    );
    for meeting in workspace.run("list --json").json() {
        let id = meeting["meeting_id"].as_str().unwrap();
        workspace.run(&format!("show {id}")).exits(0);
        workspace.run(&format!("show {id} --prompts")).exits(0);
        workspace.run(&format!("replay {id}")).exits(0);
        if meeting["status"] != "finished" {
            let resumed = workspace.run(&format!("resume {id} --json")).exits(0);
            assert_eq!(resumed.json()[0]["end_reason"], "consensus");
        }
    }
    assert!(!server.requests().await.is_empty());
    assert!(workspace.run("run pair.toml --model vllm/m").exits(0).err.contains("already had"));
}

#[tokio::test]
async fn the_second_releases_database_opens_whole_and_no_command_holds_its_meetings_again() {
    let server = Server::scripted([]).await;
    let workspace =
        server.workspace().file("tourmeet.db", SECOND_DATABASE).file("designs.toml", DESIGNS);
    let stored = workspace.sql("SELECT count(*) FROM events").await;
    let exported = workspace.run("export --format jsonl").exits(0).json();
    assert_eq!(exported.len().to_string(), stored);
    let kinds = workspace.sql("SELECT DISTINCT kind FROM events ORDER BY 1").await;
    insta::assert_snapshot!(format!("{kinds}\n{}", workspace.run("list").exits(0).out));
    workspace.run("report --all").exits(0);
    for meeting in workspace.run("list --json").json() {
        let id = meeting["meeting_id"].as_str().unwrap();
        workspace.run(&format!("show {id} --prompts")).exits(0);
        workspace.run(&format!("replay {id}")).exits(0);
    }
    workspace.run("run designs.toml").exits(0);
    workspace.run("demo trip").exits(0);
    assert_eq!(workspace.sql("SELECT count(*) FROM events").await, stored);
    assert!(server.requests().await.is_empty());
}
