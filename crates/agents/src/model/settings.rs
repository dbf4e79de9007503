//! How one participant's model is run.

use serde::{Deserialize, Serialize};
use tourmeet_core::chat::ReasoningEffort;
use tourmeet_core::named_enum;

named_enum! {
    /// What is kept of a history that outgrows the context.
    pub enum ContextMode: "a context mode" {
        Truncate = "truncate",
        FixedTurns = "fixed_turns",
        None = "none",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ModelSettings {
    pub temperature: Option<f64>,
    pub max_tokens: Option<u32>,
    pub max_context_length: u32,
    /// In characters. Every model is asked to keep to it; local servers enforce it.
    pub max_message_length: u32,
    /// In a plan; asked and enforced likewise.
    pub max_stops: u32,
    pub reasoning_effort: Option<ReasoningEffort>,
    pub system_prompt: Option<String>,
    pub context_mode: ContextMode,
    pub fixed_turns_count: u32,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            temperature: None,
            max_tokens: None,
            max_context_length: 32_768,
            max_message_length: 600,
            max_stops: 10,
            reasoning_effort: None,
            system_prompt: None,
            context_mode: ContextMode::Truncate,
            fixed_turns_count: 10,
        }
    }
}

impl ModelSettings {
    /// Always capped, with room for reasoning.
    pub(crate) fn output_cap(&self) -> u32 {
        self.max_tokens.unwrap_or((self.max_context_length / 4).min(8_192))
    }

    /// A generous `max_tokens` is rarely spent, so it never takes over half of the context.
    pub(crate) fn room_for_prompt(&self) -> u32 {
        self.max_context_length - self.output_cap().min(self.max_context_length / 2)
    }
}
