//! Voting rules and turn rules that a program registers, through the public API alone.
//!
//! The registries belong to the process, so each test uses names of its own.

use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use tourmeet_runner::rules::{
    Count, RuleError, TurnContext, TurnRule, Verdict, VotingRule, register_turn_rule,
    register_voting_rule,
};
use tourmeet_runner::{
    Body, Config, LoadOptions, Plan, Problems, Record, RunOptions, RunSummary, SeatId, Status,
    Store, Study,
};
use tourmeet_testing::mock;

const DINNER: &str = r#"
issues = { food = ["pizza", "sushi", "curry"], drink = ["tea", "wine"] }
settings.enable_post_eval = false
participants = [
    { name = "Ana", profile.likes.sushi = 1 },
    { name = "Ben", profile.likes.wine = 1 },
    { name = "Cy", profile.likes.curry = 1 },
]"#;

struct Voting(fn(&Count) -> Result<Verdict, RuleError>);

impl VotingRule for Voting {
    fn describe(&self) -> String {
        "One other person in favour is enough.".into()
    }

    fn decide(&self, count: &Count) -> Result<Verdict, RuleError> {
        self.0(count)
    }
}

const SECONDED: Voting = Voting(|count| Ok(Verdict::new(count.accepts() > 0, "by a seconder")));

struct Turns(fn(&TurnContext) -> Result<SeatId, RuleError>);

impl TurnRule for Turns {
    fn next(&self, context: &TurnContext) -> Result<SeatId, RuleError> {
        self.0(context)
    }
}

const BACKWARDS: Turns = Turns(|context| Ok(context.eligible[context.eligible.len() - 1]));

struct Program {
    folder: TempDir,
    store: Store,
}

impl Program {
    async fn new(config: &str) -> Self {
        let folder = TempDir::new().expect("a folder");
        std::fs::write(folder.path().join("config.toml"), config).expect("room for it");
        let store = Store::open(&folder.path().join("test.db")).await.expect("a database");
        Self { folder, store }
    }

    fn config(&self) -> Config {
        Config::load(Some(&self.folder.path().join("config.toml"))).expect("a valid config")
    }

    fn plan(&self, scenario: &str, settings: &[&str]) -> Result<Plan, Problems> {
        Ok(Study::parse("test.toml", scenario, &options(settings), &self.config())?
            .plan(None, None))
    }

    /// Returns the record of the plan's first meeting.
    async fn run(&self, plan: &Plan) -> (RunSummary, Record) {
        let options = RunOptions::default();
        let run = plan.run(&self.store, self.config().into(), &options, Arc::new(()));
        let summary = run.await.expect("a working database");
        let id = plan.meeting_ids().next().expect("a meeting");
        (summary, Record::load(&self.store, &id).await.expect("a stored meeting"))
    }

    async fn dinner(&self, settings: &[&str]) -> (RunSummary, Record) {
        self.run(&self.plan(DINNER, settings).expect("a valid scenario")).await
    }
}

fn options(settings: &[&str]) -> LoadOptions {
    let mut options = LoadOptions::default();
    options.set = settings.iter().map(|setting| format!("settings.{setting}")).collect();
    options
}

/// The record as a program would load it that had never registered the rule `name`.
fn without_rule(record: &Record, name: &str) -> Record {
    let stored = json!(record.scenario).to_string();
    let renamed = stored.replace(&format!("\"{name}\""), &format!("\"absent_{name}\""));
    let mut record = record.clone();
    record.scenario = serde_json::from_str(&renamed).expect("a scenario");
    record
}

/// The field in which a replay differs, once the first event of `kind` has `value` at `pointer`.
fn difference_after(record: &Record, kind: &str, pointer: &str, value: Value) -> String {
    let mut record = record.clone();
    let event = record.events.iter_mut().find(|event| event.body.kind() == kind).expect("one");
    let mut altered = json!(event);
    *altered.pointer_mut(pointer).expect("such a field") = value;
    *event = serde_json::from_value(altered).expect("an event");
    record.replay().expect("a replay").difference.expect("a difference").field
}

#[track_caller]
fn assert_replays_in_full(record: &Record) {
    let replay = record.replay().expect("a replay");
    assert!(replay.difference.is_none() && replay.missing_rules.is_empty(), "{replay:?}");
    assert_eq!(replay.matching_events, record.events.len());
}

#[tokio::test]
async fn a_model_is_told_the_rule_and_its_prompts_replay_without_it() {
    let noisy = Voting(|_| Ok(Verdict::new(true, "by\na \u{1b}seconder")));
    register_voting_rule("told", noisy).unwrap();
    let server = mock::Server::scripted([]).await;
    let program = Program::new(&format!("[endpoints.vllm]\nurl = '{}'", server.0.uri())).await;
    let scenario = mock::PAIR.replace("{ name", "{ model = 'vllm/m', name");
    let (_, record) = program.run(&program.plan(&scenario, &["voting_rule=Told"]).unwrap()).await;
    let last_prompt = server.bodies().await.last().unwrap().to_string();
    assert!(last_prompt.contains("One other person in favour is enough."), "{last_prompt}");
    assert!(last_prompt.contains("by a \u{fffd}seconder"), "{last_prompt}");
    assert_replays_in_full(&record);

    let replay = without_rule(&record, "told").replay().unwrap();
    assert!(replay.difference.is_none() && replay.prompts_compared, "{replay:?}");
    assert_eq!(replay.missing_rules, ["absent_told"]);
    assert_eq!(replay.unchecked_decisions, 1);
    assert_eq!(replay.matching_events, record.events.len() - 1);
}

#[tokio::test]
async fn a_replay_checks_a_verdict_with_the_rule_and_the_ballots_without_it() {
    register_voting_rule("seconded", SECONDED).unwrap();
    let (_, record) = Program::new("").await.dinner(&["voting_rule=seconded"]).await;
    assert_replays_in_full(&record);
    assert_eq!(difference_after(&record, "vote_closed", "/tally", json!("x")), "vote_closed.tally");

    let mut record = without_rule(&record, "seconded");
    let field = difference_after(&record, "vote_closed", "/ballots/0/1", json!("abstain"));
    assert_eq!(field, "vote_closed.ballots[0][1]");
    let closed = record.events.iter().position(|event| event.body.kind() == "vote_closed");
    record.events.truncate(closed.unwrap());
    assert_eq!(record.replay().unwrap().difference.unwrap().stored, "the end of the log");
}

#[tokio::test]
async fn a_turn_rule_orders_speakers_and_voters() {
    register_turn_rule("backwards", BACKWARDS).unwrap();
    let settings = ["turn_rule=backwards", "vote_turn_rule=backwards"];
    let (_, record) = Program::new("").await.dinner(&settings).await;
    let turns = record.events.iter().filter_map(|event| {
        if let Body::TurnStarted { seat, .. } = event.body { Some(seat.0) } else { None }
    });
    assert_eq!(turns.take(3).collect::<Vec<_>>(), [3, 2, 1]);
    assert_replays_in_full(&record);

    let record = without_rule(&record, "backwards");
    let replay = record.replay().unwrap();
    assert!(replay.difference.is_none() && replay.unchecked_decisions >= 2, "{replay:?}");
    assert_eq!(replay.missing_rules, ["absent_backwards"]);
    assert_eq!(difference_after(&record, "turn_started", "/seat", json!(9)), "turn_started.seat");
}

#[tokio::test]
async fn a_turn_rule_cannot_choose_a_seat_that_is_not_eligible() {
    let program = Program::new("").await;
    for (name, rule, said) in [
        ("nobody", Turns(|_| Ok(SeatId(9))), "chose seat 9, but only Ana, Ben and Cy can go next"),
        ("proposer", Turns(|_| Ok(SeatId(1))), "chose Ana, but only Ben and Cy can go next"),
    ] {
        register_turn_rule(name, rule).unwrap();
        let settings = [format!("turn_rule={name}"), format!("vote_turn_rule={name}")];
        let (summary, record) = program.dinner(&[&settings[0], &settings[1]]).await;
        assert_eq!(summary.errors, [format!("the turn rule `{name}` {said}")]);
        assert_eq!(record.row.status, Status::Failed);
        assert_replays_in_full(&record);
    }
}

#[tokio::test]
async fn a_rule_that_fails_halts_the_meeting_and_a_mended_one_carries_it_on() {
    let program = Program::new("").await;
    for (rule, said) in [
        (Voting(|_| Err("no quorum".into())), "no quorum"),
        (Voting(|count| panic!("{} is too few", count.people)), "3 is too few"),
    ] {
        register_voting_rule("fragile", rule).unwrap();
        let (summary, record) = program.dinner(&["voting_rule=fragile"]).await;
        let reason = format!("the voting rule `fragile` failed: {said}");
        assert_eq!(summary.errors, [reason.as_str()]);
        assert_eq!(record.events.last().unwrap().body, Body::Halted { reason });
        assert!(record.final_plan().is_none());
        assert_replays_in_full(&record);
    }
    register_voting_rule("fragile", SECONDED).unwrap();
    let (_, record) = program.dinner(&["voting_rule=fragile"]).await;
    assert_eq!(record.row.status, Status::Finished);
    assert_replays_in_full(&record);
    assert!(without_rule(&record, "fragile").replay().unwrap().difference.is_none());
}

#[tokio::test]
async fn a_meeting_whose_rule_has_changed_cannot_go_on_but_can_be_forked() {
    struct Reworded;
    impl VotingRule for Reworded {
        fn describe(&self) -> String {
            "Anything goes.".into()
        }

        fn decide(&self, _: &Count) -> Result<Verdict, RuleError> {
            Ok(Verdict::new(true, ""))
        }
    }
    let program = Program::new("").await;
    register_voting_rule("changing", Voting(|_| Err("not yet".into()))).unwrap();
    let (_, record) = program.dinner(&["voting_rule=changing"]).await;
    register_voting_rule("changing", Reworded).unwrap();
    let (summary, record) = program.run(&Plan::resume(&record)).await;
    assert!(summary.errors[0].contains("`changing` is not registered"), "{:?}", summary.errors);
    let (_, afresh) = program.dinner(&["voting_rule=changing"]).await;
    assert_ne!(afresh.row.meeting_id, record.row.meeting_id);

    let changes = options(&["voting_rule=majority"]);
    let (fork, _) = Plan::fork(&record, 0, &changes, None, &program.config()).unwrap();
    assert_eq!(program.run(&fork).await.1.row.status, Status::Finished);
}

#[tokio::test]
async fn a_failing_rule_does_not_cost_an_experiment_its_other_conditions() {
    register_voting_rule("broken", Voting(|_| Err("never".into()))).unwrap();
    let program = Program::new("").await;
    let text = "scenarios.generate = 12\nfactors.voting_rule = ['broken', 'majority']";
    let mut options = RunOptions::default();
    options.concurrency = 1;
    let study = Study::parse("study.toml", text, &LoadOptions::default(), &program.config());
    let plan = study.unwrap().plan(None, None);
    let run = plan.run(&program.store, program.config().into(), &options, Arc::new(()));
    let summary = run.await.unwrap();
    assert_eq!(summary.finished, 12);
    assert_eq!(summary.errors, ["the voting rule `broken` failed: never"]);
}

#[tokio::test]
async fn names_are_checked_when_they_are_registered_and_when_they_are_used() {
    register_voting_rule("top_10", SECONDED).unwrap();
    for (name, said) in [
        ("majority", "is taken by the built-in voting rule `majority`"),
        ("leastmisery", "is taken by the built-in voting rule `least_misery`"),
        ("top_1_0", "is too like the voting rule `top_10`"),
        ("", "cannot name a voting rule"),
        ("Two thirds", "cannot name a voting rule"),
    ] {
        let error = register_voting_rule(name, SECONDED).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
    assert!(register_turn_rule("parallel", BACKWARDS).is_err());

    let program = Program::new("").await;
    let error = |setting| program.plan(DINNER, &[setting]).err().unwrap().to_string();
    for said in [error("voting_rule=borda"), error("voting_rule=super_majority")] {
        assert!(said.contains("majority, unanimous") && said.contains("top_10"), "{said}");
    }
    assert!(error("turn_rule=top_10").contains("is not a turn rule"));
}

#[tokio::test]
async fn a_preview_reports_a_rule_that_fails_before_the_first_call() {
    register_turn_rule("undecided", Turns(|_| Err("cannot choose".into()))).unwrap();
    let program = Program::new("").await;
    let scenario = mock::PAIR.replace("{ name", "{ model = 'vllm/m', name");
    let plan = program.plan(&scenario, &["turn_rule=undecided"]).unwrap();
    let error = plan.preview(None, &program.config()).await.expect_err("the rule fails");
    assert!(error.to_string().contains("cannot choose"), "{error}");
}
