//! Reads the CSV files that a tour names: its catalogue, and its travel times.

use std::path::Path;
use std::sync::Arc;

use tourmeet_core::{Currency, names};
use tourmeet_document::{Field, Problem, Problems, read_large_text, read_text};
use tourmeet_itinerary::{Catalogue, CatalogueProblem, Constraints, TravelTimes};

use super::Context;
use super::cache::catalogue_address;

const IMPORT_HINT: &str =
    " (`tourmeet places import` makes a catalogue of whatever it can read in a file)";

pub(super) fn catalogue(
    field: &Field,
    home: Currency,
    context: &Context,
) -> Option<Arc<Catalogue>> {
    let typed = field.text()?;
    let mut cache = context.cache.catalogues.borrow_mut();
    let entry = cache.entry((context.path(field, typed).unwrap_or(typed.into()), home));
    entry.or_insert_with(|| named_catalogue(field, typed, home, context).map(Arc::new)).clone()
}

fn named_catalogue(
    field: &Field,
    typed: &str,
    home: Currency,
    context: &Context,
) -> Option<Catalogue> {
    let is_inline = typed.contains('\n');
    let path = context.path(field, typed).filter(|_| !is_inline);
    let csv = match (Catalogue::bundled_csv(typed), &path) {
        (Some(csv), _) => csv.to_owned(),
        _ if is_inline => typed.to_owned(),
        (_, Some(path)) if path.is_file() && needs_import(path) => {
            field.fault(import_advice(path));
            return None;
        }
        (_, Some(path)) if path.is_file() => {
            read_text(path).map_err(|problem| field.diagnostics.add(problem)).ok()?
        }
        (_, path) => {
            let fix = names::suggest(typed, &Catalogue::bundled_names());
            field.fault(match path {
                Some(path) => format!("\"{}\" is neither a CSV file nor a bundled city; {fix}", path.display()),
                None => format!(
                    "is no bundled city, and no file is read from here; paste in its CSV text, or {fix}"
                ),
            });
            return None;
        }
    };
    let refuse = |problems| report(field, path.as_deref(), with_import_hint(problems));
    let catalogue = Catalogue::from_csv(&csv, home).map_err(refuse).ok()?;
    catalogue.notices.iter().for_each(|notice| field.notice(notice));
    Some(catalogue)
}

/// Reads the catalogue at a path, or the bundled one of that name, apart from any scenario. A bare
/// amount is in US dollars, as it is in a scenario that names no currency.
pub fn read_catalogue(path: &Path) -> Result<Catalogue, Problems> {
    let csv = match Catalogue::bundled_csv(&path.to_string_lossy()) {
        Some(csv) => csv.into(),
        None if needs_import(path) => {
            return Err(Problem::of(path.display(), import_advice(path)).into());
        }
        None => read_text(path)?,
    };
    let in_file = |problems| Problems(in_file(path, with_import_hint(problems)).take(20).collect());
    Catalogue::from_csv(&csv, Currency::USD).map_err(in_file)
}

fn import_advice(path: &Path) -> String {
    format!(
        "is not a CSV file; make a catalogue of it with `tourmeet places import {} --output places.csv`",
        path.display()
    )
}

/// Whether a file's name shows that it is in a format which only `places import` reads.
fn needs_import(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ["pbf", "geojson", "json", "kml", "kmz", "wiki", "xlsx"].contains(&&*extension)
}

pub(super) fn travel_times(
    field: &Field,
    constraints: &Constraints,
    context: &Context,
) -> Option<Arc<TravelTimes>> {
    let typed = field.text()?;
    // A catalogue that could not be read has its fault already.
    let catalogue = constraints.places.as_ref()?;
    let path = if typed.contains('\n') { None } else { Some(context.file(field)?) };
    let key = (path.clone().unwrap_or(typed.into()), catalogue_address(constraints));
    context.cache.travel_times.get_or(key, || {
        let csv = path.as_deref().map_or(Ok(typed.to_owned()), read_large_text);
        let csv = csv.map_err(|problem| field.diagnostics.add(problem)).ok()?;
        let read = TravelTimes::from_csv(&csv, catalogue);
        let (times, skipped) =
            read.map_err(|problems| report(field, path.as_deref(), problems)).ok()?;
        if let Some(first) = skipped.first() {
            let count = names::count(skipped.len(), "name");
            let first = names::shorten(first, 60);
            field.notice(format!(
                "skips {count} that the catalogue lacks, starting with \"{first}\""
            ));
        }
        let uncovered = catalogue.places().len() - times.place_count();
        if uncovered > 0 {
            let count = names::count(uncovered, "place");
            field.notice(format!(
                "has no times for {count}, whose journeys are estimated from distances"
            ));
        }
        Some(Arc::new(times))
    })
}

/// Reports the faults of a CSV file, or of CSV text that stands in `field` if there is no `path`.
fn report(field: &Field, path: Option<&Path>, problems: Vec<CatalogueProblem>) {
    match path {
        Some(path) => in_file(path, problems).for_each(|problem| field.diagnostics.add(problem)),
        None => {
            for CatalogueProblem { line, column, message } in problems {
                field.fault(format!("line {line}: {column} {message}"));
            }
        }
    }
}

fn in_file(path: &Path, problems: Vec<CatalogueProblem>) -> impl Iterator<Item = Problem> {
    problems.into_iter().map(|CatalogueProblem { line, column, message }| {
        let mut problem = Problem::of(path.display(), message);
        problem.position = Some((line, 1));
        problem.key = column;
        problem
    })
}

/// Points to the lenient reader, once, after the first of a catalogue's faults.
fn with_import_hint(mut problems: Vec<CatalogueProblem>) -> Vec<CatalogueProblem> {
    problems.iter_mut().take(1).for_each(|first| first.message += IMPORT_HINT);
    problems
}
