//! The first half of a round of the search, which takes runs of consecutive visits out of routes.
//! Taking runs that lie near each other frees time that other visits can really use. The idea is
//! from Christiaens and Vanden Berghe, "Slack Induction by String Removals for Vehicle Routing
//! Problems" (Transportation Science, 2020).

use tourmeet_core::Dice;

use crate::problem::{Journeys, Problem};
use crate::route::Visit;
use crate::schedule::Schedule;

/// The most runs of visits that one ruin takes out.
const MOST_RUNS: usize = 3;

/// What a ruin has changed.
#[derive(Default)]
pub(crate) struct Ruin {
    /// The routes that lost visits.
    pub routes: Vec<usize>,
    pub removed: Vec<Visit>,
}

impl Ruin {
    /// Takes up to `longest_run` visits out of each of a few routes, and returns whether the
    /// schedule is still feasible.
    pub(crate) fn apply<J: Journeys>(
        &mut self,
        schedule: &mut Schedule,
        problem: &Problem<J>,
        longest_run: usize,
        dice: &mut Dice,
    ) -> bool {
        self.removed.clear();
        self.routes.clear();
        let route_count = schedule.routes.len();
        let mut centre: Option<Visit> = None;
        for _ in 0..1 + dice.below(route_count.min(MOST_RUNS)) {
            let chosen = dice.below(route_count);
            if !self.routes.contains(&chosen) {
                self.routes.push(chosen);
            }
            let route = &mut schedule.routes[chosen];
            let visits = route.visits();
            if visits.is_empty() {
                continue;
            }
            let nearest = centre.and_then(|centre| {
                let distance = |at: &usize| problem.journeys.time(centre.place, visits[*at].place);
                (0..visits.len()).min_by_key(distance)
            });
            let middle = nearest.unwrap_or_else(|| dice.below(visits.len()));
            centre.get_or_insert(visits[middle]);
            let count = 1 + dice.below(longest_run.min(visits.len()));
            let first = middle.saturating_sub(dice.below(count)).min(visits.len() - count);
            self.removed.extend(route.remove(first, count));
            if !schedule.reschedule(chosen, problem) {
                return false;
            }
        }
        true
    }
}
