//! Telling scenarios apart quickly.
//!
//! An id is a hash of the whole scenario, with its catalogue or its issues. The conditions of an
//! experiment share those, so here each of them is hashed only once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_decision::Decision;
use tourmeet_itinerary::{Catalogue, TravelTimes};

use crate::{Scenario, id};

/// A set of scenarios, in which two are the same if they have the same `setup_id`.
#[derive(Default)]
pub struct DistinctSetups {
    seen: BTreeSet<[Option<String>; 4]>,
    catalogues: Hashes<Catalogue>,
    travel_times: Hashes<TravelTimes>,
    decisions: Hashes<Decision>,
}

impl DistinctSetups {
    /// How many different setups have been inserted.
    pub fn count(&self) -> usize {
        self.seen.len()
    }

    /// Adds a scenario, and returns whether its setup is new.
    pub fn insert(&mut self, mut scenario: Scenario) -> bool {
        let catalogue = Arc::make_mut(&mut scenario.constraints).places.take();
        let catalogue = catalogue.map(|all| self.catalogues.of(all, |all| json!(all.places())));
        let times = Arc::make_mut(&mut scenario.constraints).travel_times.take();
        let times = times.map(|all| self.travel_times.of(all, |all| json!(all)));
        let decision = scenario.decision.take();
        let decision = decision.map(|one| self.decisions.of(one, |one| json!(one)));
        self.seen.insert([catalogue, times, decision, Some(scenario.setup_id())])
    }
}

/// The hashes of shared values, by their address. Each value is kept alive, so that no other can be
/// given its address.
struct Hashes<T>(BTreeMap<usize, (Arc<T>, String)>);

impl<T> Default for Hashes<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Hashes<T> {
    fn of(&mut self, shared: Arc<T>, to_json: fn(&T) -> Value) -> String {
        let (_, hash) = self.0.entry(Arc::as_ptr(&shared).addr()).or_insert_with(|| {
            let hash = id(&to_json(&shared));
            (shared, hash)
        });
        hash.clone()
    }
}
