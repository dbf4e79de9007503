//! Experiment files: what they expand to, and running them.

use serde_json::json;

use crate::mock::{PAIR, Server, Step, WithWorkspace, agreeable};
use crate::workspace::Workspace;

pub(crate) const SMALL: &str = r#"
experiment = "small"
scenarios = { generate = 4, people = 3 }
rotate_seats = true
settings.max_turns = 30
factors = { conflict = ["aligned", "conflicting"], voting_rule = ["majority", "least_misery"] }
"#;

#[tokio::test]
async fn every_scenario_is_held_under_every_condition_in_every_seat_order_once() {
    let workspace = Workspace::new().file("small.toml", SMALL);
    let said = workspace.run("run small.toml").exits(0).out;
    assert!(said.contains("48 of 48 meetings finished, in 4 conditions"), "{said}");
    let shape = "SELECT condition, count(*), count(DISTINCT scenario_id) FROM experiment_meetings JOIN meetings USING (meeting_id) GROUP BY 1";
    insta::assert_snapshot!(workspace.sql(shape).await);
    let square = "SELECT DISTINCT count(*) FROM participants JOIN meetings USING (meeting_id) GROUP BY scenario_id, name, seat";
    assert_eq!(workspace.sql(square).await, "2", "once for each voting rule");
    let events = workspace.sql("SELECT count(*) FROM events").await;
    workspace.run("run small.toml --set title=Renamed").exits(0);
    assert_eq!(workspace.sql("SELECT count(*) FROM events").await, events);
    assert_eq!(workspace.sql("SELECT title FROM experiments").await, "Renamed");
}

#[test]
fn each_bundled_study_plans_the_papers_meetings() {
    let workspace = Workspace::new();
    for (name, meetings) in
        [("validation", 50), ("conflict", 150), ("speaking-order", 450), ("group-size", 150)]
    {
        workspace.run(&format!("init {name}-study")).exits(0);
        let said = workspace.run(&format!("check {name}.toml --model rules")).exits(0).out;
        assert!(said.contains(&format!("valid: {meetings} meetings")), "{said}");
    }
}

#[tokio::test]
async fn models_are_dealt_round_the_seats_and_one_failure_stops_nothing_else() {
    let server = Server::answering(|body| match body["model"] == "bad" {
        true => Step::Status(400, json!({"error": {"message": "No."}})),
        false => agreeable(body),
    })
    .await;
    let file =
        "scenarios = 'pair.toml'\nfactors.model = ['vllm/bad', ['vllm/a', 'vllm/b'], 'vllm/a']";
    let workspace = server.workspace().file("models.toml", file);
    workspace.run("run models.toml --concurrency 1").exits(1);
    let seats = "SELECT status, group_concat(model ORDER BY seat) FROM meetings JOIN participants USING (meeting_id) GROUP BY meeting_id ORDER BY 2";
    assert_eq!(
        workspace.sql(seats).await,
        "finished|vllm/a,vllm/a\nfinished|vllm/a,vllm/b\nfailed|vllm/bad,vllm/bad"
    );
    let bad = &workspace.run("report --json").exits(0).json()[0]["conditions"][0];
    assert_eq!(
        json!([bad["meetings"], bad["failed"], bad["consensus"]["rate"]]),
        json!([1, 1, null])
    );
}

#[test]
fn a_bad_experiment_names_its_faults_and_those_of_its_scenarios() {
    let file = "scenarios = 'pair.toml'\nrepeats = 2\n[factors]\nturn_rule = ['round_robin', 'invite']\nmax_turns = [5, 5]";
    let workspace =
        Workspace::new().file("pair.toml", PAIR.replace("09:00", "soon")).file("bad.toml", file);
    insta::assert_snapshot!(workspace.run("check bad.toml").exits(2).err);
}

#[test]
fn a_factor_that_changes_the_scenario_is_still_paired_and_an_edit_replaces_the_plan() {
    let file = |budgets| format!("scenarios.generate = 3\nfactors.constraints.budget = {budgets}");
    let workspace = Workspace::new().file("e.toml", file("[100, 101]"));
    workspace.run("run e.toml").exits(0);
    assert_eq!(workspace.run("report --json").json()[0]["comparisons"][0]["paired"], true);
    let workspace = workspace.file("e.toml", file("[100]"));
    assert!(workspace.run("run e.toml").exits(0).err.contains("3 earlier meetings left"));
    assert_eq!(workspace.run("report --json").json()[0]["conditions"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn another_model_adds_a_condition_and_other_flags_bring_a_warning() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace().file("e.toml", "scenarios = 'pair.toml'\nmodels = 'vllm/a'");
    for (flags, conditions, warnings) in
        [("", 1, 0), ("--model vllm/b", 2, 0), ("--model vllm/b --seed 1", 2, 1)]
    {
        workspace.run(&format!("run e.toml {flags}")).exits(0);
        let report = workspace.run("report --json").exits(0).json().remove(0);
        let found = ["conditions", "warnings"].map(|key| report[key].as_array().unwrap().len());
        assert_eq!(found, [conditions, warnings], "{flags}");
    }
}

#[test]
fn no_condition_is_labelled_with_a_value_that_its_meetings_lack() {
    let file = "scenarios.generate = 1
factors = { voting_rule = ['least_misery'], temperature = [0.2, 0.8] }";
    let workspace = Workspace::new().file("e.toml", file);
    for (set, said) in [
        ("settings.Voting-Rule=unanimous", "would replace the factor `voting_rule`"),
        ("participants.*.temperature=0.5", "would replace the factor `temperature`"),
        ("factors.voting_rule=[majority,Majority]", "is listed twice"),
    ] {
        assert!(workspace.run(&format!("run e.toml --set {set}")).exits(2).err.contains(said));
    }
    workspace.run("check e.toml --set participants.0.temperature=1").exits(0);
    workspace.run("run e.toml --set settings.voting_rule.floor=2").exits(0);
    let warnings = workspace.run("report --json").json()[0]["warnings"].to_string();
    assert!(warnings.contains("share meetings"), "rules have no temperature: {warnings}");
}
