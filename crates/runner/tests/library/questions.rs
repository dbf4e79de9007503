//! A researcher's own questions, in a scenario and in a rubric.

use serde_json::{Value, json};
use tourmeet_runner::{Judging, Plan};
use tourmeet_testing::mock::{PAIR, Server, agreeable, say};
use tourmeet_testing::wire::{instruction_of, schema_of};

use crate::fixture::{Fixture, assert_replays, played_by, read_with};

const QUESTIONS: &str = r#"
[[questions]]
id = "hope"
text = "What do you secretly hope for?"
when = "before"

[[questions]]
id = "heard"
text = "Were you heard?"
scale = [1, 7]

[[questions]]
id = "again"
text = "Would you travel with them again?"
choices = ["yes", "no"]
"#;
const ANSWERS: &str =
    "SELECT question, participant, asked, answer, score FROM answers ORDER BY 1, 2";

fn is_question(body: &Value) -> bool {
    schema_of(body)["properties"].get("answer").is_some()
}

async fn confiding_models() -> Fixture {
    let answer = |body: &Value| {
        let answer = match instruction_of(body) {
            _ if !is_question(body) => return agreeable(body),
            text if text.contains("hope") => json!("A confided wish"),
            text if text.contains("1 to 7") => json!("6"),
            _ => json!("No"),
        };
        say(json!({"reason": "A confided reason", "answer": answer}))
    };
    Fixture::with(Server::answering(answer).await).await
}

async fn hold(fixture: &Fixture, questions: &str) -> Vec<Value> {
    let earlier = fixture.server.bodies().await.len();
    fixture.write("asked.toml", format!("{PAIR}{questions}"));
    assert_replays(&fixture.hold("asked.toml", &played_by("mock-vllm/m", "")).await);
    fixture.server.bodies().await.split_off(earlier)
}

#[tokio::test]
async fn answers_are_stored_and_no_prompt_has_one_or_changes_because_of_one() {
    let fixture = confiding_models().await;
    let bodies = hold(&fixture, QUESTIONS).await;
    insta::assert_snapshot!(fixture.sql(ANSWERS).await);
    assert!(bodies.iter().all(|body| !body.to_string().contains("confided")));

    let (questions, meeting): (Vec<_>, Vec<_>) = bodies.into_iter().partition(is_question);
    assert_eq!(meeting, hold(&confiding_models().await, "").await);
    insta::assert_snapshot!([0, 2].map(|at| instruction_of(&questions[at])).join("\n=====\n"));
}

#[tokio::test]
async fn adding_or_editing_a_question_asks_only_that_one_and_holds_no_meeting() {
    let fixture = confiding_models().await;
    hold(&fixture, "").await;
    let added = hold(&fixture, QUESTIONS).await;
    assert!(added.len() == 6 && added.iter().all(is_question));
    // A question for before the meeting, asked late, is put to a seat that is shown none of it.
    let shows_the_plan = |body: &Value| body.to_string().contains("Old Town");
    assert!(added.iter().all(|body| shows_the_plan(body) != instruction_of(body).contains("hope")));
    assert!(hold(&fixture, QUESTIONS).await.is_empty());

    let edited = hold(&fixture, &QUESTIONS.replace("Were you heard?", "Did they listen?")).await;
    assert!(edited.len() == 2 && edited.iter().all(|body| instruction_of(body).contains("listen")));
    let stored = "SELECT (SELECT count(*) FROM meetings), count(*), min(text) FROM answers WHERE question = 'heard'";
    assert_eq!(fixture.sql(stored).await, "1|2|Did they listen?");
}

#[tokio::test]
async fn an_answer_off_the_scale_is_never_rounded_or_invented() {
    let answer = |body: &Value| {
        if is_question(body) { say(json!({"reason": "!", "answer": 7.5})) } else { agreeable(body) }
    };
    let fixture = Fixture::with(Server::answering(answer).await).await;
    hold(&fixture, "[[questions]]\nid = 'heard'\ntext = 'Heard?'\nscale = '1-7'").await;
    assert_eq!(
        fixture.sql(ANSWERS).await,
        "heard|Ana Reis|after|NULL|NULL\nheard|Ben|after|NULL|NULL"
    );
}

#[tokio::test]
async fn a_rubric_is_put_to_the_seats_or_to_a_judge_and_an_edit_asks_only_what_changed() {
    let fixture = confiding_models().await;
    let held = hold(&fixture, "").await.len();
    let ids = fixture.store.meeting_ids(None, true).await.unwrap();
    let mut calls = Vec::new();
    for (judge, text) in
        [(None, "Fair?"), (Some("mock-vllm/j"), "Fair?"), (None, "Fair?"), (None, "Just?")]
    {
        fixture
            .write("rubric.yaml", format!("questions: [{{id: fair, text: '{text}', scale: 7}}]"));
        let mut judging = Judging::default();
        judging.model = judge.map(Into::into);
        judging.rubric = Some(fixture.path("rubric.yaml"));
        let plan = Plan::judge(&fixture.store, &ids, &judging, &fixture.config).await.unwrap();
        fixture.try_run(&plan).await.unwrap();
        calls.push(fixture.server.bodies().await.len() - held);
    }
    assert_eq!(calls, [2, 3, 3, 5]);
    assert!(fixture.server.bodies().await[held..].iter().all(is_question));
    let answers = "SELECT DISTINCT source, model, text, score FROM answers ORDER BY 1";
    assert_eq!(
        fixture.sql(answers).await,
        "judge|mock-vllm/j|Fair?|6\nown_model|mock-vllm/m|Just?|6"
    );
}

#[test]
fn a_faulty_question_is_named_with_its_line() {
    let faulty = r#"
[[questions]]
id = "a"
text = "A?"
scale = [7, 1]
[[questions]]
id = "A"
choices = ["yes"]
when = "during"
"#;
    let problems = read_with("asked.toml", &format!("{PAIR}{faulty}"), &["settings.model=vllm/m"]);
    insta::assert_snapshot!(problems.expect_err("a refusal").to_string());
}

#[tokio::test]
async fn a_rubric_cannot_replace_the_answers_to_a_question_of_the_scenario() {
    let fixture = confiding_models().await;
    hold(&fixture, QUESTIONS).await;
    fixture.write("rubric.yaml", "questions: [{id: heard, text: 'Fair?', scale: 7}]");
    let mut judging = Judging::default();
    judging.rubric = Some(fixture.path("rubric.yaml"));
    let ids = fixture.store.meeting_ids(None, true).await.unwrap();
    let refusal = Plan::judge(&fixture.store, &ids, &judging, &fixture.config).await.err().unwrap();
    assert!(refusal.to_string().contains("has the id heard"), "{refusal}");
}
