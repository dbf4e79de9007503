//! A model server that speaks both wire formats.

use std::collections::VecDeque;
use std::sync::Mutex;

use serde_json::{Value, json};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

use crate::workspace::Workspace;

pub(crate) const KEY: &str = "sk-test-0123456789abcdef";

/// Two people, and the least that a scenario needs.
pub(crate) const PAIR: &str = r#"
participants = [{ name = "Ana Reis" }, { name = "Ben" }]
constraints = { start = "09:00", end = "18:00", budget = "$100" }
"#;

pub(crate) enum Step {
    Say(String),
    CutOff(String),
    Status(u16, Value),
}

pub(crate) fn say(text: impl ToString) -> Step {
    Step::Say(text.to_string())
}

pub(crate) fn act(action: &str) -> Step {
    say(json!({"action": action, "message": format!("I {action}.")}))
}

pub(crate) fn plan(place: &str, cost: &str) -> Step {
    say(json!({"stops": [
        {"name": place, "description": "A look round", "stay_duration": 90, "cost": cost},
        {"name": "Lunch", "stay_duration": "1h", "cost": "$20", "not_before": "12:00",
         "transport_mode": "tram", "transport_cost": "$3", "travel_time_from_previous": 15},
    ]}))
}

pub(crate) fn schema_of(body: &Value) -> &Value {
    body.get("format").unwrap_or(&body["response_format"]["json_schema"]["schema"])
}

pub(crate) fn instruction_of(body: &Value) -> &str {
    let last = body["messages"].as_array().and_then(|messages| messages.last());
    last.and_then(|message| message["content"].as_str()).unwrap_or_default()
}

/// Proposes if there is no plan, and otherwise agrees to everything.
pub(crate) fn agreeable(body: &Value) -> Step {
    let (properties, instruction) = (&schema_of(body)["properties"], instruction_of(body));
    if properties.get("stops").is_some() {
        return plan("Old Town", "$10");
    }
    if let Some(choice) = properties.get("next_speaker") {
        return say(json!({"next_speaker": choice["enum"][0], "message": "Over to you."}));
    }
    let offered = |action: &&str| instruction.contains(&format!("\n- {action}:"));
    let action = ["accept", "score", "satisfied", "propose"].into_iter().find(offered);
    say(json!({"action": action, "score": 8, "message": "Very well."}))
}

pub(crate) struct Server(MockServer);

impl Server {
    /// Follows the script, and is [`agreeable`] after it.
    pub(crate) async fn scripted(script: impl IntoIterator<Item = Step>) -> Self {
        let script = Mutex::new(script.into_iter().collect::<VecDeque<_>>());
        Self::answering(move |body| {
            script.lock().expect("no panic").pop_front().unwrap_or_else(|| agreeable(body))
        })
        .await
    }

    pub(crate) async fn answering(answer: impl Fn(&Value) -> Step + Send + Sync + 'static) -> Self {
        let server = MockServer::builder().start().await;
        let respond = move |request: &Request| {
            let (text, finish) = match answer(&request.body_json().expect("a JSON body")) {
                Step::Say(text) => (text, "stop"),
                Step::CutOff(text) => (text, "length"),
                Step::Status(code, body) => return ResponseTemplate::new(code).set_body_json(body),
            };
            let message = json!({"role": "assistant", "content": text});
            ResponseTemplate::new(200).set_body_json(match request.url.path() {
                "/api/chat" => json!({
                    "message": message, "done": true, "done_reason": finish,
                    "prompt_eval_count": 100, "eval_count": 10,
                }),
                "/v1/chat/completions" => json!({
                    "choices": [{"message": message, "finish_reason": finish}],
                    "usage": {
                        "prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60},
                        "completion_tokens": 10, "completion_tokens_details": {"reasoning_tokens": 4},
                    },
                }),
                other => panic!("no provider has the path {other}"),
            })
        };
        Mock::given(matchers::method("POST")).respond_with(respond).mount(&server).await;
        Self(server)
    }

    /// A folder with [`PAIR`] in it, where every provider leads here.
    pub(crate) fn workspace(&self) -> Workspace {
        let v1 = format!("{}/v1", self.0.uri());
        (Workspace::new().file("pair.toml", PAIR))
            .variable("OLLAMA_HOST", &self.0.address().to_string())
            .variable("OPENAI_BASE_URL", &v1)
            .variable("OPENAI_API_KEY", KEY)
            .variable("VLLM_BASE_URL", &v1)
            .variable("VLLM_BASE_1", &self.0.uri())
            .variable("LLAMACPP_BASE_URL", &v1)
    }

    pub(crate) async fn requests(&self) -> Vec<Request> {
        self.0.received_requests().await.expect("recording is on")
    }

    pub(crate) async fn bodies(&self) -> Vec<Value> {
        self.requests().await.iter().map(|request| request.body_json().expect("JSON")).collect()
    }
}
