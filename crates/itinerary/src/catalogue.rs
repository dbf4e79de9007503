//! Known places: what grounds the checker, answers searches, and rule-based agents plan from.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tourmeet_core::{
    BoxFuture, Currency, Date, Findings, Minutes, Money, Search, SearchResult, names,
};

use crate::{Hours, Point};

const MOST_RESULTS: usize = 5;
const MOST_WORDS: usize = 24;
const NEARBY: &[&str] =
    &["near", "nearby", "beside", "by", "next", "close", "opposite", "outside", "overlooking"];

#[expect(clippy::disallowed_types, reason = "it is only looked up, so its order never shows")]
type Index<T> = OnceLock<std::collections::HashMap<String, T>>;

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
    by_name: Index<usize>,
    #[serde(skip)]
    by_spelling: Index<Option<usize>>,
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
            self.price.map(price),
            self.stay.map(|stay| format!("usual stay {stay}")),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    pub fn usual_stay(&self) -> Minutes {
        self.stay.filter(|stay| stay.0 > 0).unwrap_or(Minutes(60))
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
        // A name as the catalogue spells it is the usual case, and much the quickest to find.
        self.named_exactly(name).or_else(|| self.named(&names::squash(name))).or_else(|| {
            let words = words(name);
            let (at, place) = self.first_mention(&words)?;
            let follows =
                |any: &[&str]| words[..at].iter().any(|word| any.contains(&word.as_str()));
            let is_free = self.places[place].price.is_none_or(Money::is_zero);
            (!(follows(NEARBY) || is_free && follows(&["in"]))).then_some(place)
        })
    }

    /// The first place that a stop's name speaks of, even if the stop is only near it.
    pub fn mentioned(&self, name: &str) -> Option<usize> {
        self.first_mention(&words(name)).map(|(_, place)| place)
    }

    /// The word at which the first name of a place starts, and the place. The longest name wins.
    fn first_mention(&self, words: &[String]) -> Option<(usize, usize)> {
        let runs =
            (0..words.len()).flat_map(|at| (at + 1..=words.len()).rev().map(move |end| at..end));
        runs.into_iter().find_map(|run| Some((run.start, self.named(&words[run].concat())?)))
    }

    fn named_exactly(&self, name: &str) -> Option<usize> {
        let entry = |place: &Place| (place.name.clone(), self.named(&names::squash(&place.name)));
        *self.by_spelling.get_or_init(|| self.places.iter().map(entry).collect()).get(name)?
    }

    fn named(&self, squashed: &str) -> Option<usize> {
        let by_name = self.by_name.get_or_init(|| {
            let places = self.places.iter().enumerate();
            places
                .flat_map(|(at, place)| place.names().map(move |n| (names::squash(n), at)))
                .collect()
        });
        by_name.get(squashed).or_else(|| by_name.get(&format!("the{squashed}"))).copied()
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

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || ",:;()/-–—、（）".contains(c));
    words.map(names::squash).filter(|word| !word.is_empty()).take(MOST_WORDS).collect()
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
