//! The facts of one day in one city, in the form that utilities and planning need.

use std::sync::{Arc, OnceLock};

use tourmeet_core::{Currency, Minutes, Money, Time, names};
use tourmeet_itinerary::{Catalogue, Constraints, Itinerary, Leg, Place, Weekdays};

const USUAL_DAY: Minutes = Minutes(9 * 60);
/// The usual length, in minutes, of a visit together with the journey to it.
const USUAL_STOP: u32 = 105;
/// For a catalogue with more places than this, a table of every journey would cost more than it
/// saves.
const MOST_TABULATED: usize = 100;

/// A catalogue prepared for one tour: each place's hours and prices on that day, and the journeys
/// between places. Everyone in a meeting shares one. Places are known by their position in the
/// catalogue.
#[derive(Debug)]
pub struct CatalogueIndex {
    /// The tour's hard constraints.
    pub constraints: Arc<Constraints>,
    /// The places. It is empty if the tour has no catalogue.
    pub catalogue: Arc<Catalogue>,
    /// One entry for each place, in the catalogue's order.
    pub sites: Vec<Site>,
    /// When the day starts.
    pub start: Time,
    /// When the day must end. If the tour does not say, the day has the usual length.
    pub end: Time,
    /// The cost at which a day scores zero for cheapness. It is the budget, if there is one.
    pub cost_ceiling: f64,
    legs: OnceLock<Vec<Leg>>,
}

/// The facts about one place on the day of the tour.
#[derive(Debug)]
pub struct Site {
    /// Identifies the kind of place, as the position of the first place that has the same first
    /// tag.
    pub kind: usize,
    /// Whether it has the tag `meal`.
    pub is_meal: bool,
    /// How long people usually stay.
    pub stay: Minutes,
    /// The spans in which it is open, each as an opening time and a closing time.
    pub open: Vec<(Time, Time)>,
    /// The open spans for each weekday, if the tour has no date and the place has hours.
    pub open_by_weekday: Option<Vec<(Weekdays, Time, Time)>>,
    /// The price in the home currency, or none if there is no exchange rate for it.
    pub price: Option<f64>,
    /// The fare for getting there other than on foot, converted in the same way as the price.
    pub fare: Option<f64>,
}

/// The parts of a stop that affect its utility.
#[derive(Debug, Clone, Copy)]
pub struct Visit {
    /// The place's position in the catalogue, or none if it is not listed.
    pub place: Option<usize>,
    /// When the group arrives.
    pub start: Time,
    /// How long the group stays.
    pub stay: Minutes,
    /// How long the journey from the previous stop takes.
    pub travel: Minutes,
    /// The cost in the home currency, including the fare.
    pub cost: f64,
}

impl CatalogueIndex {
    /// Prepares the catalogue of `constraints` for the tour's day.
    pub fn new(constraints: Arc<Constraints>) -> Self {
        let catalogue = constraints.places.clone().unwrap_or_default();
        let places = catalogue.places();
        let home = constraints.home_currency();
        let site = |(position, place): (usize, &Place)| {
            let same_kind = |other: &Place| other.tags.first() == place.tags.first();
            let kind = places.iter().position(same_kind).filter(|_| !place.tags.is_empty());
            let always = || vec![(Time(0), Time(2 * Time::DAY.0))];
            let in_home = |money: Option<Money>| {
                money.map_or(Some(0.0), |m| in_currency(m, &constraints, home))
            };
            Site {
                kind: kind.unwrap_or(position),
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
        let mut index = Self {
            constraints,
            catalogue,
            sites,
            start,
            end,
            cost_ceiling: 0.0,
            legs: OnceLock::new(),
        };
        let generous_budget = 2.0 * mean_price * index.usual_stops() as f64;
        index.cost_ceiling =
            index.constraints.budget.map_or(generous_budget, Money::approximate).max(0.01);
        index
    }

    /// The place at this position in the catalogue.
    pub fn place(&self, position: usize) -> &Place {
        &self.catalogue.places()[position]
    }

    /// The journey between two places.
    #[inline]
    pub fn leg(&self, from: usize, to: usize) -> Leg {
        let known = self.legs.get().and_then(|legs| legs.get(from * self.sites.len() + to));
        known.copied().unwrap_or_else(|| self.compute_leg(from, to))
    }

    /// Works out one journey. For a small catalogue, the first call also fills the table of all
    /// journeys.
    #[cold]
    fn compute_leg(&self, from: usize, to: usize) -> Leg {
        let between = |from, to| Leg::between(self.place(from).location, self.place(to).location);
        let count = self.sites.len();
        if count <= MOST_TABULATED {
            self.legs.get_or_init(|| {
                (0..count * count).map(|at| between(at / count, at % count)).collect()
            });
        }
        between(from, to)
    }

    /// The length of the day in minutes. It is at least 1, so it is safe to divide by.
    pub fn day_length(&self) -> f64 {
        f64::from(self.end.since(self.start).0.max(1))
    }

    /// How many stops fill the day.
    pub(crate) fn usual_stops(&self) -> usize {
        (self.end.since(self.start).0 / USUAL_STOP).max(1) as usize
    }

    /// How tiring a day is, from 0 to 1. Both travel and a crowded schedule add to it.
    pub fn fatigue(&self, visits: &[Visit]) -> f64 {
        let travel: u32 = visits.iter().map(|visit| visit.travel.0).sum();
        let travel = (f64::from(travel) / (self.day_length() / 3.0)).min(1.0);
        let packed = (visits.len() as f64 / self.usual_stops() as f64 - 0.8).clamp(0.0, 0.5) * 2.0;
        0.6 * travel + 0.4 * packed
    }

    /// Whether `name` is this place, or one of its tags.
    pub fn is_named(&self, position: usize, name: &str) -> bool {
        let place = self.place(position);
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

    /// The stops of a plan, reduced to what affects their utility.
    pub fn visits(&self, plan: &Itinerary) -> Vec<Visit> {
        let home = self.constraints.home_currency();
        let cost = |money| in_currency(money, &self.constraints, home).unwrap_or_default();
        (plan.stops.iter().enumerate())
            .map(|(position, stop)| Visit {
                place: self.catalogue.position_of(stop),
                start: stop.start_time,
                stay: stop.stay_duration,
                travel: if position == 0 { Minutes(0) } else { stop.travel_time_from_previous },
                cost: cost(stop.cost) + cost(stop.transport_cost),
            })
            .collect()
    }
}

fn in_currency(money: Money, constraints: &Constraints, home: Currency) -> Option<f64> {
    constraints.convert(money, home).map(Money::approximate)
}
