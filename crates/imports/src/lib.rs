//! Makes scenarios from other people's data: [`casino()`] from the CaSiNo corpus, [`ratings()`] from a
//! survey, and [`genius()`] from a domain of the negotiation competitions.
//!
//! Each returns an [`Imported`], whose scenarios are the keys of a scenario file. Nothing here loads those
//! or holds a meeting.
//!
//! Test it with `cargo test -p tourmeet-imports`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod casino;
mod genius;
mod ratings;
mod xml;

pub use casino::casino;
pub use genius::genius;
pub use ratings::ratings;

/// What an import gives.
#[derive(Debug, Default)]
pub struct Imported {
    /// The keys of each scenario.
    pub scenarios: Vec<serde_json::Value>,
    /// What was left out or assumed, as sentences.
    pub notes: Vec<String>,
}
