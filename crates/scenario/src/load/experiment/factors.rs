//! An experiment's factors, and the conditions that they cross into.

use std::collections::{BTreeMap, BTreeSet};

use tourmeet_core::names;
use tourmeet_document::{Field, KeyReader, Node, Value, steps};

use crate::load::Context;

const MOST_CONDITIONS: usize = 1_000;
/// The factors that name a key at the top of a scenario. Any other name without a dot names a
/// setting.
const AT_THE_TOP: [&str; 4] = ["title", "globalgoals", "places", "traveltimes"];

/// The tables of a scenario, in which a dotted name may start.
const TABLES: [&str; 4] = ["settings", "constraints", "participants", "issues"];

/// One value of one factor.
#[derive(Clone)]
pub(super) struct Level<'a> {
    /// The factor's name.
    pub name: String,
    pub label: String,
    pub field: Field<'a>,
    /// A plain level sets one key, and a named level any number.
    pub changes: Vec<Change<'a>>,
}

impl<'a> Level<'a> {
    fn new(typed: &str, field: Field<'a>) -> Self {
        let change = Change::new(typed, field.clone());
        Self { name: change.name.clone(), label: label(field.node), field, changes: vec![change] }
    }

    fn named(factor: &str, label: &str, field: Field<'a>) -> Self {
        let mut changes = Vec::new();
        Change::collect("", &field, &mut changes);
        Self { name: factor.into(), label: label.into(), field, changes }
    }
}

/// A value for one key of a scenario.
#[derive(Clone)]
pub(super) struct Change<'a> {
    pub name: String,
    pub field: Field<'a>,
    path: Vec<String>,
}

impl<'a> Change<'a> {
    /// Adds a change for each key in `table`. A dotted name may be written as one key, or as tables
    /// within tables. The value of a setting may itself be a table.
    fn collect(prefix: &str, table: &Field<'a>, changes: &mut Vec<Self>) {
        for (key, field) in table.pairs() {
            let name = format!("{prefix}{key}");
            let is_one_setting = name.starts_with("settings.") || !starts_in_a_table(&name);
            if field.is_table() && !is_one_setting {
                Self::collect(&format!("{name}."), &field, changes);
            } else {
                changes.push(Self::new(&name, field));
            }
        }
    }

    fn new(typed: &str, field: Field<'a>) -> Self {
        let mut path: Vec<String> = typed.split('.').map(|step| step.trim().to_owned()).collect();
        let last = names::squash(&path[path.len() - 1]);
        let name = match (path.len(), &*last, &*names::squash(&path[0])) {
            (1, "model" | "models", _) | (2, "model" | "modelname", "settings") => "model".into(),
            (1, "conflict", _) => "conflict".into(),
            (1, "people" | "groupsize", _) => "people".into(),
            (1, "outsiders", _) => "outsiders".into(),
            (1, ..) | (2, _, "settings") => path[path.len() - 1].clone(),
            _ => path.join("."),
        };
        if path.len() == 1 && !AT_THE_TOP.contains(&&*last) {
            path.insert(0, "settings".into());
        }
        Self { name, field, path }
    }

    /// Whether `--set` would undo this change, and so leave its level's label on meetings without it.
    pub(super) fn is_replaced_by(&self, assignment: &str) -> bool {
        let key = |step: &str| match &*names::squash(step) {
            "modelname" | "models" => "model".into(),
            "timewindowstart" => "start".into(),
            "timewindowend" => "end".into(),
            other => other.to_owned(),
        };
        let set: Vec<&str> = steps(assignment.split('=').next().unwrap_or_default()).collect();
        let covers = |set: &[&str], own: &[String]| {
            (1..=own.len()).contains(&set.len())
                && set.iter().zip(own).all(|(set, own)| *set == "*" || key(set) == key(own))
        };
        // A seat's own value wins over everyone's default.
        let covers_every_seat = matches!(&set[..], [people, "*", rest @ ..]
            if key(people) == "participants" && key(&self.path[0]) == "settings" && covers(rest, &self.path[1..]));
        covers(&set, &self.path) || covers_every_seat
    }

    /// Sets this value in a scenario. A list of models is assigned to the seats in turn.
    /// `conflict`, `people` and `outsiders` change no key, since they choose which scenarios are used.
    pub(super) fn apply(&self, scenario: &mut Node) -> Result<(), String> {
        match &*self.name {
            "conflict" | "people" | "outsiders" => Ok(()),
            "model" => {
                let seats = if let Some(Value::List(people)) = child(scenario, "participants") {
                    people.len()
                } else {
                    0
                };
                let models = self.field.list();
                let mut assigned = (0..seats).zip(models.iter().cycle());
                assigned.try_for_each(|(seat, model)| {
                    scenario.set_at(&["participants", &seat.to_string(), "model_name"], model.node)
                })
            }
            _ => scenario
                .set_at(&self.path.iter().map(String::as_str).collect::<Vec<_>>(), self.field.node),
        }
    }
}

fn starts_in_a_table(name: &str) -> bool {
    TABLES.contains(&&*names::squash(name.split('.').next().unwrap_or_default()))
}

fn label(node: &Node) -> String {
    match &node.value {
        Value::Null => "none".into(),
        Value::Text(text) => text.trim().into(),
        Value::List(items) => items.iter().map(label).collect::<Vec<_>>().join("+"),
        Value::Map(entries) => entries
            .iter()
            .map(|e| format!("{}:{}", e.key, label(&e.node)))
            .collect::<Vec<_>>()
            .join(" "),
    }
}

/// What the experiment sets in every scenario.
pub(super) fn fixed<'a>(top: &KeyReader<'a>) -> Vec<Change<'a>> {
    let under = |table: &'static str| {
        let pairs = top.get(table).map(|field| field.pairs()).unwrap_or_default();
        pairs.into_iter().map(move |(key, field)| Change::new(&format!("{table}.{key}"), field))
    };
    under("constraints").chain(under("settings")).collect()
}

/// Crosses the factors into conditions. `models` counts as a factor with one level. So does
/// `--model`, which replaces any other factor over models.
pub(super) fn conditions<'a>(top: &KeyReader<'a>, context: &Context<'a>) -> Vec<Vec<Level<'a>>> {
    let mut factors: Vec<Vec<Level>> = Vec::new();
    top.get("factors").iter().for_each(|table| collect("", table, &mut factors));
    let varies = factors.iter().any(|levels| levels[0].name == "model");
    let stated = top.get_any(&["models", "model"]).filter(|_| !varies);
    if let Some(model) = context.model.clone().or(stated) {
        factors.retain(|levels| levels[0].name != "model");
        factors.insert(0, vec![Level::new("model", model)]);
    }
    refuse_overlaps(&factors);
    let mut conditions = vec![Vec::new()];
    for levels in factors {
        if conditions.len() * levels.len() > MOST_CONDITIONS {
            levels[0].field.fault(format!(
                "makes over {MOST_CONDITIONS} conditions; use fewer factors or values"
            ));
            break;
        }
        let with = |so_far: &Vec<Level<'a>>, level: &Level<'a>| {
            [&so_far[..], std::slice::from_ref(level)].concat()
        };
        conditions = conditions
            .iter()
            .flat_map(|so_far| levels.iter().map(|level| with(so_far, level)))
            .collect();
    }
    conditions
}

/// If two factors set one key, the later would win, and the earlier's label would be false.
fn refuse_overlaps(factors: &[Vec<Level>]) {
    let mut setters: BTreeMap<Vec<String>, &str> = BTreeMap::new();
    for level in factors.iter().flatten() {
        for change in &level.changes {
            let key = match &*change.name {
                "model" => vec!["model".into()],
                _ => change.path.iter().map(|step| names::squash(step)).collect(),
            };
            let first = *setters.entry(key).or_insert(&level.name);
            if first != level.name {
                change.field.fault(format!("is set by `{first}` too; keep it in one factor"));
            }
        }
    }
}

/// Adds the factors in `table` to `factors`. A dotted name may be written as one key, or as tables
/// within tables. Any other table is a factor whose levels have names.
fn collect<'a>(prefix: &str, table: &Field<'a>, factors: &mut Vec<Vec<Level<'a>>>) {
    for (key, field) in table.pairs() {
        let name = format!("{prefix}{key}");
        let levels: Vec<Level> = match (field.is_table(), starts_in_a_table(&name)) {
            (true, true) => {
                collect(&format!("{name}."), &field, factors);
                continue;
            }
            (true, false) => {
                let named = field.pairs().into_iter();
                named.map(|(label, keys)| Level::named(&name, label, keys)).collect()
            }
            (false, _) => field.list().into_iter().map(|value| Level::new(&name, value)).collect(),
        };
        let mut labels = BTreeSet::new();
        let repeated = levels.iter().position(|level| !labels.insert(names::plain(&level.label)));
        match (levels.first(), repeated) {
            (None, _) => field.fault("has no values; list some"),
            (Some(first), _) if factors.iter().any(|known| known[0].name == first.name) => {
                field.fault("is a factor twice; keep one")
            }
            (_, Some(at)) => levels[at].field.fault("is listed twice; keep one"),
            _ => factors.push(levels),
        }
    }
}

/// The value under `key`, which must be in squashed spelling.
pub(super) fn child<'a>(node: &'a Node, key: &str) -> Option<&'a Value> {
    let Value::Map(entries) = &node.value else { return None };
    entries.iter().find(|entry| names::squash(&entry.key) == key).map(|entry| &entry.node.value)
}
