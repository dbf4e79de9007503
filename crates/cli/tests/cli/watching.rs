//! Following meetings over server-sent events, and pausing, stopping and forking them.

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
async fn a_seat_sees_no_secret_and_no_parallel_ballot_before_its_own() {
    let workspace = Workspace::new();
    let (served, mut scenario) = (Served::start(&workspace, ""), friends("human"));
    scenario["settings"] = json!({"vote_turn_rule": "parallel"});
    let meeting = served.hold(scenario).await;
    assert!(served.get(&meeting).await.to_string().contains("secret"));
    assert!(!served.get(&format!("{meeting}?seat=1")).await.to_string().contains("secret"));
    served.play(&meeting, json!({"action": "pass"})).await;
    while served.cue(&meeting).await["task"] == "answer" {
        served.play(&meeting, json!({"action": "answer", "message": "Art."})).await;
    }
    served.play(&meeting, json!({"action": "search", "query": "art"})).await;
    let is_only_ours_due = |state: &Value| is_cued(state) && state["thinking"] == json!([]);
    served.until(&meeting, is_only_ours_due).await;

    let mut seat = served.watch(&meeting, "seat=1", None).await;
    seat.until(is_cued).await;
    let in_vote = |events: &[Value]| -> Vec<String> {
        let acts =
            events.iter().filter(|event| event["kind"] == "acted" && event["phase"] == "voting");
        acts.map(|event| format!("{} {}", event["seat"], event["action"] == "search")).collect()
    };
    assert_eq!(in_vote(&seat.events), ["1 true"]);
    let opened = seat.events.iter().find(|event| event["kind"] == "vote_opened").unwrap();
    let utilities = opened["plan"]["utilities"].as_array().unwrap();
    assert_eq!(utilities.iter().map(Value::is_null).collect::<Vec<_>>(), [false, true, true]);

    let mut again = served.watch(&meeting, "seat=1", seat.last_id.as_deref()).await;
    served.play(&meeting, json!({"action": "accept"})).await;
    served.cue(&meeting).await;
    again.until(|state| is_cued(state) && state["turns"].as_u64() > Some(4)).await;
    assert!(in_vote(&again.events).contains(&"3 false".into()), "{:?}", again.events);
    assert!(again.events.iter().all(|event| event["kind"] != "searched" || event["seat"] == 1));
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
async fn a_stopped_meeting_invents_no_vote_and_a_fork_carries_it_on() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    let meeting = served.hold(friends("human")).await;
    served.play(&meeting, json!({"action": "pass"})).await;
    while served.cue(&meeting).await["phase"] != "voting" {
        served.play(&meeting, json!({"action": "answer", "message": "Art."})).await;
    }
    assert_eq!(served.post(&format!("{meeting}/stop"), json!({})).await.0, 204);
    assert_eq!(served.post(&format!("{meeting}/stop"), json!({})).await.0, 409);
    assert_eq!(served.post(&format!("{meeting}/resume"), json!({})).await.0, 409);
    let facts =
        "SELECT status, end_reason, final_proposal_id, (SELECT count(*) FROM votes) FROM meetings";
    assert_eq!(workspace.sql(facts).await, "finished|stopped|NULL|0");
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);

    let changes = json!({"at_turn": 1, "set": ["participants.Ana.agent=rules"]});
    let (_, fork) = served.post(&format!("{meeting}/fork"), changes).await;
    let fork = format!("meetings/{}", fork["meeting_id"].as_str().unwrap());
    assert_eq!(served.finish(&fork).await["end_reason"], "consensus");
    assert_eq!(served.get(&fork).await["fork_turn"], 1);
}

#[tokio::test]
async fn a_meeting_of_another_process_can_be_watched_but_not_taken() {
    let workspace = Workspace::new();
    let (first, second) = (Served::start(&workspace, ""), Served::start(&workspace, ""));
    let meeting = first.hold(friends("human")).await;
    let mut stream = second.watch(&meeting, "", None).await;
    stream.until(is("elsewhere")).await;
    for order in ["resume", "pause", "stop"] {
        assert_eq!(second.post(&format!("{meeting}/{order}"), json!({})).await.0, 409, "{order}");
    }
    first.go_along(&meeting).await;
    let length = stream.until(is("finished")).await["events"].as_u64().unwrap();
    assert_eq!(stream.seqs(), (1..=length).collect::<Vec<_>>());
}

#[tokio::test]
async fn the_servers_cap_pauses_a_meeting_and_says_so() {
    let model = Server::scripted([]).await;
    let workspace = model.workspace();
    let served = Served::start(&workspace, "--max-tokens 1");
    let scenario = json!({"participants": [{"name": "Ana"}, {"name": "Ben"}], "settings": {"model": "vllm/m"}});
    let state = served.until(&served.hold(scenario).await, is("paused")).await;
    assert_eq!(
        (&state["notice"], &state["model_calls"]),
        (&json!("the server's --max-tokens is reached"), &json!(1))
    );
}
