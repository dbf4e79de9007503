//! The built program, used as people use it.

mod context;
mod cost;
mod deadlocks;
mod decisions;
mod endpoints;
mod files;
mod forks;
mod hybrids;
mod itineraries;
mod known_failures;
mod mock;
mod models;
mod prompts;
mod providers;
mod real_replies;
mod replays;
mod resuming;
mod rule_based;
mod searching;
mod solving;
mod speakers;
mod storage;
mod wire;
mod workspace;
