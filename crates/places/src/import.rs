//! Makes one catalogue from any number of sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;
use tourmeet_core::{Currency, names};
use tourmeet_document::Problem;
use tourmeet_itinerary::{Catalogue, Column, Place, Point, make_names_distinct};

use crate::entry::Entry;
use crate::reading::read_entries;
use crate::source::Source;
use crate::{Progress, formats, merge, selection, writing};

/// How to read the sources, and which of their places to keep.
#[derive(Debug, Clone, Default)]
pub struct ImportOptions {
    /// The heading under which a column is found, where that cannot be told from the heading.
    pub columns: Vec<(Column, String)>,
    /// The currency of amounts that name none. Otherwise it is that of the place's country.
    pub currency: Option<Currency>,
    /// The point that `within_km` and `most` are measured from.
    pub near: Option<Point>,
    /// Keeps only the places that are known to be so close to `near`.
    pub within_km: Option<f64>,
    /// Keeps at most so many places.
    pub most: Option<usize>,
    /// Further lines of credit.
    pub credits: Vec<String>,
}

impl ImportOptions {
    pub(crate) fn is_within(&self, point: Point) -> bool {
        self.near.zip(self.within_km).is_none_or(|(near, km)| near.km_to(point) <= km)
    }
}

/// Counts of what is in a catalogue that was made.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    /// The places.
    pub places: usize,
    /// Those whose opening hours are known.
    pub with_hours: usize,
    /// Those whose price is known.
    pub with_price: usize,
    /// Those that have coordinates.
    pub with_location: usize,
    /// The cells that gave no value. Their text is in the `note` column.
    pub unreadable: usize,
    /// The rows that were joined to another for the same place.
    pub merged: usize,
}

/// A catalogue that was made.
#[derive(Debug)]
pub struct Imported {
    /// Its text.
    pub csv: String,
    /// What is in it.
    pub summary: Summary,
    /// What was left out, changed or assumed.
    pub notices: Vec<String>,
}

/// Collects sources, and then makes a catalogue of them.
#[derive(Default)]
pub struct Import {
    pub(crate) options: ImportOptions,
    /// Each source, with its name.
    sources: Vec<(String, Source)>,
    notices: Vec<String>,
}

impl Import {
    /// An import with no source yet.
    pub fn new(options: ImportOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// Reads a file, in the format that its name implies. Where files disagree about a place, the
    /// one that was added first is believed.
    pub fn add_file(&mut self, path: &Path, progress: Progress) -> Result<(), Problem> {
        let mut source = formats::read(path, &self.options, progress)?;
        if source.credits.is_empty() {
            source.credit(&format!(
                "From {}.",
                path.file_name().unwrap_or_default().to_string_lossy()
            ));
        }
        self.add(&path.display().to_string(), source);
        Ok(())
    }

    pub(crate) fn add(&mut self, name: &str, mut source: Source) {
        if source.not_places > 0 {
            source.notices.push(format!(
                "has {} that are routes or totals, left out",
                names::count(source.not_places, "row")
            ));
        }
        source.notices.dedup();
        self.notices.extend(source.notices.drain(..).map(|notice| format!("{name}: {notice}")));
        self.sources.push((name.into(), source));
    }

    /// Reads, merges and narrows the places, and writes the catalogue.
    pub fn finish(mut self, progress: Progress) -> Result<Imported, Problem> {
        let sources = names::list(self.sources.iter().map(|(name, _)| name));
        let sources = names::shorten(&sources, 200).into_owned();
        let has = |heading: &String| {
            self.sources.iter().any(|(_, source)| source.headings.contains(heading))
        };
        let is_missing = |(_, heading): &&(Column, String)| !has(&names::squash(heading));
        if let Some((column, heading)) = self.options.columns.iter().find(is_missing) {
            let why = format!("has no heading \"{heading}\"; correct --column {}", column.name());
            return Err(Problem::of(&sources, why));
        }
        let entries =
            read_entries(&self.sources, self.options.currency, &mut self.notices, progress);
        if entries.is_empty() {
            let causes = self
                .notices
                .iter()
                .filter_map(|notice| notice.strip_prefix(&format!("{sources}: ")));
            let cause = causes.into_iter().next().unwrap_or("has no place with a name");
            return Err(Problem::of(&sources, format!("{cause}; no catalogue is written")));
        }
        let count_before = entries.len();
        let mut entries = merge::merge(entries);
        let merged = count_before - entries.len();
        self.narrow(&mut entries).map_err(|why| Problem::of(&sources, why))?;
        self.make_names_distinct(&mut entries);
        let mut seen = BTreeSet::new();
        let credits = self
            .options
            .credits
            .iter()
            .chain(self.sources.iter().flat_map(|(_, source)| &source.credits))
            .filter(|credit| seen.insert(*credit));
        let csv = writing::catalogue_csv(&credits.cloned().collect::<Vec<_>>(), &entries);
        if csv.len() as u64 > tourmeet_document::LARGEST_FILE_MB << 20 {
            let limit = tourmeet_document::LARGEST_FILE_MB;
            return Err(Problem::of(
                &sources,
                format!("would make a catalogue of over {limit} MB; keep fewer places with --most"),
            ));
        }
        let count =
            |has: fn(&Place) -> bool| entries.iter().filter(|entry| has(&entry.place)).count();
        let summary = Summary {
            places: entries.len(),
            with_hours: count(|place| place.hours.is_some()),
            with_price: count(|place| place.price.is_some()),
            with_location: count(|place| place.location.is_some()),
            unreadable: entries.iter().map(|entry| entry.unread.len()).sum(),
            merged,
        };
        Ok(Imported { csv, summary, notices: self.notices })
    }

    fn narrow(&mut self, entries: &mut Vec<Entry>) -> Result<(), String> {
        let options = &self.options;
        if let Some((near, km)) = options.near.zip(options.within_km) {
            let points: Vec<Point> =
                entries.iter().filter_map(|entry| entry.place.location).collect();
            if points.len() < entries.len() {
                let count = names::count(entries.len() - points.len(), "place");
                self.notices.push(format!("--within leaves out {count} with no coordinates"));
            }
            entries
                .retain(|entry| entry.place.location.is_some_and(|point| options.is_within(point)));
            if entries.is_empty() {
                return Err(format!(
                    "has no place within {km} km of {},{}; write --near with the latitude first, or widen --within",
                    near.latitude, near.longitude
                ));
            }
        }
        let most = options.most.unwrap_or(usize::MAX).min(Catalogue::MOST_PLACES);
        if entries.len() > most && options.most != Some(most) {
            self.notices.push(format!(
                "a catalogue holds {most} places, so {} are left out; narrow it with --near and --within",
                entries.len() - most
            ));
        }
        if entries.len() > most {
            selection::keep_best(entries, most, options.near);
        }
        Ok(())
    }

    /// Renames namesakes, and drops any alias that would then mean two places.
    fn make_names_distinct(&mut self, entries: &mut [Entry]) {
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        for name in entries.iter().flat_map(|entry| entry.place.names()) {
            *uses.entry(names::squash(name)).or_default() += 1;
        }
        let mut places: Vec<Place> = entries.iter().map(|entry| entry.place.clone()).collect();
        places
            .iter_mut()
            .for_each(|place| place.aliases.retain(|alias| uses[&names::squash(alias)] == 1));
        let streets: Vec<String> = entries.iter().map(|entry| entry.address.clone()).collect();
        let renamed = make_names_distinct(&mut places, &streets);
        if renamed > 0 {
            self.notices.push(format!(
                "{renamed} places share a name, so each has its street or a number added"
            ));
        }
        entries.iter_mut().zip(places).for_each(|(entry, place)| entry.place = place);
    }
}
