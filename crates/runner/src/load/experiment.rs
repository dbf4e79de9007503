//! An experiment file: every scenario under every condition.

mod factors;

use std::path::Path;
use std::rc::Rc;

use serde_json::json;
use tourmeet_core::names;

use super::{Context, Source, changed, listed};
use crate::document::{self, Field, Node, Spot, Table, Value};
use crate::generate::{Kind, Order};
use crate::{Conflict, Scenario, scenario};
use factors::Level;

const MOST_SCENARIOS: usize = 100_000;
/// The keys that `--set` changes in the experiment. It changes any other in each scenario.
const OWN_KEYS: [&str; 7] =
    ["experiment", "scenarios", "factors", "models", "repeat", "seed", "rotateseats"];

/// Each factor's name and value.
type Levels = Vec<(String, String)>;

#[derive(Debug)]
pub(crate) struct Design {
    pub name: String,
    pub title: String,
    pub seed: i64,
    pub repeat: u32,
    pub rotate_seats: bool,
    /// For each scenario, an id of what it was before the experiment changed it.
    pub units: Vec<String>,
    /// The file and its changes.
    pub source: serde_json::Value,
    /// Each one's factors and values, and the positions of its scenarios.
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
        node.set(assignment).unwrap_or_else(|problem| root.report.add(problem))
    });
    node.claim_for(&file.into());
    let root = root.with_node(&node);
    let top = root.table("at the top of the experiment");
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let name = Some(top.prose(&["experiment"])).filter(|name| !name.is_empty()).unwrap_or(stem);
    let title = Some(top.prose(&["title"]))
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| name.clone());
    let (source, units, conditions) = (json!([node.to_json(), passed_on]), Vec::new(), Vec::new());
    let mut design =
        Design { name, title, seed: 0, repeat: 1, rotate_seats: false, units, source, conditions };
    top.set("seed", &mut design.seed, |field| field.whole(0..=u32::MAX).map(i64::from));
    top.set("repeat", &mut design.repeat, |field| field.whole(1..=1_000_000));
    top.set("rotate_seats", &mut design.rotate_seats, Field::flag);
    let (pool, fixed) = (Pool::read(&top, context), factors::fixed(&top));
    let mut scenarios = Vec::new();
    for levels in factors::conditions(&top, context) {
        let first = scenarios.len();
        for (folder, node) in pool.scenarios(&levels, &root) {
            let context = context.within(folder);
            let mut node = node;
            design.units.push(scenario::id(&node.to_json()));
            for level in fixed.iter().chain(&levels) {
                level.apply(&mut node).unwrap_or_else(|why| level.field.fault(why));
            }
            scenarios.push(changed(&root.with_node(&node), node.clone(), &passed_on, &context));
        }
        if scenarios.len() > MOST_SCENARIOS {
            root.fault(format!("comes to over {MOST_SCENARIOS} scenarios; use fewer factors, and `repeat` for more meetings"));
            break;
        }
        design.conditions.push((
            levels.iter().map(|level| (level.name.clone(), level.label.clone())).collect(),
            first..scenarios.len(),
        ));
    }
    (design, scenarios)
}

impl<'a> Context<'a> {
    /// For a scenario from a file in another folder.
    fn within<'b>(&self, folder: &'b Path) -> Context<'b>
    where
        'a: 'b,
    {
        Context {
            source: Source::Folder(folder),
            model: self.model.clone(),
            catalogues: self.catalogues.clone(),
            ..*self
        }
    }
}

/// Where an experiment's scenarios come from.
enum Pool {
    /// Each with the folder of its file.
    Files(Vec<(std::path::PathBuf, Node)>),
    Drawn {
        order: Order,
        count: u32,
        seed: u64,
    },
}

impl Pool {
    fn read(top: &Table, context: &Context) -> Self {
        let Some(field) = top.get("scenarios") else {
            top.field.fault("has no `scenarios`; name a file of them, or write { generate = 50 }");
            return Self::Files(Vec::new());
        };
        if field.is_table() {
            return Self::drawn(&field.table("under `scenarios`"));
        }
        let mut nodes = Vec::new();
        for item in field.list() {
            let Some(path) = context.file(&item) else { continue };
            let file: Rc<str> = path.display().to_string().into();
            match document::read_text(&path).and_then(|text| document::parse(&file, &text)) {
                Ok(mut root) => {
                    root.claim_for(&file);
                    let folder = path.parent().unwrap_or(Path::new(""));
                    nodes.extend(
                        listed(&field.report.root(&root))
                            .iter()
                            .map(|one| (folder.to_owned(), one.node.clone())),
                    );
                }
                Err(problem) => field.report.add(problem),
            }
        }
        Self::Files(nodes)
    }

    fn drawn(table: &Table) -> Self {
        let (mut order, mut count, mut seed) = (Order::default(), 50, 0);
        table.set("generate", &mut count, |field| field.whole(1..=10_000));
        table.set("seed", &mut seed, |field| field.whole(0..=u32::MAX));
        table.set("kind", &mut order.kind, Field::parse::<Kind>);
        table.set("conflict", &mut order.conflict, Field::parse);
        table.set("people", &mut order.people, |field| field.whole(Order::PEOPLE));
        table.set("city", &mut order.city, |field| {
            field.read(|typed| Order::bundled_city(typed).map(Some))
        });
        Self::Drawn { order, count, seed: seed.into() }
    }

    /// `conflict` and `people` say what to draw, or which of the files' scenarios to take.
    fn scenarios(&self, levels: &[Level], root: &Field) -> Vec<(&Path, Node)> {
        let level =
            |name: &str| levels.iter().find(|level| level.name == name).map(|level| &level.field);
        let conflict = level("conflict").and_then(Field::parse::<Conflict>);
        let people = level("people").and_then(|field| field.whole(Order::PEOPLE));
        match self {
            Self::Drawn { order, count, seed } => {
                let order = Order {
                    conflict: conflict.unwrap_or(order.conflict),
                    people: people.unwrap_or(order.people),
                    ..order.clone()
                };
                let drawn =
                    order.draw(*seed, *count).map_err(|why| root.fault(why)).unwrap_or_default();
                let parsed = drawn.iter().filter_map(|scenario| {
                    document::parse("drawn.json", &scenario.to_string()).ok()
                });
                parsed
                    .map(|node| {
                        (Path::new(""), node.placed_at(&Spot::Flag("a drawn scenario".into())))
                    })
                    .collect()
            }
            Self::Files(nodes) => {
                let suits = |node: &Node| {
                    let (stated, seats) = (child(node, "conflict"), child(node, "participants"));
                    let stated = stated.and_then(|value| {
                        if let Value::Text(text) = value { text.parse().ok() } else { None }
                    });
                    let seats = seats.and_then(|value| {
                        if let Value::List(all) = value { Some(all.len() as u32) } else { None }
                    });
                    (conflict.is_none() || conflict == stated)
                        && (people.is_none() || people == seats)
                };
                let found: Vec<_> = nodes
                    .iter()
                    .filter(|(_, node)| suits(node))
                    .map(|(folder, node)| (&**folder, node.clone()))
                    .collect();
                if let Some(field) = level("conflict")
                    .or(level("people"))
                    .filter(|_| found.is_empty() && !nodes.is_empty())
                {
                    field.fault("no scenario in the files has this `conflict` and number of people; `tourmeet generate` writes some");
                }
                found
            }
        }
    }
}

fn child<'a>(node: &'a Node, key: &str) -> Option<&'a Value> {
    let Value::Map(entries) = &node.value else { return None };
    entries.iter().find(|entry| names::squash(&entry.key) == key).map(|entry| &entry.node.value)
}
