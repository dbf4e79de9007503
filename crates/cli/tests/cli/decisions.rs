//! Household decisions, with rule-based seats.

use crate::workspace::Workspace;
pub(crate) use tourmeet_testing::scenarios::DINNER;

#[tokio::test]
async fn the_demo_decision_is_told_explained_and_measured() {
    let workspace = Workspace::new();
    let out = workspace.run("demo decision").exits(0).out;
    insta::assert_snapshot!(out);
    let id = workspace.id().await;
    assert_eq!(workspace.run(&format!("show {id}")).exits(0).out, out);
    let mut tables = Vec::new();
    for query in [
        "SELECT agreed, rounds, round(welfare, 3), round(least_utility, 3), round(gini, 3), most_conceded, round(welfare_ratio, 3), pareto_optimal, exact FROM measures",
        "SELECT name, round(opening_utility, 2), round(utility, 2), round(conceded, 2), reservation FROM participants",
        "SELECT issue, option FROM choices JOIN meetings ON proposal_id = final_proposal_id",
        "SELECT name, round(utility, 2), vetoed FROM utilities JOIN proposals USING (proposal_id) WHERE number = 1",
        "SELECT turn, speaker, given, accepts FROM commitments LIMIT 1",
    ] {
        tables.push(format!("{query}\n{}\n", workspace.sql(query).await));
    }
    insta::assert_snapshot!(tables.join("\n"));
    workspace.run(&format!("replay {id}")).exits(0);
}

#[tokio::test]
async fn a_better_outcome_for_all_is_named_if_it_was_missed() {
    let workspace = Workspace::new().file("dinner.toml", DINNER);
    assert_eq!(
        workspace.run("run dinner.toml --json").exits(0).json()[0]["choices"].to_string(),
        r#"{"food":"pizza","film":"horror"}"#
    );
    workspace.run("init car").exits(0);
    workspace
        .run("run car.toml --set participants.*.profile.strategy=linear --repeat 4 --quiet")
        .exits(0);
    let id = workspace.sql("SELECT meeting_id FROM measures JOIN meetings USING (meeting_id) WHERE NOT pareto_optimal ORDER BY meetings.rowid DESC LIMIT 1").await;
    let out = workspace.run(&format!("show {id}")).exits(0).out;
    insta::assert_snapshot!(out[out.find(" Utility").unwrap()..]);
}

#[tokio::test]
async fn where_nothing_is_feasible_there_is_no_agreement_and_the_clash_is_named() {
    let workspace = Workspace::new().file("dinner.toml", DINNER);
    for (flags, clash) in [
        (
            "--set participants.0.profile.vetoes=horror --set participants.1.profile.reservation=0.5",
            "Ana's veto of film: horror and Ben's reservation of 0.5.",
        ),
        (
            "--set participants.*.profile.vetoes=[comedy,horror]",
            "Ben's veto of film: comedy and Ben's veto of film: horror.",
        ),
    ] {
        let out =
            workspace.run(&format!("run dinner.toml {flags}")).exits(0).out.replace('\n', " ");
        assert!(
            out.contains("No plan was adopted.")
                && out.contains("Nothing is feasible")
                && out.contains(clash),
            "{out}"
        );
    }
    assert_eq!(
        workspace.sql("SELECT DISTINCT agreed, best_welfare, welfare FROM measures").await,
        "0|NULL|NULL"
    );
    let out = workspace
        .run("demo --set participants.*.profile.reservation=0.8 --set settings.max_turns=9")
        .exits(0)
        .out;
    assert!(
        out.contains("Nothing feasible was found") && out.contains("reservation of 0.8"),
        "{out}"
    );
}

#[test]
fn every_fault_in_a_decision_is_reported_at_once() {
    let scenario = r#"[constraints]
budget = "900 EUR"
forbidden = [["yes", "tent"], ["tent", "hotel"]]
[settings]
voting_rule = "most_pleasure"
arbitration = "welfare"
[[issues]]
name = "bed"
options = [{ name = "tent", cost = "$20" }, { name = "hotel", days = "many" }, "Tent"]
[[issues]]
name = "dog"
options = ["yes", "no"]
[[issues]]
name = "cat"
options = ["yes", "no"]
[[participants]]
name = "Ana"
profile = { economy = 1, weights = { bed = 1, dgo = 1, cat = 1 }, values = { bed = { tent = 7 }, dog = { yes = 1, no = 0 } }, vetoes = ["motel"] }
[[participants]]
name = "Ben"
agent = "hybrid"
"#;
    let workspace = Workspace::new().file("bad.toml", scenario);
    workspace.run("init car").exits(0);
    let impossible = workspace.run("check car.toml --set constraints.budget=100").exits(2).err;
    insta::assert_snapshot!(workspace.run("run bad.toml").exits(2).err + &impossible);
}

#[test]
fn a_plan_that_a_majority_forces_through_names_what_it_breaks() {
    let file = "issues = { name = ['Rex', 'Bella'], when = ['now', 'later'] }
        settings.voting_rule = 'majority'
        participants = [
            { name = 'Ana', profile.likes = { now = 0.5, Rex = 0.5 } },
            { name = 'Ben', profile = { likes.now = 0.5, vetoes = ['Rex'] } },
            { name = 'Cy', profile = { likes = { now = 0.5, Rex = 0.5 }, economy = 0.9 } },
        ]";
    let ran = Workspace::new().file("puppy.toml", file).run("run puppy.toml").exits(0);
    assert!(ran.out.contains("The plan breaks Ben's veto of name: Rex."), "{}", ran.out);
    assert!(ran.err.contains("has no effect, since no option has a `cost`"), "{}", ran.err);
}
