//! Reads an experiment file, and expands it to every scenario under every condition.

mod factors;
mod pool;

use std::path::Path;

use serde_json::json;
use tourmeet_core::names;
use tourmeet_document::{Field, Identity, Problem};

use super::cache::Memo;
use super::{Context, scenario_with_changes};
use crate::{Scenario, id};
use pool::ScenarioPool;

/// The most meetings that one command may hold.
pub const MOST_MEETINGS: u64 = 10_000_000;
const MOST_SCENARIOS: usize = 100_000;
/// The keys that `--set` changes in the experiment. It changes any other in each scenario.
const OWN_KEYS: [&str; 8] =
    ["experiment", "title", "scenarios", "factors", "models", "repeat", "seed", "rotateseats"];

/// Each factor's name and value.
type Levels = Vec<(String, String)>;

/// What an experiment adds to its scenarios: its conditions, and how often each scenario is held.
#[derive(Debug)]
pub struct Design {
    /// The name under which its meetings are stored. It defaults to the name of the file.
    pub name: String,
    /// The heading of its report.
    pub title: String,
    /// The seed from which each meeting's own is derived.
    pub seed: i64,
    /// How many meetings are held of each scenario under each condition.
    pub repeat: u32,
    /// Whether each scenario is also held with its people moved round to every seat.
    pub rotate_seats: bool,
    /// For each scenario, an id of what it was before the experiment changed it.
    pub units: Vec<String>,
    /// The file's keys and the `--set` assignments, which are hashed to identify the design.
    pub source: serde_json::Value,
    /// Each condition's factors and values, and the positions of its scenarios in the file's list.
    pub conditions: Vec<(Levels, std::ops::Range<usize>)>,
}

pub(crate) fn is_experiment(root: &Field) -> bool {
    ["experiment", "factors", "scenarios"].iter().any(|key| root.has_key(key))
}

pub(crate) fn read(root: &Field, file: &str, context: &Context) -> (Design, Vec<Scenario>) {
    let is_own = |assignment: &String| {
        OWN_KEYS.contains(&&*names::squash(
            assignment.split(['.', '=', '[']).next().unwrap_or_default(),
        ))
    };
    let (own, passed_on): (Vec<String>, Vec<String>) =
        context.options.set.iter().cloned().partition(is_own);
    let mut node = root.node.clone();
    own.iter().for_each(|assignment| {
        node.set(assignment).unwrap_or_else(|problem| root.diagnostics.add(problem))
    });
    node.claim_for(&file.into());
    let root = root.with_node(&node);
    let top = root.table("at the top of the experiment");
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let name = Some(top.prose(&["experiment"])).filter(|name| !name.is_empty()).unwrap_or(stem);
    let title = Some(top.prose(&["title"]))
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| name.clone());
    let source = json!([node.to_json(), passed_on]);
    let units = Vec::new();
    let conditions = Vec::new();
    let mut design =
        Design { name, title, seed: 0, repeat: 1, rotate_seats: false, units, source, conditions };
    top.set("seed", &mut design.seed, |field| field.whole(0..=u32::MAX).map(i64::from));
    top.set("repeat", &mut design.repeat, |field| field.whole(1..=1_000_000));
    top.set("rotate_seats", &mut design.rotate_seats, Field::flag);
    let pool = ScenarioPool::read(&top, context);
    let fixed = factors::fixed(&top);
    let mut scenarios = Vec::new();
    let conditions = factors::conditions(&top, context);
    for assignment in &passed_on {
        if let Some(level) = conditions[0].iter().find(|level| level.is_replaced_by(assignment)) {
            let why = format!(
                "would replace the factor `{}` in every condition; change the factor",
                level.name
            );
            root.diagnostics.add(Problem::of(format!("--set {assignment}"), why));
        }
    }
    let count: usize = conditions.iter().map(|levels| pool.count(levels)).sum();
    if count > MOST_SCENARIOS {
        root.fault(format!("comes to over {MOST_SCENARIOS} scenarios; use fewer factors, and `repeat` for more meetings"));
        return (design, scenarios);
    }
    if count as u64 * u64::from(design.repeat) > MOST_MEETINGS {
        root.fault(format!("comes to over {MOST_MEETINGS} meetings; lower `repeat`"));
        return (design, scenarios);
    }
    let units = Memo::default();
    for levels in conditions {
        let first = scenarios.len();
        for (folder, node) in pool.scenarios(&levels, &root) {
            if root.diagnostics.is_full() {
                return (design, scenarios);
            }
            let context = context.within(folder);
            let mut node = node;
            design.units.push(units.get_or(Identity::of(&node), || id(&node.to_json())));
            for level in fixed.iter().chain(&levels) {
                level.apply(&mut node).unwrap_or_else(|why| level.field.fault(why));
            }
            scenarios.push(scenario_with_changes(
                &root.with_node(&node),
                node.clone(),
                &passed_on,
                &context,
            ));
        }
        design.conditions.push((
            levels.iter().map(|level| (level.name.clone(), level.label.clone())).collect(),
            first..scenarios.len(),
        ));
    }
    (design, scenarios)
}
