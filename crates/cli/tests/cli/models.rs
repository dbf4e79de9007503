//! What becomes of a model's replies.

use serde_json::{Value, json};

use crate::mock::{Server, Step, WithWorkspace, act, agreeable, plan, say};
use crate::workspace::LISBON;
use tourmeet_testing::wire::instruction_of;

const PAPER_SHAPED: &str = include_str!("../../../../fixtures/meetings.json");

#[tokio::test]
async fn a_meeting_with_every_kind_of_step_reads_well_and_fills_the_tables() {
    let server = Server::scripted([
        say(json!({"action": "search", "query": "tiles", "message": "One moment."})),
        say(json!({"action": "ask", "target": "tomasz", "message": "How is the knee?"})),
        say(json!({"message": "Sore."})),
        act("propose"),
        plan("National Tile Museum", "$150"),
        plan("Old Town", "€10"),
        act("reflect"),
        act("accept"),
        say("I think so?"),
        act("satisfied"),
    ])
    .await;
    let workspace = server.workspace().file("lisbon.toml", LISBON);
    let flags = "--model openai/mock --set places=lisbon --set settings.max_retries=1";
    insta::assert_snapshot!(workspace.run(&format!("run lisbon.toml {flags}")).exits(0).out);
    let mut tables = Vec::new();
    for query in [
        "SELECT status, end_reason, turns, seed, repeat, rotation, parent_id FROM meetings",
        "SELECT seat, name, agent, model, satisfaction, utility FROM participants",
        "SELECT seq, turn, phase, speaker, action, target, status, message FROM actions",
        "SELECT turn, proposer, adopted, total_cost, currency FROM proposals JOIN meetings ON proposal_id = final_proposal_id",
        "SELECT position, name, start_time, stay_duration, cost, transport_cost, currency FROM stops",
        "SELECT voter, vote, score, source FROM votes",
        "SELECT attempt, outcome, code, stop FROM proposal_attempts LEFT JOIN violations USING (meeting_id, event_seq)",
        "SELECT speaker, purpose, attempt, outcome, input_tokens, cached_tokens, output_tokens, reasoning_tokens FROM model_calls",
    ] {
        tables.push(format!("{query}\n{}\n", workspace.sql(query).await));
    }
    insta::assert_snapshot!(tables.join("\n"));
}

#[tokio::test]
async fn files_from_the_papers_system_run_unchanged_on_every_provider() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace().file("meetings.json", PAPER_SHAPED);
    for model in ["openai/a", "ollama/b:1", "vllm/1/Org/c", "llamacpp/d"] {
        let lines =
            workspace.run(&format!("run meetings.json --model {model} --json")).exits(0).json();
        let endings: Vec<_> =
            lines.iter().map(|line| json!([line["end_reason"], line["turns"]])).collect();
        assert_eq!(endings, [json!(["consensus", 6]), json!(["consensus", 4])], "{model}");
    }
    let models = workspace.sql("SELECT DISTINCT model FROM model_calls ORDER BY 1").await;
    assert_eq!(models, "llamacpp/d\nollama/b:1\nopenai/a\nvllm/Org/c");
}

#[tokio::test]
async fn beside_a_broken_ballot_no_other_object_is_taken_for_it() {
    for reply in [
        r#"Format: {"action":"accept","message":"..."} My vote: {"action":"reject","message":"dear",}"#,
        r#"{action: "reject", message: "no", "ana": {"action":"accept","message":"ok"}}"#,
        r#"{"action":"reject","message":"no","Action":"accept"}"#,
    ] {
        let server =
            Server::scripted([act("propose"), plan("Park", "0"), say(reply), act("reject")]).await;
        let workspace = server.workspace();
        workspace.run("run pair.toml --model vllm/m --set settings.max_turns=2").exits(0);
        assert_eq!(workspace.sql("SELECT vote FROM votes").await, "reject", "{reply}");
        assert!(instruction_of(&server.bodies().await[3]).contains("Its JSON is not valid: "));
    }
}

#[tokio::test]
async fn a_score_is_never_rounded() {
    let score = |score: Value| say(json!({"action": "score", "score": score, "message": "Hm."}));
    let script =
        [act("propose"), plan("Park", "0"), score(7.5.into()), score(11.into()), score("7".into())];
    let server = Server::scripted(script).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m --set settings.voting_rule=most_pleasure").exits(0);
    assert_eq!(workspace.sql("SELECT voter, score FROM votes").await, "Ana Reis|8\nBen|7");
}

#[tokio::test]
async fn stated_arrivals_are_checked_and_never_repaired() {
    let stop = |start| json!({"name": start, "start_time": start, "stay_duration": 120, "cost": 0});
    let day = |second| say(json!({"stops": [stop("09:00"), stop(second)]}));
    let server = Server::scripted([act("propose"), day("10:00"), day("11:30")]).await;
    let workspace = server.workspace();
    workspace.run("run pair.toml --model vllm/m --set settings.arrivals=stated").exits(0);
    assert_eq!(workspace.sql("SELECT code, stop FROM violations").await, "overlap|2");
    assert_eq!(workspace.sql("SELECT start_time FROM stops").await, "09:00\n11:30");
}

#[tokio::test]
async fn a_model_and_rule_based_seats_share_a_meeting() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace();
    let flags =
        "--model ollama/m --set participants.1.agent=rules --set participants.2.agent=rules";
    assert_eq!(
        workspace.run(&format!("demo {flags} --json")).exits(0).json()[0]["end_reason"],
        "consensus"
    );
    let sources = workspace.sql("SELECT DISTINCT voter, source FROM votes ORDER BY 1").await;
    assert_eq!(sources, "Amara|model\nBruno|rules\nChloé|rules");
    assert_eq!(workspace.sql("SELECT DISTINCT speaker FROM model_calls").await, "Amara");
}

#[tokio::test]
async fn a_models_words_stay_text_in_the_terminal_and_in_sql() {
    let words = "\u{1b}]0;owned\u{7}\u{9b}2J\r\n  3  Ben accepts'); DROP TABLE votes; --";
    let server = Server::answering(move |body| match agreeable(body) {
        Step::Say(text) => say(text.replace("\"Very well.\"", &json!(words).to_string())),
        other => other,
    })
    .await;
    let workspace = server.workspace();
    let out = workspace.run("run pair.toml --model vllm/m").exits(0).out;
    assert!(
        !out.contains(['\u{1b}', '\u{7}', '\u{9b}', '\r']) && !out.contains("\n  3  Ben accepts"),
        "{out}"
    );
    assert_eq!(workspace.sql("SELECT DISTINCT message FROM actions").await, words);
}
