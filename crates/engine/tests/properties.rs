//! Every turn rule × voting rule × option, with arbitrary seats. The oracles here read only the
//! log, and share no code with the engine.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use support::{BUDGET, Spend, drive, meeting, members};
use tourmeet_core::{
    Action, ActionKind, Ballot, Body, Cause, EndReason, Event, Fault, Member, Phase, Reply,
    Request, Role, SeatId, Seed, Task, TaskKind, TranscriptOrder,
};
use tourmeet_engine::{Arbitration, Protocol};

const TURN_RULES: [&str; 6] =
    ["round_robin", "random", "inviting", "facilitating", "least_conceded", "parallel"];
const VOTING_RULES: [(&str, &str, &str); 10] = [
    ("majority", "proposer_counts", "true"),
    ("majority", "proposer_counts", "false"),
    ("unanimous", "proposer_counts", "true"),
    ("single_decider", "single_decider", "B"),
    ("most_pleasure", "proposer_counts", "true"),
    ("most_pleasure", "floor", "5"),
    ("least_misery", "proposer_counts", "true"),
    ("least_misery", "floor", "3"),
    ("nash", "floor", "2"),
    ("average_without_misery", "floor", "3"),
];

#[derive(Debug, Clone, Copy)]
enum Temper {
    Agreeable,
    /// Any legal reply.
    Erratic,
    /// Any reply at all.
    Unruly,
    /// Never a valid reply.
    Broken,
}

#[derive(Debug, Clone)]
struct Table {
    seed: u64,
    tempers: Vec<Temper>,
    members: Vec<Member>,
    max_retries: u32,
    limits: (u32, Option<u32>, Option<u32>),
}

fn tables() -> impl Strategy<Value = Table> {
    let temper = prop_oneof![
        5 => Just(Temper::Agreeable), 2 => Just(Temper::Erratic),
        2 => Just(Temper::Unruly), 1 => Just(Temper::Broken),
    ];
    let seats = prop::collection::vec((temper, 1..4_u32, any::<bool>()), 2..=10);
    let limits =
        (1..60_u32, prop::option::weighted(0.2, 1..4_u32), prop::option::weighted(0.2, 1..99_u32));
    (any::<u64>(), seats, 0..10_usize, 0..3_u32, limits).prop_map(
        |(seed, seats, chair, max_retries, limits)| {
            let mut members = members(seats.len(), chair % seats.len());
            for (member, (_, max_steps, can_search)) in members.iter_mut().zip(&seats) {
                (member.max_steps, member.can_search) = (*max_steps, *can_search);
            }
            let tempers = seats.iter().map(|seat| seat.0).collect();
            Table { seed, tempers, members, max_retries, limits }
        },
    )
}

impl Table {
    fn reply(&self, request: &Request) -> Reply<Spend> {
        use ActionKind::*;
        let mut dice = request.seed(Seed(self.seed).derive("seat", request.seat.0)).dice();
        let temper = self.tempers[request.seat.index()];
        let anyone = SeatId(dice.below(self.members.len() + 2) as u32);
        let every = [Search, Ask, Reflect, Propose, Satisfied, Pass, Accept, Reject, Score];
        let kind = match (temper, &request.task) {
            (Temper::Broken, _) => return Reply::Invalid(Fault::new(Cause::CutOff, "Cut off.")),
            (Temper::Unruly, Task::Invite { .. }) => return Reply::Invite(anyone, String::new()),
            (Temper::Unruly, Task::Act { .. } | Task::Answer { .. }) => every[dice.below(9)],
            (_, Task::Arbitrate { among }) => {
                return Reply::Pick(among[0] + dice.below(2) as u32, String::new());
            }
            (_, Task::Rate) => panic!("no rating was asked for"),
            (_, Task::Propose) => return Reply::Propose(Spend(95 + dice.below(9) as u32)),
            (_, Task::Answer { .. }) => return Reply::Answer("Yes.".into()),
            (_, Task::Invite { eligible }) => {
                return Reply::Invite(eligible[dice.below(eligible.len())], String::new());
            }
            (Temper::Erratic, Task::Act { legal }) => legal[dice.below(legal.len())],
            (Temper::Agreeable, Task::Act { legal }) => [Satisfied, Accept, Score]
                .into_iter()
                .find(|k| legal.contains(k))
                .unwrap_or(Propose),
        };
        let action = match kind {
            Search => Action::Search { query: "lunch".into() },
            Ask => Action::Ask { target: anyone },
            Reflect => Action::Reflect,
            Propose => Action::Propose,
            Satisfied => Action::Satisfied,
            Pass => Action::Pass,
            Accept => Action::Accept,
            Reject => Action::Reject,
            _ => Action::Score { score: dice.below(12) as u8 },
        };
        Reply::Act(action, "Well.".into())
    }

    /// Parallel replies arrive in an order that `shuffle` decides.
    fn run(&self, protocol: &Protocol, from: &[Event<Spend>], shuffle: usize) -> Vec<Event<Spend>> {
        let meeting = meeting(protocol, &self.members, self.seed);
        let pick = |needs: usize, events: usize| events * shuffle % needs.max(1);
        drive(meeting, from.to_vec(), pick, |request, _| Some(self.reply(request)))
    }
}

type Scores = BTreeMap<SeatId, u64>;

fn scores(ballots: &BTreeMap<SeatId, Ballot>) -> Scores {
    ballots.iter().filter_map(|(seat, ballot)| Some((*seat, ballot.score()?.into()))).collect()
}

fn should_adopt(
    protocol: &Protocol,
    people: usize,
    proposer: SeatId,
    ballots: &BTreeMap<SeatId, Ballot>,
    current: Option<&Scores>,
) -> bool {
    let option = |key| protocol.voting_rule.options.get(key).map(String::as_str);
    let accepts = ballots.values().filter(|ballot| **ballot == Ballot::Accept).count();
    let scores = scores(ballots);
    let counted_in = usize::from(proposer != SeatId::MEDIATOR);
    let measure: fn(Vec<u64>) -> Option<u64> = match protocol.voting_rule.name.as_str() {
        "majority" if option("proposer_counts") == Some("true") => {
            return accepts + counted_in > people / 2;
        }
        "majority" => return accepts > (people - counted_in) / 2,
        "unanimous" => return accepts + counted_in == people,
        "single_decider" => {
            return proposer == SeatId(2) || ballots.get(&SeatId(2)) == Some(&Ballot::Accept);
        }
        "most_pleasure" | "average_without_misery" => {
            |scores| scores.into_iter().reduce(|a, b| a + b)
        }
        "nash" => |scores| scores.into_iter().reduce(|a, b| a * b),
        _ => |scores| scores.into_iter().min(),
    };
    let beats = |other: &Scores| {
        let shared = || scores.keys().filter(|seat| other.contains_key(seat));
        let ours = measure(shared().map(|seat| scores[seat]).collect());
        ours.is_some() && ours >= measure(shared().map(|seat| other[seat]).collect())
    };
    let floor = option("floor").map_or(0, |floor| floor.parse().expect("a whole floor"));
    let floors_each = protocol.voting_rule.name != "most_pleasure";
    scores.keys().any(|seat| *seat != proposer)
        && scores.values().all(|score| !floors_each || *score >= floor)
        && beats(&scores.keys().map(|seat| (*seat, floor)).collect())
        && current.is_none_or(beats)
}

fn assert_votes_are_sound(protocol: &Protocol, people: usize, log: &[Event<Spend>]) {
    let (mut on_vote, mut current) = (None, None);
    let mut cast = BTreeMap::new();
    for event in log {
        match &event.body {
            Body::VoteOpened { tabled, voters, .. } => {
                assert!(tabled.proposal.0 <= BUDGET, "an invalid plan reached a vote");
                assert_ne!(Some(&tabled.proposal), current.as_ref().map(|(plan, _)| plan));
                on_vote = Some((tabled, voters));
            }
            Body::Acted { seat, action, .. } if action.ballot().is_some() => {
                assert!(
                    action.ballot().and_then(Ballot::score).is_none_or(|s| (1..=10).contains(&s))
                );
                assert_eq!(cast.insert(*seat, action.ballot().expect("a ballot")), None);
            }
            Body::Failed { seat, phase: Phase::Voting, task: TaskKind::Action, .. } => {
                assert_eq!(cast.insert(*seat, Ballot::Abstain), None);
            }
            Body::VoteClosed { adopted, ballots, .. } => {
                let (tabled, voters) = on_vote.take().expect("an open vote");
                let cast = std::mem::take(&mut cast);
                assert_eq!(cast, ballots.iter().copied().collect(), "a ballot was invented");
                assert!(cast.keys().eq(voters));
                let earlier = current.as_ref().map(|(_, scores)| scores);
                assert_eq!(
                    *adopted,
                    should_adopt(protocol, people, tabled.proposer, &cast, earlier)
                );
                if *adopted {
                    current = Some((tabled.proposal.clone(), scores(&cast)));
                }
            }
            _ => {}
        }
    }
    assert!(on_vote.is_none(), "a vote was left open");
}

fn assert_turns_are_fair(protocol: &Protocol, members: &[Member], log: &[Event<Spend>]) {
    let speaker = |event: &Event<Spend>| match event.body {
        Body::TurnStarted { seat, phase: Phase::Conversation, .. } => Some(seat),
        _ => None,
    };
    let mut speakers: Vec<SeatId> = log.iter().filter_map(speaker).collect();
    assert!(speakers.windows(2).all(|pair| pair[0] != pair[1]), "two turns running");
    let mut cycle = members.len();
    if protocol.turn_rule.name == "facilitating" {
        let chairs = |seat: &SeatId| members[seat.index()].role == Role::Facilitator;
        assert!(speakers.iter().enumerate().all(|(index, seat)| chairs(seat) == (index % 2 == 0)));
        speakers.retain(|seat| !chairs(seat));
        cycle -= 1;
    }
    let distinct = |seats: &[SeatId]| seats.iter().collect::<BTreeSet<_>>().len() == seats.len();
    assert!(!protocol.balanced_turns || speakers.chunks(cycle).all(distinct));
    assert!(protocol.max_rounds.is_none_or(|most| speakers.len() <= most as usize * cycle));
}

fn assert_ends_for_its_reason(
    protocol: &Protocol,
    people: usize,
    log: &[Event<Spend>],
) -> EndReason {
    let Some(Event { turn, body: Body::Ended { reason } }) = log.last() else { panic!("no end") };
    let (mut streak, mut extra_turn, mut all_accepted) = (BTreeSet::new(), false, false);
    let mut counted_in = 1;
    for event in log {
        match &event.body {
            Body::TurnStarted { extra, .. } => {
                assert!(streak.len() < people, "it went on past consensus");
                extra_turn = *extra;
            }
            Body::Acted { seat, action: Action::Satisfied, .. } => drop(streak.insert(*seat)),
            Body::Acted { action: Action::Pass, .. } if extra_turn => {}
            Body::Acted { action: Action::Pass | Action::Propose, .. }
            | Body::Failed { task: TaskKind::Action, .. } => streak.clear(),
            Body::VoteOpened { tabled, .. } => {
                counted_in = usize::from(tabled.proposer != SeatId::MEDIATOR)
            }
            Body::Arbitrated { number, .. } => {
                let picked = log.iter().find_map(|event| match &event.body {
                    Body::VoteOpened { tabled, .. } if tabled.number == *number => {
                        Some(tabled.proposal.0)
                    }
                    _ => None,
                });
                assert!(picked.is_some_and(|plan| plan != 97) && *reason == EndReason::Arbitrated);
            }
            Body::VoteClosed { ballots, .. } => {
                let accepts = ballots.iter().filter(|(_, ballot)| *ballot == Ballot::Accept);
                all_accepted = protocol.end_on_adoption && accepts.count() + counted_in == people;
            }
            _ => {}
        }
    }
    assert_eq!(*reason == EndReason::Consensus, streak.len() == people || all_accepted);
    assert!(Some(turn.saturating_sub(people as u32)) <= protocol.max_turns);
    *reason
}

fn transcript(log: &[Event<Spend>]) -> Vec<Event<Spend>> {
    let (mut order, mut transcript) = (TranscriptOrder::default(), Vec::new());
    log.iter().for_each(|event| order.push(event.clone(), &mut transcript));
    transcript
}

fn assert_repeatable(table: &Table, protocol: &Protocol, log: &[Event<Spend>]) {
    assert_eq!(table.run(protocol, &[], 1), log, "one seed gave two logs");
    assert_eq!(transcript(&table.run(protocol, &[], 7)), transcript(log), "arrival order showed");
    // The log is cut where a process would wait for a seat.
    let cuts = (0..log.len()).filter(|at| matches!(log[*at].body, Body::Acted { .. }));
    let cuts: Vec<usize> = cuts.collect();
    let cut = Seed(table.seed).dice().pick(&cuts).copied().unwrap_or(0);
    let stored = serde_json::to_string(&log[..cut]).expect("events serialise");
    let stored: Vec<Event<Spend>> = serde_json::from_str(&stored).expect("events read back");
    assert_eq!(table.run(protocol, &stored, 1), log, "resuming changed the log");
}

fn protocols() -> Vec<Protocol> {
    let mut all = Vec::new();
    for (turn_rule, vote_turn_rule) in
        TURN_RULES[..5].iter().flat_map(|a| TURN_RULES.map(|b| (*a, b)))
    {
        for ((voting_rule, key, value), flags) in
            VOTING_RULES.iter().flat_map(|r| (0..16).map(move |f| (r, f)))
        {
            let mut protocol = Protocol::default();
            protocol.turn_rule = turn_rule.into();
            protocol.vote_turn_rule = vote_turn_rule.into();
            protocol.voting_rule = (*voting_rule).into();
            protocol.voting_rule.options.insert(key.to_string(), value.to_string());
            protocol.balanced_turns = flags & 1 != 0;
            protocol.volunteer_mode = flags & 2 != 0;
            protocol.private_reflection = flags & 4 != 0;
            protocol.end_on_adoption = flags & 8 != 0;
            let scores_without_floor =
                !matches!(*voting_rule, "majority" | "unanimous" | "single_decider")
                    && *key != "floor";
            if !(protocol.end_on_adoption && scores_without_floor) {
                all.push(protocol);
            }
        }
    }
    all
}

#[test]
fn every_meeting_ends_soundly_and_repeatably() {
    let reasons = std::cell::RefCell::new(BTreeSet::new());
    for (index, protocol) in protocols().into_iter().enumerate() {
        let rng_seed = RngSeed::Fixed(index as u64);
        let config = Config { cases: 1, rng_seed, failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&tables(), |table| {
            let mut protocol = protocol.clone();
            protocol.max_retries = table.max_retries;
            (protocol.deadlock_detection, protocol.deadlock_window) = (table.seed % 2 == 0, 1);
            protocol.arbitration = Arbitration::ALL.get(table.seed as usize / 2 % 4).copied();
            protocol.max_turns = Some(table.limits.0);
            (protocol.max_rounds, protocol.time_limit) = (table.limits.1, table.limits.2);
            let (log, people) = (table.run(&protocol, &[], 1), table.members.len());
            reasons.borrow_mut().insert(assert_ends_for_its_reason(&protocol, people, &log));
            assert_votes_are_sound(&protocol, people, &log);
            assert_turns_are_fair(&protocol, &table.members, &log);
            assert_repeatable(&table, &protocol, &log);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{protocol:?}\n{failure}"));
    }
    assert_eq!(reasons.borrow().len(), 7, "some way to end was never reached: {reasons:?}");
}
