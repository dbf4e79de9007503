//! Gives each route the roles that it requires, such as lunch, as cheaply as it can. The result is a
//! schedule for a search to start from.

use crate::problem::{Journeys, Problem};
use crate::route::Route;
use crate::schedule::Schedule;

/// The most sites that are tried for one route, so that a hopeless problem is given up quickly.
const MOST_TRIES: u32 = 20_000;
/// Once a way has been found, so many more sites are tried for a cheaper one.
const TRIES_TO_IMPROVE: u32 = 300;

/// The positions in `sites` that have a role, which is given as a single bit.
pub(crate) fn sites_with<J>(role: u32, sites: &[usize], problem: &Problem<J>) -> Vec<usize> {
    sites.iter().copied().filter(|site| problem.sites[*site].roles & role != 0).collect()
}

impl Schedule {
    /// Adds visits to `sites` until every route has the roles that it requires, and returns whether
    /// it found a way. Roles with lower bits are filled first.
    pub fn fill_roles<J: Journeys>(&mut self, sites: &[usize], problem: &Problem<J>) -> bool {
        if self.has_required_roles() {
            return true;
        }
        let mut by_cost = sites_with(u32::MAX, sites, problem);
        by_cost.sort_by_key(|site| problem.sites[*site].cost);
        (0..self.routes.len()).all(|route| {
            let spare = problem.budget - self.cost() + self.routes[route].cost;
            let mut filling =
                Filling { problem, by_cost: &by_cost, spare, tries: MOST_TRIES, best: None };
            filling.extend(&self.routes[route]);
            filling.best.map(|best| self.routes[route] = best).is_some()
        })
    }
}

/// A search by branch and bound for the cheapest way to fill the roles of one route.
struct Filling<'a, J> {
    problem: &'a Problem<J>,
    by_cost: &'a [usize],
    /// The most that the route may cost.
    spare: u64,
    tries: u32,
    best: Option<Route>,
}

impl<J: Journeys> Filling<'_, J> {
    fn extend(&mut self, route: &Route) {
        let Some(role) = route.first_missing_role() else {
            self.spare = route.cost.saturating_sub(1);
            self.tries = if route.cost == 0 { 0 } else { self.tries.min(TRIES_TO_IMPROVE) };
            self.best = Some(route.clone());
            return;
        };
        for &position in self.by_cost {
            let site = &self.problem.sites[position];
            if self.tries == 0 || route.cost.saturating_add(site.cost) > self.spare {
                return;
            }
            if site.roles & role == 0 || !route.admits(site) {
                continue;
            }
            self.tries -= 1;
            if let Some(gap) = route.best_gap(site, self.spare - route.cost, &self.problem.journeys)
            {
                let mut longer = route.clone();
                longer.insert(gap.position, position, site.place);
                longer.reschedule(self.problem);
                self.extend(&longer);
            }
        }
    }
}
