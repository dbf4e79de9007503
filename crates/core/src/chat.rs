//! The interface to a language model.

mod call;
mod stand_in;
mod trail;

use std::sync::Arc;
use std::time::Duration;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{BoxFuture, named_enum};

pub use call::{CallOutcome, ModelCall, Unreported, Usage};
pub use stand_in::StandIn;
pub use trail::{PromptTrail, StoredPrompt};

/// One model at one server.
pub trait ChatModel: Send + Sync {
    /// The name as users write it, such as `ollama/qwen3:8b`.
    fn name(&self) -> &str;

    /// Whether a schema may change from call to call without costing the prompt cache, and is
    /// enforced in full while decoding. True of local servers.
    fn narrows_schemas(&self) -> bool;

    /// Makes at most one request. Trying again is left to the caller, which first stores this try.
    fn chat(&self, request: ChatRequest) -> BoxFuture<'_, Exchange>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct ChatRequest {
    pub system: Arc<str>,
    /// These alternate strictly, and the first and last are the user's.
    pub messages: Vec<Message>,
    /// How many parts, at the end of the last message, are for this request alone. What comes
    /// before them is worth caching.
    #[doc(hidden)]
    pub fresh_parts: usize,
    /// The JSON Schema of the reply, or null for none.
    pub schema: serde_json::Value,
    pub sampling: Sampling,
}

impl ChatRequest {
    /// The parts of every message, in order.
    #[doc(hidden)]
    pub fn parts(&self) -> impl Iterator<Item = (Author, &Arc<str>)> {
        self.messages.iter().flat_map(|m| m.parts.iter().map(|part| (m.role, part)))
    }

    #[doc(hidden)]
    pub fn estimated_tokens(&self) -> u32 {
        let parts = self.parts().map(|(_, part)| estimated_tokens(part));
        parts.fold(estimated_tokens(&self.system), u32::saturating_add)
    }
}

/// On the high side: three and a half ASCII characters to a token, any other character one, and a
/// few for a role marker or a line break.
pub fn estimated_tokens(text: &str) -> u32 {
    if text.is_ascii() {
        return (text.len() * 2 / 7) as u32 + 4;
    }
    let ascii = text.bytes().filter(u8::is_ascii).count();
    (ascii * 2 / 7 + text.chars().count() - ascii) as u32 + 4
}

/// What a provider does not take is none in the request as it was sent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    pub max_tokens: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_length: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning_effort: Option<ReasoningEffort>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub role: Author,
    /// Its text, cut where a later prompt may go on differently.
    pub parts: Vec<Arc<str>>,
}

impl Message {
    pub fn content(&self) -> String {
        self.parts.concat()
    }
}

named_enum! {
    pub enum Author: "a message's role" {
        User = "user",
        Assistant = "assistant",
    }
}

named_enum! {
    pub enum ReasoningEffort: "a reasoning effort" {
        None = "none",
        Minimal = "minimal",
        Low = "low",
        Medium = "medium",
        High = "high",
        ExtraHigh = "xhigh",
        Max = "max",
    }
}

/// What came of one request.
#[derive(Debug, Clone, PartialEq)]
pub struct Exchange {
    /// The request, fitted to the provider.
    pub sent: ChatRequest,
    /// The endpoint's `extra_body`, `headers` and `omit`, as JSON with no secret in it.
    pub extras: Option<Arc<str>>,
    pub result: Result<Completion, ModelError>,
    pub usage: Usage,
    /// In US dollars; none if the model has no price, or the server did not count the tokens.
    pub cost: Option<Decimal>,
    pub unreported: Option<Unreported>,
    pub latency_ms: u64,
    /// The model that the server says answered. It is often a dated snapshot of the one asked for.
    pub served_model: Option<String>,
    /// The server's name for the configuration that answered.
    pub fingerprint: Option<String>,
    /// Whether an unusable reply may fail its meeting. A stored reply may do so only if it did
    /// when it came, so that meetings which stalled under an earlier release replay as they ran.
    pub may_halt: bool,
}

impl Exchange {
    /// A request that was held back, because the run is stopping.
    pub fn unsent(request: ChatRequest) -> Self {
        let result = Err(ModelError::new(ErrorKind::Stopped, "the run was stopped"));
        Self {
            sent: request,
            result,
            usage: Usage::default(),
            cost: None,
            unreported: None,
            latency_ms: 0,
            served_model: None,
            fingerprint: None,
            extras: None,
            may_halt: false,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Completion {
    pub text: String,
    /// What the provider shows of the model's thinking.
    pub reasoning: String,
    pub finish: Finish,
    /// What the schema called some names, if the reply may have used those words.
    pub stand_ins: Vec<StandIn>,
}

impl Completion {
    pub fn new(text: String, reasoning: String, finish: Finish) -> Self {
        Self { text, reasoning, finish, stand_ins: Vec::new() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Complete,
    /// It ran into the output cap.
    CutOff,
    /// The model or a filter would not answer.
    Declined,
    /// The server says that the reply does not fit the schema, and must not be used.
    OffSchema,
}

/// A request that brought no reply. The message is one line, says what to do, and holds no key.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ModelError {
    pub kind: ErrorKind,
    pub message: String,
    /// Some if the fault may pass.
    pub retry: Option<Retry>,
}

impl ModelError {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), retry: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The prompt is longer than the model's context.
    Overflow,
    /// Every call to this model will fail alike: no server, a refused key, no credit left.
    Unavailable,
    RateLimited,
    TimedOut,
    /// Nothing was sent.
    Stopped,
    Other,
}

/// How patient to be with a fault that may pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Retry {
    pub most: u32,
    pub first_wait: Duration,
    /// How long the server asked us to wait.
    pub hint: Option<Duration>,
}

impl Retry {
    const LONGEST_BACKOFF: Duration = Duration::from_secs(60);

    /// The wait after `failures` in a row, counted from 1; none once patience has run out.
    /// `jitter`, from 0 to 1, keeps meetings that failed together from returning together.
    pub fn wait(self, failures: u32, jitter: f64) -> Option<Duration> {
        let doubled = self.first_wait.saturating_mul(2_u32.saturating_pow(failures - 1));
        let backoff = doubled.min(Self::LONGEST_BACKOFF).mul_f64(1.0 - jitter / 4.0);
        (failures <= self.most).then(|| self.hint.filter(|hint| !hint.is_zero()).unwrap_or(backoff))
    }
}
