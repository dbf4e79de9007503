//! One place in a catalogue.

use serde::{Deserialize, Serialize};
use tourmeet_core::{Date, Minutes, Money};

use crate::hours::Hours;
use crate::travel::Point;

/// The stay at a place for which the catalogue gives none.
const USUAL_STAY: Minutes = Minutes(60);
/// The shortest visit. A stay of zero would make a stop a meeting point, whose hours and price are
/// not checked.
pub(crate) const SHORTEST_STAY: Minutes = Minutes(1);

/// A place in a catalogue. Only the name is required, and a plan is not checked against a fact that
/// is missing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The name that prompts and reports use.
    pub name: String,
    /// Other names by which a stop may refer to it.
    pub aliases: Vec<String>,
    /// Its tags, in lower case. The first is the kind of place.
    pub tags: Vec<String>,
    /// Its coordinates, against which travel times are checked.
    pub location: Option<Point>,
    /// When it is open.
    pub hours: Option<Hours>,
    /// The price for one person.
    pub price: Option<Money>,
    /// How long a visit usually takes. See [`Self::usual_stay`].
    pub stay: Option<Minutes>,
    /// The usual fare to get there by public transport.
    pub fare: Option<Money>,
    /// A short description, which searches match and return.
    pub description: String,
}

impl Place {
    /// The tags, hours, price and usual stay, in one line.
    pub fn facts(&self, date: Option<Date>) -> String {
        let price = |price: Money| if price.is_zero() { "free".into() } else { price.to_string() };
        let facts = [
            (!self.tags.is_empty()).then(|| self.tags.join(", ")),
            self.hours.as_ref().map(|hours| hours.describe(date)),
            Some(self.price.map_or("price unknown".into(), price)),
            self.stay.map(|_| format!("usual stay {}", self.usual_stay())),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    /// How long a visit takes: an hour if the catalogue does not say, and never less than a minute.
    pub fn usual_stay(&self) -> Minutes {
        self.stay.map_or(USUAL_STAY, |stay| stay.max(SHORTEST_STAY))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }
}
