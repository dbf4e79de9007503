//! What the server refuses.

use reqwest::Method;
use serde_json::json;

use crate::mock::{KEY, Server, WithWorkspace};
use crate::served::{Served, answer, friends};
use crate::workspace::Workspace;

#[tokio::test]
async fn on_loopback_a_foreign_host_or_origin_is_refused() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    assert!(served.url.starts_with("http://127.0.0.1:") && served.url.ends_with('/'));
    for (header, value, status) in [
        ("host", "localhost:9000", 201),
        ("host", "[::1]:9000", 201),
        ("origin", served.url.trim_end_matches('/'), 201),
        ("host", "example.test", 403),
        ("host", "localhost.example.test", 403),
        ("origin", "http://example.test", 403),
        ("origin", "http://127.0.0.1:1", 403),
        ("origin", "null", 403),
    ] {
        let request = served.request(Method::POST, "api/meetings").header(header, value);
        let (found, _) = answer(request.json(&json!({"scenario": friends("human")}))).await;
        assert_eq!(found, status, "{header}: {value}");
    }
    assert_eq!(workspace.sql("SELECT count(*) FROM meetings").await, "3");
}

#[tokio::test]
async fn any_other_address_needs_a_token() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "--host 0.0.0.0");
    let token = served.url.split_once("?token=").unwrap().1;
    for path in ["", "api/meetings", "api/openapi.json", "?token=0123456789abcdef"] {
        assert_eq!(served.text(path).await.0, 401, "{path}");
    }
    let list = || served.request(Method::GET, "api/meetings").header("host", "lab.example.test");
    assert_eq!(answer(list().bearer_auth(&token[1..])).await.0, 401);
    assert_eq!(answer(list().bearer_auth(token)).await.0, 200);
    let signed_in =
        served.request(Method::GET, &format!("new?token={token}")).send().await.unwrap();
    assert_eq!(signed_in.headers()["location"], "/new");
    let cookie = signed_in.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    assert_eq!(answer(list().header("cookie", cookie)).await.0, 200);
    let from_elsewhere = list().header("cookie", cookie).header("origin", "http://example.test");
    assert_eq!(answer(from_elsewhere).await.0, 403);

    let weak = Workspace::new().variable("TOURMEET_TOKEN", "short").run("serve --port 0").exits(2);
    assert_eq!(weak.err, "error: TOURMEET_TOKEN: needs 16 or more letters, digits, - or _\n");
}

#[tokio::test]
async fn a_request_cannot_name_a_file_or_an_address() {
    let workspace = Workspace::new()
        .file("own.csv", "name\nHidden place\n")
        .file("own.json", friends("rules").to_string());
    let served = Served::start(&workspace, "");
    let with = |key: &str, value| {
        let mut scenario = friends("human");
        scenario[key] = value;
        scenario
    };
    let mut refusals = Vec::new();
    for scenario in [
        with("places", json!("own.csv")),
        with("settings", json!({"prompts": "."})),
        with("settings", json!({"base_url": served.url})),
        json!({"scenarios": "own.json"}),
    ] {
        let upload = json!({"name": "own.json", "text": scenario.to_string()});
        assert_eq!(served.post("scenarios/import", upload).await.0, 422);
        let (status, failure) = served.post("meetings", json!({"scenario": scenario})).await;
        refusals.push(format!("{status} {}", failure["problems"][0]));
    }
    let fork = format!("{}/fork", served.hold(friends("human")).await);
    for change in ["places=own.csv", "settings.prompts=."] {
        let (status, failure) = served.post(&fork, json!({"at_turn": 0, "set": [change]})).await;
        refusals.push(format!("{status} {}", failure["problems"][0]));
    }
    insta::assert_snapshot!(refusals.join("\n"));
    let address =
        served.request(Method::PUT, "api/keys/OPENAI_BASE_URL").json(&json!({"key": served.url}));
    assert_eq!(answer(address).await.0, 404);
}

#[tokio::test]
async fn every_bad_request_gets_json_that_says_why() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    let post = |body: String| {
        served
            .request(Method::POST, "api/meetings")
            .header("content-type", "application/json")
            .body(body)
    };
    let mut answers = Vec::new();
    for request in [
        post(format!("\"{}\"", "x".repeat(2 << 20))),
        post(format!("{{\"scenario\": {}", "[".repeat(500))),
        post(json!({"scenario": {}, "sede": 1}).to_string()),
        served.request(Method::POST, "api/meetings").body("scenario=1"),
        served.request(Method::GET, "api/meetings/abc"),
        served.request(Method::GET, "api/meetings?page=x"),
        served.request(Method::DELETE, "api/meetings"),
    ] {
        let (status, text) = answer(request).await;
        answers.push(format!("{status} {text}"));
    }
    insta::assert_snapshot!(answers.join("\n"));
}

#[tokio::test]
async fn a_typed_key_reaches_its_provider_and_nothing_else() {
    let model = Server::scripted([]).await;
    let mut workspace = model.workspace();
    workspace.variables.retain(|(name, _)| name != "ANTHROPIC_API_KEY");
    let served = Served::start(&workspace, "");
    let scenario = json!({"participants": [{"name": "Ana"}, {"name": "Ben"}], "settings": {"model": "anthropic/m"}});
    assert_eq!(served.post("meetings", json!({"scenario": scenario})).await.0, 422);
    let typed = served
        .request(Method::PUT, "api/keys/ANTHROPIC_API_KEY")
        .json(&json!({"key": format!(" {KEY}\n")}));
    assert_eq!(answer(typed).await.0, 204);
    let meeting = served.hold(scenario).await;
    served.finish(&meeting).await;
    assert_eq!(model.requests().await[0].headers["x-api-key"], KEY);
    for path in ["keys", "api/keys", &format!("api/{meeting}/events")] {
        assert!(!served.text(path).await.1.contains(KEY), "{path}");
    }
    for file in std::fs::read_dir(&workspace.folder).unwrap() {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(KEY)
        );
    }
}
