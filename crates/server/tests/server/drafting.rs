//! Models that draft a plan or a persona, and that fail or stall.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use tourmeet_testing::mock::{Server, Step, say};

use crate::client::{answer, friends};
use crate::site::{Site, options};

const DRAFT_CALLS: &str = "SELECT outcome FROM model_calls WHERE purpose = 'draft'";

async fn site_with(script: impl IntoIterator<Item = Step>) -> (Site, String) {
    let site = Site::with(Server::scripted(script).await, options()).await;
    let meeting = site.hold(friends("human")).await;
    (site, meeting)
}

async fn draft(site: &Site, meeting: &str) -> (u16, Value) {
    let brief = json!({"cue": site.cue(meeting).await["id"], "model": "vllm/m", "wishes": ["Art"]});
    site.post(&format!("{meeting}/seats/1/drafts"), brief).await
}

fn stall() -> Step {
    Step::After(Duration::from_secs(3_600), Box::new(say("{}")))
}

async fn until_the_model_is_called(site: &Site) {
    while site.model.requests().await.is_empty() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

#[tokio::test]
async fn a_draft_that_fails_says_why_and_leaves_the_turn_open() {
    let refusal = Step::Status(400, json!({"error": {"message": "no such model"}}));
    let (site, meeting) = site_with([refusal]).await;
    let (status, failure) = draft(&site, &meeting).await;
    assert!(status >= 400 && failure.to_string().contains("no such model"), "{status} {failure}");
    assert_eq!(site.sql(DRAFT_CALLS).await, "error");
    site.go_along(&meeting).await;
    site.assert_replays(&meeting).await;
}

#[tokio::test]
async fn advice_does_not_wait_for_a_stalled_draft_and_cancelling_it_logs_its_call() {
    let good = say(
        json!({"stops": [{"name": "Time Out Market", "stay_duration": 60, "cost": "25 EUR", "not_before": "12:00"}]}),
    );
    let (site, meeting) = site_with([stall(), good]).await;
    let advise_and_cancel = async {
        until_the_model_is_called(&site).await;
        let advice = json!({"from": "Guide", "message": "It will rain."});
        assert_eq!(site.post(&format!("{meeting}/advice"), advice).await.0, 204);
        assert_eq!(site.sql("SELECT message FROM advice").await, "It will rain.");
        answer(site.request(Method::DELETE, &format!("api/{meeting}/seats/1/drafts"))).await.0
    };
    let ((_, failure), status) = tokio::join!(draft(&site, &meeting), advise_and_cancel);
    assert!(status == 204 && failure.to_string().contains("cancelled"), "{status} {failure}");
    let (_, next) = draft(&site, &meeting).await;
    assert_eq!(next["editable"]["stops"][0]["cost"], "25 EUR", "{next}");
    assert_eq!(site.sql(DRAFT_CALLS).await, "error\nok");
    site.go_along(&meeting).await;
    site.assert_replays(&meeting).await;
}

#[tokio::test]
async fn stopping_does_not_wait_for_a_stalled_draft() {
    let (site, meeting) = site_with([stall()]).await;
    let stop = async {
        until_the_model_is_called(&site).await;
        site.post(&format!("{meeting}/stop"), json!({})).await.0
    };
    let ((of_draft, _), of_stop) = tokio::join!(draft(&site, &meeting), stop);
    assert!(of_draft >= 400 && of_stop == 204, "{of_draft} {of_stop}");
    assert_eq!(site.sql("SELECT end_reason FROM meetings").await, "stopped");
    assert_eq!(site.sql(DRAFT_CALLS).await, "error");
}

#[tokio::test]
async fn a_sentence_becomes_a_persona_with_a_profile() {
    let persona = json!({"name": "Ida Berg", "background": "Ida Berg is a chef, as Ida's father was.", "personality": "Calm.",
        "preferences": "Markets.", "personal_goals": "Eat well.", "speaking_style": "Brief."});
    let profile = json!({"economy": 3, "comfort": 6, "risk_aversion": 1, "loves": ["food"], "likes": [],
        "dislikes": [], "vetoes": ["museum"]});
    let site = Site::with(Server::scripted([say(persona), say(profile)]).await, options()).await;
    let mut wanted = json!({"model": "vllm/m", "name": "Zoë", "sentence": "A retired chef.", "places": "lisbon"});
    let (_, drafted) = site.post("personas", wanted.clone()).await;
    insta::assert_snapshot!(format!("{drafted:#}"));
    wanted["places"] = json!("own.csv");
    assert_eq!(site.post("personas", wanted).await.0, 422);
    assert_eq!(site.model.requests().await.len(), 2);
}
