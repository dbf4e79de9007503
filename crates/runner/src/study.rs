//! The scenarios of one file.

use std::path::Path;
use std::sync::Arc;

use tourmeet_itinerary::{Arrivals, Itinerary};

use crate::document::{self, Node, Report, Spot, Value};
use crate::load::experiment::{self, Design};
use crate::load::{self, Cache, Context, Source};
use crate::study_size::DistinctSetups;
use crate::{Config, Problem, Problems, Scenario};

/// The bundled scenarios.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Example {
    Lisbon,
    Tokyo,
    FamilyTrip,
    Car,
    Flat,
    /// An experiment to start from.
    Experiment,
    /// The paper's four studies.
    ValidationStudy,
    ConflictStudy,
    SpeakingOrderStudy,
    GroupSizeStudy,
}

impl Example {
    /// Its file, in TOML.
    pub fn text(self) -> &'static str {
        match self {
            Self::Lisbon => include_str!("../scenarios/demo.toml"),
            Self::Tokyo => include_str!("../scenarios/starter.toml"),
            Self::FamilyTrip => include_str!("../scenarios/family_trip.toml"),
            Self::Car => include_str!("../scenarios/car.toml"),
            Self::Flat => include_str!("../scenarios/flat.toml"),
            Self::Experiment => include_str!("../experiments/starter.toml"),
            Self::ValidationStudy => include_str!("../experiments/validation.toml"),
            Self::ConflictStudy => include_str!("../experiments/conflict.toml"),
            Self::SpeakingOrderStudy => include_str!("../experiments/speaking_order.toml"),
            Self::GroupSizeStudy => include_str!("../experiments/group_size.toml"),
        }
    }
}

/// Changes to a file as it is read.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The model of every seat that is not set to `agent = "rules"`; or `rules`, for all seats.
    pub model: Option<String>,
    /// Assignments like `settings.turn_rule=inviting`.
    pub set: Vec<String>,
    /// The file is only being read, so a missing model or key is no problem.
    pub offline: bool,
    /// The participants whom people play, by name.
    pub humans: Vec<String>,
    /// The participants whom programs play through the [`Door`](crate::Door), by name.
    pub remotes: Vec<String>,
    /// The scenario comes from someone else, so it must be a single one, and name no file.
    pub sealed: bool,
}

/// The valid scenarios of one file.
#[derive(Debug)]
pub struct Study {
    pub(crate) scenarios: Vec<Arc<Scenario>>,
    pub(crate) design: Option<Design>,
    notices: Vec<Problem>,
}

impl Study {
    /// No request is made.
    pub fn load(path: &Path, options: &LoadOptions, config: &Config) -> Result<Self, Problems> {
        let (text, folder) = (document::read_text(path)?, path.parent().unwrap_or(Path::new("")));
        Self::read(&path.display().to_string(), &text, Source::Folder(folder), options, config)
    }

    pub fn example(
        example: Example,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        Self::read("demo.toml", example.text(), Source::Folder(Path::new("")), options, config)
            .map_err(Problems::placeless)
    }

    /// `name` gives the format by its extension. Paths are from the working directory.
    pub fn parse(
        name: &str,
        text: &str,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        Self::read(name, &document::tidy(text), Source::Folder(Path::new("")), options, config)
    }

    /// A stored scenario, with changes.
    pub(crate) fn revise(
        stored: &Scenario,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        let (file, text) = ("scenario.json", stored.to_file().to_string());
        // Nobody can open that file, so its places would only mislead.
        let placeless = |problem: &mut Problem| {
            if problem.source == file {
                (problem.source, problem.position) = ("the stored scenario".into(), None);
            }
        };
        let mut revised = Self::read(file, &text, Source::Stored(stored), options, config);
        match &mut revised {
            Ok(Self { notices: problems, .. }) | Err(Problems(problems)) => {
                problems.iter_mut().for_each(placeless)
            }
        }
        revised
    }

    /// If the file is an experiment: its name, and its number of conditions.
    #[doc(hidden)]
    pub fn experiment(&self) -> Option<(&str, usize)> {
        self.design.as_ref().map(|design| (&*design.name, design.conditions.len()))
    }

    /// An experiment's are those of every condition.
    pub fn scenarios(&self) -> &[Arc<Scenario>] {
        &self.scenarios
    }

    /// What is allowed in the file, but will not do what it seems to.
    pub fn notices(&self) -> &[Problem] {
        &self.notices
    }

    pub(crate) fn read(
        file: &str,
        text: &str,
        source: Source,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        let (root, report) = (document::parse(file, text)?, Report::new(file));
        let model = options.model.as_ref().map(|model| Node {
            value: Value::Text(model.as_str().into()),
            spot: Spot::Flag("--model".into()),
        });
        let model = model.as_ref().map(|node| report.root(node));
        let context = Context { source, model, options, config, cache: &Cache::default() };
        if experiment::is_experiment(&report.root(&root)) {
            if options.sealed {
                return Err(Problem::of(file, "is an experiment; `tourmeet run` runs those").into());
            }
            let (design, scenarios) = experiment::read(&report.root(&root), file, &context);
            let mut notices = report.finish()?;
            notices.extend(config.caveats(&scenarios));
            let scenarios = scenarios.into_iter().map(Arc::new).collect();
            return Ok(Self { scenarios, design: Some(design), notices });
        }
        let mut scenarios = load::scenarios(&report.root(&root), &context);
        let mut notices = report.finish()?;
        if options.sealed && scenarios.len() != 1 {
            return Err(Problem::of(file, "holds several scenarios; keep one").into());
        }
        notices.extend(config.caveats(&scenarios));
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

impl Scenario {
    /// Reads an itinerary file, with its times as stated. It is not checked here.
    pub fn load_itinerary(&self, path: &Path) -> Result<Itinerary, Problems> {
        let file = path.display().to_string();
        let (root, report) =
            (document::parse(&file, &document::read_text(path)?)?, Report::new(&file));
        let reading = load::itinerary::Reading { arrivals: Arrivals::Stated, fills_in: false };
        let itinerary = load::itinerary::read(&report.root(&root), &self.constraints, reading);
        report.finish().map(|_| itinerary)
    }
}
