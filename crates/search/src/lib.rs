//! Web search back ends. A new one is an entry in `backends.rs`.

mod backends;
mod pace;
mod web;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use tourmeet_core::{Search, Unreadable, names};

use backends::BACKENDS;
use pace::Pace;
use web::WebSearch;

/// Wikimedia's limits on requests a minute.
const WIKIMEDIA_WITH_CONTACT: usize = 200;
const WIKIMEDIA_WITHOUT_CONTACT: usize = 10;
const CONTACT_VARIABLE: &str = "TOURMEET_CONTACT";

/// What `web_search` uses if no back end is named. It needs no key.
pub const USUAL_BACKEND: &str = BACKENDS[0].name;

pub fn backend_names() -> Vec<&'static str> {
    BACKENDS.iter().map(|backend| backend.name).collect()
}

/// The standard spelling of a back end's name.
pub fn backend_name(typed: &str) -> Result<&'static str, Unreadable> {
    let known = backend_names();
    Ok(known[names::choose(typed, &known, "a search provider")?])
}

pub fn key_variables() -> impl Iterator<Item = &'static str> {
    BACKENDS.iter().filter_map(|backend| backend.key_variable)
}

type Variables = dyn Fn(&str) -> Option<String> + Send + Sync;

/// Finds back ends, with keys and addresses from the environment and never from a scenario.
pub struct Searches {
    variables: Arc<Variables>,
    /// Every meeting that uses one shares its limit.
    connected: Mutex<BTreeMap<&'static str, Arc<WebSearch>>>,
    wikimedia_pace: Arc<Pace>,
}

impl Searches {
    pub fn new(variables: Arc<Variables>) -> Self {
        let limit = match variables(CONTACT_VARIABLE) {
            Some(_) => WIKIMEDIA_WITH_CONTACT,
            None => WIKIMEDIA_WITHOUT_CONTACT,
        };
        let wikimedia_pace = Arc::new(Pace::new(Some(limit)));
        Self { variables, connected: Mutex::default(), wikimedia_pace }
    }

    /// What will slow this back end's searches down, if anything will.
    pub fn caveat(&self, name: &str) -> Option<String> {
        let backend = BACKENDS.iter().find(|backend| backend.name == name)?;
        (backend.is_wikimedia && (self.variables)(CONTACT_VARIABLE).is_none()).then(|| {
            format!(
                "{name} allows {WIKIMEDIA_WITHOUT_CONTACT} searches a minute, so meetings may wait; \
                 set {CONTACT_VARIABLE} to your email address for {WIKIMEDIA_WITH_CONTACT}"
            )
        })
    }

    /// Makes no request. The error says which variable to set.
    pub fn connect(&self, name: &str) -> Result<Arc<dyn Search>, String> {
        let backend = BACKENDS.iter().find(|backend| backend.name == name);
        let backend = backend.ok_or_else(|| format!("`{name}` is not a search provider"))?;
        let mut connected = self.connected.lock().unwrap_or_else(PoisonError::into_inner);
        if !connected.contains_key(name) {
            let pace = if backend.is_wikimedia {
                self.wikimedia_pace.clone()
            } else {
                Arc::new(Pace::new(None))
            };
            let search = WebSearch::new(backend, &*self.variables, pace)?;
            connected.insert(backend.name, Arc::new(search));
        }
        Ok(connected[name].clone())
    }
}
