//! Finds the currency of the country that a place is in.

use std::sync::LazyLock;

use country_boundaries::{BOUNDARIES_ODBL_60X30, CountryBoundaries, LatLon};
use tourmeet_core::Currency;
use tourmeet_itinerary::Point;

pub(crate) fn currency_at(point: Point) -> Option<Currency> {
    static COUNTRIES: LazyLock<Option<CountryBoundaries>> =
        LazyLock::new(|| CountryBoundaries::from_reader(BOUNDARIES_ODBL_60X30).ok());
    // The smallest region comes first, so Hong Kong is found before China.
    let regions = COUNTRIES.as_ref()?.ids(LatLon::new(point.latitude, point.longitude).ok()?);
    regions.into_iter().filter(|id| id.len() == 2).find_map(Currency::of_country)
}
