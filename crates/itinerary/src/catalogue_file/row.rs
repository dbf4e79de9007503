//! Reads one place from the text of its cells. Catalogues and importers both use this, and differ
//! only in what they do about a cell that cannot be read.

use std::collections::BTreeMap;

use rust_decimal::prelude::ToPrimitive;
use tourmeet_core::{
    Currency, Minutes, Money, Unreadable, names, parse_decimal, refuse_ambiguous_comma,
};

use super::columns::Column;
use crate::Hours;
use crate::Point;
use crate::place::Place;
use crate::price::ListedPrice;

/// What people write in a cell of hours or prices to say that they do not know.
const NOT_KNOWN: &[&str] = &["-", "?", "n/a", "na", "unknown", "tbd", "tbc", "null", "nan", "yes"];
/// What they write to say that there is no one answer.
const NO_ONE_ANSWER: &[&str] =
    &["varies", "variable", "seasonal", "by appointment", "donation", "by donation", "donations"];

/// What a source says of one place, as text.
#[derive(Debug, Clone, Default)]
pub struct Row {
    cells: BTreeMap<Column, String>,
    /// The cells of columns such as `child_price`, by their class.
    pub(super) class_prices: BTreeMap<String, String>,
    /// Whether a comma in a number may mark decimals.
    pub has_decimal_commas: bool,
    /// How to read its hours, if not as a catalogue's are.
    pub read_hours: Option<HoursReader>,
}

type HoursReader = fn(&str) -> Result<Hours, Unreadable>;

/// A cell that gave no value.
#[derive(Debug, Clone, PartialEq)]
pub struct UnreadCell {
    /// Its column.
    pub column: Column,
    /// Its text.
    pub typed: String,
    /// What is wrong and how to fix it. It is none if the text was understood, but has no exact
    /// value.
    pub fault: Option<String>,
}

/// The text of a cell without the apostrophe that keeps a spreadsheet from running it as a formula.
pub(crate) fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@', '#']))
        .unwrap_or(cell)
}

impl Row {
    /// Adds text to a column. A column of lists takes it as further items, and any other keeps the
    /// first text that it was given.
    pub fn add(&mut self, column: Column, text: &str) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        let cell = self.cells.entry(column).or_default();
        if cell.is_empty() {
            cell.push_str(text);
        } else if matches!(column, Column::Aliases | Column::Kind | Column::Tags | Column::Note) {
            cell.extend(["|", text]);
        }
    }

    /// Empties a column.
    pub fn remove(&mut self, column: Column) {
        self.cells.remove(&column);
    }

    /// The text of a column, which is empty if it has none.
    pub fn cell(&self, column: Column) -> &str {
        self.cells.get(&column).map_or("", |cell| without_guard(cell))
    }

    fn items(&self, column: Column) -> impl Iterator<Item = &str> {
        let separators: &[char] = if column == Column::Aliases {
            &['|']
        } else if column == Column::Kind {
            &['|', ',', ';', '/']
        } else {
            &['|', ',', ';']
        };
        self.cell(column).split(separators).map(str::trim).filter(|item| !item.is_empty())
    }

    /// Counts its aliases and tags without copying them, so that a file with too many is refused
    /// before it takes any memory.
    pub fn count_aliases_and_tags(&self) -> usize {
        [Column::Aliases, Column::Kind, Column::Tags]
            .map(|list| self.items(list).count())
            .iter()
            .sum()
    }

    /// Reads the place. Whatever cannot be read is left unknown, and its cell is returned. An amount
    /// that names no currency is in `default_currency`.
    pub fn place(&self, default_currency: Currency) -> (Place, Vec<UnreadCell>) {
        let mut reader = CellReader { row: self, unread: Vec::new() };
        let currency = reader.read(Column::Currency, str::parse).unwrap_or(default_currency);
        let location = reader.location();
        let hours = reader.hours();
        let price = reader.price(currency);
        let tags = self.items(Column::Kind).chain(self.items(Column::Tags));
        let place = Place {
            name: self.cell(Column::Name).to_owned(),
            aliases: self.items(Column::Aliases).map(String::from).collect(),
            tags: tags.map(str::to_lowercase).collect(),
            location,
            hours,
            price: price.map(|(price, _)| price),
            price_is_minimum: price.is_some_and(|(_, is_minimum)| is_minimum),
            class_prices: reader.class_prices(currency),
            stay: reader.read(Column::Stay, str::parse).or_else(|| reader.stay_in_hours()),
            fare: reader
                .read(Column::Fare, |typed| Money::parse_fare(self.amount(typed)?, currency)),
            description: self.cell(Column::Description).to_owned(),
        };
        (place, reader.unread)
    }

    fn amount<'a>(&self, typed: &'a str) -> Result<&'a str, Unreadable> {
        if self.has_decimal_commas { refuse_ambiguous_comma(typed) } else { Ok(typed) }
    }
}

struct CellReader<'a> {
    row: &'a Row,
    unread: Vec<UnreadCell>,
}

impl CellReader<'_> {
    fn read<T>(
        &mut self,
        column: Column,
        parse: impl FnOnce(&str) -> Result<T, Unreadable>,
    ) -> Option<T> {
        let typed = Some(self.row.cell(column)).filter(|typed| !typed.is_empty())?;
        parse(typed).map_err(|error| self.leave(column, typed, Some(error.0))).ok()
    }

    fn leave(&mut self, column: Column, typed: &str, fault: Option<String>) {
        self.unread.push(UnreadCell { column, typed: typed.into(), fault });
    }

    /// Whether a cell of hours or of a price claims to give a value.
    fn claims_value(&mut self, column: Column, typed: &str) -> bool {
        let text = names::plain(typed);
        let has_no_one_answer = NO_ONE_ANSWER.contains(&&*text);
        if has_no_one_answer {
            self.leave(column, typed, None);
        }
        !(text.is_empty() || has_no_one_answer || NOT_KNOWN.contains(&&*text))
    }

    /// The price, and whether it is only the least that a visit costs.
    fn price(&mut self, currency: Currency) -> Option<(Money, bool)> {
        let row = self.row;
        let typed = row.cell(Column::Price);
        if !self.claims_value(Column::Price, typed) {
            return None;
        }
        match self.read(Column::Price, |typed| ListedPrice::parse(row.amount(typed)?, currency))? {
            ListedPrice::Exactly(price) => Some((price, false)),
            ListedPrice::AtLeast(price) => Some((price, true)),
            ListedPrice::Rate => {
                self.leave(Column::Price, typed, None);
                None
            }
        }
    }

    /// The first release ignored these columns, so a cell that cannot be read is no fault. People in
    /// that class then pay the ordinary price.
    fn class_prices(&mut self, currency: Currency) -> BTreeMap<String, Money> {
        let row = self.row;
        let mut prices = BTreeMap::new();
        for (class, typed) in &row.class_prices {
            if !self.claims_value(Column::Price, typed) {
                continue;
            }
            match row.amount(typed).and_then(|typed| ListedPrice::parse(typed, currency)) {
                Ok(ListedPrice::Exactly(price)) => drop(prices.insert(class.clone(), price)),
                Ok(ListedPrice::AtLeast(_) | ListedPrice::Rate) | Err(_) => {
                    self.leave(Column::Price, typed, None);
                }
            }
        }
        prices
    }

    fn hours(&mut self) -> Option<Hours> {
        let [hours, opens, closes, closed_days] =
            [Column::Hours, Column::Opens, Column::Closes, Column::ClosedDays]
                .map(|column| self.row.cell(column));
        let daily = match (hours, opens, closes) {
            ("", _, "") => opens.to_owned(),
            ("", ..) if opens == closes && !opens.contains(':') => opens.to_owned(),
            ("", ..) => format!("{opens}-{closes}"),
            _ => hours.to_owned(),
        };
        let has_hours = self.claims_value(Column::Hours, &daily);
        let is_ever_closed = !matches!(&*names::plain(closed_days), "none" | "no")
            && self.claims_value(Column::ClosedDays, closed_days);
        let typed = match (has_hours, is_ever_closed) {
            (true, true) => format!("{daily}; {closed_days} off"),
            (true, false) => daily,
            (false, true) => format!("{closed_days} off"),
            (false, false) => return None,
        };
        match self.row.read_hours.unwrap_or(str::parse)(&typed) {
            Ok(hours) if !hours.say_nothing() => return Some(hours),
            Ok(_) => self.leave(Column::Hours, &typed, None),
            Err(error) => self.leave(Column::Hours, &typed, Some(error.0)),
        }
        None
    }

    /// The middle of the shortest and the longest stay.
    fn stay_in_hours(&mut self) -> Option<Minutes> {
        let in_hours = |typed: &str| match parse_decimal(typed) {
            Ok(hours) => format!("{} h", hours.round_dp(2)).parse::<Minutes>(),
            Err(_) => typed.parse(),
        };
        let shortest = self.read(Column::StayHours, in_hours);
        let longest = self.read(Column::MostStayHours, in_hours);
        Some(Minutes(shortest.or(longest)?.0.midpoint(longest.or(shortest)?.0)))
    }

    fn location(&mut self) -> Option<Point> {
        let [latitude, longitude] =
            [Column::Latitude, Column::Longitude].map(|column| self.row.cell(column));
        if latitude.is_empty() && longitude.is_empty() {
            let from_link = || tourmeet_hours::point_in_link(self.row.cell(Column::Link));
            return from_link()
                .filter(|_| self.row.cell(Column::Coordinates).is_empty())
                .or_else(|| self.read(Column::Coordinates, str::parse));
        }
        if latitude.is_empty() || longitude.is_empty() {
            let fault = "goes with `longitude`; give both or neither";
            self.leave(Column::Latitude, &[latitude, longitude].concat(), Some(fault.into()));
        }
        let mut degrees = |column, limit: f64| {
            self.read(column, |typed| {
                let degrees = parse_decimal(typed)?.to_f64().filter(|value| value.abs() <= limit);
                degrees.ok_or_else(|| Unreadable::new(typed, format!("is not within ±{limit}°")))
            })
        };
        let latitude = degrees(Column::Latitude, 90.0);
        let longitude = degrees(Column::Longitude, 180.0);
        Some(Point { latitude: latitude?, longitude: longitude? })
    }
}
