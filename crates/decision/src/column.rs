//! Works out what kind of values a column has, from the text of its cells.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use tourmeet_core::{Unreadable, names};

use crate::quantity::{DecimalMark, Quantity, Unit, decimal_mark_in, split_factor, unit_in_name};
use crate::{Attribute, AttributeKind, AttributeValue};

const YES: [&str; 11] = ["yes", "y", "true", "x", "✓", "✔", "✅", "ja", "oui", "sí", "wahr"];
const NO: [&str; 10] = ["no", "n", "false", "none", "✗", "✘", "❌", "nein", "non", "falsch"];
const UNKNOWN: [&str; 9] = ["n/a", "na", "n.a.", "unknown", "tbd", "tbc", "k.a.", "null", "nan"];

/// One option's cell in a column.
#[derive(Debug, Clone)]
pub struct Cell {
    /// The name of its option, for a message about it.
    pub option: String,
    /// Its text.
    pub text: String,
    /// The unit in its heading, which a bare number has.
    pub heading_unit: String,
    /// What its sheet shows of how numbers are written.
    pub mark: DecimalMark,
}

/// A column that has been read.
pub struct Column {
    /// Its name, its kind and its unit.
    pub attribute: Attribute,
    /// The value of each cell. It is none where that is unknown.
    pub values: Vec<Option<AttributeValue>>,
    /// If it has words, what stands in the way of reading them as numbers.
    pub why_not_numbers: Option<String>,
}

/// Whether a cell says that nobody knows its value. That includes a spreadsheet's errors.
pub fn is_unknown(text: &str) -> bool {
    let plain = names::plain(text);
    plain.chars().all(|c| "-?.".contains(c))
        || UNKNOWN.contains(&&*plain)
        || (plain.starts_with('#') && plain.ends_with(['!', '?', 'a']))
}

fn yes_or_no(text: &str) -> Option<Decimal> {
    let plain = names::plain(text);
    let plain = plain.trim_end_matches('\u{fe0f}');
    (YES.contains(&plain) || NO.contains(&plain)).then(|| u8::from(YES.contains(&plain)).into())
}

impl Column {
    /// Reads the cells as yes or no if it can, or else as quantities of one unit, or else as words.
    pub fn read(name: &str, cells: &[Cell]) -> Self {
        let known: Vec<&Cell> = cells.iter().filter(|cell| !is_unknown(&cell.text)).collect();
        let flags: Option<Vec<Decimal>> = known.iter().map(|cell| yes_or_no(&cell.text)).collect();
        let numbers = match flags {
            Some(flags) => Ok((AttributeKind::YesOrNo, String::new(), flags)),
            None => {
                quantities(name, &known).map(|(unit, all)| (AttributeKind::Quantity, unit, all))
            }
        };
        let (kind, unit, values, why_not_numbers): (_, _, Vec<AttributeValue>, _) = match numbers {
            Ok((kind, unit, all)) => {
                (kind, unit, all.into_iter().map(AttributeValue::Number).collect(), None)
            }
            Err(why) => {
                let words =
                    known.iter().map(|cell| AttributeValue::Words(names::inert(&cell.text)));
                (AttributeKind::Words, String::new(), words.collect(), Some(why))
            }
        };
        let mut values = values.into_iter();
        let value_of = |cell: &Cell| if is_unknown(&cell.text) { None } else { values.next() };
        Self {
            attribute: Attribute { name: name.into(), kind, unit },
            values: cells.iter().map(value_of).collect(),
            why_not_numbers,
        }
    }
}

/// The unit of a column, and each cell's amount in it.
fn quantities(name: &str, cells: &[&Cell]) -> Result<(String, Vec<Decimal>), String> {
    let has_points =
        cells.iter().any(|cell| decimal_mark_in(&cell.text) == Some(DecimalMark::Point));
    let quote =
        |at: usize| format!("\"{}\" for {}", names::shorten(&cells[at].text, 40), cells[at].option);
    let mut all = Vec::new();
    for (at, cell) in cells.iter().enumerate() {
        let mark = if has_points { DecimalMark::Point } else { cell.mark };
        let text =
            if ["free", "none"].contains(&&*names::plain(&cell.text)) { "0" } else { &cell.text };
        let mut quantity =
            Quantity::read(text, mark).map_err(|why| format!("{} {why}", quote(at)))?;
        let (heading, factor) = split_factor(&cell.heading_unit);
        if quantity.unit.name.is_empty() && !text.ends_with(['k', 'K']) {
            quantity.amount *= Decimal::from(factor);
        }
        let heading = Unit::read(heading).filter(|unit| *unit != Unit::default());
        let heading = heading.or_else(|| unit_in_name(name)).unwrap_or_default();
        let unit = &mut quantity.unit;
        if unit.name.is_empty() {
            unit.name = heading.name;
        }
        if unit.period.is_empty() {
            unit.period = heading.period;
        }
        all.push(quantity);
    }
    // Beside other times, "45m" is minutes.
    if all.iter().any(|one| one.unit.measure().is_some_and(|(measure, _)| measure == "time")) {
        all.iter_mut()
            .filter(|one| one.unit.name == "m")
            .for_each(|one| one.unit.name = "min".into());
    }
    let unit = common_unit(&all, quote)?;
    let amounts = all.iter().enumerate().map(|(at, quantity)| {
        in_unit(quantity, &unit).ok_or_else(|| {
            format!("{} is not in {}{}, as others are", quote(at), unit.name, unit.period)
        })
    });
    Ok((format!("{}{}", unit.name, unit.period), amounts.collect::<Result<_, _>>()?))
}

/// The unit that most cells name or, if they measure one thing in several units, the smallest.
fn common_unit(all: &[Quantity], quote: impl Fn(usize) -> String) -> Result<Unit, String> {
    let mut counts: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for (at, quantity) in all.iter().enumerate().filter(|(_, one)| !one.unit.name.is_empty()) {
        counts.entry(singular(&quantity.unit)).or_insert((0, at)).0 += 1;
    }
    let period =
        all.iter().map(|one| one.unit.period).find(|period| !period.is_empty()).unwrap_or_default();
    let Some(&(count, at)) = counts.values().max() else {
        return Ok(Unit { name: String::new(), period });
    };
    let commonest = &all[at].unit;
    // A word after a few of the numbers is a remark, which may change what they mean.
    if !commonest.is_known() && 2 * count <= all.len() {
        return Err(format!("{} is not a number", quote(at)));
    }
    let of_one_measure =
        |unit: &&Unit| unit.measure().zip(commonest.measure()).is_some_and(|(a, b)| a.0 == b.0);
    let smallest =
        all.iter().map(|one| &one.unit).filter(of_one_measure).min_by_key(|unit| unit.measure());
    let unit = Unit { name: smallest.unwrap_or(commonest).name.clone(), period };
    match all.iter().position(|one| one.unit.name.is_empty() && !one.amount.is_zero()) {
        Some(bare) if counts.len() > 1 && unit.name != "min" && smallest.is_some() => {
            Err(format!("{} has no unit, and the others have several", quote(bare)))
        }
        Some(_) | None => Ok(unit),
    }
}

fn singular(unit: &Unit) -> String {
    names::plain(&unit.name).trim_end_matches('s').into()
}

/// A bare number is taken to be in `unit` already.
fn in_unit(quantity: &Quantity, unit: &Unit) -> Option<Decimal> {
    let own = &quantity.unit;
    if !own.period.is_empty() && own.period != unit.period {
        return None;
    }
    if own.name.is_empty() || singular(own) == singular(unit) {
        return Some(quantity.amount);
    }
    let (from, to) = own.measure().zip(unit.measure()).filter(|(from, to)| from.0 == to.0)?;
    Some((quantity.amount * Decimal::from(from.1) / Decimal::from(to.1)).round_dp(6).normalize())
}

impl Attribute {
    /// Reads a value that a scenario compares with this attribute's, such as a limit.
    pub fn read(&self, typed: &str) -> Result<AttributeValue, Unreadable> {
        let number = match self.kind {
            AttributeKind::Words => return Ok(AttributeValue::Words(names::inert(typed))),
            AttributeKind::YesOrNo => yes_or_no(typed).ok_or("is not yes or no".to_owned()),
            AttributeKind::Quantity => {
                // Nobody types a last zero in decimals, so "1.500" may well be in thousands.
                let is_padded = typed.trim_end().ends_with('0');
                let mark = if is_padded { DecimalMark::Unknown } else { DecimalMark::Point };
                Quantity::read(typed, mark).and_then(|quantity| {
                    let mut unit = Unit::read(&self.unit).unwrap_or_default();
                    // If the column names no unit, the one that is typed is taken to be meant.
                    if unit.name.is_empty() && !quantity.unit.has_smaller() {
                        unit.name.clone_from(&quantity.unit.name);
                    }
                    if unit.period.is_empty() {
                        unit.period = quantity.unit.period;
                    }
                    in_unit(&quantity, &unit).ok_or_else(|| match &*self.unit {
                        "" => format!("has a unit, but {} has none; give a bare number", self.name),
                        unit => format!("is not in {unit}, as {} is; convert it", self.name),
                    })
                })
            }
        };
        number.map(AttributeValue::Number).map_err(|why| Unreadable::new(typed, why))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cells are separated by `|`. The result is each value as it is shown, or else the cause.
    fn read(heading: &str, cells: &str, mark: DecimalMark) -> String {
        let (name, unit) = crate::split_heading(heading);
        let cell = |(text, option): (&str, char)| Cell {
            option: option.into(),
            text: text.into(),
            heading_unit: unit.into(),
            mark,
        };
        let column = Column::read(name, &cells.split('|').zip('A'..).map(cell).collect::<Vec<_>>());
        let shown = column
            .values
            .iter()
            .map(|value| value.as_ref().map_or("?".into(), |value| column.attribute.show(value)));
        column
            .why_not_numbers
            .clone()
            .unwrap_or_else(|| format!("{name}: {}", shown.collect::<Vec<_>>().join("|")))
    }

    #[test]
    fn cells_as_people_type_them_give_one_unit_and_a_blank_stays_unknown() {
        for (heading, cells, expected) in [
            (
                "Rent",
                "€1,200|950 EUR|1 100||n/a|1.2k",
                "Rent: 1200 EUR|950 EUR|1100 EUR|?|?|1200 EUR",
            ),
            (
                "Rent (£/month)",
                "900|£1,050 pcm|ca. 800 (no bills)",
                "Rent: 900 GBP/month|1050 GBP/month|800 GBP/month",
            ),
            (
                "commute_min",
                "45|1 h|1h 15|0:30|20m",
                "commute_min: 45 min|60 min|75 min|30 min|20 min",
            ),
            ("Flight", "2 hours|1.5h|3", "Flight: 2 h|1.5 h|3 h"),
            ("Size m²", "75|62,5 sqm|80m2|#N/A", "Size: 75 m²|62.5 m²|80 m²|?"),
            ("Station", "800 m|1.2 km", "Station: 800 m|1200 m"),
            ("Commute (Mum)", "-3|.5|+2", "Commute (Mum): -3|0.5|2"),
            (
                "Price (£k)",
                "450|£520k|£610,000|£1.2m",
                "Price: 450000 GBP|520000 GBP|610000 GBP|1200000 GBP",
            ),
            ("Time", "1:05:30|0:58", "Time: 65.5 min|58 min"),
            ("Warranty", "2 years|18 months", "Warranty: 24 months|18 months"),
            ("Range", "400 km|250 miles", "Range: 400 km|402.336 km"),
            ("Rooms", "1 room|3 rooms", "Rooms: 1 room|3 room"),
            ("Balcony?", "Yes|n|✓|-|FALSE", "Balcony: yes|no|yes|?|no"),
        ] {
            assert_eq!(read(heading, cells, DecimalMark::Unknown), expected);
        }
        assert_eq!(
            read("Miete", "1.200,50 €|1.450|980,-", DecimalMark::Comma),
            "Miete: 1200.5 EUR|1450 EUR|980 EUR"
        );
    }

    #[test]
    fn a_column_that_cannot_be_read_as_numbers_names_the_cell() {
        for (cells, mark, cause) in [
            ("950|1.200", DecimalMark::Unknown, "\"1.200\" for B is ambiguous"),
            ("950|1,200", DecimalMark::Comma, "\"1,200\" for B is ambiguous"),
            ("950|1200-1300", DecimalMark::Unknown, "\"1200-1300\" for B is not a number"),
            ("30-40 min|20", DecimalMark::Unknown, "\"30-40 min\" for A is not a number"),
            ("950|800|1200 + bills", DecimalMark::Unknown, "for C is not a number"),
            ("950|800|1200 negotiable", DecimalMark::Unknown, "for C is not a number"),
            ("€950|€800|$900", DecimalMark::Unknown, "\"$900\" for C is not in EUR"),
            ("£950 pcm|£230 pw", DecimalMark::Unknown, "for B is not in GBP/month"),
            ("800 m|2 km|3", DecimalMark::Unknown, "\"3\" for C has no unit"),
            ("Flat 3|Flat 4", DecimalMark::Unknown, "for A is not a number"),
        ] {
            let found = read("rent", cells, mark);
            assert!(found.contains(cause), "{cells}: {found}");
        }
    }

    #[test]
    fn a_limit_is_converted_to_the_columns_unit_or_refused() {
        let attribute = |unit: &str| Attribute {
            name: "it".into(),
            kind: AttributeKind::Quantity,
            unit: unit.into(),
        };
        for (unit, typed, expected) in [
            ("min", "1 h", Some(60)),
            ("h", "120 min", Some(2)),
            ("EUR/month", "€1,500", Some(1500)),
            ("", "1500 EUR", Some(1500)),
            ("", "1 hour", None),
            ("", "1.500", None),
            ("EUR", "1500 USD", None),
        ] {
            let read = attribute(unit).read(typed).ok().and_then(|value| value.number());
            assert_eq!(read, expected.map(Decimal::from), "{typed} in {unit}");
        }
    }
}
