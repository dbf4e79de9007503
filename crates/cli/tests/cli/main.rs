//! The built program, used as people use it.

mod files;
mod itineraries;
mod mock;
mod models;
mod prompts;
mod providers;
mod real_replies;
mod rule_based;
mod storage;
mod workspace;
