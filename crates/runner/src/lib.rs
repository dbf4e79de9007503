//! Loads scenarios and runs their meetings: the one place where the other crates are wired
//! together.

mod batch;
mod document;
mod driver;
mod load;
mod meeting;
mod problem;
mod record;
mod scenario;
mod seating;
mod study;

pub use batch::{Observer, RunOptions, RunSummary};
pub use problem::{Problem, Problems};
pub use record::Record;
pub use scenario::{Participant, Scenario};
pub use study::{LoadOptions, Study};
pub use tourmeet_core::chat::Usage;
pub use tourmeet_core::{
    Action, AgentKind, Ballot, Body, EndReason, Findings, Money, Phase, Proposal, Role, SeatId,
    Tabled, TaskKind, TranscriptOrder, Violation, names,
};
pub use tourmeet_itinerary::{Constraints, Difference, Itinerary, Stop};
pub use tourmeet_llm::Models;
pub use tourmeet_store::{MeetingRow, Status, Store, StoreError};

/// An event of a tour meeting.
pub type Event = tourmeet_core::Event<Itinerary>;

/// A commented scenario to start from.
pub const STARTER_TOUR: &str = include_str!("../scenarios/starter.toml");

/// The file name and text of each bundled prompt template.
pub fn prompt_templates() -> &'static [(&'static str, &'static str)] {
    tourmeet_agents::Prompts::bundled()
}
