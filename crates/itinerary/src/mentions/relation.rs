//! Whether the words round a name mean a visit to that place, or somewhere near it.

use std::ops::Range;
use std::sync::LazyLock;

use super::Relation;
use super::vocabulary::{
    is_activity_word, is_compliment, is_everyday, is_going, is_small, is_time_of_day, is_visiting,
    kind,
};
use super::words::{self, Word};

/// Phrases that put a stop near the place whose name follows.
static NEAR_BEFORE: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "near, near to, nearby, close to, close by, next to, next door to, beside, opposite, \
    outside, outside of, overlooking, facing, alongside, adjacent to, across from, far from, \
    away from, steps from, minute from, minutes from, min from, mins from, walk from, ride from, \
    corner from, street from, road from, block from, blocks from, m from, metres from, meters from, \
    km from, mile from, miles from, throw from, distance from, distance of, reach of, area of, \
    north of, south of, east of, west of, front of, foot of, shadow of, sight of, vicinity of, \
    view of, views of, exterior of, on the way to, en route to, perto de, perto do, perto da, \
    junto a, junto ao, cerca de, cerca del, pres de, pres du, vicino a, vicino al",
    )
});

/// Words that mean "near" only after what is done there: "Coffee by the tower" is near it, and
/// "Stop off by the tower" is a visit.
const SOMETIMES_NEAR: &[&str] =
    &["by", "behind", "past", "towards", "toward", "beneath", "below", "under"];

/// Phrases that end like one that means "near", and yet mean a visit.
static VISIT_BEFORE: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "the nearby, to nearby, at nearby, then nearby, and nearby, visit nearby, see nearby, \
    explore nearby, tour nearby, go next to, head next to, move next to, on next to, then next to, \
    up close to, and outside, and views of, and view of",
    )
});

/// Phrases that put a stop near the place whose name they follow at once.
static NEAR_AFTER: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "area, district, neighbourhood, neighborhood, vicinity, surroundings, station, \
    の近く, 近く, の周辺, 周辺, の付近, 付近, のそば, の隣, の前, 前, 附近, 旁边, 周边, 근처",
    )
});

/// Phrases that put a stop outside the place whose name they follow, even after a bracket or a
/// comma.
static OUTSIDE_AFTER: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new("exterior, facade, outside only, from outside, from the outside, from afar")
});

/// How many words like "famous" may stand between "near the" and a name.
const MOST_ADJECTIVES: usize = 3;

const JOINING_WORDS: &[&str] = &["and", "then", "plus", "also"];

/// A list of phrases, each of which is a list of words.
struct Phrases(Vec<Vec<Word>>);

impl Phrases {
    fn new(list: &str) -> Self {
        Self(list.split(", ").map(words::split).collect())
    }

    fn match_end_of(&self, text: &[Word]) -> bool {
        let last_words = |count: usize| &text[text.len().saturating_sub(count)..];
        self.0.iter().any(|phrase| are_alike(last_words(phrase.len()), phrase))
    }

    fn match_start_of(&self, text: &[Word]) -> bool {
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

/// How the stop relates to the place that the words in `name` refer to.
pub(super) fn of(words: &[Word], name: &Range<usize>, is_free: bool) -> Relation {
    let before = words_before(words, name);
    let after = words_after(words, name);
    let is_near = is_near_by_words_before(before)
        || is_near_by_words_after(after)
        || is_in_its_gardens(before, after);
    if is_near && !goes_inside(after) {
        Relation::Near
    } else if is_free && is_one_of(before.last(), &["in"]) {
        Relation::Within
    } else {
        Relation::At
    }
}

fn is_near_by_words_before(mut before: &[Word]) -> bool {
    if is_one_end_of_between(before) {
        return true;
    }
    for _ in 0..=MOST_ADJECTIVES {
        // "Nearby Belém Tower" is the tower, and "Lunch nearby Belém Tower" is not.
        let is_only_nearby = matches!(before, [only] if only.letters == "nearby");
        if is_only_nearby || VISIT_BEFORE.match_end_of(before) {
            return false;
        }
        if NEAR_BEFORE.match_end_of(before) {
            return true;
        }
        match before.split_last() {
            Some((last, rest)) if SOMETIMES_NEAR.contains(&last.letters.as_str()) => {
                return !rest.is_empty() && !rest.iter().any(is_about_going);
            }
            Some((last, rest)) if is_adjective(last) => before = without_article(rest),
            Some(_) | None => return false,
        }
    }
    false
}

fn is_about_going(word: &Word) -> bool {
    is_going(&word.letters) || is_visiting(&word.letters)
}

/// Whether a word may stand between "near the" and a name. An unknown word in lower case may be a
/// verb, so it does not count.
fn is_adjective(word: &Word) -> bool {
    let letters = word.letters.as_str();
    let is_part_of_a_name = word.has_capital
        && !(is_small(letters) || is_everyday(letters) || letters.ends_with("ing"))
        && !JOINING_WORDS.contains(&letters);
    letters == "s" || is_compliment(letters) || is_part_of_a_name
}

/// Whether the name that follows is either place in "between A and B".
fn is_one_end_of_between(before: &[Word]) -> bool {
    let Some(between) = before.iter().rposition(|word| word.letters == "between") else {
        return false;
    };
    is_one_of(before.last(), &["between", "and"]) && !before[between..].iter().any(is_about_going)
}

fn is_near_by_words_after(after: &[Word]) -> bool {
    let follows_at_once = after.first().is_some_and(|word| !word.begins_clause);
    let is_outside = (follows_at_once && NEAR_AFTER.match_start_of(after))
        || OUTSIDE_AFTER.match_start_of(after);
    // "The facade and cloisters" are a visit, and "the facade and lunch" are not.
    let adds_another_part = after
        .windows(2)
        .any(|pair| pair[0].letters == "and" && !is_activity_word(&pair[1].letters));
    is_outside && !adds_another_part && !after.iter().any(|word| is_visiting(&word.letters))
}

/// Whether a stop is only in the grounds of a place. "A picnic in the tower gardens" is outside the
/// tower, but "Kew Gardens" is Kew itself.
fn is_in_its_gardens(before: &[Word], after: &[Word]) -> bool {
    matches!(after, [last] if last.letters == "gardens" && !last.has_capital)
        && before.iter().any(|word| is_activity_word(&word.letters))
}

/// Whether the words after a name take the group in, as "and go inside" or "and climb it" do.
fn goes_inside(after: &[Word]) -> bool {
    let is_inside = |word: &Word| ["inside", "interior", "indoors"].contains(&&*word.letters);
    let visits_it = |pair: &[Word]| is_visiting(&pair[0].letters) && pair[1].letters == "it";
    after.iter().any(is_inside) || after.windows(2).any(visits_it)
}

/// Whether a name is a sentence to itself, or follows a word like "visit" that is not about
/// another time. If a stop `is_nowhere_else`, then "at" and "in" are enough.
pub(super) fn is_said_to_visit(words: &[Word], name: &Range<usize>, is_nowhere_else: bool) -> bool {
    let before = words_before(words, name);
    let is_alone = name.start <= 1 && before.is_empty() && name.end == words.len();
    let is_another_time =
        before.iter().any(|word| ["before", "after", "not"].contains(&word.letters.as_str()));
    let verb = before.iter().rev().find(|word| !["of", "to"].contains(&word.letters.as_str()));
    let is_there = verb.is_some_and(|word| is_visiting(&word.letters))
        || (is_nowhere_else && is_one_of(before.last(), &["at", "in"]));
    is_alone || (is_there && !is_another_time)
}

/// Whether a name of two letters only begins a longer one, as "Sé" does in "Se Wong".
pub(super) fn begins_another_name(words: &[Word], name: &Range<usize>) -> bool {
    let is_tiny = name.len() == 1 && words[name.start].letters.len() <= 2;
    is_tiny && words.get(name.end).is_some_and(|next| !next.begins_clause && is_proper_noun(next))
}

fn is_proper_noun(word: &Word) -> bool {
    word.has_capital && !is_small(&word.letters) && !is_everyday(&word.letters)
}

/// The first name that is joined to a listed one and is not listed itself, as "Colosseum" is in
/// "Alfama and the Colosseum".
pub(super) fn unlisted_companion(words: &[Word], names: &[Range<usize>]) -> Option<usize> {
    let is_listed = |at: &usize| names.iter().any(|name| name.contains(at));
    let is_joining = |at: &usize| JOINING_WORDS.contains(&&*words[*at].letters) && !is_listed(at);
    let positions: Vec<usize> = (0..words.len()).collect();
    let unlisted_parts = positions.split(is_joining).filter(|part| !part.iter().any(is_listed));
    // The first word has a capital whether or not it is a name, so it counts only if it stands
    // alone.
    let is_a_name =
        |at: usize| is_proper_noun(&words[at]) && (at > 0 || words.len() == 1 || is_joining(&1));
    unlisted_parts.flatten().copied().find(|at| !names.is_empty() && is_a_name(*at))
}

/// Whether a name is only the everyday word, as "Coffee" is in "Coffee at Harbour Bakery" even if
/// the catalogue has a café of that name. `names` has every name in the text.
pub(super) fn is_activity(words: &[Word], name: &Range<usize>, names: &[Range<usize>]) -> bool {
    let word = &words[name.start].letters;
    // A kind of place, such as "Zoo", is a place wherever it stands.
    if name.len() > 1 || !is_everyday(word) || kind(word).is_some() {
        return false;
    }
    let is_listed_with = |other: &Range<usize>| {
        let between = words.get(name.end.min(other.end)..name.start.max(other.start));
        let joins = |word: &Word| ["and", "then", "the"].contains(&word.letters.as_str());
        other != name && between.is_some_and(|between| between.iter().all(joins))
    };
    let is_pointed_to = is_one_of(words_before(words, name).last(), &["at", "to", "by", "visit"]);
    let after = words_after(words, name);
    let next = after.iter().find(|word| !is_small(&word.letters));
    let is_timed = next.is_some_and(|word| is_time_of_day(&word.letters));
    let is_placed = !is_timed
        && (is_one_of(after.first(), &["at", "in", "by"]) || NEAR_BEFORE.match_start_of(after));
    !is_pointed_to && !names.iter().any(is_listed_with) && (is_placed || names.len() > 1)
}
