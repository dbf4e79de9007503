//! Writes a catalogue as CSV.

use std::borrow::Cow;
use std::collections::BTreeSet;

use tourmeet_core::{Currency, Money, names};
use tourmeet_itinerary::Place;

use crate::entry::Entry;

const HEADER: [&str; 12] = [
    "name",
    "aliases",
    "tags",
    "latitude",
    "longitude",
    "hours",
    "price",
    "stay",
    "fare",
    "description",
    "address",
    "note",
];
/// A reader looks for the header among the first lines, so further credits share the last line.
const MOST_CREDIT_LINES: usize = 12;

pub(crate) fn catalogue_csv(credits: &[String], entries: &[Entry]) -> String {
    let (own_line, shared_line) = credits.split_at(credits.len().min(MOST_CREDIT_LINES));
    let lines =
        own_line.iter().cloned().chain((!shared_line.is_empty()).then(|| shared_line.join(" ")));
    // A spreadsheet splits these lines into cells too, so no part of one may begin like a formula.
    let line = |credit: String| {
        let credit = names::inert(&names::shorten(&credit, 1_000)).replace('"', "'");
        let parts: Vec<Cow<str>> = credit.split_inclusive([',', ';']).map(guarded).collect();
        format!("# {}\n", parts.concat())
    };
    let classes: BTreeSet<&String> =
        entries.iter().flat_map(|entry| entry.place.class_prices.keys()).collect();
    let header = HEADER
        .map(String::from)
        .into_iter()
        .chain(classes.iter().map(|class| format!("{class}_price")));
    let row = |entry: &Entry| {
        let price = |class: &&String| {
            entry.place.class_prices.get(*class).copied().map(amount).unwrap_or_default()
        };
        cells(entry).into_iter().chain(classes.iter().map(price)).collect()
    };
    lines.map(line).collect::<String>()
        + &csv_text([header.collect()].into_iter().chain(entries.iter().map(row)))
}

pub(crate) fn csv_text(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Rows of equal length are written to memory, which has no way to fail.
    rows.for_each(|row| drop(writer.write_record(row)));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula, or that we would take
/// for a note. The reader of catalogues takes it off again.
pub(crate) fn guarded(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '#']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

fn cells(entry: &Entry) -> Vec<String> {
    let Place { name, aliases, tags, location, hours, price, stay, fare, description, .. } =
        &entry.place;
    let degrees =
        |degrees: Option<f64>| degrees.map(|degrees| format!("{degrees:.6}")).unwrap_or_default();
    let price = match *price {
        Some(price) if entry.place.price_is_minimum => format!("from {}", amount(price)),
        Some(price) => amount(price),
        None => String::new(),
    };
    vec![
        guarded(name).into(),
        guarded(&aliases.join("|")).into(),
        guarded(&tags.join("|")).into(),
        degrees(location.map(|point| point.latitude)),
        degrees(location.map(|point| point.longitude)),
        hours.clone().map(|hours| guarded(&String::from(hours)).into()).unwrap_or_default(),
        price,
        stay.map(|stay| format!("{} min", stay.0)).unwrap_or_default(),
        fare.map(amount).unwrap_or_default(),
        guarded(description).into(),
        guarded(&entry.address).into(),
        guarded(&entry.full_note()).into(),
    ]
}

/// An amount whose currency is not known is left bare, and so takes that of the scenario.
fn amount(money: Money) -> String {
    if money.is_zero() {
        return "free".into();
    }
    money.exactly().trim_end_matches(Currency::NONE.code()).trim_end().into()
}
