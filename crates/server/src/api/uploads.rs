//! Catalogues and options from the user's own files, or from the web.

use std::collections::BTreeMap;
use std::path::PathBuf;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::TempDir;
use tourmeet_places::{FetchOptions, Import, ImportOptions, fetch};
use tourmeet_runner::{
    Catalogue, Currency, Place, Problem, Scenario, read_table, starter_for_options,
};
use utoipa::{IntoParams, ToSchema};

use crate::app::Shared;
use crate::failure::{Failure, Result};
use crate::page_words::without_flags;

/// A catalogue goes back to the server inside a scenario, which must fit in one request.
const MOST_PLACES: usize = 2_000;
const LONGEST_FILE_NAME: usize = 100;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct FileName {
    /// Its extension gives the format. Nothing is read from it.
    #[param(example = "places.csv")]
    name: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct City {
    /// The title of its page on Wikivoyage.
    city: String,
    /// Whether to add OpenStreetMap's places around its centre.
    #[serde(default)]
    osm: bool,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Places {
    /// The value for a scenario's `places`: a bundled city, or CSV text.
    places: String,
    names: Vec<String>,
    /// The commonest first.
    tags: Vec<String>,
    /// That of its prices, if it has any.
    currency: Option<String>,
    /// What was left out or assumed.
    notices: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Options {
    /// A decision among the sheet's rows, whose people are guesses.
    #[schema(value_type = Object)]
    scenario: Value,
    /// What was left out.
    notices: Vec<String>,
}

/// An uploaded file in a folder of its own, which is removed when this is dropped.
struct Upload {
    folder: TempDir,
    path: PathBuf,
}

impl Upload {
    fn save(name: &str, contents: &[u8]) -> Result<Self> {
        // Only the end is kept, for the extension, and nothing in it can lead out of the folder.
        let is_plain = |c: &char| c.is_alphanumeric() || " .-_".contains(*c);
        let plain: String = name.chars().filter(is_plain).collect();
        let end = &plain[plain.ceil_char_boundary(plain.len().saturating_sub(LONGEST_FILE_NAME))..];
        let end = end.trim_start_matches(['.', ' ']);
        if end.is_empty() {
            return Err(Failure::invalid("name", "must be the file's name, with its extension"));
        }
        let folder = TempDir::new().map_err(Failure::internal)?;
        let path = folder.path().join(end);
        std::fs::write(&path, contents).map_err(Failure::internal)?;
        Ok(Self { folder, path })
    }

    /// A message about the file, without the folder that it was put in.
    fn told(&self, message: impl ToString) -> String {
        let folder = format!("{}{}", self.folder.path().display(), std::path::MAIN_SEPARATOR);
        without_flags(&message.to_string().replace(&folder, "").replace(":1:1: ", ": "))
    }
}

fn new_import() -> Import {
    Import::new(ImportOptions { most: Some(MOST_PLACES), ..ImportOptions::default() })
}

impl Places {
    fn of(places: String, notices: Vec<String>) -> Result<Self> {
        let csv = Catalogue::bundled_csv(&places).unwrap_or(&places);
        let catalogue = Catalogue::from_csv(csv, Currency::USD)
            .map_err(|_| Failure::internal("the catalogue that was made cannot be read"))?;
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for tag in catalogue.places().iter().flat_map(|place| &place.tags) {
            *counts.entry(tag).or_default() += 1;
        }
        let mut tags: Vec<String> = counts.keys().map(|tag| (*tag).into()).collect();
        tags.sort_by_key(|tag| std::cmp::Reverse(counts[&**tag]));
        let names = catalogue.places().iter().map(|place: &Place| place.name.clone()).collect();
        let currency = catalogue.currencies().into_iter().next().map(|one| one.to_string());
        Ok(Self { places, names, tags, currency, notices })
    }
}

/// The names and tags of a bundled city
#[utoipa::path(get, path = "/api/places/{city}", params(("city" = String, Path, example = "lisbon")), responses((status = 200, body = Places)))]
pub(super) async fn bundled_places(Path(city): Path<String>) -> Result<Json<Places>> {
    Catalogue::bundled_csv(&city).ok_or_else(|| Failure::unknown("bundled city", &city))?;
    Places::of(city, Vec::new()).map(Json)
}

/// Make a catalogue from a file, as `tourmeet places import` does
#[utoipa::path(post, path = "/api/catalogues/import", params(FileName), request_body(content = String, content_type = "application/octet-stream"), responses((status = 200, body = Places)))]
pub(super) async fn import_places(
    app: Shared,
    Query(file): Query<FileName>,
    contents: Bytes,
) -> Result<Json<Places>> {
    let places = app.compute(move |_| {
        let upload = Upload::save(&file.name, &contents)?;
        let refuse = |problem: Problem| Failure::invalid("file", upload.told(problem));
        let mut import = new_import();
        import.add_file(&upload.path, &|_, _, _| {}).map_err(refuse)?;
        let made = import.finish(&|_, _, _| {}).map_err(refuse)?;
        Places::of(made.csv, made.notices.iter().map(|notice| upload.told(notice)).collect())
    });
    places.await.map(Json)
}

/// Make a catalogue from Wikivoyage and OpenStreetMap, as `tourmeet places fetch` does
#[utoipa::path(post, path = "/api/catalogues/fetch", responses((status = 200, body = Places)))]
pub(super) async fn fetch_places(app: Shared, Json(wanted): Json<City>) -> Result<Json<Places>> {
    if wanted.city.trim().is_empty() {
        return Err(Failure::invalid("city", "is empty; name one"));
    }
    let runtime = tokio::runtime::Handle::current();
    let places = app.compute(move |_| {
        let refuse = |problem: Problem| Failure::invalid("city", problem);
        let variables =
            |name: &str| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let options =
            FetchOptions { city: &wanted.city, with_osm: wanted.osm, variables: &variables };
        let mut import = new_import();
        runtime.block_on(fetch(&mut import, &options, &|_, _, _| {})).map_err(refuse)?;
        let made = import.finish(&|_, _, _| {}).map_err(refuse)?;
        Places::of(made.csv, made.notices.iter().map(|notice| without_flags(notice)).collect())
    });
    places.await.map(Json)
}

/// Make a decision from a spreadsheet, as `tourmeet init decision --from` does
#[utoipa::path(post, path = "/api/options/import", params(FileName), request_body(content = String, content_type = "application/octet-stream"), responses((status = 200, body = Options)))]
pub(super) async fn import_options(
    app: Shared,
    Query(file): Query<FileName>,
    contents: Bytes,
) -> Result<Json<Options>> {
    let options = app.compute(move |config| {
        let upload = Upload::save(&file.name, &contents)?;
        let refuse = |why: String| Failure::invalid("file", upload.told(why));
        let (csv, _) =
            read_table(&upload.path, None).map_err(|problem| refuse(problem.to_string()))?;
        // The sheet's text stands where its name would, since a request may name no file.
        let (text, notices) = starter_for_options(&upload.path, &format!("{csv}\n"))
            .map_err(|problems| refuse(problems.to_string()))?;
        let scenario = Scenario::import("decision.toml", &text, config)
            .map_err(|problems| refuse(problems.to_string()))?;
        Ok(Options {
            scenario,
            notices: notices.iter().map(|notice| upload.told(notice)).collect(),
        })
    });
    options.await.map(Json)
}
