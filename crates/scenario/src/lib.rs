//! Scenarios and experiments: their types, and how they are read from files, written back and drawn
//! at random. Nothing here holds a meeting or calls a model.
//!
//! Read [`Scenario`] first, and then [`ScenarioFile`], which loads one with the readers in `load/`.
//! A reader reports a fault and goes on with a default, so that one pass finds every fault in a
//! file. [`Order`] draws scenarios from a seed.
//!
//! Test it with `cargo test -p tourmeet-scenario`. The tests need no server and no database.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod caveats;
mod conflict;
mod distinct;
mod editable_plan;
mod example;
mod file;
mod forms;
mod generate;
mod ids;
mod kind;
mod load;
mod option_sheet;
mod options;
mod own_profile;
mod plans;
mod recommender;
mod scenario;
mod solved;
mod solving;
mod starter;
mod starter_for_options;
mod templates;
mod templates_in_use;
mod write_back;

pub use conflict::Conflict;
pub use distinct::DistinctSetups;
pub use example::Example;
pub use file::ScenarioFile;
pub use forms::form_vocabulary;
pub use generate::{Order, update_generated, write_generated, write_new_generated};
pub use ids::{id, without_server};
pub use kind::Kind;
pub use load::experiment::{Design, MOST_MEETINGS};
pub use load::place_files::read_catalogue;
pub use load::questions::read_rubric;
pub use options::LoadOptions;
pub use recommender::{Baseline, Recommender};
pub use scenario::{Observed, Participant, Scenario};
pub use solved::Solved;
pub use starter::starter_for_places;
pub use starter_for_options::starter_for_options;
pub use templates::OwnTemplates;
