//! Places and options from the user's own files.

use reqwest::Method;
use serde_json::{Value, json};

use crate::client::{answer, friends};
use crate::site::Site;

async fn upload(site: &Site, route: &str, name: &str, text: &'static str) -> (u16, Value) {
    let request = site.request(Method::POST, &format!("api/{route}/import?name={name}"));
    let (status, text) = answer(request.body(text)).await;
    (status, serde_json::from_str(&text).expect("JSON"))
}

#[tokio::test]
async fn uploaded_places_and_options_can_be_met_about() {
    let site = Site::start().await;
    let sheet = "Name;Tags;Price\nPier;water;2,50 EUR\nGallery;art|food;5 EUR\n";
    let (_, read) = upload(&site, "catalogues", "mine.csv", sheet).await;
    assert_eq!(read["currency"], "EUR", "{read}");
    let mut scenario = friends("rules");
    scenario["places"] = read["places"].clone();
    site.finish(&site.hold(scenario).await).await;
    assert_eq!(site.sql("SELECT DISTINCT name FROM stops ORDER BY 1").await, "Gallery\nPier");

    let flats = include_str!("../../../../fixtures/flats.csv");
    let (_, mut read) = upload(&site, "options", "flats.csv", flats).await;
    let meeting = site.hold(read["scenario"].take()).await;
    assert_eq!(site.finish(&meeting).await["end_reason"], "consensus");
    assert!(site.get(&meeting).await["issues"][0]["facts"][0].to_string().contains("1250 EUR"));
}

#[tokio::test]
async fn a_fault_names_the_users_file_and_no_folder_of_the_server() {
    let site = Site::start().await;
    let mut faults = Vec::new();
    for (route, name, text) in [
        ("catalogues", "../../mine.csv", "colour\nred\n"),
        ("options", "flats.xlsx", "not a workbook"),
        ("options", "..", "a,b\n"),
    ] {
        let (status, failure) = upload(&site, route, name, text).await;
        faults.push(format!("{status} {}", failure["problems"]));
    }
    faults
        .push(site.post("catalogues/fetch", json!({"city": " "})).await.1["problems"].to_string());
    faults.push(
        site.post("scenarios/generate", json!({"people": -1})).await.1["problems"].to_string(),
    );
    insta::assert_snapshot!(faults.join("\n"));
}
