//! Draws scenarios from a seed, and keeps generated scenarios in a file.

mod decisions;
mod file;
mod outsiders;
mod tours;
mod trips;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::{Value, json};
use tourmeet_config::Config;
use tourmeet_core::{Dice, Seed, Unreadable, names};
use tourmeet_itinerary::{Catalogue, MOST_DAYS};

use crate::{Conflict, Kind, LoadOptions, ScenarioFile};

pub use file::{update_generated, write_generated, write_new_generated};

const TRIES: u32 = 500;
const NAMES: &str = "Ada Bram Chen Dalia Emeka Farah Goran Hana Idris Jun Kavya Luca Maren Nuno Oksana Pita Quinn Rosa Sami Tove Uma Viktor Wanjiru Yusuf Zoë";

impl Conflict {
    /// The mean correlation between two people's interests that counts as this level.
    fn correlation_range(self) -> RangeInclusive<f64> {
        match self {
            Self::Aligned => 0.75..=1.0,
            Self::Mixed => 0.2..=0.55,
            Self::Conflicting => -1.0..=0.0,
        }
    }
}

/// A request for generated scenarios, which says what sort are wanted.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Order {
    /// Whether they are tours or decisions.
    pub kind: Kind,
    /// How far each group's wishes differ.
    pub conflict: Conflict,
    /// The size of each group.
    pub people: u32,
    /// How many of each group are against the rest. If any are, the rest are aligned, whatever
    /// `conflict` says.
    pub outsiders: u32,
    /// Where the tours are. A drawn tour needs a bundled city; if none is given, each is used in
    /// turn.
    pub city: Option<String>,
    /// How many days each tour has.
    pub days: u32,
    /// A catalogue to draw tours from in place of a bundled city, and the way to that file from the
    /// folder of the scenarios.
    pub places: Option<(PathBuf, String)>,
}

impl Default for Order {
    fn default() -> Self {
        Self {
            kind: Kind::Tour,
            conflict: Conflict::Mixed,
            people: 3,
            outsiders: 0,
            city: None,
            days: 1,
            places: None,
        }
    }
}

/// A scenario in the keys of a file, and each person's interest in each thing that can be chosen.
struct Draft {
    scenario: Value,
    interests: Vec<Vec<f64>>,
    /// For each person, whether they are against the rest.
    is_outsider: Vec<bool>,
}

/// Draws the scenario with the given number.
type DrawFn<'a> = dyn Fn(usize, &mut Dice) -> Draft + 'a;

impl Order {
    /// The sizes of group that can be asked for.
    pub const PEOPLE: RangeInclusive<u32> = 2..=20;

    /// The lengths of tour that can be asked for.
    pub const DAYS: RangeInclusive<u32> = 1..=MOST_DAYS;

    pub(crate) fn bundled_city(typed: &str) -> Result<String, Unreadable> {
        let cities = Catalogue::bundled_names();
        names::choose(typed, &cities, "a bundled city").map(|at| cities[at].into())
    }

    /// Draws `count` different scenarios, in the keys of a file, with profiles and prose that
    /// agree. Each is drawn again until its measured conflict is at the level asked for. A larger
    /// count gives the same scenarios and then more.
    pub fn draw(&self, seed: u64, count: u32) -> Result<Vec<Value>, String> {
        self.check_outsiders()?;
        if self.outsiders > 0 && self.conflict != Conflict::Aligned {
            return Self { conflict: Conflict::Aligned, ..self.clone() }.draw(seed, count);
        }
        let level = match self.outsiders {
            0 => self.conflict.name().to_owned(),
            outsiders => names::count(outsiders, "outsider"),
        };
        let seed = Seed(seed).derive(&level, self.people);
        let make: Box<DrawFn<'_>> = match self.kind {
            Kind::Tour => Box::new(tours::drawer(self)?),
            Kind::Decision => Box::new(decisions::drawer(self)?),
        };
        let mut seen = BTreeSet::new();
        let one = |number: u32| {
            let mut drafts = (0..TRIES).map(|attempt| {
                make(
                    number as usize,
                    &mut seed.derive("scenario", number).derive("try", attempt).dice(),
                )
            });
            let found = drafts.find(|draft| {
                self.has_the_conflict(draft)
                    && (self.days == 1 || self.can_be_planned(&draft.scenario))
                    && seen.insert(format!("{:?}", draft.interests))
            });
            let Draft { mut scenario, interests, is_outsider } =
                found.ok_or(format!("no {level} scenario for {} people was found", self.people))?;
            scenario["title"] = json!(format!(
                "{} ({} {})",
                scenario["title"].as_str().unwrap_or_default(),
                if self.outsiders > 0 { format!("{level},") } else { level.clone() },
                number + 1
            ));
            if self.outsiders > 0 {
                outsiders::add_labels(&mut scenario, &is_outsider);
            } else {
                scenario["conflict"] = json!(self.conflict);
            }
            scenario["written_by"] = json!(format!(
                "rules, from a seed; interests correlate at {:.2}",
                mean_correlation(&interests)
            ));
            Ok(scenario)
        };
        (0..count).map(one).collect()
    }

    /// Whether a drawn trip's constraints can all hold, which loading it shows.
    fn can_be_planned(&self, scenario: &Value) -> bool {
        let mut scenario = scenario.clone();
        if let Some((path, _)) = &self.places {
            scenario["places"] = json!(path);
        }
        let options = LoadOptions { offline: true, ..Default::default() };
        ScenarioFile::parse("drawn.json", &scenario.to_string(), &options, &Config::without_file())
            .is_ok()
    }

    fn names(&self, dice: &mut Dice) -> Vec<&'static str> {
        dice.shuffled(NAMES.split(' ').collect()).into_iter().take(self.people as usize).collect()
    }
}

/// The mean of Pearson's correlation over all pairs of people.
fn mean_correlation(interests: &[Vec<f64>]) -> f64 {
    let standardised = |row: &Vec<f64>| -> Vec<f64> {
        let mean = row.iter().sum::<f64>() / row.len() as f64;
        let length = row.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt();
        row.iter().map(|value| (value - mean) / length).collect()
    };
    let rows: Vec<Vec<f64>> = interests.iter().map(standardised).collect();
    let pairs = (0..rows.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let total: f64 = pairs
        .clone()
        .map(|(a, b)| rows[a].iter().zip(&rows[b]).map(|(x, y)| x * y).sum::<f64>())
        .sum();
    (total / pairs.count() as f64 * 1e9).round() / 1e9
}

/// A random number in this range, rounded to two decimals.
fn between(least: f64, most: f64, dice: &mut Dice) -> f64 {
    ((least + (most - least) * dice.fraction()) * 100.0).round() / 100.0
}

/// Draws a rate of concession and the personality that describes it. Neither depends on the level
/// of conflict.
fn temperament(dice: &mut Dice) -> (f64, &'static str) {
    [
        (0.04, "Slow to give ground."),
        (0.06, "Reasonable, but no pushover."),
        (0.08, "Quick to compromise."),
    ][dice.below(3)]
}
