//! The examples in the README and the manual. Each page has a folder, and every model is a mock.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use crate::mock::{Server, Step, WithWorkspace, agreeable, say};
use crate::served::{Served, friends};
use crate::workspace::Workspace;
use tourmeet_testing::wire::schema_of;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
/// `cargo xtask install-test`, `slurm-test` and `osrm-test` run these, and `cargo test` is this.
const ELSEWHERE: [&str; 6] = [
    "cargo install",
    "cargo test",
    "cargo xtask",
    "pip install",
    "sbatch",
    "tourmeet places travel",
];

/// What a page takes its reader to have done.
fn before(page: &str) -> &'static [&'static str] {
    match page {
        "experiments.md" | "long-runs.md" => &["init", "demo"],
        "reports.md" => {
            &["init conflict-study", "run conflict.toml --model rules --set scenarios.generate=2"]
        }
        "clusters.md" => &["init experiment"],
        "scenarios.md" => &["init"],
        _ => &[],
    }
}

fn writer_or_persona(body: &Value) -> Step {
    static WRITTEN: AtomicU32 = AtomicU32::new(0);
    let person = |name: &str| {
        let goal = format!("Goal {}", WRITTEN.fetch_add(1, Ordering::Relaxed));
        json!({"name": name, "background": "A nurse.", "personality": "Calm.", "preferences": goal, "personal_goals": goal, "speaking_style": "Brief."})
    };
    let asks_for = |key| schema_of(body)["properties"].get(key).is_some();
    match ["participants", "background", "economy"].map(asks_for) {
        [true, ..] => {
            let (people, title) = (["Ana", "Ben", "Cy"].map(person), &person("")["preferences"]);
            say(json!({"title": title, "global_goals": "A day out.", "participants": people}))
        }
        [_, true, _] => say(person("Ana")),
        [.., true] => say(json!({"economy": 5, "comfort": 5, "risk_aversion": 5})),
        _ if asks_for("status") => say(json!({"status": "ready"})),
        _ => agreeable(body),
    }
}

/// Gives one answer that serves as both Wikivoyage's and Overpass's.
async fn guidebook_and_map() -> wiremock::MockServer {
    let server = wiremock::MockServer::start().await;
    let text = "{{geo|60.17|24.94}}\n==See==\n{{see|name=Clay Hall}}{{see|name=Old Fort}}";
    let page = json!({"title": "Helsinki", "revisions": [{"slots": {"main": {"content": text}}}]});
    let answer = json!({"query": {"pages": [page]}, "elements": []});
    let always = wiremock::Mock::given(wiremock::matchers::any());
    always
        .respond_with(wiremock::ResponseTemplate::new(200).set_body_json(answer))
        .mount(&server)
        .await;
    server
}

struct Reader {
    workspace: Workspace,
    served: Option<Served>,
}

impl Reader {
    fn served(&mut self) -> &Served {
        self.served.get_or_insert_with(|| Served::start(&self.workspace, ""))
    }

    async fn type_in(&mut self, line: &str) {
        let mut line = line.replace("cargo run --", "tourmeet");
        if line.starts_with("tourmeet serve") {
            return assert_eq!(self.served().text("").await.0, 200);
        }
        if line.contains("localhost:8080/") {
            line =
                line.replace("localhost:8080/", &self.served().url).replace("curl", "curl --fail");
        }
        for stand_in in ["3f2a", "MEETING_ID"] {
            if line.contains(stand_in) {
                line = line.replace(
                    stand_in,
                    &self.workspace.sql("SELECT meeting_id FROM meetings LIMIT 1").await,
                );
            }
        }
        let folder = Path::new(env!("CARGO_BIN_EXE_tourmeet")).parent().expect("a folder");
        let mut shell = Command::new("bash");
        shell
            .args(["-eo", "pipefail", "-c", &line])
            .current_dir(&self.workspace.folder)
            .env_clear();
        shell.envs(self.workspace.variables.iter().cloned()).stdin(Stdio::null());
        let ran = shell.env("PATH", format!("{}:{}", folder.display(), env!("PATH"))).output();
        let ran = ran.expect("a shell");
        let due = if line.contains("--human") { 130 } else { 0 };
        assert_eq!(
            ran.status.code(),
            Some(due),
            "{line}\n{}",
            String::from_utf8_lossy(&ran.stderr)
        );
    }

    async fn try_out(&mut self, language: &str, block: &str) {
        let file = format!("example.{language}");
        std::fs::write(self.workspace.folder.path().join(&file), block).expect("room");
        match language {
            "sh" => {
                let lines = block.replace("\\\n", "");
                for line in
                    lines.lines().filter(|l| !ELSEWHERE.iter().any(|one| l.starts_with(one)))
                {
                    self.type_in(line).await;
                }
            }
            "toml" if block.contains("[endpoints.") => {
                self.type_in("tourmeet demo --config example.toml --model lab/m --dry-run").await;
            }
            "toml" => {
                self.type_in("tourmeet generate -n 1 && tourmeet run example.toml --dry-run --model openai/m").await;
            }
            // The page says that Kubernetes has not been tried.
            "yaml" if block.contains("kind: Job") => {}
            "yaml" => {
                let scenario = format!("{ROOT}/crates/scenario/scenarios/demo.toml");
                self.type_in(&format!("tourmeet check '{scenario}' --itinerary example.yaml"))
                    .await;
            }
            "json" => {
                let meeting = self.served().hold(friends("remote")).await;
                self.served().cue(&meeting).await;
                let the_move = serde_json::from_str(block).expect("JSON");
                assert_eq!(
                    self.served().post(&format!("{meeting}/seats/1/moves"), the_move).await.0,
                    204
                );
            }
            // A hook, which needs a GPU. It is also there for the commands after it.
            "bash" => self.type_in("bash -n example.bash && cp example.bash hook.sh").await,
            "rust" => {
                let quoted = ["runner/examples/meeting.rs", "runner/examples/own_rule.rs"];
                let source = |file| std::fs::read_to_string(format!("{ROOT}/crates/{file}"));
                assert!(quoted.iter().flat_map(source).any(|text| text.contains(block)), "{block}");
            }
            "csv" => {
                let pair =
                    "participants = [{ name = 'A', profile = {} }, { name = 'B', profile = {} }]";
                let places = r#"places = "name\nOld Fort\nClay Hall""#;
                let scenario = format!("{places}\ntravel_times = 'example.csv'\n{pair}");
                std::fs::write(self.workspace.folder.path().join("times.toml"), scenario)
                    .expect("room");
                self.type_in("tourmeet check times.toml").await;
            }
            // Output; and what the reports' tests and the Python package's run.
            "text" | "sql" | "python" => {}
            other => panic!("nothing runs an example in {other}"),
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_example_runs() {
    let pages =
        std::fs::read_dir(format!("{ROOT}/docs")).unwrap().flatten().map(|page| page.path());
    let pages = pages.filter(|page| page.is_file()).chain([Path::new(ROOT).join("README.md")]);
    let (server, mut tried) = (Server::answering(writer_or_persona).await, 0);
    let guidebook = guidebook_and_map().await;
    for page in pages {
        let workspace = server.workspace().variable("WIKIVOYAGE_BASE_URL", &guidebook.uri());
        let workspace = workspace.variable("OVERPASS_BASE_URL", &guidebook.uri());
        let workspace = workspace.file("flats.csv", include_str!("../../../../fixtures/flats.csv"));
        let mut reader = Reader { workspace, served: None };
        for command in before(page.file_name().unwrap().to_str().unwrap()) {
            reader.workspace.run(command).exits(0);
        }
        // Its steps edit the source and build it again.
        if page.ends_with("tutorial-contributor.md") {
            continue;
        }
        for block in std::fs::read_to_string(&page).unwrap().split("\n```").skip(1).step_by(2) {
            let (language, block) = block.split_once('\n').unwrap();
            reader.try_out(language, block).await;
            tried += 1;
        }
    }
    assert!(tried > 40, "{tried}");
}
