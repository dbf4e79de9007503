//! Plans a day from stops that people have proposed, with the route search. Each stop keeps its
//! stay and its price, and may be at a place that the catalogue lacks.

use tourmeet_core::{Minutes, Money, Proposal, Seed, Time};
use tourmeet_itinerary::{Constraints, Itinerary, Leg, Opening, Stop, Weekdays};
use tourmeet_planner::{Journeys, Problem, RouteLimits, Schedule, Search, Site, Tactics};
use tourmeet_utility::{budget_units, cost_units};

/// A meal that was proposed for 13:00 may come this much earlier or later.
const MEAL_LEEWAY: Minutes = Minutes(60);
const STEPS: u64 = 3_000;
const TACTICS: Tactics =
    Tactics { tolerance: 0.1, travel_weight: 0.0, longest_run: 3, sample: Some(6) };

/// The stops are the places of the search. One more stands for wherever the group meets and parts.
pub(super) struct ProposedStops<'a> {
    stops: &'a [&'a Stop],
    /// The position in the catalogue of each stop's place.
    positions: Vec<Option<usize>>,
    is_meal: Vec<bool>,
    constraints: &'a Constraints,
}

impl<'a> ProposedStops<'a> {
    pub(super) fn new(
        stops: &'a [&'a Stop],
        is_meal: impl Fn(&Stop) -> bool,
        constraints: &'a Constraints,
    ) -> Self {
        let position = |stop: &&Stop| constraints.places.as_ref()?.position_of(stop);
        let positions = stops.iter().map(position).collect();
        Self {
            stops,
            positions,
            is_meal: stops.iter().map(|stop| is_meal(stop)).collect(),
            constraints,
        }
    }

    /// The valid plan that `rate` puts highest, among those that `is_allowed` accepts. Both are given
    /// the positions of its stops. `scores` says how promising each stop is.
    pub(super) fn best_plan(
        &self,
        scores: &[f64],
        rate: impl Fn(&[usize]) -> f64,
        is_allowed: impl Fn(&[usize]) -> bool,
    ) -> Option<Itinerary> {
        let start = self.constraints.day_start();
        let end = self.constraints.window_end().unwrap_or(start + Time::DAY);
        let base = self.stops.len();
        let problem = Problem {
            sites: (0..base).flat_map(|stop| self.sites(stop)).collect(),
            places: base + 1,
            routes: vec![RouteLimits::round_trip(base, start.0, end.0)],
            budget: budget_units(self.constraints),
            journeys: self,
        };
        let sites: Vec<usize> = (0..problem.sites.len()).collect();
        let search = Search {
            problem: &problem,
            sites: &sites,
            scores,
            tactics: TACTICS,
            steps: STEPS,
            seed: Seed(0),
        };
        let mut best: Option<(f64, Itinerary)> = None;
        search.run(Schedule::empty(&problem), |day| {
            let chosen: Vec<usize> = day.visits().map(|visit| visit.place).collect();
            // Of two plans with the same stops, the one that ends sooner is the better.
            let ends = day.visits().last().map_or(0, |last| last.end);
            let rating = rate(&chosen) - 1e-5 * f64::from(ends);
            if best.as_ref().is_none_or(|(highest, _)| rating > *highest) && is_allowed(&chosen) {
                // The search does not know of every check, such as those of a stop's wording.
                let plan = self.itinerary(day);
                if plan.violations(self.constraints).is_empty() {
                    best = Some((rating, plan));
                }
            }
            rating
        });
        best.map(|(_, plan)| plan)
    }

    fn sites(&self, position: usize) -> Vec<Site> {
        let stop = self.stops[position];
        let stay = stop.stay_duration.0;
        let any_time =
            || vec![Opening { days: Weekdays::ALL, opens: Time(0), closes: Time::at(48, 0) }];
        let place = self.constraints.place_of(stop);
        let openings = place.and_then(|place| place.openings(self.constraints.travel_date));
        let is_meal = self.is_meal[position];
        let leeway = if is_meal { MEAL_LEEWAY.0 } else { u32::MAX };
        // A day has at most one meal in the morning, one around noon and one in the evening.
        let meal = [Time::at(11, 0), Time::at(16, 0)]
            .iter()
            .filter(|time| stop.start_time >= **time)
            .count();
        let site = |opening: Opening| {
            let earliest = opening.opens.0.max(stop.start_time.0.saturating_sub(leeway));
            let latest =
                opening.closes.0.checked_sub(stay)?.min(stop.start_time.0.saturating_add(leeway));
            let roles = u32::from(is_meal) << meal;
            let site = Site {
                place: position,
                earliest,
                latest,
                stay,
                cost: self.units(stop.cost),
                days: opening.days.bits(),
                roles,
            };
            (earliest <= latest).then_some(site)
        };
        openings.unwrap_or_else(any_time).into_iter().filter_map(site).collect()
    }

    fn units(&self, money: Money) -> u64 {
        let converted = self.constraints.convert(money, self.constraints.home_currency());
        cost_units(converted.map_or(0.0, Money::approximate))
    }

    /// The journey between two stops, or none if it is to or from where the group meets.
    fn leg(&self, from: usize, to: usize) -> Option<Leg> {
        Some(self.constraints.leg(*self.positions.get(from)?, *self.positions.get(to)?))
    }

    /// The catalogue's fare for the journey, or else the one that the stop was proposed with.
    fn fare_for(&self, leg: Option<Leg>, to: usize) -> Money {
        let stop = self.stops[to];
        let listed = self.constraints.place_of(stop).and_then(|place| place.fare);
        let fare = listed.unwrap_or(stop.transport_cost);
        if leg.is_some_and(Leg::has_fare) { fare } else { Money::zero(fare.currency) }
    }

    fn itinerary(&self, day: &Schedule) -> Itinerary {
        let mut previous = self.stops.len();
        let stop = |visit: &tourmeet_planner::Visit| {
            let leg = self.leg(std::mem::replace(&mut previous, visit.place), visit.place);
            Stop {
                start_time: Time(visit.start),
                travel_time_from_previous: Minutes(visit.travel),
                transport_mode: leg.map_or("", |leg| leg.mode.name()).into(),
                transport_cost: self.fare_for(leg, visit.place),
                ..self.stops[visit.place].clone()
            }
        };
        Itinerary { stops: day.visits().map(stop).collect(), base: None }
    }
}

impl Journeys for ProposedStops<'_> {
    fn time(&self, from: usize, to: usize) -> u32 {
        self.leg(from, to).map_or(0, |leg| leg.time.0)
    }

    fn fare(&self, from: usize, to: usize) -> u64 {
        self.leg(from, to).map_or(0, |leg| self.units(self.fare_for(Some(leg), to)))
    }
}
