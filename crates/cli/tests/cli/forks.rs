//! The `fork` command. The tests of what a fork keeps are in `tourmeet-runner`.

use crate::workspace::Workspace;

#[tokio::test]
async fn a_fork_names_its_parent_runs_once_and_replays() {
    let workspace = Workspace::new();
    workspace.run("demo").exits(0);
    let parent = workspace.id().await;
    let command = format!("fork {} --at-turn 6 --set settings.max_turns=9", &parent[..6]);
    let out = workspace.run(&command).exits(0).out;
    assert!(out.contains(&format!("Forked here from meeting {parent}")), "{out}");
    assert!(workspace.run(&command).exits(0).err.contains("nothing was left to run"));
    let replay = workspace.run(&format!("replay {} --json", workspace.id().await)).exits(0);
    assert_eq!(replay.json()[0]["identical"], true);
    workspace.run(&format!("fork {parent} --at-turn 99")).exits(2);
    assert_eq!(workspace.sql("SELECT count(*) FROM meetings").await, "2");
}
