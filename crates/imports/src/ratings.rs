//! Reads a survey in which the people of each group rated some options, and each group's choice.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};
use tourmeet_core::{names, parse_decimal};
use tourmeet_document::{Problem, read_table};
use tourmeet_itinerary::CsvTable;

use crate::Imported;

/// The headings that each column may have, of which the first is its own name.
const GROUP: &[&str] = &["group", "groupid", "team", "teamid"];
const PERSON: &[&str] = &[
    "person",
    "personid",
    "participant",
    "participantid",
    "user",
    "userid",
    "member",
    "memberid",
    "name",
];
const OPTION: &[&str] = &["option", "optionid", "item", "itemid", "alternative"];
const RATING: &[&str] = &["rating", "score"];
const CHOICE: &[&str] =
    &["choice", "groupchoice", "chosen", "option", "optionid", "item", "itemid"];
const UNKNOWN: [&str; 7] = ["", "-", "?", "na", "n/a", "nan", "null"];
const NO_AGREEMENT: [&str; 3] = ["none", "noagreement", "nodeal"];
const SUMMARIES: [&str; 6] = ["total", "subtotal", "sum", "average", "avg", "mean"];
const ISSUE: &str = "option";
const MOST_NAMED: usize = 5;

/// Names in the order of their first appearance. Two that differ only in letter case are one.
#[derive(Default)]
struct Names {
    in_order: Vec<String>,
    positions: BTreeMap<String, usize>,
}

impl Names {
    fn add(&mut self, name: &str) -> usize {
        let at = *self.positions.entry(names::plain(name)).or_insert(self.in_order.len());
        if at == self.in_order.len() {
            self.in_order.push(name.into());
        }
        at
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.positions.get(&names::plain(name)).copied()
    }
}

#[derive(Default)]
struct Group {
    people: Names,
    options: Names,
    /// Each rating, by its person and its option.
    ratings: BTreeMap<(usize, usize), f64>,
    observed: Option<Value>,
}

/// The cells of some columns in each row that has any, with the row's line.
fn rows<const N: usize>(
    path: &Path,
    columns: [&[&str]; N],
) -> Result<Vec<(usize, [String; N])>, Problem> {
    let refuse = |line, why: String| Problem::on_line(path.display(), line, why);
    let table = CsvTable::under_any_title(&read_table(path, None)?.0)
        .map_err(|problem| refuse(problem.line, problem.message))?;
    let mut rows = table.rows();
    let (line, header) = rows.next().unwrap_or_default();
    let mut positions = [0; N];
    for (position, known) in positions.iter_mut().zip(columns) {
        let found = known.iter().find_map(|name| {
            header.iter().position(|heading| {
                names::squash(heading.split('(').next().unwrap_or_default()) == *name
            })
        });
        let wanted = names::list(columns.map(|known| known[0]));
        *position = found.ok_or_else(|| {
            refuse(line, format!("has no column `{}`; head its columns {wanted}", known[0]))
        })?;
    }
    let filled = rows.filter(|(_, row)| !CsvTable::is_blank_or_note(row) && *row != header);
    filled
        .map(|(line, row)| match row.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            true => Err(refuse(
                line,
                "has more cells than the header; put quotes around a cell with a comma in it"
                    .into(),
            )),
            false => Ok((line, positions.map(|at| names::inert(row.get(at).unwrap_or_default())))),
        })
        .collect()
}

/// Makes a decision of each group in a survey. `scale` is the lowest and the highest possible rating, and
/// is otherwise taken from the ratings themselves.
pub fn ratings(
    path: &Path,
    choices: Option<&Path>,
    scale: Option<(f64, f64)>,
) -> Result<Imported, Problem> {
    let mut group_names = Names::default();
    let mut groups: Vec<Group> = Vec::new();
    let mut notes = Vec::new();
    for (line, [group, person, option, rating]) in rows(path, [GROUP, PERSON, OPTION, RATING])? {
        let refuse = |why: String| Problem::on_line(path.display(), line, why);
        let cells = [&group, &person, &option];
        let is_summary = |cell: &&String| SUMMARIES.contains(&&*names::squash(cell));
        if cells.iter().any(is_summary) || cells.iter().all(|cell| cell.is_empty()) {
            notes.push(format!("Line {line} is taken for a row of totals, and is left out."));
            continue;
        }
        if let Some((_, column)) =
            cells.iter().zip([GROUP, PERSON, OPTION]).find(|(cell, _)| cell.is_empty())
        {
            return Err(refuse(format!("has no {}; give one in every row", column[0])));
        }
        let at = group_names.add(&group);
        groups.resize_with(groups.len().max(at + 1), Group::default);
        let key = (groups[at].people.add(&person), groups[at].options.add(&option));
        if UNKNOWN.contains(&&*names::plain(&rating)) {
            continue;
        }
        let number: f64 =
            parse_decimal(&rating).map_err(|error| refuse(error.0))?.try_into().unwrap_or_default();
        if scale.is_some_and(|(lowest, highest)| !(lowest..=highest).contains(&number)) {
            return Err(refuse(format!(
                "has the rating {rating}, which is off the scale; correct it or --scale"
            )));
        }
        if groups[at].ratings.insert(key, number).is_some_and(|earlier| earlier != number) {
            return Err(refuse(format!(
                "has a second, different rating of {option} by {person}; keep one"
            )));
        }
    }
    let all = || groups.iter().flat_map(|group| group.ratings.values().copied());
    let (lowest, highest) =
        scale.unwrap_or((all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max)));
    if lowest >= highest {
        return Err(Problem::of(
            path.display(),
            "has no two ratings that differ; add some, or give --scale",
        ));
    }
    notes.extend(scale.is_none().then(|| {
        format!("The scale is taken to run from {lowest} to {highest}; --scale gives another.")
    }));
    if let Some(choices) = choices {
        read_choices(choices, &group_names, &mut groups)?;
    }
    let mut gaps = Gaps::default();
    let named = group_names.in_order.iter().zip(&groups);
    let scenarios = named
        .filter_map(|(name, group)| scenario(name, group, (lowest, highest), &mut gaps))
        .collect();
    notes.extend(gaps.notes(choices.is_some()));
    Ok(Imported { scenarios, notes })
}

fn read_choices(path: &Path, group_names: &Names, groups: &mut [Group]) -> Result<(), Problem> {
    for (line, [name, choice]) in rows(path, [GROUP, CHOICE])? {
        let refuse = |why: String| Problem::on_line(path.display(), line, why);
        let at = group_names.find(&name).ok_or_else(|| {
            refuse(format!("\"{name}\" is not a group in the ratings; correct or remove it"))
        })?;
        let group = &mut groups[at];
        let observed = match group.options.find(&choice) {
            Some(option) => json!({"choices": {ISSUE: group.options.in_order[option]}}),
            None if UNKNOWN.contains(&&*names::plain(&choice)) => continue,
            None if NO_AGREEMENT.contains(&&*names::squash(&choice)) => json!({"agreed": false}),
            None => {
                let known: Vec<&str> =
                    group.options.in_order.iter().map(String::as_str).take(30).collect();
                return Err(refuse(format!(
                    "\"{choice}\" is not an option that {name} rated; {}",
                    names::suggest(&choice, &known)
                )));
            }
        };
        if group.observed.replace(observed.clone()).is_some_and(|earlier| earlier != observed) {
            return Err(refuse(format!("gives {name} a second choice; keep one")));
        }
    }
    Ok(())
}

/// What the survey lacks, by name.
#[derive(Default)]
struct Gaps {
    ratings: Vec<String>,
    people: Vec<String>,
    groups: Vec<String>,
    choices: Vec<String>,
}

impl Gaps {
    fn notes(self, has_choices: bool) -> impl Iterator<Item = String> {
        let all = [
            (
                self.ratings,
                "These ratings are unknown, so each counts as that person's mean rating",
            ),
            (self.people, "These people rated nothing, and are left out"),
            (self.groups, "These groups have fewer than two people, and are left out"),
            (
                if has_choices { self.choices } else { Vec::new() },
                "The choices of these groups are unknown",
            ),
        ];
        all.into_iter().filter(|(named, _)| !named.is_empty()).map(|(mut named, what)| {
            let more = named.len().saturating_sub(MOST_NAMED);
            named.truncate(MOST_NAMED);
            named.extend((more > 0).then(|| format!("{more} more")));
            format!("{what}: {}.", names::list(named))
        })
    }
}

fn scenario(
    name: &str,
    group: &Group,
    (lowest, highest): (f64, f64),
    gaps: &mut Gaps,
) -> Option<Value> {
    let options = &group.options.in_order;
    let raters: BTreeSet<usize> = group.ratings.keys().map(|(person, _)| *person).collect();
    if raters.len() < 2 {
        gaps.groups.push(name.into());
        return None;
    }
    let mut participants = Vec::new();
    for (at, person) in group.people.in_order.iter().enumerate() {
        let own: Vec<f64> =
            group.ratings.range((at, 0)..(at + 1, 0)).map(|(_, rating)| *rating).collect();
        if own.is_empty() {
            gaps.people.push(format!("{person} in {name}"));
            continue;
        }
        let mut value = |(option, of): (usize, &String)| {
            let rating = group.ratings.get(&(at, option)).copied().unwrap_or_else(|| {
                gaps.ratings.push(format!("{of} by {person}"));
                own.iter().sum::<f64>() / own.len() as f64
            });
            (of.clone(), (rating - lowest) / (highest - lowest))
        };
        let values: Value = options.iter().enumerate().map(&mut value).collect();
        // A name of digits alone would be taken for a seat's number.
        let shown = if person.contains(char::is_alphabetic) {
            person.clone()
        } else {
            format!("Person {person}")
        };
        participants.push(json!({"name": shown, "profile": {"values": {ISSUE: values}}}));
    }
    let mut scenario = json!({
        "title": format!("Group {name}"),
        "global_goals": "Choose one of the options together.",
        "written_by": "imported from a survey",
        "issues": [{"name": ISSUE, "options": options.iter().map(|name| json!({"name": name})).collect::<Value>()}],
        "participants": participants,
    });
    match &group.observed {
        Some(observed) => scenario["observed"] = observed.clone(),
        None => gaps.choices.push(name.into()),
    }
    Some(scenario)
}
