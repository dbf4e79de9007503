//! Baselines, independent openings, anonymity, private ballots and wordings, with models in the seats.

use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};
use tourmeet_runner::Record;
use tourmeet_testing::mock::{Server, Step, agreeable, plan, say};
use tourmeet_testing::wire::{instruction_of, messages, schema_of};

use crate::fixture::{Fixture, assert_replays, played_by, read_with, set};

const TRIO: &str = r#"
participants = [{ name = "Ana Reis" }, { name = "Benedikt" }, { name = "Chiyo" }]
constraints = { start = "09:00", end = "18:00", budget = "$100" }
settings.enable_post_eval = false
"#;
const IN_PRIVATE: &str = "This is not the vote itself";

fn whole_prompt(body: &Value) -> String {
    messages(body).into_iter().map(|(_, text)| text).collect::<String>()
        + &schema_of(body).to_string()
}

fn writes_a_plan(body: &Value) -> bool {
    schema_of(body)["properties"].get("stops").is_some()
}

/// Holds the trio's meeting, and returns its prompts in order. `answer` is also given the number of the
/// call. Where it returns none, the model writes a plan for a new place or else agrees.
async fn hold(
    settings: &str,
    answer: impl Fn(&Value, u32) -> Option<Step> + Send + Sync + 'static,
) -> (Fixture, Record, Vec<Value>) {
    let calls = AtomicU32::new(0);
    let server = Server::answering(move |body| {
        let call = calls.fetch_add(1, Ordering::Relaxed);
        let new_plan = || writes_a_plan(body).then(|| plan(&format!("Place no. {call}."), "$10"));
        answer(body, call).or_else(new_plan).unwrap_or_else(|| agreeable(body))
    });
    let fixture = Fixture::with(server.await).await;
    fixture.write("trio.toml", TRIO);
    let record = fixture.hold("trio.toml", &played_by("mock-vllm/m", settings)).await;
    assert_replays(&record);
    let bodies = fixture.server.bodies().await;
    (fixture, record, bodies)
}

fn places_in(body: &Value) -> usize {
    let prompt = whole_prompt(body);
    (0..20).filter(|call| prompt.contains(&format!("Place no. {call}."))).count()
}

#[tokio::test]
async fn with_a_vote_only_each_plan_is_written_and_scored_alone_and_the_best_wins() {
    let score = |body: &Value, call: u32| {
        let score = if whole_prompt(body).contains("Place no. 1.") { 9 } else { 3 };
        let reply = json!({"action": "score", "score": score, "message": format!("Remark {call}")});
        (!writes_a_plan(body)).then(|| say(reply))
    };
    let (fixture, _, bodies) = hold("settings.procedure=vote_only", score).await;
    let places: Vec<usize> = bodies.iter().map(places_in).collect();
    assert_eq!(places, [[0; 3].as_slice(), &[1; 9]].concat());
    assert!(bodies.iter().all(|body| !whole_prompt(body).contains("Remark")));
    let result = "SELECT end_reason, name FROM meetings JOIN stops ON proposal_id = final_proposal_id LIMIT 1";
    assert_eq!(fixture.sql(result).await, "no_discussion|Place no. 1.");
    insta::assert_snapshot!(instruction_of(&bodies[0]));
}

#[tokio::test]
async fn a_dictator_is_drawn_by_the_seed_and_nobody_votes() {
    let (fixture, _, bodies) = hold("settings.procedure=dictator", |_, _| None).await;
    assert_eq!((bodies.len(), fixture.sql("SELECT count(*) FROM votes").await), (1, "0".into()));

    let by_rules = fixture.study("demo.toml", &set("settings.procedure=dictator"));
    fixture.run(&by_rules.plan(None, Some(20))).await;
    let authors = "SELECT count(DISTINCT proposer), min(adopted) FROM proposals WHERE proposer IN ('Amara', 'Bruno', 'Chloé')";
    assert_eq!(fixture.sql(authors).await, "3|1");
}

#[tokio::test]
async fn the_optimum_has_the_best_welfare_and_calls_no_model() {
    let fixture = Fixture::new().await;
    let options =
        played_by("mock-vllm/m", "settings.procedure=optimum settings.enable_post_eval=false");
    assert_replays(&fixture.hold("demo.toml", &options).await);
    assert_eq!(fixture.sql("SELECT round(welfare_ratio, 6) FROM measures").await, "1.0");
    assert!(fixture.server.bodies().await.is_empty());
}

#[tokio::test]
async fn independent_openings_are_all_written_before_any_is_heard() {
    let (fixture, _, bodies) = hold("settings.independent_openings=true", |_, _| None).await;
    assert!(bodies[..3].iter().all(|body| writes_a_plan(body) && places_in(body) == 0));
    let proposers = fixture.sql("SELECT proposer FROM proposals ORDER BY number").await;
    assert_eq!(proposers, "Ana Reis\nBenedikt\nChiyo");
}

#[tokio::test]
async fn a_private_ballot_reaches_no_prompt_and_does_not_count() {
    let doubt = |body: &Value, _| {
        let reply = json!({"action": "reject", "message": "A secret doubt"});
        instruction_of(body).contains(IN_PRIVATE).then(|| say(reply))
    };
    let (fixture, _, bodies) = hold("settings.private_ballots_first=true", doubt).await;
    assert!(bodies.iter().all(|body| !whole_prompt(body).contains("secret doubt")));
    let both = "SELECT voter, b.vote, v.vote, earlier_mean, adopted FROM private_ballots b
                JOIN votes v USING (proposal_id, voter) JOIN proposals USING (proposal_id) ORDER BY voter";
    assert_eq!(fixture.sql(both).await, "Benedikt|reject|accept|NULL|1\nChiyo|reject|accept|1.0|1");
}

/// Benedikt rejects the first plan, and signs what he says. The calls that follow the vote are returned.
async fn after_a_split_vote(anonymous: &str) -> (Fixture, Vec<Value>) {
    let vote = |body: &Value, _| {
        let (_, persona) = &messages(body)[0];
        let reply = json!({"action": "reject", "message": "I, Benedikt, find it dull."});
        let is_his_ballot =
            persona.contains("grumbler") && instruction_of(body).contains("\n- reject:");
        is_his_ballot.then(|| say(reply))
    };
    let settings = format!(
        "settings.anonymous={anonymous} settings.prompt_layout=per_speaker participants.Benedikt.personality=grumbler"
    );
    let (fixture, _, mut bodies) = hold(&settings, vote).await;
    bodies.retain(|body| whole_prompt(body).contains("find it dull"));
    assert!(!bodies.is_empty());
    (fixture, bodies)
}

#[tokio::test]
async fn anonymous_ballots_reach_the_seats_unsigned_and_the_log_keeps_the_truth() {
    let (fixture, bodies) = after_a_split_vote("ballots").await;
    let votes = fixture.sql("SELECT voter, vote FROM votes ORDER BY voter").await;
    assert_eq!(votes, "Benedikt|reject\nChiyo|accept");
    let (his, others): (Vec<_>, Vec<_>) =
        bodies.iter().map(whole_prompt).partition(|prompt| prompt.contains("grumbler"));
    assert!(!his.is_empty() && !others.is_empty());
    for line in others.iter().flat_map(|prompt| prompt.lines()) {
        assert!(!(line.contains("Benedikt") && line.contains("reject")), "{line}");
    }
    let about_the_vote =
        others[0].lines().filter(|line| line.contains("dull") || line.contains("adopted"));
    insta::assert_snapshot!(about_the_vote.collect::<Vec<_>>().join("\n"));
}

#[tokio::test]
async fn with_anonymous_speakers_no_name_reaches_any_prompt() {
    let (fixture, _) = after_a_split_vote("speakers").await;
    for prompt in fixture.server.bodies().await.iter().map(Value::to_string) {
        let named = ["Ana", "Reis", "Benedikt", "Chiyo"].map(|name| prompt.contains(name));
        assert!(prompt.contains("Person ") && named == [false; 4], "{prompt}");
    }
    assert_eq!(fixture.sql("SELECT proposer FROM proposals").await, "Ana Reis");
}

#[tokio::test]
async fn each_wording_has_its_own_prompts_and_the_same_reply_forms() {
    let mut first_prompts = Vec::new();
    let mut schemas = Vec::new();
    for wording in ["standard", "formal", "casual"] {
        let (_, _, bodies) = hold(&format!("settings.wording={wording}"), |_, _| None).await;
        first_prompts.push(
            messages(&bodies[0]).into_iter().map(|(_, text)| text + "\n").collect::<String>(),
        );
        schemas.push(bodies.iter().map(|body| schema_of(body).clone()).collect::<Vec<_>>());
    }
    assert!(schemas.iter().all(|all| *all == schemas[0]));
    assert!(first_prompts[1..].iter().all(|prompt| *prompt != first_prompts[0]));
    insta::assert_snapshot!(first_prompts[1..].join("\n=====\n"));
}

#[tokio::test]
async fn a_label_is_stored_but_told_to_nobody_and_editing_it_holds_no_meeting() {
    let (fixture, _, bodies) = hold("participants.Chiyo.label=outsider", |_, _| None).await;
    assert!(bodies.iter().all(|body| !body.to_string().contains("outsider")));
    let labels = "SELECT name, label FROM participants WHERE label NOTNULL";
    assert_eq!(fixture.sql(labels).await, "Chiyo|outsider");

    fixture.hold("trio.toml", &played_by("mock-vllm/m", "participants.Benedikt.label=host")).await;
    assert_eq!(fixture.sql(labels).await, "Benedikt|host");
    assert_eq!(fixture.server.bodies().await.len(), bodies.len());
}

#[test]
fn a_design_that_cannot_be_held_is_refused_with_its_reason() {
    let refusals = [
        &["settings.procedure=optimum"][..],
        &["settings.procedure=vote"],
        &["settings.anonymous=true"],
        &["settings.anonymous=ballots", "participants.Chiyo.agent=human"],
        &["settings.wording=polite"],
    ]
    .map(|settings| {
        let settings = [settings, &["settings.model=vllm/m"]].concat();
        read_with("trio.toml", TRIO, &settings).expect_err("a refusal").to_string()
    });
    insta::assert_snapshot!(refusals.join("\n"));
}
