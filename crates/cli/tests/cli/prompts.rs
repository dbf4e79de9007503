//! What a model is sent.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::mock::{Server, WithWorkspace, act, plan, say};
use crate::workspace::LISBON;
use tourmeet_testing::wire::{instruction_of, messages, schema_of};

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
    let workspace = server.workspace().file("lisbon.toml", LISBON);
    let flags = "--set places=lisbon --set settings.turn_rule=inviting --set participants.1.knowledge=Trams_strike";
    workspace.run(&format!("run lisbon.toml --model ollama/m {flags}")).exits(0);
    let bodies = server.bodies().await;
    for (name, at) in
        [("opening", 0), ("answer", 5), ("invitation", 8), ("proposal_retry", 11), ("ballot", 12)]
    {
        insta::assert_snapshot!(name, show(&bodies[at]));
    }
    for body in &bodies {
        let (text, system) = (body.to_string(), messages(body).remove(0).1);
        assert_eq!(text.contains("night-shift baker"), system.starts_with("You are Tomasz"));
        assert_eq!(text.contains("Trams_strike"), system.starts_with("You are Tomasz"));
        assert!(!text.contains("Commuter ferry") || system.starts_with("You are Inês"));
    }
}

#[tokio::test]
async fn every_explanation_style_has_its_own_wording() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace();
    let mut systems = BTreeSet::new();
    for style in ["subjective", "contrastive", "both", "auto"] {
        let calls = server.bodies().await.len();
        workspace
            .run(&format!(
                "run pair.toml --model vllm/m --set participants.*.explanation_style={style}"
            ))
            .exits(0);
        systems.insert(messages(&server.bodies().await[calls])[0].1.to_owned());
    }
    assert_eq!(systems.len(), 4);
}

#[tokio::test]
async fn users_can_replace_a_system_prompt_or_a_template() {
    let server = Server::scripted([]).await;
    let scenario = r#"constraints.budget = "$9000"
        participants = [{ name = "{role}", system_prompt = 'Be {name}, the {Role}. Say {"a": {"b": 1}}.' }, { name = "Ben" }]"#;
    let workspace = server.workspace().file("own.toml", scenario);
    workspace.run("init prompts").exits(0);
    let workspace = workspace.file("prompts/closing.j2", "Sincerely, {{ name }}");
    workspace.run("run own.toml --model vllm/m --set settings.prompts=prompts").exits(0);
    let first = server.bodies().await.remove(0);
    assert_eq!(messages(&first)[0].1, r#"Be {role}, the attendee. Say {"a": {"b": 1}}."#);
    assert!(instruction_of(&first).ends_with("Sincerely, {role}"));
    assert!(instruction_of(&first).contains("9000 USD"), "the constraints are never dropped");

    let broken = workspace
        .file("prompts/act.j2", "\n{% if %}")
        .run("check own.toml --set settings.prompts=prompts");
    assert!(broken.exits(2).err.contains("act.j2:2"));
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
    let workspace = server.workspace().file("lisbon.toml", LISBON);
    let flags = "--set places=lisbon --set settings.prompt_layout=shared --set settings.private_reflection=yes";
    workspace.run(&format!("run lisbon.toml --model ollama/m {flags}")).exits(0);
    let bodies = server.bodies().await;
    insta::assert_snapshot!(show(&bodies[2]));
    for body in &bodies {
        let (said, is_ines) = (messages(body), instruction_of(body).contains("You are Inês"));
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
        _ => crate::mock::agreeable(body),
    })
    .await;
    let workspace = server.workspace().file("lisbon.toml", LISBON);
    let flags = "--set settings.step_model=vllm/cheap --set settings.invitation_model=ollama/host
                 --set settings.turn_rule=inviting --set participants.2.model=anthropic/own --set settings.model=vllm/main";
    workspace.run(&format!("run lisbon.toml {flags}")).exits(0);
    insta::assert_snapshot!(workspace.sql("SELECT purpose, model, count(*) FROM model_calls GROUP BY 1, 2").await, @r"
    action|anthropic/own|2
    action|vllm/main|4
    answer|vllm/cheap|2
    invitation|ollama/host|2
    proposal|vllm/main|1
    rating|anthropic/own|1
    rating|vllm/main|2
    step|vllm/cheap|8
    ");
    assert_eq!(workspace.sql("SELECT group_concat(vote) FROM votes").await, "accept,accept");
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}
