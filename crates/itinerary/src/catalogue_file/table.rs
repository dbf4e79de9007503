//! Finding the table in a CSV file as people save or type it.

use csv::StringRecord;

use super::column;

const MOST_SEPARATORS: usize = 2_000_000;
const MOST_COLUMNS: usize = 200;
const LINES_ABOVE: usize = 20;

/// The number of a line, and the fault that starts there.
type Malformed = (usize, String);

pub(super) struct CsvTable {
    /// The text of the lines above the header that start with `#`.
    pub note: String,
    pub header_line: usize,
    delimiter: u8,
    /// The text from the header to the end.
    body: String,
}

impl CsvTable {
    pub(super) fn find(text: &str) -> Result<Self, Malformed> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if text.bytes().filter(|byte| b",;\t\n".contains(byte)).nth(MOST_SEPARATORS).is_some() {
            return Err((1, format!("has over {MOST_SEPARATORS} cells; keep fewer")));
        }
        let top: Vec<&str> = text.split_inclusive('\n').take(LINES_ABOVE).collect();
        let no_header = || (1, "has no header row; add one with at least a `name` column".into());
        let (at, delimiter) = header(&top).ok_or_else(no_header)?;
        let notes =
            top[..at].iter().filter(|line| line.trim_start_matches([' ', '"']).starts_with('#'));
        let notes =
            notes.map(|line| line.trim_matches(|c: char| c.is_whitespace() || "#,;\"".contains(c)));
        let unclosed = |line| (at + line, "opens a quote that is not closed; close it".into());
        let body =
            tidy_quotes(&text[top[..at].concat().len()..], delimiter.into()).map_err(unclosed)?;
        if records(&body, delimiter).next().is_some_and(|header| header.len() > MOST_COLUMNS) {
            return Err((at + 1, format!("has over {MOST_COLUMNS} columns; keep fewer")));
        }
        Ok(Self { note: notes.collect::<Vec<_>>().join(" "), header_line: at + 1, delimiter, body })
    }

    /// Whether a comma in a number may mark decimals. Spreadsheets separate cells with semicolons
    /// in the locales where it does.
    pub(super) fn has_decimal_commas(&self) -> bool {
        self.delimiter == b';'
    }

    /// The header and then each row, with its line.
    pub(super) fn rows(&self) -> impl Iterator<Item = (usize, StringRecord)> {
        records(&self.body, self.delimiter).map(|record| {
            let offset = record.position().map_or(0, |position| position.byte() as usize);
            let blank_lines = self.body[offset..].bytes().take_while(|byte| *byte == b'\n').count();
            let line = record.position().map_or(1, |position| position.line() as usize);
            (self.header_line + line + blank_lines - 1, record)
        })
    }
}

/// Finds the header: the line and the delimiter that give the most known columns, with `name` among
/// them.
fn header(lines: &[&str]) -> Option<(usize, u8)> {
    let candidates = (0..lines.len()).flat_map(|at| b",;\t".map(|delimiter| (at, delimiter)));
    let known = |(at, delimiter): (usize, u8)| {
        let line = tidy_quotes(lines[at], delimiter.into()).ok()?;
        let cells = records(&line, delimiter).next()?;
        let columns: Vec<&str> = cells.iter().take(MOST_COLUMNS).filter_map(column).collect();
        columns.contains(&"name").then_some((columns.len(), (at, delimiter)))
    };
    candidates.filter_map(known).rev().max_by_key(|(count, _)| *count).map(|(_, found)| found)
}

/// Removes the spaces before opening quotes. If an unclosed quote would swallow the rows below it,
/// which the CSV reader would allow, this fails with the quote's line.
fn tidy_quotes(text: &str, delimiter: char) -> Result<String, usize> {
    let is_edge = |c: char| c == delimiter || c == '\n';
    let mut tidy = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('"') {
        let trimmed = before.trim_end_matches(' ');
        if !trimmed.chars().next_back().map_or(tidy.is_empty(), is_edge) {
            tidy.extend([before, "\""]);
            rest = after;
            continue;
        }
        tidy.push_str(trimmed);
        let mut length = 0;
        let mut is_closed = false;
        while !is_closed && let Some(quote) = after[length..].find('"') {
            is_closed = !after[length + quote + 1..].starts_with('"');
            length += quote + if is_closed { 1 } else { 2 };
        }
        let (cell, following) = after.split_at(if is_closed { length } else { after.len() });
        let ends_cell = following.trim_start_matches(' ').chars().next().is_none_or(is_edge);
        if cell.trim_end().contains('\n') && !(is_closed && ends_cell) {
            return Err(tidy.matches('\n').count() + 1);
        }
        tidy.extend(["\"", cell]);
        rest = following;
    }
    Ok(tidy + rest)
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Reading flexible rows from valid UTF-8 in memory has no way to fail.
    builder.from_reader(text.as_bytes()).into_records().flatten()
}
