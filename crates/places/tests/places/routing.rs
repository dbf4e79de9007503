//! `travel`, against a mock that answers and refuses as OSRM does.

use serde_json::json;
use tourmeet_core::Minutes;
use tourmeet_itinerary::TravelTimes;
use tourmeet_places::{Router, TravelMatrix};
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::strictly;

/// Each place's longitude is its number. Going east takes two minutes a degree, and going west
/// three. Place 7 cannot be reached, and place 9 is far from any street.
fn table(request: &Request) -> ResponseTemplate {
    let locations = request.url.path().rsplit('/').next().unwrap_or_default().split(';');
    let all: Vec<f64> = locations.filter_map(|pair| pair.split(',').next()?.parse().ok()).collect();
    if all.len() > 100 {
        return ResponseTemplate::new(400)
            .set_body_json(json!({"code": "TooBig", "message": "Too many table coordinates"}));
    }
    let picked = |key: &str| match request.url.query_pairs().find(|(known, _)| known == key) {
        Some((_, list)) => {
            list.split(';').filter_map(|index| Some(all[index.parse::<usize>().ok()?])).collect()
        }
        None => all.clone(),
    };
    let seconds = |from: f64, to: f64| {
        (to != 7.0).then_some((120.0 * (to - from)).max(180.0 * (from - to)) - 1.0)
    };
    let (sources, destinations) = (picked("sources"), picked("destinations"));
    let row = |from: &f64| destinations.iter().map(|to| seconds(*from, *to)).collect::<Vec<_>>();
    let moved = |from: &f64| json!({"distance": if *from == 9.0 { 4000 } else { 20 }});
    ResponseTemplate::new(200).set_body_json(json!({
        "code": "Ok",
        "durations": sources.iter().map(row).collect::<Vec<_>>(),
        "sources": sources.iter().map(moved).collect::<Vec<_>>(),
    }))
}

fn places(count: usize) -> String {
    let rows: String =
        (0..count).map(|number| format!("\"P, {number}\",1,{}\n", number % 180)).collect();
    format!("name,lat,lon\n{rows}Nowhere,,")
}

async fn ask(server: &MockServer, csv: &str) -> Result<TravelMatrix, String> {
    let router = Router::new(&server.uri(), "bike", &|_| None).expect("a valid address");
    router
        .matrix(&strictly(csv), "city.csv", &|_, _, _| {})
        .await
        .map_err(|problem| problem.to_string())
}

#[tokio::test]
async fn blocks_of_a_hundred_locations_make_one_matrix() {
    let server = MockServer::start().await;
    Mock::given(path_regex("^/table/v1/bike/")).respond_with(table).expect(9).mount(&server).await;
    let matrix = ask(&server, &places(130)).await.unwrap();
    let (times, skipped) = TravelTimes::from_csv(&matrix.csv, &strictly(&places(130))).unwrap();
    assert!(skipped.is_empty() && matrix.csv.starts_with("bike,"));
    for (from, to) in (0..130).flat_map(|from| (0..130).map(move |to| (from, to))) {
        let minutes = if to > from { 2 * (to - from) } else { 3 * (from - to) };
        let is_known = from == to || to != 7 && to != 9 && from != 9;
        assert_eq!(
            times.between(from, to),
            is_known.then_some(Minutes(minutes as u32)),
            "{from} {to}"
        );
    }
    assert_eq!(matrix.notices.len(), 2);
}

#[tokio::test]
async fn too_many_places_or_a_wrong_answer_give_no_matrix() {
    let server = MockServer::start().await;
    let wrong = ResponseTemplate::new(200).set_body_json(json!({"code": "Ok", "durations": [[0]]}));
    Mock::given(path_regex("^/table")).respond_with(wrong).expect(1).mount(&server).await;
    assert!(ask(&server, &places(2001)).await.unwrap_err().contains("--most 2000"));
    assert!(ask(&server, &places(3)).await.unwrap_err().contains("did not answer with the table"));
}
