//! Search services' faults, against a mock server.

use std::sync::Arc;

use serde_json::json;
use tourmeet_core::Findings;
use tourmeet_search::Searches;
use wiremock::{Mock, MockServer, ResponseTemplate, matchers};

/// Every back end leads to `address`, and has a key.
fn searches(address: String, contact: Option<&'static str>) -> Searches {
    Searches::new(Arc::new(move |name: &str| match name {
        "TOURMEET_CONTACT" => contact.map(String::from),
        _ if name.ends_with("_BASE_URL") => Some(address.clone()),
        _ => Some("a-key-0123456789".into()),
    }))
}

/// What one search finds if the service gives these responses in turn, and how many it used.
async fn search(backend: &str, responses: Vec<ResponseTemplate>) -> (Findings, usize) {
    let server = MockServer::builder().start().await;
    for response in responses {
        Mock::given(matchers::any()).respond_with(response).up_to_n_times(1).mount(&server).await;
    }
    let search = searches(server.uri(), None).connect(backend).expect("a back end");
    let findings = search.search("Lisbon").await;
    (findings, server.received_requests().await.expect("recording is on").len())
}

fn rate_limit(seconds: &str) -> ResponseTemplate {
    ResponseTemplate::new(429).insert_header("retry-after", seconds)
}

fn one_page() -> ResponseTemplate {
    let page = r#"{"query": {"pages": [{"title": "Lisbon \ud83d", "extract": "Hills."}]}}"#;
    ResponseTemplate::new(200).set_body_string(page)
}

#[tokio::test]
async fn wikimedia_is_tried_again_after_each_rate_limit() {
    let responses = vec![rate_limit("0"), rate_limit("0.01"), rate_limit("0"), one_page()];
    let (findings, requests) = search("wikivoyage", responses).await;
    assert_eq!((findings.outage, requests), (None, 4));
    assert_eq!(findings.results[0].title, "Lisbon \u{fffd}");
}

#[tokio::test]
async fn a_rate_limit_that_lasts_names_the_variable_that_lifts_it() {
    for (responses, expected) in [(vec![rate_limit("0"); 5], 4), (vec![rate_limit("3600")], 1)] {
        let (findings, requests) = search("wikipedia", responses).await;
        let outage = "wikipedia: status 429; set TOURMEET_CONTACT to your email address";
        assert_eq!((findings.outage.as_deref(), requests), (Some(outage), expected));
    }
}

#[test]
fn wikimedia_without_a_contact_has_a_caveat() {
    let caveat = |backend, contact| searches(String::new(), contact).caveat(backend);
    assert!(caveat("wikivoyage", None).unwrap().contains("set TOURMEET_CONTACT"));
    assert_eq!(caveat("wikivoyage", Some("ana@example.org")), None);
    assert_eq!(caveat("brave", None), None);
}

#[tokio::test]
async fn braves_422_blames_the_key_only_if_the_key_is_at_fault() {
    for (code, outage) in [
        ("SUBSCRIPTION_TOKEN_INVALID", "brave: status 422; check BRAVE_SEARCH_API_KEY"),
        ("VALIDATION", "brave: status 422"),
    ] {
        let response = ResponseTemplate::new(422).set_body_json(json!({"error": {"code": code}}));
        assert_eq!(search("brave", vec![response]).await.0.outage.as_deref(), Some(outage));
    }
}
