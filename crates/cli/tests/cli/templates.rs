//! What an edit to one's own prompt templates pays for again.

use crate::mock::{PAIR, Server, WithWorkspace};
use crate::workspace::Workspace;

const RUN: &str = "run day.toml --model vllm/m --repeat 2";
const JUDGE: &str = "judge --model vllm/j";

fn with_templates(server: &Server) -> Workspace {
    let workspace = server.workspace();
    workspace.run("init prompts").exits(0);
    workspace.file("day.toml", format!("settings.prompts = \"prompts\"\n{PAIR}"))
}

fn with_line_added(workspace: Workspace, template: &str, line: &str) -> Workspace {
    let path = format!("prompts/{template}");
    let text = format!("{}\n{line}\n", workspace.read(&path));
    workspace.file(&path, text)
}

/// The bodies of the requests that a command makes.
async fn requests_of(command: &str, workspace: &Workspace, server: &Server) -> Vec<String> {
    let before = server.requests().await.len();
    workspace.run(command).exits(0);
    server.bodies().await[before..].iter().map(ToString::to_string).collect()
}

#[tokio::test]
async fn an_edit_to_the_judges_text_is_used_by_judge_and_holds_no_meeting_again() {
    let server = Server::scripted([]).await;
    let mut workspace = with_templates(&server);
    workspace.run(RUN).exits(0);
    assert_eq!(requests_of(JUDGE, &workspace, &server).await.len(), 4);
    for (template, line) in [("judge.j2", "Be strict."), ("rubric.j2", "Ten is rare.")] {
        workspace = with_line_added(workspace, template, line);
        let asked = requests_of(JUDGE, &workspace, &server).await;
        assert!(asked.len() == 4 && asked.iter().all(|body| body.contains(line)), "{asked:?}");
        for command in [RUN, JUDGE] {
            assert_eq!(requests_of(command, &workspace, &server).await, [""; 0], "{command}");
        }
    }
    assert_eq!(workspace.sql("SELECT count(*) FROM meetings").await, "2");
    let report = workspace.run("report --json").exits(0).json().remove(0);
    assert_eq!(report["warnings"].to_string(), "[]");
}
