//! The scenarios of one file.

use std::path::Path;
use std::sync::Arc;

use tourmeet_config::Config;
use tourmeet_document::{self as document, Diagnostics, Location, Node, Problem, Problems, Value};

use crate::caveats::caveats;
use crate::distinct::DistinctSetups;
use crate::load::experiment::{self, Design};
use crate::load::{self, Cache, Context, Source};
use crate::{Example, LoadOptions, Scenario};

/// The valid scenarios of one file.
#[derive(Debug)]
pub struct ScenarioFile {
    /// The scenarios. For an experiment, these are those of every condition.
    pub scenarios: Vec<Arc<Scenario>>,
    /// The experiment's design, if the file is an experiment.
    pub design: Option<Design>,
    /// What is allowed in the file, but will not do what it seems to.
    pub notices: Vec<Problem>,
}

impl ScenarioFile {
    /// Reads a TOML, JSON or YAML file. No request is made.
    pub fn load(path: &Path, options: &LoadOptions, config: &Config) -> Result<Self, Problems> {
        let text = document::read_text(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        Self::read(&path.display().to_string(), &text, Source::Folder(folder), options, config)
    }

    /// Reads one of the bundled files.
    pub fn example(
        example: Example,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        Self::read("demo.toml", example.text(), Source::Folder(Path::new("")), options, config)
            .map_err(Problems::placeless)
    }

    /// Reads `text` in the format of `name`'s extension. Paths in it are from the working
    /// directory.
    pub fn parse(
        name: &str,
        text: &str,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        Self::read(name, &document::tidy(text), Source::Folder(Path::new("")), options, config)
    }

    /// Like [`Self::parse`], but the paths in the text are from `folder`.
    pub fn parse_in(
        folder: &Path,
        name: &str,
        text: &str,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        Self::read(name, text, Source::Folder(folder), options, config)
    }

    /// Applies `options` to a stored scenario, by writing it back as a file and reading that.
    pub fn revise(
        stored: &Scenario,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        let file = "scenario.json";
        let text = stored.to_file().to_string();
        // Nobody can open that file, so its lines and columns would only mislead.
        let without_position = |problem: &mut Problem| {
            if problem.source == file {
                problem.source = "the stored scenario".into();
                problem.position = None;
            }
        };
        let mut revised = Self::read(file, &text, Source::Stored(stored), options, config);
        match &mut revised {
            Ok(Self { notices: problems, .. }) | Err(Problems(problems)) => {
                problems.iter_mut().for_each(without_position)
            }
        }
        revised
    }

    fn read(
        file: &str,
        text: &str,
        source: Source,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        let root = document::parse(file, text)?;
        let diagnostics = Diagnostics::new(file);
        let model = options.model.as_ref().map(|model| Node {
            value: Value::Text(model.as_str().into()),
            location: Location::Flag("--model".into()),
        });
        let model = model.as_ref().map(|node| diagnostics.root(node));
        let context =
            Context { source, own_file: None, model, options, config, cache: &Cache::default() };
        if experiment::is_experiment(&diagnostics.root(&root)) {
            if options.sealed {
                return Err(Problem::of(file, "is an experiment; `tourmeet run` runs those").into());
            }
            let (design, scenarios) =
                experiment::read(&diagnostics.root(&root), file, text, &context);
            let mut notices = diagnostics.finish()?;
            notices.extend(caveats(&scenarios, config));
            let scenarios = scenarios.into_iter().map(Arc::new).collect();
            return Ok(Self { scenarios, design: Some(design), notices });
        }
        let mut scenarios = load::scenarios(&diagnostics.root(&root), file.as_ref(), context);
        let mut notices = diagnostics.finish()?;
        if options.sealed && scenarios.len() != 1 {
            return Err(Problem::of(file, "holds several scenarios; keep one").into());
        }
        notices.extend(caveats(&scenarios, config));
        let listed = scenarios.len();
        if listed > 1 {
            let mut seen = DistinctSetups::default();
            scenarios.retain(|scenario| seen.insert(scenario.clone()));
        }
        if scenarios.len() < listed {
            notices.push(Problem::of(file, "identical scenarios run once; for more, use --repeat"));
        }
        Ok(Self { scenarios: scenarios.into_iter().map(Arc::new).collect(), design: None, notices })
    }
}
