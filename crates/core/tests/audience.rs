//! Who may know an event.

use serde_json::{Value, json};
use tourmeet_core::{Event, SeatId};

/// An event of seat 1 as seat 1 and seat 2 may know it, or null.
fn as_known(mut body: Value) -> [Value; 2] {
    body["turn"] = 1.into();
    body["seat"] = 1.into();
    let event: Event<()> = serde_json::from_value(body).expect("an event");
    [1, 2].map(|seat| json!(event.clone().as_known_to(&[SeatId(seat)])))
}

fn acted(action: &str, private: bool) -> Value {
    json!({"kind": "acted", "phase": "voting", "action": action, "query": "SECRET", "message": "SECRET", "private": private})
}

fn overridden(correction: &str) -> Value {
    json!({"kind": "overridden", "task": "proposal", "breach": "veto", "message": "SECRET", "correction": correction})
}

#[test]
fn private_events_reach_their_own_seat_alone() {
    let fault = json!({"cause": "malformed", "message": "SECRET"});
    for body in [
        acted("search", false),
        acted("reflect", true),
        overridden(""),
        json!({"kind": "searched", "results": [{"title": "SECRET", "text": "", "source": ""}]}),
        json!({"kind": "refused", "task": "action", "attempt": 1, "fault": fault}),
        json!({"kind": "noted", "note": "summarised", "summary": "SECRET", "before_turn": 1, "complete": true}),
        json!({"kind": "rated", "source": "own_model", "scores": [], "reason": "SECRET"}),
    ] {
        let [own, other] = as_known(body);
        assert!(own.to_string().contains("SECRET"), "{own}");
        assert_eq!(other, Value::Null);
    }
}

#[test]
fn of_an_override_or_a_failure_the_others_know_only_what_is_said_aloud() {
    let [own, other] = as_known(overridden("Here is another."));
    assert_eq!((&own["kind"], &own["message"]), (&json!("overridden"), &json!("SECRET")));
    assert_eq!((&other["kind"], &other["message"]), (&json!("acted"), &json!("Here is another.")));
    assert!(!other.to_string().contains("veto"), "{other}");
    let failed = json!({"kind": "failed", "phase": "voting", "task": "action", "reason": "SECRET"});
    let [own, other] = as_known(failed);
    assert_eq!((&own["reason"], &other["reason"]), (&json!("SECRET"), &json!("")));
}

#[test]
fn speech_reaches_everyone_whole() {
    for body in [acted("reflect", false), acted("accept", false)] {
        let [own, other] = as_known(body);
        assert_eq!((&own, &other["message"]), (&other, &json!("SECRET")));
    }
}
