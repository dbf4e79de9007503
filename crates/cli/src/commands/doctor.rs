//! `doctor`: tries each endpoint and model.

use std::path::Path;

use console::style;
use tourmeet_runner::{Config, LoadOptions, Study};

use crate::Failure;
use crate::args::Common;
use crate::terminal::{self, inert};

pub(crate) async fn doctor(
    file: Option<&Path>,
    models: &[String],
    config: &Config,
    common: &Common,
) -> Result<(), Failure> {
    let mut options = LoadOptions::default();
    options.offline = true;
    options.model = models.first().cloned();
    let study = file.map(|file| Study::load(file, &options, config)).transpose()?;
    if let Some(path) = config.path() {
        terminal::tell("config", &path.display().to_string());
    }
    let mut tried = 0;
    let mut failed = 0;
    let report = |checkup: tourmeet_runner::Checkup| {
        tried += 1;
        failed += u32::from(!checkup.ok);
        let mark = if checkup.ok { style("ok    ").green() } else { style("failed").red() };
        terminal::print(&if common.json {
            serde_json::json!(checkup).to_string()
        } else {
            format!("{mark}  {}: {}", inert(&checkup.name), inert(&checkup.detail))
        });
    };
    tourmeet_runner::doctor(config, models, study.as_ref(), report).await;
    if tried == 0 {
        let how = "name one, as in `tourmeet doctor --model ollama/qwen3:8b`";
        let note = match file {
            Some(file) => {
                format!("{} names no model, so there is nothing to try; {how}", file.display())
            }
            None => format!(
                "no model is set up; {how}, or set a provider's key. Rule-based meetings need none"
            ),
        };
        terminal::tell("note", &note);
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Outcome(Vec::new())) }
}
