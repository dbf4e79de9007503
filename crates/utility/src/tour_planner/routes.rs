//! Turns a tour into the routes of a search, and those routes into visits.

use tourmeet_core::{Minutes, Time};
use tourmeet_itinerary::Meal;
use tourmeet_planner::{Problem, RouteLimits, Schedule};

use super::{TourPlanner, TourProblem};
use crate::journeys::{budget_units, units_of_budget};
use crate::sites::{Needs, bookings_on, day_bits, hours_of_day, meal_role};
use crate::visit::VisitKind;
use crate::{CatalogueIndex, Visit};

/// A day covers a usual meal if it starts by this long after the meal may begin, and lasts twice as
/// long after that time.
const TIME_FOR_A_MEAL: Minutes = Minutes(60);
/// So many bases are tried for a first plan, before the trip is taken to have none.
const MOST_BASES_TO_START_FROM: usize = 30;

/// The roles that the scenario itself requires on a day.
fn required_roles(day: u32, index: &CatalogueIndex) -> u32 {
    let constraints = &index.constraints;
    let is_needed =
        |(_, meal): &(usize, &Meal)| constraints.party().iter().any(|who| who.must_have(meal, day));
    let meals = constraints.meals.iter().enumerate().filter(is_needed).map(|(at, _)| meal_role(at));
    meals.chain(bookings_on(day, index).map(|(role, _)| role)).fold(0, |all, role| all | role)
}

pub(super) fn all_required_roles(index: &CatalogueIndex) -> u32 {
    (1..=index.constraints.day_count()).fold(0, |all, day| all | required_roles(day, index))
}

/// See [`TourPlanner::bases`].
pub(super) fn bases(index: &CatalogueIndex) -> Vec<Option<usize>> {
    if index.constraints.base.is_none() {
        return vec![None];
    }
    let mut bases = index.constraints.suitable_bases();
    bases.retain(|base| index.facts[*base].price.and(index.facts[*base].fare).is_some());
    bases.sort_by(|a, b| index.facts[*a].expected_price.total_cmp(&index.facts[*b].expected_price));
    bases.into_iter().map(Some).collect()
}

impl<'a> TourPlanner<'a> {
    /// If the scenario names no meals, requires lunch and dinner, or else whichever of them still
    /// leaves a valid plan.
    pub(super) fn require_usual_meals(&mut self) {
        if !self.index.constraints.meals.is_empty() {
            return;
        }
        for roles in [meal_role(0) | meal_role(1), meal_role(0), meal_role(1), 0] {
            self.usual_meals = roles;
            if self.has_a_plan() {
                return;
            }
        }
    }

    /// Whether there is any valid plan that this planner can make.
    pub fn has_a_plan(&self) -> bool {
        let Some((problem, mut schedule)) = self.starting_point(&[]) else { return false };
        let mut by_cost = self.sites.clone();
        let is_empty =
            |schedule: &Schedule, route: usize| schedule.routes()[route].visits().is_empty();
        if (0..problem.routes.len()).any(|route| is_empty(&schedule, route)) {
            by_cost.sort_by_key(|site| problem.sites[*site].cost);
        }
        for route in 0..problem.routes.len() {
            if is_empty(&schedule, route) {
                by_cost.iter().find(|site| schedule.insert(route, **site, &problem));
            }
        }
        let mut visits = Vec::new();
        self.list_visits(&schedule, &problem, &mut visits);
        self.limits.excess(&visits) == 0.0
    }

    /// The place of the search that stands for a base, or for wherever the group meets and parts.
    pub(super) fn end_point(&self, base: Option<usize>) -> usize {
        base.unwrap_or(self.index.facts.len())
    }

    /// The problem of planning every day for the whole group, from one base.
    pub(super) fn problem(&self, base: Option<usize>) -> TourProblem<'a> {
        let index = self.index;
        let meals = index.constraints.meals_or_usual();
        let route = |day: u32| {
            let (start, end) = hours_of_day(day, index);
            let all_day =
                index.constraints.party().iter().filter(|who| who.is_present(day, start, end));
            let most_stops = all_day.filter_map(|traveller| traveller.limits.most_stops).min();
            let is_covered = |(_, meal): &(usize, &Meal)| {
                let time = meal.earliest + TIME_FOR_A_MEAL;
                start <= time && time + TIME_FOR_A_MEAL <= end
            };
            let covered = meals.iter().enumerate().filter(is_covered).map(|(at, _)| meal_role(at));
            // The usual meals leave at least one stop for a sight.
            let covered = covered.take(most_stops.map_or(usize::MAX, |most| most as usize - 1));
            RouteLimits {
                days: day_bits(day, index),
                required_roles: required_roles(day, index)
                    | covered.sum::<u32>() & self.usual_meals,
                most_visits: most_stops.map_or(usize::MAX, |most| most as usize),
                ..RouteLimits::round_trip(self.end_point(base), start.0, end.0)
            }
        };
        let budget = if index.constraints.is_trip() {
            self.limits.budget_for_stops(base).map_or(u64::MAX, units_of_budget)
        } else {
            budget_units(&index.constraints)
        };
        Problem {
            sites: index.sites(Needs::OfEveryone).clone(),
            places: index.facts.len() + 1,
            routes: (1..=index.constraints.day_count()).map(route).collect(),
            budget,
            journeys: index.journeys(),
        }
    }

    /// A schedule with as much of `plan` as fits, from its own base if that is allowed and otherwise
    /// from the cheapest that will do.
    pub(super) fn starting_point(&self, plan: &[Visit]) -> Option<(TourProblem<'a>, Schedule)> {
        let own = self.bases.iter().filter(|base| **base == CatalogueIndex::base_in(plan));
        own.chain(self.bases.iter().take(MOST_BASES_TO_START_FROM)).find_map(|base| {
            let problem = self.problem(*base);
            let schedule = self.schedule_through(plan, &problem)?;
            Some((problem, schedule))
        })
    }

    /// A schedule with the required meals and bookings, and as many of the stops of `plan` as fit.
    pub(super) fn schedule_through(
        &self,
        plan: &[Visit],
        problem: &TourProblem,
    ) -> Option<Schedule> {
        let stops = || plan.iter().filter(|visit| visit.is_stop());
        let route_of = |visit: &Visit| visit.day as usize - 1;
        let mut schedule = Schedule::empty(problem);
        for visit in stops() {
            self.sites_for(visit, problem)
                .find(|site| schedule.append(route_of(visit), *site, problem));
        }
        if !schedule.fill_roles(&self.sites, problem) {
            schedule = Schedule::empty(problem);
            schedule.fill_roles(&self.sites, problem).then_some(())?;
            for visit in stops() {
                self.sites_for(visit, problem)
                    .find(|site| schedule.insert(route_of(visit), *site, problem));
            }
        }
        Some(schedule)
    }

    fn sites_for(&self, visit: &Visit, problem: &TourProblem) -> impl Iterator<Item = usize> {
        nearest_sites(visit, problem).filter(|site| self.is_allowed[*site])
    }

    /// Replaces `visits` with those of a schedule that has a route for each day.
    pub(super) fn list_visits(
        &self,
        schedule: &Schedule,
        problem: &TourProblem,
        visits: &mut Vec<Visit>,
    ) {
        let base = Some(problem.routes[0].origin).filter(|base| *base < self.index.facts.len());
        let mut stops = 0..;
        visits.clear();
        for (day, route) in (1..).zip(schedule.routes()) {
            let mut from = base;
            for (visit, number) in route.visits().iter().zip(&mut stops) {
                visits.push(self.visit(visit, number, day, from.replace(visit.place), base));
            }
            self.index.end_day(day, base, visits);
        }
    }

    /// The stop of a plan that a route's visit makes, for all who are present.
    #[inline]
    pub(super) fn visit(
        &self,
        visit: &tourmeet_planner::Visit,
        number: usize,
        day: u32,
        from: Option<usize>,
        base: Option<usize>,
    ) -> Visit {
        let index = self.index;
        let (start, end) = (Time(visit.start), Time(visit.end));
        let fare = from.map_or(0.0, |from| index.fare(from, visit.place));
        let facts = &index.facts[visit.place];
        let is_at_lodging = base == Some(visit.place) && !facts.is_for_visiting;
        Visit {
            kind: VisitKind::Stop(number),
            place: Some(visit.place),
            is_at_lodging,
            day,
            who: index.people(|traveller| traveller.is_present(day, start, end)),
            start,
            stay: end.since(start),
            from,
            travel: Minutes(visit.travel),
            cost: if is_at_lodging { fare } else { facts.expected_price + fare },
            fare,
        }
    }
}

/// The sites at a visit's place, with those nearest to its time first.
pub(super) fn nearest_sites(
    visit: &Visit,
    problem: &TourProblem,
) -> impl Iterator<Item = usize> + use<> {
    let first = problem.sites.partition_point(|site| Some(site.place) < visit.place);
    let here =
        (first..problem.sites.len()).take_while(|at| Some(problem.sites[*at].place) == visit.place);
    let mut sites: Vec<usize> = here.collect();
    sites.sort_by_key(|at| {
        let site = &problem.sites[*at];
        visit.start.0.abs_diff(visit.start.0.clamp(site.earliest, site.latest))
    });
    sites.into_iter()
}
