//! The search and the exhaustive listing, held to a plain scheduler that shares no code with them.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tourmeet_core::Seed;
use tourmeet_planner::{
    Journeys, Problem, RouteLimits, Schedule, Search, Site, Tactics, bound_on_schedules,
    for_each_schedule,
};

/// Journeys drawn at random, so that a detour is often quicker or cheaper than the direct way.
#[derive(Debug, Clone)]
struct Drawn(Vec<Vec<(u32, u64)>>);

impl Journeys for Drawn {
    fn time(&self, from: usize, to: usize) -> u32 {
        self.0[from][to].0
    }

    fn fare(&self, from: usize, to: usize) -> u64 {
        self.0[from][to].1
    }
}

const PLACES: usize = 6;
const BASE: usize = 0;

fn problems(routes: usize) -> impl Strategy<Value = Problem<Drawn>> {
    let site = (1..PLACES, 0..60_u32, 0..80_u32, 1..25_u32, 0..9_u64, 1..8_u32, 0..3_u32).prop_map(
        |(place, earliest, length, stay, cost, days, roles)| Site {
            place,
            earliest,
            latest: earliest + length,
            stay,
            cost,
            days,
            roles: roles / 2,
        },
    );
    let row = prop::collection::vec((0..30_u32, 0..4_u64), PLACES);
    (prop::collection::vec(site, 1..8), prop::collection::vec(row, PLACES), 40..150_u32, 5..40_u64)
        .prop_map(move |(sites, journeys, end, budget)| Problem {
            sites: sites.into(),
            places: PLACES,
            routes: vec![RouteLimits { days: 7, ..RouteLimits::round_trip(BASE, 5, end) }; routes],
            budget,
            journeys: Drawn(journeys),
        })
}

/// The start of each visit and the cost, if a route in this order keeps to its limits.
fn plain_schedule(problem: &Problem<Drawn>, order: &[usize]) -> Option<(Vec<u32>, u64)> {
    let limits = problem.routes[0];
    let (mut now, mut at, mut cost) = (limits.start, BASE, 0);
    let (mut days, mut roles) = (limits.days, 0);
    let mut starts = Vec::new();
    for site in order.iter().map(|site| problem.sites[*site]) {
        let (time, fare) = problem.journeys.0[at][site.place];
        let start = site.earliest.max(now + time);
        days &= site.days;
        if start > site.latest || days == 0 || roles & site.roles != 0 {
            return None;
        }
        starts.push(start);
        (now, at) = (start + site.stay, site.place);
        roles |= site.roles;
        cost += site.cost + fare;
    }
    let (time, fare) = if order.is_empty() { (0, 0) } else { problem.journeys.0[at][BASE] };
    (now + time <= limits.end && cost + fare <= problem.budget).then_some((starts, cost + fare))
}

fn every_feasible_order(problem: &Problem<Drawn>) -> BTreeSet<Vec<usize>> {
    let mut orders = vec![Vec::new()];
    let mut next = 0;
    while let Some(order) = orders.get(next).cloned() {
        let place = |site: &usize| problem.sites[*site].place;
        let unused =
            (0..problem.sites.len()).filter(|new| order.iter().all(|old| place(old) != place(new)));
        orders.extend(unused.map(|site| [&order[..], &[site]].concat()));
        next += 1;
    }
    orders.into_iter().skip(1).filter(|order| plain_schedule(problem, order).is_some()).collect()
}

fn orders(schedule: &Schedule) -> Vec<Vec<usize>> {
    let sites = |route: &tourmeet_planner::Route| route.visits().iter().map(|v| v.site).collect();
    schedule.routes().iter().map(sites).collect()
}

fn assert_feasible(problem: &Problem<Drawn>, schedule: &Schedule) {
    let mut total = 0;
    for (order, route) in orders(schedule).iter().zip(schedule.routes()) {
        let (starts, cost) = plain_schedule(problem, order).expect("a feasible route");
        assert_eq!(route.visits().iter().map(|visit| visit.start).collect::<Vec<_>>(), starts);
        total += cost;
    }
    assert!(total == schedule.cost() && total <= problem.budget);
    // A site with a role may come again on another route.
    let mut seen = BTreeSet::new();
    for (number, route) in schedule.routes().iter().enumerate() {
        let has_role = |site: usize| problem.sites[site].roles != 0;
        assert!(
            route
                .visits()
                .iter()
                .all(|visit| seen.insert((visit.place, has_role(visit.site).then_some(number))))
        );
    }
}

const SCORES: [f64; PLACES] = [1.0, 3.0, 5.0, 2.0, 7.0, 4.0];

fn search(problem: &Problem<Drawn>, sample: Option<usize>) -> Schedule {
    let sites: Vec<usize> = (0..problem.sites.len()).collect();
    let tactics = Tactics { sample, ..Tactics::for_sum_of_scores(problem, &SCORES) };
    let search =
        Search { problem, sites: &sites, scores: &SCORES, tactics, steps: 5_000, seed: Seed(1) };
    search.run(Schedule::empty(problem), |schedule| {
        assert_feasible(problem, schedule);
        schedule.visits().map(|visit| SCORES[visit.place]).sum()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_listing_has_each_feasible_order_once(problem in problems(1)) {
        let sites: Vec<usize> = (0..problem.sites.len()).collect();
        let mut listed = Vec::new();
        for_each_schedule(&problem, &sites, |schedule| {
            assert_feasible(&problem, schedule);
            listed.push(orders(schedule).remove(0));
        });
        listed.sort();
        prop_assert!(listed.len() as f64 <= bound_on_schedules(&problem, &sites));
        prop_assert_eq!(listed, Vec::from_iter(every_feasible_order(&problem)));
    }

    #[test]
    fn the_search_meets_only_feasible_schedules_and_repeats_itself(
        problem in (1..4_usize).prop_flat_map(problems),
        sample in prop::option::of(1..5_usize),
    ) {
        prop_assert_eq!(search(&problem, sample), search(&problem, sample));
    }

    #[test]
    fn a_required_role_is_in_every_schedule_that_is_rated(mut problem in problems(2), sample in 1..5_usize) {
        problem.routes.iter_mut().for_each(|route| route.required_roles = 1);
        let sites: Vec<usize> = (0..problem.sites.len()).collect();
        let mut start = Schedule::empty(&problem);
        if start.fill_roles(&sites, &problem) {
            let tactics = Tactics { sample: Some(sample), ..Tactics::for_sum_of_scores(&problem, &SCORES) };
            Search { problem: &problem, sites: &sites, scores: &SCORES, tactics, steps: 2_000, seed: Seed(1) }.run(start, |schedule| {
                assert_feasible(&problem, schedule);
                assert!(orders(schedule).iter().all(|order| order.iter().any(|site| problem.sites[*site].roles == 1)));
                schedule.visits().map(|visit| SCORES[visit.place]).sum()
            });
        }
    }
}

#[test]
fn the_search_gives_up_a_high_score_for_two_lower_ones_that_fit_together() {
    let site =
        |place, stay| Site { place, earliest: 0, latest: 99, stay, cost: 0, days: 1, roles: 0 };
    let problem = Problem {
        sites: [site(4, 30), site(2, 25), site(5, 25)].into(),
        places: PLACES,
        routes: vec![RouteLimits::round_trip(BASE, 0, 53)],
        budget: 0,
        journeys: Drawn(vec![vec![(1, 0); PLACES]; PLACES]),
    };
    for sample in [None, Some(2)] {
        let best = search(&problem, sample);
        assert_eq!(best.visits().map(|visit| SCORES[visit.place]).sum::<f64>(), 9.0);
    }
}
