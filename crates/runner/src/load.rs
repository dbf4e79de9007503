//! From a document to scenarios. Reading goes on after a fault, so that all are found at once.

mod constraints;
mod decision;
mod decision_profile;
pub(crate) mod experiment;
pub(crate) mod itinerary;
pub(crate) mod outcome;
mod participants;
mod profile;
mod seat_options;
mod settings;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use tourmeet_core::Currency;
use tourmeet_itinerary::Catalogue;

use crate::document::{Field, Node, Value};
use crate::{Config, LoadOptions, Matter, Scenario};

/// Those read so far, by path and by the currency of a bare price. None if it was at fault.
type Catalogues = BTreeMap<(PathBuf, Currency), Option<Arc<Catalogue>>>;

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// What the file's paths are relative to.
    Folder(&'a Path),
    /// The scenario that it was written from, whose catalogue and templates it keeps.
    Stored(&'a Scenario),
}

/// What every scenario in one file is read with.
pub(crate) struct Context<'a> {
    pub source: Source<'a>,
    /// `--model`.
    pub model: Option<Field<'a>>,
    pub options: &'a LoadOptions,
    pub config: &'a Config,
    pub catalogues: Rc<RefCell<Catalogues>>,
}

impl Context<'_> {
    /// The only way from a scenario to a file. None if it may name no file.
    fn path(&self, field: &Field, typed: &str) -> Option<PathBuf> {
        match self.source {
            _ if self.options.sealed => None,
            Source::Folder(folder) if !field.is_from_flag() => Some(folder.join(typed)),
            _ => Some(typed.into()),
        }
    }

    fn file(&self, field: &Field) -> Option<PathBuf> {
        let path = self.path(field, field.text()?);
        if path.is_none() {
            field.fault("names a file, which only the command line may read; leave it out");
        }
        path
    }

    fn stored(&self) -> Option<&Scenario> {
        if let Source::Stored(scenario) = self.source { Some(scenario) } else { None }
    }
}

/// One scenario, a list of them, or a list under `meetings`.
pub(crate) fn listed<'a>(root: &Field<'a>) -> Vec<Field<'a>> {
    let listed = if root.has_key("meetings") {
        root.table("at the top of the file").get("meetings").map(|list| list.list())
    } else {
        Some(root.list()).filter(|_| !matches!(root.node.value, Value::Null))
    };
    let listed = listed.unwrap_or_default();
    if listed.is_empty() {
        root.fault("holds no scenario; `tourmeet init` writes one to start from");
    }
    listed
}

pub(crate) fn scenarios(root: &Field, context: &Context) -> Vec<Scenario> {
    listed(root)
        .iter()
        .map(|field| changed(field, field.node.clone(), &context.options.set, context))
        .collect()
}

/// Reads `node`, which was made from `field`'s, after some `--set` assignments.
fn changed(field: &Field, mut node: Node, assignments: &[String], context: &Context) -> Scenario {
    for assignment in assignments {
        node.set(assignment).unwrap_or_else(|problem| field.report.add(problem));
    }
    scenario(&field.with_node(&node), context)
}

fn scenario(field: &Field, context: &Context) -> Scenario {
    let top = field.table("at the top of the scenario, in TOML above the first [table]");
    let title = Some(top.prose(&["title"])).filter(|title| !title.is_empty());
    let global_goals = top.prose(&["global_goals"]);
    let decision = top.get("issues").map(|issues| Arc::new(decision::read(&issues, &top)));
    let constraints = Arc::new(if decision.is_some() {
        Default::default()
    } else {
        constraints::read(&top, context)
    });
    let matter =
        decision.clone().map_or_else(|| Matter::Tour(Arc::clone(&constraints)), Matter::Decision);
    let settings = top.table("settings", "under `settings`");
    let participants = participants::read(&top, &settings, &matter, context);
    let mut scenario = Scenario {
        title: title.unwrap_or_else(|| "Untitled meeting".into()),
        global_goals,
        participants,
        constraints,
        decision,
        unrated: false,
        conflict: top.get("conflict").and_then(|field| field.parse()),
        written_by: top.prose(&["written_by"]),
        solution: Default::default(),
        protocol: Default::default(),
        arrivals: Default::default(),
        search_provider: None,
        prompts: context.stored().map(|stored| stored.prompts.clone()).unwrap_or_default(),
    };
    settings::read(&top, &settings, &mut scenario, context);
    scenario
}
