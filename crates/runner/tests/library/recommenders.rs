//! Recommenders: built in, as a folder of plans, as a program and as a function.

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_runner::Config;

use crate::fixture::{Fixture, assert_replays, played_by, read_with, set};

const VALID: &str = r#"["Belém Tower", "Time Out Market"]"#;
const RESULT: &str = "SELECT recommender, valid, final_proposal_id NOTNULL FROM recommendations JOIN meetings USING (meeting_id)";

/// Makes the config name a shell script as the recommender `mine`.
fn with_program(fixture: &mut Fixture, script: &str, timeout: f64) {
    fixture.write("mine.sh", script);
    fixture.write(
        "config.toml",
        format!("[recommenders.mine]\ncommand = ['sh', 'mine.sh']\ntimeout = {timeout}"),
    );
    fixture.config = Arc::new(Config::load(Some(&fixture.path("config.toml"))).expect("a config"));
}

#[tokio::test]
async fn each_baseline_is_best_by_its_own_measure_and_has_no_seat_vote_or_rating() {
    let fixture = Fixture::new().await;
    for name in ["average", "least_misery", "most_pleasure", "random"] {
        assert_replays(
            &fixture.hold("demo.toml", &set(&format!("settings.recommender={name}"))).await,
        );
    }
    for (measure, best) in [("sum", "average"), ("min", "least_misery"), ("max", "most_pleasure")] {
        let query = format!(
            "SELECT recommender FROM recommendations JOIN participants USING (meeting_id) GROUP BY 1
             ORDER BY {measure}(utility) DESC, recommender != '{best}' LIMIT 1"
        );
        assert_eq!(fixture.sql(&query).await, best);
    }
    let counts =
        "SELECT (SELECT sum(valid) FROM recommendations), (SELECT count(*) FROM participants),
                         (SELECT count(*) FROM evaluations), (SELECT count(*) FROM votes)";
    assert_eq!(fixture.sql(counts).await, "4|12|12|0");
}

#[tokio::test]
async fn a_plan_to_discuss_is_current_when_the_meeting_opens_and_its_survival_is_measured() {
    let fixture = Fixture::new().await;
    let settings = "settings.recommender=average settings.recommendation=discuss settings.enable_post_eval=false";
    assert_replays(&fixture.hold("demo.toml", &played_by("mock-vllm/m", settings)).await);
    let kept = "SELECT end_reason, survival FROM recommendations JOIN meetings USING (meeting_id)";
    assert_eq!(fixture.sql(kept).await, "consensus|1.0");

    let by_rules = "settings.recommender=random settings.recommendation=discuss";
    assert_replays(&fixture.hold("demo.toml", &set(by_rules)).await);
    assert_eq!(
        fixture.sql("SELECT survival < 1 FROM recommendations WHERE recommender = 'random'").await,
        "1"
    );
}

#[tokio::test]
async fn an_invalid_plan_from_a_folder_counts_against_it_and_is_neither_adopted_nor_rated() {
    let fixture = Fixture::new().await;
    std::fs::create_dir(fixture.path("mine")).unwrap();
    fixture
        .write("study.toml", "scenarios = 'demo.toml'\nsettings.recommender = { plans = 'mine' }");
    fixture.write("mine/demo.json", r#"{"stops": [{"name": "Belém Tower", "cost": 500}]}"#);
    assert_replays(&fixture.hold("study.toml", &set("")).await);
    assert_eq!(fixture.sql(RESULT).await, "plans|0|0");
    assert!(
        fixture.sql("SELECT code FROM recommendation_violations").await.contains("over_budget")
    );
    assert_eq!(fixture.sql("SELECT count(*) FROM evaluations").await, "0");

    // The plan is part of the meeting's id, so a mended one is a new meeting.
    fixture.write("mine/demo.json", VALID);
    fixture.hold("study.toml", &set("")).await;
    assert_eq!(fixture.sql(&format!("{RESULT} ORDER BY valid")).await, "plans|0|0\nplans|1|1");
}

#[cfg(unix)]
#[tokio::test]
async fn a_program_gets_the_scenario_and_one_that_fails_is_tried_again_later() {
    let mut fixture = Fixture::new().await;
    let options = set("settings.recommender=mine");
    for (script, timeout, why) in [
        ("echo no model file >&2; exit 3", 60.0, "no model file"),
        ("exec sleep 5", 0.05, "raise its `timeout`"),
    ] {
        with_program(&mut fixture, script, timeout);
        let summary =
            fixture.try_run(&fixture.study("demo.toml", &options).plan(None, None)).await.unwrap();
        assert!(summary.failed == 1 && summary.errors[0].contains(why), "{summary:?}");
    }
    with_program(&mut fixture, &format!("cat > input.json; echo '{VALID}'"), 60.0);
    assert_replays(&fixture.hold("demo.toml", &options).await);
    assert_eq!(fixture.sql(RESULT).await, "mine|1|1");
    let input: Value = serde_json::from_str(&fixture.read("input.json")).unwrap();
    assert_eq!(input["scenario"]["participants"][0]["name"], "Amara");
    assert!(input["catalogue"].to_string().contains("Belém Tower"));
}

#[tokio::test]
async fn a_function_that_returns_no_plan_is_counted_as_invalid() {
    let mut fixture = Fixture::new().await;
    let mut config = Config::load(Some(&fixture.path("config.toml"))).unwrap();
    config.add_recommender("mine", |_| Ok(json!(42))).unwrap();
    fixture.config = Arc::new(config);
    assert_replays(&fixture.hold("demo.toml", &set("settings.recommender=mine")).await);
    assert_eq!(fixture.sql(RESULT).await, "mine|0|0");
}

#[test]
fn a_file_cannot_name_a_command() {
    let demo = tourmeet_runner::Example::Lisbon.text();
    let refusals = ["{command=['sh']}", "./run.sh", "avarage", "{plans='nowhere'}"].map(|value| {
        let setting = format!("settings.recommender={value}");
        read_with("demo.toml", demo, &[&setting]).expect_err("a refusal").to_string()
    });
    insta::assert_snapshot!(refusals.join("\n"));
}
