//! The dashboard's data: lists, reports, downloads and people's ratings.

use serde_json::{Value, json};

use crate::served::{Served, friends};
use crate::workspace::Workspace;

const STUDY: &str = "scenarios = { generate = 14, conflict = 'aligned' }
factors.voting_rule = ['majority', 'unanimous']";

#[tokio::test]
async fn the_command_lines_runs_are_listed_and_reported_as_it_reports_them() {
    let workspace = Workspace::new().file("study.toml", STUDY);
    let served = Served::start(&workspace, "");
    workspace.run("run study.toml").exits(0);
    workspace.run("demo").exits(0);
    let id = workspace.id().await;
    let found = async |query: &str| {
        let found = served.get(&format!("meetings?{query}")).await;
        format!("{} of {}", found["meetings"].as_array().unwrap().len(), found["total"])
    };
    assert_eq!(found("").await, "25 of 29");
    assert_eq!(found("page=2&experiment=study").await, "3 of 28");
    assert_eq!(found("search=BRUNO").await, "1 of 1");
    assert_eq!(found("search=%25").await, "0 of 0");
    assert_eq!(served.get("experiments").await[0]["finished"], 28);
    assert_eq!(
        served.get("report?experiment=study").await,
        workspace.run("report --json").json()[0]
    );
    assert_eq!(
        served.get(&format!("report?meeting={id}")).await["conditions"][0]["turns"]["mean"],
        21.0
    );
    for format in ["markdown", "jsonl"] {
        let (_, text) = served.text(&format!("api/meetings/{id}/export?format={format}")).await;
        assert_eq!(text, workspace.run(&format!("export {id} --format {format}")).out);
    }
    workspace.run(&format!("export {id}")).exits(0);
    let (_, votes) = served.text(&format!("api/tables/votes?meeting={id}")).await;
    assert_eq!(votes, workspace.read("export/votes.csv"));
}

#[tokio::test]
async fn a_persons_rating_stands_apart_and_replaces_their_earlier_one() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    let meeting = served.hold(friends("human")).await;
    let path = format!("{meeting}/ratings");
    let rating = |rater: &str, fairness: u8| -> Value {
        json!({"rater": rater, "scores": {"fairness": fairness, "persona_consistency": 7, "plausibility": 6}, "reason": "So."})
    };
    assert_eq!(served.post(&path, rating("R1", 5)).await.0, 422);
    served.go_along(&meeting).await;
    for (rater, fairness, status) in
        [("R1", 2, 204), ("R1", 4, 204), ("R2", 8, 204), ("R2", 11, 422), (" ", 5, 422)]
    {
        assert_eq!(served.post(&path, rating(rater, fairness)).await.0, status);
    }
    assert_eq!(served.get(&path).await, json!([rating("R1", 4), rating("R2", 8)]));
    let condition = served.get("report").await["conditions"][0].take();
    assert_eq!(
        (&condition["human_ratings"]["fairness"]["mean"], &condition["transcript_ratings"]),
        (&json!(6.0), &json!({}))
    );
}

#[tokio::test]
async fn the_openapi_document_names_every_route_and_defines_what_it_refers_to() {
    let workspace = Workspace::new();
    let document = Served::start(&workspace, "").get("openapi.json").await;
    let operations = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .iter()
            .map(move |(method, one)| format!("{method} {path}: {}", one["summary"]))
    });
    insta::assert_snapshot!(operations.collect::<Vec<_>>().join("\n"));
    for reference in document.to_string().split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(document["components"]["schemas"][name].is_object(), "{name}");
    }
}
