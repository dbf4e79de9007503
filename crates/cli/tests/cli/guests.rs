//! People, remote programs and advisers, over HTTP.

use serde_json::{Value, json};

use crate::mock::{Server, WithWorkspace, say};
use crate::served::{Served, friends};
use crate::workspace::Workspace;

fn proposal(places: &[&str]) -> Value {
    let stops: Value = places.iter().map(|name| json!({"name": name})).collect();
    json!({"action": "propose", "message": "How about this?", "plan": {"stops": stops}})
}

const DEAR: [&str; 4] =
    ["Oceanário", "Time Out Market", "National Tile Museum", "Jerónimos Monastery"];
const CHEAP: [&str; 2] = ["National Tile Museum", "Time Out Market"];

#[tokio::test]
async fn a_person_takes_every_step_and_a_refused_move_changes_nothing() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    let meeting = served.hold(friends("human")).await;
    let (first, moves) =
        (served.cue(&meeting).await["id"].take(), format!("{meeting}/seats/1/moves"));
    let search = json!({"cue": first, "action": "search", "query": "tiles"});
    assert_eq!(served.post(&format!("{meeting}/seats/2/moves"), search.clone()).await.0, 409);
    let (once, twice) =
        tokio::join!(served.post(&moves, search.clone()), served.post(&moves, search));
    assert_eq!([once.0.min(twice.0), once.0.max(twice.0)], [204, 409]);
    let question = json!({"action": "ask", "target": "ben", "message": "Hungry?"});
    assert_eq!(served.play(&meeting, question).await.0, 204);

    served.cue(&meeting).await;
    let length = workspace.sql("SELECT count(*) FROM events").await;
    let mut refusals = Vec::new();
    for illegal in [
        json!({"action": "accept"}),
        json!({"action": "ask", "target": "Ana", "message": "Me?"}),
        json!({"action": "reflect", "message": "x".repeat(4001)}),
        proposal(&["Nowhere", "Time Out Markt"]),
        proposal(&[&"x".repeat(16_000)]),
        proposal(&DEAR),
    ] {
        let (status, failure) = served.play(&meeting, illegal).await;
        refusals.push(format!("{status} {}", failure["problems"]));
    }
    insta::assert_snapshot!(refusals.join("\n"));
    assert_eq!(workspace.sql("SELECT count(*) FROM events").await, length);

    assert_eq!(served.play(&meeting, proposal(&CHEAP)).await.0, 204);
    served.go_along(&meeting).await;
    let steps = "SELECT group_concat(action) FROM actions WHERE turn = 1";
    assert_eq!(workspace.sql(steps).await, "search,ask,answer,propose");
    let sources = "SELECT DISTINCT source, rated_by, satisfaction FROM votes JOIN participants ON name = voter WHERE voter = 'Ana'";
    assert_eq!(workspace.sql(sources).await, "human|human|9");
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}

#[tokio::test]
async fn a_remote_seats_invalid_plan_is_logged_and_never_voted_on() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    let meeting = served.hold(friends("remote")).await;
    assert_eq!(served.play(&meeting, proposal(&DEAR)).await.0, 422);
    assert_eq!(served.cue(&meeting).await["task"], "proposal");
    assert_eq!(served.play(&meeting, proposal(&CHEAP)).await.0, 204);
    served.go_along(&meeting).await;
    let attempts = "SELECT attempt, outcome FROM proposal_attempts WHERE proposer = 'Ana'";
    assert_eq!(workspace.sql(attempts).await, "1|constraint\n2|valid");
    assert_eq!(
        workspace.sql("SELECT DISTINCT source FROM votes WHERE voter = 'Ana'").await,
        "remote"
    );
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}

#[tokio::test]
async fn a_person_chairs_scores_and_arbitrates() {
    let workspace = Workspace::new();
    let (served, mut scenario) = (Served::start(&workspace, ""), friends("human"));
    scenario["settings"] = json!({"turn_rule": "facilitating", "voting_rule": "least_misery", "floor": 10,
                                  "max_turns": 5, "arbitration": "facilitator"});
    let meeting = served.hold(scenario).await;
    loop {
        let cue = served.cue(&meeting).await;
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
        assert_eq!(served.play(&meeting, the_move).await, (204, json!("")), "{cue}");
    }
    let facts = "SELECT end_reason, proposer, score FROM meetings JOIN proposals USING (meeting_id)
                 JOIN votes USING (proposal_id) WHERE proposal_id = final_proposal_id AND voter = 'Ana'";
    assert_eq!(workspace.sql(facts).await, "arbitrated|Cy|3");
}

#[tokio::test]
async fn a_model_drafts_for_a_person_and_every_model_hears_advice() {
    let drafts = ["National Tile Museum", "Time Out Market"].map(|name| {
        say(json!({"stops": [{"name": name, "stay_duration": 60, "cost": "25 EUR", "not_before": "12:00"}]}))
    });
    let model = Server::scripted(drafts).await;
    let (workspace, mut scenario) = (model.workspace(), friends("human"));
    let served = Served::start(&workspace, "");
    scenario["settings"] = json!({"model": "vllm/m"});
    let meeting = served.hold(scenario).await;
    let (cue, path) =
        (served.cue(&meeting).await["id"].take(), format!("{meeting}/seats/1/drafts"));
    let brief = json!({"cue": cue, "model": "openai/m", "wishes": ["Some art"]});
    let plan = served.post(&path, brief).await.1["plan"].take();
    let plan = json!([{"name": plan["stops"][0]["name"]}]);
    let brief = json!({"cue": cue, "model": "openai/m", "wishes": ["Some art", "No, \"food\""], "plan": plan});
    let (_, checked) = served.post(&path, brief).await;
    assert_eq!(
        (&checked["plan"]["stops"][0]["name"], &checked["problems"]),
        (&json!("Time Out Market"), &json!([]))
    );
    let sent = tourmeet_testing::wire::instruction_of(&model.bodies().await[1]);
    insta::assert_snapshot!(&sent[sent.find("This plan is a draft").unwrap()..]);

    let advice = json!({"from": "Guide", "message": "The ferry is on strike."});
    assert_eq!(served.post(&format!("{meeting}/advice"), advice.clone()).await.0, 204);
    assert_eq!(served.play(&meeting, proposal(&CHEAP)).await.0, 204);
    served.go_along(&meeting).await;
    let later = &model.bodies().await[2..];
    assert!(later.len() >= 4 && later.iter().all(|body| body.to_string().contains("on strike")));
    assert_eq!(
        workspace.sql("SELECT count(*) FROM model_calls WHERE purpose = 'draft'").await,
        "2"
    );
    assert_eq!(
        workspace.sql("SELECT adviser, message FROM advice").await,
        "Guide|The ferry is on strike."
    );
    assert_eq!(served.post(&format!("{meeting}/advice"), advice).await.0, 409);
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}

#[tokio::test]
async fn a_plan_is_filled_in_from_the_catalogue_and_checked_without_being_proposed() {
    let workspace = Workspace::new();
    let served = Served::start(&workspace, "");
    let path = format!("{}/plan-checks?seat=1", served.hold(friends("human")).await);
    let (_, checked) = served.post(&path, json!({"plan": proposal(&CHEAP)["plan"]})).await;
    insta::assert_snapshot!(format!("{checked:#}"));
    assert_eq!(workspace.sql("SELECT count(*) FROM proposal_attempts").await, "0");
}
