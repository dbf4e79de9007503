//! Loads scenarios and runs their meetings: the one place where the other crates are wired
//! together.

mod analysis;
mod aside;
mod batch;
mod budget;
mod config;
mod doctor;
mod document;
mod door;
mod driver;
mod estimate;
mod export;
mod fork;
mod forms;
mod generate;
mod guests;
mod human_rating;
mod inquiry;
mod load;
mod meeting;
mod moves;
mod optimum;
mod perspective;
mod plan;
mod playback;
mod preview;
mod problem;
mod record;
mod replay;
mod running_summary;
mod scenario;
mod scenario_file;
mod seating;
mod shard;
mod solving;
mod stored_setups;
mod study;
mod study_size;
mod templates;
mod versions;
mod whole_file;

pub use analysis::Analysis;
pub use batch::{Observer, RunError, RunOptions, RunSummary};
pub use config::Config;
pub use door::{Cue, Door, Refusal};
pub use estimate::Estimate;
pub use inquiry::Judging;
pub use moves::Move;
pub use plan::Plan;
pub use preview::{FirstPrompt, Preview};
pub use problem::{Problem, Problems};
pub use record::{Call, Record, Totals};
pub use replay::{Divergence, Replay};
pub use rust_decimal::Decimal;
pub use scenario::{Participant, Scenario};
pub use shard::Shard;
pub use solving::Solved;
pub use study::{Example, LoadOptions, Study};
pub use tourmeet_core::chat::{ChatRequest, Message, ModelCall, Usage};
pub use tourmeet_core::{
    Action, ActionKind, AgentKind, Ballot, Body, Breach, Currency, Date, EndReason, Findings,
    Metric, Minutes, Money, Note, Persona, Phase, Proposal, Rating, RatingSource, Role,
    SearchResult, SeatId, Speech, Tabled, TaskKind, Term, Time, Unreadable, Violation,
};
pub use tourmeet_decision::{Alternative, Decision, Issue, Outcome};
pub use tourmeet_itinerary::{Catalogue, Constraints, Itinerary, Place, Stop};
pub use tourmeet_llm::{Caps, Meter, Spent, StopReason};
pub use tourmeet_store::{
    ExperimentRow, GroupMeasures, JournalMode, Measures, MeetingRow, Merged, PersonMeasures,
    Status, Store, StoreError,
};
pub use tourmeet_subject::{Matter, Offer};

pub use generate::Conflict;
pub use tourmeet_utility::{Optimum, Solution};
// For the front ends in this workspace alone.
#[doc(hidden)]
pub use {
    doctor::Checkup,
    generate::{Author, Kind, Order, update_generated, write_generated, write_new_generated},
    perspective::Perspective,
    running_summary::RunningSummary,
    study_size::StudySize,
    tourmeet_core::{TranscriptOrder, names},
    tourmeet_store::HumanRating,
    tourmeet_utility::MOST_STEPS,
    whole_file::WholeFile,
};

/// An event of a meeting.
pub type Event = tourmeet_core::Event<Offer>;

/// The file name and text of each bundled prompt template.
#[doc(hidden)]
pub fn prompt_templates() -> &'static [(&'static str, &'static str)] {
    tourmeet_agents::Prompts::bundled()
}
