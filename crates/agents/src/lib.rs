//! The participants whom a language model plays, and the models that judge and write scenarios.
//!
//! Read [`ModelSeat`] first. It implements [`tourmeet_core::Seat`]: it is given a request and its
//! view of the meeting, and it makes one reply. It keeps no state, so a meeting can resume from its
//! log. What differs between tours and decisions is behind [`Subject`].
//!
//! `cargo test -p tourmeet-agents` tests the reading of replies. The tests that need a scenario file
//! or a mock model server, including the snapshots of prompts, run with
//! `cargo test -p tourmeet-runner --test seats`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod model;

pub use model::{
    Brief, Briefing, Choice, DRAFT_PURPOSE, Deliberation, DraftSeat, JudgeSeat, ModelSeat,
    ModelSettings, Patience, ProfileFacts, Prompts, ProposalRequest, Pseudonyms, SeatModels,
    Subject, Tour, Wording, Writer, check_model, check_system_prompt, profile_facts,
};
