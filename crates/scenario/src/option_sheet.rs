//! Finds the options in a spreadsheet as people save one: under a title, and above a row of totals.

mod other_rows;

use std::collections::BTreeSet;

use tourmeet_core::names;
use tourmeet_decision::{Cell, DecimalMark, decimal_mark_in, is_unknown, split_heading};
use tourmeet_document::Problem;
use tourmeet_itinerary::CsvTable;

pub(crate) const MOST_OPTIONS: usize = 200;
const HEADINGS_OF_NAMES: [&str; 4] = ["name", "option", "options", "title"];
/// A first column of numbers with one of these headings does not hold the names.
const HEADINGS_OF_NUMBERS: [&str; 7] = ["", "id", "no", "nr", "number", "rank", "ref"];

/// A row of a sheet, with its line.
type Row = (usize, Vec<String>);

/// One column, other than that of the names.
pub(crate) struct SheetColumn {
    pub name: String,
    /// A cell for each option.
    pub cells: Vec<Cell>,
}

pub(crate) struct OptionSheet {
    /// The heading of the column of names, which may be empty.
    pub heading_of_names: String,
    /// Each option's name, with its line.
    pub names: Vec<(usize, String)>,
    pub columns: Vec<SheetColumn>,
    /// What was left out.
    pub notices: Vec<Problem>,
}

impl OptionSheet {
    /// `file` is for the messages. A column that is headed like `issue` may hold the names.
    pub(crate) fn read(csv: &str, file: &str, issue: &str) -> Result<Self, Problem> {
        let table = CsvTable::under_any_title(csv)
            .map_err(|problem| Problem::on_line(file, problem.line, problem.message))?;
        let mut rows = table
            .rows()
            .map(|(line, row)| (line, row.iter().map(names::inert).collect::<Vec<_>>()));
        let (header_line, mut headings) = rows.next().unwrap_or_default();
        let rows = rows
            .filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()) && *cells != headings);
        let mut rows: Vec<Row> = rows.take(2 * MOST_OPTIONS).collect();
        for (line, cells) in &mut rows {
            if cells.iter().skip(headings.len()).any(|cell| !cell.is_empty()) {
                let why = "has more cells than the header; put quotes around a cell with a comma in it, such as \"2,5\"";
                return Err(Problem::on_line(file, *line, why));
            }
            cells.resize(headings.len(), String::new());
        }
        let of_names = column_of_names(&headings, &rows, issue);
        add_row_of_units(&mut headings, &mut rows, of_names);
        let notices = other_rows::remove(&mut rows, &headings, of_names, file)?;
        if !(1..=MOST_OPTIONS).contains(&rows.len()) {
            let why = format!(
                "must have from 1 to {MOST_OPTIONS} rows under its header, with an option in each"
            );
            return Err(Problem::on_line(file, header_line, why));
        }
        let has_comma = |cell: &String| decimal_mark_in(cell) == Some(DecimalMark::Comma);
        let has_commas =
            table.has_decimal_commas() || rows.iter().any(|(_, cells)| cells.iter().any(has_comma));
        let mark = if has_commas { DecimalMark::Comma } else { DecimalMark::Unknown };
        let mut sheet = Self {
            heading_of_names: headings[of_names].clone(),
            names: rows.iter().map(|(line, cells)| (*line, cells[of_names].clone())).collect(),
            columns: Vec::new(),
            notices,
        };
        let mut seen = BTreeSet::new();
        for (at, heading) in headings.iter().enumerate().filter(|(at, _)| *at != of_names) {
            let (name, unit) = split_heading(heading);
            let is_in_other_units = |other: &String| {
                let (other_name, other_unit) = split_heading(other);
                other_name == name && other_unit != unit && !unit.is_empty()
            };
            let has_twin = headings.iter().any(is_in_other_units);
            let name = &if has_twin { format!("{name}_{unit}") } else { name.to_owned() };
            let has_values = rows.iter().any(|(_, cells)| !is_unknown(&cells[at]));
            let about_it =
                |why: &str| Problem::on_line(file, header_line, format!("column {} {why}", at + 1));
            match (names::squash(name).is_empty(), has_values) {
                (true, _) if heading == "#" || !has_values => {}
                (true, _) => sheet.notices.push(about_it("has no heading, so it is left out")),
                (false, false) => sheet
                    .notices
                    .push(about_it(&format!("({name}) has no values, so it is left out"))),
                (false, true) if !seen.insert(names::squash(name)) => {
                    return Err(about_it(&format!(
                        "is headed {name}, as an earlier one is; give each its own name"
                    )));
                }
                (false, true) => {
                    let cell = |(_, cells): &Row| Cell {
                        option: cells[of_names].clone(),
                        text: cells[at].clone(),
                        heading_unit: unit.into(),
                        mark,
                    };
                    sheet.columns.push(SheetColumn {
                        name: name.into(),
                        cells: rows.iter().map(cell).collect(),
                    });
                }
            }
        }
        Ok(sheet)
    }
}

/// The column that is headed as one of names or, failing that, the first whose cells differ and are not
/// just numbers.
fn column_of_names(headings: &[String], rows: &[Row], issue: &str) -> usize {
    let singular = |text: &str| names::squash(text).trim_end_matches('s').to_owned();
    let filled =
        |at: usize| rows.iter().map(move |(_, cells)| &cells[at]).filter(|cell| !cell.is_empty());
    let is_used = |at: &usize| filled(*at).next().is_some();
    let is_headed = |at: &usize| HEADINGS_OF_NAMES.contains(&&*names::squash(&headings[*at]));
    let is_like_issue =
        |at: &usize| !issue.is_empty() && singular(&headings[*at]) == singular(issue);
    let has_names = |at: &usize| {
        let words = filled(*at).filter(|cell| cell.contains(char::is_alphabetic));
        2 * words.collect::<BTreeSet<_>>().len() > rows.len()
    };
    let used = || (0..headings.len()).filter(is_used);
    let first = used().next().unwrap_or(0);
    let only_counts = !has_names(&first)
        && (is_running_number(rows, first)
            || HEADINGS_OF_NUMBERS.contains(&&*names::squash(&headings[first])));
    let is_address = |at: &usize| names::squash(&headings[*at]) == "address";
    let after_numbers = || used().find(is_address).or_else(|| used().find(has_names));
    (used().find(is_headed).or_else(|| used().find(is_like_issue)))
        .or_else(|| after_numbers().filter(|_| only_counts))
        .unwrap_or(first)
}

/// Whether a column only numbers the rows from 1.
fn is_running_number(rows: &[Row], column: usize) -> bool {
    let cells = rows
        .iter()
        .filter_map(|(_, cells)| cells[column].trim_end_matches('.').parse::<usize>().ok());
    let numbers: Vec<usize> = cells.collect();
    numbers.len() > 1 && numbers.iter().copied().eq(1..=numbers.len())
}

/// A first row with no name and no figures gives each column's unit.
fn add_row_of_units(headings: &mut [String], rows: &mut Vec<Row>, of_names: usize) {
    let is_unit = |cell: &String| !cell.contains(|c: char| c.is_ascii_digit()) || cell == "m2";
    if rows
        .first()
        .is_some_and(|(_, cells)| cells[of_names].is_empty() && cells.iter().all(is_unit))
    {
        for (heading, unit) in headings.iter_mut().zip(rows.remove(0).1) {
            let with_unit = format!("{heading} ({})", unit.trim_matches(['(', ')', '[', ']']));
            if !split_heading(&with_unit).1.is_empty() {
                *heading = with_unit;
            }
        }
    }
}
