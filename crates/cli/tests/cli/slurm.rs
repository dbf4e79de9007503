//! The job script, under stand-ins for Slurm's commands. `cargo xtask slurm-test` has the real ones.
#![cfg(unix)]

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::mock::{Server, Step, WithWorkspace, act};
use crate::resuming::{signal, until_asked};
use crate::workspace::Workspace;

/// Each notes what it was given.
const SLURM: &str = r#"sbatch() { echo "$*" >> queued; cat > merge.sh; }
    scontrol() { echo "$*" >> controlled; }
    source job.sh"#;

fn task(workspace: &Workspace, number: u32) -> Command {
    let mut command = Command::new("bash");
    command.args(["-c", SLURM]).current_dir(&workspace.folder).stdout(Stdio::null());
    command.env_clear().envs(workspace.variables.iter().cloned()).env("PATH", env!("PATH"));
    command.env("SLURM_ARRAY_JOB_ID", "7").env("SLURM_JOB_ID", (7 + number).to_string());
    command.env("SLURM_ARRAY_TASK_ID", number.to_string());
    command
}

#[tokio::test]
async fn tasks_run_the_hook_and_their_shards_and_queue_one_merge_with_every_word_as_text() {
    let workspace =
        Workspace::new().file("a hook.sh", "echo $PORT >> ports; task=generate program=vllm");
    workspace.run("init decision").exits(0);
    let title = "It's `touch x` $(touch x) \"now\" * \\";
    let mut write = workspace.command("slurm decision.toml --shards 2 --repeat 3 -o job.sh");
    write.args(["--hook=a hook.sh", "--db=$HOME's.db", &format!("--set=title={title}")]);
    write.args(["--sbatch", "--comment=a b", "--merge-sbatch=--partition=cpu", "--max-cost=2.5"]);
    assert!(write.output().unwrap().status.success());
    assert!(workspace.read("job.sh").contains("#SBATCH --array=0-1\n#SBATCH --comment=\"a b\"\n"));
    assert!((0..2).all(|number| task(&workspace, number).status().unwrap().success()));
    assert_eq!(workspace.read("ports"), "20007\n20008\n");
    let queued = workspace.read("queued");
    assert!(queued.ends_with("--dependency=afterany:7 --partition=cpu\n"), "{queued}");
    assert_eq!(queued.lines().count(), 1);
    let merge = Command::new("bash").arg(workspace.folder.path().join("merge.sh")).output();
    assert!(merge.unwrap().status.success());
    let folder = workspace.folder.path();
    std::fs::rename(folder.join("$HOME's.db"), folder.join("tourmeet.db")).unwrap();
    assert_eq!(workspace.sql("SELECT count(*), title FROM meetings").await, format!("3|{title}"));
    assert_eq!(workspace.sql("PRAGMA journal_mode").await, "delete");
}

#[tokio::test]
async fn a_signal_lets_the_call_be_stored_and_only_the_time_limit_requeues() {
    for (name, code, controlled) in [("USR1", 130, "requeue 7_0\n"), ("TERM", 143, "")] {
        let server =
            Server::scripted([Step::After(Duration::from_secs(1), act("propose").into())]).await;
        let workspace = server.workspace().file("controlled", "");
        workspace.run("slurm pair.toml --model vllm/m --shards 1 -o job.sh").exits(0);
        let mut running = task(&workspace, 0).spawn().unwrap();
        until_asked(&server, 1).await;
        signal(&running, name);
        assert_eq!(running.wait().unwrap().code(), Some(code));
        assert_eq!(workspace.read("controlled"), controlled);
        assert!(task(&workspace, 0).status().unwrap().success());
        assert_eq!(server.requests().await.len(), 5);
    }
}

#[test]
fn a_script_that_could_not_work_is_not_written() {
    let workspace = Workspace::new();
    workspace.run("init decision").exits(0);
    workspace.run("run decision.toml --shard 0/2 --db taken.db").exits(0);
    for (flags, said) in [
        ("--shards 1 --db taken.db", "already holds another plan"),
        ("--shards 2", "too many for 1 meeting"),
        ("--shards 1 --hook none.sh", "no such file"),
        ("--shards 1 -o decision.toml", "this command reads it"),
        ("--shards 1 -o taken.db", "it is a database"),
        ("--shards 1 --sbatch gpu", "starts with a dash"),
    ] {
        assert!(workspace.run(&format!("slurm decision.toml {flags}")).exits(2).err.contains(said));
    }
    let mut two_lines = workspace.command("slurm decision.toml --shards 1");
    assert_eq!(two_lines.arg("--sbatch=-x\nreboot").output().unwrap().status.code(), Some(2));
}
