//! The database file.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use sqlx::{Connection, SqliteConnection};

use crate::mock::{Server, WithWorkspace, agreeable};
use crate::workspace::Workspace;

#[tokio::test]
async fn every_reply_can_be_read_from_the_file_before_the_next_call_is_made() {
    let (shared, stored) =
        (Arc::new(OnceLock::<Workspace>::new()), Arc::new(Mutex::new(Vec::new())));
    let (reader, counts) = (shared.clone(), stored.clone());
    let server = Server::answering(move |body| {
        let workspace = reader.get().expect("set before the run");
        let id = workspace.run("list --json").json()[0]["meeting_id"].take();
        let shown = workspace.run(&format!("show {} --json", id.as_str().expect("an id")));
        counts.lock().expect("no panic").push(shown.json()[0]["model_calls"].take());
        agreeable(body)
    })
    .await;
    shared.get_or_init(|| server.workspace()).run("run pair.toml --model vllm/m").exits(0);
    assert_eq!(*stored.lock().unwrap(), [0, 1, 2, 3, 4]);
}

#[tokio::test]
async fn files_that_are_not_ours_are_left_as_they_are() {
    let workspace = Workspace::new().file("notes.db", "Dear diary, ".repeat(100));
    workspace.sql("CREATE TABLE recipes (name)").await;
    for file in ["notes.db", "tourmeet.db"] {
        let bytes = || std::fs::read(workspace.folder.path().join(file)).unwrap();
        let before = bytes();
        let err = workspace.run(&format!("demo --db {file}")).exits(2).err;
        assert!(err.contains(&format!("{file}: is not a tourmeet database")), "{err}");
        assert_eq!(bytes(), before);
    }
    assert!(workspace.run("demo --db no/such/folder.db").exits(2).err.contains("folder exists"));
}

#[tokio::test]
async fn a_newer_releases_database_is_refused() {
    let workspace = Workspace::new();
    workspace.run("demo --set settings.max_turns=1").exits(0);
    workspace.sql("INSERT INTO _sqlx_migrations VALUES (999, '', '', 1, x'', 0)").await;
    assert!(workspace.run("list").exits(2).err.contains("newer release"));
}

#[test]
fn reading_creates_no_database_and_a_short_id_must_be_unique() {
    let workspace = Workspace::new();
    assert!(workspace.run("list").exits(0).err.contains("no meetings"));
    assert!(workspace.run("show abc").exits(2).err.contains("no such database"));
    let ids = workspace.run("demo --repeat 17 --set settings.max_turns=1 --json").json();
    let mut starts: Vec<&str> =
        ids.iter().map(|row| &row["meeting_id"].as_str().unwrap()[..1]).collect();
    starts.sort_unstable();
    let shared = starts.windows(2).find(|pair| pair[0] == pair[1]).unwrap()[0];
    assert!(workspace.run(&format!("show {shared}")).exits(2).err.contains("type more of it"));
}

#[tokio::test]
async fn a_closed_pipe_does_not_stop_a_meeting() {
    let workspace = Workspace::new();
    let mut child = workspace.command("demo").stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(workspace.sql("SELECT status FROM meetings").await, "finished");
}

#[tokio::test]
async fn a_reader_that_pauses_does_not_hold_up_the_meetings() {
    let workspace = Workspace::new();
    workspace.run("demo decision").exits(0);
    let mut run = workspace.command("demo decision --repeat 60");
    let child = run.stdout(Stdio::piped()).spawn().unwrap();
    let finished = async {
        while workspace.sql("SELECT count(*) FROM measures").await != "60" {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    let finished = tokio::time::timeout(Duration::from_secs(120), finished).await;
    let output = child.wait_with_output().unwrap();
    assert!(finished.is_ok() && output.status.success());
    assert!(output.stdout.len() > 2 << 16, "more than a pipe holds");
}

/// Its exit code and its errors, from a shell in which the program is `$0`.
#[cfg(target_os = "linux")]
fn in_shell(workspace: &Workspace, script: &str) -> (Option<i32>, String) {
    let mut shell = Command::new("bash");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_tourmeet")]).current_dir(&workspace.folder);
    let ran = shell.env_clear().env("PATH", env!("PATH")).output().expect("a shell");
    (ran.status.code(), String::from_utf8_lossy(&ran.stderr).into())
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_disk_that_takes_no_more_stops_the_run_and_the_same_command_finishes_it() {
    let (workspace, run) = (Workspace::new(), "demo decision --repeat 30 --quiet");
    let (code, err) = in_shell(&workspace, &format!(r#"trap '' XFSZ; ulimit -f 900; "$0" {run}"#));
    assert!(
        code == Some(1) && err.contains("tourmeet.db") && err.contains("free some space"),
        "{err}"
    );
    assert_eq!(workspace.sql("PRAGMA integrity_check").await, "ok");
    assert!(workspace.run(run).exits(0).err.contains("already had"));
    assert_eq!(workspace.sql("SELECT count(*) FROM measures").await, "30");
}

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_folder_is_left_as_it_is() {
    let workspace = Workspace::new();
    workspace.run("demo decision").exits(0);
    // Root would write there all the same.
    let script = r#"cp tourmeet.db before; chmod -R a-w .
        ((UID)) || as_a_user="setpriv --bounding-set=-dac_override"
        $as_a_user "$0" demo; $as_a_user "$0" demo --db new.db; chmod u+w .; cmp before tourmeet.db"#;
    let (code, err) = in_shell(&workspace, script);
    assert!(code == Some(0) && err.matches("is writable").count() == 2, "{err}");
}

#[tokio::test]
async fn a_reader_stops_nothing_and_a_writer_is_named_as_the_cause() {
    let workspace = Workspace::new();
    workspace.run("demo decision").exits(0);
    let path = workspace.folder.path().join("tourmeet.db");
    let mut other = SqliteConnection::connect(path.to_str().unwrap()).await.unwrap();
    sqlx::raw_sql("BEGIN; SELECT count(*) FROM events").execute(&mut other).await.unwrap();
    workspace.run("demo decision --repeat 3").exits(0);
    sqlx::raw_sql("COMMIT; BEGIN IMMEDIATE").execute(&mut other).await.unwrap();
    assert!(workspace.run("demo").exits(1).err.contains("locked by another program"));
    assert_eq!(workspace.run("list --json").exits(0).json().len(), 3);
    other.close().await.unwrap();
    workspace.run("demo").exits(0);
}
