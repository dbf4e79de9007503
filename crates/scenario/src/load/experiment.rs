//! Reads an experiment file, and expands it to every scenario under every condition.

mod factors;
mod pool;

use std::path::Path;

use serde_json::json;
use tourmeet_core::names;
use tourmeet_document::{Field, Identity, Problem};

use super::cache::Memo;
use super::{Context, questions, scenario_with_changes};
use crate::{Scenario, id};
use factors::Level;
use pool::ScenarioPool;

/// The most meetings that one command may hold.
pub const MOST_MEETINGS: u64 = 10_000_000;
const MOST_SCENARIOS: usize = 100_000;
/// The keys that `--set` changes in the experiment. It changes any other in each scenario.
const OWN_KEYS: [&str; 9] = [
    "experiment",
    "title",
    "scenarios",
    "factors",
    "models",
    "repeat",
    "seed",
    "rotateseats",
    "questions",
];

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
    /// The name of its file, without the folder.
    pub file_name: String,
    /// The text of that file.
    pub text: String,
    /// The flags that changed it, as they would be typed.
    pub flags: Vec<String>,
    /// Each condition's factors and values, and the positions of its scenarios in the file's list.
    pub conditions: Vec<(Levels, std::ops::Range<usize>)>,
}

pub(crate) fn is_experiment(root: &Field) -> bool {
    ["experiment", "factors", "scenarios"].iter().any(|key| root.has_key(key))
}

pub(crate) fn read(
    root: &Field,
    file: &str,
    text: &str,
    context: &Context,
) -> (Design, Vec<Scenario>) {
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
    let mut source = json!([node.to_json(), passed_on]);
    // Questions change no meeting, so editing one does not make another design.
    if let Some(keys) = source[0].as_object_mut() {
        keys.retain(|key, _| names::squash(key) != "questions");
    }
    let questions = top.get("questions").map(|field| questions::read(&field)).unwrap_or_default();
    let model = context.options.model.iter().map(|model| format!("--model={model}"));
    let set = context.options.set.iter().map(|assignment| format!("--set={assignment}"));
    let mut design = Design {
        name,
        title,
        seed: 0,
        repeat: 1,
        rotate_seats: false,
        units: Vec::new(),
        source,
        file_name: Path::new(file).file_name().unwrap_or_default().to_string_lossy().into(),
        text: text.into(),
        flags: model.chain(set).collect(),
        conditions: Vec::new(),
    };
    top.set("seed", &mut design.seed, |field| field.whole(0..=u32::MAX).map(i64::from));
    top.set("repeat", &mut design.repeat, |field| field.whole(1..=1_000_000));
    top.set("rotate_seats", &mut design.rotate_seats, Field::flag);
    let pool = ScenarioPool::read(&top, context);
    let fixed = factors::fixed(&top);
    let mut scenarios = Vec::new();
    let conditions = factors::conditions(&top, context);
    for assignment in &passed_on {
        let is_replaced =
            |level: &&Level| level.changes.iter().any(|change| change.is_replaced_by(assignment));
        if let Some(level) = conditions.iter().flatten().find(is_replaced) {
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
        for (origin, node) in pool.scenarios(&levels, &root) {
            if root.diagnostics.is_full() {
                return (design, scenarios);
            }
            let context = context.within(origin.folder, origin.own_file);
            let mut node = node;
            design.units.push(units.get_or(Identity::of(&node), || id(&node.to_json())));
            for change in fixed.iter().chain(levels.iter().flat_map(|level| &level.changes)) {
                change.apply(&mut node).unwrap_or_else(|why| change.field.fault(why));
            }
            let mut scenario =
                scenario_with_changes(&root.with_node(&node), node.clone(), &passed_on, &context);
            scenario.questions.retain(|own| questions.iter().all(|common| common.id != own.id));
            scenario.questions.extend_from_slice(&questions);
            scenarios.push(scenario);
        }
        design.conditions.push((
            levels.iter().map(|level| (level.name.clone(), level.label.clone())).collect(),
            first..scenarios.len(),
        ));
    }
    (design, scenarios)
}
