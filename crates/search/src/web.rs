//! One search: bounded in every way, and never a failure of the meeting.

use std::time::Duration;

use reqwest::{Client, Response, Url};
use serde_json::Value;
use tokio::sync::Semaphore;
use tourmeet_core::{BoxFuture, Findings, Search, SearchResult, names};

use crate::Variables;
use crate::backends::{Backend, Query};

pub(crate) const MOST_RESULTS: usize = 5;
const LARGEST_ANSWER: usize = 2 << 20;
/// Wikimedia's limit, and gentle enough for the others.
const AT_ONCE: usize = 3;
const TIMEOUT: Duration = Duration::from_secs(15);
const LONGEST_WAIT_SECONDS: u64 = 10;

pub(crate) struct WebSearch {
    backend: &'static Backend,
    base: String,
    key: String,
    client: Client,
    slots: Semaphore,
}

impl WebSearch {
    pub(crate) fn new(backend: &'static Backend, variables: &Variables) -> Result<Self, String> {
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
        // Wikimedia asks who is calling, and how to reach them.
        let contact = variables("TOURMEET_CONTACT").unwrap_or_else(|| "travel research".into());
        let client = Client::builder()
            .user_agent(format!("tourmeet/{} ({contact})", env!("CARGO_PKG_VERSION")))
            .timeout(TIMEOUT)
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .map_err(|error| {
                format!("{name} cannot be set up ({error}); check TOURMEET_CONTACT")
            })?;
        let base = base.trim_end_matches('/').to_owned();
        Ok(Self { backend, base, key, client, slots: Semaphore::new(AT_ONCE) })
    }

    async fn send(&self, words: &str) -> Result<Response, String> {
        let query = Query { base: &self.base, key: &self.key, words };
        (self.backend.request)(&self.client, query).send().await.map_err(|error| self.lost(&error))
    }

    /// Neither the address nor the body goes into a reason, since either may hold a key.
    fn lost(&self, error: &reqwest::Error) -> String {
        match error.is_timeout() {
            true => format!("no answer in {} s", TIMEOUT.as_secs()),
            false => {
                format!("no connection; check the network or {}", self.backend.address_variable)
            }
        }
    }

    async fn answer(&self, words: &str) -> Result<Value, String> {
        let _slot = self.slots.acquire().await;
        let mut response = self.send(words).await?;
        if let Some(seconds) = wait_before_retry(&response) {
            tokio::time::sleep(Duration::from_secs(seconds)).await;
            response = self.send(words).await?;
        }
        match response.status().as_u16() {
            200..=299 => {}
            code @ (401 | 403 | 432 | 433) => {
                return Err(format!("status {code}; {}", self.backend.if_refused));
            }
            code => return Err(format!("status {code}")),
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.lost(&error))? {
            body.extend(chunk);
            if body.len() > LARGEST_ANSWER {
                return Err(format!("its answer is over {} MB", LARGEST_ANSWER >> 20));
            }
        }
        serde_json::from_slice(&body).map_err(|_| "its answer is not JSON".into())
    }

    async fn results(&self, query: &str) -> Result<Vec<SearchResult>, String> {
        let words = query.split_whitespace().take(50).collect::<Vec<_>>().join(" ");
        let answer = self.answer(&words.chars().take(400).collect::<String>()).await?;
        let (text, source) = self.backend.keys;
        let result = |hit: &Value| SearchResult {
            title: self.bounded(&prose(&hit["title"]), 120),
            text: self.bounded(&prose(&hit[text]), 600),
            source: self.bounded(hit[source].as_str().unwrap_or(self.backend.name), 300),
        };
        Ok((self.backend.hits)(&answer)?.into_iter().take(MOST_RESULTS).map(result).collect())
    }

    fn bounded(&self, text: &str, most: usize) -> String {
        let text = if self.key.len() >= 8 { &text.replace(&self.key, "[key]") } else { text };
        names::shorten(text, most - 1).into_owned()
    }
}

/// One more try is made after a passing fault, if the wait is short.
fn wait_before_retry(response: &Response) -> Option<u64> {
    let hint =
        |name| response.headers().get(name)?.to_str().ok()?.split(',').next()?.trim().parse().ok();
    let seconds = hint("retry-after").or_else(|| hint("x-ratelimit-reset")).unwrap_or(1);
    let passing = matches!(response.status().as_u16(), 429 | 500..);
    (passing && seconds <= LONGEST_WAIT_SECONDS).then_some(seconds)
}

fn prose(value: &Value) -> String {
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
