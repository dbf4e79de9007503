//! Adapters for model servers, and what keeps calls to them safe: limits, prices and caps.
//!
//! A new provider is an entry in `providers.rs`, and a file in `adapters/` if its API is new.

mod adapters;
mod endpoint;
mod failure;
mod gate;
mod hints;
mod http;
mod meter;
mod models;
mod prices;
mod providers;

pub use endpoint::{EndpointSettings, JsonMode};
pub use meter::{Caps, Meter, Spent, StopReason};
pub use models::{ModelName, Models};
pub use prices::{BUNDLED_PRICES, Price};
pub use providers::{key_variables, provider_names};
