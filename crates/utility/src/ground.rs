//! The facts of one day in one city, in the form that utilities and planning need.

use std::sync::{Arc, OnceLock};

use tourmeet_core::{Currency, Minutes, Money, Time, names};
use tourmeet_itinerary::{Catalogue, Constraints, Itinerary, Leg, Place, Weekdays};

const USUAL_DAY: Minutes = Minutes(9 * 60);
/// A visit and the journey to it.
const USUAL_STOP: u32 = 105;
/// For a larger catalogue, a table of every journey would cost more than it saves.
const MOST_TABULATED: usize = 100;

/// What is the same for everyone in a meeting.
#[derive(Debug)]
pub struct CatalogueIndex {
    pub constraints: Arc<Constraints>,
    pub catalogue: Arc<Catalogue>,
    /// One for each place in the catalogue.
    pub sites: Vec<Site>,
    pub start: Time,
    pub end: Time,
    /// The cost at which a day has no cheapness left.
    pub dear: f64,
    legs: OnceLock<Vec<Leg>>,
}

#[derive(Debug)]
pub struct Site {
    /// The first place of the same kind.
    pub kind: usize,
    pub is_meal: bool,
    pub stay: Minutes,
    pub open: Vec<(Time, Time)>,
    /// The same for each weekday, if the tour has no date and the place has hours.
    pub open_by_weekday: Option<Vec<(Weekdays, Time, Time)>>,
    /// In the home currency; none if it has no exchange rate.
    pub price: Option<f64>,
    pub fare: Option<f64>,
}

/// A stop, as far as utilities care.
#[derive(Debug, Clone, Copy)]
pub struct Visit {
    /// Its position in the catalogue.
    pub place: Option<usize>,
    pub start: Time,
    pub stay: Minutes,
    pub travel: Minutes,
    /// With the fare.
    pub cost: f64,
}

impl CatalogueIndex {
    pub fn new(constraints: Arc<Constraints>) -> Self {
        let catalogue = constraints.places.clone().unwrap_or_default();
        let places = catalogue.places();
        let home = constraints.home_currency();
        let site = |(index, place): (usize, &Place)| {
            let same_kind = |other: &Place| other.tags.first() == place.tags.first();
            let kind = places.iter().position(same_kind).filter(|_| !place.tags.is_empty());
            let always = || vec![(Time(0), Time(2 * Time::DAY.0))];
            let in_home =
                |money: Option<Money>| money.map_or(Some(0.0), |m| worth(m, &constraints, home));
            Site {
                kind: kind.unwrap_or(index),
                is_meal: place.tags.iter().any(|tag| tag == "meal"),
                stay: place.usual_stay(),
                open: place
                    .hours
                    .as_ref()
                    .map_or_else(always, |h| h.spans(constraints.travel_date)),
                open_by_weekday: (place.hours.as_ref())
                    .filter(|_| constraints.travel_date.is_none())
                    .map(|hours| hours.spans_by_weekday()),
                price: in_home(place.price),
                fare: in_home(place.fare),
            }
        };
        let sites: Vec<Site> = places.iter().enumerate().map(site).collect();
        let start = constraints.day_start();
        let end = constraints.window_end().unwrap_or(start + USUAL_DAY);
        let mean_price =
            sites.iter().filter_map(|s| s.price).sum::<f64>() / sites.len().max(1) as f64;
        let mut ground =
            Self { constraints, catalogue, sites, start, end, dear: 0.0, legs: OnceLock::new() };
        let lavish = 2.0 * mean_price * ground.usual_stops() as f64;
        ground.dear = ground.constraints.budget.map_or(lavish, Money::approximate).max(0.01);
        ground
    }

    pub fn place(&self, index: usize) -> &Place {
        &self.catalogue.places()[index]
    }

    #[inline]
    pub fn leg(&self, from: usize, to: usize) -> Leg {
        let known = self.legs.get().and_then(|legs| legs.get(from * self.sites.len() + to));
        known.copied().unwrap_or_else(|| self.work_out_leg(from, to))
    }

    #[cold]
    fn work_out_leg(&self, from: usize, to: usize) -> Leg {
        let between = |from, to| Leg::between(self.place(from).location, self.place(to).location);
        let count = self.sites.len();
        if count <= MOST_TABULATED {
            self.legs.get_or_init(|| {
                (0..count * count).map(|at| between(at / count, at % count)).collect()
            });
        }
        between(from, to)
    }

    pub fn day_length(&self) -> f64 {
        f64::from(self.end.since(self.start).0.max(1))
    }

    /// How many stops fill the day.
    pub(crate) fn usual_stops(&self) -> usize {
        (self.end.since(self.start).0 / USUAL_STOP).max(1) as usize
    }

    /// Whether `name` is this place, or one of its tags.
    pub fn is_named(&self, index: usize, name: &str) -> bool {
        let place = self.place(index);
        place.name == name || place.tags.iter().any(|tag| tag == name)
    }

    /// The catalogue's spelling of a tag or a place.
    pub fn spelling<'a>(catalogue: &'a Catalogue, typed: &str) -> Option<&'a str> {
        let wanted = names::squash(typed);
        let tags = || catalogue.places().iter().flat_map(|place| &place.tags);
        let tag = |plural: &str| tags().find(|tag| names::squash(tag) + plural == wanted);
        let place = || catalogue.find(typed).map(|place| &place.name);
        tag("").or_else(place).or_else(|| tag("s")).or_else(|| tag("es")).map(String::as_str)
    }

    pub fn visits(&self, plan: &Itinerary) -> Vec<Visit> {
        let home = self.constraints.home_currency();
        let cost = |money| worth(money, &self.constraints, home).unwrap_or_default();
        (plan.stops.iter().enumerate())
            .map(|(index, stop)| Visit {
                place: self.catalogue.position_of(stop),
                start: stop.start_time,
                stay: stop.stay_duration,
                travel: if index == 0 { Minutes(0) } else { stop.travel_time_from_previous },
                cost: cost(stop.cost) + cost(stop.transport_cost),
            })
            .collect()
    }
}

fn worth(money: Money, constraints: &Constraints, home: Currency) -> Option<f64> {
    constraints.convert(money, home).map(Money::approximate)
}
