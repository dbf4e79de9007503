//! What the commands do with scenario files. The tests of reading them are in `tourmeet-scenario`.

use crate::mock::{Server, WithWorkspace};
use crate::workspace::{LISBON, Workspace};
use tourmeet_testing::scenarios::HILLS;

#[tokio::test]
async fn every_fault_is_reported_at_once_before_any_call() {
    let scenario = r#"title = "Faults"
budget = "$100"

[constraints]
travel_date = "04/05/2027"
time_window_end = "25:10"

[settings]
turn_rule = "facilitating"
voting_rule = "single_decider"
single_decider = "Anna"
vote_turn_rule = "paralel"
max_turns = 0

[[participants]]
name = "Ana"
personalty = "calm"
model = "openai/gpt-5.4-mini"
system_prompt = "You are {nmae}."

[[participants]]
name = "ANA"
goals = "Eat"
personal_goals = "Sleep"

[[participants]]
name = "Cy"
model = "vlm/qwen"
temperature = "hot"
"#;
    let server = Server::scripted([]).await;
    let workspace = server.workspace().file("bad.toml", scenario).variable("OPENAI_API_KEY", "");
    insta::assert_snapshot!(workspace.run("run bad.toml").exits(2).err);
    assert_eq!(server.requests().await.len(), 0);
    assert!(!workspace.folder.path().join("tourmeet.db").exists());
}

#[test]
fn check_needs_no_key() {
    let workspace = Workspace::new().file("lisbon.toml", LISBON);
    workspace.run("check lisbon.toml --model openai/x").exits(0);
}

#[tokio::test]
async fn a_catalogues_comment_is_shown_and_changes_no_meeting() {
    let run = async |comment: &str| {
        let csv = format!("{comment}name,tags,price\nZoo,zoo,5\nPark,park,0\nFort,history,3\n");
        let workspace = Workspace::new().file("s.toml", HILLS).file("p.csv", csv);
        let said = workspace.run("run s.toml --set places=p.csv").exits(0).out;
        (said, workspace.sql("SELECT meeting_id, scenario_id, root_seed FROM meetings").await)
    };
    let (said, ids) = run("# From the tourist office\n").await;
    assert!(said.contains("From the tourist office"), "{said}");
    assert_eq!(ids, run("").await.1);
}
