//! A family's spreadsheet and a researcher's survey, each from the file to the result.

use crate::workspace::Workspace;

fn family() -> Workspace {
    Workspace::new()
        .file("flats.csv", include_str!("../../../../fixtures/flats.csv"))
        .file("flats.toml", include_str!("../../../../fixtures/flats.toml"))
}

#[tokio::test]
async fn two_commands_lead_from_a_sheet_to_a_decision_that_replays_without_the_sheet() {
    let workspace = family();
    workspace.run("init decision --from flats.csv").exits(0);
    let held = workspace.run("run decision.toml --json").exits(0).json();
    assert_eq!(held[0]["end_reason"], "consensus");
    std::fs::remove_file(workspace.folder.path().join("flats.csv")).unwrap();
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}

#[test]
fn the_meeting_and_the_solution_speak_of_the_attributes() {
    let workspace = family();
    insta::assert_snapshot!("flats_meeting", workspace.run("run flats.toml").exits(0).out);
    insta::assert_snapshot!("flats_solved", workspace.run("solve flats.toml").exits(0).out);
}

#[test]
fn a_survey_is_imported_held_and_reported_beside_the_people_and_the_baselines() {
    // In every group, Hills has the best average and Coast the least misery.
    let ratings_of = |group| {
        let rows = [
            "Ana,Hills,5",
            "Ana,Coast,3",
            "Ana,City,1",
            "Ben,Hills,2",
            "Ben,Coast,3",
            "Ben,City,5",
        ];
        rows.map(|row| format!("{group},{row}\n")).concat()
    };
    let survey = ["A", "B", "C", "D"].map(ratings_of).concat();
    let workspace = Workspace::new()
        .file("survey.csv", format!("group,person,option,rating\n{survey}"))
        .file("choices.csv", "group,choice\nA,Coast\nB,Coast\nC,Hills\nD,none\n");
    workspace.run("import ratings survey.csv --choices choices.csv --output groups.json").exits(0);
    workspace.run("run groups.json --quiet").exits(0);
    let report = workspace.run("report --json").exits(0).json().remove(0);
    let picks = |source: &str| {
        let rows = report["against_people"].as_array().unwrap();
        let row = rows.iter().find(|row| row["source"] == source).unwrap();
        (3.0 * row["same_choice"]["rate"].as_f64().unwrap()).round()
    };
    assert_eq!(["chance", "commonest", "average", "least_misery"].map(picks), [1.0, 2.0, 1.0, 2.0]);
    insta::assert_snapshot!(workspace.run("report --table observed-choices").exits(0).out);
}
