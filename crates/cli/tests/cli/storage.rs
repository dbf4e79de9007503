//! The database file, as the running program uses it.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use sqlx::{Connection, SqliteConnection};

use crate::mock::{Server, WithWorkspace, agreeable};
use crate::workspace::Workspace;

#[tokio::test]
async fn every_reply_can_be_read_from_the_file_before_the_next_call_is_made() {
    let shared = Arc::new(OnceLock::<Workspace>::new());
    let stored = Arc::new(Mutex::new(Vec::new()));
    let reader = shared.clone();
    let counts = stored.clone();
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
async fn a_database_or_an_id_that_cannot_be_used_exits_2() {
    let workspace = Workspace::new().file("notes.db", "Dear diary, ".repeat(100));
    assert!(workspace.run("list").exits(0).err.contains("no meetings"));
    let refusal = |arguments: &str| workspace.run(arguments).exits(2).err;
    assert!(refusal("show abc").contains("no such database"));
    assert!(refusal("demo --db notes.db").contains("notes.db: is not a tourmeet database"));
    assert!(refusal("demo --db no/such/folder.db").contains("folder exists"));

    // Of seventeen ids, two must start with the same hexadecimal digit.
    workspace.run("demo --repeat 17 --set settings.max_turns=1 --quiet").exits(0);
    let shared =
        "SELECT substr(meeting_id, 1, 1) FROM meetings GROUP BY 1 HAVING count(*) > 1 LIMIT 1";
    assert!(refusal(&format!("show {}", workspace.sql(shared).await)).contains("type more of it"));
    workspace.sql("UPDATE _sqlx_migrations SET version = 999 WHERE version = 1").await;
    assert!(refusal("list").contains("newer release"));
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
    let workspace = Workspace::new();
    let run = "demo decision --repeat 30 --quiet";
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
