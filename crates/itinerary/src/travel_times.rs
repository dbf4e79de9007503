//! Journey times between the places of a catalogue, from a router or a timetable.

use serde::{Deserialize, Serialize};
use tourmeet_core::{Minutes, names, parse_decimal};

use crate::catalogue::Catalogue;
use crate::catalogue_file::{CatalogueProblem, CsvTable, without_guard};
use crate::travel::Mode;

/// Marks a journey whose time is not known.
const UNKNOWN: u16 = u16::MAX;
const MOST_PROBLEMS: usize = 20;

/// A matrix of journey times. A plan may allow more time for a journey than it gives, but not less.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct TravelTimes {
    /// How the journeys are made, if the file says.
    pub(crate) mode: Option<Mode>,
    /// The positions in the catalogue of the places that it covers, in rising order.
    places: Vec<usize>,
    /// The minutes from each of those places to each, row by row.
    minutes: Vec<u16>,
}

impl TravelTimes {
    /// The most places that a matrix may have. It is stored with each scenario that uses it.
    pub const MOST_PLACES: usize = 2_000;

    /// Reads a matrix whose first row names the destinations and whose first column names the
    /// origins. Rows and columns for places that `catalogue` lacks are skipped, and their names are
    /// returned.
    pub fn from_csv(
        text: &str,
        catalogue: &Catalogue,
    ) -> Result<(Self, Vec<String>), Vec<CatalogueProblem>> {
        let table =
            CsvTable::with_any_header(text, Self::MOST_PLACES + 1).map_err(|one| vec![one])?;
        let mut rows = table.rows();
        let header = rows.next().map(|(_, header)| header).unwrap_or_default();
        let find = |name: &str| catalogue.names().named(without_guard(name));
        let columns: Vec<Option<usize>> = header.iter().skip(1).map(find).collect();
        let mut places: Vec<usize> = columns.iter().flatten().copied().collect();
        places.sort_unstable();
        let header_problem = |why: String| vec![CatalogueProblem::on_line(table.header_line, why)];
        if let Some(pair) = places.windows(2).find(|pair| pair[0] == pair[1]) {
            let name = &catalogue.places()[pair[0]].name;
            return Err(header_problem(format!("has two columns for {name}; keep one")));
        }
        if places.len() < 2 {
            let why =
                "must name at least two places of the catalogue, one above each column of minutes";
            return Err(header_problem(why.into()));
        }
        let index = |place: Option<usize>| places.binary_search(&place?).ok();
        let columns: Vec<Option<usize>> = columns.into_iter().map(index).collect();
        let is_unlisted = |name: &&str| !name.is_empty() && find(name).is_none();
        let mut skipped: Vec<String> =
            header.iter().skip(1).filter(is_unlisted).map(String::from).collect();
        let mut minutes = vec![UNKNOWN; places.len() * places.len()];
        let mut has_row = vec![false; places.len()];
        let mut problems = Vec::new();
        for (line, row) in rows.filter(|(_, row)| row.iter().any(|cell| !cell.is_empty())) {
            let name = row.get(0).unwrap_or_default();
            let mut fault = |why: String| problems.push(CatalogueProblem::on_line(line, why));
            match index(find(name)) {
                None if skipped.iter().any(|known| known == name) => {}
                None if find(name).is_none() && skipped.len() < Self::MOST_PLACES => {
                    skipped.push(name.into())
                }
                None => fault(format!(
                    "has a row for \"{}\" but no column; add one",
                    names::shorten(name, 60)
                )),
                Some(from) if has_row[from] => {
                    fault(format!("is a second row for {name}; keep one"))
                }
                Some(_) if row.iter().skip(header.len()).any(|cell| !cell.is_empty()) => {
                    fault("has more cells than the first row; put quotes round a name that has commas".into());
                }
                Some(from) => {
                    has_row[from] = true;
                    for ((typed, to), heading) in
                        row.iter().skip(1).zip(&columns).zip(header.iter().skip(1))
                    {
                        match (read_minutes(typed), to) {
                            (Ok(time), Some(to)) => minutes[from * places.len() + to] = time,
                            (Err(message), Some(_)) => {
                                problems.push(CatalogueProblem {
                                    line,
                                    column: heading.into(),
                                    message,
                                });
                            }
                            (_, None) => {}
                        }
                    }
                }
            }
            if problems.len() >= MOST_PROBLEMS {
                break;
            }
        }
        if problems.is_empty() && !has_row.contains(&true) {
            return Err(header_problem(
                "has no row of minutes below it; add one for each place".into(),
            ));
        }
        problems.truncate(MOST_PROBLEMS);
        let mode = header.get(0).and_then(|corner| corner.parse().ok());
        if problems.is_empty() {
            Ok((Self { mode, places, minutes }, skipped))
        } else {
            Err(problems)
        }
    }

    /// The time from one place to another, both by their position in the catalogue.
    pub fn between(&self, from: usize, to: usize) -> Option<Minutes> {
        let from = self.places.binary_search(&from).ok()?;
        let to = self.places.binary_search(&to).ok()?;
        let minutes = self.minutes[from * self.places.len() + to];
        (minutes != UNKNOWN).then_some(Minutes(minutes.into()))
    }

    /// How many places it covers.
    pub fn place_count(&self) -> usize {
        self.places.len()
    }
}

/// Reads a cell. A bare number is minutes, and a fraction of one is rounded up.
fn read_minutes(typed: &str) -> Result<u16, String> {
    if matches!(typed, "" | "-") {
        return Ok(UNKNOWN);
    }
    let bare = || {
        u32::try_from(parse_decimal(typed).ok().filter(|it| !it.is_sign_negative())?.ceil()).ok()
    };
    let minutes =
        typed.parse().ok().or_else(bare).or_else(|| Some(typed.parse::<Minutes>().ok()?.0));
    let known = minutes.and_then(|minutes| u16::try_from(minutes).ok()).filter(|it| *it != UNKNOWN);
    known.ok_or_else(|| {
        let typed = names::shorten(typed, 40);
        format!("\"{typed}\" is not a number of minutes; write one, or leave the cell empty")
    })
}

/// The form in which a matrix is stored. As one text, its minutes take a fraction of the memory that
/// a list of JSON numbers would.
#[derive(Serialize, Deserialize)]
struct Stored {
    mode: Option<Mode>,
    places: Vec<usize>,
    minutes: String,
}

impl From<TravelTimes> for Stored {
    fn from(TravelTimes { mode, places, minutes }: TravelTimes) -> Self {
        let cell = |time: &u16| if *time == UNKNOWN { ",".into() } else { format!("{time},") };
        Self { mode, places, minutes: minutes.iter().map(cell).collect() }
    }
}

impl TryFrom<Stored> for TravelTimes {
    type Error = String;

    fn try_from(Stored { mode, places, minutes }: Stored) -> Result<Self, String> {
        let minutes: Vec<u16> =
            minutes.split_terminator(',').map(read_minutes).collect::<Result<_, _>>()?;
        if minutes.len() != places.len() * places.len() {
            return Err("the matrix of travel times is not square".into());
        }
        Ok(Self { mode, places, minutes })
    }
}
