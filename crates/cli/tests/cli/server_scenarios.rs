//! Scenarios as the forms get and send them.

use serde_json::json;

use crate::served::{Served, friends};
use crate::workspace::Workspace;

#[tokio::test]
async fn an_example_that_is_imported_and_exported_is_the_same_meeting() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    for (example, starter) in
        [("tokyo", "tour"), ("holiday", "decision"), ("car", "car"), ("flat", "flat")]
    {
        let (_, text) =
            served.post("scenarios/export", served.get(&format!("examples/{example}")).await).await;
        std::fs::write(workspace.folder.path().join("exported.toml"), text.as_str().unwrap())
            .unwrap();
        workspace.run(&format!("init {starter}")).exits(0);
        let ids = [starter, "exported"].map(|name| {
            workspace.run(&format!("run {name}.toml --json")).exits(0).json()[0]["meeting_id"]
                .take()
        });
        assert_eq!(ids[0], ids[1], "{example}");
    }
}

#[tokio::test]
async fn faults_name_their_keys_and_a_catalogue_can_be_pasted_in() {
    let workspace = Workspace::new();
    let (served, mut scenario) = (Served::start(&workspace, ""), friends("human"));
    scenario["places"] = json!("name,tags,price\nPier,water,2 EUR\nGallery,art,lots\n");
    scenario["constraints"]["budget"] = json!("-5");
    scenario["participants"][1]["temperature"] = json!("warm");
    let (_, verdict) = served.post("scenarios/check", json!({"scenario": scenario})).await;
    insta::assert_snapshot!(format!("{verdict:#}"));
    let mut scenario = friends("rules");
    scenario["places"] = json!("name,tags,price\nPier,water,2 EUR\nGallery,art|food,5 EUR\n");
    served.finish(&served.hold(scenario).await).await;
    assert_eq!(workspace.sql("SELECT DISTINCT name FROM stops ORDER BY 1").await, "Gallery\nPier");
}

#[tokio::test]
async fn a_generated_scenario_can_be_started() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    for kind in ["tour", "decision"] {
        let order = json!({"kind": kind, "conflict": "aligned", "people": 4});
        let meeting =
            served.hold(served.post("scenarios/generate", order).await.1["scenario"].take()).await;
        let meeting = served.get(&meeting).await;
        assert_eq!(
            (meeting["participants"][3]["agent"].as_str(), meeting["issues"] == json!([])),
            (Some("rules"), kind == "tour")
        );
    }
    assert_eq!(
        served.post("scenarios/generate", json!({"people": 1})).await.1["error"],
        "people: is from 2 to 20"
    );
}
