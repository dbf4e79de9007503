//! Random decisions, and whole negotiations over them in memory.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tourmeet_bargaining::{RuleMediator, RuleSeat};
use tourmeet_core::{Body, Event, ExplanationStyle, Member, Reply, Request, Role, Seed, View};
use tourmeet_decision::{Alternative, Decision, Issue, Outcome};
use tourmeet_engine::{Meeting, Need, Protocol, Rules};
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::{DecisionUtility, Profile, Space, Strategy, Utilities};

#[derive(Debug)]
pub(crate) struct Problem {
    pub decision: Arc<Decision>,
    pub profiles: Vec<Profile>,
}

/// SplitMix64, so that another language can draw the same problems.
fn fractions(mut state: u64) -> impl Iterator<Item = f64> {
    std::iter::repeat_with(move || {
        state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    })
}

impl Problem {
    /// Each person has uniform weights, and uniform values stretched to span 0 to 1 in each issue.
    pub(crate) fn random(
        seed: u64,
        people: usize,
        issues: usize,
        options: usize,
        strategy: Strategy,
    ) -> Self {
        let mut decision = Decision::default();
        let mut draws = fractions(seed);
        for issue in 0..issues {
            let option = |at| {
                let mut option = Alternative::default();
                option.name = format!("option {issue}.{at}");
                option
            };
            decision.issues.push(Issue {
                name: format!("issue {issue}"),
                options: (0..options).map(option).collect(),
            });
        }
        let profile = |_| {
            let mut profile = Profile::default();
            profile.strategy = strategy;
            profile.weights =
                decision.issues.iter().map(|issue| issue.name.clone()).zip(&mut draws).collect();
            for issue in &decision.issues {
                let raw: Vec<f64> = draws.by_ref().take(options).collect();
                let (least, most) = raw
                    .iter()
                    .fold((1.0, 0.0), |(least, most), value| (value.min(least), value.max(most)));
                let values = raw.iter().map(|value| (value - least) / (most - least));
                let values: BTreeMap<_, _> =
                    issue.options.iter().map(|option| option.name.clone()).zip(values).collect();
                profile.values.insert(issue.name.clone(), values);
            }
            profile
        };
        Self { profiles: (0..people).map(profile).collect(), decision: Arc::new(decision) }
    }

    pub(crate) fn decision_utilities(&self) -> (Arc<Space>, Vec<DecisionUtility>) {
        let space = Arc::new(Space::new(self.decision.clone()));
        (
            space.clone(),
            self.profiles
                .iter()
                .map(|profile| DecisionUtility::new(profile.clone(), space.clone()))
                .collect(),
        )
    }
}

pub(crate) struct Held {
    #[allow(dead_code, reason = "the benchmark only pays for keeping it")]
    pub log: Vec<Event<Offer>>,
    pub agreement: Option<Outcome>,
    pub rounds: u32,
}

pub(crate) fn negotiate(problem: &Problem, protocol: Protocol, seed: u64) -> Held {
    hold(problem, protocol, seed, |rules| {
        move |request: &Request, view: &View<Offer>| rules.reply(request, view)
    })
}

/// `seat` is given what each profile would do by rule, and returns what sits there.
pub(crate) fn hold<S>(
    problem: &Problem,
    protocol: Protocol,
    seed: u64,
    seat: impl Fn(RuleSeat) -> S,
) -> Held
where
    S: Fn(&Request, &View<Offer>) -> Reply<Offer>,
{
    let matter = Matter::Decision(problem.decision.clone());
    let seed = Seed(seed);
    let utilities =
        Utilities::new(&matter, problem.profiles.iter().map(|profile| ("", Some(profile))));
    let mut members = Vec::new();
    let mut seats = Vec::new();
    for (at, utility) in (0_u32..).zip(utilities.0.into_iter().flatten()) {
        let influence = utility.profile().influence;
        let name = format!("Person {at}");
        let rules = RuleSeat::new(utility, ExplanationStyle::Auto, seed.derive("seat", at));
        members.push(Member {
            name,
            role: Role::Attendee,
            influence,
            max_steps: 5,
            can_search: false,
            may_pass: rules.best().is_none(),
        });
        seats.push(seat(rules));
    }
    let rules = Rules::new(protocol, members).expect("a valid protocol");
    let mut meeting = Meeting::new(rules, matter.clone().into(), seed)
        .with_mediator(Box::new(RuleMediator(matter)));
    let mut log = meeting.advance(Duration::ZERO);
    while meeting.ended().is_none() {
        for need in meeting.needs() {
            let Need::Reply(request) = need else { panic!("nobody can search") };
            let reply = seats[request.seat.index()](&request, &meeting.view(&request));
            log.extend(meeting.submit(&request, reply).expect("the meeting asked for this"));
        }
        log.extend(meeting.advance(Duration::ZERO));
    }
    let is_adoption =
        |event: &Event<Offer>| matches!(event.body, Body::VoteClosed { adopted: true, .. });
    let mut since_adoption = log.iter().rev().skip_while(|event| !is_adoption(event));
    let agreement = since_adoption.find_map(|event| match &event.body {
        Body::VoteOpened { tabled, .. } => tabled.proposal.as_outcome().cloned(),
        _ => None,
    });
    Held { log, agreement, rounds: meeting.rounds() }
}
