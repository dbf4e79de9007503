//! How the terminal and the tables show the overrides of a hybrid seat.

use serde_json::json;

use crate::decisions::DINNER;
use crate::mock::{Server, Step, WithWorkspace, act, say};

pub(crate) fn choose(food: &str, film: &str) -> Step {
    say(json!({"choices": {"Food": food, "film": film}}))
}

#[tokio::test]
async fn a_profile_overrides_its_model_and_the_log_keeps_both() {
    let server = Server::scripted([
        act("propose"),
        choose("sushi", "comedy"),
        act("accept"),
        act("propose"),
        say("Sushi!"),
        choose("soup", "horror"),
        act("accept"),
    ])
    .await;
    let workspace = server.workspace().file("dinner.toml", DINNER);
    let flags = "--set settings.agent=hybrid --set participants.0.profile.vetoes=sushi --set settings.max_retries=1 --set settings.max_rounds=1";
    let out = workspace.run(&format!("run dinner.toml --model vllm/m {flags}")).exits(0).out;
    let mut tables = vec![out];
    for query in [
        "SELECT turn, speaker, task, reason, original_action, original_message FROM overrides",
        "SELECT voter, vote, source FROM votes",
        "SELECT turn, attempt, outcome FROM proposal_attempts",
        "SELECT data -> 'proposal' FROM events WHERE kind = 'overridden' LIMIT 1",
        "SELECT name, agent, checked_acts, against_profile FROM participants",
    ] {
        tables.push(format!("{query}\n{}\n", workspace.sql(query).await));
    }
    insta::assert_snapshot!(tables.join("\n"));
    assert!(
        !server.bodies().await[3].to_string().contains("I accept."),
        "nobody hears what was overridden"
    );
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}
