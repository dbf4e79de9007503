//! Writes what a reviewer needs to check a study, as one zip archive.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Seek, Write};
use std::sync::LazyLock;

use serde_json::{Value, json};
use tourmeet_core::{Currency, names};
use tourmeet_itinerary::Catalogue;
use tourmeet_store::{Cell, ExperimentFile, Store};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Scenario, prompt_templates};

const DATABASE: &str = "tourmeet.db";
const README: &str = include_str!("bundle/README.md");
const SETUPS: &str =
    "SELECT setup_id, definition FROM setups WHERE setup_id > ? ORDER BY setup_id LIMIT 100";
const VERSIONS: &str = "
    SELECT json_group_array(json_object('program', program, 'engine', engine, 'checker', checker, 'rules', rules,
                                        'prompts', prompts, 'meetings', meetings))
    FROM (SELECT program, engine, checker, rules, prompts, count(DISTINCT meeting_id) AS meetings
          FROM versions GROUP BY 1, 2, 3, 4, 5)";

static BUNDLED_CATALOGUES: LazyLock<Vec<(&str, Catalogue)>> = LazyLock::new(|| {
    let read = |name| {
        Some((name, Catalogue::from_csv(Catalogue::bundled_csv(name)?, Currency::USD).ok()?))
    };
    Catalogue::bundled_names().into_iter().filter_map(read).collect()
});

struct Bundle<W: Write + Seek> {
    archive: ZipWriter<W>,
    written: BTreeSet<String>,
}

/// Writes the meetings with these ids, and all that they were held with, to `file`.
pub async fn write_bundle(
    store: &Store,
    ids: &[String],
    experiment: Option<&str>,
    file: impl Write + Seek,
) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(DATABASE);
    store.copy_to(&path, ids, experiment).await.map_err(io::Error::other)?;
    let copy = Store::open(&path).await.map_err(io::Error::other)?;
    let mut bundle = Bundle { archive: ZipWriter::new(file), written: BTreeSet::new() };
    bundle.add("README.md", README)?;
    let mut commands = BTreeMap::new();
    for (name, file) in copy.experiment_files().await.map_err(io::Error::other)? {
        commands.insert(name, bundle.add_experiment(file)?);
    }
    bundle.add_scenarios(&copy).await?;
    for (name, text) in prompt_templates() {
        bundle.add(&format!("prompts/{name}"), text)?;
    }
    let held_by: Value =
        serde_json::from_str(&texts(&copy, VERSIONS, &[]).await?.concat().concat())?;
    let versions = json!({
        "exported_by": env!("CARGO_PKG_VERSION"),
        "bundled_prompts": crate::versions::of_this_build().prompts,
        "held_by": held_by,
        "commands": commands,
    });
    bundle.add("versions.json", &format!("{versions:#}\n"))?;
    copy.close().await.map_err(io::Error::other)?;
    bundle.archive.start_file(DATABASE, SimpleFileOptions::default().large_file(true))?;
    io::copy(&mut std::fs::File::open(path)?, &mut bundle.archive)?;
    Ok(bundle.archive.finish().map(drop)?)
}

/// The columns of a query whose values are all text.
async fn texts(store: &Store, query: &str, parameters: &[&str]) -> io::Result<Vec<Vec<String>>> {
    let text = |cell| if let Cell::Text(text) = cell { text.to_string() } else { String::new() };
    let columns = store.select(query, parameters).await.map_err(io::Error::other)?;
    Ok(columns.into_iter().map(|column| column.cells.into_iter().map(text).collect()).collect())
}

impl<W: Write + Seek> Bundle<W> {
    /// Does nothing if the bundle has that file already.
    fn add(&mut self, name: &str, text: &str) -> io::Result<()> {
        if self.written.insert(name.into()) {
            self.archive.start_file(name, SimpleFileOptions::default())?;
            self.archive.write_all(text.as_bytes())?;
        }
        Ok(())
    }

    /// Returns the words of the command that ran it.
    fn add_experiment(&mut self, file: ExperimentFile) -> io::Result<Vec<String>> {
        // The name comes from the database, and must not lead out of the folder when it is unpacked.
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-' | '_');
        let mut name = names::shorten(&file.name, 100).replace(|c| !is_plain(c), "_");
        while self.written.contains(&format!("experiments/{name}")) || name.starts_with('.') {
            name.insert(0, '_');
        }
        let path = format!("experiments/{name}");
        self.add(&path, &file.text)?;
        Ok(["tourmeet".into(), "run".into(), path].into_iter().chain(file.flags).collect())
    }

    async fn add_scenarios(&mut self, store: &Store) -> io::Result<()> {
        let mut last = String::new();
        loop {
            let columns = texts(store, SETUPS, &[&last]).await?;
            for (id, definition) in columns[0].iter().zip(&columns[1]) {
                self.add_scenario(id, &serde_json::from_str(definition)?)?;
            }
            let Some(id) = columns[0].last() else { return Ok(()) };
            last.clone_from(id);
        }
    }

    fn add_scenario(&mut self, setup_id: &str, scenario: &Scenario) -> io::Result<()> {
        let mut keys = scenario.to_file();
        let constraints = &scenario.constraints;
        let catalogue = constraints.places.as_ref().map(|catalogue| json!(catalogue));
        let journeys = constraints.travel_times.as_ref().map(|times| json!(times));
        for (key, contents) in [("places", catalogue), ("travel_times", journeys)] {
            let Some(contents) = contents else { continue };
            let name = format!("catalogues/{}.json", tourmeet_scenario::id(&contents));
            self.add(&name, &format!("{contents:#}\n"))?;
            keys[key] = format!("../{name}").into();
        }
        // Under its name, a bundled catalogue lets the scenario be run as it stands.
        let is_used =
            |(_, bundled): &&(&str, Catalogue)| constraints.places.as_deref() == Some(bundled);
        if let Some((name, _)) = BUNDLED_CATALOGUES.iter().find(is_used) {
            keys["places"] = json!(name);
        }
        let templates = &scenario.prompts.texts;
        for (name, _) in prompt_templates() {
            let Some(text) = templates.get(*name) else { continue };
            let folder = format!("prompts/{}", tourmeet_scenario::id(&json!(templates)));
            self.add(&format!("{folder}/{name}"), text)?;
            keys["settings"]["prompts"] = format!("../{folder}").into();
        }
        let name: String = setup_id.chars().filter(char::is_ascii_alphanumeric).collect();
        self.add(&format!("scenarios/{name}.json"), &format!("{keys:#}\n"))
    }
}
