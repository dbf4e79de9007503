//! Models that have profiles: plain seats, which are only measured, and hybrid ones.

use serde_json::json;

use crate::decisions::DINNER;
use crate::mock::{MODELS, Server, Step, WithWorkspace, act, say};
use tourmeet_testing::wire::{instruction_of, messages, schema_of};

pub(crate) fn choose(food: &str, film: &str) -> Step {
    say(json!({"choices": {"Food": food, "film": film}}))
}

#[tokio::test]
async fn a_model_is_told_its_own_priorities_and_the_ledger_and_may_make_a_promise() {
    for model in MODELS {
        let promise = json!({"action": "reject", "given": "film: horror", "accepts": "food: pizza", "message": "Only with horror."});
        let script = [
            act("propose"),
            choose("pizza", "comedy"),
            say(promise),
            act("propose"),
            choose("soup", "horror"),
            choose("PIZZA", "horror"),
            act("accept"),
        ];
        let server = Server::scripted(script).await;
        let workspace = server.workspace().file("dinner.toml", DINNER);
        workspace
            .run(&format!(
                "run dinner.toml --model {model} --set participants.1.profile.vetoes=curry"
            ))
            .exits(0);
        assert_eq!(
            workspace.sql("SELECT speaker, given, accepts FROM commitments").await,
            "Ben|film: horror|food: pizza"
        );
        let drift = "SELECT name, utility, checked_acts, against_profile FROM participants";
        assert_eq!(workspace.sql(drift).await, "Ana|0.8|2|1\nBen|0.7|2|1");
        let bodies = server.bodies().await;
        assert!(!bodies[6].to_string().contains("You never accept"), "that is Ben's");
        if model == "vllm/m" {
            let shown = |at: usize| {
                format!(
                    "{}\n\n{}\n{}\n",
                    messages(&bodies[at])[0].1,
                    instruction_of(&bodies[at]),
                    schema_of(&bodies[at])
                )
            };
            insta::assert_snapshot!(shown(5) + "\n" + &shown(6));
        }
    }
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

#[tokio::test]
async fn a_hybrid_seat_never_promises_to_accept_its_veto() {
    let promise = json!({"action": "reject", "given": "film: horror", "accepts": "food: curry", "message": "Curry, with horror."});
    let server = Server::scripted([say(promise)]).await;
    let workspace = server.workspace().file("dinner.toml", DINNER);
    let flags = "--set participants.Ana.agent=rules --set participants.Ben.agent=hybrid --set participants.Ben.profile.vetoes=curry --set settings.max_rounds=1";
    workspace.run(&format!("run dinner.toml --model vllm/m {flags}")).exits(0);
    assert_eq!(
        workspace.sql("SELECT count(*) FROM commitments WHERE accepts LIKE '%curry%'").await,
        "0"
    );
    assert_eq!(workspace.sql("SELECT reason FROM overrides WHERE turn = 2").await, "veto");
}

#[tokio::test]
async fn on_a_tour_a_model_that_agrees_to_anything_is_held_to_its_profile() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace();
    let flags = "--model ollama/m --set participants.Bruno.agent=hybrid --set participants.0.agent=rules --set participants.2.agent=rules
                 --set participants.Bruno.profile.threshold=0.98";
    assert_eq!(
        workspace.run(&format!("demo {flags} --seed 1 --json")).exits(0).json()[0]["end_reason"],
        "consensus"
    );
    let first = "SELECT vote, source FROM votes JOIN proposals USING (proposal_id) WHERE voter = 'Bruno' AND number = 1";
    assert_eq!(workspace.sql(first).await, "reject|override");
    assert_eq!(
        workspace.sql("SELECT DISTINCT reason FROM overrides ORDER BY 1").await,
        "below_threshold\ninvalid\nveto"
    );
    assert_eq!(
        workspace.sql("SELECT exact, welfare_ratio BETWEEN 0.8 AND 1 FROM measures").await,
        "0|1"
    );
}
