//! The server lists, reports and exports the command line's meetings as the command line does.

use std::collections::BTreeMap;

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

#[tokio::test]
async fn each_figure_of_a_report_links_to_the_meetings_that_the_database_counts() {
    let study = "scenarios = { generate = 6, conflict = 'conflicting', people = 5 }
factors.voting_rule = ['majority', 'unanimous']
factors.max_turns = [4, 60]";
    let workspace = Workspace::new().file("study.toml", study);
    workspace.run("run study.toml").exits(0);
    let served = Served::start(&workspace, "");
    let page = served.text("report?experiment=study").await.1.replace("&amp;", "&");
    let links: Vec<&str> =
        page.split("<a href=\"/?").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    let listed = async |link: &str| {
        let (status, page) = served.text(&format!("?{link}")).await;
        assert_eq!(status, 200, "{link}: {page}");
        let ids = page.split("<a href=\"/meetings/").skip(1).map(|rest| &rest[..16]);
        let mut ids: Vec<&str> = ids.collect();
        ids.sort_unstable();
        ids.join("\n")
    };
    for (figure, condition) in [
        ("Consensus", "end_reason = 'consensus'"),
        ("Victim+rate", "satisfaction <= 4"),
        ("No+plan", "final_proposal_id IS NULL"),
    ] {
        let mut lists = Vec::new();
        for link in links.iter().filter(|link| link.contains(&format!("figure={figure}&of="))) {
            let url = reqwest::Url::parse(&format!("{}?{link}", served.url)).unwrap();
            let of = url.query_pairs().find(|(name, _)| name == "of").unwrap().1;
            if of.contains(", ") && !of.contains('\n') {
                let query = format!(
                    "SELECT DISTINCT meeting_id FROM meetings JOIN participants USING (meeting_id)
                     JOIN experiment_meetings e USING (meeting_id) WHERE e.condition = '{of}' AND {condition} ORDER BY 1"
                );
                lists.push(listed(link).await);
                assert_eq!(lists.last(), Some(&workspace.sql(&query).await), "{link}");
            }
        }
        assert!(lists.iter().any(|list| !list.is_empty()), "{figure}: {lists:?}");
    }
    // The first link of each kind of figure must work too.
    let kinds: BTreeMap<_, _> =
        links.iter().rev().map(|link| (link.split("&of=").next(), link)).collect();
    for link in kinds.values() {
        listed(link).await;
    }
}
