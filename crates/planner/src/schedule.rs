//! The visits of every route.

use crate::problem::{Journeys, Problem, Site};
use crate::route::{Route, Visit};

/// A route for each of a problem's [`RouteLimits`](crate::RouteLimits). Every schedule that this
/// crate hands out keeps to the time windows and the budget, and visits no place twice unless
/// its sites have roles.
#[derive(Debug, PartialEq, Eq)]
pub struct Schedule {
    pub(crate) routes: Vec<Route>,
}

impl Clone for Schedule {
    fn clone(&self) -> Self {
        Self { routes: self.routes.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.routes.clone_from(&source.routes);
    }
}

impl Schedule {
    /// A schedule with no visits.
    pub fn empty<J>(problem: &Problem<J>) -> Self {
        Self { routes: problem.routes.iter().copied().map(Route::empty).collect() }
    }

    /// Adds a site at the end of a route, if it fits there, and returns whether it did.
    pub fn append<J: Journeys>(&mut self, route: usize, site: usize, problem: &Problem<J>) -> bool {
        let wanted = &problem.sites[site];
        if !self.routes[route].admits(wanted) || self.has_used_up(wanted) {
            return false;
        }
        let position = self.routes[route].visits().len();
        self.routes[route].insert(position, site, wanted.place);
        let fits = self.reschedule(route, problem);
        if !fits {
            self.routes[route].remove(position, 1).for_each(drop);
            self.reschedule(route, problem);
        }
        fits
    }

    /// Adds a site wherever it fits best in a route, and returns whether it fits anywhere.
    pub fn insert<J: Journeys>(&mut self, route: usize, site: usize, problem: &Problem<J>) -> bool {
        let wanted = &problem.sites[site];
        let gap =
            self.routes[route].best_gap(wanted, problem.budget - self.cost(), &problem.journeys);
        let Some(gap) = gap.filter(|_| !self.has_used_up(wanted)) else { return false };
        self.routes[route].insert(gap.position, site, wanted.place);
        self.reschedule(route, problem)
    }

    fn has_used_up(&self, site: &Site) -> bool {
        site.roles == 0 && self.has(site.place)
    }

    /// Whether every route has all the roles that it requires.
    pub fn has_required_roles(&self) -> bool {
        self.routes.iter().all(|route| route.first_missing_role().is_none())
    }

    /// The routes, in the problem's order.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// The visits of all the routes.
    pub fn visits(&self) -> impl Iterator<Item = &Visit> {
        self.routes.iter().flat_map(Route::visits)
    }

    /// Whether some route visits a place.
    pub fn has(&self, place: usize) -> bool {
        self.visits().any(|visit| visit.place == place)
    }

    /// The cost of all the visits and fares.
    pub fn cost(&self) -> u64 {
        self.routes.iter().map(|route| route.cost).sum()
    }

    /// The time that all the journeys take.
    pub fn travel(&self) -> u32 {
        self.routes.iter().map(|route| route.travel).sum()
    }

    /// Works out the times of a route that has changed, and returns whether the schedule is still
    /// feasible. Even taking a visit out can break it, since a detour may be the quicker way.
    pub(crate) fn reschedule<J: Journeys>(&mut self, route: usize, problem: &Problem<J>) -> bool {
        let route = &mut self.routes[route];
        route.reschedule(problem) && route.is_back_in_time() && self.cost() <= problem.budget
    }
}
