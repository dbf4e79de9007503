//! Makes one model call: fits the request to the provider, waits for the limits, sends it, and
//! charges the meter.

use std::sync::Arc;
use std::time::Instant;

use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Body, Client};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use tourmeet_core::chat::{
    ChatModel, ChatRequest, Completion, ErrorKind, Exchange, Finish, ModelError, StandIn,
    TextListener, Usage,
};
use tourmeet_core::{BoxFuture, names};

use crate::counting::{self, Bill, Estimate};
use crate::endpoint::Endpoint;
use crate::failure::Failure;
use crate::http::HttpReply;
use crate::meter::{Meter, Spent};
use crate::prices::Price;
use crate::schema;
use crate::settings::JsonMode;
use crate::stream::estimated_output;

const LONGEST_LABEL: usize = 200;

pub(crate) struct HttpModel {
    pub label: String,
    pub model: String,
    pub endpoint: Arc<Endpoint>,
    pub client: Client,
    pub price: Option<Price>,
    pub meter: Arc<Meter>,
    /// Cancelling this gives up the calls that are out.
    pub cancellation: CancellationToken,
}

/// What came back for one request.
struct Received {
    result: Result<Completion, Failure>,
    /// Even an unusable reply may have counts of tokens.
    json: Value,
    /// An estimate of what the model wrote in a stream that brought no usable reply.
    lost_tokens: u64,
}

impl HttpModel {
    /// Fits `request` to the provider, and returns the names that had to be replaced in its schema.
    fn fit(&self, request: &mut ChatRequest) -> Vec<StandIn> {
        if let (JsonMode::Prompt, Some(last)) =
            (self.endpoint.settings.json, request.messages.last_mut())
        {
            let schema = request.schema.take();
            last.parts
                .push(format!("\n\nReply with JSON alone, fitting this schema: {schema}").into());
            request.fresh_parts += 1;
        }
        let provider = self.endpoint.provider;
        provider.adapter.fit(request);
        if provider.is_hosted() { schema::fit_names(&mut request.schema) } else { Vec::new() }
    }

    /// Sends the request. With a `listener`, it asks for a stream.
    async fn send(
        &self,
        request: &ChatRequest,
        tokens: u64,
        listener: Option<TextListener<'_>>,
    ) -> Received {
        let endpoint = &*self.endpoint;
        let adapter = endpoint.provider.adapter;
        let mut bytes = Vec::with_capacity(tokens as usize * 4 + 2_048);
        {
            let mut body = adapter.body(&self.model, request);
            if listener.is_some() {
                adapter.ask_for_stream(&mut body);
            }
            endpoint.settings.extras.apply(&mut body, adapter.setting_paths());
            serde_json::to_writer(&mut bytes, &body).expect("a vector has room");
        }
        // `reqwest` keeps a plain body in memory until the reply comes, in case of a redirect. It
        // frees a wrapped one as soon as it is sent.
        let body = Body::wrap(Body::from(bytes));
        let path = if listener.is_some() {
            adapter.stream_path(&self.model)
        } else {
            adapter.chat_path(&self.model)
        };
        let post = (self.client.post(endpoint.url(&path)))
            .timeout(endpoint.settings.timeout)
            .header(CONTENT_TYPE, HeaderValue::from_static("application/json"))
            .body(body);
        // A word is held back until it is whole, so that no part of a key escapes being redacted.
        let redacting = |text: &str| {
            let whole_words = text.trim_end_matches(|c: char| c.is_ascii_graphic());
            listener
                .inspect(|listener| listener(&endpoint.secrets.redact_random(whole_words.into())));
        };
        let redacting = listener.map(|_| &redacting as TextListener);
        let fetch = HttpReply::fetch(post, endpoint, redacting);
        match self.cancellation.run_until_cancelled(fetch).await.unwrap_or(Err(Failure::Cancelled))
        {
            Ok(mut reply) => {
                let result = reply.read(endpoint, |json| adapter.completion(json));
                let lost_tokens = if result.is_err() { reply.streamed_tokens(endpoint) } else { 0 };
                Received { result, json: reply.json, lost_tokens }
            }
            Err(failure) => Received { result: Err(failure), json: Value::Null, lost_tokens: 0 },
        }
    }

    async fn exchange(
        &self,
        mut request: ChatRequest,
        listener: Option<TextListener<'_>>,
    ) -> Exchange {
        let endpoint = &*self.endpoint;
        let adapter = endpoint.provider.adapter;
        let extras = &endpoint.settings.extras;
        let stand_ins = self.fit(&mut request);
        let at_most = Estimate {
            input: request.estimated_tokens().into(),
            output: extras
                .sampling_sent(request.sampling, adapter.setting_paths())
                .max_tokens
                .into(),
        };
        let slot = self.cancellation.run_until_cancelled(endpoint.concurrency.acquire());
        let Some(slot) = self.meter.unless_stopped(slot).await.flatten() else {
            return Exchange::unsent(request);
        };
        let Some(_permit) = self.meter.reserve(self.spending_for(at_most)).await else {
            return Exchange::unsent(request);
        };

        let started = Instant::now();
        let listener = listener.filter(|_| endpoint.settings.may_stream);
        let Received { result, json: reply, lost_tokens } =
            self.send(&request, at_most.input, listener).await;
        let latency_ms = started.elapsed().as_millis() as u64;

        let total = adapter.total_tokens(&reply);
        let mut usage = counting::reconcile(adapter.usage(&reply), total);
        // A stream that was cut short has only the count from its start, if it has any.
        if usage.output < lost_tokens {
            usage.output = 0;
        }
        let Bill { cost, unreported, spent } =
            counting::bill(usage, total, estimate(&result, at_most, lost_tokens), self.price);
        let result = match result {
            Ok(completion) => Ok(self.prepare_for_reading(completion, stand_ins)),
            Err(failure) => failure
                .as_invalid_reply()
                .ok_or_else(|| failure.explain(Some(&self.model), endpoint)),
        };
        match &result {
            Ok(_) => slot.answered(),
            Err(ModelError { kind: ErrorKind::RateLimited, retry, .. }) => {
                slot.rate_limited(retry.and_then(|retry| retry.hint).unwrap_or_default());
            }
            Err(_) => {}
        }
        self.meter.charge(spent);
        extras.correct_record(&mut request, adapter.setting_paths());
        Exchange {
            sent: request,
            extras: endpoint.shown_extras.clone(),
            result,
            usage,
            cost,
            unreported,
            latency_ms,
            served_model: self.reported_name(&reply, &["model", "modelVersion"]),
            fingerprint: self.reported_name(&reply, &["system_fingerprint"]),
            may_halt: true,
        }
    }

    fn spending_for(&self, Estimate { input, output }: Estimate) -> Spent {
        let usage = Usage { input, output, ..Usage::default() };
        Spent { cost: self.price.unwrap_or_default().of(usage), tokens: usage.total() }
    }

    fn prepare_for_reading(
        &self,
        mut reply: Completion,
        mut stand_ins: Vec<StandIn>,
    ) -> Completion {
        reply.text = self.endpoint.secrets.redact_random(reply.text);
        reply.reasoning = self.endpoint.secrets.redact_random(reply.reasoning);
        recover_answer_from_reasoning(&mut reply);
        // Stand-ins are stored with the call, so those that the reply does not use are dropped. If
        // it has an escape sequence, which could spell any of them, all are kept.
        if !stand_ins.is_empty() && !reply.text.contains('\\') {
            let text = reply.text.to_lowercase();
            stand_ins.retain(|stand_in| text.contains(&stand_in.sent.to_lowercase()));
        }
        Completion { stand_ins, ..reply }
    }

    /// A name that the server gives under one of `keys`, on one short line.
    fn reported_name(&self, reply: &Value, keys: &[&str]) -> Option<String> {
        let label = keys.iter().find_map(|key| reply[key].as_str())?;
        let label = names::inert(&self.endpoint.secrets.redact_random(label.to_owned()));
        (!label.is_empty()).then(|| names::shorten(&label, LONGEST_LABEL - 1).into_owned())
    }
}

/// The token counts to use where the server gave none, or `None` if the call is not billed.
fn estimate(
    result: &Result<Completion, Failure>,
    at_most: Estimate,
    lost_tokens: u64,
) -> Option<Estimate> {
    let output = match result {
        Ok(Completion { text, reasoning, .. }) => estimated_output(text, reasoning),
        Err(Failure::TooLarge { .. }) => at_most.output,
        Err(failure) if lost_tokens > 0 || failure.may_be_billed() => lost_tokens,
        Err(_) => return None,
    };
    Some(Estimate { output, ..at_most })
}

/// Some servers enforce the schema from the first token, inside the thinking block, and so give
/// the answer as reasoning. It is taken only from a finished reply that has no other answer, and
/// only if the reasoning begins or ends with it: an object in the middle of a sentence is a draft.
fn recover_answer_from_reasoning(reply: &mut Completion) {
    let text = reply.text.trim();
    let thought = match text.strip_suffix("</think>") {
        _ if text.is_empty() => reply.reasoning.trim(),
        Some(inside) => inside,
        None if text.starts_with("<think>") && !text.contains("</think>") => text,
        None => return,
    };
    let thought = thought.trim_start_matches("<think>").trim();
    let ends_with_it = thought.trim_end_matches("```").trim_end().ends_with('}');
    if reply.finish == Finish::Complete && (thought.starts_with('{') || ends_with_it) {
        let answer = thought.to_owned();
        let as_it_came = std::mem::replace(&mut reply.text, answer);
        reply.reasoning += as_it_came.trim();
    }
}

impl ChatModel for HttpModel {
    fn name(&self) -> &str {
        &self.label
    }

    fn narrows_schemas(&self) -> bool {
        !self.endpoint.provider.is_hosted() && self.endpoint.settings.json == JsonMode::Schema
    }

    fn chat(&self, request: ChatRequest) -> BoxFuture<'_, Exchange> {
        Box::pin(self.exchange(request, None))
    }

    fn chat_aloud<'a>(
        &'a self,
        request: ChatRequest,
        listener: TextListener<'a>,
    ) -> BoxFuture<'a, Exchange> {
        Box::pin(self.exchange(request, Some(listener)))
    }
}
