//! Finding words that are nearly the name of a place: with a typo, in another order, with the kind
//! of place in another language, or with a word left out.

use std::ops::Range;

use super::vocabulary::{is_everyday, is_moving, is_small, is_title, is_visiting, kind};
use super::words::{self, Word, is_unspaced};
use super::{LONGEST_NAME_BYTES, Lookup, Mention, Relation, relation};
use crate::place::Place;

/// The most typos in one name, over all its words.
const MOST_TYPOS: usize = 3;
/// When two places are both near misses, a missing word counts as this many typos.
const COST_OF_A_MISSING_WORD: usize = 4;

#[derive(Debug, Clone)]
pub(crate) struct NearMissIndex {
    names: Vec<Name>,
    /// For each word in any name, the one place that has it, or `None` if several do.
    sole_place_by_word: Lookup<Option<usize>>,
}

#[derive(Debug, Clone)]
struct Name {
    place: usize,
    /// All its words, run together.
    letters: String,
    /// Its words other than articles and prepositions. It is empty for a name in a script without
    /// spaces.
    main_words: Vec<String>,
}

/// Some words of a text, and how far they are from a name.
struct Candidate {
    words: Range<usize>,
    cost: usize,
}

impl NearMissIndex {
    pub(crate) fn new(places: &[Place]) -> Self {
        let mut index = Self { names: Vec::new(), sole_place_by_word: Lookup::new() };
        for (position, place) in places.iter().enumerate() {
            for name in place.names().filter(|name| name.len() <= LONGEST_NAME_BYTES) {
                index.add(position, name);
            }
        }
        index
    }

    fn add(&mut self, place: usize, name: &str) {
        let words = words::split(name);
        let is_main = |word: &String| !is_small(word) && !name.contains(is_unspaced);
        let main_words: Vec<String> =
            words.iter().map(|word| word.letters.clone()).filter(is_main).collect();
        for word in &main_words {
            let sole_place = self.sole_place_by_word.entry(word.clone()).or_insert(Some(place));
            sole_place.take_if(|sole_place| *sole_place != place);
        }
        self.names.push(Name { place, letters: words::join(&words), main_words });
    }

    /// Finds the words of `text` that most nearly name a place to visit, and returns them with that
    /// place. It skips words that are part of an `exact` mention, and places that are already
    /// `known` to be meant.
    pub(crate) fn find<'a>(
        &self,
        text: &'a str,
        exact: &[Mention],
        known: &[usize],
    ) -> Option<(&'a str, usize)> {
        let text_words = Text::new(words::split(text));
        let words = &text_words.words;
        let is_unexplained = |at: usize| {
            !is_small(&words[at].letters) && !exact.iter().any(|found| found.words.contains(&at))
        };
        let is_a_miss = |candidate: &Candidate| {
            candidate.words.clone().any(is_unexplained)
                && !relation::begins_another_name(words, &candidate.words)
                && relation::of(words, &candidate.words, false) != Relation::Near
        };
        let other_names = self.names.iter().filter(|name| !known.contains(&name.place));
        let misses = other_names.flat_map(|name| {
            let candidates = self.candidates_for(name, &text_words).into_iter();
            candidates.filter(&is_a_miss).map(|candidate| (candidate, name.place))
        });
        let (best, place) =
            misses.min_by_key(|(found, _)| (found.cost, std::cmp::Reverse(found.words.len())))?;
        let bytes = words[best.words.start].bytes.start..words[best.words.end - 1].bytes.end;
        Some((&text[bytes], place))
    }

    fn candidates_for(&self, name: &Name, text: &Text) -> Vec<Candidate> {
        let starts = 0..text.main.len();
        match name.main_words.as_slice() {
            [] => one_typo_in_all(name, text),
            [only] => text.main.iter().filter_map(|at| one_word(only, *at, text)).collect(),
            [..] => {
                let by_words = starts.filter_map(|start| self.several_words(name, start, text));
                by_words.chain(one_typo_in_all(name, text)).collect()
            }
        }
    }

    /// Matches a name's words, in any order, with the text's main words from `start` on.
    fn several_words(&self, name: &Name, start: usize, text: &Text) -> Option<Candidate> {
        let mut missing: Vec<&str> = name.main_words.iter().map(String::as_str).collect();
        let mut found = Vec::new();
        let mut all_typos = 0;
        let mut end = start;
        // One word of the text's own may stand among them, as in "National Tile Art Museum".
        for at in (start..text.main.len()).take(name.main_words.len() + 1) {
            let typed = &text.words[text.main[at]].letters;
            let options = missing.iter().enumerate();
            let closest = options.filter_map(|(i, word)| Some((typos(typed, word)?, i))).min();
            match closest {
                Some((typos, index)) => {
                    found.push(missing.remove(index));
                    all_typos += typos;
                    end = at + 1;
                }
                None if at == start => return None,
                None => {}
            }
        }
        let words = text.main[start]..text.main[end - 1] + 1;
        let has_extra_word = end - start > found.len();
        let is_scattered = has_extra_word
            && (found != name.main_words
                || text.words[words.start + 1..words.end].iter().any(|word| word.begins_clause));
        let is_like = match missing.as_slice() {
            [] => true,
            [left_out] => {
                found.iter().any(|word| self.identifies(word, name.place))
                    && may_leave_out(left_out, found.len(), start..end, text)
            }
            [..] => false,
        };
        let cost = all_typos + COST_OF_A_MISSING_WORD * missing.len();
        (is_like && !is_scattered && all_typos <= MOST_TYPOS).then_some(Candidate { words, cost })
    }

    fn identifies(&self, word: &str, place: usize) -> bool {
        self.sole_place_by_word.get(word) == Some(&Some(place))
            && !is_everyday(word)
            && !is_title(word)
    }
}

/// The text that is searched.
struct Text {
    words: Vec<Word>,
    /// The positions of the words that are not small.
    main: Vec<usize>,
    /// Every run of words that is short enough to be a name, run together, by its length.
    runs: Vec<Vec<(String, Range<usize>)>>,
}

impl Text {
    fn new(words: Vec<Word>) -> Self {
        let main = (0..words.len()).filter(|at| !is_small(&words[*at].letters)).collect();
        let mut runs = vec![Vec::new(); LONGEST_NAME_BYTES + 2];
        for start in 0..words.len() {
            let mut letters = String::new();
            for (end, word) in words.iter().enumerate().skip(start) {
                letters.push_str(&word.letters);
                let Some(of_this_length) = runs.get_mut(letters.chars().count()) else { break };
                of_this_length.push((letters.clone(), start..end + 1));
            }
        }
        Self { words, main, runs }
    }

    /// Whether the main words outside `inside` say only that the group goes there.
    fn has_nothing_but(&self, inside: Range<usize>) -> bool {
        let outside = self.main[..inside.start].iter().chain(&self.main[inside.end..]);
        outside.map(|at| &self.words[*at].letters).all(|word| is_visiting(word) || is_moving(word))
    }
}

/// Whether words that lack `left_out` may still mean the place. "Visit the Louvre" may leave out
/// "Museum", and "Botanic Garden" may leave out "Brooklyn". But "Tile shopping" is not the Tile
/// Museum, and "Queens Botanic Garden" is another garden.
fn may_leave_out(left_out: &str, found: usize, inside: Range<usize>, text: &Text) -> bool {
    let neighbours = [inside.start.checked_sub(1), Some(inside.end)].into_iter().flatten();
    let mut neighbours = neighbours.filter_map(|at| Some(&text.words[*text.main.get(at)?]));
    let is_replaced = neighbours.any(|word| word.has_capital && !is_everyday(&word.letters));
    match kind(left_out) {
        Some(_) => text.has_nothing_but(inside),
        None => found >= 2 && !is_replaced,
    }
}

/// The typos that turn a word of a name into `typed`, if they are few enough for its length.
fn typos(typed: &str, word: &str) -> Option<usize> {
    let allowed = match word.chars().count() {
        // "Pier 17" is not a misspelling of "Pier 39".
        _ if word.contains(|c: char| c.is_ascii_digit()) => 0,
        0..=2 => 0,
        3..=7 => 1,
        8.. => 2,
    };
    let is_close = typed.chars().count().abs_diff(word.chars().count()) <= allowed;
    // A typo removes at most one letter, which rules out most pairs without the slow comparison.
    let is_close = is_close && word.chars().filter(|c| !typed.contains(*c)).count() <= allowed;
    let distance = is_close.then(|| strsim::osa_distance(typed, word));
    let is_translation = || kind(word).is_some_and(|english| kind(typed) == Some(english));
    distance.filter(|distance| *distance <= allowed).or_else(|| is_translation().then_some(1))
}

/// Matches one word of the text with a one-word name. A short name is one typo away from many
/// ordinary words, so the word must also look like a name.
fn one_word(name: &str, at: usize, text: &Text) -> Option<Candidate> {
    let word = &text.words[at];
    let cost = typos(&word.letters, name)?;
    let position = text.main.partition_point(|main| *main < at);
    let is_alone = text.has_nothing_but(position..position + 1);
    let has_no_capitals = text.words.iter().all(|word| !word.has_capital);
    let looks_like_a_name = is_alone || word.has_capital || has_no_capitals;
    let is_name_like = match name.chars().count() {
        0..=3 => cost == 0,
        4..=6 => cost == 0 || looks_like_a_name,
        7..=9 => cost <= 1 || looks_like_a_name,
        10.. => true,
    };
    let is_ordinary = is_everyday(&word.letters) || is_everyday(name);
    (is_name_like && !is_ordinary).then_some(Candidate { words: at..at + 1, cost })
}

/// Finds a name with one typo wherever its spaces fall, as in "TileMusuem" or "東京国立博物舘".
fn one_typo_in_all(name: &Name, text: &Text) -> Vec<Candidate> {
    let length = name.letters.chars().count();
    let shortest = if name.main_words.is_empty() { 5 } else { 6 };
    let digits = |text: &str| text.matches(|c: char| c.is_ascii_digit()).collect::<String>();
    let is_like = |letters: &str| {
        // One typo leaves one end or the other as it was, which is quick to test.
        let shares_an_end = letters.chars().next() == name.letters.chars().next()
            || letters.chars().next_back() == name.letters.chars().next_back();
        shares_an_end
            && strsim::osa_distance(letters, &name.letters) <= 1
            && digits(letters) == digits(&name.letters)
    };
    let lengths = (length >= shortest).then(|| length - 1..=length + 1).into_iter().flatten();
    let runs = lengths.filter_map(|length| text.runs.get(length)).flatten();
    let alike = runs.filter(|(letters, _)| is_like(letters));
    alike.map(|(_, words)| Candidate { words: words.clone(), cost: 1 }).collect()
}
