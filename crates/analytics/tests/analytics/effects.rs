//! Effects, and the warnings that keep a reader from a wrong conclusion.

use tourmeet_analytics::{Effect, Report, Selection};
use tourmeet_runner::{Caps, Meter, RunOptions};

use crate::database::{Database, SMALL};

async fn after(experiment: &str) -> Database {
    let database = Database::new([]).await;
    database.run(database.study(experiment, None, &[]).plan(None, None)).await;
    database
}

fn effect<'a>(effects: &'a [Effect], metric: &str, factors: &[&str]) -> &'a Effect {
    effects.iter().find(|one| one.metric == metric && one.factors == factors).expect("an effect")
}

fn warns(report: &Report, of: &str) -> bool {
    report.warnings.iter().any(|warning| warning.contains(of))
}

#[tokio::test]
async fn main_effects_and_interactions_equal_those_of_the_conditions_means() {
    let database = after(SMALL).await;
    let report = database.report(&[]).await;
    let turns = |conflict: &str, rule: &str| {
        let label = format!("conflict={conflict}, voting_rule={rule}");
        report.conditions.iter().find(|one| one.condition == label).unwrap().turns.mean.unwrap()
    };
    let [aligned, conflicting] = ["aligned", "conflicting"]
        .map(|conflict| turns(conflict, "least_misery") - turns(conflict, "majority"));
    let main = effect(&report.effects, "turns", &["voting_rule"]).difference;
    let interaction = effect(&report.effects, "turns", &["conflict", "voting_rule"]).difference;
    assert!(
        main.paired && (main.difference - (aligned + conflicting) / 2.0).abs() < 1e-9,
        "{main:?}"
    );
    assert!(
        conflicting != aligned && (interaction.difference - (conflicting - aligned)).abs() < 1e-9
    );
    for metric in ["gini", "least_utility"] {
        assert!(effect(&report.effects, metric, &["conflict"]).difference.p.is_some());
    }
    assert!(!warns(&report, "Seats were not rotated"));

    let mut selection = Selection::default();
    selection.reference = vec!["least_misery".into()];
    let reversed = Report::of(&database.store, &selection).await.unwrap();
    let reversed = effect(&reversed.effects, "turns", &["voting_rule"]);
    assert_eq!(reversed.against, ["least_misery"]);
    assert!((reversed.difference.difference + main.difference).abs() < 1e-9);
}

#[tokio::test]
async fn an_effect_that_may_come_from_missing_plans_has_its_bounds_and_a_warning() {
    let experiment = "scenarios = { generate = 8, people = 4, outsiders = 1 }
                      settings.max_turns = 30
                      factors.voting_rule = ['majority', 'unanimous']";
    let database = after(experiment).await;
    let report = database.report(&[]).await;
    let without_plan = report.conditions.iter().map(|one| 4 * one.without_plan).collect::<Vec<_>>();
    let found = effect(&report.effects, "satisfaction", &["voting_rule"]).difference;
    assert!(
        without_plan[1] > without_plan[0] && found.missing == [without_plan[1], without_plan[0]]
    );
    assert!(found.bounds.is_some() && warns(&report, "lack more outcomes"));
    assert!(warns(&report, "Seats were not rotated"));

    let by_sql =
        "SELECT avg(satisfaction) FROM participants JOIN experiment_meetings USING (meeting_id)
                  WHERE label = 'minority' AND condition = 'voting_rule=majority'";
    let minority = report.by_label.iter().find(|one| one.label == "minority").unwrap();
    assert_eq!(minority.satisfaction.mean, database.columns(by_sql).await[0][0].as_f64());
}

#[tokio::test]
async fn conditions_stay_paired_when_their_titles_differ() {
    let database = after("scenarios = { generate = 3 }\nfactors.title = ['One', 'Two']").await;
    let report = database.report(&[]).await;
    assert!(
        report.comparisons.iter().all(|one| one.difference.paired)
            && !report.comparisons.is_empty()
    );
    assert_eq!(database.columns("SELECT count(DISTINCT scenario_id) FROM meetings").await[0][0], 6);
}

#[tokio::test]
async fn a_factor_that_rule_based_seats_cannot_see_has_no_effect_and_its_levels_have_names() {
    let database = Database::new([]).await;
    database.write("demo.toml", tourmeet_runner::Example::Lisbon.text());
    let experiment = "scenarios = 'demo.toml'\nrepeat = 3\n[factors.temper]
                      mild = { 'participants.Bruno.personality' = 'Mild' }
                      stubborn = { 'participants.Bruno.personality' = 'Stubborn' }";
    database.run(database.study(experiment, None, &[]).plan(None, None)).await;
    let report = database.report(&[]).await;
    assert_eq!(report.conditions[1].condition, "temper=stubborn");
    assert!(report.effects.iter().all(|one| one.difference.no_effect && one.p_holm.is_none()));
    assert!(
        report.findings[0].starts_with("The factor temper has no effect"),
        "{:?}",
        report.findings
    );
}

#[tokio::test]
async fn meetings_that_have_not_begun_keep_their_condition_when_regrouped() {
    let database = Database::new([]).await;
    let experiment = "scenarios = 'pair.toml'\nrepeat = 3\nfactors.max_turns = [5, 6]";
    let mut caps = Caps::default();
    caps.tokens = Some(1);
    let mut options = RunOptions::default();
    options.meter = Meter::new(caps).into();
    database
        .run_with(database.study(experiment, Some("vllm/m"), &[]).plan(None, None), &options)
        .await;
    let conditions = database.report(&["voting_rule"]).await.conditions;
    let counts: Vec<_> = conditions.iter().map(|one| (&*one.condition, one.meetings)).collect();
    assert_eq!(counts, [("voting_rule=majority", 6)]);
}

#[tokio::test]
async fn a_judges_ratings_are_used_only_on_request() {
    let database = after("scenarios = { generate = 3 }").await;
    let own = database.report(&[]).await.conditions[0].satisfaction;
    database.judge("vllm/j").await;
    let report = database.report(&[]).await;
    assert!(report.conditions[0].satisfaction == own && warns(&report, "raters are not mixed"));
    assert!(report.table("transcript-ratings").unwrap().note.contains("vllm/j"));

    let mut selection = Selection::default();
    selection.rated_by = Some("vllm/j".into());
    let judged = Report::of(&database.store, &selection).await.unwrap();
    assert_eq!(judged.conditions[0].satisfaction.mean, Some(8.0));
    assert!(judged.table("outcomes").unwrap().note.contains("9 ratings by the judge vllm/j"));
}

#[tokio::test]
async fn answers_and_changed_ballots_are_reported_like_any_metric() {
    let database = Database::new([]).await;
    let experiment =
        "scenarios = 'pair.toml'\nrepeat = 2\nfactors.private_ballots_first = [false, true]
                      questions = [{ id = 'heard', text = 'Heard?', scale = [2, 7] },
                                   { id = 'again', text = 'Again?', choices = ['yes', 'no'] }]";
    database.run(database.study(experiment, Some("vllm/m"), &[]).plan(None, None)).await;
    let report = database.report(&[]).await;
    assert_eq!(
        effect(&report.effects, "answers.heard", &["private_ballots_first"]).difference.difference,
        0.0
    );
    let tables = ["answers", "private-ballots"].map(|name| report.table(name).unwrap().markdown());
    insta::assert_snapshot!(tables.join("\n\n"));
}

#[tokio::test]
async fn a_report_says_why_it_lacks_the_groups_measures() {
    let database = Database::new([]).await;
    let scenario = "places = 'lisbon'\nsettings.enable_post_eval = false\nsettings.recommender = 'random'
                    constraints = { start = '09:00', end = '18:00', budget = 100 }
                    participants = [{ name = 'Ana', profile = { likes = { art = 1 } } }, { name = 'Ben' }]";
    database.run(database.study(scenario, Some("vllm/m"), &[]).plan(None, None)).await;
    assert!(warns(&database.report(&[]).await, "someone has none in 1 meeting"));
}

#[tokio::test]
async fn every_one_of_eight_conditions_is_in_the_charts() {
    let database =
        after("scenarios = { generate = 2 }\nfactors.max_turns = [11, 12, 13, 14, 15, 16, 17, 18]")
            .await;
    let figures = database.report(&[]).await.figures();
    for name in ["consensus", "acceptance"] {
        let charts: String =
            figures.iter().filter(|one| one.name.starts_with(name)).map(|one| &*one.svg).collect();
        assert!((11..=18).all(|turns| charts.contains(&format!("max_turns={turns}"))), "{name}");
    }
    assert!(figures[0].pdf().unwrap().starts_with(b"%PDF"));
}
