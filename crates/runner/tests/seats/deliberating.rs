//! Private notes, planned arrivals, and speeches that are heard while they are written.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tourmeet_runner::{Body, Observer, PartialSpeech, RunOptions, Store};
use tourmeet_testing::mock::{PAIR, Server, Step, act, agreeable, say};
use tourmeet_testing::wire::{instruction_of, schema_of};
use wiremock::ResponseTemplate;

use crate::support::{DINNER, Fixture, played_by};

/// An agreeable reply that begins with a private note.
fn with_a_note(body: &Value) -> String {
    let Step::Say(reply) = agreeable(body) else { panic!("not a reply") };
    reply.replacen('{', r#"{"goal_check": "my secret", "#, 1)
}

#[tokio::test]
async fn notes_are_logged_for_their_own_seat_and_reach_no_prompt() {
    let server = Server::answering(|body| say(with_a_note(body))).await;
    let record = Fixture::with_server(&server).hold(PAIR, &played_by("vllm/m", "")).await;
    let mut actions = record.calls().filter(|call| call.record.purpose == "action");
    assert!(actions.next().unwrap().record.deliberation.is_empty(), "there is no plan yet");
    assert_eq!(actions.next().unwrap().record.deliberation, ["goal check: my secret"]);
    let others = record.events.iter().filter_map(|event| event.clone().as_known_to(&[]));
    assert!(!json!(others.collect::<Vec<_>>()).to_string().contains("secret"));
    assert!(server.bodies().await.iter().all(|body| !body.to_string().contains("secret")));
    assert!(record.replay().unwrap().difference.is_none());
}

#[tokio::test]
async fn a_voter_is_shown_what_its_profile_says_and_what_the_proposer_left_out() {
    let pitch = say(json!({"action": "propose", "message": "A day with the Cacilhas Ferry!"}));
    let stops = say(json!({"stops": [{"name": "Alfama", "stay_duration": 90, "cost": 0}]}));
    let server = Server::scripted([pitch, stops]).await;
    Fixture::with_server(&server).hold_demo(&played_by("vllm/m", "settings.max_turns=2")).await;
    let ballot = &server.bodies().await[2];
    insta::assert_snapshot!(format!("{}\n\n{}", instruction_of(ballot), schema_of(ballot)));
}

#[tokio::test]
async fn after_a_failed_proposal_a_speaker_is_shown_the_objection_and_a_valid_change() {
    let server = Server::scripted([
        act("propose"),
        say(json!({"choices": {"food": "curry", "film": "comedy"}})),
        say(json!({"action": "reject", "message": "Anything but curry."})),
        act("pass"),
    ])
    .await;
    let options = played_by("vllm/m", "settings.max_turns=4 settings.volunteer_mode=true");
    Fixture::with_server(&server).hold(DINNER, &options).await;
    insta::assert_snapshot!(instruction_of(&server.bodies().await[4]));
}

#[tokio::test]
async fn a_proposer_is_not_held_to_its_words_once_its_plan_is_refused() {
    let choose = |food| say(json!({"choices": {"food": food, "film": "comedy"}}));
    let server = Server::scripted([act("propose"), choose("soup"), choose("pizza")]).await;
    Fixture::with_server(&server).hold(DINNER, &played_by("vllm/m", "settings.max_turns=1")).await;
    let bodies = server.bodies().await;
    assert!(instruction_of(&bodies[1]).contains("You have just told the group"));
    assert!(!instruction_of(&bodies[2]).contains("You have just told the group"));
}

#[tokio::test]
async fn a_voter_who_accepts_against_its_own_note_is_asked_once_which_it_means() {
    let torn =
        || say(json!({"works_for_me": "no", "action": "accept", "message": "I cannot accept."}));
    let choices = say(json!({"choices": {"food": "pizza", "film": "comedy"}}));
    let server = Server::scripted([act("propose"), choices, torn(), torn()]).await;
    let fixture = Fixture::with_server(&server);
    fixture.hold(DINNER, &played_by("vllm/m", "")).await;
    assert!(instruction_of(&server.bodies().await[3]).contains("Decide which you mean"));
    assert_eq!(fixture.sql("SELECT DISTINCT vote FROM votes").await, "accept");
}

#[tokio::test]
async fn a_proposer_is_shown_once_that_it_rules_out_its_own_plan() {
    let scenario = r#"
        issues = { food = ["pizza", "sushi"] }
        settings = { max_turns = 1, enable_post_eval = false }
        participants = [{ name = "Ana", profile.vetoes = ["sushi"] }, { name = "Ben" }]"#;
    for (change, calls) in
        [("", 3), ("settings.deliberation=none", 2), ("settings.max_retries=0", 2)]
    {
        let sushi = || say(json!({"choices": {"food": "sushi"}}));
        let server = Server::scripted([act("propose"), sushi(), sushi()]).await;
        let fixture = Fixture::with_server(&server);
        let record = fixture.hold(scenario, &played_by("vllm/m", change)).await;
        assert_eq!(record.proposals().count(), 1, "{change}");
        assert_eq!(
            fixture.sql("SELECT count(*) FROM model_calls WHERE turn = 1").await,
            calls.to_string()
        );
        let last = instruction_of(&server.bodies().await[calls - 1]);
        assert_eq!(last.contains("It has food: sushi, which you rule out."), calls == 3, "{last}");
    }
}

#[tokio::test]
async fn a_refused_decision_is_shown_with_the_changes_that_would_mend_it() {
    let scenario = r#"
        issues = { food = ["pizza", "sushi"], film = ["comedy", "horror"] }
        constraints.forbidden = [["sushi", "horror"]]
        participants = [{ name = "Ana" }, { name = "Ben" }]"#;
    let choose = |film| say(json!({"choices": {"food": "sushi", "film": film}}));
    let server = Server::scripted([act("propose"), choose("horror"), choose("comedy")]).await;
    Fixture::with_server(&server).hold(scenario, &played_by("vllm/m", "")).await;
    let retry = instruction_of(&server.bodies().await[2]);
    assert!(retry.contains("pizza instead of sushi; comedy instead of horror."), "{retry}");
}

#[tokio::test]
async fn with_no_deliberation_the_action_comes_first() {
    let server = Server::scripted([]).await;
    Fixture::with_server(&server)
        .hold(PAIR, &played_by("vllm/m", "settings.deliberation=none"))
        .await;
    for body in server.bodies().await {
        assert!(
            !body.to_string().contains("goal_check") && !body.to_string().contains("just told"),
            "{body}"
        );
    }
}

#[tokio::test]
async fn a_model_sees_the_day_that_the_planner_made_and_may_name_other_places() {
    let server = Server::scripted([
        act("propose"),
        say(json!({"places": ["Atlantis"]})),
        say(json!({"places": ["Alfama", "Clube de Fado", "Atlantis", "Alfama"]})),
        say(json!({"decision": "propose", "add": ["Lisbon Zoo", "Time Out Market"], "drop": ["alfama"]})),
        say(json!({"decision": "propose", "add": [], "drop": []})),
    ])
    .await;
    let options = played_by("vllm/m", "settings.arrivals=planned settings.max_turns=1");
    let record = Fixture::with_server(&server).hold_demo(&options).await;
    let shown = instruction_of(&server.bodies().await[3]);
    assert!(
        shown.contains("could not fit in: Clube de Fado.")
            && shown.contains("not known places: Atlantis.")
            && shown.contains("it lacks National Tile Museum."),
        "{shown}"
    );
    let stops = &record.proposals().next().unwrap().proposal.as_tour().unwrap().stops;
    assert_eq!(
        stops.iter().map(|stop| &*stop.name).collect::<Vec<_>>(),
        ["Lisbon Zoo", "Time Out Market"]
    );
    assert_eq!(
        record.events.iter().filter(|event| matches!(event.body, Body::Noted { .. })).count(),
        2
    );
    assert!(record.replay().unwrap().difference.is_none());
}

#[tokio::test]
async fn changes_come_first_only_while_a_wish_is_missing_and_the_third_day_cannot_be_changed() {
    let add = |place| say(json!({"decision": "change", "add": [place], "drop": []}));
    let server = Server::scripted([
        act("propose"),
        say(json!({"places": ["Alfama"]})),
        add("National Tile Museum"),
        add("Time Out Market"),
        say(json!({"decision": "withdraw"})),
    ])
    .await;
    let options = played_by("vllm/m", "settings.arrivals=planned settings.max_turns=1");
    Fixture::with_server(&server).hold_demo(&options).await;
    let bodies = server.bodies().await;
    let keys = |call: usize| schema_of(&bodies[call])["required"].clone();
    assert!(instruction_of(&bodies[2]).contains("goal names National Tile Museum, which it lacks"));
    assert_eq!(keys(2), json!(["add", "drop", "decision"]));
    assert_eq!(keys(3), json!(["decision", "add", "drop"]));
    assert_eq!(keys(4), json!(["decision"]));
    assert!(instruction_of(&bodies[5]).contains("You withdrew your plan."));
}

#[tokio::test]
async fn a_proposer_is_told_what_the_others_asked_for_and_not_what_they_objected_to() {
    let speak = |action, message| say(json!({"action": action, "message": message}));
    let confirm = || say(json!({"decision": "propose", "add": [], "drop": []}));
    let server = Server::scripted([
        speak("propose", "The National Tile Museum, and not the Lisbon Zoo."),
        say(json!({"places": ["National Tile Museum", "Alfama"]})),
        confirm(),
        speak("reject", "Alfama is too steep."),
        speak("reject", "I want the Cacilhas Ferry instead of Alfama."),
        act("propose"),
        say(json!({"places": ["National Tile Museum"]})),
        confirm(),
    ])
    .await;
    let options = played_by("vllm/m", "settings.arrivals=planned settings.max_turns=4");
    Fixture::with_server(&server).hold_demo(&options).await;
    let bodies = server.bodies().await;
    let wishes = |call: usize| -> Vec<String> {
        let instruction = instruction_of(&bodies[call]);
        let about_others =
            |line: &&str| ["Amara has", "Chloé has"].iter().any(|start| line.starts_with(start));
        instruction.lines().filter(about_others).map(String::from).collect()
    };
    assert_eq!(
        wishes(6),
        ["Amara has asked for National Tile Museum.", "Chloé has asked for Cacilhas Ferry."]
    );
    assert_eq!(
        wishes(7),
        ["Chloé has asked for Cacilhas Ferry, which it lacks. Adding that could win their vote."]
    );
}

#[derive(Default)]
struct Listener(Mutex<Vec<(String, bool)>>);

impl Observer for Listener {
    fn wants_speech(&self) -> bool {
        true
    }

    fn speaking(&self, speech: &PartialSpeech) {
        self.0.lock().expect("no panic").push((speech.text.clone(), speech.is_secret));
    }
}

async fn heard_in_a_decision(assignments: &str) -> Vec<(String, bool)> {
    let server = Server::answering(|body| {
        let is_proposal = schema_of(body)["properties"]["choices"].is_object();
        let choices = json!({"choices": {"food": "pizza", "film": "horror"}});
        let reply = if is_proposal { choices.to_string() } else { with_a_note(body) };
        let chunk = json!({"choices": [{"delta": {"content": reply}}]});
        Step::Raw(
            ResponseTemplate::new(200)
                .set_body_string(format!("data: {chunk}\n\ndata: [DONE]\n\n")),
        )
    })
    .await;
    let fixture = Fixture::with_server(&server);
    let study =
        fixture.load("dinner.toml", DINNER, &played_by("vllm/m", assignments)).expect("valid");
    let store = Store::open(&fixture.path("results.db")).await.expect("a database");
    let listener = Arc::new(Listener::default());
    let plan = study.plan(None, None);
    plan.run(&store, fixture.config.clone(), &RunOptions::default(), listener.clone())
        .await
        .expect("a run");
    listener.0.lock().expect("no panic").clone()
}

#[tokio::test]
async fn a_listener_hears_only_messages_and_is_told_which_are_secret_ballots() {
    let heard = heard_in_a_decision("").await;
    let expected = [("Very", false), ("", false), ("", false), ("Very", true), ("", true)];
    assert_eq!(heard, expected.map(|(text, is_secret)| (text.to_owned(), is_secret)));
    assert_eq!(heard_in_a_decision("settings.agent=hybrid settings.max_rounds=1").await, []);
}

#[tokio::test]
async fn an_option_that_a_proposer_turns_down_is_not_called_missing_from_its_plan() {
    let pitch = json!({"action": "propose", "message": "Pizza instead of curry, and horror."});
    let choices = say(json!({"choices": {"food": "pizza", "film": "comedy"}}));
    let server = Server::scripted([say(pitch), choices]).await;
    Fixture::with_server(&server).hold(DINNER, &played_by("vllm/m", "settings.max_turns=2")).await;
    let bodies = server.bodies().await;
    assert!(instruction_of(&bodies[2]).contains("spoke of film: horror, which it does not have."));
}
