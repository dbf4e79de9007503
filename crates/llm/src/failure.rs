//! From a failed request to one line that says what to do.

use std::error::Error;

use reqwest::StatusCode;
use serde_json::Value;
use tourmeet_core::chat::{ErrorKind, ModelError};
use tourmeet_core::names;

use crate::ModelName;
use crate::endpoint::Endpoint;
use crate::http::{LARGEST_REPLY_MB, TIMEOUT};

/// How the servers say that a prompt is too long.
const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "maximum context length",
    "exceed_context_size",
    "exceeds the available context size",
    "the context length",
];

pub(crate) enum Failure {
    Transport(reqwest::Error),
    TooLarge,
    Refused { status: StatusCode, body: String },
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::Transport(error.without_url())
    }
}

impl Failure {
    pub(crate) fn explain(self, name: &ModelName, endpoint: &Endpoint) -> ModelError {
        let server = format!("{} at {}", name.provider.name, endpoint.shown());
        let (kind, message) = match self {
            Self::Transport(error) if error.is_connect() => {
                let start = match name.provider.start_command {
                    Some(command) => format!("start it with `{command}`"),
                    None => "start the server or check your connection".into(),
                };
                let (cause, variable) = (root_cause(&error), &endpoint.variable);
                let fix = format!("{start}, or set {variable}").replace("{model}", &name.model);
                (ErrorKind::Unavailable, format!("cannot reach {server} ({cause}); {fix}"))
            }
            Self::Transport(error) if error.is_timeout() => {
                (ErrorKind::Other, format!("{server} gave no reply in {} s", TIMEOUT.as_secs()))
            }
            Self::Transport(error) => {
                (ErrorKind::Other, format!("{server} broke off its reply ({})", root_cause(&error)))
            }
            Self::TooLarge => {
                (ErrorKind::Other, format!("{server} sent over {LARGEST_REPLY_MB} MB"))
            }
            Self::Refused { status, body } => refusal(status, &body, &server, name, endpoint),
        };
        ModelError { kind, message: endpoint.redact(message) }
    }
}

fn refusal(
    status: StatusCode,
    body: &str,
    server: &str,
    name: &ModelName,
    endpoint: &Endpoint,
) -> (ErrorKind, String) {
    let (code, said) = (status.as_u16(), said(body));
    match code {
        // The body is left out, since it often quotes part of the key.
        401 | 403 => {
            let variable = name.provider.key_variable;
            (ErrorKind::Unavailable, format!("{server} refused the key ({code}); check {variable}"))
        }
        300..=399 | 404 | 405 => {
            let fix = name.provider.missing_model.replace("{model}", &name.model);
            let fix = format!("{fix}, or check {}", endpoint.variable);
            (ErrorKind::Unavailable, format!("{server} answered {code} ({said}); {fix}"))
        }
        _ if OVERFLOW.iter().any(|phrase| body.contains(phrase)) => {
            (ErrorKind::Overflow, format!("the prompt is too long for {name}: {said}"))
        }
        200..=299 => (ErrorKind::Other, format!("{server} sent no finished reply: {said}")),
        _ => (ErrorKind::Other, format!("{server} answered {code}: {said}")),
    }
}

/// The server's own words, on one short line.
fn said(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = ["/error/message", "/error", "/message", "/detail"];
    let text = places.iter().find_map(|place| json.pointer(place)?.as_str()).unwrap_or(body);
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.is_empty() { "an empty body".into() } else { names::shorten(&line, 300).into_owned() }
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}
