//! Scenarios as the forms get and send them.

use serde_json::json;
use tourmeet_runner::{Example, LoadOptions, Study};

use crate::client::friends;
use crate::site::Site;

#[tokio::test]
async fn an_example_that_is_imported_and_exported_is_the_same_meeting() {
    let site = Site::start().await;
    let config = site.config();
    let meeting_id = |text: &str| {
        let study = Study::parse("scenario.toml", text, &LoadOptions::default(), &config).unwrap();
        study.plan(None, None).meeting_ids().next().unwrap()
    };
    for (name, example) in [
        ("tokyo", Example::Tokyo),
        ("holiday", Example::FamilyTrip),
        ("car", Example::Car),
        ("flat", Example::Flat),
    ] {
        let keys = site.get(&format!("examples/{name}")).await;
        let (_, exported) = site.post("scenarios/export", keys).await;
        assert_eq!(meeting_id(exported.as_str().unwrap()), meeting_id(example.text()), "{name}");
    }
}

#[tokio::test]
async fn faults_name_their_keys_and_a_catalogue_can_be_pasted_in() {
    let site = Site::start().await;
    let mut scenario = friends("human");
    scenario["places"] = json!("name,tags,price\nPier,water,2 EUR\nGallery,art,lots\n");
    scenario["constraints"]["budget"] = json!("-5");
    scenario["participants"][1]["temperature"] = json!("warm");
    let (_, verdict) = site.post("scenarios/check", json!({"scenario": scenario})).await;
    insta::assert_snapshot!(format!("{verdict:#}"));
    let mut scenario = friends("rules");
    scenario["places"] = json!("name,tags,price\nPier,water,2 EUR\nGallery,art|food,5 EUR\n");
    site.finish(&site.hold(scenario).await).await;
    assert_eq!(site.sql("SELECT DISTINCT name FROM stops ORDER BY 1").await, "Gallery\nPier");
}

#[tokio::test]
async fn a_generated_scenario_can_be_started() {
    let site = Site::start().await;
    for kind in ["tour", "decision"] {
        let order = json!({"kind": kind, "conflict": "aligned", "people": 4});
        let meeting =
            site.hold(site.post("scenarios/generate", order).await.1["scenario"].take()).await;
        let meeting = site.get(&meeting).await;
        assert_eq!(
            (meeting["participants"][3]["agent"].as_str(), meeting["issues"] == json!([])),
            (Some("rules"), kind == "tour")
        );
    }
    assert_eq!(
        site.post("scenarios/generate", json!({"people": 1})).await.1["error"],
        "people: is from 2 to 20"
    );
}
