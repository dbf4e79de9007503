//! How seats behave in whole meetings: the prompts that models are sent, the overrides of hybrid
//! seats, and the bargaining of rule-based ones. These tests belong to `tourmeet-agents`, but they
//! are here because they start from scenario files.

mod auditions;
mod decisions;
mod deliberating;
mod drawn_trips;
mod hybrids;
#[path = "../shared/options.rs"]
mod options;
mod prompts;
mod support;
mod tours;
mod trips;
