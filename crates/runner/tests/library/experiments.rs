//! The meetings that an experiment comes to.

use tourmeet_runner::{Caps, Example, Study};

use crate::fixture::{Fixture, played_by, set};

const SMALL: &str = r#"
experiment = "small"
scenarios = { generate = 4, people = 3 }
rotate_seats = true
settings.max_turns = 30
factors = { conflict = ["aligned", "conflicting"], voting_rule = ["majority", "least_misery"] }
"#;

#[tokio::test]
async fn every_scenario_is_held_under_every_condition_in_every_seat_order_once() {
    let fixture = Fixture::new().await;
    fixture.write("small.toml", SMALL);
    let plan = fixture.study("small.toml", &set("")).plan(None, None);
    assert_eq!(fixture.run(&plan).await.finished, 48);
    assert_eq!(plan.experiment().unwrap().1.len(), 4);
    let shape = "SELECT condition, count(*), count(DISTINCT scenario_id) FROM experiment_meetings JOIN meetings USING (meeting_id) GROUP BY 1";
    insta::assert_snapshot!(fixture.sql(shape).await);
    let square = "SELECT DISTINCT count(*) FROM participants JOIN meetings USING (meeting_id) GROUP BY scenario_id, name, seat";
    assert_eq!(fixture.sql(square).await, "2", "once for each voting rule");
    let events = fixture.sql("SELECT count(*) FROM events").await;
    fixture.run(&fixture.study("small.toml", &set("title=Renamed")).plan(None, None)).await;
    assert_eq!(fixture.sql("SELECT count(*) FROM events").await, events);
    assert_eq!(fixture.sql("SELECT title FROM experiments").await, "Renamed");
}

#[tokio::test]
async fn each_bundled_study_plans_the_papers_meetings() {
    let fixture = Fixture::new().await;
    for (example, meetings) in [
        (Example::ValidationStudy, 50),
        (Example::ConflictStudy, 150),
        (Example::SpeakingOrderStudy, 450),
        (Example::GroupSizeStudy, 150),
    ] {
        let study = Study::example(example, &played_by("rules", ""), &fixture.config).unwrap();
        assert_eq!(study.size().unwrap().meetings, meetings, "{example:?}");
    }
}

#[tokio::test]
async fn a_plan_of_too_many_meetings_is_refused_however_it_is_used() {
    let fixture = Fixture::new().await;
    let options = played_by("mock-vllm/m", "");
    let rotated = "scenarios = 'pair.toml'\nrepeat = 1000000\nrotate_seats = true\nfactors.max_turns = [1, 2, 3, 4, 5, 6]";
    fixture.write("rotated.toml", rotated);
    let plan = fixture.study("pair.toml", &options).plan(None, Some(4_000_000_000));
    for refusal in [
        fixture.study("rotated.toml", &options).size().unwrap_err().to_string(),
        fixture.try_run(&plan).await.unwrap_err().to_string(),
        plan.preview(None, &fixture.config).await.unwrap_err().to_string(),
        plan.shard("0/2".parse().unwrap(), Caps::default()).err().unwrap().to_string(),
    ] {
        assert!(refusal.contains("at most 10000000"), "{refusal}");
    }
}
