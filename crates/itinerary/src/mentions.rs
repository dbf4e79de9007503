//! Finding the places of a catalogue in free text, such as the name of a stop.
//!
//! Where a wording could mean either a visit or somewhere nearby, it is read as a visit. A plan
//! that is wrongly refused can be reworded, but one that wrongly passes may be adopted.

mod near_miss;
mod relation;
mod vocabulary;
mod words;

use std::ops::Range;

use tourmeet_core::{Money, names};

use crate::place::Place;
pub(crate) use near_miss::NearMissIndex;
use words::Word;

/// A longer name is found only where it is the whole text.
const LONGEST_NAME_BYTES: usize = 300;

#[expect(clippy::disallowed_types, reason = "it is only looked up, so its order never shows")]
type Lookup<T> = std::collections::HashMap<String, T>;

/// How a stop relates to a place that it mentions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    /// The group visits the place.
    At,
    /// The stop is somewhere inside a free place, as in "Lunch in Alfama". The place must be open,
    /// but it may be another stop too.
    Within,
    /// The group does not go in, as in "Lunch near Belém Tower".
    Near,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mention {
    /// The place's position in the catalogue.
    pub place: usize,
    pub relation: Relation,
    /// The positions of the words that name it.
    words: Range<usize>,
}

/// Every name and alias of a catalogue, in the form in which names are compared.
#[derive(Debug, Clone)]
pub(crate) struct NameIndex {
    by_spelling: Lookup<usize>,
    by_letters: Lookup<usize>,
    is_free: Vec<bool>,
}

impl NameIndex {
    pub(crate) fn new(places: &[Place]) -> Self {
        let all_names = || {
            let numbered = places.iter().enumerate();
            numbered.flat_map(|(position, place)| place.names().map(move |name| (name, position)))
        };
        let as_words = all_names().map(|(name, at)| (words::join(&words::split(name)), at));
        let squashed = all_names().map(|(name, at)| (names::squash(name), at));
        Self {
            by_spelling: places.iter().map(|place| place.name.clone()).zip(0..).collect(),
            by_letters: as_words.chain(squashed).collect(),
            is_free: places.iter().map(|place| place.price.is_none_or(Money::is_zero)).collect(),
        }
    }

    /// The place whose name or alias is the whole of `text`.
    pub(crate) fn named(&self, text: &str) -> Option<usize> {
        // The catalogue's own spelling is the usual case, and much the quickest to find.
        self.by_spelling.get(text).copied().or_else(|| self.with_letters(&names::squash(text)))
    }

    fn with_letters(&self, letters: &str) -> Option<usize> {
        let with_article = || self.by_letters.get(&format!("the{letters}"));
        self.by_letters.get(letters).or_else(with_article).copied()
    }

    /// Every place that the name of a stop mentions, in the order of the text.
    pub(crate) fn mentions(&self, text: &str) -> Vec<Mention> {
        match self.named(text) {
            Some(place) => vec![Mention { place, relation: Relation::At, words: 0..usize::MAX }],
            None => self.mentions_among(&words::split(text)),
        }
    }

    /// The places that a description explicitly says the group visits. A description often names
    /// other places in passing, so a mention alone is not enough.
    pub(crate) fn described_visits(&self, description: &str, is_nowhere_else: bool) -> Vec<usize> {
        let words = words::split(description);
        let is_visit = |mention: &Mention| {
            mention.relation != Relation::Near
                && relation::is_said_to_visit(&words, &mention.words, is_nowhere_else)
        };
        self.mentions_among(&words).into_iter().filter(is_visit).map(|found| found.place).collect()
    }

    /// A name that a stop's name joins to a listed place, and that is not listed itself.
    pub(crate) fn unlisted_companion<'a>(&self, text: &'a str) -> Option<&'a str> {
        let words = words::split(text);
        let listed: Vec<_> = self.mentions(text).into_iter().map(|found| found.words).collect();
        Some(&text[words[relation::unlisted_companion(&words, &listed)?].bytes.clone()])
    }

    fn mentions_among(&self, words: &[Word]) -> Vec<Mention> {
        let found = self.longest_names(words);
        let spans: Vec<Range<usize>> = found.iter().map(|(span, _)| span.clone()).collect();
        let mention = |(span, place): (Range<usize>, usize)| {
            let relation = relation::of(words, &span, self.is_free[place]);
            Mention { place, relation, words: span }
        };
        found
            .into_iter()
            .filter(|(span, _)| !relation::is_activity(words, span, &spans))
            .filter(|(span, _)| !relation::begins_another_name(words, span))
            .map(mention)
            .collect()
    }

    /// Each run of words that is a name, unless it lies within a longer name.
    fn longest_names(&self, words: &[Word]) -> Vec<(Range<usize>, usize)> {
        let mut found: Vec<(Range<usize>, usize)> = Vec::new();
        for start in 0..words.len() {
            let mut letters = String::new();
            let mut longest = None;
            for (end, word) in words.iter().enumerate().skip(start) {
                letters.push_str(&word.letters);
                if letters.len() > LONGEST_NAME_BYTES {
                    break;
                }
                longest = self.with_letters(&letters).map(|at| (start..end + 1, at)).or(longest);
            }
            let covered_until = found.last().map_or(0, |(span, _)| span.end);
            found.extend(longest.filter(|(span, _)| span.end > covered_until));
        }
        found
    }
}
