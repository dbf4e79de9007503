//! A mock model server and a reader of databases, for the tests of other crates. No program depends
//! on it.
//!
//! Read [`mock::Server`] first. It answers with a [`mock::Step`] in each provider's wire format,
//! and refuses what that provider is known to refuse. [`wire`] reads the requests that it received.
//!
//! It has no tests of its own. `cargo test -p tourmeet-llm` runs it against every adapter.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

#[cfg(feature = "database")]
pub mod database;
pub mod mock;
pub mod scenarios;
pub mod wire;
