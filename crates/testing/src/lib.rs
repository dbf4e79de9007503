//! A mock model server for the tests of other crates. No program depends on it.
//!
//! Read [`mock::Server`] first. It answers in each provider's wire format, and refuses what that
//! provider is known to refuse. [`wire`] takes the requests that it got apart.

pub mod mock;
pub mod wire;
