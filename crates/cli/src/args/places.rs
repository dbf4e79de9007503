//! The flags of `places`.

use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};
use tourmeet_places::{Column, ImportOptions, Point, Router};
use tourmeet_runner::Currency;

#[derive(Subcommand)]
pub(crate) enum PlacesCommand {
    /// Make a catalogue from maps, guidebook pages and spreadsheets
    Import {
        /// .osm.pbf, Overpass JSON or CSV, GeoJSON, KML, KMZ, Wikivoyage's .wiki, CSV or xlsx; the first is believed over the others
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Read a column from this heading, as in name=Title or price="Entry fee"; may be given many times
        #[arg(long, value_name = "COLUMN=HEADING", value_parser = column)]
        column: Vec<(Column, String)>,
        #[command(flatten)]
        flags: CatalogueFlags,
    },
    /// Make a catalogue from a city's pages on Wikivoyage
    Fetch {
        /// The title of its page, such as Helsinki or "New York City"
        city: String,
        /// Add OpenStreetMap's places, from Overpass, within 5 km of the centre or as --near and --within say
        #[arg(long)]
        osm: bool,
        #[command(flatten)]
        flags: CatalogueFlags,
    },
    /// Write a bundled catalogue
    Export {
        /// lisbon, new_york or tokyo
        name: String,
        /// Where to write it [default: standard output]
        #[arg(long, short, value_name = "CSV")]
        output: Option<PathBuf>,
    },
    /// Ask an OSRM server for the journey times between a catalogue's places
    Travel {
        /// A catalogue's file, or the name of a bundled one
        #[arg(value_name = "CSV")]
        catalogue: PathBuf,
        /// The server's address, such as http://localhost:5000
        #[arg(long, value_name = "URL")]
        osrm: String,
        /// The profile that the server's map was prepared with
        #[arg(long, default_value = "foot", value_parser = Router::PROFILES, ignore_case = true)]
        profile: String,
        /// Where to write the matrix, which a scenario names as `travel_times`
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct CatalogueFlags {
    /// Where to write the catalogue
    #[arg(long, short, value_name = "CSV")]
    pub output: PathBuf,
    /// The point that --within and --most measure from
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
    near: Option<Point>,
    /// Keep only the places so close to --near
    #[arg(long, value_name = "KM", requires = "near", value_parser = kilometres)]
    within: Option<f64>,
    /// Keep so many places: the nearest to --near, or else those that most is known of
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    most: Option<u32>,
    /// The currency of amounts that name none [default: that of the place's country]
    #[arg(long, value_name = "CODE")]
    currency: Option<Currency>,
    /// A line of credit or licence, for every plan that uses the catalogue; may be given many times
    #[arg(long, value_name = "TEXT")]
    credit: Vec<String>,
}

impl CatalogueFlags {
    pub(crate) fn options(&self, columns: Vec<(Column, String)>) -> ImportOptions {
        ImportOptions {
            columns,
            currency: self.currency,
            near: self.near,
            within_km: self.within,
            most: self.most.map(|most| most as usize),
            credits: self.credit.clone(),
        }
    }
}

fn column(typed: &str) -> Result<(Column, String), String> {
    let (column, heading) = typed.split_once('=').ok_or("write it like name=Title")?;
    Ok((column.parse::<Column>().map_err(|error| error.0)?, heading.into()))
}

fn kilometres(typed: &str) -> Result<f64, String> {
    let km = typed.trim().trim_end_matches("km").trim().parse().ok();
    km.filter(|km: &f64| *km > 0.0 && km.is_finite())
        .ok_or("write a number of kilometres, such as 2.5".into())
}
