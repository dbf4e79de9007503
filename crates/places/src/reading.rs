//! Reads the rows of all the sources as entries, each in the currency of its country.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use country_boundaries::{BOUNDARIES_ODBL_60X30, CountryBoundaries, LatLon};
use tourmeet_core::{Currency, names};
use tourmeet_itinerary::{Column, Point, Row};

use crate::Progress;
use crate::entry::Entry;
use crate::source::Source;

/// `chosen` is the user's currency for amounts that name none. Without it, a place with no position
/// is taken to be in the country of the first place that has one.
pub(crate) fn read_entries(
    sources: &[(String, Source)],
    chosen: Option<Currency>,
    notices: &mut Vec<String>,
    progress: Progress,
) -> Vec<Entry> {
    let total = sources.iter().map(|(_, source)| source.rows.len() as u64).sum();
    let rows = sources
        .iter()
        .enumerate()
        .flat_map(|(index, (_, source))| source.rows.iter().map(move |row| (index, row)));
    let mut read: Vec<(&Row, Entry)> = Vec::new();
    for (done, (source, row)) in (0..).zip(rows) {
        progress("reading hours and prices", done, total);
        read.extend(
            Entry::new(row, chosen.unwrap_or(Currency::NONE), source).map(|entry| (row, entry)),
        );
    }
    let centres = sources.iter().filter_map(|(_, source)| source.centre);
    let local = centres
        .chain(read.iter().filter_map(|(_, entry)| entry.place.location))
        .find_map(currency_at);
    let mut bare_prices: BTreeMap<Currency, usize> = BTreeMap::new();
    let has_amount =
        |row: &Row| !row.cell(Column::Price).is_empty() || !row.cell(Column::Fare).is_empty();
    for (row, entry) in read.iter_mut().filter(|(row, _)| chosen.is_none() && has_amount(row)) {
        let currency = entry.place.location.map_or(local, currency_at);
        if entry
            .place
            .price
            .is_some_and(|price| price.currency == Currency::NONE && !price.is_zero())
        {
            *bare_prices.entry(currency.unwrap_or(Currency::NONE)).or_default() += 1;
        }
        // A sign such as $ or kr is also read by the country.
        if let Some(again) = currency.and_then(|currency| Entry::new(row, currency, entry.source)) {
            *entry = again;
        }
    }
    for (index, (name, source)) in sources.iter().enumerate() {
        match read.iter().filter(|(_, entry)| entry.source == index).count() {
            0 => notices.push(format!("{name}: has no place with a name")),
            named if named == source.rows.len() => {}
            named => notices.push(format!(
                "{name}: has {} with no name, left out",
                names::count(source.rows.len() - named, "row")
            )),
        }
    }
    notices.extend(
        bare_prices.into_iter().map(|(currency, count)| bare_price_notice(currency, count)),
    );
    read.into_iter().map(|(_, entry)| entry).collect()
}

fn currency_at(point: Point) -> Option<Currency> {
    static COUNTRIES: LazyLock<Option<CountryBoundaries>> =
        LazyLock::new(|| CountryBoundaries::from_reader(BOUNDARIES_ODBL_60X30).ok());
    // The smallest region comes first, so Hong Kong is found before China.
    let regions = COUNTRIES.as_ref()?.ids(LatLon::new(point.latitude, point.longitude).ok()?);
    regions.into_iter().filter(|id| id.len() == 2).find_map(Currency::of_country)
}

fn bare_price_notice(currency: Currency, count: usize) -> String {
    let reading = match currency {
        Currency::NONE => "that of the scenario that uses the catalogue".into(),
        currency => format!("{currency}, which is that of the country"),
    };
    format!(
        "the currency of {} is not given, and is taken to be {reading}; if that is wrong, give --currency",
        names::count(count, "price")
    )
}
