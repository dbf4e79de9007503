//! One mock server that every provider leads to.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_core::chat::{
    Author, ChatModel, ChatRequest, Completion, Exchange, Message, Sampling,
};
use tourmeet_llm::{EndpointSettings, Extras, Meter, Models, Price, provider_names};
use tourmeet_testing::mock::{Server, Step};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

pub(crate) use tourmeet_testing::mock::KEY;

pub(crate) const ANSWER: &str = r#"{"action": "accept"}"#;
/// One for each adapter.
pub(crate) const MODELS: [&str; 4] = ["openai/m", "anthropic/m", "google/m", "ollama/m"];

pub(crate) struct Rig {
    pub server: MockServer,
    pub meter: Arc<Meter>,
    /// They are given to every provider.
    pub extras: Extras,
    pub variables: BTreeMap<&'static str, String>,
    /// It follows the server's address.
    pub path: &'static str,
}

impl Rig {
    pub(crate) async fn new(response: ResponseTemplate) -> Self {
        let server = MockServer::builder().start().await;
        Mock::given(matchers::any()).respond_with(response).mount(&server).await;
        let variables = BTreeMap::from([("KEY", KEY.to_owned())]);
        Self { server, meter: Arc::default(), extras: Extras::default(), variables, path: "" }
    }

    pub(crate) async fn answering(status: u16, body: Value) -> Self {
        Self::new(ResponseTemplate::new(status).set_body_json(body)).await
    }

    /// A token costs a dollar going in, and ten coming out.
    pub(crate) fn models(&self) -> Models {
        let mut settings = EndpointSettings::default();
        settings.url = Some(self.server.uri() + self.path);
        settings.key_variable = Some("KEY".into());
        settings.extras = self.extras.clone();
        let mut price = Price::default();
        price.input = 1_000_000.into();
        price.output = 10_000_000.into();
        let providers = provider_names();
        let variables = self.variables.clone();
        Models::new(
            Arc::new(move |name: &str| variables.get(name).cloned()),
            providers.iter().map(|name| (name.to_string(), settings.clone())).collect(),
            providers.iter().map(|name| (format!("{name}/*"), price)).collect(),
        )
    }

    pub(crate) async fn send(&self, model: &str, request: ChatRequest) -> Exchange {
        let name = model.parse().expect("a model's name");
        let model = self.models().connect(&name, self.meter.clone()).expect("an endpoint");
        model.chat(request).await
    }

    pub(crate) async fn call(&self, model: &str) -> Exchange {
        self.send(model, request()).await
    }

    pub(crate) async fn last_request(&self) -> Request {
        let mut requests = self.server.received_requests().await.expect("recording is on");
        requests.pop().expect("a request")
    }

    pub(crate) async fn last_body(&self) -> Value {
        self.last_request().await.body_json().expect("a JSON body")
    }
}

/// A user's setup in which each provider's own variables lead to one address.
pub(crate) struct Setup {
    pub variables: BTreeMap<&'static str, String>,
    /// These are given to every provider.
    pub settings: EndpointSettings,
    pub prices: BTreeMap<String, Price>,
}

impl Setup {
    /// Only the hosted providers have a key.
    pub(crate) fn at(address: SocketAddr) -> Self {
        let root = format!("http://{address}");
        let v1 = format!("{root}/v1");
        let variables = BTreeMap::from([
            ("OLLAMA_HOST", address.to_string()),
            ("OPENAI_BASE_URL", v1.clone()),
            ("OPENAI_API_KEY", KEY.into()),
            ("ANTHROPIC_BASE_URL", root.clone()),
            ("ANTHROPIC_API_KEY", KEY.into()),
            ("GOOGLE_GEMINI_BASE_URL", root.clone()),
            ("GEMINI_API_KEY", KEY.into()),
            ("VLLM_BASE_URL", v1.clone()),
            ("VLLM_BASE_1", root),
            ("LLAMACPP_BASE_URL", v1),
        ]);
        Self { variables, settings: EndpointSettings::default(), prices: BTreeMap::new() }
    }

    pub(crate) fn of(server: &Server) -> Self {
        Self::at(*server.0.address())
    }

    pub(crate) fn models(&self) -> Models {
        let variables = self.variables.clone();
        let providers = provider_names().into_iter();
        Models::new(
            Arc::new(move |name: &str| variables.get(name).cloned()),
            providers.map(|name| (name.to_owned(), self.settings.clone())).collect(),
            self.prices.clone(),
        )
    }

    pub(crate) fn connect(&self, model: &str) -> Arc<dyn ChatModel> {
        let name = model.parse().expect("a model's name");
        self.models().connect(&name, Arc::default()).expect("an endpoint")
    }
}

/// What comes of one call to `model`, when its server takes `step`.
pub(crate) async fn exchange(model: &str, step: Step) -> Exchange {
    let server = Server::scripted([step]).await;
    Setup::of(&server).connect(model).chat(request()).await
}

pub(crate) fn error_reply(status: u16, error: Value) -> Step {
    Step::Status(status, json!({"error": error}))
}

pub(crate) fn request() -> ChatRequest {
    ChatRequest {
        system: "You are Ana.".into(),
        messages: vec![Message { role: Author::User, parts: vec!["Vote.".into()] }],
        fresh_parts: 1,
        schema: object(json!({"message": {"type": "string", "maxLength": 600}})),
        sampling: Sampling {
            max_tokens: 2_000,
            seed: Some(7),
            temperature: Some(0.5),
            ..Sampling::default()
        },
    }
}

pub(crate) fn object(properties: Value) -> Value {
    let required: Vec<&String> = properties.as_object().expect("a table").keys().collect();
    json!({"type": "object", "properties": properties, "required": required})
}

/// A finished reply in the format of `model`'s provider, which counts no tokens.
pub(crate) fn saying(model: &str, text: &str) -> Value {
    match model.split('/').next() {
        Some("anthropic") => {
            json!({"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"})
        }
        Some("google") => {
            json!({"candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": "STOP"}]})
        }
        Some("ollama") => json!({"message": {"content": text}, "done": true}),
        _ => with_message(json!({"content": text})),
    }
}

/// A finished reply in OpenAI's format.
pub(crate) fn with_message(message: Value) -> Value {
    json!({"choices": [{"message": message, "finish_reason": "stop"}]})
}

pub(crate) async fn completion(model: &str, body: Value) -> Completion {
    Rig::answering(200, body).await.call(model).await.result.expect("a completion")
}
