//! Reports, downloads and people's ratings.

use serde_json::{Value, json};

use crate::client::friends;
use crate::site::Site;

#[tokio::test]
async fn a_persons_rating_stands_apart_and_replaces_their_earlier_one() {
    let site = Site::start().await;
    let meeting = site.hold(friends("human")).await;
    let path = format!("{meeting}/ratings");
    let rating = |rater: &str, fairness: u8| -> Value {
        json!({"rater": rater, "scores": {"fairness": fairness, "persona_consistency": 7, "plausibility": 6}, "reason": "So."})
    };
    assert_eq!(site.post(&path, rating("R1", 5)).await.0, 422);
    site.go_along(&meeting).await;
    for (rater, fairness, status) in
        [("R1", 2, 204), ("R1", 4, 204), ("R2", 8, 204), ("R2", 11, 422), (" ", 5, 422)]
    {
        assert_eq!(site.post(&path, rating(rater, fairness)).await.0, status);
    }
    assert_eq!(site.post(&format!("{path}?replace=false"), rating("R1", 9)).await.0, 409);
    assert_eq!(site.get(&path).await, json!([rating("R1", 4), rating("R2", 8)]));
    if cfg!(feature = "reports") {
        let condition = site.get("report").await["conditions"][0].take();
        assert_eq!(condition["human_ratings"]["fairness"]["mean"], 6.0);
        assert_eq!(condition["transcript_ratings"], json!({}));
    }
}

#[tokio::test]
async fn reports_and_tables_are_served_or_the_missing_feature_is_named() {
    let site = Site::start().await;
    site.finish(&site.hold(friends("rules")).await).await;
    for (path, expected) in [
        ("report", "/api/tables/votes?"),
        ("api/report?format=markdown", "## Outcomes"),
        ("api/tables/votes", "voter_seat"),
    ] {
        let (status, text) = site.text(path).await;
        let wanted =
            if cfg!(feature = "reports") { (200, expected) } else { (501, "`reports` feature") };
        let text = text.replace("&#x2f;", "/");
        assert!(status == wanted.0 && text.contains(wanted.1), "{path}: {status} {text}");
    }
    assert_eq!(site.get("experiments").await, json!([]));
}
