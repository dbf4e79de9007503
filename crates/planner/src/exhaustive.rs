//! Lists every schedule of a small problem that has one route.

use crate::problem::{Journeys, Problem};
use crate::schedule::Schedule;

/// A number that the schedules of `sites` on a problem's first route cannot exceed. It counts every
/// order of as many places as the shortest stays would let the route hold.
pub fn bound_on_schedules<J>(problem: &Problem<J>, sites: &[usize]) -> f64 {
    let Some(limits) = problem.routes.first() else { return 0.0 };
    let sites = sites.iter().map(|site| &problem.sites[*site]);
    let mut stays: Vec<(u32, usize)> = sites.map(|site| (site.stay, site.place)).collect();
    stays.sort_unstable();
    let site_count = stays.len();
    // A place counts once, whichever of its windows is used.
    stays.dedup();
    let mut time_left = limits.end.saturating_sub(limits.start);
    let mut orders = 1.0;
    let mut total = 0.0;
    for (visited, (stay, _)) in stays.into_iter().enumerate() {
        let Some(left) = time_left.checked_sub(stay) else { break };
        time_left = left;
        orders *= (site_count - visited) as f64;
        total += orders;
    }
    total
}

/// Calls `take` with every feasible schedule that visits at least one of `sites` on the problem's
/// first route, and nothing on any other.
pub fn for_each_schedule<J: Journeys>(
    problem: &Problem<J>,
    sites: &[usize],
    mut take: impl FnMut(&Schedule),
) {
    if !problem.routes.is_empty() {
        extend(&mut Schedule::empty(problem), problem, sites, &mut take);
    }
}

fn extend<J: Journeys>(
    schedule: &mut Schedule,
    problem: &Problem<J>,
    sites: &[usize],
    take: &mut impl FnMut(&Schedule),
) {
    let position = schedule.routes[0].visits().len();
    let departure = schedule.routes[0].last_departure();
    for &site in sites {
        let wanted = &problem.sites[site];
        let is_possible = departure <= wanted.latest && schedule.routes[0].admits(wanted);
        if !is_possible || schedule.has(wanted.place) {
            continue;
        }
        let route = &mut schedule.routes[0];
        route.insert(position, site, wanted.place);
        // A schedule that is late or over budget only by its return to the base can still be
        // extended, since the way back by another place may be quicker or cheaper.
        if route.reschedule(problem) && route.last_departure() <= problem.routes[0].end {
            let is_complete = route.is_back_in_time() && route.first_missing_role().is_none();
            if is_complete && schedule.cost() <= problem.budget {
                take(schedule);
            }
            extend(schedule, problem, sites, take);
        }
        schedule.routes[0].remove(position, 1).for_each(drop);
        schedule.routes[0].reschedule(problem);
    }
}
