//! Reading a catalogue from CSV.

mod table;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use csv::StringRecord;
use rust_decimal::prelude::ToPrimitive;
use tourmeet_core::{Currency, Money, Unreadable, names, parse_decimal, refuse_ambiguous_comma};

use crate::catalogue::Catalogue;
use crate::place::Place;
use crate::place::SHORTEST_STAY;
use crate::travel::Point;
use table::CsvTable;

const MOST_PLACES: usize = 5_000;
/// The limit on aliases and tags, counted over all the places of a catalogue.
const MOST_ALIASES_AND_TAGS: usize = 200_000;

const BUNDLED: &[(&str, &str)] = &[
    ("lisbon", include_str!("../catalogues/lisbon.csv")),
    ("new_york", include_str!("../catalogues/new_york.csv")),
    ("tokyo", include_str!("../catalogues/tokyo.csv")),
];

/// Each column's name, then the other headings that mean the same.
const COLUMNS: &[&[&str]] = &[
    &["name", "place"],
    &["aliases", "alias"],
    &["tags"],
    &["latitude", "lat"],
    &["longitude", "lon", "lng", "long"],
    &["hours", "opening_hours", "opening_times"],
    &["price", "cost", "entry_fee", "admission"],
    &["currency"],
    &["stay", "stay_duration", "usual_stay", "duration"],
    &["fare"],
    &["description"],
];

const ALIAS_SEPARATORS: &[char] = &['|'];
const TAG_SEPARATORS: &[char] = &['|', ',', ';'];

/// The columns that plans are checked against.
const CHECKED: [&str; 2] = ["hours", "price"];

/// Something wrong in a catalogue file.
#[derive(Debug, Clone, PartialEq)]
pub struct CatalogueProblem {
    /// The line of the file, counted from 1.
    pub line: usize,
    /// The column's heading. It is empty if the fault is in a whole row or the whole file.
    pub column: String,
    /// What is wrong and how to fix it.
    pub message: String,
}

impl Catalogue {
    /// The names of the catalogues that come with the program.
    pub fn bundled_names() -> Vec<&'static str> {
        BUNDLED.iter().map(|(name, _)| *name).collect()
    }

    /// The CSV text of a catalogue that comes with the program.
    pub fn bundled_csv(name: &str) -> Option<&'static str> {
        let wanted = names::squash(name);
        BUNDLED.iter().find(|(name, _)| names::squash(name) == wanted).map(|(_, csv)| *csv)
    }

    /// Reads a catalogue, or returns every fault in it. A price that names no currency is in
    /// `default_currency`.
    pub fn from_csv(text: &str, default_currency: Currency) -> Result<Self, Vec<CatalogueProblem>> {
        let problem = |line, message: &str| {
            vec![CatalogueProblem { line, column: String::new(), message: message.into() }]
        };
        let table = CsvTable::find(text).map_err(|(line, why)| problem(line, &why))?;
        let header_line = table.header_line;
        let mut rows = table.rows();
        let header = rows.next().map(|(_, header)| header).unwrap_or_default();
        let mut reader = RowReader::new(&header, &table, default_currency);
        let mut places = Vec::new();
        let mut aliases_and_tags = 0;
        for (line, row) in rows.filter(|(_, row)| row.iter().any(|cell| !cell.is_empty())) {
            // Files that were joined end to end have a note and a header for each part.
            if row.get(0).is_some_and(|first| first.starts_with("# ")) {
                continue;
            }
            if is_header(&row, &header) {
                reader.take_header(line, &row);
                continue;
            }
            aliases_and_tags += reader.count_aliases_and_tags(&row);
            if aliases_and_tags > MOST_ALIASES_AND_TAGS {
                let why = format!("has over {MOST_ALIASES_AND_TAGS} aliases and tags; keep fewer");
                return Err(problem(line, &why));
            }
            if places.len() == MOST_PLACES {
                return Err(problem(line, &format!("has over {MOST_PLACES} places; keep fewer")));
            }
            places.push(reader.place(line, &row));
        }
        if places.is_empty() {
            return Err(problem(header_line, "has no places; add a row for each"));
        }
        if !reader.problems.is_empty() {
            return Err(reader.problems);
        }
        Ok(Self::new(table.note.clone(), places, reader.notices))
    }
}

fn column(heading: &str) -> Option<&'static str> {
    static BY_HEADING: LazyLock<BTreeMap<String, &str>> = LazyLock::new(|| {
        let headings =
            |all: &'static &[&'static str]| all.iter().map(|one| (names::squash(one), all[0]));
        COLUMNS.iter().flat_map(headings).collect()
    });
    BY_HEADING.get(&names::squash(heading)).copied()
}

/// Whether a row names the `name` column and another, or repeats the first header. A place may be
/// tagged "place", so that cell alone does not make a header.
fn is_header(row: &StringRecord, first_header: &StringRecord) -> bool {
    let columns: Vec<&str> = row.iter().filter_map(column).collect();
    let squashed = |row: &StringRecord| row.iter().map(names::squash).collect::<String>();
    columns.contains(&"name")
        && (columns.iter().any(|name| *name != "name") || squashed(row) == squashed(first_header))
}

fn split_list<'a>(cell: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    cell.split(separators).map(str::trim).filter(|item| !item.is_empty())
}

struct RowReader {
    positions: BTreeMap<&'static str, usize>,
    width: usize,
    default_currency: Currency,
    line: usize,
    /// The line on which each name or alias was first used.
    used_names: BTreeMap<String, usize>,
    has_decimal_commas: bool,
    problems: Vec<CatalogueProblem>,
    notices: Vec<String>,
}

impl RowReader {
    fn new(header: &StringRecord, table: &CsvTable, default_currency: Currency) -> Self {
        let mut reader = Self {
            positions: BTreeMap::new(),
            width: header.len(),
            default_currency,
            line: table.header_line,
            used_names: BTreeMap::new(),
            has_decimal_commas: table.has_decimal_commas(),
            problems: Vec::new(),
            notices: Vec::new(),
        };
        reader.take_header(table.header_line, header);
        reader
    }

    /// Makes `header` the header of the rows that follow.
    fn take_header(&mut self, line: usize, header: &StringRecord) {
        self.line = line;
        self.width = header.len();
        self.positions.clear();
        for (position, heading) in header.iter().enumerate() {
            if let Some(name) = column(heading)
                && self.positions.insert(name, position).is_some()
            {
                self.add_problem(heading, format!("is a second `{name}` column; keep one"));
            }
        }
        self.check_unknown_headings(header);
        self.notices.dedup();
    }

    /// Counts a row's aliases and tags without copying them, so that a file with too many is
    /// refused before it takes any memory.
    fn count_aliases_and_tags(&self, row: &StringRecord) -> usize {
        split_list(self.cell(row, "aliases"), ALIAS_SEPARATORS).count()
            + split_list(self.cell(row, "tags"), TAG_SEPARATORS).count()
    }

    /// Users may add columns of their own. But a heading that looks like a misspelling of `hours`
    /// or `price` is a fault, because plans would silently go unchecked.
    fn check_unknown_headings(&mut self, header: &StringRecord) {
        let absent = COLUMNS.iter().map(|all| all[0]).filter(|c| !self.positions.contains_key(c));
        let absent: Vec<_> = absent.collect();
        let mut others = Vec::new();
        for heading in header.iter().filter(|it| !it.is_empty() && column(it).is_none()) {
            let shown = format!("\"{}\"", names::shorten(heading, 40));
            match names::nearest(heading, absent.iter().copied()) {
                Some(meant) if CHECKED.contains(&meant) => self.add_problem(
                    heading,
                    format!("is not a known column; did you mean `{meant}`?"),
                ),
                Some(meant) => self
                    .notices
                    .push(format!("ignores {shown} in the catalogue; did you mean `{meant}`?")),
                None => others.push(shown),
            }
        }
        if !others.is_empty() && CHECKED.iter().any(|name| absent.contains(name)) {
            self.notices.push(format!(
                "ignores {} in the catalogue; name a column `hours` or `price` to have plans checked against it",
                names::list(others.iter().take(10))
            ));
        }
    }

    fn place(&mut self, line: usize, row: &StringRecord) -> Place {
        self.line = line;
        if row.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            self.add_problem(
                "",
                "has more cells than the header; put quotes round one that has commas",
            );
        }
        let default_currency =
            self.read(row, "currency", str::parse).unwrap_or(self.default_currency);
        let place = Place {
            name: self.cell(row, "name").to_owned(),
            aliases: split_list(self.cell(row, "aliases"), ALIAS_SEPARATORS)
                .map(String::from)
                .collect(),
            tags: split_list(self.cell(row, "tags"), TAG_SEPARATORS)
                .map(str::to_lowercase)
                .collect(),
            location: self.location(row),
            hours: self.read(row, "hours", str::parse),
            price: self.money(row, "price", |typed| Money::parse(typed, default_currency)),
            stay: self.read(row, "stay", str::parse),
            fare: self.money(row, "fare", |typed| Money::parse_fare(typed, default_currency)),
            description: self.cell(row, "description").to_owned(),
        };
        if place.stay.is_some_and(|stay| stay < SHORTEST_STAY) {
            self.notices.push(format!(
                "reads the stay of 0 on line {line} of the catalogue as {SHORTEST_STAY}, the \
                 shortest visit; if the stay is unknown, leave the cell empty"
            ));
        }
        if place.name.is_empty() {
            self.add_problem("name", "is missing; every place needs one");
        } else if names::squash(&place.name).is_empty() {
            self.add_problem(
                "name",
                format!(
                    "\"{}\" has no letter in it; remove the row",
                    names::shorten(&place.name, 20)
                ),
            );
        }
        for name in place.names().filter(|name| !name.is_empty()) {
            let first = *self.used_names.entry(names::squash(name)).or_insert(line);
            if first != line {
                self.add_problem("name", format!("\"{name}\" is also on line {first}; rename one"));
            }
        }
        place
    }

    fn money(
        &mut self,
        row: &StringRecord,
        column: &str,
        parse: impl FnOnce(&str) -> Result<Money, Unreadable>,
    ) -> Option<Money> {
        let has_decimal_commas = self.has_decimal_commas;
        self.read(row, column, |typed| {
            parse(if has_decimal_commas { refuse_ambiguous_comma(typed)? } else { typed })
        })
    }

    fn location(&mut self, row: &StringRecord) -> Option<Point> {
        if self.cell(row, "latitude").is_empty() != self.cell(row, "longitude").is_empty() {
            self.add_problem("latitude", "goes with `longitude`; give both or neither");
        }
        let mut degrees = |column, limit: f64| {
            self.read(row, column, |typed| {
                let degrees = parse_decimal(typed)?.to_f64().filter(|value| value.abs() <= limit);
                degrees.ok_or_else(|| Unreadable::new(typed, format!("is not within ±{limit}°")))
            })
        };
        let latitude = degrees("latitude", 90.0);
        let longitude = degrees("longitude", 180.0);
        Some(Point { latitude: latitude?, longitude: longitude? })
    }

    fn cell<'a>(&self, row: &'a StringRecord, column: &str) -> &'a str {
        self.positions.get(column).and_then(|position| row.get(*position)).unwrap_or_default()
    }

    fn read<T>(
        &mut self,
        row: &StringRecord,
        column: &str,
        parse: impl FnOnce(&str) -> Result<T, Unreadable>,
    ) -> Option<T> {
        let typed = Some(self.cell(row, column)).filter(|typed| !typed.is_empty())?;
        parse(typed).map_err(|error| self.add_problem(column, error.0)).ok()
    }

    fn add_problem(&mut self, column: &str, message: impl Into<String>) {
        self.problems.push(CatalogueProblem {
            line: self.line,
            column: column.to_owned(),
            message: message.into(),
        });
    }
}
