//! What has been read of a file so far. An experiment reads each scenario once for each condition,
//! and most of it is the same every time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use tourmeet_core::Currency;
use tourmeet_document::Identity;
use tourmeet_itinerary::{Catalogue, Constraints, TravelTimes};
use tourmeet_utility::{Profile, Space};

/// Values that are each made once. Their faults are reported when they are made, and not again.
pub(super) struct Memo<K, V>(RefCell<BTreeMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Ord, V: Clone> Memo<K, V> {
    pub(super) fn get_or(&self, key: K, make: impl FnOnce() -> V) -> V {
        self.0.borrow_mut().entry(key).or_insert_with(make).clone()
    }
}

/// What the names in a profile refer to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Vocabulary {
    /// The tags and places of the catalogue at this address; see [`catalogue_address`].
    Catalogue(Option<usize>),
    /// The options and tags of the decision that was read from these `issues`.
    Issues(Identity),
}

/// Catalogues by their path and by the currency of a bare price. One that had a fault is none.
type Catalogues = BTreeMap<(PathBuf, Currency), Option<Arc<Catalogue>>>;

#[derive(Default)]
pub(crate) struct Cache {
    pub(super) catalogues: RefCell<Catalogues>,
    /// Travel times by their path, and by the address of the catalogue whose places they name.
    pub(super) travel_times: Memo<(PathBuf, Option<usize>), Option<Arc<TravelTimes>>>,
    /// Decisions by their `issues`, and by their `constraints` as JSON.
    pub(super) decisions: Memo<(Identity, String), Arc<Space>>,
    pub(super) profiles: Memo<(Identity, Vocabulary), Profile>,
    /// Whether some place can be visited, by the catalogue, the other constraints and the vetoes.
    pub(super) can_plan: Memo<(Option<usize>, String, Vec<String>), bool>,
}

/// Tells catalogues apart without reading them. Each is kept until the whole file has been read,
/// so no two have the same address.
pub(super) fn catalogue_address(constraints: &Constraints) -> Option<usize> {
    constraints.places.as_ref().map(|catalogue| Arc::as_ptr(catalogue).addr())
}
