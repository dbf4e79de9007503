//! Kills, signals and second processes.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::Value;

use crate::mock::{Server, Step, WithWorkspace, act, agreeable, plan};
use crate::speakers::{group, talkative};
use crate::workspace::Workspace;
use tourmeet_testing::wire::seed_of;

const NEVER: Duration = Duration::from_secs(600);

fn start(workspace: &Workspace, command: &str) -> Child {
    workspace
        .command(command)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("the program starts")
}

pub(crate) async fn until_asked(server: &Server, requests: usize) {
    while server.requests().await.len() < requests {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

pub(crate) fn signal(child: &Child, name: &str) {
    let sent = Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status();
    assert!(sent.expect("a shell").success());
}

#[tokio::test]
async fn twenty_kills_change_no_transcript_and_repeat_only_calls_in_flight() {
    const MOST_IN_FLIGHT: usize = 3 * 2;
    let command =
        "run group.json --model vllm/m --repeat 6 --concurrency 3 --set settings.max_turns=24
                   --set settings.vote_turn_rule=parallel --set settings.max_context_length=4000";
    let transcripts = "SELECT meeting_id, seq, turn, speaker, action, message FROM actions ORDER BY 1, 2;
                       SELECT * FROM votes; SELECT * FROM stops; SELECT meeting_id, end_reason, turns FROM meetings ORDER BY 1;
                       SELECT meeting_id, turn, purpose, seed FROM model_calls ORDER BY 1, 2, 3, 4";
    let calm = Server::answering(talkative).await;
    let uninterrupted = calm.workspace().file("group.json", group(3));
    uninterrupted.run(command).exits(0);
    let total = calm.requests().await.len();

    let asked = Arc::new(AtomicUsize::new(0));
    let counter = asked.clone();
    let server = Server::answering(move |body| {
        counter.fetch_add(1, Ordering::SeqCst);
        Step::After(
            Duration::from_millis(seed_of(body).expect("a seed") % 20),
            talkative(body).into(),
        )
    })
    .await;
    let workspace = server.workspace().file("group.json", group(3));
    let mut state = 7_u64;
    let mut stored_by: Vec<(usize, BTreeSet<String>)> = Vec::new();
    for kill in 1..=20 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let point = asked.load(Ordering::SeqCst) + 1 + (state >> 33) as usize % (total / 20);
        let mut child = start(&workspace, command);
        while asked.load(Ordering::SeqCst) < point {
            assert!(child.try_wait().unwrap().is_none(), "it ended before kill {kill}");
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_micros(state >> 52));
        child.kill().unwrap();
        child.wait().unwrap();
        let stored: BTreeSet<String> =
            workspace.sql("SELECT seed FROM model_calls").await.lines().map(String::from).collect();
        assert!(asked.load(Ordering::SeqCst) - stored.len() <= kill * MOST_IN_FLIGHT);
        stored_by.push((asked.load(Ordering::SeqCst), stored));
    }
    workspace.run(command).exits(0);

    assert_eq!(workspace.sql(transcripts).await, uninterrupted.sql(transcripts).await);
    let bodies = server.bodies().await;
    for (at, stored) in stored_by {
        assert!(
            bodies[at..].iter().all(|body| !stored.contains(&body["seed"].to_string())),
            "a stored call was made again"
        );
    }
    let distinct = |bodies: &[Value]| bodies.iter().map(Value::to_string).collect::<BTreeSet<_>>();
    assert!(
        distinct(&bodies) == distinct(&calm.bodies().await),
        "a resumed meeting sent another prompt"
    );
    let files = std::fs::read_dir(&workspace.folder).unwrap().flatten();
    assert_eq!(files.filter(|file| file.file_name().to_string_lossy().contains("lock")).count(), 0);
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}

#[tokio::test]
async fn a_signal_lets_the_call_in_flight_be_stored_and_resume_needs_no_file() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let slow = Step::After(Duration::from_secs(1), plan("Park", "0").into());
        let server = Server::scripted([act("propose"), slow]).await;
        let workspace = server.workspace();
        let mut child = start(&workspace, "run pair.toml --model anthropic/m --repeat 2");
        until_asked(&server, 2).await;
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), Some(code));
        assert_eq!(
            workspace.sql("SELECT status, (SELECT count(*) FROM model_calls) FROM meetings").await,
            "running|2"
        );
        let workspace = workspace.file("pair.toml", "");
        let resumed =
            workspace.run(&format!("resume {} --json", &workspace.id().await[..5])).exits(0);
        assert_eq!(resumed.json()[0]["end_reason"], "consensus");
        assert_eq!(server.requests().await.len(), 5);
    }
}

#[tokio::test]
async fn a_second_ctrl_c_gives_up_on_a_stalled_call() {
    let server = Server::scripted([Step::After(NEVER, act("propose").into())]).await;
    let workspace = server.workspace();
    let mut child = start(&workspace, "run pair.toml --model vllm/m");
    until_asked(&server, 1).await;
    while child.try_wait().unwrap().is_none() {
        signal(&child, "INT");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    assert_eq!(child.wait().unwrap().code(), Some(130));
    workspace.run("run pair.toml --model vllm/m").exits(0);
}

#[tokio::test]
async fn two_processes_never_run_one_meeting_and_a_lock_dies_with_its_process() {
    let server =
        Server::scripted([act("propose"), Step::After(NEVER, plan("Park", "0").into())]).await;
    let workspace = server.workspace();
    let mut first = start(&workspace, "run pair.toml --model vllm/m");
    until_asked(&server, 2).await;
    let resume = format!("resume {}", workspace.id().await);
    assert!(workspace.run(&resume).exits(1).err.contains("another process is running 1 meeting"));
    assert_eq!(
        workspace.run("run pair.toml --model vllm/m --repeat 2 --json").exits(1).json()[0]["repeat"],
        1
    );
    assert_eq!(server.requests().await.len(), 2 + 5);
    first.kill().unwrap();
    first.wait().unwrap();
    workspace.run(&resume).exits(0);
    assert_eq!(server.requests().await.len(), 2 + 5 + 4);
}

#[tokio::test]
async fn processes_that_start_together_share_out_a_batch() {
    let server = Server::answering(agreeable).await;
    let workspace = server.workspace();
    let children: Vec<Child> =
        (0..3).map(|_| start(&workspace, "run pair.toml --model vllm/m --repeat 12")).collect();
    for mut child in children {
        child.wait().unwrap();
    }
    assert_eq!(
        workspace.sql("SELECT status, count(*) FROM meetings GROUP BY 1").await,
        "finished|12"
    );
    assert_eq!(server.requests().await.len(), 12 * 5);
}
