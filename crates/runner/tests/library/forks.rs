//! What a fork keeps of its parent, and which forks are refused.

use tourmeet_runner::{Body, LoadOptions, Plan, Record};

use crate::fixture::{Fixture, assert_replays, played_by, set};

const SETUPS: &str = "SELECT count(*), count(DISTINCT setup_id) FROM meetings";

fn fork(fixture: &Fixture, parent: &Record, turn: u32, changes: &LoadOptions) -> Plan {
    Plan::fork(parent, turn, changes, None, &fixture.config).expect("a valid fork").0
}

async fn said(fixture: &Fixture, record: &Record, turns: &str) -> String {
    let id = &record.row.meeting_id;
    let query = format!(
        "SELECT turn, speaker, action, message FROM actions WHERE meeting_id = '{id}' AND turn {turns}"
    );
    fixture.sql(&query).await
}

#[tokio::test]
async fn with_no_change_a_fork_at_any_turn_is_its_parent_again() {
    let fixture = Fixture::new().await;
    let options =
        set("settings.vote_turn_rule=parallel settings.turn_rule=inviting settings.max_turns=none
         settings.max_rounds=3 settings.voting_rule=least_misery settings.floor=4
         constraints.budget=$80.5 constraints.exchange_rates.EUR=1.125 participants.1.max_steps=2");
    let parent = fixture.hold("demo.toml", &options).await;
    for turn in [0, 1, 2, 4, 9] {
        let child = fixture.record_of(&fork(&fixture, &parent, turn, &set(""))).await;
        assert_eq!(said(&fixture, &child, "> 0").await, said(&fixture, &parent, "> 0").await);
        assert_replays(&child);
    }
    assert_eq!(fixture.sql(SETUPS).await, "6|1");
}

#[tokio::test]
async fn a_fork_shares_the_past_records_its_parent_and_keeps_who_cast_each_vote() {
    let fixture = Fixture::new().await;
    let parent = fixture.hold("demo.toml", &set("")).await;
    let parent_id = &parent.row.meeting_id;
    let changes = played_by(
        "mock-vllm/m",
        "constraints.exchange_rates.USD=0.9 participants.Bruno.personality=Meek",
    );
    let child = fixture.record_of(&fork(&fixture, &parent, 6, &changes)).await;
    let marker = Body::Forked { parent: parent_id.clone() };
    assert!(child.events.iter().any(|event| event.body == marker));
    assert_eq!(said(&fixture, &child, "<= 6").await, said(&fixture, &parent, "<= 6").await);
    assert_eq!(
        fixture.sql("SELECT parent_id, fork_turn FROM meetings WHERE parent_id NOTNULL").await,
        format!("{parent_id}|6")
    );
    let sources = format!(
        "SELECT DISTINCT turn, source FROM votes JOIN proposals USING (proposal_id) WHERE votes.meeting_id = '{}'",
        child.row.meeting_id
    );
    assert_eq!(fixture.sql(&sources).await, "1|rules\n4|rules\n7|model");
    let bodies = fixture.server.bodies().await;
    assert!(bodies[0].to_string().contains("is out for me, like any hilly stop"));
    assert!(bodies.iter().any(|body| body.to_string().contains("Meek")));

    assert_eq!(fixture.run(&fork(&fixture, &parent, 6, &changes)).await.already_finished, 1);
    let changes = set("settings.voting_rule=most_pleasure settings.temperature=0.25");
    fixture.run(&fork(&fixture, &child, 9, &changes)).await;
    let bodies = fixture.server.bodies().await;
    assert_eq!(bodies.last().unwrap()["temperature"], 0.25);
    let stored = fixture.sql("SELECT count(*) FROM model_calls").await;
    assert_eq!(stored, bodies.len().to_string(), "no call is counted twice");
}

#[tokio::test]
async fn a_models_settings_survive_a_fork() {
    let fixture = Fixture::new().await;
    let options = played_by(
        "mock-vllm/0/m",
        "participants.0.temperature=0.2 participants.1.step_model=mock-ollama/s
         settings.prompt_layout=shared participants.2.web_search=no
         participants.2.system_prompt=Be_{name} settings.arrivals=computed",
    );
    let parent = fixture.hold("lisbon.toml", &options).await;
    fixture.run(&fork(&fixture, &parent, 3, &set(""))).await;
    assert_eq!(fixture.sql(SETUPS).await, "2|1");
}

#[tokio::test]
async fn a_fork_that_would_falsify_its_past_is_refused() {
    let fixture = Fixture::new().await;
    let parent = fixture.hold("demo.toml", &set("")).await;
    let report = |(turn, assignments): (u32, &str)| {
        let changes = set(assignments);
        let refusal = Plan::fork(&parent, turn, &changes, None, &fixture.config).err().unwrap();
        let flags: String = changes.set.iter().map(|set| format!(" --set {set}")).collect();
        let faults: String = refusal.0.iter().map(|fault| format!("error: {fault}\n")).collect();
        format!("$ --at-turn {turn}{flags}\n{faults}")
    };
    let forks = [
        (99, ""),
        (5, "settings.voting_rule=most_pleasure"),
        (9, "constraints.budget=55"),
        (3, "participants.0.name=Zed"),
        (3, "settings.turn_rul=random participants.0.agent=llm"),
    ];
    insta::assert_snapshot!(forks.map(report).join("\n"));
}
