//! The meetings that a report is on, whether or not they have begun.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rusqlite::Row;
use serde_json::Value;

use crate::database::Database;
use crate::{Result, Selection, selection};

macro_rules! listing {
    ($source:literal) => {
        concat!(
            "SELECT meeting_id, condition, unit, design, iif(m.status ISNULL, planned, NULL), m.status,
                    setup_id, coalesce(pairing_id, scenario_id), coalesce(seen_id, setup_id), m.title,
                    m.seed, m.rotation, final_proposal_id, end_reason, turns, duration_ms ",
            $source
        )
    };
}

const OF_AN_EXPERIMENT: &str = listing!(
    "FROM experiment_meetings LEFT JOIN meetings m USING (meeting_id) LEFT JOIN setup_keys USING (setup_id)
     WHERE experiment = ?1"
);
const OF_ALL: &str = listing!(
    "FROM meetings m LEFT JOIN setup_keys USING (setup_id),
          (SELECT 'all' AS condition, NULL AS unit, '' AS design, NULL AS planned)
     WHERE parent_id ISNULL AND ?1 = '' ORDER BY m.rowid"
);
const OF_ONE: &str = listing!(
    "FROM meetings m LEFT JOIN setup_keys USING (setup_id),
          (SELECT 'all' AS condition, NULL AS unit, '' AS design, NULL AS planned)
     WHERE meeting_id = ?1"
);
const FACTORS: &str =
    "SELECT condition, name, value FROM factors WHERE experiment = ?1 ORDER BY rowid";

/// One meeting under one planned condition. A meeting that two conditions share is listed twice.
pub(crate) struct Entry {
    /// The meeting's position among all that are listed, in the order of their ids.
    pub meeting: i32,
    pub meeting_id: Box<str>,
    /// The label of the condition that the experiment planned it under.
    pub condition: Rc<str>,
    /// Meetings with the same number are of the same people, goals and constraints.
    pub scenario: u32,
    pub design: Rc<str>,
    /// For a meeting that has not begun, the values of the factors that every meeting has.
    pub planned: Option<Rc<Value>>,
    pub begun: Option<Begun>,
}

/// What is known of a meeting once it has begun.
pub(crate) struct Begun {
    pub status: Rc<str>,
    pub setup_id: Rc<str>,
    /// An id of all that its seats can see.
    pub seen_id: Rc<str>,
    pub title: Rc<str>,
    pub seed: i64,
    pub rotation: u32,
    pub final_proposal_id: Option<Box<str>>,
    pub end_reason: Option<Rc<str>>,
    pub turns: u32,
    pub duration_ms: i64,
}

impl Entry {
    pub(crate) fn finished(&self) -> Option<&Begun> {
        self.begun.as_ref().filter(|begun| &*begun.status == "finished")
    }
}

pub(crate) struct Listing {
    pub experiment: Option<String>,
    pub title: String,
    /// The meetings, in the order of their planned conditions.
    pub entries: Vec<Entry>,
    /// The experiment's own factors.
    pub factors: Vec<String>,
    /// The value of each of those factors, by a condition's label and the factor's name.
    pub levels: BTreeMap<String, BTreeMap<String, String>>,
}

impl Listing {
    pub(crate) fn read(database: &Database, selection: &Selection) -> Result<Self> {
        let experiment = if selection.all || selection.meeting.is_some() {
            None
        } else {
            selection::experiment(database, selection.experiment.as_deref())?
        };
        let (query, key) = match (&experiment, &selection.meeting) {
            (Some((name, _)), _) => (OF_AN_EXPERIMENT, name.as_str()),
            (None, Some(id)) => (OF_ONE, id.as_str()),
            (None, None) => (OF_ALL, ""),
        };
        let mut reader = EntryReader::default();
        let mut entries = database.rows(query, [key], |row| reader.read(row))?;
        entries.iter_mut().for_each(|entry| entry.scenario = reader.scenarios.root(entry.scenario));
        number_meetings(&mut entries);
        let mut factors = Vec::new();
        let mut levels: BTreeMap<String, BTreeMap<String, String>> = BTreeMap::new();
        let mut places = BTreeMap::new();
        let of_experiment = experiment.as_ref().map(|(name, _)| name);
        let rows: Vec<(String, String, String)> =
            database.rows(FACTORS, [of_experiment], |row| row.try_into())?;
        for (place, (condition, name, value)) in rows.into_iter().enumerate() {
            factors.extend((!factors.contains(&name)).then(|| name.clone()));
            places.entry(condition.clone()).or_insert(place);
            levels.entry(condition).or_default().insert(name, value);
        }
        entries.sort_by_cached_key(|entry| places.get(&*entry.condition).copied());
        let own_title = || Some(entries.first()?.begun.as_ref()?.title.to_string());
        let (experiment, title) = experiment.unzip();
        let title = title.or_else(|| selection.meeting.as_ref().and_then(|_| own_title()));
        Ok(Self {
            experiment,
            title: title.unwrap_or("All meetings".into()),
            entries,
            factors,
            levels,
        })
    }
}

fn number_meetings(entries: &mut [Entry]) {
    let mut by_id: Vec<&mut Entry> = entries.iter_mut().collect();
    by_id.sort_by(|a, b| a.meeting_id.cmp(&b.meeting_id));
    for (number, same) in (0..).zip(by_id.chunk_by_mut(|a, b| a.meeting_id == b.meeting_id)) {
        same.iter_mut().for_each(|entry| entry.meeting = number);
    }
}

#[derive(Default)]
struct EntryReader {
    /// The texts that many meetings have in common, each kept once.
    shared: BTreeSet<Rc<str>>,
    planned: BTreeMap<Rc<str>, Rc<Value>>,
    scenarios: Scenarios,
}

impl EntryReader {
    fn text(&mut self, row: &Row, column: usize) -> rusqlite::Result<Option<Rc<str>>> {
        let Ok(text) = row.get_ref(column)?.as_str() else { return Ok(None) };
        if let Some(known) = self.shared.get(text) {
            return Ok(Some(known.clone()));
        }
        let text = Rc::<str>::from(text);
        self.shared.insert(text.clone());
        Ok(Some(text))
    }

    fn read(&mut self, row: &Row) -> rusqlite::Result<Entry> {
        let mut begun = None;
        if let Some(status) = self.text(row, 5)? {
            begun = Some(Begun {
                status,
                setup_id: self.text(row, 6)?.unwrap_or_default(),
                seen_id: self.text(row, 8)?.unwrap_or_default(),
                title: self.text(row, 9)?.unwrap_or_default(),
                seed: row.get(10)?,
                rotation: row.get(11)?,
                final_proposal_id: row.get(12)?,
                end_reason: self.text(row, 13)?,
                turns: row.get(14)?,
                duration_ms: row.get(15)?,
            });
        }
        let planned = self.text(row, 4)?.map(|json| {
            let parse = || Rc::new(serde_json::from_str(&json).unwrap_or_default());
            self.planned.entry(json.clone()).or_insert_with(parse).clone()
        });
        let ids = [row.get_ref(2)?, row.get_ref(7)?];
        Ok(Entry {
            meeting: 0,
            meeting_id: row.get(0)?,
            condition: self.text(row, 1)?.unwrap_or_default(),
            scenario: self.scenarios.join(ids.iter().filter_map(|id| id.as_str().ok())),
            design: self.text(row, 3)?.unwrap_or_default(),
            planned,
            begun,
        })
    }
}

/// Works out which meetings are of one scenario. They are if an experiment made them from one, or if
/// they have the same people, goals and constraints, whatever their titles.
#[derive(Default)]
struct Scenarios {
    numbers: BTreeMap<Box<str>, u32>,
    /// For each number, a lower one of the same scenario, or else itself.
    parents: Vec<u32>,
}

impl Scenarios {
    /// Notes that `ids` all stand for one scenario, and returns a number of it.
    fn join<'a>(&mut self, ids: impl Iterator<Item = &'a str>) -> u32 {
        let roots: Vec<u32> = ids.map(|id| self.number(id)).collect();
        let lowest = roots.iter().copied().min().unwrap_or_default();
        roots.into_iter().for_each(|root| self.parents[root as usize] = lowest);
        lowest
    }

    fn number(&mut self, id: &str) -> u32 {
        if let Some(number) = self.numbers.get(id) {
            return self.root(*number);
        }
        let number = self.parents.len() as u32;
        self.parents.push(number);
        self.numbers.insert(id.into(), number);
        number
    }

    fn root(&self, mut number: u32) -> u32 {
        while self.parents[number as usize] != number {
            number = self.parents[number as usize];
        }
        number
    }
}
