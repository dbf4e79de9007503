//! The library, used as a program uses it: with real SQLite files and a mock model server.

mod authoring;
mod conditions;
mod designs;
mod experiments;
mod fixture;
mod forks;
mod judging;
mod locked_database;
mod observed;
#[path = "../shared/options.rs"]
mod options;
mod questions;
mod recommenders;
mod released_ids;
mod replays;
mod scenarios;
mod templates;
mod versions;
