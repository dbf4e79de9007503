//! Whether the words round a name mean a visit to that place, or somewhere near it.

use std::ops::Range;
use std::sync::LazyLock;

use super::Relation;
use super::vocabulary::{is_everyday, is_moving, is_small, is_visiting};
use super::words::{self, Word};

/// Phrases that put a stop near the place whose name follows.
static NEAR_BEFORE: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "near, near to, nearby, close to, close by, next to, next door to, beside, \
    by, opposite, outside, outside of, overlooking, facing, behind, past, towards, toward, beneath, \
    below, under, alongside, adjacent to, across from, far from, away from, steps from, minutes from, \
    min from, walk from, corner from, street from, road from, front of, foot of, shadow of, sight of, \
    vicinity of, view of, views of, exterior of, way to, perto de, perto do, perto da, junto a, \
    junto ao, cerca de, cerca del, pres de, pres du, vicino a, vicino al",
    )
});

/// Phrases that end like one of those, and yet mean a visit.
static VISIT_BEFORE: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "stop by, stops by, stopping by, drop by, dropping by, swing by, \
    swinging by, pop by, popping by, call by, calling by, come by, coming by, go by, going by, \
    run by, look by, followed by, preceded by, the nearby, to nearby, at nearby, then nearby, \
    and nearby, visit nearby, see nearby, explore nearby, tour nearby, go next to, head next to, \
    move next to, on next to, then next to, and outside, our way to, and views of, and view of",
    )
});

/// Phrases that put a stop near the place whose name they follow at once.
static NEAR_AFTER: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "area, district, neighbourhood, neighborhood, vicinity, surroundings, \
    gardens, station, の近く, 近く, の周辺, 周辺, の付近, 付近, のそば, の隣, の前, 前, 附近, 旁边, 周边, 근처",
    )
});

/// The same, for phrases that may also stand in brackets.
static OUTSIDE_AFTER: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new("exterior, facade, outside only, from outside, from the outside, from afar")
});

/// How many words like "famous" may stand between "near the" and a name.
const MOST_ADJECTIVES: usize = 2;

/// A list of phrases, each of which is a list of words.
struct Phrases(Vec<Vec<Word>>);

impl Phrases {
    fn new(list: &str) -> Self {
        Self(list.split(", ").map(words::split).collect())
    }

    fn end(&self, text: &[Word]) -> bool {
        let last_words = |count: usize| &text[text.len().saturating_sub(count)..];
        self.0.iter().any(|phrase| are_alike(last_words(phrase.len()), phrase))
    }

    fn begin(&self, text: &[Word]) -> bool {
        self.0.iter().any(|phrase| are_alike(&text[..phrase.len().min(text.len())], phrase))
    }
}

fn are_alike(text: &[Word], phrase: &[Word]) -> bool {
    text.iter().map(|word| &word.letters).eq(phrase.iter().map(|word| &word.letters))
}

fn is_one_of(word: Option<&Word>, choices: &[&str]) -> bool {
    word.is_some_and(|word| choices.contains(&word.letters.as_str()))
}

/// The words of a name's clause that come before it, without a last article.
fn words_before<'a>(words: &'a [Word], name: &Range<usize>) -> &'a [Word] {
    let clause_start = words[..=name.start].iter().rposition(|word| word.begins_clause);
    without_article(&words[clause_start.unwrap_or(0)..name.start])
}

fn without_article(words: &[Word]) -> &[Word] {
    match words.split_last() {
        Some((last, rest)) if ["the", "a", "an"].contains(&last.letters.as_str()) => rest,
        _ => words,
    }
}

/// The words after a name, without a possessive "s".
fn words_after<'a>(words: &'a [Word], name: &Range<usize>) -> &'a [Word] {
    match &words[name.end..] {
        [first, rest @ ..] if first.letters == "s" => rest,
        all => all,
    }
}

pub(super) fn of(words: &[Word], name: &Range<usize>, is_free: bool) -> Relation {
    let before = words_before(words, name);
    if is_near_by_words_before(words, name) || is_near_by_words_after(words_after(words, name)) {
        Relation::Near
    } else if is_free && is_one_of(before.last(), &["in"]) {
        Relation::Within
    } else {
        Relation::At
    }
}

fn is_near_by_words_before(words: &[Word], name: &Range<usize>) -> bool {
    let mut before = words_before(words, name);
    let is_adjective = |word: &Word| {
        word.letters == "s" || !(is_small(&word.letters) || is_everyday(&word.letters))
    };
    let is_a_verb = |word: &Word| is_visiting(&word.letters) || is_moving(&word.letters);
    let between = before.iter().rposition(|word| word.letters == "between");
    if between.is_some_and(|at| !before[at..].iter().any(is_a_verb)) {
        return true;
    }
    for _ in 0..=MOST_ADJECTIVES {
        // "Nearby Belém Tower" is the tower, and "Lunch nearby Belém Tower" is not.
        let is_only_nearby = matches!(before, [only] if only.letters == "nearby");
        if is_only_nearby || VISIT_BEFORE.end(before) {
            return false;
        }
        if NEAR_BEFORE.end(before) {
            return true;
        }
        match before.split_last() {
            Some((last, rest)) if is_adjective(last) => before = without_article(rest),
            _ => return false,
        }
    }
    false
}

fn is_near_by_words_after(after: &[Word]) -> bool {
    let follows_at_once = after.first().is_some_and(|word| !word.begins_clause);
    let goes_in = after.iter().any(|word| word.letters == "interior" || is_visiting(&word.letters));
    let is_near = follows_at_once && NEAR_AFTER.begin(after);
    (is_near || OUTSIDE_AFTER.begin(after)) && !goes_in
}

/// Whether a name is a sentence to itself, or follows a word like "visit" that is not about
/// another time.
pub(super) fn is_said_to_visit(words: &[Word], name: &Range<usize>) -> bool {
    let before = words_before(words, name);
    let is_alone = name.start <= 1 && before.is_empty() && name.end == words.len();
    let is_another_time =
        before.iter().any(|word| ["before", "after", "not"].contains(&word.letters.as_str()));
    let verb = before.iter().rev().find(|word| !["of", "to"].contains(&word.letters.as_str()));
    is_alone || (verb.is_some_and(|word| is_visiting(&word.letters)) && !is_another_time)
}

/// Whether a name is only the everyday word, as "Coffee" is in "Coffee at Harbour Bakery" even if
/// the catalogue has a café of that name. `names` has every name in the text.
pub(super) fn is_activity(words: &[Word], name: &Range<usize>, names: &[Range<usize>]) -> bool {
    if name.len() > 1 || !is_everyday(&words[name.start].letters) {
        return false;
    }
    let is_listed_with = |other: &Range<usize>| {
        let between = words.get(name.end.min(other.end)..name.start.max(other.start));
        let joins = |word: &Word| ["and", "then", "the"].contains(&word.letters.as_str());
        other != name && between.is_some_and(|between| between.iter().all(joins))
    };
    let is_pointed_to = is_one_of(words_before(words, name).last(), &["at", "to", "by", "visit"]);
    let after = words_after(words, name);
    let is_placed = is_one_of(after.first(), &["at", "in"]) || NEAR_BEFORE.begin(after);
    !is_pointed_to && !names.iter().any(is_listed_with) && (is_placed || names.len() > 1)
}
