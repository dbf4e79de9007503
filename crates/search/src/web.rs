//! Makes one search, with limits on its time and size. A fault is returned as an outage in the
//! findings.

use std::sync::Arc;
use std::time::Duration;

use reqwest::{Client, Response, Url};
use serde_json::Value;
use tokio::sync::Semaphore;
use tourmeet_core::{BoxFuture, Findings, Search, SearchResult, names, wire};

use crate::backends::{Backend, MOST_RESULTS, Query};
use crate::client::{body_within, client_for, wait_asked_for};
use crate::rate_limit::RateLimiter;
use crate::variables::{CONTACT_VARIABLE, Variables};

const LARGEST_ANSWER: usize = 2 << 20;
/// The most requests in flight. This is Wikimedia's limit, and it is low enough for the others.
const MOST_AT_ONCE: usize = 3;
const TIMEOUT: Duration = Duration::from_secs(15);
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// Wikimedia counts by the minute, and other users of this address may be using up its limit.
const LONGEST_WIKIMEDIA_WAIT: Duration = Duration::from_secs(60);
const WIKIMEDIA_RETRIES: u32 = 3;

pub(crate) struct WebSearch {
    backend: &'static Backend,
    base: String,
    key: String,
    client: Client,
    slots: Semaphore,
    limiter: Arc<RateLimiter>,
    has_contact: bool,
}

impl WebSearch {
    pub(crate) fn new(
        backend: &'static Backend,
        variables: &Variables,
        limiter: Arc<RateLimiter>,
    ) -> Result<Self, String> {
        let Backend { name, address_variable, .. } = backend;
        let base = variables(address_variable).or(backend.default_address.map(String::from));
        let is_address =
            |base: &String| Url::parse(base).is_ok_and(|url| url.scheme().starts_with("http"));
        let base = base.filter(is_address).ok_or_else(|| {
            format!("{name} needs an address; set {address_variable} like http://localhost:8888")
        })?;
        let key = backend.key_variable.map_or(Ok(String::new()), |variable| {
            let key = variables(variable).filter(|key| key.bytes().all(|b| b.is_ascii_graphic()));
            key.ok_or_else(|| format!("{name} needs a key; set {variable}"))
        })?;
        let client =
            client_for(&base, variables, TIMEOUT).map_err(|why| format!("{name} {why}"))?;
        let has_contact = variables(CONTACT_VARIABLE).is_some();
        let base = base.trim_end_matches('/').to_owned();
        let slots = Semaphore::new(MOST_AT_ONCE);
        Ok(Self { backend, base, key, client, slots, limiter, has_contact })
    }

    async fn send(&self, words: &str) -> Result<Response, String> {
        self.limiter.acquire().await;
        let query = Query { base: &self.base, key: &self.key, words };
        (self.backend.request)(&self.client, query)
            .send()
            .await
            .map_err(|error| self.explain_transport_error(&error))
    }

    /// Says why a request got no answer. It quotes neither the address nor the body, since either
    /// may hold a key.
    fn explain_transport_error(&self, error: &reqwest::Error) -> String {
        if error.is_timeout() {
            return format!("no answer in {} s", TIMEOUT.as_secs());
        }
        match wire::certificate_fix(&wire::root_cause(error)) {
            Some(fix) => fix.into(),
            None => {
                format!("no connection; check the network or {}", self.backend.address_variable)
            }
        }
    }

    /// Sends the request, retries it after a rate limit or a server error, and returns the last
    /// response.
    async fn response(&self, words: &str) -> Result<Response, String> {
        let mut retries = 0;
        loop {
            let response = self.send(words).await?;
            let (most_retries, longest_wait) = match response.status().as_u16() {
                429 if self.backend.is_wikimedia => (WIKIMEDIA_RETRIES, LONGEST_WIKIMEDIA_WAIT),
                429 | 500.. => (1, LONGEST_WAIT),
                _ => return Ok(response),
            };
            let wait = wait_asked_for(&response).unwrap_or(Duration::from_secs(1));
            if retries >= most_retries || wait > longest_wait {
                return Ok(response);
            }
            self.limiter.pause(wait);
            retries += 1;
        }
    }

    async fn answer(&self, words: &str) -> Result<Value, String> {
        let _slot = self.slots.acquire().await;
        let mut response = self.response(words).await?;
        let body = body_within(&mut response, LARGEST_ANSWER).await;
        let body = body.map_err(|error| self.explain_transport_error(&error))?;
        let body = body.ok_or_else(|| format!("its answer is over {} MB", LARGEST_ANSWER >> 20))?;
        if !response.status().is_success() {
            return Err(self.explain_status(response.status().as_u16(), &body));
        }
        serde_json::from_str(&wire::without_lone_surrogates(&body))
            .map_err(|_| "its answer is not JSON".into())
    }

    fn explain_status(&self, code: u16, body: &str) -> String {
        let has_fix = match code {
            401 | 403 | 432 | 433 => true,
            // Brave answers a bad key with 422, as it does a bad query.
            422 => {
                let body = body.to_lowercase();
                !self.key.is_empty() && (body.contains("token") || !body.contains("validation"))
            }
            429 => self.backend.is_wikimedia && !self.has_contact,
            _ => false,
        };
        if has_fix {
            format!("status {code}; {}", self.backend.if_refused)
        } else {
            format!("status {code}")
        }
    }

    async fn results(&self, query: &str) -> Result<Vec<SearchResult>, String> {
        let words = query.split_whitespace().take(50).collect::<Vec<_>>().join(" ");
        let answer = self.answer(&words.chars().take(400).collect::<String>()).await?;
        let Backend { text_key, url_key, .. } = *self.backend;
        let result = |hit: &Value| SearchResult {
            title: self.redact_and_shorten(&plain_text(&hit["title"]), 120),
            text: self.redact_and_shorten(&plain_text(&hit[text_key]), 600),
            source: self
                .redact_and_shorten(hit[url_key].as_str().unwrap_or(self.backend.name), 300),
        };
        Ok((self.backend.hits)(&answer)?.into_iter().take(MOST_RESULTS).map(result).collect())
    }

    fn redact_and_shorten(&self, text: &str, most: usize) -> String {
        let text = if self.key.len() >= 8 { &text.replace(&self.key, "[key]") } else { text };
        names::shorten(text, most - 1).into_owned()
    }
}

fn plain_text(value: &Value) -> String {
    let text = html_escape::decode_html_entities(value.as_str().unwrap_or_default());
    names::one_line(&text)
}

impl Search for WebSearch {
    fn search<'a>(&'a self, query: &'a str) -> BoxFuture<'a, Findings> {
        Box::pin(async move {
            match self.results(query).await {
                Ok(results) => Findings { results, outage: None },
                Err(why) => Findings {
                    results: Vec::new(),
                    outage: Some(format!("{}: {why}", self.backend.name)),
                },
            }
        })
    }
}
