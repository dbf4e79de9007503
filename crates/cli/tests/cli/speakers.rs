//! Long meetings, and a mock that keeps them going.

use serde_json::{Value, json};

use crate::mock::{Step, agreeable, say};
use tourmeet_testing::wire::{instruction_of, schema_of, seed_of};

const WORDS: &str = "we could start early near the river and then walk up to the market although my \
    knee would prefer a tram because lunch matters more than another museum unless tickets are cheap \
    tomorrow afternoon perhaps gardens would suit everyone better";

/// Personas of the usual length.
pub(crate) fn group(people: usize) -> String {
    let person = |n: usize| {
        json!({
            "name": format!("Person{n} Surname"),
            "background": format!("Has kept bees on roof number {n} for ten years, and is hosting two old flatmates."),
            "personality": "Patient, exact, dislikes waste.",
            "preferences": "Small museums and old churches. No shopping centres.",
            "personal_goals": "Spend two unhurried hours at the National Tile Museum.",
            "speaking_style": "warm",
        })
    };
    json!({
        "title": "A Saturday in Lisbon",
        "global_goals": "Agree on one day of sightseeing in Lisbon, with a proper lunch.",
        "constraints": {"start": "09:00", "end": "18:00", "budget": "$100"},
        "settings": {"enable_post_eval": false},
        "participants": (0..people).map(person).collect::<Value>(),
    })
    .to_string()
}

/// Answers by the request's seed alone, in 80 words, and is never satisfied. Every turn is one
/// action: a new plan of five stops, or a vote that accepts three times in four.
pub(crate) fn talkative(body: &Value) -> Step {
    let mut state = seed_of(body).expect("a seed");
    let mut draw = move |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let (words, properties): (Vec<&str>, _) =
        (WORDS.split(' ').collect(), &schema_of(body)["properties"]);
    if properties.get("stops").is_some() {
        let stop = |n| {
            json!({
                "name": format!("Old Place {n}-{}", draw(1000)), "description": "A look round the old rooms",
                "stay_duration": 60, "cost": "$10", "transport_mode": "tram", "transport_cost": "$2", "travel_time_from_previous": 15,
            })
        };
        return say(json!({"stops": (0..5).map(stop).collect::<Value>()}));
    }
    if properties.get("action").is_none() {
        return agreeable(body);
    }
    let action = match instruction_of(body).contains("\n- accept:") {
        true => ["accept", "accept", "accept", "reject"][draw(4)],
        false => "propose",
    };
    let message: Vec<&str> = (0..80).map(|_| words[draw(words.len())]).collect();
    say(json!({"action": action, "message": message.join(" ")}))
}
