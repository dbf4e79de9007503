//! A plan in parts, and the parts joined again.

use serde_json::{Value, json};

use crate::mock::{Server, WithWorkspace};
use crate::workspace::Workspace;

const STUDY: &str = "
scenarios = { generate = 4, kind = 'decision' }
repeat = 2
factors.voting_rule = ['majority', 'unanimous']";

fn report(workspace: &Workspace, db: &str) -> Value {
    fn without_seconds(value: &mut Value) {
        match value {
            Value::Object(keys) => {
                keys.remove("seconds");
                keys.values_mut().for_each(without_seconds);
            }
            Value::Array(items) => {
                items.retain(|item| item["metric"] != "seconds");
                items.iter_mut().for_each(without_seconds);
            }
            _ => {}
        }
    }
    let mut report = workspace.run(&format!("report --json --db {db}")).exits(0).json().remove(0);
    without_seconds(&mut report);
    report
}

#[tokio::test]
async fn merged_shards_report_as_one_process_does_and_a_second_merge_adds_nothing() {
    let workspace = Workspace::new().file("e.toml", STUDY);
    workspace.run("run e.toml --db whole.db").exits(0);
    let mut scenarios = Vec::new();
    for shard in 0..3 {
        let ran = workspace.run(&format!("run e.toml --shard {shard}/3 --json")).exits(0).json();
        let mut titles: Vec<String> = ran.iter().map(|row| row["title"].to_string()).collect();
        titles.sort();
        titles.dedup();
        assert_eq!(ran.len(), titles.len() * 4, "both conditions, twice");
        scenarios.push(titles.len());
    }
    assert_eq!(scenarios, [2, 1, 1]);
    assert!(workspace.run("merge shard-1-of-3.db").exits(1).err.contains("lacks shards 0 and 2"));
    assert!(report(&workspace, "tourmeet.db")["warnings"][0].to_string().contains("Some shards"));
    for copied in [[4, 0, 8], [0, 0, 0]] {
        let ran = workspace.run("merge shard-2-of-3.db shard-1-of-3.db shard-0-of-3.db --json");
        let files = ran.exits(0).json().remove(0)["files"].take();
        assert_eq!(json!([0, 1, 2].map(|at| &files[at]["copied"])), json!(copied));
        assert_eq!(report(&workspace, "tourmeet.db"), report(&workspace, "whole.db"));
    }
    assert_eq!(workspace.sql("PRAGMA foreign_key_check").await, "");
    assert!(workspace.run("run e.toml").exits(0).err.contains("nothing was left to run"));
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
    workspace.run("run e.toml --seed 4 --repeat 1").exits(0);
    assert!(workspace.run("merge shard-0-of-3.db").exits(2).err.contains("another plan"));
}

#[test]
fn one_scenarios_repeats_are_dealt_and_a_shard_may_be_empty() {
    let workspace = Workspace::new();
    let ids = |flags: &str| -> Vec<String> {
        let ran = workspace.run(&format!("demo decision --repeat 3 --json {flags}")).exits(0);
        ran.json().iter().map(|row| row["meeting_id"].to_string()).collect()
    };
    let dealt: Vec<_> = (0..4).map(|shard| ids(&format!("--shard {shard}/4"))).collect();
    assert_eq!(dealt.iter().map(Vec::len).collect::<Vec<_>>(), [1, 1, 1, 0]);
    assert_eq!(dealt.concat(), ids("--db whole.db"));
    workspace.run("merge shard-0-of-4.db shard-1-of-4.db shard-2-of-4.db shard-3-of-4.db").exits(0);
}

#[tokio::test]
async fn a_cap_is_divided_and_a_shard_that_has_gone_further_is_taken_again() {
    let server = Server::scripted([]).await;
    let (workspace, run) = (server.workspace(), "run pair.toml --model vllm/m --repeat 2 --shard");
    workspace.run(&format!("{run} 0/2 --max-tokens 440")).exits(3);
    workspace.run(&format!("{run} 1/2")).exits(0);
    let (merge, calls) =
        ("merge shard-0-of-2.db shard-1-of-2.db", "SELECT count(*) FROM model_calls");
    assert!(workspace.run(merge).exits(1).err.contains("shard-0-of-2.db: is unfinished"));
    assert_eq!(
        workspace.sql(calls).await,
        "7",
        "two calls of 110 tokens, and a whole meeting's five"
    );
    workspace.run(&format!("{run} 0/2")).exits(0);
    workspace.run(merge).exits(0);
    workspace.run("judge").exits(0);
    workspace.run(merge).exits(0);
    assert_eq!(workspace.sql(calls).await, server.requests().await.len().to_string());
    workspace.run("judge --db shard-1-of-2.db --model vllm/other").exits(0);
    assert!(workspace.run(merge).exits(2).err.contains("took another course"));
}

#[test]
fn files_of_other_plans_are_refused_before_anything_is_written() {
    let workspace = Workspace::new().file("e.toml", STUDY);
    for flags in ["0/2 --db a.db", "1/2 --seed 1 --db b.db", "1/3 --db c.db"] {
        workspace.run(&format!("run e.toml --shard {flags}")).exits(0);
    }
    workspace.run("run e.toml --repeat 1 --db plain.db").exits(0);
    let refused = [
        "merge a.db b.db",
        "merge a.db c.db",
        "merge a.db plain.db",
        "merge a.db none.db",
        "merge a.db --db a.db",
        "merge a.db --db b.db",
        "merge a.db --db plain.db",
        "run e.toml --shard 1/2 --db a.db",
        "run e.toml --shard 0/2 --db plain.db",
        "run e.toml --seed 5 --db a.db",
        "run e.toml --shard 2/2",
        "run e.toml --shard half",
    ];
    let said = refused.map(|command| workspace.run(command).exits(2).err);
    insta::assert_snapshot!(said.map(|err| err.lines().next().unwrap().to_owned()).join("\n"));
    assert!(!workspace.folder.path().join("tourmeet.db").exists());
}

#[tokio::test]
async fn a_file_keeps_its_journal_mode_until_it_is_given_another() {
    let workspace = Workspace::new();
    for (command, mode) in [
        ("demo decision --journal-mode DELETE", "delete"),
        ("report", "delete"),
        ("demo decision --seed 1", "delete"),
        ("demo decision --journal-mode wal", "wal"),
    ] {
        workspace.run(command).exits(0);
        assert_eq!(workspace.sql("PRAGMA journal_mode").await, mode, "{command}");
    }
}
