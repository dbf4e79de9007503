//! The factors that a report can be grouped by, and each meeting's value of them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::Value;

use crate::database::Database;
use crate::listing::{Entry, Listing};
use crate::selection::choose;
use crate::{Result, Selection};

/// The one factor that is a person's and not a meeting's.
pub(crate) const LABEL: &str = "label";
/// The factors that follow from a meeting's setup, in the order of the columns of [`SETUP_VALUES`]. A
/// report on all meetings is grouped by those of them that vary.
const OF_A_SETUP: [&str; 5] = ["model", "turn_rule", "voting_rule", "conflict", "people"];
/// The settings of a study, in the order of the further columns. Such a report is grouped by these too.
const OF_A_DESIGN: [&str; 7] = [
    "procedure",
    "recommender",
    "recommendation",
    "anonymous",
    "independent_openings",
    "private_ballots_first",
    "wording",
];
const OF_A_MEETING: [&str; 3] = ["title", "seed", "rotation"];
const NONE: &str = "none";
/// The value for a meeting that an earlier release planned, and that has not begun.
const UNKNOWN: &str = "(not begun)";

const SETUP_VALUES: &str = "
    SELECT (SELECT group_concat(DISTINCT coalesce(model, agent) ORDER BY coalesce(model, agent))
            FROM participants WHERE meeting_id = ?1),
           definition ->> '$.protocol.turn_rule.name', definition ->> '$.protocol.voting_rule.name',
           definition ->> '$.conflict', CAST(json_array_length(definition, '$.participants') AS TEXT),
           coalesce(definition ->> '$.protocol.procedure', 'discussion'),
           coalesce(definition ->> '$.recommender.baseline', definition ->> '$.recommender.own',
                    iif(definition -> '$.recommender.plan' ISNULL, NULL, 'plans')),
           definition ->> '$.protocol.recommendation', definition ->> '$.protocol.anonymous',
           coalesce(definition -> '$.protocol.independent_openings', 'false'),
           coalesce(definition -> '$.protocol.private_ballots_first', 'false'),
           coalesce(definition ->> '$.wording', 'standard')
    FROM setups WHERE setup_id = ?2";

fn of_setups() -> impl Iterator<Item = &'static str> {
    OF_A_SETUP.into_iter().chain(OF_A_DESIGN)
}

/// The factors that a report is grouped by.
pub(crate) struct Factors<'a> {
    listing: &'a Listing,
    /// All that it could be grouped by.
    pub known: Vec<String>,
    /// Those that it is grouped by, without [`LABEL`].
    pub chosen: Vec<String>,
    pub by_label: bool,
    /// Whether the conditions are those that the experiment planned.
    pub is_as_planned: bool,
    setups: BTreeMap<Rc<str>, Vec<Option<String>>>,
}

impl<'a> Factors<'a> {
    pub(crate) fn choose(
        database: &Database,
        listing: &'a Listing,
        selection: &Selection,
    ) -> Result<Self> {
        let own = &listing.factors;
        let built_in = of_setups().chain(OF_A_MEETING).chain([LABEL]).map(String::from);
        let known: Vec<String> =
            own.iter().cloned().chain(built_in.filter(|name| !own.contains(name))).collect();
        let mut chosen = Vec::new();
        for typed in &selection.by {
            let name = &known[choose(typed, &known, "--by", "a factor")?];
            chosen.extend((!chosen.contains(name)).then(|| name.clone()));
        }
        let is_label = |name: &mut String| name == LABEL && !own.contains(name);
        let by_label = chosen.extract_if(.., is_label).count() > 0;
        let is_as_planned = chosen.is_empty() && listing.experiment.is_some();
        let mut factors =
            Self { listing, known, chosen, by_label, is_as_planned, setups: BTreeMap::new() };
        let is_of_a_setup =
            |name: &String| !own.contains(name) && of_setups().any(|one| one == name);
        if is_as_planned {
            factors.chosen.clone_from(own);
        } else if factors.chosen.is_empty() {
            factors.read_setups(database)?;
            factors.chosen = factors.varying();
        } else if factors.chosen.iter().any(is_of_a_setup) {
            factors.read_setups(database)?;
        }
        Ok(factors)
    }

    fn read_setups(&mut self, database: &Database) -> Result<()> {
        let mut statement = database.0.prepare(SETUP_VALUES)?;
        for entry in &self.listing.entries {
            let Some(begun) = &entry.begun else { continue };
            if !self.setups.contains_key(&begun.setup_id) {
                let values = statement.query_row([&*entry.meeting_id, &begun.setup_id], |row| {
                    (0..of_setups().count()).map(|at| row.get(at)).collect()
                })?;
                self.setups.insert(begun.setup_id.clone(), values);
            }
        }
        Ok(())
    }

    fn varying(&self) -> Vec<String> {
        let varies =
            |at: usize| self.setups.values().map(|all| &all[at]).collect::<BTreeSet<_>>().len() > 1;
        of_setups().enumerate().filter(|(at, _)| varies(*at)).map(|(_, name)| name.into()).collect()
    }

    /// A meeting's value of each chosen factor.
    pub(crate) fn values(&self, entry: &Entry) -> Vec<String> {
        self.chosen.iter().map(|name| self.value(name, entry)).collect()
    }

    fn value(&self, name: &String, entry: &Entry) -> String {
        if self.listing.factors.contains(name) {
            let level = self.listing.levels.get(&*entry.condition).and_then(|all| all.get(name));
            return level.map_or(NONE, |level| level).into();
        }
        let Some(begun) = &entry.begun else {
            return match entry.planned.as_ref().and_then(|planned| planned.get(name)) {
                Some(Value::String(text)) => text.clone(),
                Some(Value::Null) => NONE.into(),
                Some(other) => other.to_string(),
                None => UNKNOWN.into(),
            };
        };
        match name.as_str() {
            "title" => begun.title.to_string(),
            "seed" => begun.seed.to_string(),
            "rotation" => begun.rotation.to_string(),
            _ => {
                let at = of_setups().position(|one| one == name);
                let value = at.and_then(|at| self.setups.get(&begun.setup_id)?[at].clone());
                value.unwrap_or(NONE.into())
            }
        }
    }
}
