//! A client of the HTTP API. The tests in `crates/cli` use this file too.

use std::time::Duration;

use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};

/// This limit is only there so that a bug fails a test instead of hanging it.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Ana is played as `agent`, beside two rule-based friends.
pub(crate) fn friends(agent: &str) -> Value {
    json!({
        "title": "Three friends",
        "places": "lisbon",
        "constraints": {"start": "09:00", "end": "18:00", "budget": "40 EUR"},
        "participants": [
            {"name": "Ana", "agent": agent, "role": "facilitator", "profile": {"likes": {"art": 0.8}}},
            {"name": "Ben", "background": "Ben's secret", "profile": {"likes": {"food": 0.8}}},
            {"name": "Cy", "profile": {"likes": {"water": 0.8}}},
        ],
    })
}

pub(crate) struct Client {
    /// The address that the server announced, with its token if it has one.
    pub url: String,
    client: reqwest::Client,
    /// The server's token, or the key of a seat's link.
    key: Option<String>,
}

impl Client {
    pub(crate) fn new(url: String) -> Self {
        let client = reqwest::Client::builder()
            .no_proxy()
            .timeout(TIMEOUT)
            .redirect(reqwest::redirect::Policy::none());
        Self { url, client: client.build().expect("a client"), key: None }
    }

    pub(crate) fn with_key(&self, key: &str) -> Self {
        Self { key: Some(key.into()), ..Self::new(self.url.clone()) }
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let root = self.url.split('?').next().unwrap_or_default();
        let request = self.client.request(method, format!("{root}{path}"));
        self.key.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub(crate) async fn text(&self, path: &str) -> (u16, String) {
        answer(self.request(Method::GET, path)).await
    }

    pub(crate) async fn get(&self, path: &str) -> Value {
        let (status, text) = self.text(&format!("api/{path}")).await;
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).expect("JSON")
    }

    pub(crate) async fn post(&self, path: &str, body: Value) -> (u16, Value) {
        let (status, text) =
            answer(self.request(Method::POST, &format!("api/{path}")).json(&body)).await;
        (status, serde_json::from_str(&text).unwrap_or(text.into()))
    }

    /// Starts a meeting, and returns its path under `/api`.
    pub(crate) async fn hold(&self, scenario: Value) -> String {
        let (status, started) = self.post("meetings", json!({"scenario": scenario})).await;
        assert_eq!(status, 201, "{started}");
        format!("meetings/{}", started["meeting_id"].as_str().expect("an id"))
    }

    pub(crate) async fn watch(&self, meeting: &str, query: &str, last_id: Option<&str>) -> Stream {
        let request = self.request(Method::GET, &format!("api/{meeting}/events?{query}"));
        let request =
            last_id.into_iter().fold(request, |with, id| with.header("last-event-id", id));
        let response = request.send().await.expect("an answer");
        Stream { response, unread: Vec::new(), events: Vec::new(), last_id: None }
    }

    /// Waits for a state that is `wanted`, and returns it.
    pub(crate) async fn until(&self, meeting: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        self.watch(meeting, "", None).await.until(wanted).await
    }

    pub(crate) async fn cue(&self, meeting: &str) -> Value {
        self.until(meeting, |state| state["cues"][0].is_object()).await["cues"][0].take()
    }

    pub(crate) async fn finish(&self, meeting: &str) -> Value {
        self.until(meeting, |state| state["activity"] == "finished").await
    }

    /// Answers the next cue.
    pub(crate) async fn play(&self, meeting: &str, mut the_move: Value) -> (u16, Value) {
        let cue = self.cue(meeting).await;
        the_move["cue"] = cue["id"].clone();
        self.post(&format!("{meeting}/seats/{}/moves", cue["seat"]), the_move).await
    }

    /// Agrees to everything, until the meeting has finished.
    pub(crate) async fn go_along(&self, meeting: &str) {
        let is_due =
            |state: &Value| state["cues"][0].is_object() || state["activity"] == "finished";
        while let Some(actions) = self.until(meeting, is_due).await["cues"][0]["actions"].as_array()
        {
            let liked = ["accept", "satisfied", "answer", "rate", "pass"];
            let action = liked.into_iter().find(|action| actions.contains(&json!(action)));
            let the_move = json!({"action": action, "score": 9, "message": "Fine."});
            assert_eq!(self.play(meeting, the_move).await.0, 204);
        }
    }
}

pub(crate) async fn answer(request: RequestBuilder) -> (u16, String) {
    let response = request.send().await.expect("an answer");
    (response.status().as_u16(), response.text().await.expect("text"))
}

pub(crate) struct Stream {
    response: Response,
    unread: Vec<u8>,
    pub events: Vec<Value>,
    pub last_id: Option<String>,
}

impl Stream {
    /// Reads on to the first state that is `wanted`.
    pub(crate) async fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") else {
                self.unread.extend(self.response.chunk().await.expect("no fault").expect("more"));
                continue;
            };
            let message = String::from_utf8(self.unread.drain(..end + 2).collect()).expect("text");
            let field = |name: &str| message.lines().find_map(|line| line.strip_prefix(name));
            let data = field("data: ").map(|data| serde_json::from_str(data).expect("JSON"));
            self.last_id = field("id: ").map(Into::into).or(self.last_id.take());
            match (field("event: "), data) {
                (Some("state"), Some(state)) if wanted(&state) => return state,
                (Some("event"), Some(event)) => self.events.push(event),
                _ => {}
            }
        }
    }

    pub(crate) fn seqs(&self) -> Vec<u64> {
        self.events.iter().filter_map(|event| event["seq"].as_u64()).collect()
    }
}
