//! Following meetings over server-sent events, and stopping and forking them.

use serde_json::{Value, json};

use crate::client::friends;
use crate::site::{Site, options};
use tourmeet_testing::mock::Server;

fn is(activity: &'static str) -> impl Fn(&Value) -> bool {
    move |state| state["activity"] == activity
}

fn is_cued(state: &Value) -> bool {
    state["cues"][0].is_object()
}

#[tokio::test]
async fn a_seat_sees_no_secret_and_no_parallel_ballot_before_its_own() {
    let site = Site::start().await;
    let mut scenario = friends("human");
    scenario["settings"] = json!({"vote_turn_rule": "parallel"});
    let meeting = site.hold(scenario).await;
    assert!(site.get(&meeting).await.to_string().contains("secret"));
    assert!(!site.get(&format!("{meeting}?seat=1")).await.to_string().contains("secret"));
    site.play(&meeting, json!({"action": "pass"})).await;
    while site.cue(&meeting).await["task"] == "answer" {
        site.play(&meeting, json!({"action": "answer", "message": "Art."})).await;
    }
    site.play(&meeting, json!({"action": "search", "query": "art"})).await;
    let is_only_ours_due = |state: &Value| is_cued(state) && state["thinking"] == json!([]);
    site.until(&meeting, is_only_ours_due).await;

    let mut seat = site.watch(&meeting, "seat=1", None).await;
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

    let mut again = site.watch(&meeting, "seat=1", seat.last_id.as_deref()).await;
    site.play(&meeting, json!({"action": "accept"})).await;
    site.cue(&meeting).await;
    again.until(|state| is_cued(state) && state["turns"].as_u64() > Some(4)).await;
    assert!(in_vote(&again.events).contains(&"3 false".into()), "{:?}", again.events);
    assert!(again.events.iter().all(|event| event["kind"] != "searched" || event["seat"] == 1));
}

#[tokio::test]
async fn a_stopped_meeting_invents_no_vote_and_a_fork_carries_it_on() {
    let site = Site::start().await;
    let meeting = site.hold(friends("human")).await;
    site.play(&meeting, json!({"action": "pass"})).await;
    while site.cue(&meeting).await["phase"] != "voting" {
        site.play(&meeting, json!({"action": "answer", "message": "Art."})).await;
    }
    assert_eq!(site.post(&format!("{meeting}/stop"), json!({})).await.0, 204);
    assert_eq!(site.post(&format!("{meeting}/stop"), json!({})).await.0, 409);
    assert_eq!(site.post(&format!("{meeting}/resume"), json!({})).await.0, 409);
    let facts =
        "SELECT status, end_reason, final_proposal_id, (SELECT count(*) FROM votes) FROM meetings";
    assert_eq!(site.sql(facts).await, "finished|stopped|NULL|0");
    site.assert_replays(&meeting).await;

    let changes = json!({"at_turn": 1, "set": ["participants.Ana.agent=rules"]});
    let (_, fork) = site.post(&format!("{meeting}/fork"), changes).await;
    let fork = format!("meetings/{}", fork["meeting_id"].as_str().unwrap());
    assert_eq!(site.finish(&fork).await["end_reason"], "consensus");
    assert_eq!(site.get(&fork).await["fork_turn"], 1);
}

#[tokio::test]
async fn a_meeting_of_another_server_can_be_watched_but_not_taken() {
    let first = Site::start().await;
    let second = first.second_server().await;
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
    let mut options = options();
    options.caps.tokens = Some(1);
    let site = Site::with(Server::scripted([]).await, options).await;
    let scenario = json!({"participants": [{"name": "Ana"}, {"name": "Ben"}], "settings": {"model": "vllm/m"}});
    let state = site.until(&site.hold(scenario).await, is("paused")).await;
    assert_eq!(
        (&state["notice"], &state["model_calls"]),
        (&json!("the server's --max-tokens is reached"), &json!(1))
    );
}
