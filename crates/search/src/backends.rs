//! What each service is asked, and how its answer is read.

use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};

/// How many results a service is asked for, and how many are kept.
pub(crate) const MOST_RESULTS: usize = 5;

pub(crate) struct Backend {
    pub name: &'static str,
    pub address_variable: &'static str,
    /// This is `None` for a service that users run themselves.
    pub default_address: Option<&'static str>,
    pub key_variable: Option<&'static str>,
    pub request: fn(&Client, Query) -> RequestBuilder,
    /// Finds the hits in an answer, best first. It fails if the answer reports an error under
    /// status 200.
    pub hits: fn(&Value) -> Result<Vec<&Value>, &'static str>,
    /// The key of a hit's text.
    pub text_key: &'static str,
    /// The key of a hit's address.
    pub url_key: &'static str,
    /// What to do about a 401 or 403.
    pub if_refused: &'static str,
    /// Wikimedia's sites share one limit, which is higher for callers who give a contact.
    pub is_wikimedia: bool,
}

pub(crate) struct Query<'a> {
    pub base: &'a str,
    pub key: &'a str,
    pub words: &'a str,
}

const NOT_RESULTS: &str = "its answer holds no results";

const WIKIVOYAGE: Backend = Backend {
    name: "wikivoyage",
    address_variable: "WIKIVOYAGE_BASE_URL",
    default_address: Some("https://en.wikivoyage.org"),
    key_variable: None,
    request: |client, Query { base, words, .. }| {
        let fixed = "action=query&format=json&formatversion=2&generator=search&prop=extracts|info\
                     &inprop=url&exintro=1&explaintext=1&exchars=1200";
        let url = format!("{base}/w/api.php?{fixed}&gsrlimit={MOST_RESULTS}");
        client.get(url).query(&[("gsrsearch", words)])
    },
    // With no hits there is no `query` at all.
    hits: |answer| {
        let mut pages = items(&answer["query"]["pages"]).unwrap_or_default();
        pages.sort_by_key(|page| page["index"].as_u64());
        answer.get("error").map_or(Ok(pages), |_| Err("it reports an error"))
    },
    text_key: "extract",
    url_key: "fullurl",
    if_refused: "set TOURMEET_CONTACT to your email address",
    is_wikimedia: true,
};

pub(crate) const BACKENDS: &[Backend] = &[
    WIKIVOYAGE,
    Backend {
        name: "wikipedia",
        address_variable: "WIKIPEDIA_BASE_URL",
        default_address: Some("https://en.wikipedia.org"),
        ..WIKIVOYAGE
    },
    Backend {
        name: "searxng",
        address_variable: "SEARXNG_BASE_URL",
        default_address: None,
        key_variable: None,
        request: |client, Query { base, words, .. }| {
            client.get(format!("{base}/search")).query(&[("q", words), ("format", "json")])
        },
        hits: |answer| {
            let hits = items(&answer["results"])?;
            let engines_failed =
                items(&answer["unresponsive_engines"]).is_ok_and(|all| !all.is_empty());
            if hits.is_empty() && engines_failed {
                Err("its engines do not respond")
            } else {
                Ok(hits)
            }
        },
        text_key: "content",
        url_key: "url",
        if_refused: "add `json` to `search.formats` in its settings",
        is_wikimedia: false,
    },
    Backend {
        name: "brave",
        address_variable: "BRAVE_SEARCH_BASE_URL",
        default_address: Some("https://api.search.brave.com"),
        key_variable: Some("BRAVE_SEARCH_API_KEY"),
        request: |client, Query { base, key, words }| {
            let url =
                format!("{base}/res/v1/web/search?count={MOST_RESULTS}&text_decorations=false");
            client.get(url).query(&[("q", words)]).header("x-subscription-token", key)
        },
        // With no hits there is no `web` at all.
        hits: |answer| answer.get("web").map_or(Ok(Vec::new()), |web| items(&web["results"])),
        text_key: "description",
        url_key: "url",
        if_refused: "check BRAVE_SEARCH_API_KEY",
        is_wikimedia: false,
    },
    Backend {
        name: "tavily",
        address_variable: "TAVILY_BASE_URL",
        default_address: Some("https://api.tavily.com"),
        key_variable: Some("TAVILY_API_KEY"),
        request: |client, Query { base, key, words }| {
            let body =
                json!({"query": words, "max_results": MOST_RESULTS, "search_depth": "basic"});
            client.post(format!("{base}/search")).bearer_auth(key).json(&body)
        },
        hits: |answer| items(&answer["results"]),
        text_key: "content",
        url_key: "url",
        if_refused: "check TAVILY_API_KEY and your plan",
        is_wikimedia: false,
    },
];

fn items(list: &Value) -> Result<Vec<&Value>, &'static str> {
    list.as_array().map(|items| items.iter().collect()).ok_or(NOT_RESULTS)
}
