//! `import`: makes scenarios from other people's data.

use serde_json::json;
use tourmeet_runner::names::count;
use tourmeet_runner::{Config, LoadOptions, Problems, Study, write_new_generated};

use crate::args::{Common, ImportFlags, ImportSource};
use crate::{Failure, terminal};

pub(crate) fn import(flags: &ImportFlags, config: &Config, common: &Common) -> Result<(), Failure> {
    let (source, imported) = match &flags.source {
        ImportSource::Casino { file } => (file, tourmeet_imports::casino(file)),
        ImportSource::Ratings { file, choices, scale } => {
            (file, tourmeet_imports::ratings(file, choices.as_deref(), *scale))
        }
        ImportSource::Genius { folder } => (folder, tourmeet_imports::genius(folder)),
    };
    let imported = imported.map_err(Problems::from)?;
    imported.notes.iter().for_each(|note| terminal::tell("note", note));
    let refuse = |why: String| Failure::Input(vec![format!("{}: {why}", source.display())]);
    if imported.scenarios.is_empty() {
        return Err(refuse("has nothing that can be imported".into()));
    }
    let contents = json!({"meetings": imported.scenarios});
    let mut options = LoadOptions::default();
    options.offline = true;
    Study::parse("scenarios.json", &contents.to_string(), &options, config).map_err(
        |problems| {
            let first = &problems.0[0];
            refuse(format!(
                "gives a scenario that cannot be held, since {} {}",
                first.key, first.message
            ))
        },
    )?;
    let mut path = flags.output.clone();
    if path.extension().is_none() || path.is_dir() {
        std::fs::create_dir_all(&path).map_err(|error| {
            Failure::Input(vec![format!("{}: cannot be written ({error})", path.display())])
        })?;
        path.push("scenarios.json");
    }
    write_new_generated(&path, &contents)?;
    let total = imported.scenarios.len();
    terminal::print(&if common.json {
        json!({"path": path, "scenarios": total, "notes": imported.notes}).to_string()
    } else {
        let shown = path.display();
        terminal::inert(&format!(
            "Wrote {} to {shown}. Hold them with: tourmeet run {shown}",
            count(total, "scenario")
        ))
    });
    Ok(())
}
