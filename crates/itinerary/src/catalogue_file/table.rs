//! Finding the table in a CSV file as people save or type it.

use csv::StringRecord;
use tourmeet_core::names;

use super::CatalogueProblem;
use super::columns::{Column, Header, Headings};

const MOST_CELLS: usize = 2_000_000;
const MOST_COLUMNS: usize = 200;
const LINES_ABOVE: usize = 20;
const DELIMITERS: [u8; 3] = *b",;\t";

/// The rows of a CSV file from its header on.
pub struct CsvTable {
    /// The text of each line above the header that starts with `#`.
    pub notes: Vec<String>,
    /// The header's line, counted from 1.
    pub header_line: usize,
    delimiter: u8,
    /// The text from the header to the end.
    body: String,
}

impl CsvTable {
    /// Finds a table of places. Its header is the line with the most known headings, among which
    /// must be one for the name. `chosen` is as for [`Header::new`].
    pub fn of_places(
        text: &str,
        headings: Headings,
        chosen: &[(Column, String)],
    ) -> Result<Self, CatalogueProblem> {
        let known = |cells: &[&str]| {
            let header = Header::new(&cells[..cells.len().min(MOST_COLUMNS)], headings, chosen);
            header.has(Column::Name).then(|| header.known_count())
        };
        Self::find(text, MOST_COLUMNS, MOST_CELLS, |top| {
            let candidates =
                (0..top.len()).flat_map(|at| DELIMITERS.map(|delimiter| (at, delimiter)));
            let rated = candidates.filter_map(|(at, delimiter)| {
                let cells = cells_of(top[at], delimiter)?;
                Some((known(&cells.iter().collect::<Vec<_>>())?, (at, delimiter)))
            });
            let best = rated.rev().max_by_key(|(count, _)| *count);
            best.map(|(_, found)| found).ok_or_else(|| without_names(top))
        })
    }

    /// Finds a table with any headings, under a title or other remarks. Its delimiter is the one that
    /// splits the most lines alike, and its header is the first line that is about as full as they are.
    pub fn under_any_title(text: &str) -> Result<Self, CatalogueProblem> {
        Self::find(text, MOST_COLUMNS, MOST_CELLS, |top| {
            let split_by = |delimiter: u8| {
                let split =
                    |line: &&str| cells_of(line, delimiter).filter(|_| !line.starts_with("sep="));
                (
                    delimiter,
                    top.iter().map(split).map(Option::unwrap_or_default).collect::<Vec<_>>(),
                )
            };
            let lines_alike = |(_, lines): &(u8, Vec<StringRecord>)| {
                let widths = || lines.iter().map(StringRecord::len).filter(|width| *width > 1);
                widths().map(|width| widths().filter(|other| *other == width).count()).max()
            };
            let all = DELIMITERS.into_iter().map(split_by);
            let (delimiter, lines) = all.max_by_key(lines_alike).unwrap_or_default();
            let filled =
                |cells: &StringRecord| cells.iter().filter(|cell| !cell.is_empty()).count();
            let fullest = lines.iter().map(filled).max().unwrap_or(0);
            // The heading of the names may be blank.
            let is_full = |at: &usize| {
                let count = filled(&lines[*at]);
                let lacks_one = count + 1 == fullest && lines[*at].get(0) == Some("");
                count > 0 && (3 * count > 2 * fullest || lacks_one) && !top[*at].starts_with("# ")
            };
            // A title may be as full as the header, as "Flats, Budget:, 1500" is.
            let is_label_or_figure =
                |cell: &str| cell.ends_with(':') || cell.starts_with(|c: char| c.is_ascii_digit());
            let has_any = |at: usize| lines[at].iter().any(is_label_or_figure);
            let mut full = (0..lines.len()).filter(is_full);
            let header = match (full.next(), full.next(), full.next()) {
                (Some(title), Some(header), Some(row))
                    if has_any(title) && !has_any(header) && has_any(row) =>
                {
                    Some(header)
                }
                (first, ..) => first,
            };
            let header = header.map(|at| (at, delimiter));
            header.ok_or_else(|| CatalogueProblem::on_line(1, "has no header row; add one"))
        })
    }

    /// Finds a square table, whose header is its first line that is not a note.
    pub(crate) fn with_any_header(
        text: &str,
        most_columns: usize,
    ) -> Result<Self, CatalogueProblem> {
        Self::find(text, most_columns, (most_columns + LINES_ABOVE).pow(2), |top| {
            let first_row = first_row(top).map(|(at, delimiter, _)| (at, delimiter));
            first_row.ok_or_else(|| CatalogueProblem::on_line(1, "has no header row; add one"))
        })
    }

    /// `header` is given the first lines, and picks the header's index and the delimiter.
    fn find(
        text: &str,
        most_columns: usize,
        most_cells: usize,
        header: impl FnOnce(&[&str]) -> Result<(usize, u8), CatalogueProblem>,
    ) -> Result<Self, CatalogueProblem> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if text.bytes().filter(|byte| b",;\t\n".contains(byte)).nth(most_cells).is_some() {
            return Err(CatalogueProblem::on_line(
                1,
                format!("has over {most_cells} cells; keep fewer"),
            ));
        }
        let top: Vec<&str> = text.split_inclusive('\n').take(LINES_ABOVE).collect();
        let (at, delimiter) = header(&top)?;
        let notes = top[..at].iter().filter(|line| is_note(line));
        let notes =
            notes.map(|line| line.trim_matches(|c: char| c.is_whitespace() || "#,;\"".contains(c)));
        let unclosed = |line| {
            CatalogueProblem::on_line(at + line, "opens a quote that is not closed; close it")
        };
        let body =
            tidy_quotes(&text[top[..at].concat().len()..], delimiter.into()).map_err(unclosed)?;
        if records(&body, delimiter).next().is_some_and(|header| header.len() > most_columns) {
            let why = format!("has over {most_columns} columns; keep fewer");
            return Err(CatalogueProblem::on_line(at + 1, why));
        }
        Ok(Self { notes: notes.map(String::from).collect(), header_line: at + 1, delimiter, body })
    }

    /// Whether a row has no place in it. Files that were joined end to end have a note for each
    /// part.
    pub fn is_blank_or_note(row: &StringRecord) -> bool {
        row.iter().all(str::is_empty) || row.get(0).is_some_and(|first| first.starts_with("# "))
    }

    /// Whether a row names the `name` column and another, or repeats the first header. A place may
    /// be tagged "place", so that cell alone does not make a header.
    pub fn is_header(row: &StringRecord, first_header: &StringRecord) -> bool {
        let is_name =
            |cell: &str| cell.len() < 12 && matches!(&*names::squash(cell), "name" | "place");
        let names_two_columns = || {
            Header::new(&row.iter().take(MOST_COLUMNS).collect::<Vec<_>>(), Headings::Original, &[])
                .known_count()
                > 1
        };
        let mut cells = row.iter().zip(first_header);
        let repeats_first = row.len() >= first_header.len()
            && cells.all(|(a, b)| names::squash(a) == names::squash(b));
        repeats_first || (row.iter().any(is_name) && names_two_columns())
    }

    /// Whether a comma in a number may mark decimals. Spreadsheets separate cells with semicolons
    /// in the locales where it does.
    pub fn has_decimal_commas(&self) -> bool {
        self.delimiter == b';'
    }

    /// The header and then each row, with its line.
    pub fn rows(&self) -> impl Iterator<Item = (usize, StringRecord)> {
        records(&self.body, self.delimiter).map(|record| {
            let offset = record.position().map_or(0, |position| position.byte() as usize);
            let blank_lines = self.body[offset..].bytes().take_while(|byte| *byte == b'\n').count();
            let line = record.position().map_or(1, |position| position.line() as usize);
            (self.header_line + line + blank_lines - 1, record)
        })
    }
}

fn is_note(line: &str) -> bool {
    line.trim_start_matches([' ', '"']).starts_with('#')
}

fn cells_of(line: &str, delimiter: u8) -> Option<StringRecord> {
    records(&tidy_quotes(line, delimiter.into()).ok()?, delimiter).next()
}

/// The index of the first line that is neither blank nor a note, the delimiter that gives it the
/// most cells, and those cells.
fn first_row(lines: &[&str]) -> Option<(usize, u8, StringRecord)> {
    let is_blank =
        |line: &str| line.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c)).is_empty();
    let at = lines
        .iter()
        .position(|line| !is_blank(line) && !is_note(line) && !line.starts_with("sep="))?;
    let split =
        DELIMITERS.into_iter().rev().filter_map(|one| Some((at, one, cells_of(lines[at], one)?)));
    split.max_by_key(|(.., cells)| cells.len())
}

/// The problem with a file in which no line has a heading for names.
fn without_names(lines: &[&str]) -> CatalogueProblem {
    let Some((at, _, cells)) = first_row(lines) else {
        return CatalogueProblem::on_line(
            1,
            "has no header row; add one with at least a `name` column",
        );
    };
    let shown = cells.iter().take(8).map(|cell| format!("\"{}\"", names::shorten(cell, 30)));
    let why = format!(
        "has no header row with a `name` column, and begins with {}; head the column of names `name`",
        names::list(shown)
    );
    CatalogueProblem::on_line(at + 1, why)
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
