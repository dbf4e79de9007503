//! Plans, runs, resumes, replays and forks meetings. This is the public library of tourmeet, and
//! the one place where the other crates are wired together.
//!
//! Read [`Study`] first, which loads a file of scenarios. It gives a [`Plan`], the list of meetings
//! to hold, and [`Plan::run`] holds them and stores each one. A stored meeting is read back as a
//! [`Record`]. The loop that serves one meeting is in `driver.rs`.
//!
//! Runs are logged with the `tracing` crate, in spans named `run`, `meeting`, `turn` and `call`.
//! Nothing is written unless the program installs a subscriber.
//!
//! Test it with `cargo test -p tourmeet-runner`. The tests use a mock model server and real SQLite
//! files, so they need no key.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod audition;
mod author;
mod bundle;
mod cpu_permit;
mod doctor;
mod driver;
mod error;
mod guests;
mod human_rating;
mod judging;
mod logging;
mod observer;
mod perspective;
mod plan;
mod playback;
mod recommender;
mod record;
mod replay;
pub mod rules;
mod run;
mod running_summary;
mod seating;
mod study;
mod totals;
mod versions;

pub use error::RunError;
pub use guests::{Cue, Door, Move, Refusal};
pub use judging::Judging;
pub use observer::{Observer, PartialSpeech};
pub use plan::{Estimate, FirstPrompt, Plan, Preview, Shard};
pub use record::{Call, Record};
pub use replay::{Divergence, Replay};
pub use run::{RunOptions, RunSummary};
pub use rust_decimal::Decimal;
pub use study::Study;
pub use totals::Totals;
pub use tourmeet_config::Config;
pub use tourmeet_core::chat::{ChatRequest, Message, ModelCall, Usage};
pub use tourmeet_core::{
    Action, ActionKind, AgentKind, AnswerValue, Asked, Ballot, Body, Breach, Currency, Date,
    EndReason, Findings, GroupMeasures, Measures, Metric, Minutes, Money, Note, PersonMeasures,
    Persona, Phase, Proposal, Rating, RatingSource, Role, SearchResult, SeatId, Speech, Tabled,
    TaskKind, Term, Time, Unreadable, Violation,
};
pub use tourmeet_decision::{Alternative, Decision, Issue, Outcome};
pub use tourmeet_document::{Problem, Problems};
pub use tourmeet_itinerary::{Catalogue, Constraints, Itinerary, Place, Stop};
pub use tourmeet_llm::{Caps, Meter, Spent, StopReason};
pub use tourmeet_measures::Analysis;
pub use tourmeet_scenario::{Conflict, Example, LoadOptions, Participant, Scenario, Solved};
pub use tourmeet_store::{
    ExperimentRow, JournalMode, MeetingRow, Merged, Status, Store, StoreError,
};
pub use tourmeet_subject::{Matter, Offer};
pub use tourmeet_utility::{Optimum, Solution};
// These are for the front ends in this workspace, and are not part of the released API.
#[doc(hidden)]
pub use {
    audition::{Audition, AuditionError, Mark, Marks},
    author::Author,
    bundle::write_bundle,
    doctor::{Checkup, doctor},
    guests::Verb,
    human_rating::admit_rating,
    perspective::Perspective,
    running_summary::RunningSummary,
    study::StudySize,
    tourmeet_audition::Part,
    tourmeet_core::{Argument, Fault, TranscriptOrder, names},
    tourmeet_decision::Attribute,
    tourmeet_document::{WholeFile, read_table},
    tourmeet_scenario::{
        Kind, Order, form_vocabulary, read_catalogue, starter_for_options, starter_for_places,
        update_generated, write_generated, write_new_generated,
    },
    tourmeet_store::{HumanRating, Overview, Sibling},
    tourmeet_subject::ByKind,
    tourmeet_utility::{BestTour, BestTours, MOST_STEPS, Sensitivity, cared_for},
};

/// An event of a meeting.
pub type Event = tourmeet_core::Event<Offer>;

/// The file name and text of each bundled prompt template.
#[doc(hidden)]
pub fn prompt_templates() -> &'static [(&'static str, &'static str)] {
    tourmeet_agents::Prompts::bundled()
}
