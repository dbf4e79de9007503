//! A model server that speaks every wire format.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value, json};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

use crate::wire::{self, instruction_of, schema_of};

pub const KEY: &str = "sk-test-0123456789abcdef";

/// One for each adapter, and for each dialect of OpenAI's.
pub const MODELS: [&str; 5] = ["openai/m", "anthropic/m", "google/m", "ollama/m", "vllm/m"];

/// Two people, and the least that a scenario needs.
pub const PAIR: &str = r#"
participants = [{ name = "Ana Reis" }, { name = "Ben" }]
constraints = { start = "09:00", end = "18:00", budget = "$100" }
settings.enable_post_eval = false
"#;

#[derive(Clone)]
pub enum Step {
    Say(String),
    CutOff(String),
    Status(u16, Value),
    Raw(ResponseTemplate),
    After(Duration, Box<Step>),
}

pub fn say(text: impl ToString) -> Step {
    Step::Say(text.to_string())
}

pub fn act(action: &str) -> Step {
    say(json!({"action": action, "message": format!("I {action}.")}))
}

pub fn plan(place: &str, cost: &str) -> Step {
    say(json!({"stops": [
        {"name": place, "description": "A look round", "stay_duration": 90, "cost": cost},
        {"name": "Lunch", "stay_duration": "1h", "cost": "$20", "not_before": "12:00",
         "transport_mode": "tram", "transport_cost": "$3", "travel_time_from_previous": 15},
    ]}))
}

/// Proposes if there is no plan, and otherwise agrees to everything.
pub fn agreeable(body: &Value) -> Step {
    let (properties, instruction) = (&schema_of(body)["properties"], instruction_of(body));
    if properties.get("stops").is_some() {
        return plan("Old Town", "$10");
    }
    if properties.get("reason").is_some() {
        return say(
            json!({"reason": "It will do.", "satisfaction": 8, "persona_consistency": 7, "plausibility": 6, "fairness": 5}),
        );
    }
    if properties.get("summary").is_some() {
        return say(json!({"summary": "They have talked at length. ".repeat(20)}));
    }
    if let Some(choice) = properties.get("next_speaker") {
        return say(json!({"next_speaker": choice["enum"][0], "message": "Over to you."}));
    }
    let offered = |action: &&str| instruction.contains(&format!("\n- {action}:"));
    let action = ["accept", "score", "satisfied", "propose"].into_iter().find(offered);
    say(json!({"action": action, "score": 8, "message": "Very well."}))
}

fn response(step: Step, path: &str) -> ResponseTemplate {
    match step {
        Step::Say(text) => {
            ResponseTemplate::new(200).set_body_json(wire::reply(path, &text, false))
        }
        Step::CutOff(text) => {
            ResponseTemplate::new(200).set_body_json(wire::reply(path, &text, true))
        }
        Step::Status(code, body) => ResponseTemplate::new(code).set_body_json(body),
        Step::Raw(response) => response,
        Step::After(delay, step) => response(*step, path).set_delay(delay),
    }
}

pub struct Server(pub MockServer);

impl Server {
    /// Follows the script, and is [`agreeable`] after it.
    pub async fn scripted(script: impl IntoIterator<Item = Step>) -> Self {
        let script = Mutex::new(script.into_iter().collect::<VecDeque<_>>());
        Self::answering(move |body| {
            script.lock().expect("no panic").pop_front().unwrap_or_else(|| agreeable(body))
        })
        .await
    }

    pub async fn answering(answer: impl Fn(&Value) -> Step + Send + Sync + 'static) -> Self {
        let server = MockServer::builder().start().await;
        let respond = move |request: &Request| {
            let (path, body) = (request.url.path(), request.body_json().expect("a JSON body"));
            let objection =
                wire::objection(path, &body).map(|why| Step::Status(400, json!({"error": why})));
            response(objection.unwrap_or_else(|| answer(&body)), path)
        };
        Mock::given(matchers::method("POST")).respond_with(respond).mount(&server).await;
        Self(server)
    }

    pub async fn requests(&self) -> Vec<Request> {
        self.0.received_requests().await.expect("recording is on")
    }

    pub async fn bodies(&self) -> Vec<Value> {
        self.requests().await.iter().map(|request| request.body_json().expect("JSON")).collect()
    }
}

/// A config that gives `settings` to every provider.
pub fn config(settings: &str) -> String {
    let endpoint = |model: &str| {
        format!("[endpoints.{}]\nretry_wait = 0.001\n{settings}\n", model.trim_end_matches("/m"))
    };
    MODELS.map(endpoint).concat()
}
