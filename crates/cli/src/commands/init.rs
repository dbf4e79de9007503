//! `init`: writes a file or a folder to start from.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tourmeet_runner::{
    Config, Example, WholeFile, prompt_templates, starter_for_options, starter_for_places,
};

use crate::args::{Common, Starter};
use crate::{Failure, terminal};

/// The bundled file for a starter, with the stem of the name that it is written under.
fn example(kind: Starter) -> Option<(&'static str, Example)> {
    Some(match kind {
        Starter::Tour => ("tour", Example::Tokyo),
        Starter::Trip => ("trip", Example::Trip),
        Starter::Decision => ("decision", Example::FamilyTrip),
        Starter::Car => ("car", Example::Car),
        Starter::Flat => ("flat", Example::Flat),
        Starter::Experiment => ("experiment", Example::Experiment),
        Starter::ValidationStudy => ("validation", Example::ValidationStudy),
        Starter::ConflictStudy => ("conflict", Example::ConflictStudy),
        Starter::SpeakingOrderStudy => ("speaking-order", Example::SpeakingOrderStudy),
        Starter::GroupSizeStudy => ("group-size", Example::GroupSizeStudy),
        Starter::MinorityStudy => ("minority", Example::MinorityStudy),
        Starter::RecommenderStudy => ("recommender", Example::RecommenderStudy),
        Starter::Prompts | Starter::Config => return None,
    })
}

pub(crate) fn init(
    kind: Starter,
    output: Option<PathBuf>,
    places: Option<&Path>,
    sheet: Option<&Path>,
    common: &Common,
) -> Result<(), Failure> {
    if sheet.is_some() && !matches!(kind, Starter::Decision) {
        return Err(Failure::Input(vec!["--from: goes only with `init decision`".into()]));
    }
    if places.is_some() && !matches!(kind, Starter::Tour) {
        return Err(Failure::Input(vec!["--places: goes only with `init tour`".into()]));
    }
    let (default_path, next): (PathBuf, _) = match example(kind) {
        Some((name, _)) => (format!("{name}.toml").into(), "Edit it, then: tourmeet run "),
        None if matches!(kind, Starter::Prompts) => {
            ("prompts".into(), "Edit them, then run with: --set settings.prompts=")
        }
        None => {
            let path =
                common.config.clone().or_else(Config::usual_path).unwrap_or("config.toml".into());
            (path, "Edit it, then: tourmeet doctor --config ")
        }
    };
    let path = output.unwrap_or(default_path);
    if !matches!(kind, Starter::Prompts) && path.extension().is_none_or(|end| end != "toml") {
        let why = "would hold TOML; give it a name that ends in .toml";
        return Err(Failure::Input(vec![format!("{}: {why}", path.display())]));
    }
    let own = places
        .map(|places| tour_of(places, &path))
        .or_else(|| Some(decision_of(sheet?, &path)))
        .transpose()?;
    let written = match example(kind) {
        Some((_, example)) => create(&path, own.as_deref().unwrap_or(example.text())),
        None if matches!(kind, Starter::Prompts) => create_prompts(&path),
        None => (path.parent().map_or(Ok(()), std::fs::create_dir_all))
            .and_then(|()| create(&path, &Config::starter())),
    };
    let shown = path.display().to_string();
    written.map_err(|error| {
        let why = if error.kind() == ErrorKind::AlreadyExists {
            "exists already, and is left as it is".into()
        } else {
            format!("cannot be written ({error})")
        };
        Failure::Input(vec![format!("{shown}: {why}; name another with --output")])
    })?;
    let said = terminal::inert(&format!("Wrote {shown}. {next}{shown}"));
    terminal::print(&if common.json {
        serde_json::json!({"path": shown}).to_string()
    } else {
        said
    });
    Ok(())
}

/// A scenario for next Saturday at the places of a catalogue.
fn tour_of(places: &Path, scenario: &Path) -> Result<String, Failure> {
    let today = jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date();
    let date = today.nth_weekday(1, jiff::civil::Weekday::Saturday).unwrap_or(today);
    Ok(starter_for_places(places, &as_named_in(scenario, places), date)?)
}

fn decision_of(sheet: &Path, scenario: &Path) -> Result<String, Failure> {
    let (text, notices) = starter_for_options(sheet, &as_named_in(scenario, sheet))?;
    super::tell_notices(&notices);
    Ok(text)
}

/// The way to a file from the folder of a scenario, which is how the scenario must name it.
pub(super) fn as_named_in(scenario: &Path, file: &Path) -> String {
    let folder =
        scenario.parent().filter(|folder| folder != &Path::new("")).unwrap_or(Path::new("."));
    let relative = || pathdiff::diff_paths(file.canonicalize().ok()?, folder.canonicalize().ok()?);
    relative().unwrap_or(file.into()).to_string_lossy().into()
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    WholeFile::write_new(path, text.as_bytes())
}

fn create_prompts(folder: &Path) -> io::Result<()> {
    std::fs::create_dir(folder)?;
    let written =
        prompt_templates().iter().try_for_each(|(name, text)| create(&folder.join(name), text));
    // Half a folder would stand in the way of the next try.
    written.inspect_err(|_| drop(std::fs::remove_dir_all(folder)))
}
