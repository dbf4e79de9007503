//! What becomes of meetings and their watchers when the server's process is killed or signalled.

use std::time::Duration;

use serde_json::{Value, json};

use crate::mock::{Server, Step, WithWorkspace, agreeable};
use crate::served::{Served, friends};
use crate::workspace::Workspace;

fn is(activity: &'static str) -> impl Fn(&Value) -> bool {
    move |state| state["activity"] == activity
}

fn is_cued(state: &Value) -> bool {
    state["cues"][0].is_object()
}

#[tokio::test]
async fn a_watcher_misses_nothing_across_a_dropped_connection_and_a_killed_server() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    let meeting = served.hold(friends("human")).await;
    served.play(&meeting, json!({"action": "pass"})).await;
    let mut before = served.watch(&meeting, "", None).await;
    let cue = before.until(is_cued).await["cues"].take();
    drop(served);

    let served = Served::start(&workspace, "");
    let mut after = served.watch(&meeting, "after=1", before.last_id.as_deref()).await;
    after.until(is("paused")).await;
    assert_eq!(served.post(&format!("{meeting}/resume"), json!({})).await.0, 204);
    assert_eq!(served.post(&format!("{meeting}/resume"), json!({})).await.0, 409);
    assert_eq!(after.until(is_cued).await["cues"], cue);
    served.go_along(&meeting).await;
    let length = after.until(is("finished")).await["events"].as_u64().unwrap();
    assert_eq!([before.seqs(), after.seqs()].concat(), (1..=length).collect::<Vec<_>>());
    assert_eq!(workspace.sql("SELECT count(*) FROM events").await, length.to_string());
}

#[tokio::test]
async fn pausing_and_a_signal_both_wait_for_the_reply_in_flight() {
    let slow = |body: &Value| Step::After(Duration::from_millis(400), agreeable(body).into());
    let model = Server::answering(slow).await;
    let workspace = model.workspace();
    let mut served = Served::start(&workspace, "");
    let scenario = json!({"participants": [{"name": "Ana"}, {"name": "Ben"}], "settings": {"model": "vllm/m"}});
    let meeting = served.hold(scenario).await;
    let called = async |times: usize| {
        while model.requests().await.len() < times {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    let all_stored = async || {
        let stored = workspace.sql("SELECT count(*) FROM model_calls").await;
        assert_eq!(stored, model.requests().await.len().to_string());
    };
    called(1).await;
    assert_eq!(served.post(&format!("{meeting}/pause"), json!({})).await.0, 204);
    assert_eq!(served.get(&format!("{meeting}/state")).await["activity"], "paused");
    all_stored().await;
    let made = model.requests().await.len();
    served.post(&format!("{meeting}/resume"), json!({})).await;
    called(made + 1).await;
    std::process::Command::new("kill").arg(served.process.id().to_string()).status().unwrap();
    assert!(served.process.wait().unwrap().success());
    all_stored().await;
    workspace.run(&format!("resume {}", workspace.id().await)).exits(0);
    all_stored().await;
}

#[tokio::test]
async fn a_server_that_has_stored_nothing_in_its_new_database_stops_cleanly() {
    let workspace = Workspace::new();
    let mut served = Served::start(&workspace, "");
    served.get("meetings").await;
    std::process::Command::new("kill").arg(served.process.id().to_string()).status().unwrap();
    assert_eq!(served.process.wait().unwrap().code(), Some(0));
}
