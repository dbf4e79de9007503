//! How a report's meetings fall into conditions, and within each into units of analysis.

mod factors;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use polars::prelude::{Column, DataFrame};

use crate::Result;
use crate::listing::{Entry, Listing};
pub(crate) use factors::{Factors, LABEL};

/// Where a meeting is the unit, it is numbered from here, apart from the scenarios.
const FIRST_MEETING_UNIT: u32 = 1 << 31;

pub(crate) struct Factor {
    pub name: String,
    pub levels: Vec<String>,
}

/// One condition.
pub(crate) struct Cell {
    /// Such as "conflict=mixed, people=3".
    pub label: String,
    /// The position of its level of each factor.
    pub levels: Vec<usize>,
    /// Its positions in [`Grouping::clusters`].
    pub clusters: Range<usize>,
    pub meetings: u64,
    pub finished: u64,
    pub failed: u64,
    pub without_plan: u64,
    /// The meetings that have not finished, each with whether it has failed.
    pub incomplete: Vec<(i32, bool)>,
    pub has_one_scenario: bool,
    /// Cells with the same number differ in nothing that a seat can see. It is none if that is not
    /// known, because some of its meetings have not begun.
    pub seen: Option<usize>,
}

/// The meetings of one unit under one condition.
pub(crate) struct Cluster {
    pub cell: usize,
    pub unit: u32,
    pub meetings: u32,
    pub finished: u32,
}

pub(crate) struct Grouping {
    /// If people are told apart by their labels, that factor is the last.
    pub factors: Vec<Factor>,
    pub by_label: bool,
    pub cells: Vec<Cell>,
    /// These are in the order of their cells, and then of their units.
    pub clusters: Vec<Cluster>,
    /// A row for each finished `meeting` in each `cell`, with its `cluster` and any `label`.
    pub members: DataFrame,
}

/// The labels that the people of each finished meeting have.
pub(crate) type Labels<'a> = BTreeMap<i32, BTreeSet<&'a str>>;

/// A cell before it is counted.
struct Group<'a> {
    label: String,
    values: Vec<String>,
    entries: Vec<&'a Entry>,
}

impl Grouping {
    /// With `labels`, each condition is split into one for each label.
    pub(crate) fn new(
        listing: &Listing,
        factors: &Factors,
        labels: Option<&Labels>,
    ) -> Result<Self> {
        let mut names = factors.chosen.clone();
        let mut groups = groups(listing, factors);
        if let Some(labels) = labels {
            names.push(LABEL.into());
            groups = split_by_label(groups, labels);
        }
        let mut grouping = Self {
            factors: names.into_iter().map(|name| Factor { name, levels: Vec::new() }).collect(),
            by_label: labels.is_some(),
            cells: Vec::new(),
            clusters: Vec::new(),
            members: DataFrame::empty(),
        };
        let mut members = Vec::new();
        let mut seen_sets = BTreeMap::new();
        for group in groups {
            let seen: Option<BTreeSet<&Rc<str>>> =
                group.entries.iter().map(|entry| Some(&entry.begun.as_ref()?.seen_id)).collect();
            let label = group.values.last().filter(|_| grouping.by_label).cloned();
            let next = seen_sets.len();
            let seen = seen.map(|seen| *seen_sets.entry((seen, label)).or_insert(next));
            grouping.add(group, seen, &mut members);
        }
        grouping.members = grouping.frame_of(&members)?;
        Ok(grouping)
    }

    /// Adds a cell and its clusters, and each of its finished meetings with its cluster to `members`.
    fn add(&mut self, group: Group, seen: Option<usize>, members: &mut Vec<(i32, usize)>) {
        let Group { label, values, mut entries } = group;
        entries.sort_unstable_by_key(|entry| (entry.scenario, entry.meeting));
        entries.dedup_by_key(|entry| entry.meeting);
        let has_one_scenario = entries.iter().all(|entry| entry.scenario == entries[0].scenario);
        let unit = |entry: &Entry| {
            if has_one_scenario {
                FIRST_MEETING_UNIT + entry.meeting as u32
            } else {
                entry.scenario
            }
        };
        let first = self.clusters.len();
        for same in entries.chunk_by(|a, b| unit(a) == unit(b)) {
            let finished = same.iter().filter(|entry| entry.finished().is_some());
            members.extend(finished.clone().map(|entry| (entry.meeting, self.clusters.len())));
            self.clusters.push(Cluster {
                cell: self.cells.len(),
                unit: unit(same[0]),
                meetings: same.len() as u32,
                finished: finished.count() as u32,
            });
        }
        let level = |(factor, value): (&mut Factor, String)| {
            factor.levels.iter().position(|known| *known == value).unwrap_or_else(|| {
                factor.levels.push(value);
                factor.levels.len() - 1
            })
        };
        let finished = || entries.iter().filter_map(|entry| entry.finished());
        let has_failed =
            |entry: &Entry| entry.begun.as_ref().is_some_and(|one| &*one.status == "failed");
        let incomplete = entries.iter().filter(|entry| entry.finished().is_none());
        let incomplete: Vec<_> =
            incomplete.map(|entry| (entry.meeting, has_failed(entry))).collect();
        self.cells.push(Cell {
            label,
            levels: self.factors.iter_mut().zip(values).map(level).collect(),
            clusters: first..self.clusters.len(),
            meetings: entries.len() as u64,
            finished: finished().count() as u64,
            failed: incomplete.iter().filter(|(_, has_failed)| *has_failed).count() as u64,
            incomplete,
            without_plan: finished().filter(|begun| begun.final_proposal_id.is_none()).count()
                as u64,
            has_one_scenario,
            seen,
        });
    }

    fn frame_of(&self, members: &[(i32, usize)]) -> Result<DataFrame> {
        let column = |name: &str, of: &dyn Fn(&(i32, usize)) -> i32| {
            Column::new(name.into(), members.iter().map(of).collect::<Vec<_>>())
        };
        let mut columns = vec![
            column("meeting", &|(meeting, _)| *meeting),
            column("cluster", &|(_, cluster)| *cluster as i32),
            column("cell", &|(_, cluster)| self.clusters[*cluster].cell as i32),
        ];
        let labels = members.iter().filter_map(|(_, at)| self.label_of(self.clusters[*at].cell));
        columns
            .extend(self.by_label.then(|| Column::new(LABEL.into(), labels.collect::<Vec<_>>())));
        Ok(DataFrame::new_infer_height(columns)?)
    }

    /// The label of the people in a cell, if people are told apart by their labels.
    pub(crate) fn label_of(&self, cell: usize) -> Option<&str> {
        let factor = self.factors.last().filter(|_| self.by_label)?;
        Some(&factor.levels[*self.cells[cell].levels.last()?])
    }

    /// The units that are planned in some cells, in order.
    pub(crate) fn units_of(&self, cells: impl Iterator<Item = usize>) -> Vec<u32> {
        let clusters = cells.flat_map(|cell| &self.clusters[self.cells[cell].clusters.clone()]);
        let mut units: Vec<u32> = clusters.map(|cluster| cluster.unit).collect();
        units.sort();
        units.dedup();
        units
    }
}

fn groups<'a>(listing: &'a Listing, factors: &Factors) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut positions = BTreeMap::new();
    let is_same = |a: &Entry, b: &Entry| factors.is_as_planned && a.condition == b.condition;
    for entries in listing.entries.chunk_by(is_same) {
        let values = factors.values(&entries[0]);
        let parts =
            factors.chosen.iter().zip(&values).map(|(name, value)| format!("{name}={value}"));
        let label = if factors.is_as_planned || values.is_empty() {
            entries[0].condition.to_string()
        } else {
            parts.collect::<Vec<_>>().join(", ")
        };
        let at = *positions.entry(label.clone()).or_insert_with(|| {
            groups.push(Group { label, values, entries: Vec::new() });
            groups.len() - 1
        });
        groups[at].entries.extend(entries);
    }
    // Within a planned condition, meetings are listed by their ids, which is no order for a reader.
    if listing.experiment.is_some() && !factors.is_as_planned {
        let planned: Vec<Rc<str>> =
            groups.iter().map(|group| group.entries[0].condition.clone()).collect();
        groups.sort_by_cached_key(|group| {
            let place = planned.iter().position(|one| *one == group.entries[0].condition);
            (place, group.label.clone())
        });
    }
    groups
}

/// A meeting that has not finished is counted under every label that its condition has.
fn split_by_label<'a>(groups: Vec<Group<'a>>, labels: &Labels) -> Vec<Group<'a>> {
    let split = |group: Group<'a>| {
        let of_meetings = group.entries.iter().filter_map(|entry| labels.get(&entry.meeting));
        let mut present: BTreeSet<&str> = of_meetings.flatten().copied().collect();
        present.extend(present.is_empty().then_some("none"));
        let part = |label: &str| {
            let has_label =
                |entry: &&Entry| labels.get(&entry.meeting).is_none_or(|all| all.contains(label));
            let condition = (group.label != "all").then(|| format!("{}, ", group.label));
            Group {
                label: format!("{}{LABEL}={label}", condition.unwrap_or_default()),
                values: group.values.iter().cloned().chain([label.into()]).collect(),
                entries: group.entries.iter().copied().filter(has_label).collect(),
            }
        };
        present.into_iter().map(part).collect::<Vec<_>>()
    };
    groups.into_iter().flat_map(split).collect()
}
