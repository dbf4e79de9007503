//! Asks an outside service for JSON, at the pace that it allows.

use std::time::Duration;

use reqwest::{Client, RequestBuilder, Url};
use serde_json::Value;
use tourmeet_core::{names, wire};
use tourmeet_document::Problem;
use tourmeet_search::client::{body_within, client_for, wait_asked_for};
use tourmeet_search::{RateLimiter, Variables};

const LARGEST_ANSWER: usize = 64 << 20;
const TIMEOUT: Duration = Duration::from_secs(120);
const MOST_RETRIES: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// Wikimedia asks for at least this wait, if it names none.
const FIRST_WAIT: Duration = Duration::from_secs(5);

pub(crate) struct Service {
    name: &'static str,
    /// The variable or flag that gives its address.
    setting: &'static str,
    address: Url,
    client: Client,
    pub limiter: RateLimiter,
}

impl Service {
    pub(crate) fn new(
        name: &'static str,
        setting: &'static str,
        address: &str,
        variables: &Variables,
    ) -> Result<Self, Problem> {
        let parsed =
            Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let parsed = parsed.ok_or_else(|| {
            Problem::of(setting, "is not an address; write it like http://localhost:5000")
        })?;
        let client =
            client_for(address, variables, TIMEOUT).map_err(|why| Problem::of(name, why))?;
        Ok(Self { name, setting, address: parsed, client, limiter: RateLimiter::new(None) })
    }

    pub(crate) fn problem(&self, why: impl ToString) -> Problem {
        Problem::of(self.name, why)
    }

    /// The address with `path` added, unless it ends with that already.
    fn url(&self, path: &str) -> Url {
        let mut url = self.address.clone();
        url.set_path(&format!(
            "{}{path}",
            self.address.path().trim_end_matches('/').trim_end_matches(path)
        ));
        url
    }

    pub(crate) fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(self.url(path))
    }

    pub(crate) fn post(&self, path: &str) -> RequestBuilder {
        self.client.post(self.url(path))
    }

    /// Sends a request, and sends it again for as long as the service says that it is busy.
    pub(crate) async fn json(
        &self,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<Value, Problem> {
        let mut retries = 0;
        loop {
            self.limiter.acquire().await;
            let mut response = request().send().await.map_err(|error| self.no_answer(&error))?;
            let body = body_within(&mut response, LARGEST_ANSWER)
                .await
                .map_err(|error| self.no_answer(&error))?;
            let too_large = || {
                self.problem(format!(
                    "answered with over {} MB; ask for a smaller area",
                    LARGEST_ANSWER >> 20
                ))
            };
            let json = serde_json::from_str::<Value>(&wire::without_lone_surrogates(
                &body.ok_or_else(too_large)?,
            ));
            let status = response.status().as_u16();
            // MediaWiki says that it is busy in an answer with status 200.
            let is_lagging = json.as_ref().is_ok_and(|json| {
                matches!(json["error"]["code"].as_str(), Some("maxlag" | "ratelimited"))
            });
            if !is_lagging && !matches!(status, 429 | 502..=504) {
                return self.answer(status, json.ok());
            }
            let wait = wait_asked_for(&response).unwrap_or(FIRST_WAIT * 2_u32.pow(retries));
            if retries == MOST_RETRIES || wait > LONGEST_WAIT {
                return Err(self.problem(format!("is busy (status {status}); try again later")));
            }
            self.limiter.pause(wait);
            retries += 1;
        }
    }

    fn answer(&self, status: u16, json: Option<Value>) -> Result<Value, Problem> {
        let setting = self.setting;
        let json = json.filter(Value::is_object);
        let message = json
            .as_ref()
            .and_then(|json| json["error"]["info"].as_str().or(json["message"].as_str()));
        match (message.map(|message| names::shorten(message, 200).into_owned()), json) {
            (None, Some(json)) if status == 200 => Ok(json),
            (Some(message), _) => {
                Err(self.problem(format!("refused the request ({message}); check {setting}")))
            }
            (None, _) => {
                Err(self
                    .problem(format!("answered with status {status} and no data; check {setting}")))
            }
        }
    }

    /// Says why a request got no answer. It does not quote the address, which may hold a key.
    fn no_answer(&self, error: &reqwest::Error) -> Problem {
        self.problem(match wire::certificate_fix(&wire::root_cause(error)) {
            Some(fix) => fix.into(),
            None if error.is_timeout() => {
                format!("gave no answer in {} s; try again later", TIMEOUT.as_secs())
            }
            None => format!("cannot be reached; check the network or {}", self.setting),
        })
    }
}
