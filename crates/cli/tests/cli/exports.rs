//! Every export, read back.

use polars::prelude::{DataType, ParquetReader, SerReader};
use serde_json::json;

use crate::mock::{Server, WithWorkspace, act, plan, say};
use crate::served::Served;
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
async fn a_stored_meeting_is_exported_as_a_transcript_and_a_calendar() {
    let server = Server::scripted([act("propose"), plan("Park", "$5")]).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m --set constraints.travel_date=2027-04-17").exits(0);
    let id = workspace.id().await;
    workspace.run(&format!("export {id} -o plan.ics")).exits(0);
    let calendar = workspace.read("plan.ics");
    assert!(calendar.ends_with("END:VCALENDAR\r\n"));
    assert!(calendar.contains(&format!("UID:{id}-1@tourmeet")), "{calendar}");
    let transcript = workspace.run("export --format markdown").exits(0).out;
    let start =
        format!("# Untitled meeting\n\nMeeting {id}. Seats: vllm/m.\n\n- Participants: Ana Reis");
    assert!(transcript.starts_with(&start), "{transcript}");
    assert!(transcript.contains("## Result: consensus, in turn 4\n\n- 09:00 Park"), "{transcript}");

    let workspace = Workspace::new();
    workspace.run("demo decision").exits(0);
    assert!(workspace.run("export --format ics").exits(2).err.contains("is a decision"));
}

/// Runs a line of bash in which `$0` is the program, and says whether it succeeded.
#[cfg(unix)]
fn shell(workspace: &Workspace, line: &str) -> bool {
    let mut bash = std::process::Command::new("bash");
    bash.args(["-c", line, env!("CARGO_BIN_EXE_tourmeet")]).current_dir(&workspace.folder);
    bash.output().expect("bash starts").status.success()
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_previous_file_whole() {
    let workspace = Workspace::new();
    workspace.run("demo --repeat 20 --quiet").exits(0);
    for (command, file) in [
        ("export --format jsonl -o events.jsonl", "events.jsonl"),
        ("export --format csv -o tables", "tables/meetings.csv"),
        ("generate -n 30", "scenarios.json"),
    ] {
        workspace.run(command).exits(0);
        // A file that differs from what the command would write shows that it was not replaced.
        let before = workspace.read(file) + "\n";
        std::fs::write(workspace.folder.path().join(file), &before).unwrap();
        // SQLite's shared memory needs 32 KB, and each of these outputs needs more than 40.
        let line = format!("trap '' XFSZ; ulimit -f 40; \"$0\" {command} 2> said");
        assert!(!shell(&workspace, &line), "{command}");
        assert!(workspace.read("said").contains("cannot be written"), "{}", workspace.read("said"));
        assert!(workspace.read(file) == before, "{command}");
    }
    assert!(!shell(&workspace, "ls -AR | grep partial"));
}

#[cfg(unix)]
#[test]
fn standard_output_and_pipes_are_written_to_and_not_replaced() {
    let workspace = Workspace::new();
    workspace.run("demo decision").exits(0);
    let export = "\"$0\" export --format markdown -o";
    let transcript = workspace.run("export --format markdown").exits(0).out;
    assert!(shell(&workspace, &format!("(echo first; {export} /dev/stdout) >> log")));
    assert_eq!(workspace.read("log"), format!("first\n{transcript}"));
    assert!(shell(
        &workspace,
        &format!("mkfifo pipe; {export} pipe & cat pipe > copy; test -p pipe")
    ));
    assert_eq!(workspace.read("copy"), transcript);
}

#[tokio::test]
async fn controls_in_a_users_or_a_models_text_reach_no_output() {
    const CONTROLS: &str = "\0\u{1b}\u{7f}\u{9b}\u{202e}\u{2066}\u{200f}\u{ffff}";
    let text = |word: &str| format!("{word}{CONTROLS}end");
    let server = Server::scripted([
        say(json!({"action": "propose", "message": text("Look")})),
        plan(&text("Palace"), "$5"),
    ])
    .await;
    let scenario = json!({
        "title": text("Day"),
        "constraints": {"travel_date": "2027-04-17", "unchecked": text("Rest")},
        "participants": [{"name": text("Ana")}, {"name": "Ben"}],
    });
    let experiment = json!({
        "title": text("Study"),
        "scenarios": "day.json",
        "factors": {"global_goals": [text("Eat"), text("See")]},
    });
    let workspace = (server.workspace().file("day.json", scenario.to_string()))
        .file("study.json", experiment.to_string());
    let mut outputs = vec![workspace.run("run day.json --model vllm/m").exits(0).out];
    let id = workspace.id().await;
    for command in [
        "check study.json",
        "check day.json --json",
        "run study.json --model vllm/m",
        "list",
        "list --json",
        &format!("show {id} --prompts"),
        &format!("export {id} --format ics"),
        "export --format markdown",
        "export --format jsonl",
        "report --charts charts",
        "report --format html",
        "report --format latex",
        "report --format markdown",
        "report --format json",
    ] {
        let ran = workspace.run(command).exits(0);
        outputs.push(format!("{command}\n{}{}", ran.out, ran.err));
    }
    let charts = std::fs::read_dir(workspace.folder.path().join("charts")).unwrap().flatten();
    outputs.extend(charts.map(|chart| std::fs::read_to_string(chart.path()).unwrap()));
    let served = Served::start(&workspace, "");
    for page in ["", "report", &format!("meetings/{id}")] {
        outputs.push(served.text(page).await.1);
    }
    for output in outputs {
        assert!(!output.contains(|c| CONTROLS.contains(c)), "{output:?}");
    }
    let checked = workspace.run("check day.json --json").exits(0).json();
    assert_eq!(checked[0]["scenarios"][0], text("Day"), "JSON escapes them, and loses nothing");
}
