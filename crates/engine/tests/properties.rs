//! Every turn rule × voting rule × option, with arbitrary seats. The oracles here read only the
//! log, and share no code with the engine.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use support::{BUDGET, Spend, drive, meeting, members};
use tourmeet_core::{
    Action, ActionKind, ArgumentSource, Ballot, Body, Cause, EndReason, Event, Fault, Member,
    Phase, Reply, Request, Role, SeatId, Seed, Task, TaskKind, TranscriptOrder,
};
use tourmeet_engine::{
    Arbitration, Protocol, RuleChoice, Rules, turn_rule_names, voting_rule_names,
    voting_rule_options, voting_rule_takes,
};

/// Each built-in voting rule with its defaults, and with each option that it takes. A new rule or
/// option is picked up here, and fails the test until it has an oracle or a value.
fn voting_rules() -> Vec<RuleChoice> {
    let mut all = Vec::new();
    for name in voting_rule_names() {
        all.push(name.into());
        for key in voting_rule_options().into_iter().filter(|key| voting_rule_takes(name, key)) {
            let value = match (key, name) {
                ("proposer_counts", _) => "false",
                ("single_decider", _) => "B",
                ("floor", "most_pleasure") => "5",
                ("floor", _) => "3",
                ("needed", _) => "2",
                ("veto_holders", _) => "B",
                _ => panic!("give the option `{key}` a value to be tested with"),
            };
            let mut choice = RuleChoice::from(name);
            choice.options.insert(key.into(), value.into());
            if key == "veto_holders" {
                choice.options.insert("needed".into(), "2".into());
            }
            all.push(choice);
        }
    }
    all
}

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
struct Group {
    seed: u64,
    tempers: Vec<Temper>,
    members: Vec<Member>,
    max_retries: u32,
    limits: (u32, Option<u32>, Option<u32>),
}

fn groups() -> impl Strategy<Value = Group> {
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
                member.max_steps = *max_steps;
                member.can_search = *can_search;
            }
            let tempers = seats.iter().map(|seat| seat.0).collect();
            Group { seed, tempers, members, max_retries, limits }
        },
    )
}

struct Arguments {
    target: SeatId,
    score: u8,
}

impl ArgumentSource for Arguments {
    type Error = std::convert::Infallible;

    fn target(&self) -> Result<SeatId, Self::Error> {
        Ok(self.target)
    }

    fn query(&self) -> Result<String, Self::Error> {
        Ok("lunch".into())
    }

    fn score(&self) -> Result<u8, Self::Error> {
        Ok(self.score)
    }
}

impl Group {
    fn reply(&self, request: &Request) -> Reply<Spend> {
        use ActionKind::{Accept, Propose, Satisfied, Score};
        let mut dice = request.seed(Seed(self.seed).derive("seat", request.seat.0)).dice();
        let temper = self.tempers[request.seat.index()];
        let anyone = SeatId(dice.below(self.members.len() + 2) as u32);
        let kind = match (temper, &request.task) {
            (Temper::Broken, _) => return Reply::Invalid(Fault::new(Cause::CutOff, "Cut off.")),
            (Temper::Unruly, Task::Invite { .. }) => return Reply::Invite(anyone, String::new()),
            (Temper::Unruly, Task::Act { .. } | Task::Answer { .. }) => {
                ActionKind::ALL[dice.below(ActionKind::ALL.len())]
            }
            (_, Task::Arbitrate { among }) => {
                return Reply::Pick(among[0] + dice.below(2) as u32, String::new());
            }
            (_, Task::Rate | Task::Question { .. }) => panic!("no rating was asked for"),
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
        let score = dice.below(12) as u8;
        let Ok(action) = kind.with_argument(&Arguments { target: anyone, score });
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
        "majority" if option("proposer_counts") != Some("false") => {
            return accepts + counted_in > people / 2;
        }
        "majority" => return accepts > (people - counted_in) / 2,
        "unanimous" => return accepts + counted_in == people,
        "quota" => {
            let b_consents =
                proposer == SeatId(2) || ballots.get(&SeatId(2)) == Some(&Ballot::Accept);
            return accepts + counted_in >= 2 && (b_consents || option("veto_holders").is_none());
        }
        "single_decider" => {
            return proposer == SeatId(2) || ballots.get(&SeatId(2)) == Some(&Ballot::Accept);
        }
        "most_pleasure" | "average_without_misery" => {
            |scores| scores.into_iter().reduce(|a, b| a + b)
        }
        "nash" => |scores| scores.into_iter().reduce(|a, b| a * b),
        "least_misery" => |scores| scores.into_iter().min(),
        other => panic!("write an oracle for the voting rule `{other}`"),
    };
    let beats = |other: &Scores| {
        let shared = || scores.keys().filter(|seat| other.contains_key(seat));
        let ours = measure(shared().map(|seat| scores[seat]).collect());
        ours.is_some() && ours >= measure(shared().map(|seat| other[seat]).collect())
    };
    let usual_floor = if protocol.voting_rule.name == "average_without_misery" { 5 } else { 0 };
    let floor = option("floor").map_or(usual_floor, |floor| floor.parse().expect("a whole floor"));
    let floors_each = protocol.voting_rule.name != "most_pleasure";
    scores.keys().any(|seat| *seat != proposer)
        && scores.values().all(|score| !floors_each || *score >= floor)
        && beats(&scores.keys().map(|seat| (*seat, floor)).collect())
        && current.is_none_or(beats)
}

fn assert_votes_are_sound(protocol: &Protocol, people: usize, log: &[Event<Spend>]) {
    let mut on_vote = None;
    let mut current = None;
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
    let mut streak = BTreeSet::new();
    let mut extra_turn = false;
    let mut all_accepted = false;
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
    let mut order = TranscriptOrder::default();
    let mut transcript = Vec::new();
    log.iter().for_each(|event| order.push(event.clone(), &mut transcript));
    transcript
}

fn assert_repeatable(group: &Group, protocol: &Protocol, log: &[Event<Spend>]) {
    assert_eq!(group.run(protocol, &[], 1), log, "one seed gave two logs");
    assert_eq!(transcript(&group.run(protocol, &[], 7)), transcript(log), "arrival order showed");
    // The log is cut where a process would wait for a seat.
    let cuts = (0..log.len()).filter(|at| matches!(log[*at].body, Body::Acted { .. }));
    let cuts: Vec<usize> = cuts.collect();
    let cut = Seed(group.seed).dice().pick(&cuts).copied().unwrap_or(0);
    let stored = serde_json::to_string(&log[..cut]).expect("events serialise");
    let stored: Vec<Event<Spend>> = serde_json::from_str(&stored).expect("events read back");
    assert_eq!(group.run(protocol, &stored, 1), log, "resuming changed the log");
}

fn protocols() -> Vec<Protocol> {
    let mut all = Vec::new();
    let vote_turn_rules = turn_rule_names(Phase::Voting);
    let turn_rules = turn_rule_names(Phase::Conversation).into_iter();
    for (turn_rule, vote_turn_rule) in
        turn_rules.flat_map(|a| vote_turn_rules.iter().map(move |b| (a, *b)))
    {
        for (voting_rule, flags) in
            voting_rules().iter().flat_map(|rule| (0..16).map(move |flags| (rule, flags)))
        {
            let mut protocol = Protocol::default();
            protocol.turn_rule = turn_rule.into();
            protocol.vote_turn_rule = vote_turn_rule.into();
            protocol.voting_rule = voting_rule.clone();
            protocol.balanced_turns = flags & 1 != 0;
            protocol.volunteer_mode = flags & 2 != 0;
            protocol.private_reflection = flags & 4 != 0;
            protocol.end_on_adoption = flags & 8 != 0;
            // Some rules need an option, either always or under `end_on_adoption`.
            let is_valid = Rules::new(protocol.clone(), members(3, 0)).is_ok();
            assert!(is_valid || voting_rule.options.is_empty(), "{protocol:?}");
            all.extend(is_valid.then_some(protocol));
        }
    }
    for name in voting_rule_names() {
        assert!(all.iter().any(|protocol| protocol.voting_rule.name == name), "{name} is untested");
    }
    all
}

#[test]
fn every_meeting_ends_soundly_and_repeatably() {
    let reasons = std::cell::RefCell::new(BTreeSet::new());
    for (index, protocol) in protocols().into_iter().enumerate() {
        let rng_seed = RngSeed::Fixed(index as u64);
        let config = Config { cases: 1, rng_seed, failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&groups(), |group| {
            let mut protocol = protocol.clone();
            protocol.max_retries = group.max_retries;
            protocol.deadlock_detection = group.seed % 2 == 0;
            protocol.deadlock_window = 1;
            protocol.arbitration = Arbitration::ALL.get(group.seed as usize / 2 % 4).copied();
            protocol.max_turns = Some(group.limits.0);
            protocol.max_rounds = group.limits.1;
            protocol.time_limit = group.limits.2;
            let log = group.run(&protocol, &[], 1);
            let people = group.members.len();
            reasons.borrow_mut().insert(assert_ends_for_its_reason(&protocol, people, &log));
            assert_votes_are_sound(&protocol, people, &log);
            assert_turns_are_fair(&protocol, &group.members, &log);
            assert_repeatable(&group, &protocol, &log);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{protocol:?}\n{failure}"));
    }
    assert_eq!(reasons.borrow().len(), 7, "some way to end was never reached: {reasons:?}");
}
