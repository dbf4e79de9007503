//! Known places: what grounds the checker, answers searches, and rule-based agents plan from.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tourmeet_core::{
    BoxFuture, Currency, Date, Findings, Minutes, Money, Search, SearchResult, names,
};

use crate::mentions::{NameIndex, NearMissIndex, Relation};
use crate::{Hours, Point};

const MOST_RESULTS: usize = 5;
/// The stay at a place for which the catalogue gives none.
const USUAL_STAY: Minutes = Minutes(60);
/// A stay of zero would make a stop a meeting point, whose hours and price are not checked.
pub(crate) const SHORTEST_STAY: Minutes = Minutes(1);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Catalogue {
    /// Where the data came from, as the file says above its header.
    pub note: String,
    places: Vec<Place>,
    /// About its file's unknown headings, if they may have been meant for known ones.
    #[doc(hidden)]
    #[serde(skip)]
    pub notices: Vec<String>,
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

/// Only the name is needed; what is not known is not checked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    pub name: String,
    pub aliases: Vec<String>,
    /// In lower case. The first is the place's kind.
    pub tags: Vec<String>,
    pub location: Option<Point>,
    pub hours: Option<Hours>,
    pub price: Option<Money>,
    pub stay: Option<Minutes>,
    /// The usual fare to get there by public transport.
    pub fare: Option<Money>,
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

    pub fn usual_stay(&self) -> Minutes {
        self.stay.map_or(USUAL_STAY, |stay| stay.max(SHORTEST_STAY))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }
}

impl Catalogue {
    pub(crate) fn new(note: String, places: Vec<Place>, notices: Vec<String>) -> Self {
        Self { note, places, notices, ..Self::default() }
    }

    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The place that a stop's name means, as in "Lunch at the Time Out Market (Cais do Sodré)".
    pub fn find(&self, name: &str) -> Option<&Place> {
        self.position(name).map(|index| &self.places[index])
    }

    /// Where [`Self::find`]'s place is in [`Self::places`]. "Lunch near the tower" is not the
    /// tower, and "Lunch in Alfama" is not that district.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names().named(name).or_else(|| {
            let mut mentions = self.names().mentions(name).into_iter();
            mentions.find(|mention| mention.relation == Relation::At).map(|mention| mention.place)
        })
    }

    /// The first place that a stop's name speaks of, even if the stop is only near it.
    pub fn mentioned(&self, name: &str) -> Option<usize> {
        self.names().mentions(name).first().map(|mention| mention.place)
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

    /// The places that best match a query. Rare words, and names and tags, count for most.
    pub fn matching(&self, query: &str) -> Vec<&Place> {
        let texts: Vec<[Vec<String>; 2]> = (self.places.iter())
            .map(|place| {
                let headline = place.names().chain(&place.tags).flat_map(|text| stems(text));
                [headline.collect(), stems(&place.description)]
            })
            .collect();
        let mut scores = vec![0.0; texts.len()];
        for word in stems(&names::shorten(query, 400)) {
            let weight = |[headline, description]: &[Vec<String>; 2]| {
                if headline.contains(&word) { 2.0 } else { f64::from(description.contains(&word)) }
            };
            let holders = texts.iter().filter(|text| weight(text) > 0.0).count().max(1);
            for (score, text) in scores.iter_mut().zip(&texts) {
                *score += weight(text) / (holders as f64).sqrt();
            }
        }
        let mut ranked: Vec<(f64, &Place)> = scores.into_iter().zip(&self.places).collect();
        ranked.retain(|(score, _)| *score > 0.0);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(MOST_RESULTS).map(|(_, place)| place).collect()
    }
}

/// Words without accents or plural endings, less the ones that say nothing.
fn stems(text: &str) -> Vec<String> {
    let fillers =
        ["a", "an", "and", "at", "de", "for", "in", "is", "of", "on", "the", "to", "with"];
    (text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()))
        .map(names::squash)
        .filter(|word| !word.is_empty() && !fillers.contains(&word.as_str()))
        .map(|word| word.trim_end_matches('s').trim_end_matches('e').to_owned())
        .collect()
}

impl Search for Catalogue {
    fn search<'a>(&'a self, query: &'a str) -> BoxFuture<'a, Findings> {
        let result = |place: &Place| SearchResult {
            title: place.name.clone(),
            text: format!("{} ({})", place.description, place.facts(None)).trim().to_owned(),
            source: "catalogue".into(),
        };
        let results = self.matching(query).into_iter().map(result).collect();
        Box::pin(std::future::ready(Findings { results, outage: None }))
    }
}
