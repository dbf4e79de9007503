//! One request to one server.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Body, Client, RequestBuilder};
use serde_json::Value;
use tourmeet_core::chat::{
    ChatModel, ChatRequest, Completion, ErrorKind, Exchange, ModelError, Unreported, Usage,
    estimated_tokens,
};
use tourmeet_core::{BoxFuture, names};

use crate::endpoint::Endpoint;
use crate::failure::Failure;
use crate::hints::Hints;
use crate::{JsonMode, Meter, Price, Spent};

pub(crate) const LARGEST_REPLY_MB: usize = 4;
const LONGEST_LABEL: usize = 200;
const LIST_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) fn client() -> Result<Client, String> {
    Client::builder()
        .user_agent(concat!("tourmeet/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        // A redirect would carry the prompt, and perhaps the key, to another host.
        .redirect(reqwest::redirect::Policy::none())
        .build()
        .map_err(|error| format!("cannot set up HTTPS ({error}); install the CA certificates"))
}

struct Answer {
    status: u16,
    headers: HeaderMap,
    bytes: Vec<u8>,
    /// Null if the body is not JSON.
    json: Value,
}

impl Answer {
    async fn to(mut request: RequestBuilder, endpoint: &Endpoint) -> Result<Self, Failure> {
        let adapter = endpoint.provider.adapter;
        if let Some(key) = &endpoint.key {
            let (header, prefix) = adapter.key_header();
            request = request.header(header, format!("{prefix}{key}"));
        }
        for (name, value) in adapter.other_headers() {
            request = request.header(*name, *value);
        }
        let mut response = request.send().await?;
        endpoint.has_answered.store(true, Ordering::Relaxed);
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > LARGEST_REPLY_MB << 20 {
                return Err(Failure::TooLarge);
            }
        }
        let (status, headers) =
            (response.status().as_u16(), std::mem::take(response.headers_mut()));
        Ok(Self {
            status,
            headers,
            json: serde_json::from_slice(&bytes).unwrap_or_default(),
            bytes,
        })
    }

    /// Some servers send an error with status 200, so it is `read` that decides.
    fn read<T>(
        &self,
        endpoint: &Endpoint,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<T, Failure> {
        read(&self.json).filter(|_| self.status < 300).ok_or_else(|| Failure::Refused {
            status: self.status,
            body: endpoint.redact(String::from_utf8_lossy(&self.bytes).into_owned()),
            hints: Hints::read(&self.headers, &self.json),
        })
    }
}

pub(crate) async fn list(client: &Client, endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
    let request = client.get(endpoint.url(endpoint.provider.adapter.list_path()));
    let names = |listing: &Value| {
        let models = listing.get("data").or(listing.get("models"))?.as_array()?.iter();
        let names = models.filter_map(|model| model.get("id").or(model.get("name"))?.as_str());
        Some(names.map(|name| name.trim_start_matches("models/").to_owned()).collect())
    };
    let answer =
        Answer::to(request.timeout(LIST_TIMEOUT.min(endpoint.settings.timeout)), endpoint).await;
    (answer.and_then(|answer| answer.read(endpoint, names)))
        .map_err(|failure| failure.explain(None, endpoint))
}

pub(crate) struct HttpModel {
    pub label: String,
    pub model: String,
    pub endpoint: Arc<Endpoint>,
    pub client: Client,
    pub price: Option<Price>,
    pub meter: Arc<Meter>,
}

impl HttpModel {
    fn fit(&self, request: &mut ChatRequest) {
        if let (JsonMode::Prompt, Some(last)) =
            (self.endpoint.settings.json, request.messages.last_mut())
        {
            let schema = request.schema.take();
            last.parts
                .push(format!("\n\nReply with JSON alone, fitting this schema: {schema}").into());
            request.fresh_parts += 1;
        }
        self.endpoint.provider.adapter.fit(request);
    }

    fn spent(&self, usage: Usage) -> Spent {
        Spent { cost: self.price.unwrap_or_default().of(usage), tokens: usage.total() }
    }

    async fn send(
        &self,
        request: &ChatRequest,
        tokens: u64,
    ) -> (Result<Completion, Failure>, Value) {
        let (endpoint, adapter) = (&*self.endpoint, self.endpoint.provider.adapter);
        let mut body = Vec::with_capacity(tokens as usize * 4 + 2_048);
        serde_json::to_writer(&mut body, &adapter.body(&self.model, request))
            .expect("a vector has room");
        // A plain body would be kept for as long as the server thinks, in case of a redirect.
        let body = Body::wrap(Body::from(body));
        let post = (self.client.post(endpoint.url(&adapter.chat_path(&self.model))))
            .timeout(endpoint.settings.timeout)
            .header(CONTENT_TYPE, HeaderValue::from_static("application/json"))
            .body(body);
        match Answer::to(post, endpoint).await {
            Ok(answer) => (answer.read(endpoint, |json| adapter.completion(json)), answer.json),
            Err(failure) => (Err(failure), Value::Null),
        }
    }

    async fn exchange(&self, mut request: ChatRequest) -> Exchange {
        self.fit(&mut request);
        let (input, output) =
            (request.estimated_tokens().into(), request.sampling.max_tokens.into());
        let most = self.spent(Usage { input, output, ..Usage::default() });
        let Some(pass) = self.meter.unless_stopped(self.endpoint.gate.enter()).await else {
            return Exchange::unsent(request);
        };
        let Some(_hold) = self.meter.hold(most).await else { return Exchange::unsent(request) };
        let started = Instant::now();
        let (result, reply) = self.send(&request, input).await;
        let usage = self.endpoint.provider.adapter.usage(&reply);
        let latency_ms = started.elapsed().as_millis() as u64;
        let guessed_output = match &result {
            Ok(reply) => Some(estimated_tokens(&reply.text).into()),
            Err(Failure::Transport(error)) if !error.is_connect() => Some(0),
            Err(_) => None,
        };
        let guess = guessed_output
            .filter(|_| usage.total() == 0)
            .map(|output| self.spent(Usage { input, output, ..Usage::default() }));
        let spent = self.spent(usage);
        let redact = |text| self.endpoint.redact(text);
        let result = result
            .map_err(|failure| failure.explain(Some(&self.model), &self.endpoint))
            .map(|Completion { text, reasoning, finish }| Completion {
                text: redact(text),
                reasoning: redact(reasoning),
                finish,
            });
        let cost = self.price.map(|_| spent.cost);
        match &result {
            Ok(_) => pass.answered(),
            Err(ModelError { kind: ErrorKind::RateLimited, retry, .. }) => {
                pass.rate_limited(retry.and_then(|retry| retry.hint).unwrap_or_default());
            }
            Err(_) => {}
        }
        self.meter.charge(guess.unwrap_or(spent));
        let unreported = guess.map(|Spent { cost, tokens }| Unreported { tokens, cost });
        let outcome = result.as_ref().map(|reply| reply.finish).map_err(|error| &error.message);
        tracing::debug!(model = self.label, latency_ms, ?outcome, ?usage, "model call");
        Exchange {
            sent: request,
            result,
            usage,
            cost,
            unreported,
            latency_ms,
            served_model: self.label_in(&reply, &["model", "modelVersion"]),
            fingerprint: self.label_in(&reply, &["system_fingerprint"]),
        }
    }

    /// A name that the server gives under one of `keys`, on one short line.
    fn label_in(&self, reply: &Value, keys: &[&str]) -> Option<String> {
        let label = keys.iter().find_map(|key| reply[key].as_str())?;
        let label = names::one_line(&self.endpoint.redact(label.to_owned()));
        (!label.is_empty()).then(|| names::shorten(&label, LONGEST_LABEL).into_owned())
    }
}

impl ChatModel for HttpModel {
    fn name(&self) -> &str {
        &self.label
    }

    fn narrows_schemas(&self) -> bool {
        self.endpoint.provider.start_command.is_some()
            && self.endpoint.settings.json == JsonMode::Schema
    }

    fn chat(&self, request: ChatRequest) -> BoxFuture<'_, Exchange> {
        Box::pin(self.exchange(request))
    }
}
