use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tourmeet_runner::{STARTER_TOUR, prompt_templates};

use crate::args::{Common, Starter};
use crate::{Failure, terminal};

pub(crate) fn init(kind: Starter, output: Option<PathBuf>, common: &Common) -> Result<(), Failure> {
    let (usual, next) = match kind {
        Starter::Tour => ("tour.toml", "Edit it, then: tourmeet run "),
        Starter::Prompts => ("prompts", "Edit them, then run with: --set settings.prompts="),
    };
    let path = output.unwrap_or_else(|| usual.into());
    if !matches!(kind, Starter::Prompts) && path.extension().is_none_or(|end| end != "toml") {
        let why = "would hold TOML; give it a name that ends in .toml";
        return Err(Failure::Input(vec![format!("{}: {why}", path.display())]));
    }
    let written = match kind {
        Starter::Tour => create(&path, STARTER_TOUR),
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
