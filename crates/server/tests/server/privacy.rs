//! What one seat is told of the others, by every way out of the program.

use serde_json::{Value, json};

use crate::site::{Site, options};
use tourmeet_testing::mock::{Server, Step, agreeable, say};
use tourmeet_testing::wire::{instruction_of, schema_of};

/// Ana proposes. Ben, a hybrid, searches, reflects, has a reply refused and is overridden. Cy is a
/// plain model, and Di a person.
fn dinner() -> Value {
    json!({
        "issues": {"food": ["pizza", "sushi"]},
        "settings": {"private_reflection": true, "vote_turn_rule": "parallel", "web_search": true,
                     "search_provider": "searxng", "max_turns": 6},
        "participants": [
            {"name": "Ana", "agent": "rules", "profile": {"likes": {"sushi": 1}}},
            {"name": "Ben", "agent": "hybrid", "model": "vllm/ben", "profile": {"vetoes": ["sushi"]}},
            {"name": "Cy", "model": "vllm/cy"},
            {"name": "Di", "agent": "human"},
        ],
    })
}

fn answer(body: &Value) -> Step {
    let instruction = instruction_of(body);
    let is_acting = schema_of(body)["properties"].get("action").is_some();
    match body["model"].as_str() {
        Some("ben") if instruction.contains("could not be used") => {
            say(json!({"action": "accept", "message": "SECRET first thought"}))
        }
        Some("ben") if instruction.contains("search, reflect") => {
            say(json!({"action": "SECRET slip"}))
        }
        Some("ben") if instruction.contains("used: search") => {
            say(json!({"action": "reflect", "message": "SECRET doubt"}))
        }
        Some("ben") => {
            say(json!({"action": "search", "query": "SECRET query", "message": "SECRET aside"}))
        }
        _ if is_acting => say(json!({"action": "accept", "message": "Cy's BALLOT"})),
        _ => agreeable(body),
    }
}

#[tokio::test]
async fn no_stream_download_or_prompt_gives_a_seat_what_is_anothers() {
    let site = Site::with(Server::answering(answer).await, options()).await;
    let meeting = site.hold(dinner()).await;
    let download = async |format: &str, query: &str| {
        let (status, text) =
            site.text(&format!("api/{meeting}/export?format={format}{query}")).await;
        assert_eq!(status, 200, "{text}");
        text
    };
    let all_downloads = async |query: &str| {
        download("markdown", query).await
            + &download("jsonl", query).await
            + &download("finetune", query).await
    };
    let only_di_is_left = |state: &Value| {
        state["cues"][0].is_object() && state["thinking"] == json!([]) && state["model_calls"] == 5
    };
    site.until(&meeting, only_di_is_left).await;
    assert!(all_downloads("").await.contains("BALLOT"));
    let in_mid_vote = all_downloads("&seat=4").await;
    assert!(in_mid_vote.contains("sushi") && !in_mid_vote.contains("BALLOT"), "{in_mid_vote}");

    site.go_along(&meeting).await;
    let streamed = async |seat: u32| {
        let mut stream = site.watch(&meeting, &format!("seat={seat}"), None).await;
        stream.until(|state| state["activity"] == "finished").await;
        json!(stream.events).to_string()
    };
    for told_to_ben in [streamed(2).await, all_downloads("&seat=2").await] {
        for secret in ["query", "aside", "doubt", "slip", "first thought"] {
            assert!(told_to_ben.contains(&format!("SECRET {secret}")), "{secret}");
        }
    }
    let requests = site.model.requests().await;
    let mut bodies = requests.iter().filter_map(|request| request.body_json::<Value>().ok());
    let prompts_of_cy = bodies.rfind(|body| body["model"] == "cy").unwrap().to_string();
    for told in [streamed(4).await, all_downloads("&seat=4").await, prompts_of_cy] {
        assert!(told.contains("BALLOT") && told.contains("reject"), "{told}");
        assert!(!told.contains("SECRET") && !told.contains("overrid"), "{told}");
    }
    assert_eq!(site.text(&format!("api/{meeting}/export?format=jsonl&seat=9")).await.0, 404);
}
