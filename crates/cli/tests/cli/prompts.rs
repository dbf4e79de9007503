//! What a model is sent.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::mock::{Server, Step, act, agreeable, instruction_of, plan, say, schema_of};
use crate::workspace::LISBON;

fn messages(body: &Value) -> Vec<(&str, &str)> {
    let all = body["messages"].as_array().expect("messages").iter();
    all.map(|m| (m["role"].as_str().expect("a role"), m["content"].as_str().expect("text")))
        .collect()
}

fn show(body: &Value) -> String {
    let shown =
        messages(body).into_iter().map(|(role, content)| format!("<{role}>\n{content}\n\n"));
    format!("{}<schema>\n{}", shown.collect::<String>(), schema_of(body))
}

fn assert_roles_alternate(body: &Value) {
    let roles: Vec<&str> = messages(body).iter().map(|(role, _)| *role).collect();
    let expected = ["system"].into_iter().chain(["user", "assistant"].into_iter().cycle());
    assert_eq!(roles, expected.take(roles.len()).collect::<Vec<_>>());
    assert_eq!(roles.last(), Some(&"user"));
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
        assert_roles_alternate(body);
        let (text, system) = (body.to_string(), messages(body)[0].1);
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

/// Keeps proposing new plans, at length.
fn tireless(body: &Value) -> Step {
    match schema_of(body)["properties"].get("stops") {
        Some(_) => {
            plan(&format!("Place {}", body.get("seed").unwrap_or(&body["options"]["seed"])), "0")
        }
        None if instruction_of(body).contains("- accept:") => agreeable(body),
        None => say(json!({"action": "propose", "message": "On and on. ".repeat(30)})),
    }
}

fn length(body: &Value) -> usize {
    messages(body).iter().map(|(_, content)| content.len()).sum()
}

#[tokio::test]
async fn a_long_history_is_cut_from_its_start_and_never_the_persona_or_the_plan() {
    for flags in
        ["max_context_length=2048", "context_mode=fixed_turns --set settings.fixed_turns_count=4"]
    {
        let server = Server::answering(tireless).await;
        let command = format!(
            "run pair.toml --model vllm/m --set settings.max_turns=40 --set settings.{flags}"
        );
        server.workspace().run(&command).exits(0);
        let bodies = server.bodies().await;
        bodies.iter().for_each(assert_roles_alternate);
        assert!(bodies.iter().all(|body| length(body) < 1536 * 7 / 2));
        let last = show(bodies.last().unwrap());
        for kept in [
            "You are Ana",
            "at most 100 USD",
            "The current plan:",
            "left out",
            "[Voting on proposal 20",
        ] {
            assert!(last.contains(kept), "{kept} is not in {last}");
        }
    }
}

#[tokio::test]
async fn when_the_server_finds_a_prompt_too_long_less_is_sent() {
    let overflow =
        json!({"error": {"message": "This model's maximum context length is 1500 tokens."}});
    let server = Server::answering(move |body| {
        if length(body) > 5_000 { Step::Status(400, overflow.clone()) } else { tireless(body) }
    })
    .await;
    let workspace = server.workspace();
    let command = "run pair.toml --model ollama/m --set settings.max_turns=30";
    workspace.run(command).exits(0);
    let calls = "SELECT outcome, count(*) FROM model_calls GROUP BY 1";
    assert_eq!(workspace.sql(calls).await, "ok|45\noverflow|2");
    let whole = workspace.run(&format!("{command} --set settings.context_mode=none")).exits(1);
    assert!(whole.err.contains("too long"), "{}", whole.err);
}
