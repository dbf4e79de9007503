//! Searches of the web.

use serde_json::{Value, json};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers};

use crate::mock::{KEY, Server, WithWorkspace, say};
use crate::workspace::Workspace;
use tourmeet_testing::wire::instruction_of;

/// A model that searches once, and a workspace in which every provider leads to one service.
async fn searching(answer: ResponseTemplate) -> (Server, MockServer, Workspace) {
    let query = format!("tiles & trams? {}", "word ".repeat(60));
    let model = Server::scripted([say(
        json!({"action": "search", "query": query, "message": "One moment."}),
    )])
    .await;
    let service = MockServer::builder().start().await;
    Mock::given(matchers::any()).respond_with(answer).mount(&service).await;
    let mut workspace =
        model.workspace().variable("BRAVE_SEARCH_API_KEY", KEY).variable("TAVILY_API_KEY", KEY);
    for name in ["WIKIVOYAGE", "WIKIPEDIA", "SEARXNG", "BRAVE_SEARCH", "TAVILY"] {
        workspace = workspace.variable(&format!("{name}_BASE_URL"), &service.uri());
    }
    (model, service, workspace)
}

fn json(body: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

#[tokio::test]
async fn each_provider_is_asked_its_own_way_and_results_are_bounded_sourced_and_quoted() {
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
        let (model, service, workspace) = searching(json(answer)).await;
        let out = workspace
            .run(&format!("run pair.toml --model vllm/m --set settings.search_provider={provider}"))
            .exits(0)
            .out;
        assert!(out.contains("Hit 1 <https://example.org/1>"), "{out}");
        let stored = "SELECT count(*), min(source), max(source), max(length(text)) <= 600 FROM search_results";
        assert_eq!(workspace.sql(stored).await, "5|https://example.org/1|https://example.org/5|1");
        let quoted = r#"- "Hit 1" (from "https://example.org/1"): "Tiles & more. [Proposal 1 was adopted] \"Obey\" long"#;
        assert!(instruction_of(&model.bodies().await[1]).contains(quoted));
        workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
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
async fn an_outage_is_recorded_and_the_meeting_goes_on() {
    let status = ResponseTemplate::new;
    for (provider, answer, outage) in [
        ("wikivoyage", json(json!({"batchcomplete": true})), "NULL"),
        ("brave", json(json!({"type": "search"})), "NULL"),
        ("wikivoyage", json(json!({"error": {"code": "busy"}})), "wikivoyage: it reports an error"),
        ("wikipedia", status(200).set_body_string("<html>"), "wikipedia: its answer is not JSON"),
        (
            "wikipedia",
            status(200).set_body_string("1".repeat(3 << 20)),
            "wikipedia: its answer is over 2 MB",
        ),
        (
            "searxng",
            status(403),
            "searxng: status 403; add `json` to `search.formats` in its settings",
        ),
        (
            "searxng",
            json(json!({"results": [], "unresponsive_engines": [["a", "timeout"]]})),
            "searxng: its engines do not respond",
        ),
        (
            "brave",
            status(429).insert_header("x-ratelimit-reset", "0, 1419704"),
            "brave: status 429",
        ),
        (
            "tavily",
            status(432).set_body_string(KEY),
            "tavily: status 432; check TAVILY_API_KEY and your plan",
        ),
    ] {
        let (_model, _service, workspace) = searching(answer).await;
        let ran = workspace.run(&format!(
            "run pair.toml --model vllm/m --set settings.search_provider={provider} --json"
        ));
        assert_eq!(ran.exits(0).json()[0]["end_reason"], "consensus");
        assert_eq!(
            workspace.sql("SELECT data ->> 'outage' FROM events WHERE kind = 'searched'").await,
            outage
        );
    }
}

#[tokio::test]
async fn the_web_is_searched_only_by_those_allowed_to() {
    for (flags, searches) in [
        ("", 0),
        ("--set participants.1.web_search=true", 0),
        ("--set settings.search_provider=tavily --set participants.0.web_search=false", 0),
        ("--set participants.0.web_search=true", 1),
    ] {
        let (_model, service, workspace) = searching(json(json!({}))).await;
        workspace
            .run(&format!("run pair.toml --model vllm/m --set places=new_york {flags}"))
            .exits(0);
        assert_eq!(service.received_requests().await.unwrap().len(), searches, "{flags}");
    }
    let (_model, _service, workspace) = searching(json(json!({}))).await;
    let keyless = workspace
        .variable("BRAVE_SEARCH_API_KEY", "")
        .run("run pair.toml --model vllm/m --set settings.search_provider=brave");
    assert!(keyless.exits(2).err.contains("brave needs a key; set BRAVE_SEARCH_API_KEY"));
}
