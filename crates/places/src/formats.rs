//! Picks the reader for a file by its name. Each reader makes a [`Source`].

pub(crate) mod json;
mod kml;
mod pbf;
mod table;
mod wiki_markup;
pub(crate) mod wikivoyage;

use std::path::Path;

use tourmeet_document::{Problem, read_archived_text, read_large_text, read_sheets};

use crate::Progress;
use crate::import::ImportOptions;
use crate::source::Source;

/// What is wrong in a file's text, and the line if it is known.
pub(crate) struct Fault(pub Option<usize>, pub String);

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self(None, message)
    }
}

impl Fault {
    /// A fault at a byte of `text`.
    fn at(text: &str, offset: usize, message: String) -> Self {
        let before = &text.as_bytes()[..offset.min(text.len())];
        Self(Some(1 + before.iter().filter(|byte| **byte == b'\n').count()), message)
    }

    pub(crate) fn in_file(self, name: impl ToString) -> Problem {
        let mut problem = Problem::of(name, self.1);
        problem.position = self.0.map(|line| (line, 1));
        problem
    }
}

pub(crate) fn read(
    path: &Path,
    options: &ImportOptions,
    progress: Progress,
) -> Result<Source, Problem> {
    let chosen = &options.columns;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let convert = |fix: &str| Err(format!("is in a format that is not read; {fix}").into());
    let source = match &*extension {
        "pbf" => pbf::read(path, options, progress).map_err(Fault::from),
        "xlsx" | "xlsm" => table::read_workbook(&read_sheets(path)?, chosen),
        "kmz" => kml::read(&read_archived_text(path, ".kml")?, chosen),
        "kml" => kml::read(&read_large_text(path)?, chosen),
        "json" | "geojson" => json::read(&read_large_text(path)?, chosen),
        "wiki" | "wikitext" | "mediawiki" => wikivoyage::read_alone(&read_large_text(path)?),
        "osm" | "bz2" => convert("convert it with `osmium cat FILE -o city.osm.pbf`"),
        "xls" | "ods" | "numbers" => convert("save it as xlsx or CSV"),
        "zip" | "tgz" | "gz" => convert("unpack it, and name the files in it"),
        "gpx" | "shp" | "gpkg" => convert("convert it to GeoJSON or KML"),
        _ => match read_large_text(path)? {
            text if extension == "txt" && text.contains("{{") => wikivoyage::read_alone(&text),
            text => table::read(&text, chosen),
        },
    };
    source.map_err(|fault| fault.in_file(path.display()))
}
