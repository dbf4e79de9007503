//! The scenarios of one file.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use tourmeet_itinerary::Itinerary;
use tourmeet_llm::Models;

use crate::document::{self, Node, Report, Spot, Value};
use crate::load::{self, Context};
use crate::{Problem, Problems, Scenario};

const DEMO: &str = include_str!("../scenarios/demo.toml");

/// Changes to a file as it is read.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The model of every seat that is not set to `agent = "rules"`; or `rules`, for all seats.
    pub model: Option<String>,
    /// Assignments like `settings.turn_rule=inviting`.
    pub set: Vec<String>,
}

/// The valid scenarios of one file.
#[derive(Debug)]
pub struct Study {
    pub(crate) scenarios: Vec<Arc<Scenario>>,
    notices: Vec<Problem>,
}

impl Study {
    /// With `models`, a missing model or key is a problem too. No request is made.
    pub fn load(
        path: &Path,
        options: &LoadOptions,
        models: Option<&Models>,
    ) -> Result<Self, Problems> {
        let (text, folder) = (document::read_text(path)?, path.parent().unwrap_or(Path::new("")));
        Self::read(&path.display().to_string(), &text, folder, options, models)
    }

    /// The bundled meeting.
    pub fn demo(options: &LoadOptions, models: &Models) -> Result<Self, Problems> {
        Self::read("demo.toml", DEMO, Path::new(""), options, Some(models))
    }

    pub fn scenarios(&self) -> &[Arc<Scenario>] {
        &self.scenarios
    }

    /// What is allowed in the file, but will not do what it seems to.
    pub fn notices(&self) -> &[Problem] {
        &self.notices
    }

    fn read(
        file: &str,
        text: &str,
        folder: &Path,
        options: &LoadOptions,
        models: Option<&Models>,
    ) -> Result<Self, Problems> {
        let (root, report) = (document::parse(file, text)?, Report::new(file));
        let model = options.model.as_ref().map(|model| Node {
            value: Value::Text(model.as_str().into()),
            spot: Spot::Flag("--model".into()),
        });
        let model = model.as_ref().map(|node| report.root(node));
        let catalogues = Default::default();
        let context = Context { folder, model, assignments: &options.set, models, catalogues };
        let mut scenarios = load::scenarios(&report.root(&root), &context);
        let mut notices = report.finish()?;
        let (listed, mut seen) = (scenarios.len(), BTreeSet::new());
        scenarios.retain(|scenario| seen.insert(scenario.setup_id()));
        if scenarios.len() < listed {
            notices.push(Problem::of(file, "identical scenarios run once; for more, use --repeat"));
        }
        Ok(Self { scenarios: scenarios.into_iter().map(Arc::new).collect(), notices })
    }
}

impl Scenario {
    /// Reads an itinerary file, with its times as stated. It is not checked here.
    pub fn load_itinerary(&self, path: &Path) -> Result<Itinerary, Problems> {
        let file = path.display().to_string();
        let (root, report) =
            (document::parse(&file, &document::read_text(path)?)?, Report::new(&file));
        let itinerary = load::itinerary::read(&report.root(&root), &self.constraints);
        report.finish().map(|_| itinerary)
    }
}
