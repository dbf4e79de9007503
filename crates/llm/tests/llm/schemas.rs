//! Names and enums that hosted providers refuse.

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatRequest, StandIn};

use crate::support::{Rig, object, request, saying};

fn one_of(choices: impl Into<Value>) -> Value {
    json!({"type": "string", "enum": choices.into()})
}

/// The schema as it is sent, and `reply` with its real names restored.
async fn round_trip(model: &str, schema: Value, reply: Value) -> (Value, Value) {
    let rig = Rig::answering(200, saying(model, &reply.to_string())).await;
    let exchange = rig.send(model, ChatRequest { schema, ..request() }).await;
    assert!(rig.last_body().await.to_string().contains(&exchange.sent.schema.to_string()));
    let completion = exchange.result.expect("a completion");
    assert_eq!(completion.text, reply.to_string(), "the model's own words are kept");
    let mut restored = serde_json::from_str(&completion.text).expect("an object");
    StandIn::restore(&completion.stand_ins, &mut restored);
    (exchange.sent.schema, Value::Object(restored))
}

#[tokio::test]
async fn refused_values_get_distinct_stand_ins_that_map_back_and_free_text_is_left_alone() {
    let names = json!(["55\" screen", "55” screen", "two\nlines", "a\\b", "", "None"]);
    let stop = json!({"anyOf": [object(json!({"place": one_of(names.clone())}))]});
    let schema = object(json!({
        "stops": {"type": "array", "items": stop},
        "message": {"type": "string"},
    }));
    let sent_names =
        json!(["55” screen (2)", "55” screen", "two lines", "a/b", "none (2)", "None"]);
    let stops = |names: &Value| -> Value {
        names.as_array().unwrap().iter().map(|name| json!({"place": name})).collect()
    };
    for model in ["openai/m", "google/m", "anthropic/m"] {
        let reply = json!({"stops": stops(&sent_names), "message": "two lines"});
        let (sent, restored) = round_trip(model, schema.clone(), reply).await;
        let place = "/properties/stops/items/anyOf/0/properties/place/enum";
        assert_eq!(sent.pointer(place), Some(&sent_names));
        assert_eq!(restored, json!({"stops": stops(&names), "message": "two lines"}));
    }
}

#[tokio::test]
async fn the_name_of_a_property_gets_a_stand_in_too() {
    let schema =
        object(json!({"choices": object(json!({"the \"big\" one": one_of(["", "9\""])}))}));
    let reply = json!({"choices": {"the ”big” one": "NONE"}});
    let (sent, restored) = round_trip("openai/m", schema, reply).await;
    let choices = object(json!({"the ”big” one": one_of(["none", "9”"])}));
    assert_eq!(sent, object(json!({"choices": choices})));
    assert_eq!(restored, json!({"choices": {"the \"big\" one": ""}}));
}

#[tokio::test]
async fn a_local_server_gets_every_name_as_it_is() {
    let schema = object(json!({"given": one_of(["", "55\" screen"])}));
    assert_eq!(round_trip("ollama/m", schema.clone(), json!({})).await.0, schema);
}

#[tokio::test]
async fn the_largest_enums_become_plain_strings_until_the_rest_are_within_the_limits() {
    let options = |count: usize, width: usize| {
        one_of((0..count).map(|number| format!("{number:0width$}")).collect::<Value>())
    };
    for (sizes, width, kept) in [
        ([500, 499, 1], 4, [true, true, true]),
        ([500, 499, 2], 4, [false, true, true]),
        ([2, 1_001, 5_000], 4, [true, false, false]),
        ([251, 250, 1], 60, [false, true, true]),
    ] {
        let [a, b, c] = sizes.map(|count| options(count, width));
        let schema = object(json!({"a": a, "b": b, "c": c}));
        let (sent, _) = round_trip("openai/m", schema, json!({})).await;
        let has_enum = |key| sent["properties"][key] != json!({"type": "string"});
        assert_eq!(["a", "b", "c"].map(has_enum), kept, "{sizes:?}");
    }
}
