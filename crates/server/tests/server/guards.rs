//! What the server refuses.

use std::net::Ipv4Addr;

use reqwest::Method;
use serde_json::json;

use crate::client::{answer, friends};
use crate::site::{Site, UNSET_KEY, options};
use tourmeet_testing::mock::{KEY, Server};

#[tokio::test]
async fn on_loopback_a_foreign_host_or_origin_is_refused() {
    let site = Site::start().await;
    assert!(site.url.starts_with("http://127.0.0.1:") && site.url.ends_with('/'));
    for (header, value, status) in [
        ("host", "localhost:9000", 201),
        ("host", "[::1]:9000", 201),
        ("origin", site.url.trim_end_matches('/'), 201),
        ("host", "example.test", 403),
        ("host", "localhost.example.test", 403),
        ("origin", "http://example.test", 403),
        ("origin", "http://127.0.0.1:1", 403),
        ("origin", "null", 403),
    ] {
        let request = site.request(Method::POST, "api/meetings").header(header, value);
        let (found, _) = answer(request.json(&json!({"scenario": friends("human")}))).await;
        assert_eq!(found, status, "{header}: {value}");
    }
    assert_eq!(site.sql("SELECT count(*) FROM meetings").await, "3");
}

#[tokio::test]
async fn any_other_address_needs_a_token() {
    let mut on_every_interface = options();
    on_every_interface.address.set_ip(Ipv4Addr::UNSPECIFIED.into());
    let site = Site::with(Server::scripted([]).await, on_every_interface).await;
    let token = site.url.split_once("?token=").unwrap().1;
    for path in ["", "api/meetings", "api/openapi.json", "?token=0123456789abcdef"] {
        assert_eq!(site.text(path).await.0, 401, "{path}");
    }
    let list = || site.request(Method::GET, "api/meetings").header("host", "lab.example.test");
    assert_eq!(answer(list().bearer_auth(&token[1..])).await.0, 401);
    assert_eq!(answer(list().bearer_auth(token)).await.0, 200);
    let signed_in = site.request(Method::GET, &format!("new?token={token}")).send().await.unwrap();
    assert_eq!(signed_in.headers()["location"], "/new");
    let cookie = signed_in.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    assert_eq!(answer(list().header("cookie", cookie)).await.0, 200);
    let from_elsewhere = list().header("cookie", cookie).header("origin", "http://example.test");
    assert_eq!(answer(from_elsewhere).await.0, 403);

    let mut weak = options();
    weak.token = Some("short".into());
    let refusal = tourmeet_server::Server::bind(&site.database(), site.config(), weak).await.err();
    assert_eq!(
        refusal.unwrap().to_string(),
        "TOURMEET_TOKEN: needs 16 or more letters, digits, - or _"
    );
}

#[tokio::test]
async fn a_request_cannot_name_a_file_or_an_address() {
    // These paths exist from the folder in which tests run, so a request is not refused merely
    // because its file is missing.
    for path in ["tests/server/own.csv", "tests/server/own.json"] {
        assert!(std::path::Path::new(path).exists());
    }
    let site = Site::start().await;
    let with = |key: &str, value| {
        let mut scenario = friends("human");
        scenario[key] = value;
        scenario
    };
    let mut refusals = Vec::new();
    for scenario in [
        with("places", json!("tests/server/own.csv")),
        with("settings", json!({"prompts": "."})),
        with("settings", json!({"base_url": site.url})),
        json!({"scenarios": "tests/server/own.json"}),
    ] {
        let upload = json!({"name": "own.json", "text": scenario.to_string()});
        assert_eq!(site.post("scenarios/import", upload).await.0, 422);
        let (status, failure) = site.post("meetings", json!({"scenario": scenario})).await;
        refusals.push(format!("{status} {}", failure["problems"][0]));
    }
    let fork = format!("{}/fork", site.hold(friends("human")).await);
    for change in ["places=tests/server/own.csv", "settings.prompts=."] {
        let (status, failure) = site.post(&fork, json!({"at_turn": 0, "set": [change]})).await;
        refusals.push(format!("{status} {}", failure["problems"][0]));
    }
    insta::assert_snapshot!(refusals.join("\n"));
    let address =
        site.request(Method::PUT, "api/keys/OPENAI_BASE_URL").json(&json!({"key": site.url}));
    assert_eq!(answer(address).await.0, 404);
}

#[tokio::test]
async fn every_bad_request_gets_json_that_says_why() {
    let site = Site::start().await;
    let post = |body: String| {
        site.request(Method::POST, "api/meetings")
            .header("content-type", "application/json")
            .body(body)
    };
    let mut answers = Vec::new();
    for request in [
        post(format!("\"{}\"", "x".repeat(2 << 20))),
        post(format!("{{\"scenario\": {}", "[".repeat(500))),
        post(json!({"scenario": {}, "sede": 1}).to_string()),
        site.request(Method::POST, "api/meetings").body("scenario=1"),
        site.request(Method::GET, "api/meetings/abc"),
        site.request(Method::GET, "api/meetings?page=x"),
        site.request(Method::DELETE, "api/meetings"),
    ] {
        let (status, text) = answer(request).await;
        answers.push(format!("{status} {text}"));
    }
    insta::assert_snapshot!(answers.join("\n"));
}

#[tokio::test]
async fn a_typed_key_reaches_its_provider_and_nothing_else() {
    let site = Site::start().await;
    let scenario = json!({"participants": [{"name": "Ana"}, {"name": "Ben"}], "settings": {"model": "anthropic/m"}});
    assert_eq!(site.post("meetings", json!({"scenario": scenario})).await.0, 422);
    let typed = site
        .request(Method::PUT, &format!("api/keys/{UNSET_KEY}"))
        .json(&json!({"key": format!(" {KEY}\n")}));
    assert_eq!(answer(typed).await.0, 204);
    let meeting = site.hold(scenario).await;
    site.finish(&meeting).await;
    assert_eq!(site.model.requests().await[0].headers["x-api-key"], KEY);
    for path in ["keys", "api/keys", &format!("api/{meeting}/events")] {
        assert!(!site.text(path).await.1.contains(KEY), "{path}");
    }
    for file in std::fs::read_dir(&site.folder).unwrap() {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(KEY)
        );
    }
}
