//! The flags and variables that limit what `tourmeet serve` allows.

use serde_json::json;

use crate::mock::{Server, WithWorkspace};
use crate::served::Served;
use crate::workspace::Workspace;

#[tokio::test]
async fn the_host_the_token_and_the_caps_reach_the_server() {
    let model = Server::scripted([]).await;
    let workspace = model.workspace();
    let served = Served::start(&workspace, "--max-tokens 1");
    assert!(served.url.starts_with("http://127.0.0.1:") && served.url.ends_with('/'));
    let scenario = json!({"participants": [{"name": "Ana"}, {"name": "Ben"}], "settings": {"model": "vllm/m"}});
    let meeting = served.hold(scenario).await;
    let state = served.until(&meeting, |state| state["activity"] == "paused").await;
    assert_eq!(state["notice"], "the server's --max-tokens is reached");

    assert!(Served::start(&workspace, "--host 0.0.0.0").url.contains("?token="));
    let weak = Workspace::new().variable("TOURMEET_TOKEN", "short").run("serve --port 0").exits(2);
    assert_eq!(weak.err, "error: TOURMEET_TOKEN: needs 16 or more letters, digits, - or _\n");
}
