//! A model server that speaks every wire format.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value, json};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

use crate::wire::{self, instruction_of, schema_of};

/// The API key that tests use. It looks random, so the program treats it as a real secret.
pub const KEY: &str = "sk-test-0123456789abcdef";

/// A model for each adapter, with two for OpenAI's: one hosted and one local.
pub const MODELS: [&str; 5] = ["openai/m", "anthropic/m", "google/m", "ollama/m", "vllm/m"];

/// The smallest useful scenario, which has two people and no catalogue.
pub const PAIR: &str = r#"
participants = [{ name = "Ana Reis" }, { name = "Ben" }]
constraints = { start = "09:00", end = "18:00", budget = "$100" }
settings.enable_post_eval = false
"#;

/// What the server does with one request.
#[derive(Clone)]
pub enum Step {
    /// Sends a finished reply with this text, in the format of the provider that was called.
    Say(String),
    /// Sends a reply that reached the output cap after this text.
    CutOff(String),
    /// Sends this HTTP status and JSON body.
    Status(u16, Value),
    /// Sends this response unchanged.
    Raw(ResponseTemplate),
    /// Takes the step after a delay.
    After(Duration, Box<Step>),
}

/// A finished reply with this text.
pub fn say(text: impl ToString) -> Step {
    Step::Say(text.to_string())
}

/// A reply that takes an action which needs no argument.
pub fn act(action: &str) -> Step {
    say(json!({"action": action, "message": format!("I {action}.")}))
}

/// A reply that proposes a visit to `place` at `cost`, followed by lunch.
pub fn plan(place: &str, cost: &str) -> Step {
    say(json!({"stops": [
        {"name": place, "description": "A look round", "stay_duration": 90, "cost": cost},
        {"name": "Lunch", "stay_duration": "1h", "cost": "$20", "not_before": "12:00",
         "transport_mode": "tram", "transport_cost": "$3", "travel_time_from_previous": 15},
    ]}))
}

/// Answers any request validly. It proposes if there is no plan, and otherwise agrees to
/// everything.
pub fn agreeable(body: &Value) -> Step {
    let properties = &schema_of(body)["properties"];
    let instruction = instruction_of(body);
    if properties.get("stops").is_some() {
        return plan("Old Town", "$10");
    }
    if let Some(answer) = properties.get("answer") {
        let first_choice = answer["enum"].get(0).cloned();
        return say(
            json!({"reason": "So I feel.", "answer": first_choice.unwrap_or("Fine.".into())}),
        );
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

/// A model server on a free local port. Its field lets a test mount more routes.
pub struct Server(pub MockServer);

impl Server {
    /// Starts a server that follows the script, and is [`agreeable`] after it.
    pub async fn scripted(script: impl IntoIterator<Item = Step>) -> Self {
        let script = Mutex::new(script.into_iter().collect::<VecDeque<_>>());
        Self::answering(move |body| {
            script.lock().expect("no panic").pop_front().unwrap_or_else(|| agreeable(body))
        })
        .await
    }

    /// Starts a server that calls `answer` with the body of each request that the provider would
    /// accept.
    pub async fn answering(answer: impl Fn(&Value) -> Step + Send + Sync + 'static) -> Self {
        let server = MockServer::builder().start().await;
        let respond = move |request: &Request| {
            let path = request.url.path();
            let body = request.body_json().expect("a JSON body");
            let objection =
                wire::objection(path, &body).map(|why| Step::Status(400, json!({"error": why})));
            response(objection.unwrap_or_else(|| answer(&body)), path)
        };
        Mock::given(matchers::method("POST")).respond_with(respond).mount(&server).await;
        Self(server)
    }

    /// The requests that it has received, in order.
    pub async fn requests(&self) -> Vec<Request> {
        self.0.received_requests().await.expect("recording is on")
    }

    /// The JSON bodies of those requests.
    pub async fn bodies(&self) -> Vec<Value> {
        self.requests().await.iter().map(|request| request.body_json().expect("JSON")).collect()
    }
}

/// The text of a config file that gives `settings` to every provider, and makes retries immediate.
pub fn config(settings: &str) -> String {
    let endpoint = |model: &str| {
        format!("[endpoints.{}]\nretry_wait = 0.001\n{settings}\n", model.trim_end_matches("/m"))
    };
    MODELS.map(endpoint).concat()
}
