//! The record of a request.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::{Completion, ErrorKind, Exchange, Finish, ModelError, StandIn, StoredPrompt};
use crate::{SeatId, named_enum};

/// Tokens as the server counted them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// All tokens of the prompt, including `cached` and `cache_write`.
    pub input: u64,
    /// The prompt's tokens that were read from the provider's cache.
    pub cached: u64,
    /// The prompt's tokens that were written to the provider's cache.
    pub cache_write: u64,
    /// All tokens of the reply, including `reasoning`.
    pub output: u64,
    /// The tokens that the model spent on thinking.
    pub reasoning: u64,
    /// The time spent on the prompt, where a local server reports it. A cache shortens it.
    #[serde(skip_serializing_if = "is_zero")]
    pub reading_ms: u64,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl Usage {
    /// The input and output tokens together.
    pub fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cached = self.cached.saturating_add(other.cached);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
        self.output = self.output.saturating_add(other.output);
        self.reasoning = self.reasoning.saturating_add(other.reasoning);
        self.reading_ms = self.reading_ms.saturating_add(other.reading_ms);
    }
}

/// Our guess at a call that may be billed, though the server counted none or only some of its
/// tokens. Caps count it, and it is shown only as a guess.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Unreported {
    /// The tokens beyond those in the call's `usage`.
    pub tokens: u64,
    /// The cost of the whole call, in US dollars.
    pub cost: Decimal,
}

/// One request to a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelCall {
    /// The seat that the call was made for.
    pub seat: SeatId,
    /// The model's name, such as `ollama/qwen3:8b`.
    pub model: String,
    /// What the call was for, such as an action or a summary.
    pub purpose: String,
    /// Which attempt at the request this was, counted from 1.
    pub attempt: u32,
    /// Whether the call brought a usable reply.
    pub outcome: CallOutcome,
    /// The tokens that the server counted.
    pub usage: Usage,
    /// The cost in US dollars, at the price of the day. It is none if the model has no price, or if
    /// the server did not count all of the tokens.
    pub cost: Option<Decimal>,
    /// An estimate of what the server did not count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unreported: Option<Unreported>,
    /// How long the request took, in milliseconds.
    pub latency_ms: u64,
    #[doc(hidden)]
    pub prompt: StoredPrompt,
    /// The reply as it came, or the error.
    pub reply: String,
    /// What the provider showed of the model's thinking.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    /// What the seat noted in private before it acted, as a line for each note.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deliberation: Vec<String>,
    /// The model that the server says answered. It is often a dated snapshot of `model`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub served_model: Option<String>,
    /// The server's name for the configuration that answered, such as OpenAI's
    /// `system_fingerprint`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stand_ins: Vec<StandIn>,
    /// Whether the server said that the reply does not fit the schema.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    off_schema: bool,
    /// Whether this reply failed the meeting, as the last of many that were all unusable.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub halted: bool,
}

named_enum! {
    /// What came of a model call.
    pub enum CallOutcome: "an outcome" {
        /// The reply was used.
        Ok = "ok",
        /// The reply was complete, but could not be used.
        Invalid = "invalid",
        /// The reply ran into the cap on output tokens.
        CutOff = "cut_off",
        /// The model or a filter would not answer.
        Declined = "declined",
        /// The prompt was longer than the model's context.
        Overflow = "overflow",
        /// The server asked for fewer requests.
        RateLimited = "rate_limited",
        /// No reply came in time.
        TimedOut = "timed_out",
        /// The request failed in some other way.
        Error = "error",
    }
}

impl ModelCall {
    /// The record of an exchange. Its prompt is whole until a [`super::PromptTrail`] shortens it.
    #[doc(hidden)]
    pub fn new(seat: SeatId, model: &str, purpose: &str, attempt: u32, of: &Exchange) -> Self {
        let (outcome, reply, reasoning) = match &of.result {
            Ok(Completion { text, reasoning, finish, .. }) => {
                let outcome = match finish {
                    Finish::Complete => CallOutcome::Ok,
                    Finish::CutOff => CallOutcome::CutOff,
                    Finish::Declined => CallOutcome::Declined,
                    Finish::OffSchema => CallOutcome::Invalid,
                };
                (outcome, text.clone(), reasoning.clone())
            }
            Err(error) => {
                let outcome = match error.kind {
                    ErrorKind::Overflow => CallOutcome::Overflow,
                    ErrorKind::RateLimited => CallOutcome::RateLimited,
                    ErrorKind::TimedOut => CallOutcome::TimedOut,
                    ErrorKind::Unavailable
                    | ErrorKind::Stopped
                    | ErrorKind::Rule
                    | ErrorKind::Other => CallOutcome::Error,
                };
                (outcome, error.message.clone(), String::new())
            }
        };
        let completion = of.result.as_ref().ok();
        Self {
            seat,
            model: model.into(),
            purpose: purpose.into(),
            attempt,
            outcome,
            usage: of.usage,
            cost: of.cost,
            unreported: of.unreported,
            latency_ms: of.latency_ms,
            prompt: StoredPrompt::whole(&of.sent, of.extras.clone()),
            reply,
            reasoning,
            deliberation: Vec::new(),
            served_model: of.served_model.clone(),
            fingerprint: of.fingerprint.clone(),
            stand_ins: completion.map(|reply| reply.stand_ins.clone()).unwrap_or_default(),
            off_schema: completion.is_some_and(|reply| reply.finish == Finish::OffSchema),
            halted: false,
        }
    }

    /// The cost, unless it had to be guessed. Release 0.1 stored a zero beside its guess.
    #[doc(hidden)]
    pub fn known_cost(&self) -> Option<Decimal> {
        self.cost.filter(|_| self.unreported.is_none_or(|guess| guess.cost.is_zero()))
    }

    /// Marks a complete reply as one that could not be used.
    #[doc(hidden)]
    pub fn refuse(&mut self) {
        if self.outcome == CallOutcome::Ok {
            self.outcome = CallOutcome::Invalid;
        }
    }

    /// What the model gave, as it would give it again.
    #[doc(hidden)]
    pub fn result(&self) -> Result<Completion, ModelError> {
        let failed = |kind| Err(ModelError::new(kind, &self.reply));
        let finish = match self.outcome {
            CallOutcome::Invalid if self.off_schema => Finish::OffSchema,
            CallOutcome::Ok | CallOutcome::Invalid => Finish::Complete,
            CallOutcome::CutOff => Finish::CutOff,
            CallOutcome::Declined => Finish::Declined,
            CallOutcome::Overflow => return failed(ErrorKind::Overflow),
            CallOutcome::RateLimited => return failed(ErrorKind::RateLimited),
            CallOutcome::TimedOut => return failed(ErrorKind::TimedOut),
            CallOutcome::Error => return failed(ErrorKind::Other),
        };
        Ok(Completion {
            text: self.reply.clone(),
            reasoning: self.reasoning.clone(),
            finish,
            stand_ins: self.stand_ins.clone(),
        })
    }
}
