//! The log on standard error: `RUST_LOG`, `--verbose` and `--log-format`.

use serde_json::{Value, json};

use crate::mock::{KEY, MODELS, PAIR, Server, Step, WithWorkspace, say};
use crate::workspace::Ran;

const RUN: &str = "run pair.toml --model vllm/m";

/// Every line of standard error, each of which must be JSON.
fn lines(ran: &Ran) -> Vec<Value> {
    ran.err.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

fn saying<'a>(lines: &'a [Value], message: &str) -> Vec<&'a Value> {
    lines.iter().filter(|line| line["message"] == message).collect()
}

#[tokio::test]
async fn each_call_is_tied_to_its_turn_its_meeting_and_its_run() {
    let server = Server::scripted([Step::Status(503, json!({})), say("Not JSON.")]).await;
    let workspace = server.workspace();
    let ran = workspace.run(&format!("{RUN} --repeat 2 --verbose --log-format json")).exits(0);
    let log = lines(&ran);
    let calls = saying(&log, "call returned");
    let logged = calls.iter().map(|line| {
        let [run, meeting, turn, call] = &line["spans"].as_array().unwrap()[..] else {
            panic!("not in four spans: {line}")
        };
        let names = json!([run["name"], meeting["name"], turn["name"], call["name"]]);
        assert_eq!(names, json!(["run", "meeting", "turn", "call"]));
        assert!(call["duration_ms"].is_u64() && call["speaker"].is_string(), "{call}");
        let keys = ["seat", "model", "attempt", "input_tokens", "output_tokens"];
        let cells =
            [&meeting["meeting_id"], &turn["turn"]].into_iter().chain(keys.map(|key| &call[key]));
        cells.map(|cell| cell.to_string().replace('"', "")).collect::<Vec<_>>().join("|")
    });
    let stored = "SELECT meeting_id, turn, data ->> '$.call.seat', data ->> '$.call.model',
                         data ->> '$.call.attempt', data ->> '$.call.usage.input', data ->> '$.call.usage.output'
                  FROM events JOIN meetings USING (meeting_id) WHERE kind = 'called' ORDER BY repeat, seq";
    assert_eq!(logged.collect::<Vec<_>>().join("\n"), workspace.sql(stored).await);

    let [retry] = saying(&log, "call failed and will be retried")[..] else {
        panic!("{}", ran.err)
    };
    assert_eq!(json!([retry["level"], retry["failures"]]), json!(["WARN", 1]));
    assert_eq!(saying(&log, "reply refused").len(), 1);
    assert_eq!(saying(&log, "meeting stopped")[1]["end_reason"], "consensus");
    let end = saying(&log, "run ended")[0];
    assert_eq!(json!([end["finished"], end["spans"][0]["name"]]), json!([2, "run"]));
}

#[tokio::test]
async fn rust_log_picks_lines_by_level_by_crate_and_by_meeting() {
    let log_under = async |filter: &str| {
        let server = Server::scripted([Step::Status(503, json!({}))]).await;
        let workspace = server.workspace().variable("RUST_LOG", filter);
        let ran = workspace.run(&format!("{RUN} --repeat 2 --log-format json")).exits(0);
        let mut log = lines(&ran);
        log.retain(|line| line["label"].is_null());
        log
    };
    let warnings = log_under("warn").await;
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    let id =
        warnings[0]["spans"][1]["meeting_id"].as_str().expect("even a warning has its meeting");

    let by_default = log_under("").await;
    assert_eq!(saying(&by_default, "meeting started").len(), 2);
    assert!(by_default.iter().all(|line| line["level"] != "DEBUG"));

    let for_another_program = log_under("myapp=debug,hyper").await;
    assert_eq!(for_another_program.len(), by_default.len());

    let of_one_module = log_under("tourmeet_runner::run=info").await;
    assert_eq!(saying(&of_one_module, "meeting started").len(), 2);
    assert!(of_one_module.iter().all(|line| line["level"] != "WARN"));

    let of_one_meeting = log_under(&format!("[meeting{{meeting_id={id}}}]=trace")).await;
    assert!(!saying(&of_one_meeting, "event stored").is_empty());
    assert!(of_one_meeting.iter().all(|line| line["spans"][1]["meeting_id"] == id));
}

#[tokio::test]
async fn logging_is_off_by_default_and_never_changes_standard_output() {
    let server = Server::scripted([]).await;
    let plain = server.workspace().run(RUN).exits(0);
    assert_eq!(plain.err, "");
    let logged = server.workspace().variable("RUST_LOG", "info").run(RUN).exits(0);
    assert!(logged.err.contains("meeting{meeting_id="), "{}", logged.err);
    // The summary at the end has the running time in it.
    let chat = |ran: &Ran| ran.out[..ran.out.rfind("Very well").unwrap()].to_owned();
    assert_eq!(chat(&logged), chat(&plain));
    let unreadable = server.workspace().variable("RUST_LOG", "tourmeet=loud").run(RUN).exits(0);
    assert!(unreadable.err.starts_with("note: RUST_LOG is ignored"), "{}", unreadable.err);
    assert_eq!(unreadable.err.lines().count(), 1);
}

#[tokio::test]
async fn no_key_is_logged_at_any_level_though_the_server_echoes_it() {
    let echo =
        |status| Step::Status(status, json!({"error": {"message": format!("Bad key {KEY}")}}));
    for (model, format) in MODELS.into_iter().zip(["json", "text"].into_iter().cycle()) {
        let server = Server::scripted([echo(503), say(json!({"action": KEY})), echo(400)]).await;
        let workspace = (server.workspace().variable("OLLAMA_API_KEY", KEY))
            .variable("VLLM_API_KEY", KEY)
            .variable("RUST_LOG", "trace,reqwest=trace,hyper_util=trace,sqlx=trace");
        let ran =
            workspace.run(&format!("run pair.toml --model {model} --log-format {format}")).exits(1);
        for said in ["will be retried", "reply refused", "meeting failed", "Bad key [key]"] {
            assert!(ran.err.contains(said), "{said}: {}", ran.err);
        }
        assert!(!ran.err.contains(KEY), "{}", ran.err);
        assert!(!ran.err.contains("hyper") && !ran.err.contains("sqlx"), "{}", ran.err);
        if format == "json" {
            let last = lines(&ran).pop().unwrap();
            assert_eq!(json!([last["level"], last["label"]]), json!(["ERROR", "error"]));
        }
    }
}

#[tokio::test]
async fn text_from_a_file_or_a_server_puts_no_control_character_in_the_log() {
    const CONTROLS: &str = "\u{1b}[2J\u{9b}\u{7f}\u{202e}\r\nforged";
    let title = r#"title = "Day\u001b[2J\u009b\u007f\u202e\nforged""#;
    for format in ["text", "json"] {
        let failure = Step::Status(503, json!({"error": {"message": CONTROLS}}));
        let server = Server::scripted([failure, say(json!({"action": CONTROLS}))]).await;
        let workspace = server.workspace().file("pair.toml", format!("{title}\n{PAIR}"));
        let ran = workspace
            .variable("RUST_LOG", "trace")
            .run(&format!("{RUN} --log-format {format}"))
            .exits(0);
        assert!(ran.err.contains("forged"), "{}", ran.err);
        for line in ran.err.split('\n') {
            assert!(!line.contains(|c: char| c.is_control() || c == '\u{202e}'), "{line:?}");
            assert!(!line.starts_with("forged"), "{}", ran.err);
        }
        if format == "json" {
            let log = lines(&ran);
            assert!(
                saying(&log, "meeting started")[0]["title"].as_str().unwrap().starts_with("Day")
            );
        }
    }
}
