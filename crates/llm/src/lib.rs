//! Calls language models over HTTP, in each provider's wire format, and keeps those calls within a
//! server's rate limits and the user's spending caps. It makes one request at a time for its
//! caller, and knows nothing of meetings.
//!
//! Read [`Models`] first: it turns a model's name into a `ChatModel`. Then read `http_model.rs`,
//! which makes one call, and [`Meter`], which counts what a run spends. A new provider is an entry
//! in `providers.rs`, and also a file in `adapters/` if its API is new.
//!
//! `cargo test -p tourmeet-llm` runs every wire format against a mock server, and needs no key.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod adapters;
mod body;
mod concurrency;
mod counting;
mod endpoint;
mod extras;
mod failure;
mod http;
mod http_model;
mod meter;
mod models;
mod prices;
mod providers;
mod retry_hints;
mod schema;
mod secrets;
mod settings;
mod stream;
mod variables;

pub use extras::Extras;
pub use meter::{Caps, Meter, SharedSpending, Spent, StopReason};
pub use models::{ModelName, Models};
pub use prices::{BUNDLED_PRICES, Price};
pub use providers::{key_variables, provider_names};
pub use settings::{EndpointSettings, JsonMode};
