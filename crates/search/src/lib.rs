//! Searches the web for a meeting's participants. A search never fails its meeting: if a service is
//! down, the findings are empty and say why.
//!
//! Read [`Searches`] first, which turns a back end's name into a `Search`, and then `web.rs`, which
//! makes one search. A new back end is an entry in `backends.rs`.
//!
//! `cargo test -p tourmeet-search` runs every back end against a mock server, and needs no key.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod backends;
pub mod client;
mod rate_limit;
mod variables;
mod web;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use tourmeet_core::{Search, Unreadable, names};

use backends::BACKENDS;
pub use rate_limit::RateLimiter;
use rate_limit::{WIKIMEDIA_WITH_CONTACT, WIKIMEDIA_WITHOUT_CONTACT};
pub use variables::{CONTACT_VARIABLE, Variables};
use web::WebSearch;

/// The back end that `web_search` uses if none is named. It needs no key.
pub const USUAL_BACKEND: &str = BACKENDS[0].name;

/// The names that a scenario's `search_provider` may have.
pub fn backend_names() -> Vec<&'static str> {
    BACKENDS.iter().map(|backend| backend.name).collect()
}

/// The standard spelling of a back end's name.
pub fn backend_name(typed: &str) -> Result<&'static str, Unreadable> {
    let known = backend_names();
    Ok(known[names::choose(typed, &known, "a search provider")?])
}

/// The environment variables that hold the back ends' keys.
pub fn key_variables() -> impl Iterator<Item = &'static str> {
    BACKENDS.iter().filter_map(|backend| backend.key_variable)
}

/// Finds back ends, with keys and addresses from the environment and never from a scenario.
pub struct Searches {
    variables: Arc<Variables>,
    /// The back ends in use. They are kept so that every meeting that uses one shares its limits.
    connected: Mutex<BTreeMap<&'static str, Arc<WebSearch>>>,
    wikimedia_limiter: Arc<RateLimiter>,
}

impl Searches {
    /// `variables` looks up an environment variable.
    pub fn new(variables: Arc<Variables>) -> Self {
        let wikimedia_limiter = Arc::new(RateLimiter::for_wikimedia(&*variables));
        Self { variables, connected: Mutex::default(), wikimedia_limiter }
    }

    /// A warning for the user, if a low rate limit will slow this back end's searches down.
    pub fn caveat(&self, name: &str) -> Option<String> {
        let backend = BACKENDS.iter().find(|backend| backend.name == name)?;
        (backend.is_wikimedia && (self.variables)(CONTACT_VARIABLE).is_none()).then(|| {
            format!(
                "{name} allows {WIKIMEDIA_WITHOUT_CONTACT} searches a minute, so meetings may wait; \
                 set {CONTACT_VARIABLE} to your email address for {WIKIMEDIA_WITH_CONTACT}"
            )
        })
    }

    /// Returns the back end called `name`. This makes no request. If a key or an address is
    /// missing, the error says which variable to set.
    pub fn connect(&self, name: &str) -> Result<Arc<dyn Search>, String> {
        let backend = BACKENDS.iter().find(|backend| backend.name == name);
        let backend = backend.ok_or_else(|| format!("`{name}` is not a search provider"))?;
        let mut connected = self.connected.lock().unwrap_or_else(PoisonError::into_inner);
        if !connected.contains_key(name) {
            let limiter = if backend.is_wikimedia {
                self.wikimedia_limiter.clone()
            } else {
                Arc::new(RateLimiter::new(None))
            };
            let search = WebSearch::new(backend, &*self.variables, limiter)?;
            connected.insert(backend.name, Arc::new(search));
        }
        Ok(connected[name].clone())
    }
}
