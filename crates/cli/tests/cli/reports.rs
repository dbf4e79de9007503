//! Reports, held to plain SQL on the same database.

use serde_json::{Value, json};

use crate::experiments::SMALL;
use crate::mock::{Server, WithWorkspace, act, plan, say};
use crate::workspace::Workspace;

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

async fn assert_matches_sql(workspace: &Workspace, condition: &Value, filter: &str) {
    for (pointer, query) in FIGURES {
        let by_sql = workspace
            .sql(&format!("WITH m AS (SELECT * FROM meetings WHERE {filter}) SELECT {query}"))
            .await;
        let (ours, theirs) =
            (condition.pointer(pointer).and_then(Value::as_f64), by_sql.parse::<f64>().ok());
        assert!(
            ours.zip(theirs).map_or(ours == theirs, |(a, b)| (a - b).abs() < 1e-9),
            "{pointer}: {ours:?}, {by_sql}"
        );
    }
}

/// Over budget once and then mended; over budget to the last; and then no action at all.
async fn erring() -> (Server, Workspace) {
    let (dear, nonsense) = (plan("Palace", "$500"), say("Hmm."));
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
    let server = Server::scripted(script).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m --repeat 2 --set settings.max_retries=1 --set settings.enable_post_eval=true").exits(0);
    (server, workspace)
}

#[tokio::test]
async fn every_headline_figure_equals_plain_sql() {
    let workspace = Workspace::new().file("small.toml", SMALL);
    workspace.run("run small.toml --seed 1").exits(0);
    for flags in ["", "--by voting_rule"] {
        let report = workspace.run(&format!("report --json {flags}")).exits(0).json().remove(0);
        let conditions = report["conditions"].as_array().unwrap();
        assert_eq!(conditions.len(), if flags.is_empty() { 4 } else { 2 });
        for condition in conditions {
            let filter = format!(
                "meeting_id IN (SELECT meeting_id FROM experiment_meetings WHERE instr(condition, '{}'))",
                condition["condition"].as_str().unwrap()
            );
            assert_matches_sql(&workspace, condition, &filter).await;
        }
    }
    let timeless = workspace.run("report --by voting_rule").exits(0).out;
    insta::assert_snapshot!(
        timeless
            .lines()
            .filter(|line| !line.contains("Seconds"))
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n")
            .collect::<String>()
    );

    let (_server, workspace) = erring().await;
    let condition = &workspace.run("report --json").exits(0).json()[0]["conditions"][0];
    assert_matches_sql(&workspace, condition, "1").await;
    let counts = ["constraint_errors", "constraint_errors_after_retries", "action_failures"]
        .map(|key| &condition[key]["count"]);
    assert_eq!(json!(counts), json!([2, 1, 2]));
}

#[tokio::test]
async fn meetings_that_a_cap_left_unfinished_or_unbegun_are_counted_as_such() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace().file("e.toml", "scenarios = 'pair.toml'\nrepeat = 3");
    workspace.run("run e.toml --model vllm/m --concurrency 1 --max-tokens 1").exits(3);
    let condition = &workspace.run("report --json").exits(0).json()[0]["conditions"][0];
    assert_eq!(
        json!([condition["meetings"], condition["finished"], condition["unfinished"]]),
        json!([3, 0, 3])
    );
    workspace.run("report -o r.html").exits(0);
}

#[test]
fn a_title_stays_text_in_every_format_and_mistakes_are_named() {
    let workspace = Workspace::new();
    workspace.run(r"demo --repeat 2 --quiet --set title=<script>|\input{x}&50%").exits(0);
    for (file, shown) in [
        ("r.html", r"&lt;script&gt;|\input{x}&amp;50%"),
        ("r.md", r"\<script\>\|\\input{x}\&50%"),
        ("r.tex", r"$<$script$>$$|$\textbackslash{}input\{x\}\&50\%"),
    ] {
        workspace.run(&format!("report --by title -o {file} --charts charts")).exits(0);
        let text = workspace.read(file);
        assert!(
            text.contains(shown) && !text.contains("<script>") && text.contains("Rule-based"),
            "{text}"
        );
    }
    insta::assert_snapshot!(workspace.read("charts/consensus.svg"));
    let errors = ["--by modle", "--experiment x", "-o tourmeet.db --format text", "-o report.docx"]
        .map(|flags| workspace.run(&format!("report {flags}")).exits(2).err);
    insta::assert_snapshot!(errors.concat());
}

#[tokio::test]
async fn every_query_on_the_analysts_page_finds_rows() {
    let (_server, workspace) = erring().await;
    let workspace = workspace.file("small.toml", SMALL.replace("generate = 4", "generate = 1"));
    workspace.run("run small.toml").exits(0);
    let blocks = include_str!("../../../../docs/database.md").split("```sql\n").skip(1);
    let queries: Vec<&str> = blocks.filter_map(|block| block.split("```").next()).collect();
    assert_eq!(queries.len(), 10);
    for query in queries {
        let rows = workspace.sql(query).await;
        assert!(!rows.is_empty() && !rows.contains("NULL"), "{query}\n{rows}");
    }
}
