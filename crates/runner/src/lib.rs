//! Loads scenarios and runs their meetings: the one place where the other crates are wired
//! together.

mod batch;
mod config;
mod doctor;
mod document;
mod driver;
mod estimate;
mod fork;
mod load;
mod meeting;
mod plan;
mod playback;
mod preview;
mod problem;
mod record;
mod replay;
mod scenario;
mod scenario_file;
mod seating;
mod study;

pub use batch::{Observer, RunError, RunOptions, RunSummary};
pub use config::Config;
pub use doctor::Checkup;
pub use estimate::Estimate;
pub use plan::Plan;
pub use preview::{FirstPrompt, Preview};
pub use problem::{Problem, Problems};
pub use record::{Call, Record, Totals};
pub use replay::{Divergence, Replay};
pub use rust_decimal::Decimal;
pub use scenario::{Participant, Scenario};
pub use study::{LoadOptions, Study};
pub use tourmeet_core::chat::{ChatRequest, Usage};
pub use tourmeet_core::{
    Action, AgentKind, Ballot, Body, Currency, EndReason, Findings, Money, Note, Phase, Proposal,
    Role, SeatId, Tabled, TaskKind, TranscriptOrder, Violation, names,
};
pub use tourmeet_itinerary::{Constraints, Difference, Itinerary, Stop};
pub use tourmeet_llm::{Caps, Meter, StopReason};
pub use tourmeet_store::{MeetingRow, Status, Store, StoreError};

/// An event of a tour meeting.
pub type Event = tourmeet_core::Event<Itinerary>;

/// A commented scenario to start from.
pub const STARTER_TOUR: &str = include_str!("../scenarios/starter.toml");

/// The file name and text of each bundled prompt template.
pub fn prompt_templates() -> &'static [(&'static str, &'static str)] {
    tourmeet_agents::Prompts::bundled()
}
