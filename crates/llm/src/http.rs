//! One request to one server.

use std::time::{Duration, Instant};

use serde_json::Value;
use tourmeet_core::BoxFuture;
use tourmeet_core::chat::{ChatModel, ChatRequest, Completion, Exchange, ModelError};

use crate::ModelName;
use crate::endpoint::Endpoint;
use crate::failure::Failure;

pub(crate) const TIMEOUT: Duration = Duration::from_secs(600);
pub(crate) const LARGEST_REPLY_MB: usize = 4;

pub(crate) fn client() -> Result<reqwest::Client, String> {
    reqwest::Client::builder()
        .user_agent(concat!("tourmeet/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        .timeout(TIMEOUT)
        // A redirect would carry the prompt, and perhaps the key, to another host.
        .redirect(reqwest::redirect::Policy::none())
        .build()
        .map_err(|error| format!("cannot set up HTTPS ({error}); install the CA certificates"))
}

pub(crate) struct HttpModel {
    name: ModelName,
    label: String,
    endpoint: Endpoint,
    client: reqwest::Client,
}

impl HttpModel {
    pub(crate) fn new(name: ModelName, endpoint: Endpoint, client: reqwest::Client) -> Self {
        Self { label: name.without_server(), name, endpoint, client }
    }

    async fn send(&self, request: &ChatRequest) -> Result<Completion, Failure> {
        let adapter = self.name.provider.adapter;
        let mut post = self.client.post(self.endpoint.url(adapter.path()));
        if let Some(key) = &self.endpoint.key {
            post = post.bearer_auth(key);
        }
        let mut response = post.json(&adapter.body(&self.name.model, request)).send().await?;
        let status = response.status();
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > LARGEST_REPLY_MB << 20 {
                return Err(Failure::TooLarge);
            }
        }
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        // Some servers send an error with status 200.
        let completion = adapter.completion(&reply).filter(|_| status.is_success());
        completion.ok_or_else(|| {
            let body = self.endpoint.redact(String::from_utf8_lossy(&body).into_owned());
            Failure::Refused { status, body }
        })
    }

    async fn complete(&self, request: &ChatRequest) -> Result<Completion, ModelError> {
        match self.send(request).await {
            Ok(reply) => Ok(Completion { text: self.endpoint.redact(reply.text), ..reply }),
            Err(failure) => Err(failure.explain(&self.name, &self.endpoint)),
        }
    }
}

impl ChatModel for HttpModel {
    fn name(&self) -> &str {
        &self.label
    }

    fn narrows_schemas(&self) -> bool {
        self.name.provider.start_command.is_some()
    }

    fn chat<'a>(&'a self, request: &'a ChatRequest) -> BoxFuture<'a, Exchange> {
        Box::pin(async move {
            let started = Instant::now();
            let result = self.complete(request).await;
            let latency_ms = started.elapsed().as_millis() as u64;
            let outcome = result.as_ref().map(|reply| (reply.finish, reply.usage));
            tracing::debug!(model = self.label, latency_ms, ?outcome, "model call");
            Exchange { result, latency_ms }
        })
    }
}
