//! Reads a price as guidebooks and maps write it, with words around the amount.

use tourmeet_core::{Currency, Money, Unreadable, names};

const FREE: &[&str] = &[
    "free",
    "no",
    "none",
    "no charge",
    "no cover",
    "no cover charge",
    "no fee",
    "free of charge",
    "admission free",
    "entry free",
    "free entrance",
    "gratuit",
    "gratuite",
    "entrée gratuite",
    "entrée libre",
    "gratuito",
    "gratuita",
    "entrada gratuita",
    "entrada libre",
    "ingresso gratuito",
    "ingresso libero",
    "frei",
    "eintritt frei",
    "kostenlos",
    "kostenfrei",
    "ilmainen",
    "zdarma",
    "bezpłatnie",
    "бесплатно",
    "免费",
    "免費",
    "入場無料",
    "무료",
];
/// Words that say only which price it is, or that it is rounded.
const BEFORE: &[&str] = &[
    "c.",
    "ca.",
    "circa",
    "around",
    "about",
    "approx.",
    "adults",
    "adult",
    "general",
    "regular",
    "admission",
    "entrance",
    "entry",
    "fee",
    "tickets",
    "ticket",
    "mains",
    "main courses",
    "dishes",
    "entrees",
    "meals",
    "lunch",
    "dinner",
    "set menu",
    "menu",
    "buffet",
    "cover",
    ":",
];
const AFTER: &[&str] = &[
    ".",
    ",",
    "for lunch",
    "for dinner",
    "for adults",
    "for a meal",
    "for mains",
    "adults",
    "adult",
    "mains",
    "admission",
    "entry",
    "cover",
    "per day",
    "a day",
    "day",
    "per night",
    "a night",
    "night",
    "per visit",
    "per",
    "/",
];
const MINIMUM_BEFORE: &[&str] =
    &["from", "starting at", "starting from", "at least", "ab ", "à partir de", "desde"];
const MINIMUM_AFTER: &[&str] = &["+", "and up", "upwards", "or more", "~"];
/// The units of a rate, by which the cost of a visit depends on more than the price.
const RATES: &[&str] = &["h", "hr", "hour", "min", "minute", "km", "kg", "month", "week", "year"];
const EXTRAS: &[&str] = &["drink", "meal", "breakfast", "tea", "coffee", "guide", "tax"];
const REDUCTIONS: &[&str] = &[
    "child",
    "kid",
    "student",
    "senior",
    "youth",
    "under",
    "reduced",
    "concession",
    "member",
    "family",
    "pensioner",
    "over 6",
    "teen",
];

/// What a catalogue says that a visit costs one adult.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ListedPrice {
    Exactly(Money),
    AtLeast(Money),
    /// It is a rate, such as 400 baht an hour.
    Rate,
}

impl ListedPrice {
    /// A bare number, or a sign that `home` shares, is in `home`.
    pub(crate) fn parse(typed: &str, home: Currency) -> Result<Self, Unreadable> {
        Money::parse(typed, home).map(Self::Exactly).or_else(|error| {
            let text = names::plain(typed);
            read(&text, home).or_else(|| read(adults_part(&text)?, home)).ok_or(error)
        })
    }
}

fn read(text: &str, home: Currency) -> Option<ListedPrice> {
    if FREE.contains(&text.trim_end_matches(['.', '!'])) {
        return Some(ListedPrice::Exactly(Money::zero(home)));
    }
    let mut rates = ["/", " per ", " an "].iter().filter_map(|mark| text.rsplit_once(mark));
    if rates.any(|(_, unit)| RATES.contains(&unit.trim_matches([' ', '.']))) {
        return Some(ListedPrice::Rate);
    }
    let text = without_labels(without_extras(text));
    let minimum = (MINIMUM_BEFORE.iter().find_map(|word| text.strip_prefix(word)))
        .or_else(|| MINIMUM_AFTER.iter().find_map(|word| text.strip_suffix(word)));
    match minimum {
        Some(amount) => Money::parse(without_labels(amount), home).ok().map(ListedPrice::AtLeast),
        None => Money::parse(text, home).ok().map(ListedPrice::Exactly),
    }
}

/// What a price includes does not change it. A condition does, as in "€12 with a pass", and is kept.
fn without_extras(text: &str) -> &str {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let amount = |word: &&str| {
        let (amount, extra) = text.split_once(word)?;
        let is_included = *word != " with " || EXTRAS.iter().any(|known| extra.contains(known));
        (is_included && has_digit(amount) && !extra.contains([',', ';'])).then_some(amount)
    };
    [" with ", " including ", " incl. ", " includes "].iter().find_map(amount).unwrap_or(text)
}

fn without_labels(mut text: &str) -> &str {
    loop {
        text = text.trim();
        let shorter = (BEFORE.iter().find_map(|word| text.strip_prefix(word)))
            .or_else(|| AFTER.iter().find_map(|word| text.strip_suffix(word)));
        match shorter {
            Some(shorter) => text = shorter,
            None => return text,
        }
    }
}

/// The one part of a list such as "$15, children $8" that is not a reduction or a donation.
fn adults_part(text: &str) -> Option<&str> {
    let is_for_others =
        |part: &str| part.contains("donation") || REDUCTIONS.iter().any(|word| part.contains(word));
    let parts = text.split(';').flat_map(|part| part.split(", ")).flat_map(|part| part.split(". "));
    let full: Vec<&str> = parts.map(str::trim).filter(|part| !is_for_others(part)).collect();
    if let [only] = full[..] { Some(only) } else { None }
}
