//! What a seat's link can see and do, on a server that has a token.

use reqwest::Method;
use serde_json::{Value, json};
use tourmeet_testing::mock::Server;

use crate::client::{Client, answer, friends};
use crate::site::{Site, options};

const TOKEN: &str = "0123456789abcdef-host";

/// Ana and Ben are people. All that is private to Ben says SECRET.
fn scenario() -> Value {
    let mut scenario = friends("human");
    scenario["settings"] = json!({"private_reflection": true});
    scenario["participants"][0]["personal_goals"] = json!("Ana's own goal");
    scenario["participants"][1] = json!({
        "name": "Ben", "agent": "human", "background": "SECRET past", "preferences": "SECRET taste",
        "personal_goals": "SECRET goal", "knowledge": "SECRET fact", "profile": {"likes": {"food": 0.8}},
    });
    scenario
}

/// Returns the site, a client with the token, and a meeting in which Ben has reflected.
async fn meeting_with_secrets() -> (Site, Client, String) {
    let mut locked = options();
    locked.token = Some(TOKEN.into());
    let site = Site::with(Server::scripted([]).await, locked).await;
    let host = site.with_key(TOKEN);
    let meeting = host.hold(scenario()).await;
    for the_move in [
        json!({"action": "pass", "message": "You first."}),
        json!({"action": "reflect", "message": "SECRET doubt"}),
        json!({"action": "search", "query": "SECRET query"}),
    ] {
        assert_eq!(host.play(&meeting, the_move).await.0, 204);
    }
    host.cue(&meeting).await;
    (site, host, meeting)
}

async fn key_of(host: &Client, meeting: &str, seat: usize) -> String {
    let invitations = host.get(&format!("{meeting}/invitations")).await;
    invitations[seat - 1]["key"].as_str().expect("a key").into()
}

/// Every route of the OpenAPI document, and every page.
async fn every_route(host: &Client) -> Vec<(Method, String)> {
    let pages = ["/", "/new", "/trip", "/keys", "/report", "/meetings/{id}", "/api/openapi.json"];
    let mut routes = pages.map(|page| (Method::GET, page.to_owned())).to_vec();
    for (path, methods) in host.get("openapi.json").await["paths"].as_object().expect("paths") {
        let methods = methods.as_object().expect("methods").keys();
        routes.extend(
            methods.map(|one| (one.to_uppercase().parse().expect("a method"), path.clone())),
        );
    }
    routes
}

#[tokio::test]
async fn on_every_route_a_link_finds_no_secret_of_another_seat_and_has_no_other_power() {
    let (site, host, meeting) = meeting_with_secrets().await;
    let other = host.hold(scenario()).await;
    let ana = site.with_key(&key_of(&host, &meeting, 1).await);
    let bens_move = json!({"cue": host.cue(&meeting).await["id"], "action": "pass"});
    host.cue(&other).await;
    let events = site.sql("SELECT count(*) FROM events").await;
    let mut open = Vec::new();
    for (method, route) in every_route(&host).await {
        // Ana's own meeting and seat come first.
        for (at, (of, seat)) in [(&meeting, 1), (&meeting, 2), (&other, 1)].into_iter().enumerate()
        {
            let path = route[1..].replace("meetings/{id}", of).replace("{seat}", &seat.to_string());
            let path = path.replace("{name}", "votes").replace("{city}", "lisbon");
            let is_own =
                at == 0 || !(route.contains("{seat}") || at == 2 && route.contains("{id}"));
            let request = ana.request(method.clone(), &format!("{path}?format=jsonl"));
            let response = request.json(&bens_move).send().await.unwrap();
            if response.status() == 403 {
                continue;
            }
            assert!(is_own, "{method} {path}: {}", response.status());
            if at == 0 {
                open.push(format!("{method} {route}"));
            }
            // The stream does not end, and is read below.
            if !route.ends_with("/events") {
                assert!(!response.text().await.unwrap().contains("SECRET"), "{method} {path}");
            }
        }
    }
    insta::assert_snapshot!(open.join("\n"));
    assert_eq!(site.sql("SELECT count(*) FROM events").await, events);

    let ben = site.with_key(&key_of(&host, &meeting, 2).await);
    assert_eq!(ben.post(&format!("{meeting}/seats/2/moves"), bens_move).await.0, 204);
    host.go_along(&meeting).await;
    let told = async |client: &Client| {
        let mut stream = client.watch(&meeting, "", None).await;
        let state = stream.until(|state| state["activity"] == "finished").await;
        let mut told = json!([state, stream.events, client.get(&meeting).await]).to_string();
        for format in ["markdown", "jsonl", "finetune", "plan", "ics", "gpx"] {
            told += &client.text(&format!("api/{meeting}/export?format={format}")).await.1;
        }
        told
    };
    let (to_ana, to_ben) = (told(&ana).await, told(&ben).await);
    assert!(to_ana.contains("Ana's own goal") && !to_ana.contains("SECRET"), "{to_ana}");
    assert!(!to_ben.contains("Ana's own goal"));
    for secret in ["past", "taste", "goal", "fact", "doubt", "query"] {
        assert!(to_ben.contains(&format!("SECRET {secret}")), "{secret}");
    }
    for route in ["", "/state", "/events", "/export"] {
        let (status, _) = ana.text(&format!("api/{meeting}{route}?format=jsonl&seat=2")).await;
        assert_eq!(status, 403, "{route}");
    }
}

#[tokio::test]
async fn a_key_that_is_changed_or_from_another_server_opens_nothing() {
    let (site, host, meeting) = meeting_with_secrets().await;
    let key = key_of(&host, &meeting, 1).await;
    let unlocked = site.second_server().await;
    for (key, status) in [
        (key.clone(), 200),
        (key.replace(".1.", ".2."), 401),
        (key[..key.len() - 1].into(), 401),
        (key_of(&unlocked, &meeting, 1).await, 401),
    ] {
        assert_eq!(site.text(&format!("{meeting}?link={key}")).await.0, status, "{key}");
        assert_eq!(site.with_key(&key).text(&format!("api/{meeting}")).await.0, status, "{key}");
    }
    let page = site.request(Method::GET, &format!("{meeting}?link={key}")).send().await.unwrap();
    let cookie = page.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    for (path, status) in [("assets/room.js", 200), ("api/meetings", 403)] {
        assert_eq!(
            answer(site.request(Method::GET, path).header("cookie", cookie)).await.0,
            status
        );
    }
}
