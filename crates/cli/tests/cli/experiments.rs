//! Running an experiment from the command line, and reporting on it.

use serde_json::json;

use crate::mock::{Server, Step, WithWorkspace, agreeable};
use crate::workspace::Workspace;

pub(crate) const SMALL: &str = r#"
experiment = "small"
scenarios = { generate = 4, people = 3 }
rotate_seats = true
settings.max_turns = 30
factors = { conflict = ["aligned", "conflicting"], voting_rule = ["majority", "least_misery"] }
"#;

#[test]
fn check_and_run_say_how_many_meetings_an_experiment_has() {
    let workspace = Workspace::new().file("small.toml", SMALL);
    for name in ["validation", "conflict", "speaking-order", "group-size"] {
        workspace.run(&format!("init {name}-study")).exits(0);
        assert!(workspace.read(&format!("{name}.toml")).contains("scenarios"));
    }
    assert!(workspace.run("check small.toml").exits(0).out.contains("valid: 48 meetings"));
    let said = workspace.run("run small.toml --set scenarios.generate=1").exits(0).out;
    assert!(said.contains("12 of 12 meetings finished, in 4 conditions"), "{said}");
    let err = workspace.run("check small.toml --set repeat=500000").exits(2).err;
    assert!(err.contains("at most 10000000"), "{err}");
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
fn a_report_warns_of_conditions_that_share_their_meetings() {
    let file = "scenarios.generate = 1
factors = { voting_rule = ['least_misery'], temperature = [0.2, 0.8] }";
    let workspace = Workspace::new().file("e.toml", file);
    workspace.run("run e.toml --set settings.voting_rule.floor=2").exits(0);
    let warnings = workspace.run("report --json").json()[0]["warnings"].to_string();
    assert!(warnings.contains("share meetings"), "rules have no temperature: {warnings}");
}
