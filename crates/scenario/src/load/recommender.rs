//! Reads the setting `recommender`.

use std::path::Path;

use tourmeet_config::BUILT_IN_RECOMMENDERS;
use tourmeet_core::names;
use tourmeet_document::{self as document, Field, Location};

use super::Context;
use crate::{Recommender, Scenario};

const PLAN_EXTENSIONS: [&str; 4] = ["json", "toml", "yaml", "yml"];

pub(super) fn read(field: &Field, scenario: &Scenario, context: &Context) -> Option<Recommender> {
    if field.is_table() {
        let table = field.table("in `recommender`");
        if let Some(command) = table.get("command") {
            command.fault(
                "cannot be in a file that people share; put it under [recommenders] in your config, \
                 and give its name here",
            );
            return None;
        }
        let Some(folder) = table.get("plans") else {
            field.fault("must be a name, or { plans = \"FOLDER\" }");
            return None;
        };
        return plan_in(&folder, scenario, context);
    }
    let own = context.config.recommenders().keys().map(String::as_str);
    let known: Vec<&str> = BUILT_IN_RECOMMENDERS.into_iter().chain(own).collect();
    let what = "a built-in recommender, nor one under [recommenders] in your config";
    let name = known[field.read(|typed| names::choose(typed, &known, what))?];
    match name.parse() {
        Ok(baseline) => Some(Recommender::Baseline(baseline)),
        Err(_) => (name != "none").then(|| Recommender::Own(name.into())),
    }
}

/// Finds this scenario's plan in a folder. It is named after the scenario's own file, or else after
/// its title.
fn plan_in(folder_field: &Field, scenario: &Scenario, context: &Context) -> Option<Recommender> {
    let mut folder = context.file(folder_field)?;
    // An experiment's folder of plans is beside the experiment, wherever its scenarios are.
    if let Location::Elsewhere(file, ..) = &folder_field.node.location {
        folder = Path::new(&**file).with_file_name(folder_field.text()?);
    }
    let unreadable =
        |error| folder_field.fault(format!("{} cannot be read ({error})", folder.display()));
    let entries = std::fs::read_dir(&folder).map_err(unreadable).ok()?;
    let is_plan = |path: &Path| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        PLAN_EXTENSIONS.iter().any(|known| extension == *known)
    };
    let files: Vec<_> =
        entries.flatten().map(|entry| entry.path()).filter(|p| is_plan(p)).collect();
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let own_file = context.own_file.map(stem);
    for name in [own_file.as_ref(), Some(&scenario.title)].into_iter().flatten() {
        let is_named = |path: &&std::path::PathBuf| {
            let stem = stem(path);
            !stem.starts_with('.') && names::squash(&stem) == names::squash(name)
        };
        match files.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [] => continue,
            [path] => {
                let file = path.display().to_string();
                let parsed =
                    document::read_text(path).and_then(|text| document::parse(&file, &text));
                let plan = parsed.map_err(|problem| folder_field.diagnostics.add(problem)).ok()?;
                return Some(Recommender::Plan(plan.to_json()));
            }
            [..] => {
                folder_field.fault(format!("has several plans named \"{name}\"; keep one"));
                return None;
            }
        }
    }
    let title = &scenario.title;
    folder_field.fault(format!("has no plan for \"{title}\"; add one named \"{title}.json\""));
    None
}
