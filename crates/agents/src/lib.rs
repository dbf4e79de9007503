//! The participants of a meeting, and its mediator.
//!
//! Each kind of participant implements [`tourmeet_core::Seat`]: it is given a request and its view
//! of the meeting, and it makes one reply. Read [`RuleSeat`] first, which follows a profile by
//! rule. [`ModelSeat`] has a language model play a persona, and [`HybridSeat`] checks a model's
//! replies against a profile. No seat keeps state of its own, so a meeting can resume from its log.
//! What differs between tours and decisions is behind [`Subject`] for models, and behind the
//! private `Bargainer` trait for rule-based seats.
//!
//! Test it with `cargo test -p tourmeet-agents`, which holds meetings in memory. The tests that need
//! a scenario file or a mock model server, including the snapshots of prompts, run with
//! `cargo test -p tourmeet-runner --test seats`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod approval;
mod hybrid;
mod ledger;
mod mediator;
mod model;
mod rules;

pub use hybrid::HybridSeat;
pub use mediator::RuleMediator;
pub use model::{
    Brief, Briefing, Choice, DRAFT_PURPOSE, Deliberation, DraftSeat, JudgeSeat, ModelSeat,
    ModelSettings, Patience, ProfileFacts, Prompts, ProposalRequest, SeatModels, Subject, Tour,
    Writer, check_model, check_system_prompt, profile_facts,
};
pub use rules::RuleSeat;
