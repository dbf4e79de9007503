//! Classifies a failed request, and explains it in one line that says what to do.

mod phrases;

use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::Value;
use tourmeet_core::chat::{Completion, ErrorKind, Finish, ModelError, Retry};
use tourmeet_core::{names, wire};

use crate::endpoint::Endpoint;
use crate::retry_hints::RetryHints;
use phrases::{
    BAD_KEY, FILTERED, OFF_SCHEMA, OTHER_LIMITS, OVER_ALLOWANCE, OVERFLOW, PROMPT_SIZE,
    REFUSED_SETTINGS, SPENT, TOO_MUCH,
};

/// If a server asks for a longer wait than this, its quota is used up, and we stop.
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
const MOST_CHARACTERS_QUOTED: usize = 300;

/// Why a request brought no completion.
pub(crate) enum Failure {
    Transport(reqwest::Error),
    TooLarge { most_megabytes: usize },
    ErrorReply(ErrorReply),
    Cancelled,
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::Transport(error.without_url())
    }
}

/// An error that a server sent, or a reply that is not finished.
pub(crate) struct ErrorReply {
    /// The HTTP status, or the code of an error that came under status 200.
    code: u16,
    /// The whole error in lower case, to be searched for known phrases. It is empty for an
    /// unfinished reply, because the model itself may have used such a phrase.
    error_text: String,
    /// The server's own words, on one short line and without secrets.
    server_message: String,
    hints: RetryHints,
}

/// The kind of a fault, whether it is transient and so worth a retry, and the message.
type Diagnosis = (ErrorKind, bool, String);

impl Failure {
    /// Whether the server may have done the work, and so may bill it.
    pub(crate) fn may_be_billed(&self) -> bool {
        match self {
            Self::Transport(error) => !error.is_connect(),
            Self::TooLarge { .. } | Self::Cancelled => true,
            Self::ErrorReply(reply) => reply.code < 300,
        }
    }

    /// Turns an error that concerns only this reply, such as a content filter's, into an unusable
    /// completion, so that the meeting can go on.
    pub(crate) fn as_invalid_reply(&self) -> Option<Completion> {
        let Self::ErrorReply(reply) = self else { return None };
        let finish = match reply.code {
            400 if reply.mentions(OFF_SCHEMA) => Finish::OffSchema,
            200 | 400 | 403 | 422 | 451 if reply.mentions(FILTERED) => Finish::Declined,
            _ => return None,
        };
        Some(Completion::new(reply.server_message.clone(), String::new(), finish))
    }

    /// Makes the error that the caller sees. `model` is `None` for a request to list the models.
    pub(crate) fn explain(self, model: Option<&str>, endpoint: &Endpoint) -> ModelError {
        let server = format!("{} at {}", endpoint.name, endpoint.display_address());
        let mut hint = None;
        let (kind, is_transient, message) = match self {
            Self::Transport(error) => diagnose_transport_error(&error, &server, endpoint),
            Self::TooLarge { most_megabytes } => {
                (ErrorKind::Other, true, format!("{server} sent over {most_megabytes} MB"))
            }
            Self::Cancelled => (ErrorKind::Other, false, "the call was cancelled".into()),
            Self::ErrorReply(reply) => {
                hint = reply.hints.wait;
                reply.diagnose(&server, endpoint, model.is_some())
            }
        };
        let message = message
            .replace("{model}", model.unwrap_or_default())
            .replace("{endpoint}", &endpoint.name);
        let most = endpoint.settings.max_retries;
        let first_wait = endpoint.settings.retry_wait;
        let retry = is_transient.then_some(Retry { most, first_wait, hint });
        ModelError { kind, message: endpoint.secrets.redact_all(message), retry }
    }
}

fn diagnose_transport_error(
    error: &reqwest::Error,
    server: &str,
    endpoint: &Endpoint,
) -> Diagnosis {
    let cause = names::inert(&wire::root_cause(error));
    if error.is_connect() {
        if let Some(fix) = wire::certificate_fix(&cause) {
            return (
                ErrorKind::Unavailable,
                false,
                format!("cannot trust {server} ({cause}); {fix}"),
            );
        }
        let start = match endpoint.provider.start_command {
            Some(command) => format!("start it with `{command}`"),
            None => "start the server or check your connection".into(),
        };
        let fix = format!("{start}, or set {}{}", endpoint.address_source, proxy_note(endpoint));
        let may_be_restarting = endpoint.has_answered.load(Ordering::Relaxed);
        return (
            ErrorKind::Unavailable,
            may_be_restarting,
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

/// A note on the proxy, if one is in use, for a fault that the proxy may have caused.
fn proxy_note(endpoint: &Endpoint) -> String {
    let note = |variable| {
        format!("; calls go through the proxy in {variable}, unless no_proxy names the host")
    };
    endpoint.proxy_variable.as_ref().map(note).unwrap_or_default()
}

impl ErrorReply {
    /// `json` is `body` as it was parsed, or null.
    pub(crate) fn new(
        status: u16,
        body: &str,
        json: &Value,
        hints: RetryHints,
        endpoint: &Endpoint,
    ) -> Self {
        let inner_code = json["error"]["code"]
            .as_u64()
            .filter(|code| status == 200 && (400..600).contains(code));
        // A stream's other chunks hold the model's words, so only the parsed error is searched.
        let whole = if json.is_null() { body.to_owned() } else { json.to_string() };
        let is_error = status >= 300 || !json["error"].is_null();
        let error_text = if is_error { whole.to_lowercase() } else { String::new() };
        let pointers = ["/error/message", "/error", "/message", "/detail"];
        let message = pointers.iter().find_map(|place| json.pointer(place)?.as_str());
        // Secrets are removed before the text is shortened, or the start of a key could remain.
        let server_message =
            quote(&endpoint.secrets.redact_all(message.map_or(whole, String::from)));
        Self {
            code: inner_code.map_or(status, |code| code as u16),
            error_text,
            server_message,
            hints,
        }
    }

    fn mentions(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.error_text.contains(phrase))
    }

    fn is_overflow(&self) -> bool {
        let in_other_words = self.mentions(PROMPT_SIZE) && self.mentions(TOO_MUCH);
        self.mentions(OVERFLOW) || (in_other_words && !self.mentions(OTHER_LIMITS))
    }

    fn diagnose(&self, server: &str, endpoint: &Endpoint, names_model: bool) -> Diagnosis {
        let Self { code, server_message, hints, .. } = self;
        let Endpoint { key_source, address_source, .. } = endpoint;
        let fatal = |fix: &str| {
            (
                ErrorKind::Unavailable,
                false,
                format!("{server} answered {code} ({server_message}); {fix}"),
            )
        };
        let overflow = |fix: &str| {
            let message = format!("the prompt is too long for {server} ({server_message}); {fix}");
            (ErrorKind::Overflow, false, message)
        };
        let transient = |kind, retries_by_default| {
            let note =
                if matches!(code, 407 | 502..=504) { proxy_note(endpoint) } else { String::new() };
            let message = format!("{server} answered {code}: {server_message}{note}");
            (kind, hints.should_retry.unwrap_or(retries_by_default), message)
        };
        let is_short_wait = hints.wait.is_some_and(|wait| wait <= LONGEST_WAIT);
        let refused_setting = REFUSED_SETTINGS.iter().find(|(words, _)| self.mentions(words));
        match (*code, refused_setting) {
            (403, _) if !self.mentions(BAD_KEY) => {
                fatal(&format!("check {key_source} and what it may use{}", proxy_note(endpoint)))
            }
            // The body is left out, since it often quotes part of the key.
            _ if *code == 401 || self.mentions(BAD_KEY) => {
                let message = format!("{server} refused the key ({code}); check {key_source}");
                (ErrorKind::Unavailable, false, message)
            }
            // OpenRouter sets credit aside for the calls in flight, and gives it back as they end.
            (402, _) if is_short_wait => transient(ErrorKind::RateLimited, true),
            _ if *code == 402 || self.mentions(SPENT) => {
                fatal("add credit or wait for your quota, then run the same command")
            }
            (300..=399 | 404 | 405, _) if !names_model => fatal(&format!("check {address_source}")),
            (300..=399 | 404 | 405, _) => {
                fatal(&format!("{}, or check {address_source}", endpoint.provider.missing_model))
            }
            _ if self.mentions(OVER_ALLOWANCE) => overflow(
                "the server's limit counts the output cap too, so lower `max_tokens` and \
                 `max_context_length`",
            ),
            _ if *code == 413 || (*code != 429 && self.is_overflow()) => {
                overflow("set `max_context_length` to what the server allows")
            }
            (400 | 422 | 501, Some((_, fix))) => fatal(fix),
            _ if hints.wait.is_some_and(|wait| wait > LONGEST_WAIT) => {
                let minutes = hints.wait.unwrap_or_default().as_secs().div_ceil(60);
                fatal(&format!("run the same command in {minutes} minutes"))
            }
            (429 | 503 | 529, _) => transient(ErrorKind::RateLimited, true),
            (200..=299, _) => (
                ErrorKind::Other,
                true,
                format!("{server} sent no finished reply: {server_message}"),
            ),
            _ => transient(ErrorKind::Other, matches!(code, 408 | 409 | 500..)),
        }
    }
}

fn quote(text: &str) -> String {
    let start = names::shorten(text.trim_start(), 10 * MOST_CHARACTERS_QUOTED);
    if start.is_empty() {
        return "an empty body".into();
    }
    if start.contains('\0') {
        return "a body that is not text".into();
    }
    names::shorten(&names::inert(&start), MOST_CHARACTERS_QUOTED).into_owned()
}
