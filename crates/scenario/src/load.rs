//! Reads scenarios from a parsed document. Reading goes on after a fault, so that all of the faults
//! are found at once.

mod attributes;
mod cache;
mod constraints;
mod context;
mod decision;
mod decision_profile;
mod design;
pub(crate) mod experiment;
mod issues;
pub(crate) mod itinerary;
mod limits;
mod observed;
pub(crate) mod outcome;
mod participants;
pub(crate) mod place_files;
mod plannable;
mod profile;
pub(crate) mod questions;
mod recommender;
mod requirements;
mod seat_options;
mod settings;
mod trip;
mod unchecked;

use std::path::Path;
use std::sync::Arc;

use tourmeet_document::{Field, KeyReader, Node, Value};

pub(crate) use cache::Cache;
pub(crate) use context::{Context, Source};
use profile::Names;

use crate::Scenario;

/// Finds the scenarios in a file, which holds one of them, a list, or a list under `meetings`.
pub(crate) fn listed<'a>(root: &Field<'a>) -> Vec<Field<'a>> {
    let listed = if root.has_key("meetings") {
        let top = root.table("at the top of the file");
        skip_results(&top);
        top.get("meetings").map(|list| list.list())
    } else {
        Some(root.list()).filter(|_| !matches!(root.node.value, Value::Null))
    };
    let listed = listed.unwrap_or_default();
    if listed.is_empty() {
        root.fault("holds no scenario; `tourmeet init` writes one to start from");
    }
    listed
}

/// The paper's system saves what came of a meeting beside its scenario.
fn skip_results(table: &KeyReader) {
    if let Some(results) = table.get("results") {
        results.notice("is ignored; the meeting is held afresh");
    }
}

pub(crate) fn scenarios(root: &Field, file: &Path, context: Context) -> Vec<Scenario> {
    let listed = listed(root);
    let context = &Context { own_file: (listed.len() == 1).then_some(file), ..context };
    listed
        .iter()
        .take_while(|_| !root.diagnostics.is_full())
        .map(|field| {
            scenario_with_changes(field, field.node.clone(), &context.options.set, context)
        })
        .collect()
}

/// Applies the `--set` assignments to `node`, which is a copy of `field`'s, and reads the result.
fn scenario_with_changes(
    field: &Field,
    mut node: Node,
    assignments: &[String],
    context: &Context,
) -> Scenario {
    for assignment in assignments {
        node.set(assignment).unwrap_or_else(|problem| field.diagnostics.add(problem));
    }
    scenario(&field.with_node(&node), context)
}

fn scenario(field: &Field, context: &Context) -> Scenario {
    let top = field.table("at the top of the scenario, in TOML above the first [table]");
    let title = Some(top.prose(&["title"])).filter(|title| !title.is_empty());
    let global_goals = top.prose(&["global_goals"]);
    let issues = top.get("issues");
    let space = issues.as_ref().map(|issues| decision::read_once(issues, &top, context));
    let mut constraints =
        if space.is_some() { Default::default() } else { constraints::read(&top, context) };
    let group = participants::Group::read(&top);
    if space.is_none() {
        limits::read(&top, &group, &mut constraints);
    }
    let constraints = Arc::new(constraints);
    let decision = space.as_ref().map(|space| space.decision.clone());
    let names = match space.as_deref().zip(issues.as_ref()) {
        Some((space, issues)) => Names::Options(space, issues.node),
        None => Names::Places(&constraints),
    };
    let settings = top.table("settings", "under `settings`");
    let labels = group.labels();
    let participants = participants::read(group, &top, &settings, names, context);
    let mut scenario = Scenario {
        title: title.unwrap_or_else(|| "Untitled meeting".into()),
        global_goals,
        participants,
        constraints,
        decision,
        unrated: false,
        conflict: top.get("conflict").and_then(|field| field.parse()),
        written_by: top.prose(&["written_by"]),
        labels,
        questions: top.get("questions").map(|field| questions::read(&field)).unwrap_or_default(),
        observed: None,
        recommender: None,
        wording: Default::default(),
        solution: Default::default(),
        protocol: Default::default(),
        arrivals: Default::default(),
        search_provider: None,
        prompts: context.stored().map(|stored| stored.prompts.clone()).unwrap_or_default(),
    };
    settings::read(&top, &settings, &mut scenario, context);
    scenario.observed = top.get("observed").map(|field| observed::read(&field, &scenario));
    skip_results(&top);
    scenario
}
