//! Reports, compared with plain SQL on the same database.

use serde_json::{Value, json};
use tourmeet_runner::{Caps, Example, Meter, RunOptions, StopReason};
use tourmeet_testing::mock::{PAIR, act, plan, say};

use crate::database::{Database, SMALL};

/// Each figure of the report, and the same from the tables, without the `meeting_metrics` view.
const FIGURES: [(&str, &str); 14] = [
    ("/meetings", "count(*) FROM m"),
    (
        "/completion/rate",
        "avg(end_reason IN ('consensus', 'max_turns') AND final_proposal_id NOTNULL) FROM m",
    ),
    ("/consensus/rate", "avg(end_reason = 'consensus') FROM m"),
    ("/turns/mean", "avg(turns) FROM m"),
    (
        "/proposals/mean",
        "1.0 * count(*) / (SELECT count(*) FROM m) FROM m JOIN proposals USING (meeting_id)",
    ),
    ("/satisfaction/mean", "avg(satisfaction) FROM m JOIN participants USING (meeting_id)"),
    ("/victim_rate/rate", "avg(satisfaction <= 4) FROM m JOIN participants USING (meeting_id)"),
    (
        "/constraint_errors/rate",
        "avg(outcome = 'constraint') FROM m JOIN proposal_attempts USING (meeting_id) WHERE attempt = 1",
    ),
    (
        "/constraint_errors_after_retries/rate",
        "avg(outcome = 'constraint') FROM (SELECT outcome, max(attempt) FROM m JOIN proposal_attempts USING (meeting_id) GROUP BY meeting_id, turn)",
    ),
    ("/action_failures/rate", "avg(a.status = 'failed') FROM m JOIN actions a USING (meeting_id)"),
    (
        "/input_tokens/mean",
        "total(input_tokens) / (SELECT count(*) FROM m) FROM m JOIN model_calls USING (meeting_id)",
    ),
    (
        "/output_tokens/mean",
        "total(output_tokens) / (SELECT count(*) FROM m) FROM m JOIN model_calls USING (meeting_id)",
    ),
    ("/welfare_ratio/mean", "avg(welfare_ratio) FROM m JOIN measures USING (meeting_id)"),
    (
        "/acceptance_by_seat/2/rate",
        "avg(adopted) FROM m JOIN proposals USING (meeting_id) JOIN participants USING (meeting_id) WHERE name = proposer AND seat = 2",
    ),
];

async fn assert_matches_sql(database: &Database, condition: &Value, filter: &str) {
    for (pointer, query) in FIGURES {
        let query = format!("WITH m AS (SELECT * FROM meetings WHERE {filter}) SELECT {query}");
        let by_sql = &database.columns(&query).await[0][0];
        let ours = condition.pointer(pointer).and_then(Value::as_f64);
        let theirs = by_sql.as_f64();
        assert!(
            ours.zip(theirs).map_or(ours == theirs, |(a, b)| (a - b).abs() < 1e-9),
            "{pointer}: {ours:?}, {by_sql}"
        );
    }
}

/// The first proposal is over budget once and then mended, the second is over budget on every try,
/// and then a reply has no action at all.
async fn with_erring_model() -> Database {
    let dear = plan("Palace", "$500");
    let nonsense = say("Hmm.");
    let script = [
        act("propose"),
        dear.clone(),
        plan("Park", "$5"),
        act("reject"),
        act("propose"),
        dear.clone(),
        dear,
        nonsense.clone(),
        nonsense,
    ];
    let database = Database::new(script).await;
    let settings = ["settings.max_retries=1", "settings.enable_post_eval=true"];
    database.run(database.study(PAIR, Some("vllm/m"), &settings).plan(None, Some(2))).await;
    database
}

#[tokio::test]
async fn every_headline_figure_equals_plain_sql() {
    let database = Database::new([]).await;
    database.run(database.study(SMALL, None, &[]).plan(Some(1), None)).await;
    for (by, expected_conditions) in [(&[][..], 4), (&["voting_rule"], 2)] {
        let conditions = database.report(by).await.conditions;
        assert_eq!(conditions.len(), expected_conditions);
        for condition in conditions {
            let filter = format!(
                "meeting_id IN (SELECT meeting_id FROM experiment_meetings WHERE instr(condition, '{}'))",
                condition.condition
            );
            assert_matches_sql(&database, &json!(condition), &filter).await;
        }
    }

    let database = with_erring_model().await;
    let condition = &database.report(&[]).await.conditions[0];
    assert_matches_sql(&database, &json!(condition), "1").await;
    assert_eq!(condition.constraint_errors.count, 2);
    assert_eq!(condition.constraint_errors_after_retries.count, 1);
    assert_eq!(condition.action_failures.count, 2);
}

#[tokio::test]
async fn meetings_that_a_cap_left_unfinished_or_unbegun_are_counted_as_such() {
    let database = Database::new([]).await;
    let study = database.study("scenarios = 'pair.toml'\nrepeat = 3", Some("vllm/m"), &[]);
    let mut caps = Caps::default();
    caps.tokens = Some(1);
    let mut options = RunOptions::default();
    options.meter = Meter::new(caps).into();
    let summary = database.run_with(study.plan(None, None), &options).await;
    assert_eq!(summary.stopped, Some(StopReason::TokenCap));

    let report = database.report(&[]).await;
    let condition = &report.conditions[0];
    assert_eq!([condition.meetings, condition.finished, condition.unfinished], [3, 0, 3]);
    assert!(report.html().contains("<td>Unfinished</td><td>3</td>"));
}

#[tokio::test]
async fn a_title_stays_text_in_every_format() {
    let database = Database::new([]).await;
    let study = database.study(Example::Lisbon.text(), None, &[r"title=<script>|\input{x}&50%"]);
    database.run(study.plan(None, Some(2))).await;
    let report = database.report(&["title"]).await;
    for (text, shown) in [
        (report.html(), r"&lt;script&gt;|\input{x}&amp;50%"),
        (report.markdown(), r"\<script\>\|\\input{x}\&50%"),
        (report.latex(), r"$<$script$>$$|$\textbackslash{}input\{x\}\&50\%"),
    ] {
        assert!(
            text.contains(shown) && !text.contains("<script>") && text.contains("Rule-based"),
            "{text}"
        );
    }
    let chart = report.figures().into_iter().find(|figure| figure.name == "consensus").unwrap();
    let one_element_to_a_line = chart.svg.replace("><", ">\n<");
    insta::assert_snapshot!(one_element_to_a_line);
}

#[tokio::test]
async fn every_query_on_the_analysts_page_finds_rows() {
    let database = with_erring_model().await;
    let smaller = SMALL.replace("generate = 4", "generate = 1");
    database.run(database.study(&smaller, None, &[]).plan(None, None)).await;
    let blocks = include_str!("../../../../docs/database.md").split("```sql\n").skip(1);
    let queries: Vec<&str> = blocks.filter_map(|block| block.split("```").next()).collect();
    assert_eq!(queries.len(), 10);
    for query in queries {
        let values = database.columns(query).await.concat();
        assert!(!values.is_empty() && !values.contains(&Value::Null), "{query}\n{values:?}");
    }
}
