//! Plans tours from the catalogue with the route search. Seats, the mediator, the measures and
//! `solve` all come here, and differ only in how they rate a plan.
//!
//! Each day is a route, which the whole group follows. `routes.rs` turns plans into routes and back,
//! `limits.rs` has the limits that the route search does not know, and `subgroups.rs` then lets the
//! group split.

mod limits;
mod routes;
mod subgroups;

use std::collections::BTreeMap;

use tourmeet_core::Seed;
use tourmeet_planner::{
    Problem, Schedule, Search, Site, Tactics, bound_on_schedules, for_each_schedule,
};

use crate::journeys::CatalogueJourneys;
use crate::sites::Needs;
use crate::{CatalogueIndex, TourUtility, Visit};
use limits::PersonalLimits;

/// What a meal adds to a place's promise, since a long day without one is worth much less.
const MEAL_PROMISE: f64 = 0.5;
/// Even a place that nobody wants keeps this much promise, because it may fill a gap well.
const LEAST_PROMISE: f64 = 0.05;
/// The size of catalogue that an effort is given for. A larger one gets more, up to a limit.
const USUAL_SITE_COUNT: f64 = 40.0;
const MOST_EFFORT_FACTOR: f64 = 8.0;
/// How much lower a rating a search of one day may move to at first.
const TOLERANCE: f64 = 0.06;
/// With at most this many orders of places to try, every day is listed.
const MOST_ORDERS_TO_LIST: f64 = 1_000_000.0;
/// The rating of a plan that breaks a limit. It is below that of any plan that does not.
const INVALID: f64 = -1_000.0;

type TourProblem<'a> = Problem<&'a CatalogueJourneys>;
/// How much the person at a position in the party wants to go to a place. It is none if they would
/// never go.
type Tastes<'a> = Box<dyn Fn(usize, usize) -> Option<f64> + 'a>;

/// The places that a plan may use, with the most promising first.
pub struct TourPlanner<'a> {
    index: &'a CatalogueIndex,
    promise: Vec<f64>,
    sites: Vec<usize>,
    /// For each site of the index, whether it is among `sites`.
    is_allowed: Vec<bool>,
    /// The bases that a plan may have, with the cheapest first. A tour with no base has one entry,
    /// which is none.
    bases: Vec<Option<usize>>,
    /// The roles of the usual meals that a day must have if its hours cover them.
    usual_meals: u32,
    limits: PersonalLimits<'a>,
    tastes: Option<Tastes<'a>>,
}

impl<'a> TourPlanner<'a> {
    /// A planner over the places that none of `people` vetoes. `appeal` says how much a place is
    /// wanted, on the scale of one person's interest. There must be at least one person.
    pub fn new(people: &[&'a TourUtility], appeal: impl Fn(usize) -> f64) -> Self {
        let index = &*people[0].index;
        let is_vetoed = |place: usize| people.iter().any(|person| person.rules_out(place));
        let is_allowed = |site: &Site| {
            let is_asked_for =
                || people.iter().any(|person| person.must_see().contains(&site.place));
            (index.facts[site.place].is_for_visiting || site.roles != 0 || is_asked_for())
                && !is_vetoed(site.place)
        };
        let promise = |place: usize| {
            appeal(place) + if index.facts[place].is_meal { MEAL_PROMISE } else { 0.0 }
        };
        let mut planner = Self::over(index, is_allowed, promise);
        planner.bases.retain(|base| !base.is_some_and(is_vetoed));
        planner.require_usual_meals();
        planner
    }

    /// A planner over `places`, and over whatever else the scenario's meals and bookings need.
    pub fn among(
        index: &'a CatalogueIndex,
        places: &[usize],
        appeal: impl Fn(usize) -> f64,
    ) -> Self {
        let required = routes::all_required_roles(index);
        let is_allowed = |site: &Site| places.contains(&site.place) || site.roles & required != 0;
        let mut planner = Self::over(index, is_allowed, appeal);
        if let Some(named) =
            places.iter().map(|place| Some(*place)).find(|place| planner.bases.contains(place))
        {
            planner.bases = vec![named];
            planner.sites.retain(|site| Some(index.sites(Needs::OfEveryone)[*site].place) != named);
        }
        planner
    }

    /// A planner that goes by the people's mean interest in each place.
    pub fn for_people(people: &[&'a TourUtility]) -> Self {
        let keenness = |place| people.iter().map(move |person| person.keenness(place));
        Self::new(people, |place| keenness(place).sum::<f64>() / people.len() as f64)
    }

    fn over(
        index: &'a CatalogueIndex,
        is_allowed: impl Fn(&Site) -> bool,
        promise: impl Fn(usize) -> f64,
    ) -> Self {
        let all = index.sites(Needs::OfEveryone);
        let promise: Vec<f64> =
            (0..index.facts.len()).map(|place| promise(place).max(LEAST_PROMISE)).collect();
        let is_allowed: Vec<bool> = all.iter().map(is_allowed).collect();
        let sites = (0..all.len()).filter(|site| is_allowed[*site]).collect();
        Self {
            index,
            sites: ranked(sites, all, &promise, index),
            promise,
            is_allowed,
            bases: routes::bases(index),
            usual_meals: 0,
            limits: PersonalLimits::of(index),
            tastes: None,
        }
    }

    /// Lets the group split, if the scenario allows that. `taste` says how much the person at a
    /// position in the party wants to go to a place, and is none if they would never go.
    pub fn with_tastes(self, taste: impl Fn(usize, usize) -> Option<f64> + 'a) -> Self {
        let tastes = self.index.constraints.subgroups.then(|| Box::new(taste) as Tastes);
        Self { tastes, ..self }
    }

    /// The places that the whole group could visit, with the most promising first. One that has
    /// several time windows comes once for each.
    pub fn places(&self) -> impl ExactSizeIterator<Item = usize> {
        self.sites.iter().map(|site| self.index.sites(Needs::OfEveryone)[*site].place)
    }

    /// The valid plan with the highest rating that a search from `start` finds, or no visits if it
    /// finds none. `rate` is given only valid plans. `steps` is the effort for one day in a catalogue
    /// of a few dozen places.
    pub fn search(
        &self,
        start: &[Visit],
        steps: u64,
        seed: Seed,
        mut rate: impl FnMut(&[Visit]) -> f64,
    ) -> Vec<Visit> {
        let mut rate = |visits: &[Visit]| match self.limits.excess(visits) {
            0.0 => rate(visits),
            excess => INVALID - excess,
        };
        let mut best = start.to_vec();
        if self.bases.len() > 1 {
            // The best base depends on the stops, and the best stops on the base.
            for (number, share) in [(0_u8, steps / 3), (1, steps - steps / 3)] {
                best = self.search_together(&best, share, seed.derive("base", number), &mut rate);
                best = self.with_best_base(best, &mut rate);
            }
        } else {
            best = self.search_together(&best, steps, seed, &mut rate);
        }
        if self.limits.excess(&best) > 0.0 {
            return Vec::new();
        }
        self.split(&best, steps, seed, &mut rate).unwrap_or(best)
    }

    /// Searches for a plan in which the group stays together, and keeps the base of `start`.
    fn search_together(
        &self,
        start: &[Visit],
        steps: u64,
        seed: Seed,
        rate: &mut impl FnMut(&[Visit]) -> f64,
    ) -> Vec<Visit> {
        let Some((problem, schedule)) = self.starting_point(start) else { return Vec::new() };
        let mut visits = Vec::new();
        let found = self.route_search(&problem, &self.sites, &self.promise, steps, seed).run(
            schedule,
            |schedule| {
                self.list_visits(schedule, &problem, &mut visits);
                rate(&visits)
            },
        );
        self.list_visits(&found, &problem, &mut visits);
        visits
    }

    fn route_search<'b>(
        &self,
        problem: &'b TourProblem<'a>,
        sites: &'b [usize],
        scores: &'b [f64],
        steps: u64,
        seed: Seed,
    ) -> Search<'b, &'a CatalogueJourneys> {
        let days = f64::from(self.index.constraints.day_count());
        let factor = (sites.len() as f64 / USUAL_SITE_COUNT).sqrt().clamp(1.0, MOST_EFFORT_FACTOR);
        let sample = Some((4.0 * factor) as usize);
        // One stop makes less difference to a longer trip.
        let tolerance = TOLERANCE / (days * days.sqrt());
        let tactics = Tactics { tolerance, travel_weight: 0.0, longest_run: 2, sample };
        Search {
            problem,
            sites,
            scores,
            tactics,
            steps: (steps as f64 * factor * days) as u64,
            seed,
        }
    }

    /// The same stops with whichever base gives the highest rating.
    fn with_best_base(
        &self,
        plan: Vec<Visit>,
        rate: &mut impl FnMut(&[Visit]) -> f64,
    ) -> Vec<Visit> {
        let mut best = (rate(&plan), plan.clone());
        let mut visits = Vec::new();
        for base in &self.bases {
            let problem = self.problem(*base);
            let Some(schedule) = self.schedule_through(&plan, &problem) else { continue };
            self.list_visits(&schedule, &problem, &mut visits);
            let rating = rate(&visits);
            if rating > best.0 {
                best = (rating, visits.clone());
            }
        }
        best.1
    }

    /// Calls `take` with every plan, if there are few enough, and returns whether there were.
    pub(crate) fn for_each_plan(&self, mut take: impl FnMut(&[Visit])) -> bool {
        let problem = self.problem(None);
        let is_small = !self.index.constraints.is_trip()
            && bound_on_schedules(&problem, &self.sites) <= MOST_ORDERS_TO_LIST;
        if is_small {
            let mut visits = Vec::new();
            for_each_schedule(&problem, &self.sites, |schedule: &Schedule| {
                self.list_visits(schedule, &problem, &mut visits);
                take(&visits);
            });
        }
        is_small
    }
}

/// Puts positions in `all` in order of their places' promise. Each further place of one kind is put
/// lower, or a city's hundreds of restaurants would come before all of its sights.
fn ranked(
    mut sites: Vec<usize>,
    all: &[Site],
    promise: &[f64],
    index: &CatalogueIndex,
) -> Vec<usize> {
    let promise_at = |site: usize| promise[all[site].place];
    sites.sort_by(|a, b| promise_at(*b).total_cmp(&promise_at(*a)));
    let mut seen_of_kind: BTreeMap<usize, f64> = BTreeMap::new();
    let with_rank = |site: usize| {
        let seen = seen_of_kind.entry(index.facts[all[site].place].kind).or_default();
        *seen += 1.0;
        (promise_at(site) / (7.0 + *seen), site)
    };
    let mut ranked: Vec<(f64, usize)> = sites.into_iter().map(with_rank).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, site)| site).collect()
}
