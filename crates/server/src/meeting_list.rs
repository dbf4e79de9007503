//! Searching, filtering and sorting the stored meetings.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use tourmeet_runner::names::squash;
use tourmeet_runner::{Overview, Store};
use utoipa::{IntoParams, ToSchema};

use crate::app::App;
use crate::cache::Cache;
use crate::failure::Result;
use crate::views::Brief;

const PAGE: usize = 25;
/// A shorter word is looked for in an id only if it has a digit, so that "Bea" finds only names.
const SHORTEST_PART_OF_AN_ID: usize = 6;
const VICTIM_SCORE: u8 = 4;
const GOOD_SCORE: f64 = 7.0;

#[derive(Clone, Default, Deserialize, Serialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub(crate) struct Search {
    /// Words from a title, an id, an outcome, a condition, a rule, a person's name or a model's.
    search: String,
    experiment: String,
    /// The label of a condition, or one `factor=level`.
    condition: String,
    /// Names, with commas between them, or the size of the group.
    people: String,
    /// An `end_reason`, `running`, `unfinished` or `failed`.
    outcome: String,
    satisfaction: Satisfaction,
    sort: Order,
    /// From 1.
    page: Option<u32>,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Satisfaction {
    #[default]
    Any,
    /// Someone's is 4 or less.
    Victim,
    /// The mean is under 7.
    Low,
    High,
    Unrated,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    #[default]
    Newest,
    Oldest,
    Condition,
    People,
    Outcome,
    LowestSatisfaction,
    HighestSatisfaction,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Found {
    /// Newest first, unless `sort` says otherwise.
    meetings: Vec<Listed>,
    pub total: u32,
    page: u32,
    pages: u32,
}

#[derive(Serialize, ToSchema)]
struct Listed {
    #[serde(flatten)]
    brief: Brief,
    /// Its `end_reason`, or else `running`, `unfinished` or `failed`.
    outcome: String,
    people: Vec<String>,
    /// The experiment and the condition, if it is in any.
    experiment: Option<String>,
    condition: Option<String>,
    /// The mean and the lowest of the participants' latest ratings.
    satisfaction: Option<f64>,
    least_satisfaction: Option<u8>,
}

pub(crate) struct Entry {
    pub meeting: Overview,
    /// What a search looks in, as squashed words.
    words: String,
}

#[derive(Default)]
pub(crate) struct MeetingList {
    entries: Cache<Vec<Entry>>,
    /// The names of each setup's rules. They are slow to read and never change, so they are kept for good.
    rules: Mutex<BTreeMap<String, String>>,
}

impl MeetingList {
    /// Every meeting, newest first.
    pub(crate) async fn entries(&self, reader: &Store) -> Result<Arc<Vec<Entry>>> {
        let read = async {
            let meetings = reader.overviews().await?;
            let mut rules = self.rules.lock().await;
            let setups = meetings.iter().map(|meeting| &*meeting.setup_id);
            let unknown: BTreeSet<&str> = setups.filter(|id| !rules.contains_key(*id)).collect();
            rules.extend(reader.rules_of(&Vec::from_iter(unknown)).await?);
            let entry = |meeting: Overview| {
                let rules = rules.get(&meeting.setup_id).map_or("", String::as_str);
                Entry { words: searchable_words(&meeting, rules), meeting }
            };
            Ok(meetings.into_iter().map(entry).collect())
        };
        self.entries.get(reader, String::new(), read).await
    }
}

fn searchable_words(meeting: &Overview, rules: &str) -> String {
    let players = meeting.players.split(',').flat_map(|player| match player {
        "rules" => [player, "rule-based"],
        "human" => [player, "a person"],
        _ => [player, ""],
    });
    let planned =
        meeting.conditions.iter().flat_map(|(experiment, condition)| [&**experiment, condition]);
    let texts = [&*meeting.title, rules]
        .into_iter()
        .chain(meeting.people.lines())
        .chain(players)
        .chain(planned);
    texts.map(squash).collect::<Vec<_>>().join(" ")
}

impl Entry {
    fn outcome(&self, running: &[String]) -> &str {
        match &self.meeting.end_reason {
            Some(reason) => reason,
            None if running.contains(&self.meeting.meeting_id) => "running",
            None if self.meeting.status == "failed" => "failed",
            None => "unfinished",
        }
    }

    fn has_word(&self, word: &str, outcome: &str) -> bool {
        let id = &self.meeting.meeting_id;
        let is_in_id = match word.len() {
            SHORTEST_PART_OF_AN_ID.. => id.contains(word),
            _ if !word.contains(|c: char| c.is_ascii_digit()) => false,
            // Titles have short numbers in them, which would also be somewhere in many ids.
            ..=3 => id.starts_with(word),
            _ => id.contains(word),
        };
        is_in_id
            || self.words.contains(word)
            || squash(outcome).contains(word) && word != "finished"
            || self.meeting.status == word
    }
}

impl Search {
    /// With `among`, only the meetings with those ids are found.
    pub(crate) async fn run(&self, app: &App, among: Option<&BTreeSet<String>>) -> Result<Found> {
        let entries = app.list.entries(&app.reader).await?;
        let running = app.running.ids();
        let words: Vec<String> = self.search.split_whitespace().map(squash).collect();
        // Punctuation is passed over beside a word, but on its own it matches nothing.
        let is_only_punctuation = !words.is_empty() && words.iter().all(String::is_empty);
        let is_found = |entry: &&Entry| {
            let outcome = entry.outcome(&running);
            !is_only_punctuation
                && among.is_none_or(|ids| ids.contains(&entry.meeting.meeting_id))
                && (self.outcome.is_empty() || self.outcome == outcome)
                && self.admits(&entry.meeting)
                && words.iter().all(|word| entry.has_word(word, outcome))
        };
        let mut found: Vec<&Entry> = entries.iter().filter(is_found).collect();
        if let Order::Oldest = self.sort {
            found.reverse();
        }
        found.sort_by(|a, b| self.compare(a, b, &running));
        let page = self.page.unwrap_or(1).max(1);
        let mut meetings = Vec::new();
        for entry in found.iter().skip((page as usize - 1).saturating_mul(PAGE)).take(PAGE) {
            let Entry { meeting, .. } = entry;
            let Some(row) = app.reader.row(&meeting.meeting_id).await? else { continue };
            let (experiment, condition) = self.planned(meeting).cloned().unzip();
            meetings.push(Listed {
                brief: row.into(),
                outcome: entry.outcome(&running).into(),
                people: meeting.people.lines().map(String::from).collect(),
                experiment,
                condition,
                satisfaction: meeting.satisfaction,
                least_satisfaction: meeting.least_satisfaction,
            });
        }
        Ok(Found {
            meetings,
            total: found.len() as u32,
            page,
            pages: found.len().div_ceil(PAGE) as u32,
        })
    }

    /// The labels of the conditions that the meetings of the chosen experiment, or of any, have.
    pub(crate) fn conditions<'a>(&self, entries: &'a [Entry]) -> BTreeSet<&'a str> {
        let planned = entries.iter().flat_map(|entry| &entry.meeting.conditions);
        let chosen = planned
            .filter(|(experiment, _)| self.experiment.is_empty() || *experiment == self.experiment);
        chosen.map(|(_, condition)| &**condition).collect()
    }

    /// The first of a meeting's experiments and conditions that are the ones asked for.
    fn planned<'a>(&self, meeting: &'a Overview) -> Option<&'a (String, String)> {
        meeting.conditions.iter().find(|(experiment, condition)| {
            (self.experiment.is_empty() || *experiment == self.experiment)
                && (self.condition.is_empty()
                    || *condition == self.condition
                    || condition.split(", ").any(|level| level == self.condition))
        })
    }

    fn admits(&self, meeting: &Overview) -> bool {
        let has_people =
            match self.people.trim().parse::<usize>() {
                _ if self.people.trim().is_empty() => true,
                Ok(size) => meeting.people.lines().count() == size,
                Err(_) => self.people.split(',').map(squash).all(|wanted| {
                    meeting.people.lines().any(|name| squash(name).contains(&wanted))
                }),
            };
        let is_as_satisfied = match self.satisfaction {
            Satisfaction::Any => true,
            Satisfaction::Victim => {
                meeting.least_satisfaction.is_some_and(|least| least <= VICTIM_SCORE)
            }
            Satisfaction::Low => meeting.satisfaction.is_some_and(|mean| mean < GOOD_SCORE),
            Satisfaction::High => meeting.satisfaction.is_some_and(|mean| mean >= GOOD_SCORE),
            Satisfaction::Unrated => meeting.satisfaction.is_none(),
        };
        let is_any_plan = self.experiment.is_empty() && self.condition.is_empty();
        has_people && is_as_satisfied && (is_any_plan || self.planned(meeting).is_some())
    }

    /// A meeting that lacks what is sorted by comes last.
    fn compare(&self, a: &Entry, b: &Entry, running: &[String]) -> Ordering {
        let by_score = |sign: f64| {
            let score =
                |entry: &Entry| entry.meeting.satisfaction.map_or(f64::MAX, |mean| sign * mean);
            score(a).total_cmp(&score(b))
        };
        let [ours, theirs] = [&a.meeting, &b.meeting];
        match self.sort {
            Order::Newest | Order::Oldest => Ordering::Equal,
            Order::Condition => {
                let [ours, theirs] = [self.planned(ours), self.planned(theirs)];
                (ours.is_none(), ours).cmp(&(theirs.is_none(), theirs))
            }
            Order::People => {
                let size = |meeting: &Overview| meeting.people.lines().count();
                (size(ours), &ours.people).cmp(&(size(theirs), &theirs.people))
            }
            Order::Outcome => a.outcome(running).cmp(b.outcome(running)),
            Order::LowestSatisfaction => by_score(1.0),
            Order::HighestSatisfaction => by_score(-1.0),
        }
    }
}
