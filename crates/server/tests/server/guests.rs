//! People, remote programs and advisers, over HTTP.

use serde_json::{Value, json};

use crate::client::friends;
use crate::site::{Site, options};
use tourmeet_testing::mock::{Server, say};

fn proposal(places: &[&str]) -> Value {
    let stops: Value = places.iter().map(|name| json!({"name": name})).collect();
    json!({"action": "propose", "message": "How about this?", "plan": {"stops": stops}})
}

const DEAR: [&str; 4] =
    ["Oceanário", "Time Out Market", "National Tile Museum", "Jerónimos Monastery"];
const CHEAP: [&str; 2] = ["National Tile Museum", "Time Out Market"];

#[tokio::test]
async fn a_person_takes_every_step_and_a_refused_move_changes_nothing() {
    let site = Site::start().await;
    let meeting = site.hold(friends("human")).await;
    let first = site.cue(&meeting).await["id"].take();
    let moves = format!("{meeting}/seats/1/moves");
    let search = json!({"cue": first, "action": "search", "query": "tiles"});
    assert_eq!(site.post(&format!("{meeting}/seats/2/moves"), search.clone()).await.0, 409);
    let (once, twice) = tokio::join!(site.post(&moves, search.clone()), site.post(&moves, search));
    assert_eq!([once.0.min(twice.0), once.0.max(twice.0)], [204, 409]);
    let question = json!({"action": "ask", "target": "ben", "message": "Hungry?"});
    assert_eq!(site.play(&meeting, question).await.0, 204);

    site.cue(&meeting).await;
    let length = site.sql("SELECT count(*) FROM events").await;
    let mut refusals = Vec::new();
    for illegal in [
        json!({"action": "accept"}),
        json!({"action": "ask", "target": "Ana", "message": "Me?"}),
        json!({"action": "reflect", "message": "x".repeat(4001)}),
        proposal(&["Nowhere", "Time Out Markt"]),
        proposal(&[&"x".repeat(16_000)]),
        proposal(&DEAR),
    ] {
        let (status, failure) = site.play(&meeting, illegal).await;
        refusals.push(format!("{status} {}", failure["problems"]));
    }
    insta::assert_snapshot!(refusals.join("\n"));
    assert_eq!(site.sql("SELECT count(*) FROM events").await, length);

    assert_eq!(site.play(&meeting, proposal(&CHEAP)).await.0, 204);
    site.go_along(&meeting).await;
    let steps = "SELECT group_concat(action) FROM actions WHERE turn = 1";
    assert_eq!(site.sql(steps).await, "search,ask,answer,propose");
    let sources = "SELECT DISTINCT source, rated_by, satisfaction FROM votes JOIN participants ON name = voter WHERE voter = 'Ana'";
    assert_eq!(site.sql(sources).await, "human|human|9");
    site.assert_replays(&meeting).await;
}

#[tokio::test]
async fn a_remote_seats_invalid_plan_is_logged_and_never_voted_on() {
    let site = Site::start().await;
    let meeting = site.hold(friends("remote")).await;
    assert_eq!(site.play(&meeting, proposal(&DEAR)).await.0, 422);
    assert_eq!(site.cue(&meeting).await["task"], "proposal");
    assert_eq!(site.play(&meeting, proposal(&CHEAP)).await.0, 204);
    site.go_along(&meeting).await;
    let attempts = "SELECT attempt, outcome FROM proposal_attempts WHERE proposer = 'Ana'";
    assert_eq!(site.sql(attempts).await, "1|constraint\n2|valid");
    assert_eq!(site.sql("SELECT DISTINCT source FROM votes WHERE voter = 'Ana'").await, "remote");
    site.assert_replays(&meeting).await;
}

#[tokio::test]
async fn a_person_chairs_scores_and_arbitrates() {
    let site = Site::start().await;
    let mut scenario = friends("human");
    scenario["settings"] = json!({"turn_rule": "facilitating", "voting_rule": "least_misery", "floor": 10,
                                  "max_turns": 5, "arbitration": "facilitator"});
    let meeting = site.hold(scenario).await;
    loop {
        let cue = site.cue(&meeting).await;
        let the_move = match (cue["task"].as_str(), cue["phase"].as_str()) {
            (Some("invitation"), _) => {
                let last = cue["eligible"].as_array().and_then(|seats| seats.last()?.as_u64());
                json!({"action": "invite", "target": if last == Some(3) { "Cy" } else { "Ben" }})
            }
            (Some("arbitration"), _) => json!({"action": "pick", "proposal": cue["among"][0]}),
            (Some("answer"), _) => json!({"action": "answer", "message": "Art."}),
            (Some("rating"), _) => break,
            (_, Some("voting")) => json!({"action": "score", "score": 3}),
            _ => json!({"action": "pass"}),
        };
        assert_eq!(site.play(&meeting, the_move).await, (204, json!("")), "{cue}");
    }
    let facts = "SELECT end_reason, proposer, score FROM meetings JOIN proposals USING (meeting_id)
                 JOIN votes USING (proposal_id) WHERE proposal_id = final_proposal_id AND voter = 'Ana'";
    assert_eq!(site.sql(facts).await, "arbitrated|Cy|3");
}

#[tokio::test]
async fn a_model_drafts_for_a_person_and_every_model_hears_advice() {
    let drafts = ["National Tile Museum", "Time Out Market"].map(|name| {
        say(json!({"stops": [{"name": name, "stay_duration": 60, "cost": "25 EUR", "not_before": "12:00"}]}))
    });
    let model = Server::scripted(drafts).await;
    let site = Site::with(model, options()).await;
    let mut scenario = friends("human");
    scenario["settings"] = json!({"model": "vllm/m"});
    let meeting = site.hold(scenario).await;
    let cue = site.cue(&meeting).await["id"].take();
    let path = format!("{meeting}/seats/1/drafts");
    let brief = json!({"cue": cue, "model": "openai/m", "wishes": ["Some art"]});
    let plan = site.post(&path, brief).await.1["plan"].take();
    let plan = json!([{"name": plan["stops"][0]["name"]}]);
    let brief = json!({"cue": cue, "model": "openai/m", "wishes": ["Some art", "No, \"food\""], "plan": plan});
    let (_, checked) = site.post(&path, brief).await;
    assert_eq!(
        (&checked["plan"]["stops"][0]["name"], &checked["problems"]),
        (&json!("Time Out Market"), &json!([]))
    );
    let sent = tourmeet_testing::wire::instruction_of(&site.model.bodies().await[1]);
    insta::assert_snapshot!(&sent[sent.find("This plan is a draft").unwrap()..]);

    let advice = json!({"from": "Guide", "message": "The ferry is on strike."});
    assert_eq!(site.post(&format!("{meeting}/advice"), advice.clone()).await.0, 204);
    assert_eq!(site.play(&meeting, proposal(&CHEAP)).await.0, 204);
    site.go_along(&meeting).await;
    let later = &site.model.bodies().await[2..];
    assert!(later.len() >= 4 && later.iter().all(|body| body.to_string().contains("on strike")));
    assert_eq!(site.sql("SELECT count(*) FROM model_calls WHERE purpose = 'draft'").await, "2");
    assert_eq!(
        site.sql("SELECT adviser, message FROM advice").await,
        "Guide|The ferry is on strike."
    );
    assert_eq!(site.post(&format!("{meeting}/advice"), advice).await.0, 409);
    site.assert_replays(&meeting).await;
}

#[tokio::test]
async fn a_plan_is_filled_in_from_the_catalogue_and_checked_without_being_proposed() {
    let site = Site::start().await;
    let path = format!("{}/plan-checks?seat=1", site.hold(friends("human")).await);
    let (_, checked) = site.post(&path, json!({"plan": proposal(&CHEAP)["plan"]})).await;
    insta::assert_snapshot!(format!("{checked:#}"));
    assert_eq!(site.sql("SELECT count(*) FROM proposal_attempts").await, "0");
}

fn two_people() -> Value {
    let mut scenario = friends("human");
    scenario["participants"] =
        json!([{"name": "Ana", "agent": "human"}, {"name": "Ben", "agent": "human"}]);
    scenario
}

#[tokio::test]
async fn people_who_talk_do_not_stall_the_meeting_but_people_who_are_silent_do() {
    let site = Site::start().await;
    let meeting = site.hold(two_people()).await;
    for message in ["Well."; 8].into_iter().chain([""; 4]) {
        assert_eq!(site.play(&meeting, json!({"action": "pass", "message": message})).await.0, 204);
    }
    let state = site.until(&meeting, |state| state["end_reason"].is_string()).await;
    assert_eq!((&state["end_reason"], &state["turns"]), (&json!("stalled"), &json!(12)));
    site.assert_replays(&meeting).await;
}

#[tokio::test]
async fn people_rate_in_any_order_and_one_who_skips_holds_up_nobody() {
    let site = Site::start().await;
    let meeting = site.hold(two_people()).await;
    site.play(&meeting, proposal(&CHEAP)).await;
    while site.cue(&meeting).await["task"] != "rating" {
        let is_voting = site.cue(&meeting).await["phase"] == "voting";
        let action = if is_voting { "accept" } else { "satisfied" };
        assert_eq!(site.play(&meeting, json!({"action": action, "message": "Yes."})).await.0, 204);
    }
    let cues = site.get(&format!("{meeting}/state?seat=2")).await["cues"].take();
    let own = cues.as_array().unwrap().iter().find(|cue| cue["seat"] == 2).unwrap();
    let rating = json!({"cue": own["id"], "action": "rate", "score": 6});
    assert_eq!(site.post(&format!("{meeting}/seats/2/moves"), rating).await.0, 204);
    for (seat, status) in [(2, 409), (1, 204)] {
        assert_eq!(
            site.post(&format!("{meeting}/seats/{seat}/skip-rating"), json!({})).await.0,
            status
        );
    }
    assert_eq!(site.finish(&meeting).await["unrated"], json!([1]));
    assert_eq!(site.sql("SELECT name, satisfaction FROM participants").await, "Ana|NULL\nBen|6");
    site.assert_replays(&meeting).await;
}
