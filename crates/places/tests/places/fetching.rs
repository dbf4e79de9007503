//! `fetch`, against mocks that page and refuse as MediaWiki's and Overpass's documents say.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::Instant;
use tourmeet_places::{FetchOptions, Import, Imported, fetch};
use wiremock::matchers::{body_string_contains, method, path, query_param, query_param_is_missing};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::names;

fn page(title: &str, text: &str) -> Value {
    json!({"title": title, "revisions": [{"slots": {"main": {"content": text}}}]})
}

fn answer(json: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(json)
}

async fn fetched(
    server: &MockServer,
    city: &str,
    with_osm: bool,
    contact: Option<&'static str>,
) -> Result<Imported, String> {
    let address = server.uri();
    let variables = move |name: &str| match name {
        "WIKIVOYAGE_BASE_URL" | "OVERPASS_BASE_URL" => Some(address.clone()),
        _ => contact.map(String::from),
    };
    let mut import = Import::default();
    let options = FetchOptions { city, with_osm, variables: &variables };
    fetch(&mut import, &options, &|_, _, _| {})
        .await
        .and_then(|()| import.finish(&|_, _, _| {}))
        .map_err(|problem| problem.to_string())
}

/// Serves a city whose districts come in two answers, the first of which names a page without its text.
async fn city() -> MockServer {
    let server = MockServer::start().await;
    let text = "{{Regionlist|region1name=[[Port/North]]|region2name=[[Isle|The Isle]]}}{{see|name=Hall}}{{geo|60.1|24.9}}{{usablecity}}";
    let more = json!({"rvcontinue": "7|9", "continue": "||"});
    let answers = [
        (("titles", "Port"), json!({"query": {"pages": [page("Port", text)]}})),
        (("titles", "Isle"), json!({"query": {"pages": [page("Isle", "{{do|name=Beach}}")]}})),
        (
            ("rvcontinue", "7|9"),
            json!({"query": {"pages": [{"title": "Port/North"}, page("Port/South", "{{eat|name=Inn}}")]}}),
        ),
    ];
    for ((key, value), json) in answers {
        Mock::given(path("/w/api.php"))
            .and(query_param(key, value))
            .respond_with(answer(json))
            .mount(&server)
            .await;
    }
    let first = json!({"continue": more, "query": {"pages": [page("Port/North", "{{see|name=Fort}}"), {"title": "Port/South"}]}});
    Mock::given(query_param("gapprefix", "Port/"))
        .and(query_param_is_missing("continue"))
        .respond_with(answer(first))
        .mount(&server)
        .await;
    server
}

/// Runs the paused clock at a hundred times the real pace. Left alone, it would jump to a request's
/// timeout while the mock is answering.
fn run_clock_fast() {
    tokio::spawn(async {
        loop {
            tokio::time::advance(Duration::from_millis(100)).await;
            std::thread::sleep(Duration::from_millis(1));
        }
    });
}

#[tokio::test]
async fn a_city_comes_with_all_its_districts_and_the_map_around_it() {
    let server = city().await;
    let cafe = json!({"elements": [{"type": "node", "lat": 60.1, "lon": 24.9, "tags": {"name": "Brew", "amenity": "cafe"}}]});
    let overpass = Mock::given(method("POST"))
        .and(path("/api/interpreter"))
        .and(body_string_contains("around%3A5000%2C60.1%2C24.9"));
    overpass.respond_with(answer(cafe)).expect(1).mount(&server).await;
    let imported = fetched(&server, "Port", true, Some("me@example.org")).await.unwrap();
    assert_eq!(names(&imported), ["Hall", "Beach", "Fort", "Inn", "Brew"]);
    for request in server.received_requests().await.unwrap() {
        let agent = request.headers["user-agent"].to_str().unwrap();
        assert!(agent.starts_with("tourmeet/") && agent.ends_with("(me@example.org)"), "{agent}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_busy_service_is_left_alone_for_as_long_as_it_asks() {
    run_clock_fast();
    let lagging = answer(json!({"error": {"code": "maxlag", "info": "Waiting for a database"}}));
    for refusal in [ResponseTemplate::new(429), lagging] {
        let server = city().await;
        let busy =
            Mock::given(method("GET")).respond_with(refusal.insert_header("retry-after", "50"));
        busy.up_to_n_times(1).with_priority(1).mount(&server).await;
        let started = Instant::now();
        assert_eq!(fetched(&server, "Port", false, None).await.unwrap().summary.places, 4);
        assert!(started.elapsed() >= Duration::from_secs(50));
    }
}

#[tokio::test(start_paused = true)]
async fn with_no_contact_it_sends_ten_requests_a_minute_and_gives_up_on_endless_paging() {
    run_clock_fast();
    let server = MockServer::start().await;
    let arrivals = Arc::new(Mutex::new(Vec::new()));
    let (noted, clock) = (arrivals.clone(), tokio::runtime::Handle::current());
    let endless = move |_: &wiremock::Request| {
        let _on_the_tests_clock = clock.enter();
        noted.lock().unwrap().push(Instant::now());
        answer(json!({"continue": {"continue": "||"}}))
    };
    Mock::given(method("GET")).respond_with(endless).mount(&server).await;
    assert!(fetched(&server, "Port", false, None).await.unwrap_err().contains("over 60 requests"));
    let arrivals = arrivals.lock().unwrap();
    assert!(arrivals[59] - arrivals[0] >= Duration::from_secs(4 * 60));
}

#[tokio::test]
async fn what_cannot_be_fetched_is_refused_with_a_fix() {
    let server = city().await;
    let pages = [
        ("Nowhere", json!({"title": "Nowhere", "missing": true})),
        ("Ford", page("Ford", "{{Disamb}}")),
    ];
    for (title, page) in pages {
        Mock::given(query_param("titles", title))
            .respond_with(answer(json!({"query": {"pages": [page]}})))
            .mount(&server)
            .await;
    }
    let timed_out = json!({"elements": [], "remark": "runtime error: Query timed out"});
    Mock::given(method("POST")).respond_with(answer(timed_out)).mount(&server).await;
    let mut refusals = Vec::new();
    for city in ["Nowhere", "Ford", "Port", "Unanswered", "A|B"] {
        refusals.push(fetched(&server, city, true, None).await.unwrap_err());
    }
    insta::assert_snapshot!(refusals.join("\n"));
}
