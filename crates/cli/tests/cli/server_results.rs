//! The server lists, reports and exports the command line's meetings as the command line does.

use crate::served::Served;
use crate::workspace::Workspace;

const STUDY: &str = "scenarios = { generate = 14, conflict = 'aligned' }
factors.voting_rule = ['majority', 'unanimous']";

#[tokio::test]
async fn the_command_lines_runs_are_listed_and_reported_as_it_reports_them() {
    let workspace = Workspace::new().file("study.toml", STUDY);
    let served = Served::start(&workspace, "");
    workspace.run("run study.toml").exits(0);
    workspace.run("demo").exits(0);
    let id = workspace.id().await;
    let found = async |query: &str| {
        let found = served.get(&format!("meetings?{query}")).await;
        format!("{} of {}", found["meetings"].as_array().unwrap().len(), found["total"])
    };
    assert_eq!(found("").await, "25 of 29");
    assert_eq!(found("page=2&experiment=study").await, "3 of 28");
    assert_eq!(found("search=BRUNO").await, "1 of 1");
    assert_eq!(found("search=%25").await, "0 of 0");
    assert_eq!(served.get("experiments").await[0]["finished"], 28);
    assert_eq!(
        served.get("report?experiment=study").await,
        workspace.run("report --json").json()[0]
    );
    assert_eq!(
        served.get(&format!("report?meeting={id}")).await["conditions"][0]["turns"]["mean"],
        21.0
    );
    for format in ["markdown", "jsonl"] {
        let (_, text) = served.text(&format!("api/meetings/{id}/export?format={format}")).await;
        assert_eq!(text, workspace.run(&format!("export {id} --format {format}")).out);
    }
    workspace.run(&format!("export {id}")).exits(0);
    let (_, votes) = served.text(&format!("api/tables/votes?meeting={id}")).await;
    assert_eq!(votes, workspace.read("export/votes.csv"));
}
