//! One place on its way into a catalogue, with what could not be read of it.

use std::collections::BTreeSet;

use tourmeet_core::{Currency, names};
use tourmeet_document::tidy;
use tourmeet_itinerary::{Column, Place, Row, UnreadCell};

use crate::kind_words::{implied_tag, singular};

/// Limits in characters, which keep the largest catalogue small enough to be read back.
const LONGEST_NAME: usize = 120;
const LONGEST_TAG: usize = 40;
const LONGEST_TEXT: usize = 240;
const MOST_ALIASES: usize = 8;
const MOST_TAGS: usize = 16;

pub(crate) struct Entry {
    pub place: Place,
    pub address: String,
    /// The source's own remarks.
    pub note: String,
    pub unread: Vec<UnreadCell>,
    /// Which of the import's sources it is from.
    pub source: usize,
}

fn clean(text: &str, most_characters: usize) -> String {
    names::inert(&tidy(&names::shorten(text, most_characters)))
}

impl Entry {
    /// Reads a row, unless it has no name.
    pub(crate) fn new(row: &Row, currency: Currency, source: usize) -> Option<Self> {
        let (mut place, mut unread) = row.place(currency);
        // A bare 2 is more likely hours than minutes, and is not guessed at.
        if row.cell(Column::Stay).parse::<u8>().is_ok_and(|number| number < 10) {
            place.stay = None;
            unread.push(UnreadCell {
                column: Column::Stay,
                typed: row.cell(Column::Stay).into(),
                fault: None,
            });
        }
        place.name = clean(&place.name, LONGEST_NAME);
        if names::squash(&place.name).is_empty() {
            return None;
        }
        place.aliases = place.aliases.iter().map(|alias| clean(alias, LONGEST_NAME)).collect();
        place.description = clean(&place.description, LONGEST_TEXT);
        let kinds = row.cell(Column::Kind).to_lowercase().replace('_', " ");
        let implied =
            kinds.split(['|', ',', ';', '/']).filter_map(|kind| implied_tag(singular(kind.trim())));
        let mut tags: Vec<String> =
            place.tags.iter().map(|tag| clean(singular(tag), LONGEST_TAG)).collect();
        let after_kind = tags.len().min(1);
        tags.splice(after_kind..after_kind, implied.map(String::from));
        place.tags = tags;
        let address = clean(row.cell(Column::Address), LONGEST_NAME);
        let note = clean(row.cell(Column::Note), LONGEST_TEXT);
        let mut entry = Self { place, address, note, unread, source };
        entry.drop_repeats();
        Some(entry)
    }

    /// Takes from another entry for the same place whatever this one lacks.
    pub(crate) fn fill_from(&mut self, other: Self) {
        let Self { place: theirs, address, note, unread, .. } = other;
        let ours = &mut self.place;
        if ours.price.is_none() {
            (ours.price, ours.price_is_minimum) = (theirs.price, theirs.price_is_minimum);
        }
        ours.location = ours.location.or(theirs.location);
        ours.hours = ours.hours.take().or(theirs.hours);
        ours.stay = ours.stay.or(theirs.stay);
        ours.fare = ours.fare.or(theirs.fare);
        ours.class_prices = theirs
            .class_prices
            .clone()
            .into_iter()
            .chain(std::mem::take(&mut ours.class_prices))
            .collect();
        ours.aliases.extend([theirs.name].into_iter().chain(theirs.aliases));
        ours.tags.extend(theirs.tags);
        for (own, other) in [
            (&mut ours.description, theirs.description),
            (&mut self.address, address),
            (&mut self.note, note),
        ] {
            if own.is_empty() {
                *own = other;
            }
        }
        for cell in unread {
            if self.unread.iter().all(|own| own.column != cell.column) {
                self.unread.push(cell);
            }
        }
        self.drop_repeats();
    }

    fn drop_repeats(&mut self) {
        let place = &mut self.place;
        let mut seen = BTreeSet::from([String::new(), names::squash(&place.name)]);
        place.aliases.retain(|alias| seen.insert(names::squash(alias)));
        place.aliases.truncate(MOST_ALIASES);
        let mut seen = BTreeSet::from([String::new()]);
        place.tags.retain(|tag| seen.insert(names::squash(tag)));
        place.tags.truncate(MOST_TAGS);
    }

    /// The source's remarks, and the text of each cell that gave no value.
    pub(crate) fn full_note(&self) -> String {
        let unread = self.unread.iter().map(|cell| {
            format!("unread {}: {}", cell.column.name(), clean(&cell.typed, LONGEST_TEXT))
        });
        let parts = [self.note.clone()].into_iter().chain(unread).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join(" | ")
    }
}
