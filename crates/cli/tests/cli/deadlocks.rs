//! The mediator and arbitration, for both kinds of meeting.

use serde_json::{Value, json};

use crate::decisions::DINNER;
use crate::hybrids::choose;
use crate::mock::{Server, Step, WithWorkspace, act, plan, say};
use crate::workspace::Workspace;
use tourmeet_testing::wire::{instruction_of, schema_of};

/// Ana always proposes the same, and Ben too. Each accepts only what the mediator offers.
fn stubborn(body: &Value) -> Step {
    let (properties, instruction) = (&schema_of(body)["properties"], instruction_of(body));
    let is_ana = instruction.contains("You are Ana");
    match ["choices", "stops", "proposal"].map(|key| properties.get(key).is_some()) {
        [true, ..] if is_ana => choose("pizza", "comedy"),
        [true, ..] => choose("sushi", "horror"),
        [_, true, _] => plan(if is_ana { "Old Town" } else { "Harbour" }, "$10"),
        [.., true] => {
            say(json!({"proposal": properties["proposal"]["enum"][1], "message": "Ben's is fair."}))
        }
        _ if instruction.contains("from the mediator") => act("accept"),
        _ if instruction.contains("- accept:") => act("reject"),
        _ if instruction.contains("- satisfied:") => act("satisfied"),
        _ => act("propose"),
    }
}

#[tokio::test]
async fn stubborn_seats_are_mediated_well_before_the_limit_and_only_if_asked() {
    let server = Server::answering(stubborn).await;
    let mut reports = Vec::new();
    for file in ["dinner.toml", "pair.toml"] {
        let workspace = server.workspace().file("dinner.toml", DINNER);
        let command = format!("run {file} --model vllm/m --set settings.max_turns=40");
        workspace.run(&command).exits(0);
        assert_eq!(
            workspace.sql("SELECT turns, (SELECT count(*) FROM deadlocks) FROM meetings").await,
            "40|0"
        );
        let out = workspace
            .run(&format!("{command} --set settings.deadlock_detection=true"))
            .exits(0)
            .out;
        reports.push(
            out[out.find("     The mediator").unwrap()..out.find("\n Proposal  ").unwrap()]
                .to_owned(),
        );
        let ballots = "SELECT count(*) FROM votes JOIN proposals USING (proposal_id) WHERE proposer = '(mediator)' AND adopted";
        assert_eq!(workspace.sql(ballots).await, "2");
        workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
    }
    insta::assert_snapshot!(reports.join("\n"));
}

#[tokio::test]
async fn arbitration_settles_a_meeting_at_its_limit() {
    let server = Server::answering(stubborn).await;
    let outcome = "SELECT end_reason, proposer, adopted, agreed FROM meetings JOIN proposals ON proposal_id = final_proposal_id
                   JOIN measures ON measures.meeting_id = meetings.meeting_id";
    for (flags, expected) in [
        ("welfare --model vllm/m --set participants.0.profile.vetoes=horror", "arbitrated|Ana|0|0"),
        ("facilitator --model vllm/m", "arbitrated|Ben|0|0"),
        ("facilitator", "arbitrated|Ana|0|0"),
    ] {
        let workspace = server.workspace().file("dinner.toml", DINNER);
        let out = workspace
            .run(&format!(
                "run dinner.toml --set settings.max_rounds=1 --set settings.arbitration={flags}"
            ))
            .exits(0)
            .out;
        assert!(
            out.contains("No consensus: settled by arbitration")
                && out.contains(" picks proposal "),
            "{out}"
        );
        assert_eq!(workspace.sql(outcome).await, expected);
        workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
    }
    let workspace = Workspace::new();
    let tour = workspace
        .run("demo --set settings.max_turns=12 --set settings.arbitration=welfare --json")
        .exits(0)
        .json()
        .remove(0);
    assert_eq!(json!([tour["end_reason"], tour["final_proposal"]]), json!(["arbitrated", 4]));
}
