//! The bundled studies from `init` to their reports, and the bundle that a reviewer gets.

use crate::workspace::Workspace;

/// A bundled study, cut to six scenarios, that rules have played.
fn after(study: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.run(&format!("init {study} -o study.toml")).exits(0);
    workspace.run("run study.toml --model rules --set scenarios.generate=6 --quiet").exits(0);
    workspace
}

#[test]
fn the_minority_study_sets_the_minority_beside_the_majority_and_a_baseline() {
    let workspace = after("minority-study");
    let report = workspace.run("report").exits(0).out;
    insta::assert_snapshot!(report.split("\nMain effects").next().unwrap());
    let table =
        workspace.run("report --table label-effects --reference majority_vote --format latex");
    let table = table.exits(0).out;
    assert!(
        table.contains(r"\label{") && table.contains(r"minority: no\_discussion vs majority\_vote")
    );
}

#[tokio::test]
async fn the_recommender_study_is_paired_and_only_people_rate() {
    let workspace = after("recommender-study");
    let report = workspace.run("report --format json").exits(0).out;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let effects = report["effects"].as_array().unwrap();
    let of_satisfaction = effects.iter().filter(|effect| effect["metric"] == "satisfaction");
    assert_eq!(of_satisfaction.map(|effect| &effect["paired"]).collect::<Vec<_>>(), [true; 3]);
    assert_eq!(workspace.sql("SELECT count(*) FROM evaluations").await, (3 * 6 * 4).to_string());
}

#[tokio::test]
async fn a_bundle_gives_the_same_report_in_an_empty_folder_and_replays_whole() {
    let author = after("minority-study");
    let report = author.run("report").exits(0).out;
    author.run("demo --quiet").exits(0);
    author.run("export --experiment minority --format bundle -o study.zip").exits(0);

    let reviewer = Workspace::new();
    let file = std::fs::File::open(author.folder.path().join("study.zip")).unwrap();
    zip::ZipArchive::new(file).unwrap().extract(&reviewer.folder).unwrap();
    assert_eq!(reviewer.run("report").exits(0).out, report);
    assert_eq!(reviewer.read("experiments/study.toml"), author.read("study.toml"));
    insta::assert_snapshot!(reviewer.run("replay --all").exits(0).out);
    let setup = reviewer.sql("SELECT min(setup_id) FROM setups").await;
    reviewer.run(&format!("check scenarios/{setup}.json")).exits(0);

    let id = reviewer.id().await;
    let forgery = format!(
        "UPDATE events SET data = json_set(data, '$.adopted', json('false'))
         WHERE meeting_id = '{id}' AND kind = 'vote_closed' AND data ->> 'adopted'"
    );
    reviewer.sql(&forgery).await;
    let replayed = reviewer.run("replay --all").exits(1);
    assert!((replayed.out + &replayed.err).contains(&id));
}
