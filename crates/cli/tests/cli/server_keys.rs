//! Keys that are typed into the web app, in a process that has none of its own.

use reqwest::Method;
use serde_json::json;
use wiremock::{Mock, ResponseTemplate, matchers};

use crate::mock::{Server, WithWorkspace, say};
use crate::served::Served;

#[tokio::test]
async fn each_typed_key_reaches_its_own_provider_and_is_stored_nowhere() {
    let search = json!({"action": "search", "query": "tiles", "message": "One moment."});
    let mock = Server::scripted([say(search)]).await;
    let no_hits = ResponseTemplate::new(200).set_body_json(json!({}));
    Mock::given(matchers::method("GET")).respond_with(no_hits).mount(&mock.0).await;
    let mut workspace = mock.workspace().variable("BRAVE_SEARCH_BASE_URL", &mock.0.uri());
    workspace.variables.retain(|(name, _)| !name.ends_with("_KEY"));
    let served = Served::start(&workspace, "");
    let scenario = json!({
        "settings": {"search_provider": "brave"},
        "participants": [{"name": "Ana", "model": "anthropic/m"}, {"name": "Ben", "model": "google/m"}],
    });
    assert_eq!(served.post("meetings", json!({"scenario": scenario})).await.0, 422);

    // The variable, a part of its provider's paths, and the header that carries it.
    let keys = [
        ("ANTHROPIC_API_KEY", "/messages", "x-api-key"),
        ("GOOGLE_API_KEY", "enerateContent", "x-goog-api-key"),
        ("BRAVE_SEARCH_API_KEY", "/web/search", "x-subscription-token"),
    ];
    let secret = |name: &str| format!("typed-secret-{}", name.to_lowercase());
    for (name, ..) in keys {
        let typed = served.request(Method::PUT, &format!("api/keys/{name}"));
        assert_eq!(typed.json(&json!({"key": secret(name)})).send().await.unwrap().status(), 204);
    }
    let meeting = served.hold(scenario).await;
    assert_eq!(served.finish(&meeting).await["end_reason"], "consensus");
    let requests = mock.requests().await;
    for (name, path, header) in keys {
        let (own, others): (Vec<_>, Vec<_>) =
            requests.iter().partition(|request| request.url.path().contains(path));
        assert!(
            !own.is_empty() && own.iter().all(|one| one.headers[header] == secret(name)),
            "{name}"
        );
        assert!(!format!("{others:?}").contains(&secret(name)), "{name}");
    }
    for path in ["keys", "api/keys", &format!("api/{meeting}/export?format=jsonl")] {
        assert!(!served.text(path).await.1.contains("typed-secret"), "{path}");
    }
    for file in std::fs::read_dir(&workspace.folder).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("typed-secret"));
    }
}
