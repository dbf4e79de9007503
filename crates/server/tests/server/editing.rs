//! The plan with which the editor opens.

use serde_json::json;

use crate::client::friends;
use crate::site::Site;

#[tokio::test]
async fn an_untouched_plan_keeps_its_taxi_and_is_refused_in_the_preview_once_it_stands() {
    let site = Site::start().await;
    let mut scenario = friends("human");
    scenario["participants"] =
        json!([{"name": "Ana", "agent": "human"}, {"name": "Ben", "agent": "human"}]);
    let meeting = site.hold(scenario).await;
    let editable = async || site.get(&format!("{meeting}/editable-plan")).await;
    let check = async || site.post(&format!("{meeting}/plan-checks"), editable().await).await.1;
    assert_eq!(editable().await, json!({"plan": null}));
    let mut plan = json!({"stops": [
        {"name": "National Tile Museum"},
        {"name": "Time Out Market", "cost": "22 EUR", "description": "Lunch.",
         "transport_mode": "taxi", "transport_cost": "7 EUR", "travel_time_from_previous": 12},
    ]});
    for vote in ["reject", "accept"] {
        while site.cue(&meeting).await["seat"] != 1 {
            site.play(&meeting, json!({"action": "pass", "message": "Try again."})).await;
        }
        let proposal = json!({"action": "propose", "message": "This.", "plan": plan});
        assert_eq!(site.play(&meeting, proposal).await, (204, json!("")));
        assert_eq!(site.play(&meeting, json!({"action": vote, "message": "So."})).await.0, 204);
        site.cue(&meeting).await;
        assert_eq!(check().await["problems"] == json!([]), vote == "reject", "{}", check().await);
        plan = editable().await["plan"].take();
    }
    let plans = "SELECT count(*), count(DISTINCT data -> '$.tabled.proposal') FROM events WHERE kind = 'vote_opened'";
    assert_eq!(site.sql(plans).await, "2|1");
    assert_eq!(plan["stops"][1]["transport_mode"], "taxi");
}

#[tokio::test]
async fn a_suggested_plan_is_valid_and_follows_from_no_other_seats_profile() {
    let site = Site::start().await;
    let mut plans = Vec::new();
    for liked_by_ben in ["food", "nature"] {
        let mut scenario = friends("human");
        scenario["constraints"] = json!({"days": 3, "meals": {"lunch": "12:00-14:30"}});
        scenario["participants"][1]["profile"] = json!({"likes": {liked_by_ben: 1}});
        let meeting = site.hold(scenario).await;
        let plan = site.get(&format!("{meeting}/seats/1/suggested-plan")).await;
        let (_, checked) = site.post(&format!("{meeting}/plan-checks"), plan.clone()).await;
        assert_eq!(checked["problems"], json!([]));
        assert_eq!(site.text(&format!("api/{meeting}/seats/9/suggested-plan")).await.0, 409);
        plans.push(plan);
    }
    assert_eq!(plans[0], plans[1]);
}
