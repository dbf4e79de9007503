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

named_enum! {
    /// Whether a seat weighs a plan in private before it acts.
    #[derive(Default)]
    pub enum Deliberation: "a kind of deliberation" {
        /// It first notes what the plan has and lacks for it. No other seat hears that.
        #[default]
        Private = "private",
        /// It acts at once, as in the paper.
        None = "none",
    }
}

impl Deliberation {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// How one participant's model is run. The fields are named as in a scenario file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ModelSettings {
    /// The sampling temperature, or none to leave it to the provider.
    pub temperature: Option<f64>,
    /// The most tokens in a reply, including reasoning. By default it follows from the context
    /// length.
    pub max_tokens: Option<u32>,
    /// The most tokens in a prompt and its reply together.
    pub max_context_length: u32,
    /// The most characters in a message. Every model is asked to keep to it, and local servers
    /// enforce it.
    pub max_message_length: u32,
    /// The most stops in a plan. It is asked for and enforced in the same way.
    pub max_stops: u32,
    /// How hard a reasoning model should think, or none to leave it to the provider.
    pub reasoning_effort: Option<ReasoningEffort>,
    /// The participant's own system prompt, which may have `{placeholders}`.
    pub system_prompt: Option<String>,
    /// Whether a prompt starts with the persona, or with what all seats share.
    pub prompt_layout: PromptLayout,
    /// What is kept of a history that outgrows the context.
    pub context_mode: ContextMode,
    /// The share of the context at which the older turns are summarised.
    pub auto_compact_threshold: f64,
    /// The share of the context that a prompt should fill after a summary.
    pub auto_compact_target: f64,
    /// The share of the history's space that recent turns keep after a summary.
    pub compact_recent_ratio: f64,
    /// How many turns the `fixed_turns` mode keeps.
    pub fixed_turns_count: u32,
    /// Whether the seat weighs a plan in private before it acts.
    #[serde(skip_serializing_if = "Deliberation::is_default")]
    pub deliberation: Deliberation,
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
            deliberation: Deliberation::default(),
        }
    }
}

impl ModelSettings {
    /// For each key that takes one of a few names, those names.
    pub fn choices() -> serde_json::Value {
        serde_json::json!({
            "context_mode": ContextMode::ALL,
            "deliberation": Deliberation::ALL,
            "prompt_layout": PromptLayout::ALL,
            "reasoning_effort": ReasoningEffort::ALL,
        })
    }

    pub(crate) fn deliberates(&self) -> bool {
        self.deliberation == Deliberation::Private
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.prompt_layout == PromptLayout::Shared
    }

    /// Identifies the summaries that this seat reads and writes. Under the shared layout, seats
    /// with the same context length share them. Otherwise it is none, and they are the seat's own.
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

    /// The most tokens in a reply. The default leaves room for reasoning. A generous `max_tokens`
    /// is rarely spent, so the cap is never more than half of the context.
    pub(crate) fn output_cap(&self) -> u32 {
        self.max_tokens
            .unwrap_or((self.max_context_length / 4).min(8_192))
            .min(self.max_context_length / 2)
    }

    /// The tokens that are left for a prompt, once those for the reply are set aside.
    pub fn room_for_prompt(&self) -> u32 {
        self.max_context_length - self.output_cap()
    }
}
