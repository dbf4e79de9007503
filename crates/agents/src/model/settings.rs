//! How one participant's model is run.

use serde::{Deserialize, Serialize};
use tourmeet_core::chat::{ReasoningEffort, Sampling};
use tourmeet_core::{Seed, named_enum};

named_enum! {
    /// What is kept of a history that outgrows the context.
    pub enum ContextMode: "a context mode" {
        AutoCompact = "auto_compact",
        Truncate = "truncate",
        FixedTurns = "fixed_turns",
        None = "none",
    }
}

named_enum! {
    /// Whether a prompt starts with its persona, or with what all seats share.
    pub enum PromptLayout: "a prompt layout" {
        PerSpeaker = "per_speaker",
        Shared = "shared",
    }
}

/// The fields are named as in a scenario file.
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
    pub prompt_layout: PromptLayout,
    pub context_mode: ContextMode,
    pub auto_compact_threshold: f64,
    pub auto_compact_target: f64,
    pub compact_recent_ratio: f64,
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
            prompt_layout: PromptLayout::PerSpeaker,
            context_mode: ContextMode::AutoCompact,
            auto_compact_threshold: 0.8,
            auto_compact_target: 0.5,
            compact_recent_ratio: 0.7,
            fixed_turns_count: 10,
        }
    }
}

impl ModelSettings {
    /// For each key that takes one of a few names, those names.
    pub fn choices() -> serde_json::Value {
        serde_json::json!({
            "context_mode": ContextMode::ALL,
            "prompt_layout": PromptLayout::ALL,
            "reasoning_effort": ReasoningEffort::ALL,
        })
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.prompt_layout == PromptLayout::Shared
    }

    /// What marks the summaries that this seat reads and writes.
    pub(crate) fn shared_at(&self) -> Option<u32> {
        self.is_shared().then_some(self.max_context_length)
    }

    pub(crate) fn sampling(&self, seed: Seed) -> Sampling {
        Sampling {
            max_tokens: self.output_cap(),
            seed: Some(seed.for_provider()),
            temperature: self.temperature,
            context_length: Some(self.max_context_length),
            reasoning_effort: self.reasoning_effort,
        }
    }

    /// Always capped, with room for reasoning. A generous `max_tokens` is rarely spent, so it never
    /// takes over half of the context.
    pub(crate) fn output_cap(&self) -> u32 {
        self.max_tokens
            .unwrap_or((self.max_context_length / 4).min(8_192))
            .min(self.max_context_length / 2)
    }

    pub fn room_for_prompt(&self) -> u32 {
        self.max_context_length - self.output_cap()
    }
}
