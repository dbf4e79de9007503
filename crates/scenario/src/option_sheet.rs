//! Finds the options in a spreadsheet as people save one: under a title, and above a row of totals.

use std::collections::BTreeSet;

use tourmeet_core::names;
use tourmeet_decision::{Cell, DecimalMark, decimal_mark_in, is_unknown, split_heading};
use tourmeet_document::Problem;
use tourmeet_itinerary::CsvTable;

pub(crate) const MOST_OPTIONS: usize = 200;
const HEADINGS_OF_NAMES: [&str; 4] = ["name", "option", "options", "title"];
const SUMMARIES: [&str; 16] = [
    "total",
    "totals",
    "subtotal",
    "grandtotal",
    "sum",
    "average",
    "averages",
    "avg",
    "mean",
    "median",
    "minimum",
    "maximum",
    "summe",
    "gesamt",
    "durchschnitt",
    "moyenne",
];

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
        let notices = drop_all_but_options(&mut rows, of_names, file)?;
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
    let first_two = || used().take(2);
    (used().find(is_headed).or_else(|| used().find(is_like_issue)))
        .or_else(|| {
            first_two()
                .find(has_names)
                .filter(|at| Some(*at) == used().next() || is_running_number(rows, used().next()))
        })
        .or_else(|| used().next())
        .unwrap_or(0)
}

/// Whether a column only numbers the rows from 1.
fn is_running_number(rows: &[Row], column: Option<usize>) -> bool {
    let cells = rows
        .iter()
        .filter_map(|(_, cells)| cells[column?].trim_end_matches('.').parse::<usize>().ok());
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

/// Removes the rows of totals and the remarks under the table, and returns a notice for each.
fn drop_all_but_options(
    rows: &mut Vec<Row>,
    of_names: usize,
    file: &str,
) -> Result<Vec<Problem>, Problem> {
    let is_total = |cells: &[String]| {
        let label = cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
        let first_word = label.split([' ', '(', ':', '/']).next().unwrap_or_default();
        SUMMARIES.contains(&&*names::squash(label))
            || (SUMMARIES.contains(&&*names::squash(first_word))
                && label[first_word.len()..].trim_start().starts_with(|c: char| !c.is_uppercase()))
    };
    let has_values = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
    // Max may be the name of a puppy, but not beside Min.
    let labels: Vec<String> =
        rows.iter().map(|(_, cells)| names::squash(&cells[of_names])).collect();
    let has_extremes =
        ["min", "max"].iter().all(|extreme| labels.iter().any(|label| label == extreme));
    let is_summary = |cells: &[String]| {
        is_total(cells)
            || (has_extremes && ["min", "max"].contains(&&*names::squash(&cells[of_names])))
    };
    let is_option = |(_, cells): &Row| {
        !cells[of_names].is_empty() && !is_summary(cells) && (has_values(cells) || cells.len() == 1)
    };
    let last = rows.iter().rposition(is_option);
    let mut kept: Vec<Row> = Vec::new();
    let mut notices = Vec::new();
    for (at, (line, cells)) in std::mem::take(rows).into_iter().enumerate() {
        let name = &cells[of_names];
        let is_below = last.is_some_and(|last| at > last);
        // A name alone, straight under the last option, is an option of which nothing is known yet.
        let is_adjacent = kept.last().is_some_and(|(earlier, _)| earlier + 1 == line);
        let is_sentence =
            name.split(' ').count() > 5 || name.ends_with('.') || name.starts_with(['*', '#']);
        let is_remark = !has_values(&cells)
            && (name.is_empty() || is_sentence && cells.len() > 1 || is_below && !is_adjacent);
        if is_summary(&cells) || (is_below && name.is_empty() && !is_remark) {
            notices.push(Problem::on_line(
                file,
                line,
                "is taken for a row of totals, and is left out",
            ));
        } else if is_remark {
            notices.push(Problem::on_line(file, line, "is taken for a remark, and is left out"));
        } else if name.is_empty() {
            return Err(Problem::on_line(
                file,
                line,
                format!("has no name in column {}; give it one", of_names + 1),
            ));
        } else {
            kept.push((line, cells));
        }
    }
    *rows = kept;
    Ok(notices)
}
