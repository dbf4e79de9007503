//! Where an experiment's scenarios come from.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use tourmeet_document::{self as document, Field, KeyReader, Location, Node, Value};

use super::factors::{Level, child};
use crate::generate::Order;
use crate::load::cache::Memo;
use crate::load::{Context, listed};
use crate::{Conflict, Kind};

pub(super) struct ScenarioSource {
    file: PathBuf,
    /// Whether the file holds no other scenario.
    is_alone: bool,
}

/// Where the paths in a scenario start from, and its file if it has one to itself.
pub(super) struct Origin<'a> {
    pub folder: &'a Path,
    pub own_file: Option<&'a Path>,
}

impl ScenarioSource {
    fn origin(&self) -> Origin<'_> {
        let folder = self.file.parent().unwrap_or(Path::new(""));
        Origin { folder, own_file: self.is_alone.then_some(&self.file) }
    }
}

pub(super) enum ScenarioPool {
    /// Scenarios that were read from files, each with its file.
    Files(Vec<(ScenarioSource, Node)>),
    /// Scenarios that are drawn from a seed.
    Drawn {
        order: Order,
        count: u32,
        seed: u64,
        /// The scenarios drawn so far, by their level of conflict and their numbers of people and outsiders.
        drawn: Memo<(Conflict, u32, u32), Vec<Node>>,
    },
}

impl ScenarioPool {
    pub(super) fn read(top: &KeyReader, context: &Context) -> Self {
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
                    let listed = listed(&field.diagnostics.root(&root));
                    let source =
                        || ScenarioSource { file: path.clone(), is_alone: listed.len() == 1 };
                    nodes.extend(listed.iter().map(|one| (source(), one.node.clone())));
                }
                Err(problem) => field.diagnostics.add(problem),
            }
        }
        Self::Files(nodes)
    }

    fn drawn(table: &KeyReader) -> Self {
        let mut order = Order::default();
        let mut count = 50;
        let mut seed = 0;
        table.set("generate", &mut count, |field| field.whole(1..=10_000));
        table.set("seed", &mut seed, |field| field.whole(0..=u32::MAX));
        table.set("kind", &mut order.kind, Field::parse::<Kind>);
        table.set("conflict", &mut order.conflict, Field::parse);
        table.set("people", &mut order.people, |field| field.whole(Order::PEOPLE));
        table.set("outsiders", &mut order.outsiders, |field| field.whole(Order::OUTSIDERS));
        table.set("city", &mut order.city, |field| {
            field.read(|typed| Order::bundled_city(typed).map(Some))
        });
        Self::Drawn { order, count, seed: seed.into(), drawn: Memo::default() }
    }

    /// Counts a condition's scenarios, without drawing or reading any.
    pub(super) fn count(&self, levels: &[Level]) -> usize {
        match self {
            Self::Drawn { count, .. } => *count as usize,
            Self::Files(nodes) => {
                let wanted = Wanted::by(levels);
                nodes.iter().filter(|(_, node)| wanted.is_met_by(node)).count()
            }
        }
    }

    pub(super) fn scenarios(&self, levels: &[Level], root: &Field) -> Vec<(Origin<'_>, Node)> {
        let wanted @ Wanted { conflict, people, outsiders } = Wanted::by(levels);
        match self {
            Self::Drawn { order, count, seed, drawn } => {
                let order = Order {
                    conflict: conflict.unwrap_or(order.conflict),
                    people: people.unwrap_or(order.people),
                    outsiders: outsiders.unwrap_or(order.outsiders),
                    ..order.clone()
                };
                let nodes = drawn.get_or((order.conflict, order.people, order.outsiders), || {
                    let drawn = order.draw(*seed, *count).map_err(|why| root.fault(why));
                    let location = Location::Flag("a drawn scenario".into());
                    let parsed = drawn.iter().flatten().filter_map(|scenario| {
                        document::parse("drawn.json", &scenario.to_string()).ok()
                    });
                    parsed.map(|node| node.placed_at(&location)).collect()
                });
                let origin = || Origin { folder: Path::new(""), own_file: None };
                nodes.into_iter().map(|node| (origin(), node)).collect()
            }
            Self::Files(nodes) => {
                let found: Vec<_> = nodes
                    .iter()
                    .filter(|(_, node)| wanted.is_met_by(node))
                    .map(|(source, node)| (source.origin(), node.clone()))
                    .collect();
                if let Some(field) = level(levels, "conflict")
                    .or(level(levels, "people"))
                    .or(level(levels, "outsiders"))
                    .filter(|_| found.is_empty() && !nodes.is_empty())
                {
                    field.fault("no scenario in the files has this `conflict` and number of people; `tourmeet generate` writes some");
                }
                found
            }
        }
    }
}

/// The factors that say what to draw, or which of the files' scenarios to take.
#[derive(Clone, Copy)]
struct Wanted {
    conflict: Option<Conflict>,
    people: Option<u32>,
    outsiders: Option<u32>,
}

impl Wanted {
    fn by(levels: &[Level]) -> Self {
        Self {
            conflict: level(levels, "conflict").and_then(Field::parse),
            people: level(levels, "people").and_then(|field| field.whole(Order::PEOPLE)),
            outsiders: level(levels, "outsiders").and_then(|field| field.whole(Order::OUTSIDERS)),
        }
    }

    fn is_met_by(self, node: &Node) -> bool {
        let is_at = |wanted| matches!(child(node, "conflict"), Some(Value::Text(text)) if text.parse() == Ok(wanted));
        let seats = |wanted| matches!(child(node, "participants"), Some(Value::List(all)) if all.len() as u32 == wanted);
        let minority = |wanted| Order::outsiders_in(&node.to_json()) == wanted;
        self.conflict.is_none_or(is_at)
            && self.people.is_none_or(seats)
            && self.outsiders.is_none_or(minority)
    }
}

fn level<'a, 'b>(levels: &'a [Level<'b>], name: &str) -> Option<&'a Field<'b>> {
    let mut changes = levels.iter().flat_map(|level| &level.changes);
    changes.find(|change| change.name == name).map(|change| &change.field)
}
