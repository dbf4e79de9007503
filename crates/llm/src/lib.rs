//! Adapters for model servers, and what keeps calls to them safe: limits, prices and caps.
//!
//! Read [`Models`] first, which turns a model's name into a `ChatModel`, and then `http_model.rs`,
//! which makes one call. The tests in `tests/llm/` run each wire format against a mock server.
//!
//! A new provider is an entry in `providers.rs`, and a file in `adapters/` if its API is new.

mod adapters;
mod body;
mod counting;
mod endpoint;
mod extras;
mod failure;
mod gate;
mod hints;
mod http;
mod http_model;
mod meter;
mod models;
mod prices;
mod providers;
mod schema;
mod secrets;

pub use endpoint::{EndpointSettings, JsonMode};
pub use extras::Extras;
pub use meter::{Caps, Meter, SharedSpending, Spent, StopReason};
pub use models::{ModelName, Models};
pub use prices::{BUNDLED_PRICES, Price};
pub use providers::{key_variables, provider_names};
