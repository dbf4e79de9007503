//! The solver against plain brute force, which shares no code with it.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tourmeet_core::{Currency, Proposal, Seed, Term};
use tourmeet_decision::{Alternative, Decision, Issue, Outcome};
use tourmeet_utility::{DecisionUtility, PersonalConstraint, Profile, Space, clash, solve};

/// Utilities are in sixty-fourths, so that ties are common and every sum is exact.
const WHOLE: u32 = 64;

type Objective<'a> = &'a dyn Fn(&[u32]) -> f64;

#[derive(Debug, Clone)]
struct Person {
    values: Vec<Vec<u32>>,
    floor: u32,
    vetoes: Vec<Term>,
}

fn decision(costs: &[Vec<(u32, u32)>]) -> Decision {
    let mut decision = Decision::default();
    for (issue, options) in costs.iter().enumerate() {
        let option = |(at, (cost, days)): (usize, &(u32, u32))| {
            let mut option = Alternative::default();
            option.name = format!("o{at}");
            option.cost = (*cost).into();
            option.days = (*days).into();
            option
        };
        decision.issues.push(Issue {
            name: format!("i{issue}"),
            options: options.iter().enumerate().map(option).collect(),
        });
    }
    decision.currency = Some(Currency::USD);
    decision
}

fn problems() -> impl Strategy<Value = (Decision, Vec<Person>)> {
    use prop::collection::vec;
    let options = vec(vec((0..9_u32, 0..4_u32), 1..=4), 4);
    let term = || (0..4_u16, 0..12_u16);
    let limits =
        (prop::option::of(5..30_u32), prop::option::of(3..12_u32), vec((term(), term()), 0..3));
    let people = vec((vec(vec(0..=4_u32, 4), 4), 0..40_u32, vec(term(), 0..2)), 1..=4);
    (options, limits, people).prop_map(|(options, (budget, max_days, forbidden), people)| {
        let term = |(issue, at): (u16, u16)| Term {
            issue,
            option: at % options[usize::from(issue)].len() as u16,
        };
        let mut decision = decision(&options);
        decision.budget = budget.map(Into::into);
        decision.max_days = max_days.map(Into::into);
        decision.forbidden = forbidden
            .into_iter()
            .filter(|(a, b)| a.0 != b.0)
            .map(|(a, b)| vec![term(a), term(b)])
            .collect();
        let person = |(values, floor, vetoes): (_, _, Vec<_>)| Person {
            values,
            floor,
            vetoes: vetoes.into_iter().map(term).collect(),
        };
        (decision, people.into_iter().map(person).collect())
    })
}

fn profile(person: &Person, decision: &Decision) -> Profile {
    let mut profile = Profile::default();
    for (issue, values) in decision.issues.iter().zip(&person.values) {
        let values = issue
            .options
            .iter()
            .zip(values)
            .map(|(option, value)| (option.name.clone(), f64::from(*value) / 4.0));
        profile.values.insert(issue.name.clone(), values.collect());
        profile.weights.insert(issue.name.clone(), 1.0);
    }
    profile.reservation = f64::from(person.floor) / f64::from(WHOLE);
    profile.vetoes = person.vetoes.iter().map(|term| decision.label(*term)).collect();
    profile
}

fn decision_utilities(profiles: &[Profile], space: &Arc<Space>) -> Vec<DecisionUtility> {
    profiles.iter().map(|profile| DecisionUtility::new(profile.clone(), space.clone())).collect()
}

/// Each feasible outcome, with everyone's utility.
fn brute_force(decision: &Decision, people: &[Person]) -> Vec<(Outcome, Vec<u32>)> {
    let mut all = vec![Vec::new()];
    for issue in &decision.issues {
        all = all
            .iter()
            .flat_map(|start| {
                (0..issue.options.len() as u16).map(move |at| [&start[..], &[at]].concat())
            })
            .collect();
    }
    let rated = all.into_iter().map(|choices| {
        let utility = |p: &Person| {
            choices.iter().zip(&p.values).map(|(at, values)| 4 * values[usize::from(*at)]).sum()
        };
        (Outcome { choices: choices.clone() }, people.iter().map(utility).collect::<Vec<u32>>())
    });
    let is_feasible = |(outcome, utilities): &(Outcome, Vec<u32>)| {
        let will_do = |(p, utility): (&Person, &u32)| {
            *utility >= p.floor && !p.vetoes.iter().any(|term| outcome.has(*term))
        };
        outcome.violations(decision).is_empty() && people.iter().zip(utilities).all(will_do)
    };
    rated.filter(is_feasible).collect()
}

proptest! {
    #![proptest_config(Config { cases: 1_500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_solver_agrees_with_brute_force((decision, people) in problems()) {
        let feasible = brute_force(&decision, &people);
        let profiles: Vec<Profile> = people.iter().map(|person| profile(person, &decision)).collect();
        let space = Arc::new(Space::new(Arc::new(decision)));
        let applied = decision_utilities(&profiles, &space);
        let solution = solve(&space, &applied);

        let is_dominated = |ours: &Vec<u32>| feasible.iter().any(|(_, other)| other != ours && other.iter().zip(ours).all(|(a, b)| a >= b));
        let frontier = feasible.iter().filter(|(_, utilities)| !is_dominated(utilities)).count();
        prop_assert_eq!((solution.feasible, solution.pareto_size), (Some(feasible.len() as u64), Some(frontier as u64)));
        let share = |units: u32| f64::from(units) / f64::from(WHOLE);
        let welfare = |u: &[u32]| share(u.iter().sum());
        let nash = |u: &[u32]| u.iter().zip(&people).map(|(u, p)| share(u - p.floor)).product();
        let least = |u: &[u32]| share(*u.iter().min().unwrap());
        let objectives: [Objective; 3] = [&welfare, &nash, &least];
        for (optimum, objective) in [&solution.max_welfare, &solution.nash, &solution.egalitarian].into_iter().zip(objectives) {
            let best = feasible.iter().map(|(_, utilities)| objective(utilities)).reduce(f64::max);
            let found = feasible.iter().find(|(outcome, _)| Some(outcome) == optimum.as_ref().map(|o| &o.outcome));
            prop_assert_eq!((optimum.as_ref().map(|o| o.value), found.map(|(_, utilities)| objective(utilities))), (best, best));
        }
        for (outcome, utilities) in feasible.iter().take(5) {
            prop_assert_eq!(solution.improvement_on(outcome, &applied).is_some(), is_dominated(utilities));
        }
        let alone = brute_force(&space.decision, &people[..1]).into_iter().map(|(_, u)| share(u[0])).reduce(f64::max);
        prop_assert_eq!(applied[0].favourite().map(|favourite| applied[0].utility(&favourite)), alone);
    }

    #[test]
    fn a_clash_cannot_hold_and_has_nothing_to_spare((decision, people) in problems()) {
        let profiles: Vec<Profile> = people.iter().map(|person| profile(person, &decision)).collect();
        let space = Arc::new(Space::new(Arc::new(decision.clone())));
        if brute_force(&decision, &people).is_empty() {
            let applied = decision_utilities(&profiles, &space);
            let demands = clash(&space, &applied, &solve(&space, &applied));
            let holds_without = |dropped: usize| {
                let mut kept: Vec<Person> = people.iter().map(|p| Person { floor: 0, vetoes: Vec::new(), ..p.clone() }).collect();
                for (_, (person, demand)) in demands.iter().enumerate().filter(|(at, _)| *at != dropped) {
                    match demand {
PersonalConstraint::Requirement(..) => panic!("these profiles require nothing"),
                        PersonalConstraint::Reservation(_) => kept[*person].floor = people[*person].floor,
                        PersonalConstraint::Veto(name) => kept[*person].vetoes.push(decision.term(name).unwrap()),
                    }
                }
                !brute_force(&decision, &kept).is_empty()
            };
            prop_assert!(!holds_without(usize::MAX) && (0..demands.len()).all(holds_without));
        }
    }
}

#[test]
fn traits_are_scaled_so_that_the_best_outcome_is_1_and_the_worst_0() {
    let mut decision = decision(&[vec![(100, 0), (400, 0)], vec![(0, 0), (100, 0)]]);
    decision.issues[0].options[1].comfort = 5.0;
    let mut profile = Profile::default();
    profile.economy = 0.4;
    profile.comfort = 0.6;
    profile.likes.insert("i1: o1".into(), 0.3);
    let decision_utility = DecisionUtility::new(profile, Arc::new(Space::new(Arc::new(decision))));
    // Before scaling, the first issue's dear option gains 0.6 - 0.3, and the second's 0.3 - 0.1.
    let utilities = [[0, 0], [0, 1], [1, 0], [1, 1]]
        .map(|choices| decision_utility.utility(&Outcome { choices: choices.into() }));
    assert_eq!(utilities, [0.0, 0.4, 0.6, 1.0]);
}

/// Four people with random values for 30 issues of 5 options, which is too many outcomes to walk.
fn large_problem(reservations: [f64; 4]) -> (Arc<Space>, Vec<DecisionUtility>) {
    let decision = decision(&vec![vec![(0, 0); 5]; 30]);
    let mut dice = Seed(1).dice();
    let profiles = reservations.map(|reservation| {
        let mut profile = Profile::default();
        for issue in &decision.issues {
            let values = issue.options.iter().map(|option| (option.name.clone(), dice.fraction()));
            profile.values.insert(issue.name.clone(), values.collect());
            profile.weights.insert(issue.name.clone(), 1.0);
        }
        profile.reservation = reservation;
        profile
    });
    let space = Arc::new(Space::new(Arc::new(decision)));
    let people = decision_utilities(&profiles, &space);
    (space, people)
}

/// What the outcome that is best for the first two people together is worth to each of them.
fn best_for_two(space: &Space, people: &[DecisionUtility]) -> [f64; 2] {
    let best = |issue| {
        let joint = |option: &u16| {
            people[..2].iter().map(|p| p.share(Term { issue, option: *option })).sum::<f64>()
        };
        (0..5).max_by(|a, b| joint(a).total_cmp(&joint(b))).expect("options")
    };
    let outcome = Outcome { choices: (0..space.issues() as u16).map(best).collect() };
    [people[0].utility(&outcome), people[1].utility(&outcome)]
}

#[test]
fn a_rare_feasible_outcome_in_a_large_space_is_found() {
    let (space, people) = large_problem([0.0; 4]);
    let [first, second] = best_for_two(&space, &people).map(|utility| utility - 1e-6);
    let (space, people) = large_problem([first, second, 0.0, 0.0]);
    let solution = solve(&space, &people);
    let utilities = &solution.max_welfare.as_ref().expect("a feasible outcome").utilities;
    assert!(utilities[0] >= first && utilities[1] >= second);
    assert_eq!(clash(&space, &people, &solution), []);
}

#[test]
fn a_clash_in_a_large_space_is_proved_and_named() {
    let (space, people) = large_problem([0.0; 4]);
    // No outcome gives the two more in all, so both cannot gain.
    let [first, second] = best_for_two(&space, &people).map(|utility| utility + 0.001);
    let (space, people) = large_problem([first, second, 0.3, 0.3]);
    let solution = solve(&space, &people);
    assert_eq!((solution.exact, solution.feasible), (true, Some(0)));
    assert_eq!(
        clash(&space, &people, &solution),
        [(0, PersonalConstraint::Reservation(first)), (1, PersonalConstraint::Reservation(second))]
    );
}

#[test]
fn a_search_that_gives_up_claims_no_clash() {
    // Two people split 31 issues, and each wants half. No average of the two rules that out.
    let decision = decision(&vec![vec![(0, 0); 2]; 31]);
    let profiles = [vec![4, 0], vec![0, 4]].map(|values| {
        let person = Person { values: vec![values; 31], floor: WHOLE / 2, vetoes: Vec::new() };
        profile(&person, &decision)
    });
    let space = Arc::new(Space::new(Arc::new(decision)));
    let people = decision_utilities(&profiles, &space);
    let solution = solve(&space, &people);
    assert_eq!((solution.exact, solution.feasible, &solution.max_welfare), (false, None, &None));
    assert_eq!(clash(&space, &people, &solution), []);
}
