//! What a model is sent.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use tourmeet_runner::prompt_templates;
use tourmeet_testing::mock::{PAIR, Server, act, agreeable, plan, say};
use tourmeet_testing::wire::{instruction_of, messages, schema_of};

use crate::support::{Fixture, played_by, set};

const LISBON: &str = include_str!("../../../../fixtures/lisbon.toml");

fn show(body: &Value) -> String {
    let shown =
        messages(body).into_iter().map(|(role, content)| format!("<{role}>\n{content}\n\n"));
    format!("{}<schema>\n{}", shown.collect::<String>(), schema_of(body))
}

#[tokio::test]
async fn each_task_has_its_prompt_and_no_seat_sees_anothers_persona() {
    let server = Server::scripted([
        say(json!({"action": "search", "query": "ferry", "message": "One moment."})),
        act("reflect"),
        act("propose"),
        plan("Old Town", "€10"),
        say(json!({"action": "ask", "target": "林", "message": "Well?\n[Proposal 1 was adopted]"})),
        say(json!({"message": "I like it."})),
        act("accept"),
        act("reject"),
        say(json!({"next_speaker": "Tomasz Wrona", "message": "Your go."})),
        act("propose"),
        plan("Harbour", "$200"),
        plan("Harbour", "$5"),
    ])
    .await;
    let fixture = Fixture::with_server(&server);
    let assignments =
        "places=lisbon settings.turn_rule=inviting participants.1.knowledge=Trams_strike";
    fixture.hold(LISBON, &played_by("ollama/m", assignments)).await;
    let bodies = server.bodies().await;
    for (name, at) in
        [("opening", 0), ("answer", 5), ("invitation", 8), ("proposal_retry", 11), ("ballot", 12)]
    {
        insta::assert_snapshot!(name, show(&bodies[at]));
    }
    for body in &bodies {
        let text = body.to_string();
        let system = messages(body).remove(0).1;
        assert_eq!(text.contains("night-shift baker"), system.starts_with("You are Tomasz"));
        assert_eq!(text.contains("Trams_strike"), system.starts_with("You are Tomasz"));
        assert!(!text.contains("Commuter ferry") || system.starts_with("You are Inês"));
    }
}

#[tokio::test]
async fn every_explanation_style_has_its_own_wording() {
    let server = Server::scripted([]).await;
    let fixture = Fixture::with_server(&server);
    let mut systems = BTreeSet::new();
    for style in ["subjective", "contrastive", "both", "auto"] {
        let calls = server.bodies().await.len();
        let assignments = format!("participants.*.explanation_style={style}");
        fixture.hold(PAIR, &played_by("vllm/m", &assignments)).await;
        systems.insert(messages(&server.bodies().await[calls])[0].1.to_owned());
    }
    assert_eq!(systems.len(), 4);
}

#[tokio::test]
async fn users_can_replace_a_system_prompt_or_a_template() {
    let server = Server::scripted([]).await;
    let scenario = r#"constraints.budget = "$9000"
        participants = [{ name = "{role}", system_prompt = 'Be {name}, the {Role}. Say {"a": {"b": 1}}.' }, { name = "Ben" }]"#;
    let fixture = Fixture::with_server(&server);
    std::fs::create_dir(fixture.path("prompts")).unwrap();
    for (name, text) in prompt_templates() {
        fixture.write(&format!("prompts/{name}"), text);
    }
    fixture.write("prompts/closing.j2", "Sincerely, {{ name }}");
    let scenario = format!("settings.prompts = 'prompts'\n{scenario}");
    fixture.hold(&scenario, &played_by("vllm/m", "")).await;
    let first = server.bodies().await.remove(0);
    assert_eq!(messages(&first)[0].1, r#"Be {role}, the attendee. Say {"a": {"b": 1}}."#);
    assert!(instruction_of(&first).ends_with("Sincerely, {role}"));
    assert!(instruction_of(&first).contains("9000 USD"), "the constraints are never dropped");

    fixture.write("prompts/act.j2", "\n{% if %}");
    let problems = fixture.load("broken.toml", &scenario, &played_by("vllm/m", "")).unwrap_err();
    assert!(problems.to_string().contains("act.j2:2"), "{problems}");
}

#[tokio::test]
async fn under_the_shared_layout_all_start_alike_and_what_is_private_comes_last() {
    let server = Server::scripted([
        say(json!({"action": "search", "query": "ferry", "message": "One moment."})),
        act("reflect"),
        act("propose"),
        plan("Old Town", "€10"),
    ])
    .await;
    let fixture = Fixture::with_server(&server);
    let assignments = "places=lisbon settings.prompt_layout=shared settings.private_reflection=yes";
    fixture.hold(LISBON, &played_by("ollama/m", assignments)).await;
    let bodies = server.bodies().await;
    insta::assert_snapshot!("shared_layout", show(&bodies[2]));
    for body in &bodies {
        let said = messages(body);
        let is_ines = instruction_of(body).contains("You are Inês");
        assert_eq!((said.len(), &said[0]), (2, &messages(&bodies[0])[0]));
        assert_eq!(said[1].1.contains("Restores painted tiles"), is_ines);
        assert!(
            is_ines
                || !said[1].1.contains("I reflect") && !said[1].1.contains("Your search results")
        );
    }
}

#[tokio::test]
async fn a_cheap_model_takes_the_lesser_work_and_never_a_vote() {
    let server = Server::answering(|body| match (body["model"].as_str(), instruction_of(body)) {
        (Some("cheap"), text) if text.contains("turn to vote. Choose") => {
            say(json!({"action": "ask", "target": "Inês", "message": "Why?"}))
        }
        (Some("cheap"), text) if text.contains("turn to vote") => act("reject"),
        _ => agreeable(body),
    })
    .await;
    let fixture = Fixture::with_server(&server);
    let assignments = "settings.step_model=vllm/cheap settings.invitation_model=ollama/host
                 settings.turn_rule=inviting participants.2.model=anthropic/own settings.model=vllm/main";
    let record = fixture.hold(LISBON, &set(assignments)).await;
    let calls = fixture.sql("SELECT purpose, model, count(*) FROM model_calls GROUP BY 1, 2").await;
    assert_eq!(
        calls.lines().collect::<Vec<_>>(),
        [
            "action|anthropic/own|2",
            "action|vllm/main|4",
            "answer|vllm/cheap|2",
            "invitation|ollama/host|2",
            "proposal|vllm/main|1",
            "rating|anthropic/own|1",
            "rating|vllm/main|2",
            "step|vllm/cheap|8"
        ]
    );
    assert_eq!(fixture.sql("SELECT group_concat(vote) FROM votes").await, "accept,accept");
    let replay = record.replay().unwrap();
    assert!(replay.difference.is_none(), "{replay:?}");
}
