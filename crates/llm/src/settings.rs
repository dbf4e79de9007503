//! What the user's config can say about an endpoint.

use std::time::Duration;

use tourmeet_core::named_enum;

use crate::extras::Extras;

named_enum! {
    /// How a server is told the form of the reply.
    pub enum JsonMode: "a way to ask for JSON" {
        /// The schema goes in the request's own field for it, so that the server can enforce it.
        Schema = "schema",
        /// The schema is written at the end of the prompt, for a server that refuses that field.
        Prompt = "prompt",
    }
}

/// What the user's config says of one endpoint.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EndpointSettings {
    /// The provider whose API it speaks. An endpoint with a provider's name need not say.
    pub provider: Option<String>,
    /// The base URL. For an endpoint with a provider's name, that provider's variable overrides it.
    pub url: Option<String>,
    /// The environment variable that holds its key.
    pub key_variable: Option<String>,
    /// How the server is told the form of the reply.
    pub json: JsonMode,
    /// The most requests at once. Without it, the provider's usual limit applies.
    pub max_concurrency: Option<u32>,
    /// How long one call may take.
    pub timeout: Duration,
    /// How many times a call is made again after a transient fault.
    pub max_retries: u32,
    /// The wait before the first retry. It doubles for each one after that.
    pub retry_wait: Duration,
    /// Whether a reply that someone is watching may be asked for as a stream.
    pub may_stream: bool,
    /// What to add to each request, and what to leave out.
    pub extras: Extras,
}

impl Default for EndpointSettings {
    fn default() -> Self {
        Self {
            provider: None,
            url: None,
            key_variable: None,
            json: JsonMode::Schema,
            max_concurrency: None,
            timeout: Duration::from_secs(600),
            max_retries: 8,
            retry_wait: Duration::from_millis(500),
            may_stream: true,
            extras: Extras::default(),
        }
    }
}
