//! `places`: makes catalogues and journey times.

use std::path::{Path, PathBuf};

use serde_json::json;
use tourmeet_places::{FetchOptions, Import, Imported, Router, fetch};
use tourmeet_runner::{Catalogue, Problem, names, read_catalogue};

use crate::args::{Common, PlacesCommand};
use crate::output::Output;
use crate::progress::Bar;
use crate::{Failure, terminal};

pub(crate) async fn places(command: PlacesCommand, common: &Common) -> Result<(), Failure> {
    match command {
        PlacesCommand::Import { files, column, flags } => {
            let output = csv_output(&flags.output, &files)?;
            let mut import = Import::new(flags.options(column));
            for file in &files {
                let bar = Bar::new(&file.file_name().unwrap_or_default().to_string_lossy());
                import
                    .add_file(file, &|what, done, all| bar.show(what, done, all))
                    .map_err(bad_input)?;
            }
            save(import, output, &flags.output, common)
        }
        PlacesCommand::Fetch { city, osm, flags } => {
            let output = csv_output(&flags.output, &[])?;
            let mut import = Import::new(flags.options(Vec::new()));
            let options = FetchOptions { city: &city, with_osm: osm, variables: &variable };
            let bar = Bar::new(&city);
            fetch(&mut import, &options, &|what, done, all| bar.show(what, done, all))
                .await
                .map_err(bad_input)?;
            drop(bar);
            save(import, output, &flags.output, common)
        }
        PlacesCommand::Export { name, output } => export(&name, output.as_deref()),
        PlacesCommand::Travel { catalogue, osrm, profile, output } => {
            let router = Router::new(&osrm, &profile, &variable).map_err(bad_input)?;
            travel(&router, catalogue, &output, common).await
        }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn bad_input(problem: Problem) -> Failure {
    Failure::Input(vec![problem.to_string()])
}

fn csv_output<'a>(path: &'a Path, sources: &[PathBuf]) -> Result<Output<'a>, Failure> {
    let other_formats = ["xlsx", "json", "geojson", "kml", "kmz", "pbf", "toml", "wiki"];
    if path
        .extension()
        .is_some_and(|end| other_formats.iter().any(|other| end.eq_ignore_ascii_case(other)))
    {
        return Err(bad_input(Problem::of(
            path.display(),
            "would hold CSV; give it a name that ends in .csv",
        )));
    }
    Output::to(Some(path), &sources.iter().map(PathBuf::as_path).collect::<Vec<_>>())
}

fn save(import: Import, output: Output, path: &Path, common: &Common) -> Result<(), Failure> {
    let bar = Bar::new(&path.display().to_string());
    let finished = import.finish(&|what, done, all| bar.show(what, done, all));
    drop(bar);
    let Imported { csv, summary, notices } = finished.map_err(bad_input)?;
    output.write(csv.trim_end())?;
    notices.iter().for_each(|notice| terminal::tell("note", notice));
    if common.json {
        terminal::print(&json!(summary).to_string());
        return Ok(());
    }
    let shown = terminal::inert(&path.display().to_string());
    terminal::print(&format!(
        "Wrote {} to {shown}: {} with coordinates, {} with hours and {} with a price.",
        names::count(summary.places, "place"),
        summary.with_location,
        summary.with_hours,
        summary.with_price
    ));
    if summary.merged > 0 {
        terminal::print(&format!(
            "Merged {} into others for the same place.",
            names::count(summary.merged, "row")
        ));
    }
    if summary.unreadable > 0 {
        let count = names::count(summary.unreadable, "cell");
        terminal::print(&format!(
            "Left {count} unknown that could not be read; their text is in the `note` column."
        ));
    }
    terminal::print(&format!(
        "Next: tourmeet init --places {}",
        shlex::try_quote(&shown).unwrap_or_default()
    ));
    Ok(())
}

fn export(name: &str, path: Option<&Path>) -> Result<(), Failure> {
    let known = Catalogue::bundled_names();
    let chosen = names::choose(name, &known, "a bundled catalogue")
        .map_err(|error| Failure::Input(vec![error.0]))?;
    let output = path.map_or_else(|| Output::to(None, &[]), |path| csv_output(path, &[]))?;
    output.write(Catalogue::bundled_csv(known[chosen]).unwrap_or_default().trim_end())
}

async fn travel(
    router: &Router,
    file: PathBuf,
    path: &Path,
    common: &Common,
) -> Result<(), Failure> {
    let catalogue = read_catalogue(&file)?;
    let name = file.display().to_string();
    let output = csv_output(path, &[file])?;
    let bar = Bar::new(&name);
    let matrix = router
        .matrix(&catalogue, &name, &|what, done, all| bar.show(what, done, all))
        .await
        .map_err(bad_input)?;
    drop(bar);
    output.write(matrix.csv.trim_end_matches('\n'))?;
    matrix.notices.iter().for_each(|notice| terminal::tell("note", notice));
    terminal::print(&if common.json {
        json!({"places": matrix.places, "unknown": matrix.unknown}).to_string()
    } else {
        terminal::inert(&format!(
            "Wrote the times between {} places to {}, of which {} are unknown. Name it in a scenario as `travel_times`.",
            matrix.places,
            path.display(),
            matrix.unknown
        ))
    });
    Ok(())
}
