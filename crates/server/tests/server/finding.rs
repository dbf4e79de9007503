//! Searching, filtering and sorting the list of meetings.

use serde_json::json;

use crate::client::friends;
use crate::site::Site;

#[tokio::test]
async fn a_search_finds_what_the_list_shows_whatever_its_case_and_accents() {
    let site = Site::start().await;
    let mut first = friends("rules");
    first["title"] = json!("Lisbon (mixed 778)");
    first["participants"][0]["name"] = json!("Élodie");
    first["participants"][1]["name"] = json!("Zoë");
    first["settings"] = json!({"voting_rule": "unanimous"});
    site.finish(&site.hold(first).await).await;
    let second = site.hold(friends("human")).await;
    site.post(&format!("{second}/pause"), json!({})).await;
    site.until(&second, |state| state["activity"] == "paused").await;
    let id = &second["meetings/".len()..];
    for (query, expected) in [
        ("search=élodie", "L"),
        ("search=Zoe", "L"),
        ("search=Lisbon 778", "L"),
        ("search=unfinished", "T"),
        ("search=majority", "T"),
        ("search=Bea", ""),
        (&format!("search={}", &id[..8]), "T"),
        ("people=zoe, cy", "L"),
        ("people=3", "TL"),
        ("outcome=consensus", "L"),
        ("satisfaction=unrated", "T"),
        ("sort=oldest", "LT"),
        ("sort=lowest_satisfaction", "LT"),
    ] {
        let found = site.get(&format!("meetings?{query}")).await["meetings"].take();
        let titles = found.as_array().unwrap().iter().map(|one| one["title"].as_str().unwrap());
        assert_eq!(titles.map(|title| &title[..1]).collect::<String>(), expected, "{query}");
    }
}
