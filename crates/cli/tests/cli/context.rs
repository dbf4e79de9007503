//! Long meetings: what fits in a prompt, what a cache can serve, and what is stored.

use serde_json::{Value, json};

use crate::mock::{Server, Step, WithWorkspace, say};
use crate::speakers::{group, talkative};
use crate::workspace::Workspace;
use tourmeet_testing::wire::{instruction_of, messages, schema_of};

async fn hold(people: usize, settings: &str) -> (Workspace, Vec<Value>) {
    let server = Server::answering(talkative).await;
    let workspace = server.workspace().file("group.json", group(people));
    let flags: String =
        settings.split(' ').map(|setting| format!(" --set settings.{setting}")).collect();
    workspace.run(&format!("run group.json --model vllm/m{flags}")).exits(0);
    (workspace, server.bodies().await)
}

fn text(body: &Value) -> String {
    messages(body).iter().map(|(role, text)| format!("<{role}>{text}")).collect()
}

fn is_summary(body: &Value) -> bool {
    schema_of(body)["properties"].get("summary").is_some()
}

/// `docs/models.md` quotes this table.
#[tokio::test]
async fn cache_reuse() {
    let mut table = String::from("| People | `per_speaker` | `shared` |\n|---|---|---|\n");
    for people in [3, 10] {
        let mut shares = Vec::new();
        for layout in ["per_speaker", "shared"] {
            let (_, bodies) = hold(people, &format!("max_turns=60 prompt_layout={layout}")).await;
            let texts: Vec<String> = bodies.iter().map(text).collect();
            let served = |pair: &[String]| {
                pair[0].bytes().zip(pair[1].bytes()).take_while(|(a, b)| a == b).count()
            };
            let served: usize = texts.windows(2).map(served).sum();
            shares
                .push(100.0 * served as f64 / texts.iter().map(String::len).sum::<usize>() as f64);
        }
        assert!(shares[1] >= 85.0, "{shares:?}");
        table += &format!("| {people} | {:.1}% | {:.1}% |\n", shares[0], shares[1]);
    }
    assert!(
        include_str!("../../../../docs/models.md").contains(&table),
        "put this in docs/models.md:\n{table}"
    );
}

async fn stays_inside_8k(mode: &str) {
    for layout in ["per_speaker", "shared"] {
        let settings = format!(
            "max_turns=200 max_context_length=8192 context_mode={mode} prompt_layout={layout}"
        );
        let (workspace, bodies) = hold(10, &settings).await;
        assert_eq!(workspace.sql("SELECT turns, (SELECT count(*) FROM events WHERE kind = 'refused') FROM meetings").await, "200|0");
        let plans = "SELECT (SELECT name FROM proposals p JOIN stops USING (proposal_id) WHERE adopted AND position = 1
                             AND p.turn + 9 < c.turn ORDER BY p.turn DESC), speaker FROM model_calls c ORDER BY seq";
        for (body, row) in bodies.iter().zip(workspace.sql(plans).await.lines()) {
            // English takes about four characters a token.
            assert!(
                text(body).len() as u64 * 2 / 7 + body["max_tokens"].as_u64().expect("a cap")
                    <= 8192
            );
            let (plan, speaker) = row.split_once('|').expect("two cells");
            let persona = format!("roof number {} ", &speaker[6..7]);
            let has_plan = plan == "NULL"
                || instruction_of(body)
                    .contains(&format!("The current plan:\n1. 09:00-10:00 {plan},"));
            assert!(
                is_summary(body) || text(body).contains(&persona) && has_plan,
                "{row}: {}",
                text(body)
            );
        }
        let summaries = bodies.iter().filter(|body| is_summary(body)).count();
        let (last, compacts) = (text(bodies.last().expect("a call")), mode == "auto_compact");
        assert_eq!(
            (summaries > 0, last.contains("[Minutes of"), last.contains("left out")),
            (compacts, compacts, !compacts)
        );
        assert!(last.contains("[Voting on proposal 20,"), "the recent turns are there");
        assert!(summaries <= if layout == "shared" { 20 } else { 110 }, "{summaries} summaries");
        assert_eq!(
            workspace.sql("SELECT count(*) FROM events WHERE kind = 'noted'").await,
            summaries.to_string()
        );
        workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
    }
}

#[tokio::test]
async fn ten_people_talk_for_200_turns_in_8k_under_auto_compact() {
    stays_inside_8k("auto_compact").await;
}

#[tokio::test]
async fn ten_people_talk_for_200_turns_in_8k_under_fixed_turns() {
    stays_inside_8k("fixed_turns").await;
}

#[tokio::test]
async fn ten_people_talk_for_200_turns_in_8k_under_truncate() {
    stays_inside_8k("truncate").await;
}

#[tokio::test]
async fn each_participant_has_their_own_mode_and_a_summary_builds_on_the_last() {
    let server = Server::answering(talkative).await;
    let workspace = server.workspace().file("two.json", group(2));
    let flags = "--set settings.max_turns=24 --set participants.0.max_context_length=3000
                 --set participants.0.summary_model=ollama/cheap --set participants.1.context_mode=none";
    let out = workspace.run(&format!("run two.json --model vllm/m {flags}")).exits(0).out;
    assert!(out.contains("For Person0 Surname, the turns before"), "{out}");
    let writers = "SELECT DISTINCT speaker, model FROM model_calls WHERE purpose = 'summary'";
    assert_eq!(workspace.sql(writers).await, "Person0 Surname|ollama/cheap");
    let bodies = server.bodies().await;
    let mut second = bodies.iter().map(text).filter(|text| text.contains("You are Person1"));
    assert!(second.all(|text| text.contains("[The meeting begins.")));
    insta::assert_snapshot!(text(bodies.iter().filter(|body| is_summary(body)).nth(1).unwrap()));
}

#[tokio::test]
async fn an_overflow_binds_only_its_own_model_and_a_helper_gets_no_effort() {
    let server = Server::answering(|body| match body["model"].as_str() {
        Some("small") if body.get("reasoning_effort").is_some() => {
            Step::Status(400, json!({"error": "no effort"}))
        }
        Some("small") if text(body).len() > 4_000 => {
            Step::Status(400, json!({"error": "maximum context length"}))
        }
        _ => talkative(body),
    })
    .await;
    let workspace = server.workspace().file("two.json", group(2));
    let flags = "--set settings.max_turns=12 --set settings.reasoning_effort=low --set settings.max_context_length=3500";
    let ran = workspace.run(&format!(
        "run two.json --model vllm/big --set settings.summary_model=vllm/small {flags}"
    ));
    assert!(ran.exits(0).out.contains("vllm/small has no room"));
    let later = |bodies: Vec<Value>| bodies.iter().rev().take(4).map(|body| text(body).len()).max();
    assert!(later(server.bodies().await) > Some(4_000));

    workspace
        .run(&format!("run two.json --model vllm/small {flags} --set settings.reasoning_effort="))
        .exits(0);
    workspace.run(&format!("fork {} --at-turn 8 --model vllm/big", workspace.id().await)).exits(0);
    assert!(later(server.bodies().await) > Some(4_000));
}

#[tokio::test]
async fn a_scenario_that_overflows_does_not_hold_up_the_others() {
    let server = Server::scripted([]).await;
    let people = json!([{"name": "A"}, {"name": "B"}]);
    let both = json!([{"participants": people, "global_goals": "word ".repeat(30_000)}, {"participants": people}]);
    let workspace = server.workspace().file("both.json", both.to_string());
    workspace.run("run both.json --model vllm/m --repeat 6 --quiet").exits(1);
    assert_eq!(
        workspace.sql("SELECT status, count(*) FROM meetings GROUP BY 1").await,
        "failed|5\nfinished|6"
    );
}

#[tokio::test]
async fn if_no_summary_can_be_had_the_old_turns_are_dropped_and_the_log_says_so() {
    let server =
        Server::answering(|body| if is_summary(body) { say("I cannot.") } else { talkative(body) })
            .await;
    let workspace = server.workspace().file("two.json", group(2));
    let out = workspace.run("run two.json --model vllm/m --set settings.max_turns=10 --set settings.max_context_length=3000").exits(0).out;
    assert!(out.contains("could not be summarised"), "{out}");
    let tries = "SELECT DISTINCT attempt, outcome FROM model_calls WHERE purpose = 'summary'";
    assert_eq!(workspace.sql(tries).await, "1|invalid\n2|invalid\n3|invalid");
}

#[tokio::test]
async fn every_prompt_is_kept_exactly_in_space_that_grows_with_the_turns() {
    for settings in [
        "context_mode=none max_context_length=200000",
        "context_mode=truncate max_context_length=4000 prompt_layout=shared",
    ] {
        let mut sizes = Vec::new();
        for turns in [12, 120] {
            let (workspace, bodies) = hold(3, &format!("max_turns={turns} {settings}")).await;
            sizes.push(
                workspace
                    .sql("SELECT sum(length(data)) FROM events")
                    .await
                    .parse::<usize>()
                    .unwrap(),
            );
            let calls = workspace
                .run(&format!("show {} --prompts --json", workspace.id().await))
                .exits(0)
                .json();
            assert_eq!(calls.len(), bodies.len());
            for (call, body) in calls.iter().zip(&bodies) {
                let (request, sent) = (&call["request"], body["messages"].as_array().unwrap());
                assert_eq!(
                    json!([request["system"], request["messages"]]),
                    json!([sent[0]["content"], sent[1..]])
                );
                assert_eq!(
                    json!([request["schema"], request["sampling"]["seed"]]),
                    json!([schema_of(body), body["seed"]])
                );
            }
        }
        assert!(sizes[1] <= 11 * sizes[0], "{sizes:?}");
    }
}
