//! Cuts hours that are written in prose into days, months and spans of time.

use tourmeet_core::{MONTHS, Minutes, Time, WEEKDAYS};

use crate::weekly::{Span, read_spans};

/// A bit for each day of the week from Monday, and then one for public holidays.
pub(super) type Days = u8;
pub(super) const EVERY_DAY: Days = 0b111_1111;
pub(super) const HOLIDAYS: Days = 1 << 7;

/// Phrases, and the one word that stands for each. Longer phrases come first.
const PHRASES: &[(&str, &str)] = &[
    ("a.m.", "am"),
    ("p.m.", "pm"),
    ("12 noon", "noon"),
    ("12 midnight", "midnight"),
    ("24/7", "daily allday"),
    ("24 hours a day", "allday"),
    ("24 hours", "allday"),
    ("24 hrs", "allday"),
    ("24 hr", "allday"),
    ("24hrs", "allday"),
    ("24hr", "allday"),
    ("always open", "allday"),
    ("7 days a week", "daily"),
    ("every day", "daily"),
    ("next day", ""),
    ("year-round", ""),
    ("year round", ""),
    ("all year", ""),
];
const FILLERS: &[&str] =
    &["open", "from", "and", "on", "public", "bank", "national", "only", "hours"];
const NOON: Minutes = Minutes(12 * 60);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Token {
    Days(Days),
    /// The first and the last month of a season, counted from 0.
    Season(usize, usize),
    Span(Span),
    Closed,
    Except,
    /// A comma, a semicolon or the like.
    Break,
}

/// Returns none if any word is not understood, since it might change what the others mean.
pub(super) fn tokens(text: &str) -> Option<Vec<Token>> {
    let text =
        PHRASES.iter().fold(without_last_entry(text), |text, (from, to)| text.replace(from, to));
    let words = words(&text)?;
    let mut rest: &[&str] = &words.iter().map(String::as_str).collect::<Vec<_>>();
    let mut tokens = Vec::new();
    loop {
        let (token, after) = match rest {
            [] => return Some(tokens),
            [first, "-", last, after @ ..] => (range(first, last)?, after),
            [word, after @ ..] => (single(word)?, after),
        };
        // In "Apr 1-15" the numbers are dates.
        let follows_month = matches!(tokens.last(), Some(Token::Season(..)));
        if follows_month && rest[0].parse::<u8>().is_ok() {
            return None;
        }
        tokens.push(token);
        rest = after;
    }
}

/// Drops a remark such as "(last entry 19:30)". The hours still say when the place is open.
fn without_last_entry(text: &str) -> String {
    let is_last_entry =
        |remark: &str| ["last ", "l.o", "lo "].iter().any(|start| remark.trim().starts_with(start));
    let parts = text.split_inclusive(['(', ')', ',', ';']);
    parts.map(|part| if is_last_entry(part) { "," } else { part }).collect()
}

/// The words of a text. A time is one word with its `am` or `pm`, a dash is "-", and any other
/// separator is ",".
fn words(text: &str) -> Option<Vec<String>> {
    let mut words: Vec<String> = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if first.is_ascii_digit() {
            let end = rest.find(|c: char| !c.is_ascii_digit() && !":.h".contains(c));
            rest[..end.unwrap_or(rest.len())].trim_end_matches(['.', ':']).len()
        } else if first.is_alphabetic() {
            rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (word, after) = rest.split_at(length);
        rest = after.trim_start();
        match word {
            "am" | "pm" => words.last_mut()?.push_str(word),
            "-" | "~" | "to" | "until" | "till" | "through" => words.push("-".into()),
            "," | ";" | "(" | ")" | "/" => words.push(",".into()),
            ":" | "." | "&" => {}
            _ if FILLERS.contains(&word) => {}
            _ => words.push(word.into()),
        }
    }
    Some(words)
}

fn single(word: &str) -> Option<Token> {
    Some(match word {
        "," => Token::Break,
        "closed" | "off" => Token::Closed,
        "except" => Token::Except,
        "allday" | "24h" => Token::Span((Time(0), Time::at(24, 0))),
        "daily" | "everyday" | "nightly" => Token::Days(EVERY_DAY),
        "weekdays" => Token::Days(0b001_1111),
        "weekends" => Token::Days(0b110_0000),
        "holidays" | "holiday" | "ph" => Token::Days(HOLIDAYS),
        _ => return range(word, word).filter(|token| !matches!(token, Token::Span(_))),
    })
}

fn range(first: &str, last: &str) -> Option<Token> {
    if let Some((first, last)) = weekday(first).zip(weekday(last)) {
        let days = (0..=(last + 7 - first) % 7).map(|step| 1 << ((first + step) % 7));
        return Some(Token::Days(days.sum()));
    }
    let month =
        |word: &str| MONTHS.iter().position(|name| word.len() >= 3 && name.starts_with(word));
    match month(first).zip(month(last)) {
        Some((first, last)) => Some(Token::Season(first, last)),
        None => span(first, last).map(Token::Span),
    }
}

/// Wikivoyage writes Monday, Wednesday and Friday as one letter.
fn weekday(word: &str) -> Option<usize> {
    let is_clear = word.len() >= 2 || ["m", "w", "f"].contains(&word);
    let word = word.strip_suffix("days").map_or(word, |_| &word[..word.len() - 1]);
    WEEKDAYS.iter().position(|name| is_clear && name.starts_with(word))
}

fn span(from: &str, to: &str) -> Option<Span> {
    let mut opens = from.parse::<Time>().ok()?.clock();
    // In "5:30-10pm" the opening is in the afternoon too, but in "9-5pm" it is not.
    let lacks_half = from.starts_with(|c| matches!(c, '1'..='9')) && !from.ends_with('m');
    if lacks_half
        && opens < Time::at(12, 0)
        && to.ends_with("pm")
        && opens + NOON < to.parse().ok()?
    {
        opens = opens + NOON;
    }
    read_spans(&format!("{opens}-{to}"), true)?.pop()
}
