//! `fork`.

use crate::mock::{Server, WithWorkspace};
use crate::workspace::{LISBON, Workspace};

async fn said(workspace: &Workspace, id: &str, turns: &str) -> String {
    workspace.sql(&format!("SELECT turn, speaker, action, message FROM actions WHERE meeting_id = '{id}' AND turn {turns}")).await
}

#[tokio::test]
async fn with_no_change_a_fork_at_any_turn_is_its_parent_again() {
    let workspace = Workspace::new();
    let flags = "--set settings.vote_turn_rule=parallel --set settings.turn_rule=inviting --set settings.max_turns=none
                 --set settings.max_rounds=3 --set settings.voting_rule=least_misery --set settings.floor=4
                 --set constraints.budget=$80.5 --set constraints.exchange_rates.EUR=1.125 --set participants.1.max_steps=2";
    workspace.run(&format!("demo {flags}")).exits(0);
    let parent = workspace.id().await;
    for turn in [0, 1, 2, 4, 9] {
        workspace.run(&format!("fork {parent} --at-turn {turn}")).exits(0);
        let fork = workspace.id().await;
        assert_eq!(said(&workspace, &fork, "> 0").await, said(&workspace, &parent, "> 0").await);
        workspace.run(&format!("replay {fork}")).exits(0);
    }
    assert_eq!(
        workspace.sql("SELECT count(*), count(DISTINCT setup_id) FROM meetings").await,
        "6|1"
    );
}

#[tokio::test]
async fn a_fork_shares_the_past_records_its_parent_and_keeps_who_cast_each_vote() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace();
    workspace.run("demo").exits(0);
    let parent = workspace.id().await;
    let command = format!(
        "fork {} --at-turn 6 --model vllm/m --set constraints.exchange_rates.USD=0.9 --set participants.Bruno.personality=Meek",
        &parent[..6]
    );
    assert!(
        workspace
            .run(&command)
            .exits(0)
            .out
            .contains(&format!("Forked here from meeting {parent}"))
    );
    let fork = workspace.id().await;
    assert_eq!(said(&workspace, &fork, "<= 6").await, said(&workspace, &parent, "<= 6").await);
    assert_eq!(
        workspace.sql("SELECT parent_id, fork_turn FROM meetings WHERE parent_id NOTNULL").await,
        format!("{parent}|6")
    );
    let sources = format!(
        "SELECT DISTINCT turn, source FROM votes JOIN proposals USING (proposal_id) WHERE votes.meeting_id = '{fork}'"
    );
    assert_eq!(workspace.sql(&sources).await, "1|rules\n4|rules\n7|model");
    let bodies = server.bodies().await;
    assert!(
        bodies[0].to_string().contains("is out for me, like any hilly stop")
            && bodies.iter().any(|b| b.to_string().contains("Meek"))
    );

    assert!(workspace.run(&command).exits(0).err.contains("nothing was left to run"));
    workspace.run(&format!("fork {fork} --at-turn 9 --set settings.voting_rule=most_pleasure --set settings.temperature=0.25")).exits(0);
    assert_eq!(server.bodies().await.last().unwrap()["temperature"], 0.25);
    let stored = workspace.sql("SELECT count(*) FROM model_calls").await;
    assert_eq!(stored, server.requests().await.len().to_string(), "no call is counted twice");
}

#[tokio::test]
async fn a_models_settings_survive_a_fork() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace().file("lisbon.toml", LISBON);
    let flags = "--set participants.0.temperature=0.2 --set participants.1.step_model=ollama/s --set settings.prompt_layout=shared
                 --set participants.2.web_search=no --set participants.2.system_prompt=Be_{name} --set settings.arrivals=computed";
    workspace.run(&format!("run lisbon.toml --model vllm/1/m {flags}")).exits(0);
    workspace.run(&format!("fork {} --at-turn 3", workspace.id().await)).exits(0);
    assert_eq!(
        workspace.sql("SELECT count(*), count(DISTINCT setup_id) FROM meetings").await,
        "2|1"
    );
}

#[tokio::test]
async fn a_fork_that_would_falsify_its_past_is_refused() {
    let workspace = Workspace::new();
    workspace.run("demo").exits(0);
    let id = workspace.id().await;
    let report = |flags: &str| {
        format!("$ {flags}\n{}", workspace.run(&format!("fork {id} {flags}")).exits(2).err)
    };
    let reports = [
        "--at-turn 99",
        "--at-turn 5 --set settings.voting_rule=most_pleasure",
        "--at-turn 9 --set constraints.budget=55",
        "--at-turn 3 --set participants.0.name=Zed",
        "--at-turn 3 --set settings.turn_rul=random --set participants.0.agent=llm",
    ];
    insta::assert_snapshot!(reports.map(report).join("\n"));
    assert_eq!(workspace.sql("SELECT count(*) FROM meetings").await, "1");
}
