//! Models that have profiles: plain seats, which are only measured, and hybrid ones.

use serde_json::json;
use tourmeet_runner::Example;
use tourmeet_testing::mock::{MODELS, Server, Step, act, say};
use tourmeet_testing::wire::{instruction_of, messages, schema_of};

use crate::support::{DINNER, Fixture, played_by};

fn choose(food: &str, film: &str) -> Step {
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
        let fixture = Fixture::with_server(&server);
        fixture.hold(DINNER, &played_by(model, "participants.1.profile.vetoes=curry")).await;
        assert_eq!(
            fixture.sql("SELECT speaker, given, accepts FROM commitments").await,
            "Ben|film: horror|food: pizza"
        );
        let drift = "SELECT name, utility, checked_acts, against_profile FROM participants";
        assert_eq!(fixture.sql(drift).await, "Ana|0.8|2|1\nBen|0.7|2|1");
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
            insta::assert_snapshot!("priorities_and_ledger", shown(5) + "\n" + &shown(6));
        }
    }
}

#[tokio::test]
async fn a_hybrid_seat_never_promises_to_accept_its_veto() {
    let promise = json!({"action": "reject", "given": "film: horror", "accepts": "food: curry", "message": "Curry, with horror."});
    let server = Server::scripted([say(promise)]).await;
    let fixture = Fixture::with_server(&server);
    let assignments = "participants.Ana.agent=rules participants.Ben.agent=hybrid participants.Ben.profile.vetoes=curry settings.max_rounds=1";
    fixture.hold(DINNER, &played_by("vllm/m", assignments)).await;
    assert_eq!(
        fixture.sql("SELECT count(*) FROM commitments WHERE accepts LIKE '%curry%'").await,
        "0"
    );
    assert_eq!(fixture.sql("SELECT reason FROM overrides WHERE turn = 2").await, "veto");
}

#[tokio::test]
async fn on_a_tour_a_model_that_agrees_to_anything_is_held_to_its_profile() {
    let server = Server::scripted([]).await;
    let fixture = Fixture::with_server(&server);
    let assignments =
        "participants.Bruno.agent=hybrid participants.0.agent=rules participants.2.agent=rules
                 participants.Bruno.profile.threshold=0.98";
    let study = fixture.example(Example::Lisbon, &played_by("ollama/m", assignments));
    fixture.run(&study.plan(Some(1), None), 1).await;
    assert_eq!(fixture.sql("SELECT end_reason FROM meetings").await, "consensus");
    let first = "SELECT vote, source FROM votes JOIN proposals USING (proposal_id) WHERE voter = 'Bruno' AND number = 1";
    assert_eq!(fixture.sql(first).await, "reject|override");
    assert_eq!(
        fixture.sql("SELECT DISTINCT reason FROM overrides ORDER BY 1").await,
        "below_threshold\ninvalid\nveto"
    );
    assert_eq!(
        fixture.sql("SELECT exact, welfare_ratio BETWEEN 0.8 AND 1 FROM measures").await,
        "0|1"
    );
}
