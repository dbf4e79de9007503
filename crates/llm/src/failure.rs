//! From a failed request to its kind, and to one line that says what to do.

use std::error::Error;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::Value;
use tourmeet_core::chat::{ErrorKind, ModelError, Retry};
use tourmeet_core::names;

use crate::endpoint::Endpoint;
use crate::hints::Hints;
use crate::http::LARGEST_REPLY_MB;

/// A server that asks for a longer wait has run out of quota for now.
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);

/// How the servers say that a prompt is too long.
const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "maximum context length",
    "exceed_context_size",
    "exceeds the available context size",
    "the context length",
    "prompt is too long",
    "exceed context limit",
    "exceeds the maximum number of tokens",
];

/// How they say that the money or the day's quota is gone, often under the status of a rate limit.
const SPENT: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "credit balance is too low",
    "spend_limit",
    "usage_limit_exceeded",
    "API usage limits",
    "PerDay",
];

const BAD_KEY: &[&str] = &["API_KEY_INVALID", "API key not valid", "API key expired"];

/// Words in a refusal, and the setting that they blame.
const REFUSED_SETTINGS: &[(&[&str], &str)] = &[
    (
        &[
            "response_format",
            "json_schema",
            "responseJsonSchema",
            "output_config.format",
            "grammar",
        ],
        "if it takes no schemas, set `json = \"prompt\"` under [endpoints.{endpoint}] in your config",
    ),
    (&["temperature"], "remove `temperature` for this model"),
    (&["effort", "thinking"], "change or remove `reasoning_effort` for this model"),
    (&["max_tokens", "max_completion_tokens", "maxOutputTokens"], "lower `max_tokens`"),
];

pub(crate) enum Failure {
    Transport(reqwest::Error),
    TooLarge,
    /// An error, or a reply that is not finished.
    Refused {
        status: u16,
        body: String,
        hints: Hints,
    },
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::Transport(error.without_url())
    }
}

/// The kind of a fault, whether it may pass, and what happened.
type Diagnosis = (ErrorKind, bool, String);

impl Failure {
    pub(crate) fn explain(self, model: Option<&str>, endpoint: &Endpoint) -> ModelError {
        let server = format!("{} at {}", endpoint.name, endpoint.shown());
        let mut hint = None;
        let (kind, passing, message) = match self {
            Self::Transport(error) => broken(&error, &server, endpoint),
            Self::TooLarge => {
                (ErrorKind::Other, true, format!("{server} sent over {LARGEST_REPLY_MB} MB"))
            }
            Self::Refused { status, body, hints } => {
                hint = hints.wait;
                refusal(status, &body, hints, &server, endpoint, model.is_some())
            }
        };
        let message = message
            .replace("{model}", model.unwrap_or_default())
            .replace("{endpoint}", &endpoint.name);
        let (most, first_wait) = (endpoint.settings.max_retries, endpoint.settings.retry_wait);
        let retry = passing.then_some(Retry { most, first_wait, hint });
        ModelError { kind, message: endpoint.redact(message), retry }
    }
}

fn broken(error: &reqwest::Error, server: &str, endpoint: &Endpoint) -> Diagnosis {
    let cause = root_cause(error);
    if error.is_connect() {
        let start = match endpoint.provider.start_command {
            Some(command) => format!("start it with `{command}`"),
            None => "start the server or check your connection".into(),
        };
        let fix = format!("{start}, or set {}", endpoint.address_source);
        let restarting = endpoint.has_answered.load(Ordering::Relaxed);
        return (
            ErrorKind::Unavailable,
            restarting,
            format!("cannot reach {server} ({cause}); {fix}"),
        );
    }
    if error.is_timeout() {
        let seconds = endpoint.settings.timeout.as_secs_f64();
        let fix = "if it is only slow, raise `timeout` under [endpoints.{endpoint}] in your config";
        return (
            ErrorKind::TimedOut,
            true,
            format!("{server} gave no reply in {seconds} s; {fix}"),
        );
    }
    (ErrorKind::Other, true, format!("{server} broke off its reply ({cause})"))
}

fn refusal(
    status: u16,
    body: &str,
    hints: Hints,
    server: &str,
    endpoint: &Endpoint,
    names_model: bool,
) -> Diagnosis {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    // An error may come under status 200, with its own code inside.
    let inner =
        json["error"]["code"].as_u64().filter(|code| status == 200 && (400..600).contains(code));
    let code = inner.map_or(status, |code| code as u16);
    // Without an error, the body is a model's unfinished words, which prove nothing.
    let is_error = status >= 300 || !json["error"].is_null();
    let says = |phrases: &[&str]| is_error && phrases.iter().any(|phrase| body.contains(phrase));
    let said = said(&json, body);
    let fatal = |fix: &str| {
        (ErrorKind::Unavailable, false, format!("{server} answered {code} ({said}); {fix}"))
    };
    let passing = |usually| hints.should_retry.unwrap_or(usually);
    let blamed = REFUSED_SETTINGS.iter().find(|(words, _)| says(words)).map(|(_, fix)| *fix);
    match (code, blamed) {
        (403, _) if !says(BAD_KEY) => {
            fatal(&format!("check {} and what it may use", endpoint.key_source))
        }
        // The body is left out, since it often quotes part of the key.
        _ if code == 401 || says(BAD_KEY) => {
            let message =
                format!("{server} refused the key ({code}); check {}", endpoint.key_source);
            (ErrorKind::Unavailable, false, message)
        }
        _ if code == 402 || says(SPENT) => {
            fatal("add credit or wait for your quota, then run the same command")
        }
        (300..=399 | 404 | 405, _) if !names_model => {
            fatal(&format!("check {}", endpoint.address_source))
        }
        (300..=399 | 404 | 405, _) => fatal(&format!(
            "{}, or check {}",
            endpoint.provider.missing_model, endpoint.address_source
        )),
        _ if code == 413 || (code != 429 && says(OVERFLOW)) => {
            let fix = "set `max_context_length` to what the server allows";
            (
                ErrorKind::Overflow,
                false,
                format!("the prompt is too long for {server} ({said}); {fix}"),
            )
        }
        (400 | 422 | 501, Some(fix)) => fatal(fix),
        _ if hints.wait.is_some_and(|wait| wait > LONGEST_WAIT) => {
            let minutes = hints.wait.unwrap_or_default().as_secs().div_ceil(60);
            fatal(&format!("run the same command in {minutes} minutes"))
        }
        (429 | 503 | 529, _) => {
            (ErrorKind::RateLimited, passing(true), format!("{server} answered {code}: {said}"))
        }
        (200..=299, _) => {
            (ErrorKind::Other, true, format!("{server} sent no finished reply: {said}"))
        }
        _ => {
            let passing = passing(matches!(code, 408 | 409 | 500..));
            (ErrorKind::Other, passing, format!("{server} answered {code}: {said}"))
        }
    }
}

/// The server's own words, on one short line.
fn said(json: &Value, body: &str) -> String {
    let places = ["/error/message", "/error", "/message", "/detail"];
    let text = places.iter().find_map(|place| json.pointer(place)?.as_str()).unwrap_or(body);
    let line = text.split_whitespace().take(300).collect::<Vec<_>>().join(" ");
    if line.is_empty() { "an empty body".into() } else { names::shorten(&line, 300).into_owned() }
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}
