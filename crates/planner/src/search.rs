//! The search by ruin and recreate. Each round takes some visits out of the current schedule and
//! fills the freed time. The result becomes the current schedule unless it is much worse, and what
//! counts as much worse shrinks as the search goes on.
//!
//! It uses only arithmetic that gives the same result on every platform.

use tourmeet_core::{Dice, Seed};

use crate::insertions::Insertions;
use crate::problem::{Journeys, Problem};
use crate::roles::sites_with;
use crate::ruin::Ruin;
use crate::schedule::Schedule;

/// The steps that a round counts for copying and rating its schedule.
const STEPS_A_ROUND: u64 = 20;
/// The share of the tolerance that is left at the end.
const FINAL_TOLERANCE: f64 = 0.05;
/// Noise lowers a site's weight by up to this share, so that rounds differ.
const NOISE: f32 = 0.6;
/// The chance that a visit which was just taken out is put back only if nothing else fits.
const CHANCE_OF_WAITING: f64 = 0.1;
/// The chance that other sites are tried for a required role whose visit was taken out.
const CHANCE_OF_A_NEW_SITE: f64 = 0.5;

/// How the search moves from one schedule to the next.
#[derive(Debug, Clone, Copy)]
pub struct Tactics {
    /// How much lower a rating the search may move to at first.
    pub tolerance: f64,
    /// By how much each unit of travel time lowers a rating when the search decides whether to move.
    /// Short journeys leave room for more visits. It has no bearing on which schedule is the best.
    pub travel_weight: f64,
    /// The most consecutive visits that a round takes out of one route.
    pub longest_run: usize,
    /// If this is set, a round tries only a few sites, up to this many, and may leave time unused.
    /// That suits a rating by which one more visit is not always better. Otherwise a round tries
    /// every site, and fills all the time that it can.
    pub sample: Option<usize>,
}

impl Tactics {
    /// The tactics for a rating that is the sum of the visited places' `scores`.
    pub fn for_sum_of_scores<J>(problem: &Problem<J>, scores: &[f64]) -> Self {
        let mean_score = scores.iter().sum::<f64>() / scores.len().max(1) as f64;
        let lengths = problem.routes.iter().map(|route| route.end.saturating_sub(route.start));
        let longest_route = f64::from(lengths.max().unwrap_or(0).max(1));
        Self {
            tolerance: 2.0 * mean_score,
            travel_weight: 4.0 * mean_score / longest_route,
            longest_run: 7,
            sample: None,
        }
    }
}

/// One search of a problem.
pub struct Search<'a, J> {
    /// What there is to visit.
    pub problem: &'a Problem<J>,
    /// The sites that may be visited, by their position in the problem. If the tactics take a
    /// sample, the earlier sites are drawn more often.
    pub sites: &'a [usize],
    /// How promising each place is, as a number above zero. This decides only which sites are tried
    /// first. Schedules are compared by their ratings.
    pub scores: &'a [f64],
    /// How to move.
    pub tactics: Tactics,
    /// The effort. Testing one site against one route is a step.
    pub steps: u64,
    /// The seed of every draw.
    pub seed: Seed,
}

impl<J: Journeys> Search<'_, J> {
    /// Returns the schedule with the highest rating that the search meets, which may be `start`. Of
    /// two with the same rating, it prefers the one with less travel. `start` must have the roles
    /// that its routes require, and every schedule that is rated then has them too.
    pub fn run(&self, start: Schedule, mut rate: impl FnMut(&Schedule) -> f64) -> Schedule {
        let Tactics { tolerance, travel_weight, longest_run, .. } = self.tactics;
        let with_travel = |rating: f64, schedule: &Schedule| {
            rating - travel_weight * f64::from(schedule.travel())
        };
        let required = self.problem.routes.iter().fold(0, |all, route| all | route.required_roles);
        let roles = (0..u32::BITS - required.leading_zeros()).map(|bit| 1 << bit & required);
        let mut round = Round {
            sites_by_role: roles.map(|role| sites_with(role, self.sites, self.problem)).collect(),
            search: self,
            dice: self.seed.dice(),
            ruin: Ruin::default(),
            insertions: Insertions::new(self.problem),
            was_visited: vec![false; self.problem.places],
        };
        let mut best_rating = rate(&start);
        let mut best = start.clone();
        let mut current_rating = with_travel(best_rating, &start);
        let mut current = start;
        let mut next = current.clone();
        while round.insertions.steps < self.steps && !self.sites.is_empty() {
            round.insertions.steps += STEPS_A_ROUND;
            next.clone_from(&current);
            let is_feasible =
                round.ruin.apply(&mut next, self.problem, longest_run, &mut round.dice);
            if !(is_feasible && round.refill_roles(&mut next)) {
                continue;
            }
            round.recreate(&mut next, &current);
            if next == current {
                continue;
            }
            let rating = rate(&next);
            if rating > best_rating || (rating == best_rating && next.travel() < best.travel()) {
                best_rating = rating;
                best.clone_from(&next);
            }
            let progress = round.insertions.steps as f64 / self.steps as f64;
            let luck = round.dice.fraction();
            let allowance = tolerance * (1.0 - (1.0 - FINAL_TOLERANCE) * progress) * luck * luck;
            if with_travel(rating, &next) >= current_rating - allowance {
                current_rating = with_travel(rating, &next);
                std::mem::swap(&mut current, &mut next);
            }
        }
        best
    }
}

/// What one round works with. It is kept from round to round, to reuse its memory.
struct Round<'a, J> {
    search: &'a Search<'a, J>,
    dice: Dice,
    ruin: Ruin,
    insertions: Insertions<'a, J>,
    /// For each place, whether the schedule had it before the ruin.
    was_visited: Vec<bool>,
    /// For each bit of a required role, the sites that fill it.
    sites_by_role: Vec<Vec<usize>>,
}

impl<J: Journeys> Round<'_, J> {
    /// Fills the required roles that the ruin has emptied, each with its old site or with the best of
    /// a few others, and returns whether it could.
    fn refill_roles(&mut self, ruined: &mut Schedule) -> bool {
        let Search { problem, scores, tactics, .. } = *self.search;
        let Self { dice, ruin, insertions, sites_by_role, .. } = self;
        for &route in &ruin.routes {
            while let Some(role) = ruined.routes[route].first_missing_role() {
                insertions.clear();
                let sites = &sites_by_role[role.trailing_zeros() as usize];
                let changes = !sites.is_empty() && dice.fraction() < CHANCE_OF_A_NEW_SITE;
                let draws =
                    if changes { 1 + dice.below(tactics.sample.unwrap_or(sites.len())) } else { 0 };
                for _ in 0..draws {
                    let site = draw(sites, dice);
                    let weight = scores[problem.sites[site].place] as f32;
                    insertions.consider(site, route, ruined, || weight);
                }
                for old in
                    ruin.removed.iter().filter(|old| problem.sites[old.site].roles & role != 0)
                {
                    insertions.consider(old.site, route, ruined, || 1e-3 * dice.fraction() as f32);
                }
                if !insertions.make_best(ruined) {
                    return false;
                }
                let visits = ruined.routes[route].visits();
                let filled = visits.iter().find(|new| problem.sites[new.site].roles & role != 0);
                // The visit that was replaced no longer leaves room for another.
                let replaced = (ruin
                    .removed
                    .iter()
                    .position(|old| filled.is_some_and(|new| new.site == old.site)))
                .or_else(|| {
                    ruin.removed.iter().position(|old| problem.sites[old.site].roles & role != 0)
                });
                if let Some(at) = replaced {
                    ruin.removed.remove(at);
                }
            }
        }
        true
    }

    /// Adds visits to `ruined`, which was `whole` before the ruin.
    fn recreate(&mut self, ruined: &mut Schedule, whole: &Schedule) {
        let Search { problem, sites, scores, tactics, .. } = *self.search;
        let Self { dice, ruin, insertions, was_visited, .. } = self;
        insertions.clear();
        whole.visits().for_each(|visit| was_visited[visit.place] = true);
        // A higher power favours high scores over short visits.
        let power = 1 + dice.below(3);
        let weight = |site: usize, dice: &mut Dice| {
            let score = scores[problem.sites[site].place] as f32;
            (0..power).fold(1.0 - NOISE * dice.fraction() as f32, |weight, _| weight * score)
        };
        // The routes that were not ruined have no more room for these sites than they had before.
        let mut try_new_site = |site: usize, dice: &mut Dice| {
            if !was_visited[problem.sites[site].place] {
                for route in &ruin.routes {
                    insertions.consider(site, *route, ruined, || weight(site, dice));
                }
            }
        };
        match tactics.sample {
            Some(most) => {
                (0..=dice.below(most)).for_each(|_| try_new_site(draw(sites, dice), dice))
            }
            None => sites.iter().for_each(|site| try_new_site(*site, dice)),
        }
        whole.visits().for_each(|visit| was_visited[visit.place] = false);
        for visit in &ruin.removed {
            // Among a few sites a removed one would nearly always win its place back.
            if tactics.sample.is_some() && dice.below(ruin.removed.len() + 1) < 1 + dice.below(2) {
                continue;
            }
            let share = if dice.fraction() < CHANCE_OF_WAITING { 0.01 } else { 1.0 };
            for route in 0..problem.routes.len() {
                insertions.consider(visit.site, route, ruined, || share * weight(visit.site, dice));
            }
        }
        let most_visits = match tactics.sample {
            Some(_) => {
                (ruin.removed.len() + [0, 1, 1, 1, 2, 2, 3][dice.below(7)]).saturating_sub(1)
            }
            None => usize::MAX,
        };
        for _ in 0..most_visits {
            if !insertions.make_best(ruined) {
                break;
            }
        }
    }
}

/// Draws a site, favouring the earlier ones. Each narrowing halves the range on average.
fn draw(sites: &[usize], dice: &mut Dice) -> usize {
    let narrowings = dice.below(if sites.len() > 100 { 5 } else { 3 });
    let range = (0..narrowings).fold(sites.len(), |range, _| 1 + dice.below(range));
    sites[dice.below(range)]
}
