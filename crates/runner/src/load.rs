//! From a document to scenarios. Reading goes on after a fault, so that all are found at once.

mod constraints;
pub(crate) mod itinerary;
mod participants;
mod profile;
mod seat_options;
mod settings;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tourmeet_core::Currency;
use tourmeet_itinerary::Catalogue;
use tourmeet_llm::Models;

use crate::Scenario;
use crate::document::{Field, Node, Value};

/// Those read so far, by name and by the currency of a bare price. None if it was at fault.
type Catalogues = BTreeMap<(String, Currency), Option<Arc<Catalogue>>>;

/// What every scenario in one file is read with.
pub(crate) struct Context<'a> {
    /// What the file's paths are relative to.
    pub folder: &'a Path,
    /// `--model`.
    pub model: Option<Field<'a>>,
    /// `--set`.
    pub assignments: &'a [String],
    /// None if the file is only being checked, which needs no model or key.
    pub models: Option<&'a Models>,
    pub catalogues: RefCell<Catalogues>,
}

impl Context<'_> {
    fn path(&self, field: &Field, typed: &str) -> PathBuf {
        if field.is_from_flag() { typed.into() } else { self.folder.join(typed) }
    }
}

/// One scenario, a list of them, or a list under `meetings`.
pub(crate) fn scenarios(root: &Field, context: &Context) -> Vec<Scenario> {
    let listed = if root.has_key("meetings") {
        root.table("at the top of the file").get("meetings").map(|list| list.list())
    } else {
        Some(root.list()).filter(|_| !matches!(root.node.value, Value::Null))
    };
    let listed = listed.unwrap_or_default();
    if listed.is_empty() {
        root.fault("holds no scenario; `tourmeet init` writes one to start from");
    }
    let overridden = |field: &Field| {
        let mut node: Node = field.node.clone();
        for assignment in context.assignments {
            node.set(assignment).unwrap_or_else(|problem| field.report.add(problem));
        }
        scenario(&field.with_node(&node), context)
    };
    listed.iter().map(overridden).collect()
}

fn scenario(field: &Field, context: &Context) -> Scenario {
    let top = field.table("at the top of the scenario, in TOML above the first [table]");
    let title = Some(top.prose(&["title"])).filter(|title| !title.is_empty());
    let global_goals = top.prose(&["global_goals"]);
    let constraints = Arc::new(constraints::read(&top, context));
    let settings = top.table("settings", "under `settings`");
    let participants = participants::read(&top, &settings, &constraints, context);
    let mut scenario = Scenario {
        title: title.unwrap_or_else(|| "Untitled meeting".into()),
        global_goals,
        participants,
        constraints,
        protocol: Default::default(),
        arrivals: Default::default(),
        prompts: BTreeMap::new(),
    };
    settings::read(&top, &settings, &mut scenario, context);
    scenario
}
