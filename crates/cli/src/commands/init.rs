use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tourmeet_runner::{Config, Example, prompt_templates};

use crate::args::{Common, Starter};
use crate::{Failure, terminal};

const RUN_IT: &str = "Edit it, then: tourmeet run ";

pub(crate) fn init(kind: Starter, output: Option<PathBuf>, common: &Common) -> Result<(), Failure> {
    let (usual, next): (PathBuf, _) = match kind {
        Starter::Tour => ("tour.toml".into(), RUN_IT),
        Starter::Decision => ("decision.toml".into(), RUN_IT),
        Starter::Car => ("car.toml".into(), RUN_IT),
        Starter::Flat => ("flat.toml".into(), RUN_IT),
        Starter::Prompts => ("prompts".into(), "Edit them, then run with: --set settings.prompts="),
        Starter::Config => {
            let path =
                common.config.clone().or_else(Config::usual_path).unwrap_or("config.toml".into());
            (path, "Edit it, then: tourmeet doctor --config ")
        }
    };
    let path = output.unwrap_or(usual);
    if !matches!(kind, Starter::Prompts) && path.extension().is_none_or(|end| end != "toml") {
        let why = "would hold TOML; give it a name that ends in .toml";
        return Err(Failure::Input(vec![format!("{}: {why}", path.display())]));
    }
    let written = match kind {
        Starter::Tour => create(&path, Example::Tokyo.text()),
        Starter::Decision => create(&path, Example::FamilyTrip.text()),
        Starter::Car => create(&path, Example::Car.text()),
        Starter::Flat => create(&path, Example::Flat.text()),
        Starter::Config => (path.parent().map_or(Ok(()), std::fs::create_dir_all))
            .and_then(|()| create(&path, &Config::starter())),
        Starter::Prompts => std::fs::create_dir(&path).and_then(|()| {
            prompt_templates().iter().try_for_each(|(name, text)| create(&path.join(name), text))
        }),
    };
    let shown = path.display().to_string();
    written.map_err(|error| {
        let why = match error.kind() {
            ErrorKind::AlreadyExists => "exists already, and is left as it is".into(),
            _ => format!("cannot be written ({error})"),
        };
        Failure::Input(vec![format!("{shown}: {why}; name another with --output")])
    })?;
    let said = format!("Wrote {shown}. {next}{shown}");
    terminal::print(&if common.json {
        serde_json::json!({"path": shown}).to_string()
    } else {
        said
    });
    Ok(())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    File::create_new(path)?.write_all(text.as_bytes())
}
