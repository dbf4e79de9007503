//! Answers a participant's search from the catalogue, with no network.

use tourmeet_core::{BoxFuture, Findings, Search, SearchResult, names};

use crate::catalogue::Catalogue;
use crate::place::Place;

const MOST_RESULTS: usize = 5;

impl Catalogue {
    /// The places that best match a query. Rare words, and names and tags, count for most.
    pub fn matching(&self, query: &str) -> Vec<&Place> {
        let mut ranked: Vec<(f64, &Place)> =
            self.match_scores(query).into_iter().zip(self.places()).collect();
        ranked.retain(|(score, _)| *score > 0.0);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(MOST_RESULTS).map(|(_, place)| place).collect()
    }

    /// How well each place matches a query.
    pub(crate) fn match_scores(&self, query: &str) -> Vec<f64> {
        let words_of = |place: &Place| {
            let headline = place.names().chain(&place.tags).flat_map(|text| stems(text));
            [headline.collect(), stems(&place.description)]
        };
        let texts = self.search_words.get_or_init(|| self.places().iter().map(words_of).collect());
        let mut scores = vec![0.0; texts.len()];
        for word in stems(&names::shorten(query, 400)) {
            let weight = |[headline, description]: &[Vec<String>; 2]| {
                if headline.contains(&word) { 2.0 } else { f64::from(description.contains(&word)) }
            };
            let places_with_word = texts.iter().filter(|text| weight(text) > 0.0).count().max(1);
            for (score, text) in scores.iter_mut().zip(texts) {
                *score += weight(text) / (places_with_word as f64).sqrt();
            }
        }
        scores
    }
}

/// The words of `text` without accents or plural endings. Filler words such as "the" are left out.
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
