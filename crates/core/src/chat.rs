//! The interface to a language model.

mod call;
mod stand_in;
mod stored_prompt;
mod trail;

use std::sync::Arc;
use std::time::Duration;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{BoxFuture, named_enum};

pub use call::{CallOutcome, ModelCall, Unreported, Usage};
pub use stand_in::StandIn;
pub use stored_prompt::StoredPrompt;
pub use trail::PromptTrail;

/// One model at one server.
pub trait ChatModel: Send + Sync {
    /// The name as users write it, such as `ollama/qwen3:8b`.
    fn name(&self) -> &str;

    /// Whether a schema may change from call to call without losing the prompt cache, and is
    /// enforced in full while decoding. That is true of local servers.
    fn narrows_schemas(&self) -> bool;

    /// Makes at most one request. Trying again is left to the caller, which first stores this try.
    fn chat(&self, request: ChatRequest) -> BoxFuture<'_, Exchange>;

    /// Like [`Self::chat`], but gives `listener` all the text so far whenever more of it arrives.
    /// A model that cannot stream never calls it.
    fn chat_aloud<'a>(
        &'a self,
        request: ChatRequest,
        listener: TextListener<'a>,
    ) -> BoxFuture<'a, Exchange> {
        let _ = listener;
        self.chat(request)
    }
}

/// Is given a reply's text while it is being written.
pub type TextListener<'a> = &'a (dyn Fn(&str) + Sync);

/// Everything that one call asks of a model.
#[derive(Debug, Clone, PartialEq)]
pub struct ChatRequest {
    /// The system prompt.
    pub system: Arc<str>,
    /// The conversation so far. Its roles alternate strictly, and the first and last are the
    /// user's.
    pub messages: Vec<Message>,
    /// How many parts, at the end of the last message, are for this request alone. What comes
    /// before them is worth caching.
    #[doc(hidden)]
    pub fresh_parts: usize,
    /// The JSON Schema of the reply, or null for none.
    pub schema: serde_json::Value,
    /// The settings for generating the reply.
    pub sampling: Sampling,
}

impl ChatRequest {
    /// The parts of every message, in order.
    #[doc(hidden)]
    pub fn parts(&self) -> impl Iterator<Item = (Author, &Arc<str>)> {
        self.messages.iter().flat_map(|m| m.parts.iter().map(|part| (m.role, part)))
    }

    /// Estimates the tokens of the system prompt and of every message.
    #[doc(hidden)]
    pub fn estimated_tokens(&self) -> u32 {
        let parts = self.parts().map(|(_, part)| estimated_tokens(part));
        parts.fold(estimated_tokens(&self.system), u32::saturating_add)
    }
}

/// Estimates the tokens in `text`, on the high side. It counts three and a half ASCII characters or
/// one other character to a token, and adds a few for a role marker or a line break.
pub fn estimated_tokens(text: &str) -> u32 {
    if text.is_ascii() {
        return (text.len() * 2 / 7) as u32 + 4;
    }
    let ascii = text.bytes().filter(u8::is_ascii).count();
    (ascii * 2 / 7 + text.chars().count() - ascii) as u32 + 4
}

/// The settings for generating a reply. In a request as it was sent, any that the provider does not
/// take is none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    /// The cap on the reply's tokens.
    pub max_tokens: u32,
    /// The seed for the provider's sampler.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// The temperature, or none for the provider's default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    /// The context window to ask for, where a server lets a request choose it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_length: Option<u32>,
    /// How long a reasoning model should think.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning_effort: Option<ReasoningEffort>,
}

/// One message of a prompt.
#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    /// Who the model is told wrote it.
    pub role: Author,
    /// Its text, split at the points where a later prompt may go on differently.
    pub parts: Vec<Arc<str>>,
}

impl Message {
    /// The whole text of the message.
    pub fn content(&self) -> String {
        self.parts.concat()
    }
}

named_enum! {
    /// The role of a message in a prompt.
    pub enum Author: "a message's role" {
        /// What the model is told.
        User = "user",
        /// What the model said earlier.
        Assistant = "assistant",
    }
}

named_enum! {
    /// How long a reasoning model should think. Each adapter maps these to its provider's terms.
    pub enum ReasoningEffort: "a reasoning effort" {
        /// It should not think at all.
        None = "none",
        /// The least thinking short of none.
        Minimal = "minimal",
        /// A little thinking.
        Low = "low",
        /// A moderate amount of thinking.
        Medium = "medium",
        /// A lot of thinking.
        High = "high",
        /// More than `High`, where the provider has such a level.
        ExtraHigh = "xhigh",
        /// The most that the provider allows.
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
    /// The reply, or why there was none.
    pub result: Result<Completion, ModelError>,
    /// The tokens that the server counted.
    pub usage: Usage,
    /// The cost in US dollars. It is none if the model has no price, or the server did not count
    /// the tokens.
    pub cost: Option<Decimal>,
    /// An estimate of what the server did not count.
    pub unreported: Option<Unreported>,
    /// How long the request took, in milliseconds.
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

/// A model's reply.
#[derive(Debug, Clone, PartialEq)]
pub struct Completion {
    /// The reply as the model wrote it.
    pub text: String,
    /// What the provider shows of the model's thinking.
    pub reasoning: String,
    /// Why the model stopped.
    pub finish: Finish,
    /// What the schema called some names, if the reply may have used those words.
    pub stand_ins: Vec<StandIn>,
}

impl Completion {
    /// A reply to a schema that needed no stand-ins.
    pub fn new(text: String, reasoning: String, finish: Finish) -> Self {
        Self { text, reasoning, finish, stand_ins: Vec::new() }
    }
}

/// Why a model stopped writing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// It came to the end of its reply.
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
    /// What sort of failure this is, which decides what a run does next.
    pub kind: ErrorKind,
    /// What went wrong, for the user.
    pub message: String,
    /// How to try again, if the fault may be temporary.
    pub retry: Option<Retry>,
}

impl ModelError {
    /// An error that is not worth a retry.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), retry: None }
    }
}

/// The sorts of failure that a run treats differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The prompt is longer than the model's context.
    Overflow,
    /// Every call to this model will fail alike: no server, a refused key, no credit left.
    Unavailable,
    /// The server asked for fewer requests.
    RateLimited,
    /// No reply came within the endpoint's timeout.
    TimedOut,
    /// Nothing was sent, because the run is stopping.
    Stopped,
    /// No request failed. A voting rule or turn rule that the program registered did.
    Rule,
    /// Any other failure of one request.
    Other,
}

/// How often and how soon to try again after a fault that may be temporary.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Retry {
    /// The largest number of retries.
    pub most: u32,
    /// The wait before the first retry. It doubles with each failure.
    pub first_wait: Duration,
    /// How long the server asked us to wait.
    pub hint: Option<Duration>,
}

impl Retry {
    const LONGEST_BACKOFF: Duration = Duration::from_secs(60);

    /// The wait after `failures` in a row, counted from 1, or none once the retries are used up.
    /// `jitter`, from 0 to 1, keeps meetings that failed together from retrying together.
    pub fn wait(self, failures: u32, jitter: f64) -> Option<Duration> {
        let doubled = self.first_wait.saturating_mul(2_u32.saturating_pow(failures - 1));
        let backoff = doubled.min(Self::LONGEST_BACKOFF).mul_f64(1.0 - jitter / 4.0);
        (failures <= self.most).then(|| self.hint.filter(|hint| !hint.is_zero()).unwrap_or(backoff))
    }
}
