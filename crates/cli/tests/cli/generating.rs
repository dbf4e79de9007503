//! Scenarios, personas and profiles that are drawn or written.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::mock::{Server, Step, WithWorkspace, say};
use crate::workspace::Workspace;

fn person(name: &str, goal: &str) -> Value {
    json!({"name": name, "background": "A nurse.", "personality": "Calm.", "preferences": "Parks.", "personal_goals": goal, "speaking_style": "Brief."})
}

#[tokio::test]
async fn drawn_scenarios_follow_their_seed_and_conflict_lowers_satisfaction() {
    for kind in ["tour", "decision"] {
        let workspace = Workspace::new();
        for (level, file) in
            [("aligned", "a"), ("conflicting", "a"), ("aligned", "b"), ("conflicting", "b")]
        {
            workspace
                .run(&format!("generate -n 6 --kind {kind} --conflict {level} -o {file}.json"))
                .exits(0);
        }
        assert_eq!(workspace.read("a.json"), workspace.read("b.json"));
        workspace.run("run a.json --quiet").exits(0);
        assert_eq!(workspace.sql("SELECT count(DISTINCT scenario_id) FROM meetings").await, "12");
        let report = workspace.run("report --json").exits(0).json().remove(0);
        let [aligned, conflicting] =
            [0, 1].map(|at| report["conditions"][at]["satisfaction"]["mean"].as_f64().unwrap());
        assert!(aligned > conflicting + 1.0, "{aligned} {conflicting}");
    }
}

#[test]
fn a_request_of_another_kind_or_city_adds_to_the_file() {
    let workspace = Workspace::new();
    for (flags, said) in
        [("", "2 scenarios"), ("--kind decision", "4 scenarios"), ("--model Rules", "0 of them")]
    {
        assert!(workspace.run(&format!("generate -n 2 {flags}")).exits(0).out.contains(said));
    }
    workspace.run("generate -n 3 --city tokyo").exits(0);
    assert_eq!(workspace.read("scenarios.json").matches(r#""places": "tokyo""#).count(), 3);
    workspace.run("generate --persona Tired. --model rules").exits(2);
}

/// A model that writes other people each time. `before_reply` is given the number of the call, and
/// may answer in its place.
async fn inventive(before_reply: impl Fn(usize) -> Option<Step> + Send + Sync + 'static) -> Server {
    let calls = AtomicUsize::new(0);
    Server::answering(move |_| {
        let number = calls.fetch_add(1, Ordering::Relaxed);
        let goal = format!("Goal {number}");
        let people = ["Ana", "Ben", "Cy"].map(|name| person(name, &goal));
        let scenario = say(json!({"title": goal, "global_goals": "Rome.", "participants": people}));
        before_reply(number).unwrap_or(Step::After(Duration::from_millis(20), scenario.into()))
    })
    .await
}

#[tokio::test]
async fn two_runs_at_once_keep_every_scenario_that_was_paid_for() {
    let server = inventive(|_| None).await;
    let workspace = server.workspace();
    std::thread::scope(|threads| {
        for level in ["aligned", "conflicting"] {
            let command = format!("generate -n 12 --model vllm/m --conflict {level}");
            let workspace = &workspace;
            threads.spawn(move || workspace.run(&command).exits(0));
        }
    });
    assert_eq!(server.requests().await.len(), 24);
    assert!(workspace.run("check scenarios.json").exits(0).out.contains("24 scenarios"));
}

#[tokio::test]
async fn a_run_that_fails_half_way_keeps_its_scenarios_and_the_next_adds_the_rest() {
    let refusal = |number| (number == 2).then(|| Step::Status(401, json!({"error": "no"})));
    let server = inventive(refusal).await;
    let workspace = server.workspace();
    workspace.run("generate -n 4 --model vllm/m").exits(1);
    let out = workspace.run("generate -n 4 --model vllm/m").exits(0).out;
    assert!(out.contains("4 scenarios, 2 of them new"), "{out}");
    workspace.run("generate -n 4 --model vllm/m").exits(0);
    assert_eq!(server.requests().await.len(), 5, "a full file needs no call");
}

#[tokio::test]
async fn a_scenario_that_cannot_be_saved_is_printed() {
    let elsewhere = Workspace::new();
    let path = elsewhere.folder.path().join("scenarios.json");
    let command = format!("generate -n 1 --model vllm/m -o {}", path.display());
    let server = inventive(move |_| std::fs::write(&path, "{}").ok().and(None)).await;
    assert_eq!(server.workspace().run(&command).exits(2).json()[0]["title"], "Goal 0");
}
