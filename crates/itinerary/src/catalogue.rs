//! The known places of a city, and how a stop's name is matched to one.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use tourmeet_core::Currency;

use crate::mentions::{NameIndex, NearMissIndex, Relation};
use crate::place::Place;

/// A list of known places. Plans are checked against it, searches are answered from it, and
/// rule-based agents plan from it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Catalogue {
    /// Where the data came from, as the file says above its header.
    pub note: String,
    places: Vec<Place>,
    /// Warnings about its file, such as an unknown heading that may be a misspelling of a known
    /// one.
    #[doc(hidden)]
    #[serde(skip)]
    pub notices: Vec<String>,
    /// What the first release read from the same file, if it knew fewer of its headings.
    #[doc(hidden)]
    #[serde(skip)]
    pub original_reading: Option<Arc<Catalogue>>,
    #[serde(skip)]
    pub(crate) search_words: OnceLock<Vec<[Vec<String>; 2]>>,
    #[serde(skip)]
    names: OnceLock<NameIndex>,
    #[serde(skip)]
    near_misses: OnceLock<NearMissIndex>,
}

impl PartialEq for Catalogue {
    fn eq(&self, other: &Self) -> bool {
        (&self.note, &self.places) == (&other.note, &other.places)
    }
}

impl Catalogue {
    pub(crate) fn new(note: String, places: Vec<Place>, notices: Vec<String>) -> Self {
        Self { note, places, notices, ..Self::default() }
    }

    /// The places, in the order of the file.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The place that a stop's name means, as in "Lunch at the Time Out Market (Cais do Sodré)".
    pub fn find(&self, name: &str) -> Option<&Place> {
        self.position(name).map(|index| &self.places[index])
    }

    /// The index in [`Self::places`] of the place that [`Self::find`] returns. A stop that is only
    /// near or inside a place has none: "Lunch near the tower" is not the tower, and "Lunch in
    /// Alfama" is not that district.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names().named(name).or_else(|| {
            let mut mentions = self.names().mentions(name).into_iter();
            mentions.find(|mention| mention.relation == Relation::At).map(|mention| mention.place)
        })
    }

    /// The index of the first place that a stop's name mentions, even if the stop is only near it.
    pub fn mentioned(&self, name: &str) -> Option<usize> {
        self.names().mentions(name).first().map(|mention| mention.place)
    }

    /// The index of each place that some words mention.
    #[doc(hidden)]
    pub fn all_mentioned(&self, words: &str) -> Vec<usize> {
        self.names().mentions(words).iter().map(|mention| mention.place).collect()
    }

    pub(crate) fn names(&self) -> &NameIndex {
        self.names.get_or_init(|| NameIndex::new(&self.places))
    }

    pub(crate) fn near_misses(&self) -> &NearMissIndex {
        self.near_misses.get_or_init(|| NearMissIndex::new(&self.places))
    }

    /// The currencies of its prices and fares, in order of appearance.
    pub fn currencies(&self) -> Vec<Currency> {
        let mut found = Vec::new();
        let amounts = self.places.iter().flat_map(|place| [place.price, place.fare]).flatten();
        for amount in amounts.filter(|amount| !amount.is_zero()) {
            if !found.contains(&amount.currency) {
                found.push(amount.currency);
            }
        }
        found
    }
}
