//! The visits that could be added to a schedule, kept up to date as they are added one at a time.

use crate::problem::{Journeys, Problem};
use crate::route::Gap;
use crate::schedule::Schedule;

/// The steps that making an insertion counts for.
const STEPS_AN_INSERTION: u64 = 4;
/// Every visit is taken to use at least this share of a route, so that one which takes almost no
/// time does not outrank all the others.
const LEAST_SHARE_OF_A_ROUTE: f32 = 0.005;

/// A site that fits into a route.
#[derive(Clone, Copy)]
struct Insertion {
    site: usize,
    route: usize,
    gap: Gap,
    /// How much the site is wanted in this round.
    weight: f32,
}

pub(crate) struct Insertions<'a, J> {
    problem: &'a Problem<J>,
    possible: Vec<Insertion>,
    least_time: f32,
    /// The work that the search has done so far.
    pub steps: u64,
}

impl<'a, J: Journeys> Insertions<'a, J> {
    pub(crate) fn new(problem: &'a Problem<J>) -> Self {
        let lengths = problem.routes.iter().map(|route| route.end.saturating_sub(route.start));
        let least_time = LEAST_SHARE_OF_A_ROUTE * lengths.max().unwrap_or(0).max(1) as f32;
        Self { problem, possible: Vec::new(), least_time, steps: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.possible.clear();
    }

    /// Notes where a site fits into a route, if it does.
    #[inline]
    pub(crate) fn consider(
        &mut self,
        site: usize,
        route: usize,
        schedule: &Schedule,
        weight: impl FnOnce() -> f32,
    ) {
        let Problem { sites, budget, journeys, .. } = self.problem;
        self.steps += 1;
        let spare = budget - schedule.cost();
        if let Some(gap) = schedule.routes[route].best_gap(&sites[site], spare, journeys) {
            self.possible.push(Insertion { site, route, gap, weight: weight() });
        }
    }

    /// Makes the insertion with the most weight for the time that it takes, and returns whether
    /// there was one to make.
    pub(crate) fn make_best(&mut self, schedule: &mut Schedule) -> bool {
        let problem = self.problem;
        let merit = |one: &Insertion| one.weight / (one.gap.added_time as f32 + self.least_time);
        let merits = self.possible.iter().map(|insertion| (merit(insertion), insertion));
        let best = merits.reduce(|best, next| if next.0 > best.0 { next } else { best });
        let Some((_, &Insertion { site, route, gap, .. })) = best else { return false };
        let place = problem.sites[site].place;
        let cost_before = schedule.cost();
        schedule.routes[route].insert(gap.position, site, place);
        let is_feasible = schedule.reschedule(route, problem);
        debug_assert!(is_feasible, "the gap was tested against this very schedule");
        self.steps += STEPS_AN_INSERTION;
        let spare = problem.budget - schedule.cost();
        let costs_more = schedule.cost() > cost_before;
        self.possible.retain_mut(|other| {
            let site = &problem.sites[other.site];
            if site.place == place {
                return false;
            }
            if other.route != route && !costs_more {
                return true;
            }
            self.steps += 1;
            let gap = schedule.routes[other.route].best_gap(site, spare, &problem.journeys);
            other.gap = gap.unwrap_or(other.gap);
            gap.is_some()
        });
        true
    }
}
