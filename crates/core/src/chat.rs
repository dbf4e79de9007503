//! The interface to a language model.

use serde::{Deserialize, Serialize};

use crate::{BoxFuture, SeatId, named_enum};

/// One model at one server.
pub trait ChatModel: Send + Sync {
    /// The name as users write it, such as `ollama/qwen3:8b`.
    fn name(&self) -> &str;

    /// Whether a schema may change from call to call without costing the prompt cache, and is
    /// enforced in full while decoding. True of local servers.
    fn narrows_schemas(&self) -> bool;

    /// Makes one request.
    fn chat<'a>(&'a self, request: &'a ChatRequest) -> BoxFuture<'a, Exchange>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct ChatRequest {
    pub system: String,
    /// These alternate strictly, and the first and last are the user's.
    pub messages: Vec<Message>,
    /// The JSON Schema of the reply. An adapter drops the keywords that its server refuses.
    pub schema: serde_json::Value,
    pub temperature: Option<f64>,
    pub seed: u32,
    pub max_tokens: u32,
    pub context_length: u32,
    pub reasoning_effort: Option<ReasoningEffort>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub role: Author,
    pub content: String,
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
    pub result: Result<Completion, ModelError>,
    pub latency_ms: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Completion {
    pub text: String,
    pub finish: Finish,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Complete,
    /// It ran into the output cap.
    CutOff,
    /// The model or a filter would not answer.
    Declined,
}

/// Tokens as the server counted them. `input` includes `cached`; `output` includes `reasoning`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub input: u64,
    pub cached: u64,
    pub output: u64,
    pub reasoning: u64,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cached = self.cached.saturating_add(other.cached);
        self.output = self.output.saturating_add(other.output);
        self.reasoning = self.reasoning.saturating_add(other.reasoning);
    }
}

/// A request that brought no reply. The message is one line, says what to do, and holds no key.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ModelError {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The prompt is longer than the model's context.
    Overflow,
    /// Every call to this model will fail alike: no server, a refused key, no such model.
    Unavailable,
    Other,
}

/// The record of one request to a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelCall {
    pub seat: SeatId,
    pub model: String,
    pub purpose: String,
    pub attempt: u32,
    pub seed: u32,
    pub outcome: CallOutcome,
    pub usage: Usage,
    pub latency_ms: u64,
    /// The reply as it came, or the error.
    pub reply: String,
}

named_enum! {
    pub enum CallOutcome: "an outcome" {
        Ok = "ok",
        Invalid = "invalid",
        CutOff = "cut_off",
        Overflow = "overflow",
        Error = "error",
    }
}
