//! The `judge` command, and how ratings show in a report.

use serde_json::json;

use crate::mock::{Server, WithWorkspace, agreeable, say};
use tourmeet_testing::wire::{instruction_of, schema_of};

const RATINGS: &str =
    "SELECT participant, metric, score, source, model FROM evaluations ORDER BY event_seq, metric";

#[tokio::test]
async fn a_judge_rates_later_stops_at_a_cap_and_asks_nothing_twice() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m").exits(0);
    let unrated =
        || workspace.run("report --json").exits(0).json()[0]["conditions"][0]["unrated"].clone();
    assert_eq!(unrated(), 2);
    let before = server.bodies().await.len();
    workspace.run("judge --model openai/j --transcripts --max-tokens 1").exits(3);
    assert_eq!(unrated(), 1);
    for _ in 0..2 {
        workspace.run("judge --model openai/j --transcripts").exits(0);
    }
    let bodies = server.bodies().await;
    assert_eq!((bodies.len() - before, unrated()), (3, json!(0)));
    insta::assert_snapshot!(format!(
        "{}\n\n{}",
        workspace.sql(RATINGS).await,
        instruction_of(&bodies[before + 2])
    ));
}

#[tokio::test]
async fn no_rating_is_made_up_for_a_model_that_gives_none() {
    let server = Server::answering(|body| match schema_of(body)["properties"].get("reason") {
        Some(_) => say(json!({"reason": "Superb!", "satisfaction": 11})),
        None => agreeable(body),
    })
    .await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m --set settings.enable_post_eval=true").exits(0);
    let condition = &workspace.run("report --json").exits(0).json()[0]["conditions"][0];
    assert_eq!(
        json!([condition["finished"], condition["unrated"], condition["satisfaction"]["mean"]]),
        json!([1, 2, null])
    );
    let err = workspace.run("judge --model vllm/j").exits(1).err;
    assert!(err.contains("from 1 to 10"), "{err}");
    let counts = &workspace.run("report --json").exits(0).json()[0]["conditions"][0]["counts"];
    assert!(counts["retries"].is_null(), "a refused rating is no retry in the meeting: {counts}");
}

#[tokio::test]
async fn a_report_warns_of_mixed_raters_and_can_keep_to_one() {
    let server = Server::scripted([say(json!({"reason": "Poor.", "satisfaction": 2}))]).await;
    let workspace = server.workspace();
    workspace.run("demo").exits(0);
    let report = |flags| workspace.run(&format!("report --json {flags}")).exits(0).json().remove(0);
    let own = report("")["conditions"][0]["satisfaction"].clone();
    workspace.run("judge --model vllm/j --max-tokens 1").exits(3);
    assert_eq!(report("")["warnings"].as_array().unwrap().len(), 1);
    assert_eq!(report("--rated-by own")["conditions"][0]["satisfaction"], own);
    let judged = &report("--rated-by vllm/j")["conditions"][0];
    assert_eq!(
        json!([judged["satisfaction"]["mean"], judged["unrated"], judged["counts"]["rated_by"]]),
        json!([2.0, 2, [{"value": "judge vllm/j", "count": 1}]])
    );
}
