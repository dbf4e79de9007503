//! What one file or page says of its places, before any of it is read as hours or prices.

use std::collections::BTreeSet;

use tourmeet_core::names;
use tourmeet_itinerary::{Column, Hours, Point, Row};

/// The most named places in one source. A city has far fewer.
pub(crate) const MOST_ROWS: usize = 200_000;

#[derive(Default)]
pub(crate) struct Source {
    pub rows: Vec<Row>,
    /// How many routes and rows of totals were left out.
    pub not_places: usize,
    /// Who made it, and under which licence.
    pub credits: Vec<String>,
    /// The middle of the city that it is about, if it says.
    pub centre: Option<Point>,
    /// Those of the headings chosen by the user that it has, in the form in which names are compared.
    pub headings: BTreeSet<String>,
    /// What the user should know about how it was read.
    pub notices: Vec<String>,
}

impl Source {
    pub(crate) fn add_row(&mut self, mut row: Row) -> Result<(), String> {
        if self.rows.len() == MOST_ROWS {
            return Err(format!("has over {MOST_ROWS} places; use a file for one city or region"));
        }
        row.read_hours.get_or_insert(Hours::from_list);
        let is_total = matches!(
            &*names::squash(row.cell(Column::Name)),
            "total" | "totals" | "subtotal" | "sum"
        );
        if is_total || row.cell(Column::Coordinates).starts_with("LINESTRING") {
            self.not_places += 1;
        } else {
            self.rows.push(row);
        }
        Ok(())
    }

    /// Notes which of the `chosen` headings are among some that the source has.
    pub(crate) fn note_headings<'a>(
        &mut self,
        found: impl Iterator<Item = &'a str>,
        chosen: &[(Column, String)],
    ) {
        let is_chosen =
            |heading: &String| chosen.iter().any(|(_, own)| names::squash(own) == *heading);
        self.headings
            .extend(found.filter(|_| !chosen.is_empty()).map(names::squash).filter(is_chosen));
    }

    pub(crate) fn credit(&mut self, credit: &str) {
        if !self.credits.iter().any(|known| known == credit) {
            self.credits.push(credit.into());
        }
    }
}

/// A position in the form that [`Column::Coordinates`] has.
pub(crate) fn coordinates(point: Point) -> String {
    format!("{},{}", point.latitude, point.longitude)
}
