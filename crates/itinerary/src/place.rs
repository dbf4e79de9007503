//! One place in a catalogue.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tourmeet_core::{Date, Minutes, Money, names};

use crate::Point;
use crate::{Hours, Opening};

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
    /// The price for one person. At a lodging, it is for one night.
    pub price: Option<Money>,
    /// Whether `price` is only the least that a visit costs, as in "from 20 EUR".
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub price_is_minimum: bool,
    /// The prices for classes of people, such as `child`, from the columns named `CLASS_price`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub class_prices: BTreeMap<String, Money>,
    /// How long a visit usually takes. See [`Self::usual_stay`].
    pub stay: Option<Minutes>,
    /// The usual fare to get there by public transport.
    pub fare: Option<Money>,
    /// A short description, which searches match and return.
    pub description: String,
}

impl Place {
    /// The tag of a place for lunch or dinner.
    #[doc(hidden)]
    pub const MEAL: &str = "meal";
    /// The tag of a place to sleep.
    #[doc(hidden)]
    pub const LODGING: &str = "lodging";
    /// The tag of a place such as a station or a consulate, which nobody goes to for its own sake.
    #[doc(hidden)]
    pub const PRACTICAL: &str = "practical";
    /// The tag of a place that a guidebook or an encyclopedia describes.
    #[doc(hidden)]
    pub const NOTABLE: &str = "notable";

    /// The tags, hours, price and usual stay, in one line.
    pub fn facts(&self, date: Option<Date>) -> String {
        let price = match self.price {
            None => "price unknown".into(),
            Some(price) if self.price_is_minimum => format!("at least {price}"),
            Some(price) if price.is_zero() => "free".into(),
            Some(price) => price.to_string(),
        };
        let facts = [
            (!self.tags.is_empty()).then(|| self.tags.join(", ")),
            Some(self.describe_hours(date)),
            Some(price),
            self.stay.map(|_| format!("usual stay {}", self.usual_stay())),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    /// How long a visit takes: an hour if the catalogue does not say, and never less than a minute.
    pub fn usual_stay(&self) -> Minutes {
        self.stay.map_or(USUAL_STAY, |stay| stay.max(SHORTEST_STAY))
    }

    /// The periods for which it may be open on `date`, or on each weekday if there is no date. It is
    /// none if the hours are unknown. Public holidays are those of the country that it is in.
    #[doc(hidden)]
    pub fn openings(&self, date: Option<Date>) -> Option<Vec<Opening>> {
        Some(self.hours.as_ref()?.openings(date, self.location))
    }

    /// Whether it is sure to be open throughout its [`Self::openings`].
    #[doc(hidden)]
    pub fn has_certain_hours(&self, date: Option<Date>) -> bool {
        self.hours.as_ref().is_some_and(|hours| hours.are_certain(date, self.location))
    }

    pub(crate) fn describe_hours(&self, date: Option<Date>) -> String {
        let describe = |hours: &Hours| hours.describe_at(date, self.location);
        self.hours.as_ref().map_or_else(|| "hours unknown".into(), describe)
    }

    /// Whether it has a tag, whatever the spaces and punctuation in either.
    #[doc(hidden)]
    pub fn has_tag(&self, tag: &str) -> bool {
        let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_same = |own: &String| {
            own == tag
                || (!(is_word(own) && is_word(tag)) && names::squash(own) == names::squash(tag))
        };
        self.tags.iter().any(is_same)
    }

    /// Whether it has the tag [`Self::MEAL`].
    #[doc(hidden)]
    pub fn is_meal(&self) -> bool {
        self.tags.iter().any(|tag| tag == Self::MEAL)
    }

    /// Whether a day out might include it, which is not so of a hotel or a station.
    #[doc(hidden)]
    pub fn is_for_visiting(&self) -> bool {
        !self.tags.iter().any(|tag| tag == Self::LODGING || tag == Self::PRACTICAL)
    }

    /// Its name, and then its aliases.
    #[doc(hidden)]
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }
}
