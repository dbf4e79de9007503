//! Whole negotiations over random decisions.

mod support;

use std::sync::Arc;

use futures_util::FutureExt;
use proptest::prelude::{ProptestConfig, any, prop, proptest};
use proptest::test_runner::RngSeed;
use support::{Held, Problem, hold, negotiate};
use tourmeet_bargaining::HybridSeat;
use tourmeet_core::{
    Action, ActionKind, Body, BoxFuture, Outcome as SeatOutcome, Reply, Request, Response, Seat,
    SeatId, Seed, Task, Term, View,
};
use tourmeet_decision::Outcome;
use tourmeet_engine::Protocol;
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::{Strategy, solve};

/// Stands where a model would: it agrees to anything, and proposes at random.
struct Pushover(Seed);

impl Seat<Offer> for Pushover {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        _: &'a View<Offer>,
    ) -> BoxFuture<'a, Response<Offer>> {
        let mut dice = request.seed(self.0).dice();
        let offered =
            [Action::Accept, Action::Score { score: 10 }, Action::Satisfied, Action::Propose];
        let reply = match &request.task {
            Task::Act { legal } => Reply::Act(
                offered.into_iter().find(|action| legal.contains(&action.kind())).expect("one is"),
                "Yes!".into(),
            ),
            _ => Reply::Propose(Offer::Decision(Outcome {
                choices: (0..3).map(|_| dice.below(3) as u16).collect(),
            })),
        };
        Box::pin(std::future::ready(reply.into()))
    }
}

fn assert_nobody_is_sold_out(problem: &Problem, held: &Held) {
    let (_, people) = problem.decision_utilities();
    let mut on_vote = Outcome::default();
    let mut current = Outcome::default();
    let assert_tolerable = |seat: SeatId, outcome: &Outcome| {
        let person = &people[seat.index()];
        assert!(
            person.veto_in(outcome).is_none()
                && person.utility(outcome) >= person.profile.reservation - 1e-9
        );
    };
    let mut promises: Vec<(SeatId, Vec<Term>)> = Vec::new();
    for event in &held.log {
        match &event.body {
            Body::VoteOpened { tabled, .. } => {
                on_vote = tabled.proposal.as_outcome().expect("a decision").clone();
                if tabled.proposer != SeatId::MEDIATOR {
                    assert_tolerable(tabled.proposer, &on_vote);
                }
            }
            Body::VoteClosed { adopted: true, .. } => current = on_vote.clone(),
            // A promise is about reaching an agreement, and not about giving up a better one.
            Body::ChangeOffered { .. } => promises.clear(),
            Body::Acted { seat, action: Action::Accept | Action::Score { score: 2.. }, .. } => {
                assert_tolerable(*seat, &on_vote)
            }
            Body::Acted { seat, action: Action::Satisfied, .. } => {
                assert_tolerable(*seat, &current)
            }
            Body::Acted { seat, action, speech, .. } if action.kind() == ActionKind::Reject => {
                let is_broken = |(by, terms): &(SeatId, Vec<Term>)| {
                    by == seat && terms.iter().all(|term| on_vote.has(*term))
                };
                assert!(!promises.iter().any(is_broken), "a commitment was not kept");
                promises.extend(
                    speech.commitment.iter().map(|c| (*seat, [&c.given[..], &c.accepts].concat())),
                );
            }
            Body::Failed { .. } => panic!("a seat gave no valid reply"),
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_rule_based_or_hybrid_seat_accepts_a_veto_or_goes_below_its_reservation(
        seed in any::<u64>(),
        people in prop::collection::vec((0..Strategy::ALL.len(), 0.0..1.0, prop::collection::vec((0..3_u16, 0..3_u16), 0..3)), 2..=4),
        voting_rule in prop::sample::select(vec!["unanimous", "majority", "least_misery", "average_without_misery", "nash"]),
        (is_hybrid, is_mediated, is_improved) in any::<(bool, bool, bool)>(),
    ) {
        let mut problem = Problem::random(seed, people.len(), 3, 3, Strategy::Integrative);
        Arc::make_mut(&mut problem.decision).forbidden = vec![vec![Term { issue: 0, option: 0 }, Term { issue: 1, option: 1 }]];
        for (profile, (strategy, reservation, vetoes)) in problem.profiles.iter_mut().zip(people) {
            profile.strategy = Strategy::ALL[strategy];
            profile.reservation = reservation * reservation;
            profile.vetoes = vetoes.into_iter().map(|(issue, option)| problem.decision.label(Term { issue, option })).collect();
        }
        let mut protocol = Protocol::for_decision();
        protocol.voting_rule = voting_rule.into();
        protocol.end_on_adoption = voting_rule == "unanimous";
        protocol.deadlock_detection = is_mediated;
        protocol.improve_agreement = is_improved;
        protocol.max_rounds = Some(8);
        let held = if is_hybrid {
            hold(&problem, protocol, seed, |rules| {
                let model = Box::new(Pushover(Seed(seed)));
                let matter = Matter::Decision(problem.decision.clone());
                let seat = HybridSeat { model, rules, matter, max_retries: 3 };
                move |request: &Request, view: &View<Offer>| match seat.respond(request, view).now_or_never() {
                    Some(Response { outcome: SeatOutcome::Reply(reply), .. }) => reply,
                    _ => panic!("it has a reply at once"),
                }
            })
        } else {
            negotiate(&problem, protocol, seed)
        };
        assert_nobody_is_sold_out(&problem, &held);
        let (space, people) = problem.decision_utilities();
        assert!(voting_rule != "unanimous" || held.agreement.is_none() || space.any_feasible(&people).is_some());
    }
}

/// A smaller sample of what `cargo xtask negotiation` measures.
#[test]
fn integrative_seats_nearly_always_find_nearly_the_best() {
    let mut welfare = 0.0;
    let mut optimal = 0;
    for seed in 5_001..=5_200 {
        let problem = Problem::random(seed, 3, 5, 5, Strategy::Integrative);
        let held = negotiate(&problem, Protocol::for_decision(), seed);
        let agreement = held.agreement.expect("an agreement");
        let (space, people) = problem.decision_utilities();
        let solution = solve(&space, &people);
        optimal += u32::from(solution.improvement_on(&agreement, &people).is_none());
        welfare += people.iter().map(|p| p.utility(&agreement)).sum::<f64>()
            / solution.max_welfare.unwrap().value;
    }
    assert!(welfare / 200.0 >= 0.97 && optimal >= 180, "{welfare} {optimal}");
}

#[test]
fn the_strategies_by_time_give_ground_in_their_order() {
    let rounds = [Strategy::Conceder, Strategy::Linear, Strategy::Boulware].map(|strategy| {
        let held = |seed| {
            negotiate(&Problem::random(seed, 3, 4, 4, strategy), Protocol::for_decision(), seed)
        };
        (0..10).map(|seed| held(seed).rounds).sum::<u32>()
    });
    assert!(rounds[0] < rounds[1] && rounds[1] < rounds[2], "{rounds:?}");
}

#[test]
fn improving_an_agreement_harms_nobody_and_leaves_few_that_could_be_bettered() {
    let mut improving = Protocol::for_decision();
    improving.improve_agreement = true;
    let mut optimal = [0, 0];
    for seed in 6_001..=6_100 {
        let problem = Problem::random(seed, 2, 7, 5, Strategy::Integrative);
        let (space, people) = problem.decision_utilities();
        let solution = solve(&space, &people);
        let [before, after] = [Protocol::for_decision(), improving.clone()]
            .map(|protocol| negotiate(&problem, protocol, seed).agreement.expect("an agreement"));
        assert!(people.iter().all(|one| one.utility(&after) >= one.utility(&before) - 1e-9));
        for (count, outcome) in optimal.iter_mut().zip([before, after]) {
            *count += u32::from(solution.improvement_on(&outcome, &people).is_none());
        }
    }
    assert!(optimal[0] < optimal[1] && optimal[1] >= 95, "{optimal:?}");
}

#[test]
fn a_proposal_that_comes_back_says_why() {
    let mut returns = 0;
    for (seed, strategy) in (0..60).zip(Strategy::ALL.iter().cycle()) {
        let problem = Problem::random(seed, 3, 1, 8, *strategy);
        let mut proposed = Vec::new();
        let mut announcement = String::new();
        for event in negotiate(&problem, Protocol::for_decision(), seed).log {
            if let Body::Acted { action: Action::Propose, speech, .. } = event.body {
                announcement = speech.message;
            } else if let Body::VoteOpened { tabled, .. } = event.body {
                let comes_back = proposed.contains(&tabled.proposal);
                assert_eq!(announcement.contains("again, because"), comes_back, "{announcement}");
                returns += usize::from(comes_back);
                proposed.push(tabled.proposal.clone());
            }
        }
    }
    assert!(returns > 0);
}

#[test]
fn human_like_seats_who_trade_reach_more_welfare_than_those_who_split_each_issue() {
    let welfare = [0.0, 1.0].map(|trading| {
        let of_seed = |seed| {
            let mut problem = Problem::random(seed, 2, 3, 4, Strategy::HumanLike);
            problem.profiles.iter_mut().for_each(|profile| profile.trading = trading);
            // Each option that is better for the first person is worse for the second.
            let mut opposite = problem.profiles[0].values.clone();
            for value in opposite.values_mut().flat_map(|issue| issue.values_mut()) {
                *value = 1.0 - *value;
            }
            problem.profiles[1].values = opposite;
            let held = negotiate(&problem, Protocol::for_decision(), seed);
            let agreement = held.agreement.expect("an agreement");
            problem.decision_utilities().1.iter().map(|one| one.utility(&agreement)).sum::<f64>()
        };
        (0..50).map(of_seed).sum::<f64>() / 50.0
    });
    assert!(welfare[0] + 0.02 < welfare[1], "{welfare:?}");
}
