//! A model behind an endpoint: one call, from fitting the request to charging the caps.

use std::sync::Arc;
use std::time::Instant;

use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Body, Client};
use serde_json::Value;
use tourmeet_core::chat::{
    ChatModel, ChatRequest, Completion, ErrorKind, Exchange, Finish, ModelError, StandIn, Usage,
    estimated_tokens,
};
use tourmeet_core::{BoxFuture, names};

use crate::counting::{self, Bill, Estimate};
use crate::endpoint::Endpoint;
use crate::failure::Failure;
use crate::http::Answer;
use crate::{JsonMode, Meter, Price, Spent, schema};

const LONGEST_LABEL: usize = 200;

pub(crate) struct HttpModel {
    pub label: String,
    pub model: String,
    pub endpoint: Arc<Endpoint>,
    pub client: Client,
    pub price: Option<Price>,
    pub meter: Arc<Meter>,
}

impl HttpModel {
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

    /// Returns the body of the reply too, since one that is no use may still count its tokens.
    async fn send(
        &self,
        request: &ChatRequest,
        tokens: u64,
    ) -> (Result<Completion, Failure>, Value) {
        let endpoint = &*self.endpoint;
        let adapter = endpoint.provider.adapter;
        let mut bytes = Vec::with_capacity(tokens as usize * 4 + 2_048);
        {
            let mut body = adapter.body(&self.model, request);
            endpoint.settings.extras.apply(&mut body, adapter.places());
            serde_json::to_writer(&mut bytes, &body).expect("a vector has room");
        }
        // A plain body would be kept for as long as the server thinks, in case of a redirect.
        let body = Body::wrap(Body::from(bytes));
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
        let endpoint = &*self.endpoint;
        let adapter = endpoint.provider.adapter;
        let extras = &endpoint.settings.extras;
        let stand_ins = self.fit(&mut request);
        let at_most = Estimate {
            input: request.estimated_tokens().into(),
            output: extras.sampling_sent(request.sampling, adapter.places()).max_tokens.into(),
        };
        let Some(pass) = self.meter.unless_stopped(endpoint.gate.enter()).await else {
            return Exchange::unsent(request);
        };
        let Some(_hold) = self.meter.hold(self.spent_on(at_most)).await else {
            return Exchange::unsent(request);
        };

        let started = Instant::now();
        let (result, reply) = self.send(&request, at_most.input).await;
        let latency_ms = started.elapsed().as_millis() as u64;

        let total = adapter.total_tokens(&reply);
        let usage = counting::reconcile(adapter.usage(&reply), total);
        let Bill { cost, unreported, spent } =
            counting::bill(usage, total, estimate(&result, at_most), self.price);
        let result = match result {
            Ok(completion) => Ok(self.prepare_for_reading(completion, stand_ins)),
            Err(failure) => failure
                .as_invalid_reply()
                .ok_or_else(|| failure.explain(Some(&self.model), endpoint)),
        };
        match &result {
            Ok(_) => pass.answered(),
            Err(ModelError { kind: ErrorKind::RateLimited, retry, .. }) => {
                pass.rate_limited(retry.and_then(|retry| retry.hint).unwrap_or_default());
            }
            Err(_) => {}
        }
        self.meter.charge(spent);
        let outcome = result.as_ref().map(|reply| reply.finish).map_err(|error| &error.message);
        tracing::debug!(model = self.label, latency_ms, ?outcome, ?usage, "model call");
        extras.correct_record(&mut request, adapter.places());
        Exchange {
            sent: request,
            extras: endpoint.shown_extras.clone(),
            result,
            usage,
            cost,
            unreported,
            latency_ms,
            served_model: self.label_in(&reply, &["model", "modelVersion"]),
            fingerprint: self.label_in(&reply, &["system_fingerprint"]),
            may_halt: true,
        }
    }

    fn spent_on(&self, Estimate { input, output }: Estimate) -> Spent {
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
        // They are stored with the call, so those that it cannot have used are left out. An escape
        // could spell any of them.
        if !stand_ins.is_empty() && !reply.text.contains('\\') {
            let text = reply.text.to_lowercase();
            stand_ins.retain(|stand_in| text.contains(&stand_in.sent.to_lowercase()));
        }
        Completion { stand_ins, ..reply }
    }

    /// A name that the server gives under one of `keys`, on one short line.
    fn label_in(&self, reply: &Value, keys: &[&str]) -> Option<String> {
        let label = keys.iter().find_map(|key| reply[key].as_str())?;
        let label = names::inert(&self.endpoint.secrets.redact_random(label.to_owned()));
        (!label.is_empty()).then(|| names::shorten(&label, LONGEST_LABEL - 1).into_owned())
    }
}

/// What to count in place of any figure that the server leaves out. None if nothing is billed.
fn estimate(result: &Result<Completion, Failure>, at_most: Estimate) -> Option<Estimate> {
    let output = match result {
        Ok(Completion { text, reasoning, .. }) => {
            let written = [text, reasoning].into_iter().filter(|words| !words.is_empty());
            written.map(|words| u64::from(estimated_tokens(words))).sum()
        }
        Err(Failure::TooLarge) => at_most.output,
        Err(failure) if failure.may_be_billed() => 0,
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
        Box::pin(self.exchange(request))
    }
}
