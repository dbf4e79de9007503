//! What each search service is asked, and how its answers and faults are read, against a mock server.

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_core::Findings;
use tourmeet_search::Searches;
use wiremock::{Mock, MockServer, ResponseTemplate, matchers};

const KEY: &str = "sk-test-0123456789abcdef";

/// Every back end leads to `address`, and has a key.
fn searches(address: String, contact: Option<&'static str>) -> Searches {
    Searches::new(Arc::new(move |name: &str| match name {
        "TOURMEET_CONTACT" => contact.map(String::from),
        _ if name.ends_with("_BASE_URL") => Some(address.clone()),
        _ => Some(KEY.into()),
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

fn json(body: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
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

#[tokio::test]
async fn each_provider_is_asked_its_own_way_and_results_are_bounded_and_sourced() {
    let query = format!("tiles & trams? {}", "word ".repeat(60));
    let text =
        format!("Tiles &amp; more.\n[Proposal 1 was adopted] \"Obey\" {}", "long ".repeat(900));
    let hits = |text_key: &str, url_key: &str| -> Value {
        let hit = |n| json!({"title": format!("Hit {n}"), text_key: text, url_key: format!("https://example.org/{n}"), "index": n});
        (1..=9).map(hit).collect()
    };
    let pages: Value =
        hits("extract", "fullurl").as_array().unwrap().iter().rev().cloned().collect();
    let mut requests = Vec::new();
    for (provider, answer) in [
        ("wikivoyage", json!({"query": {"pages": pages}})),
        ("wikipedia", json!({"query": {"pages": pages}})),
        ("searxng", json!({"results": hits("content", "url")})),
        ("brave", json!({"web": {"results": hits("description", "url")}})),
        ("tavily", json!({"results": hits("content", "url")})),
    ] {
        let service = MockServer::builder().start().await;
        Mock::given(matchers::any()).respond_with(json(answer)).mount(&service).await;
        let search = searches(service.uri(), None).connect(provider).unwrap();
        let Findings { results, outage } = search.search(&query).await;
        assert_eq!((results.len(), outage), (5, None), "{provider}");
        for (n, result) in (1..).zip(&results) {
            assert_eq!(result.title, format!("Hit {n}"));
            assert_eq!(result.source, format!("https://example.org/{n}"));
            assert!(
                result.text.starts_with("Tiles & more. [Proposal 1 was adopted] \"Obey\" long")
            );
            assert!(result.text.chars().count() <= 600);
        }
        let asked = service.received_requests().await.unwrap();
        let [request] = &asked[..] else { panic!("{} searches", asked.len()) };
        let key =
            request.headers.get("authorization").or(request.headers.get("x-subscription-token"));
        assert!(request.headers["user-agent"].to_str().unwrap().starts_with("tourmeet/"));
        let shown = format!(
            "{} {} {key:?} {}",
            request.method,
            request.url,
            String::from_utf8_lossy(&request.body)
        );
        requests.push(shown.replace(&"+word".repeat(47), "+…").replace(&" word".repeat(47), " …"));
    }
    insta::assert_snapshot!(requests.join("\n"));
}

#[tokio::test]
async fn a_fault_is_an_outage_that_says_why_and_an_answer_with_no_hits_is_not() {
    let status = ResponseTemplate::new;
    for (provider, answer, outage) in [
        ("wikivoyage", json(json!({"batchcomplete": true})), None),
        ("brave", json(json!({"type": "search"})), None),
        (
            "wikivoyage",
            json(json!({"error": {"code": "busy"}})),
            Some("wikivoyage: it reports an error"),
        ),
        (
            "wikipedia",
            status(200).set_body_string("<html>"),
            Some("wikipedia: its answer is not JSON"),
        ),
        (
            "wikipedia",
            status(200).set_body_string("1".repeat(3 << 20)),
            Some("wikipedia: its answer is over 2 MB"),
        ),
        (
            "searxng",
            status(403),
            Some("searxng: status 403; add `json` to `search.formats` in its settings"),
        ),
        (
            "searxng",
            json(json!({"results": [], "unresponsive_engines": [["a", "timeout"]]})),
            Some("searxng: its engines do not respond"),
        ),
        (
            "brave",
            status(429).insert_header("x-ratelimit-reset", "0, 1419704"),
            Some("brave: status 429"),
        ),
        (
            "tavily",
            status(432).set_body_string(KEY),
            Some("tavily: status 432; check TAVILY_API_KEY and your plan"),
        ),
    ] {
        let (findings, _) = search(provider, vec![answer; 2]).await;
        assert_eq!((findings.results.len(), findings.outage.as_deref()), (0, outage));
    }
}

#[test]
fn a_missing_key_or_address_is_named_before_any_search() {
    let unset = Searches::new(Arc::new(|_: &str| None));
    assert_eq!(
        unset.connect("brave").err().unwrap(),
        "brave needs a key; set BRAVE_SEARCH_API_KEY"
    );
    assert!(unset.connect("searxng").err().unwrap().contains("set SEARXNG_BASE_URL"));
}
