//! Plans days from the catalogue with the route search. Seats, the measures and `solve` all come
//! here, and differ only in how they rate a day.

use std::collections::BTreeMap;

use tourmeet_core::{Minutes, Money, Seed, Time};
use tourmeet_itinerary::{Itinerary, Stop};
use tourmeet_planner::{
    Journeys, Schedule, Search, Tactics, bound_on_schedules, for_each_schedule,
};

use crate::{CatalogueIndex, TourUtility, Visit};

/// What a meal adds to a place's promise, since a long day without one is worth much less.
const MEAL_PROMISE: f64 = 0.5;
/// Even a place that nobody wants keeps this much promise, because it may fill a gap well.
const LEAST_PROMISE: f64 = 0.05;
/// The size of catalogue that an effort is given for. A larger one gets more, up to a limit.
const USUAL_SITE_COUNT: f64 = 40.0;
const MOST_EFFORT_FACTOR: f64 = 8.0;
/// With at most this many orders of places to try, every day is listed.
const MOST_ORDERS_TO_LIST: f64 = 1_000_000.0;

/// The places that a day may use, with the most promising first.
pub struct DayPlanner<'a> {
    index: &'a CatalogueIndex,
    promise: Vec<f64>,
    sites: Vec<usize>,
}

impl<'a> DayPlanner<'a> {
    /// A planner over the places that none of `people` vetoes. `appeal` says how much a place is
    /// wanted, on the scale of one person's interest. There must be at least one person.
    pub fn new(people: &[&'a TourUtility], appeal: impl Fn(usize) -> f64) -> Self {
        let index = &*people[0].index;
        let problem = index.problem();
        let promise_of = |place: usize| {
            let for_meal = if index.facts[place].is_meal { MEAL_PROMISE } else { 0.0 };
            (appeal(place) + for_meal).max(LEAST_PROMISE)
        };
        let promise: Vec<f64> = (0..index.facts.len()).map(promise_of).collect();
        let is_allowed = |site: &usize| {
            let place = problem.sites[*site].place;
            let is_asked_for = || people.iter().any(|person| person.must_see().contains(&place));
            (index.facts[place].is_for_visiting || is_asked_for())
                && !people.iter().any(|person| person.rules_out(place))
        };
        let mut sites: Vec<usize> = (0..problem.sites.len()).filter(is_allowed).collect();
        let promise_at = |site: usize| promise[problem.sites[site].place];
        sites.sort_by(|a, b| promise_at(*b).total_cmp(&promise_at(*a)));
        // Each further place of one kind is put lower, or a city's hundreds of restaurants would
        // come before all of its sights.
        let mut seen_of_kind: BTreeMap<usize, f64> = BTreeMap::new();
        let with_rank = |site: usize| {
            let seen = seen_of_kind.entry(index.facts[problem.sites[site].place].kind).or_default();
            *seen += 1.0;
            (promise_at(site) / (7.0 + *seen), site)
        };
        let mut ranked: Vec<(f64, usize)> = sites.into_iter().map(with_rank).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self { index, promise, sites: ranked.into_iter().map(|(_, site)| site).collect() }
    }

    /// A planner over `places` alone.
    pub(crate) fn among(
        index: &'a CatalogueIndex,
        places: &[usize],
        appeal: impl Fn(usize) -> f64,
    ) -> Self {
        let all = &index.problem().sites;
        let sites_of = |place: usize| (0..all.len()).filter(move |site| all[*site].place == place);
        let promise =
            (0..index.facts.len()).map(|place| appeal(place).max(LEAST_PROMISE)).collect();
        Self { index, promise, sites: places.iter().copied().flat_map(sites_of).collect() }
    }

    /// A planner that goes by the people's mean interest in each place.
    pub fn for_people(people: &[&'a TourUtility]) -> Self {
        let keenness = |place| people.iter().map(move |person| person.keenness(place));
        Self::new(people, |place| keenness(place).sum::<f64>() / people.len() as f64)
    }

    /// The places that make a valid day on their own, with the most promising first. One that has
    /// several time windows comes once for each.
    pub fn places(&self) -> impl ExactSizeIterator<Item = usize> {
        self.sites.iter().map(|site| self.index.problem().sites[*site].place)
    }

    /// A day with as many of `places` as fit in that order, for a search to start from.
    pub fn day_through(&self, places: impl IntoIterator<Item = usize>) -> Schedule {
        let problem = self.index.problem();
        let mut day = Schedule::empty(problem);
        for place in places {
            let of_place = self.sites.iter().filter(|site| problem.sites[**site].place == place);
            let mut sites: Vec<usize> = of_place.copied().collect();
            sites.sort_by_key(|site| problem.sites[*site].earliest);
            sites.into_iter().find(|site| day.append(0, *site, problem));
        }
        day
    }

    /// The day with the highest rating that a search from `start` finds. It is `start` itself if
    /// there is no place to go. `steps` is the effort for a catalogue of a few dozen places.
    pub fn search(
        &self,
        start: Schedule,
        steps: u64,
        seed: Seed,
        mut rate: impl FnMut(&Schedule, &[Visit]) -> f64,
    ) -> Schedule {
        let factor =
            (self.sites.len() as f64 / USUAL_SITE_COUNT).sqrt().clamp(1.0, MOST_EFFORT_FACTOR);
        let sample = Some((4.0 * factor) as usize);
        let search = Search {
            problem: self.index.problem(),
            sites: &self.sites,
            scores: &self.promise,
            tactics: Tactics { tolerance: 0.06, travel_weight: 0.0, longest_run: 2, sample },
            steps: (steps as f64 * factor) as u64,
            seed,
        };
        let mut visits = Vec::new();
        search.run(start, |day| {
            self.list_visits(day, &mut visits);
            if visits.is_empty() { f64::NEG_INFINITY } else { rate(day, &visits) }
        })
    }

    /// Whether there are few enough days for [`Self::for_each_day`].
    pub(crate) fn can_list_days(&self) -> bool {
        bound_on_schedules(self.index.problem(), &self.sites) <= MOST_ORDERS_TO_LIST
    }

    pub(crate) fn for_each_day(&self, mut take: impl FnMut(&Schedule, &[Visit])) {
        let mut visits = Vec::new();
        for_each_schedule(self.index.problem(), &self.sites, |day| {
            self.list_visits(day, &mut visits);
            take(day, &visits);
        });
    }

    /// Replaces `visits` with the stops of a day, reduced to what affects their utility.
    pub(crate) fn list_visits(&self, day: &Schedule, visits: &mut Vec<Visit>) {
        let journeys = &self.index.problem().journeys;
        let mut previous = self.index.facts.len();
        visits.clear();
        for visit in day.routes()[0].visits() {
            let facts = &self.index.facts[visit.place];
            let pays_fare = journeys.fare(previous, visit.place) > 0;
            let fare = facts.fare.filter(|_| pays_fare).unwrap_or_default();
            visits.push(Visit {
                place: Some(visit.place),
                start: Time(visit.start),
                stay: facts.stay,
                travel: Minutes(visit.travel),
                cost: facts.expected_price + fare,
            });
            previous = visit.place;
        }
    }
}

impl CatalogueIndex {
    /// Writes out a day that a [`DayPlanner`] has found.
    pub fn itinerary(&self, day: &Schedule) -> Itinerary {
        let nothing = Money::zero(self.constraints.home_currency());
        let mut previous = None;
        let stop = |visit: &tourmeet_planner::Visit| {
            let place = self.place(visit.place);
            // The group meets at the first stop, so that one has no journey.
            let leg = previous
                .replace(visit.place)
                .map(|from| self.constraints.leg(Some(from), Some(visit.place)));
            Stop {
                name: place.name.clone(),
                place: Some(place.name.clone()),
                description: place.description.clone(),
                start_time: Time(visit.start),
                stay_duration: Minutes(visit.end - visit.start),
                cost: place.price.unwrap_or(nothing),
                transport_mode: leg.map_or("", |leg| leg.mode.name()).into(),
                transport_cost: place
                    .fare
                    .filter(|_| leg.is_some_and(|leg| leg.has_fare()))
                    .unwrap_or(nothing),
                travel_time_from_previous: Minutes(visit.travel),
            }
        };
        Itinerary { stops: day.visits().map(stop).collect() }
    }
}
