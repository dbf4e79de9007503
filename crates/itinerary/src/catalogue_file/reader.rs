//! Reads the rows of a catalogue strictly: a cell that cannot be read is a fault.

use std::collections::BTreeMap;

use csv::StringRecord;
use tourmeet_core::{Currency, names};

use super::columns::{Column, Header, Headings, usual_headings};
use super::distinct_names::make_names_distinct;
use super::row::{Row, UnreadCell};
use super::table::CsvTable;
use super::{CatalogueProblem, MOST_ALIASES_AND_TAGS};
use crate::catalogue::Catalogue;
use crate::place::{Place, SHORTEST_STAY};

/// The columns that plans are checked against.
const CHECKED: [Column; 2] = [Column::Hours, Column::Price];
/// Two rows with one name are taken for two places only if they are further apart than this.
const SAME_PLACE_KM: f64 = 0.02;

pub(super) struct CatalogueReader {
    headings: Headings,
    header: Header,
    width: usize,
    default_currency: Currency,
    line: usize,
    places: Vec<Place>,
    /// The address and the line of each place.
    addresses: Vec<String>,
    lines: Vec<usize>,
    /// The position of the first place with each name or alias.
    used_names: BTreeMap<String, usize>,
    /// The lines whose hours or price have no exact value.
    inexact_lines: Vec<usize>,
    problems: Vec<CatalogueProblem>,
    notices: Vec<String>,
    /// Whether the first release would have read less from the file.
    pub reads_more_than_original: bool,
}

impl CatalogueReader {
    pub(super) fn new(headings: Headings, default_currency: Currency) -> Self {
        Self {
            headings,
            header: Header::default(),
            width: 0,
            default_currency,
            line: 1,
            places: Vec::new(),
            addresses: Vec::new(),
            lines: Vec::new(),
            used_names: BTreeMap::new(),
            inexact_lines: Vec::new(),
            problems: Vec::new(),
            notices: Vec::new(),
            reads_more_than_original: false,
        }
    }

    pub(super) fn read(&mut self, text: &str) -> Result<Catalogue, Vec<CatalogueProblem>> {
        let problem = |line, message: String| vec![CatalogueProblem::on_line(line, message)];
        let table = CsvTable::of_places(text, self.headings, &[]).map_err(|one| vec![one])?;
        let mut records = table.rows();
        let first_header = records.next().map(|(_, header)| header).unwrap_or_default();
        self.take_header(table.header_line, &first_header);
        let mut aliases_and_tags = 0;
        for (line, record) in records.filter(|(_, record)| !CsvTable::is_blank_or_note(record)) {
            if CsvTable::is_header(&record, &first_header) {
                self.take_header(line, &record);
                continue;
            }
            let mut row = self.header.row(&record);
            row.has_decimal_commas = table.has_decimal_commas();
            aliases_and_tags += row.count_aliases_and_tags();
            if aliases_and_tags > MOST_ALIASES_AND_TAGS {
                let why = format!("has over {MOST_ALIASES_AND_TAGS} aliases and tags; keep fewer");
                return Err(problem(line, why));
            }
            if self.places.len() == Catalogue::MOST_PLACES {
                return Err(problem(
                    line,
                    format!("has over {} places; keep fewer", Catalogue::MOST_PLACES),
                ));
            }
            self.line = line;
            if record.iter().skip(self.width).any(|cell| !cell.is_empty()) {
                let why = "has more cells than the header; put quotes round one that has commas";
                self.add_problem("", why);
            }
            self.take_row(&row);
        }
        if self.places.is_empty() {
            return Err(problem(table.header_line, "has no places; add a row for each".into()));
        }
        if !self.problems.is_empty() {
            return Err(std::mem::take(&mut self.problems));
        }
        Ok(self.finish(table.notes.join(" ")))
    }

    fn finish(&mut self, note: String) -> Catalogue {
        let renamed = make_names_distinct(&mut self.places, &self.addresses);
        if renamed > 0 {
            self.notices.push(format!(
                "has {renamed} places that share a name, so each has its street or a number added"
            ));
        }
        self.inexact_lines.dedup();
        if let Some(first) = self.inexact_lines.first() {
            self.notices.push(format!(
                "has {} whose hours or price have no exact value, and so are unknown; the first \
                 is on line {first} of the catalogue",
                names::count(self.inexact_lines.len(), "place")
            ));
        }
        Catalogue::new(note, std::mem::take(&mut self.places), std::mem::take(&mut self.notices))
    }

    /// Makes `record` the header of the rows that follow.
    fn take_header(&mut self, line: usize, record: &StringRecord) {
        let cells: Vec<&str> = record.iter().collect();
        self.line = line;
        self.width = cells.len();
        self.header = Header::new(&cells, self.headings, &[]);
        self.reads_more_than_original |= self.header.reads_more_than_original;
        for position in self.header.repeated.clone() {
            let alone = Header::new(&cells[position..=position], self.headings, &[]);
            let name = usual_headings().find(|column| alone.has(*column)).map_or("", Column::name);
            self.add_problem(cells[position], format!("is a second `{name}` column; keep one"));
        }
        self.check_unknown_headings(&cells);
        self.notices.dedup();
    }

    /// Users may add columns of their own. But a heading that looks like a misspelling of `hours`
    /// or `price` is a fault, because plans would silently go unchecked.
    fn check_unknown_headings(&mut self, cells: &[&str]) {
        let is_absent = |column: &Column| {
            let is_given_otherwise = *column == Column::Hours && self.header.has(Column::Opens);
            !self.header.has(*column) && !is_given_otherwise
        };
        let absent: Vec<&str> = usual_headings().filter(is_absent).map(Column::name).collect();
        let is_checked = |name: &str| CHECKED.iter().any(|column| column.name() == name);
        let mut others = Vec::new();
        for heading in self.header.unknown.clone().into_iter().map(|position| cells[position]) {
            let shown = format!("\"{}\"", names::shorten(heading, 40));
            match names::nearest(heading, absent.iter().copied()) {
                Some(meant) if is_checked(meant) => {
                    self.add_problem(
                        heading,
                        format!("is not a known column; did you mean `{meant}`?"),
                    );
                }
                Some(meant) => {
                    self.notices
                        .push(format!("ignores {shown} in the catalogue; did you mean `{meant}`?"));
                }
                None => others.push(shown),
            }
        }
        if !others.is_empty() && absent.iter().any(|name| is_checked(name)) {
            self.notices.push(format!(
                "ignores {} in the catalogue; name a column `hours` or `price` to have plans checked against it",
                names::list(others.iter().take(10))
            ));
        }
    }

    fn take_row(&mut self, row: &Row) {
        let (place, unread) = row.place(self.default_currency);
        for UnreadCell { column, fault, .. } in unread {
            match fault {
                Some(fault) => self.add_problem(column.name(), fault),
                None => self.inexact_lines.push(self.line),
            }
        }
        if place.stay.is_some_and(|stay| stay < SHORTEST_STAY) {
            self.notices.push(format!(
                "reads the stay of 0 on line {} of the catalogue as {SHORTEST_STAY}, the \
                 shortest visit; if the stay is unknown, leave the cell empty",
                self.line
            ));
        }
        if place.name.is_empty() {
            self.add_problem("name", "is missing; every place needs one");
        } else if names::squash(&place.name).is_empty() {
            let shown = names::shorten(&place.name, 20);
            self.add_problem("name", format!("\"{shown}\" has no letter in it; remove the row"));
        }
        self.addresses.push(row.cell(Column::Address).to_owned());
        self.lines.push(self.line);
        self.places.push(place);
        self.check_names_of_last();
    }

    /// Two places may have the same name if they are in different spots. Any other repeated name or
    /// alias is more likely a mistake.
    fn check_names_of_last(&mut self) {
        let last = self.places.len() - 1;
        let place = &self.places[last];
        let mut clashes = Vec::new();
        for name in place.names().filter(|name| !name.is_empty()) {
            let first = *self.used_names.entry(names::squash(name)).or_insert(last);
            let other = &self.places[first];
            let distance =
                place.location.zip(other.location).map(|(here, there)| here.km_to(there));
            let has_other_address = || {
                let [here, there] = [last, first].map(|position| &self.addresses[position]);
                !here.is_empty() && !there.is_empty() && here != there
            };
            let is_elsewhere = distance.map_or_else(has_other_address, |km| km > SAME_PLACE_KM);
            let is_namesake =
                *name == place.name && names::squash(name) == names::squash(&other.name);
            if first != last && !(is_namesake && is_elsewhere) {
                clashes
                    .push(format!("\"{name}\" is also on line {}; rename one", self.lines[first]));
            }
        }
        clashes.into_iter().for_each(|message| self.add_problem("name", message));
    }

    fn add_problem(&mut self, column: &str, message: impl Into<String>) {
        let column = column.to_owned();
        self.problems.push(CatalogueProblem { line: self.line, column, message: message.into() });
    }
}
