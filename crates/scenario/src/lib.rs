//! Scenarios and experiments: their types, and how they are read from files, written back and drawn
//! at random. Nothing here holds a meeting or calls a model.
//!
//! Read [`Scenario`] first, and then [`ScenarioFile`], which loads one with the readers in `load/`.

mod caveats;
mod distinct;
mod example;
mod file;
mod forms;
mod generate;
mod load;
mod options;
mod plans;
mod scenario;
mod solving;
mod templates;
mod write_back;

pub use distinct::DistinctSetups;
pub use example::Example;
pub use file::ScenarioFile;
pub use forms::form_vocabulary;
pub use generate::{Conflict, Kind, Order, update_generated, write_generated, write_new_generated};
pub use load::experiment::{Design, MOST_MEETINGS};
pub use options::LoadOptions;
pub use scenario::{Participant, Scenario, id, without_server};
pub use solving::Solved;
pub use templates::OwnTemplates;
