//! Every export, read back.

use polars::prelude::{DataType, ParquetReader, SerReader};
use serde_json::json;

use crate::mock::{Server, act, plan, say};
use crate::workspace::Workspace;

#[tokio::test]
async fn tables_keep_their_rows_and_accents_and_csv_holds_no_formula() {
    let formula = "=HYPERLINK(\"x\"), à São João\nand on";
    let server = Server::scripted([say(json!({"action": "propose", "message": formula}))]).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m").exits(0);
    workspace.run("demo decision").exits(0);
    let stored = workspace.sql("SELECT message FROM actions WHERE message LIKE '=%'").await;
    workspace.run("export --format parquet").exits(0);
    let parquet = |name: &str| {
        let file =
            std::fs::File::open(workspace.folder.path().join(format!("export/{name}.parquet")))
                .unwrap();
        ParquetReader::new(file).finish().unwrap()
    };
    for written in workspace.run("export --json").exits(0).json() {
        let (path, rows) = (written["path"].as_str().unwrap(), written["rows"].to_string());
        let (name, text) =
            (&path["export/".len()..path.len() - ".csv".len()], workspace.read(path));
        let records = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap);
        assert!(text.starts_with("\u{feff}meeting_id,"), "{name}");
        assert_eq!([records.count(), parquet(name).height()].map(|n| n.to_string()), [&*rows; 2]);
        if name != "conditions" {
            assert_eq!(workspace.sql(&format!("SELECT count(*) FROM {name}")).await, rows);
        }
    }
    assert!(
        workspace
            .read("export/actions.csv")
            .contains(&format!("\"'{}\"", stored.replace('"', "\"\"")))
    );
    assert!(
        parquet("actions")
            .column("message")
            .unwrap()
            .str()
            .unwrap()
            .iter()
            .any(|text| text == Some(&stored))
    );
    assert_eq!(parquet("model_calls").column("cost").unwrap().dtype(), &DataType::Float64);
}

#[tokio::test]
async fn fine_tuning_data_has_only_the_replies_that_stood_and_events_are_whole() {
    let server = Server::scripted([act("propose"), plan("Palace", "$500")]).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m --set settings.enable_post_eval=true").exits(0);
    let (lines, bodies) =
        (workspace.run("export --format finetune").exits(0).json(), server.bodies().await);
    assert_eq!(lines.len(), bodies.len() - 3, "one plan was refused, and two calls were ratings");
    let (reply, sent) = lines[1]["messages"].as_array().unwrap().split_last().unwrap();
    assert_eq!(json!(sent), bodies[2]["messages"]);
    assert!(
        reply["role"] == "assistant" && reply["content"].as_str().unwrap().contains("Old Town")
    );
    let events = workspace.run("export --format jsonl").exits(0).json();
    let kinds: Vec<String> = events
        .iter()
        .map(|event| format!("{}|{}", event["seq"], event["kind"].as_str().unwrap()))
        .collect();
    assert_eq!(kinds.join("\n"), workspace.sql("SELECT seq, kind FROM events ORDER BY seq").await);
}

#[tokio::test]
async fn a_meeting_becomes_a_transcript_and_a_calendar() {
    let server = Server::scripted([act("propose"), plan("Café; <b>A</b>, *B*", "$5")]).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m --set constraints.travel_date=2027-04-17").exits(0);
    let id = workspace.id().await;
    workspace.run(&format!("export {id} -o plan.ics")).exits(0);
    let calendar = workspace.read("plan.ics");
    assert!(calendar.ends_with("END:VCALENDAR\r\n"));
    let undated: Vec<&str> = calendar.lines().filter(|line| !line.starts_with("DTSTAMP")).collect();
    let transcript = workspace.run("export --format markdown").exits(0).out;
    insta::assert_snapshot!(format!("{transcript}{}", undated.join("\n")).replace(&id, "ID"));

    let workspace = Workspace::new();
    workspace.run("demo decision").exits(0);
    assert!(workspace.run("export --format ics").exits(2).err.contains("is a decision"));
}
