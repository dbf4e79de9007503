//! Drafts in, clocks and violations out.

use std::sync::Arc;

use tourmeet_core::{Currency, Money, Proposal, Unreadable, parse_date, parse_decimal};
use tourmeet_itinerary::{Arrivals, Catalogue, Constraints, Difference, Itinerary, StopDraft};

const PLACES: &str = "name,aliases,latitude,longitude,hours,price
Tile Museum,Museu do Azulejo,38.7249,-9.1139,Tu-Su 10:00-18:00,8 EUR
Belém Tower,,38.6916,-9.2160,Mo-Fr 09:00-18:00,free
Fado House,,38.7110,-9.1300,Sa 20:00-02:00,free";

fn saturday(start: &str, end: &str) -> Result<Constraints, Unreadable> {
    let mut constraints = Constraints::default();
    constraints.travel_date = Some(parse_date("2027-04-17")?);
    constraints.time_window_start = Some(start.parse()?);
    constraints.time_window_end = Some(end.parse()?);
    constraints.budget = Some(Money::parse("$100", Currency::USD)?);
    constraints.exchange_rates.insert("EUR".parse()?, parse_decimal("1.10")?);
    constraints.places = Catalogue::from_csv(PLACES, Currency::USD).ok().map(Arc::new);
    Ok(constraints)
}

fn daytime() -> Constraints {
    saturday("09:00", "18:00").expect("valid constraints")
}

/// Each stop is `name | start | stay | cost | mode | fare | travel`.
fn plan(stops: &[&str], constraints: &Constraints, arrivals: Arrivals) -> Itinerary {
    let draft = |stop: &&str| {
        let mut cells = stop.split('|').map(String::from);
        StopDraft::from_fields(|key| match key {
            "description" | "place" => String::new(),
            _ => cells.next().unwrap_or_default(),
        })
    };
    let drafts: Vec<StopDraft> = stops.iter().map(draft).collect();
    Itinerary::from_drafts(&drafts, constraints, arrivals).expect("readable stops")
}

#[track_caller]
fn check(constraints: &Constraints, stops: &[&str], expected: &str) {
    let violations = plan(stops, constraints, Arrivals::Stated).violations(constraints);
    let found = violations.iter().map(|v| format!("{}@{}", v.code, v.stop.unwrap_or(0)));
    assert_eq!(found.collect::<Vec<_>>().join(" "), expected, "{stops:?}");
}

#[test]
fn the_window_includes_its_ends_and_not_the_first_journey() {
    let day = daytime();
    check(&day, &[], "empty@0");
    check(&day, &["A|09:00|540|0|bus|0|45"], "");
    check(&day, &["A|08:59|60|0"], "starts_early@1");
    check(&day, &["A|09:00|541|0"], "ends_late@1");
    check(&day, &["A|09:00|60|0", "B|10:15|60|0|walk|0|15"], "");
    check(&day, &["A|09:00|60|0", "B|10:14|60|0|walk|0|15"], "overlap@2");
    check(&day, &["A|15:00|60|0", "B|10:00|60|0"], "overlap@2");
}

#[test]
fn a_window_may_cross_midnight() {
    let night = saturday("20:00", "02:00").unwrap();
    check(&night, &["A|23:00|90|0", "Fado House|00:45|75|0|walk|0|15"], "");
    check(&night, &["A|00:30|60|0"], "");
    check(&night, &["A|19:30|60|0"], "starts_early@1");
    check(&night, &["A|23:00|90|0", "B|00:15|30|0"], "overlap@2");
    check(&night, &["Fado House|01:30|60|0"], "ends_late@1 closed@1");
}

#[test]
fn money_is_exact_and_never_mixed() {
    let day = daytime();
    check(&day, &["A|09:00|60|$99.70|bus|$0.10", "B|10:00|60|$0.20"], "");
    check(&day, &["A|09:00|60|$99|bus|$1.01"], "over_budget@0");
    check(&day, &["A|09:00|60|€90.90"], "");
    check(&day, &["A|09:00|60|€91"], "over_budget@0");
    check(&day, &["A|09:00|60|¥1,500", "B|10:00|60|¥0"], "unknown_currency@1");
    let no_budget = Constraints::default();
    check(&no_budget, &["A|09:00|60|40 PLN", "B|10:00|60|35"], "");
    check(&no_budget, &["A|09:00|60|40 PLN", "B|10:00|60|€5"], "unknown_currency@2");
}

#[test]
fn only_the_ends_of_a_day_may_be_empty_or_the_same() {
    let day = daytime();
    check(&day, &["Hotel|09:00|0|0", "B|10:00|60|0", "hotel|12:00|0|0"], "");
    check(&day, &["A|09:00|60|0", "B|10:00|0|0", "C|12:00|60|0"], "no_stay@2");
    check(&day, &["A|09:00|60|0", "B|10:00|60|0", "b |12:00|60|0"], "repeated_stop@3");
    let by_alias = ["A|09:00|60|0", "Tile Museum|10:00|60|€8", "Museu do Azulejo|12:00|60|€8"];
    check(&day, &by_alias, "repeated_stop@3");
}

#[test]
fn the_catalogue_grounds_hours_distances_and_prices() {
    let day = daytime();
    check(&day, &["Visit the Tile Museum (Xabregas)|10:00|60|$8.80"], "");
    check(&day, &["Tile Museum|10:00|60|$8"], "wrong_price@1");
    check(&day, &["Tile Museum|09:30|60|free"], "closed@1 wrong_price@1");
    check(&day, &["Belem Tower|10:00|60|0"], "closed@1");
    let undated = {
        let mut undated = daytime();
        undated.travel_date = None;
        undated
    };
    let leg = |mode| format!("Belém Tower|11:30|60|0|{mode}|0|30");
    check(&undated, &["Tile Museum|10:00|60|€8", &leg("on foot")], "too_far@2");
    check(&undated, &["Tile Museum|10:00|60|€8", &leg("walk and tram")], "");
    check(&undated, &["Tile Museum|10:00|60|€8", &leg("walk + monorail")], "");
}

#[test]
fn a_place_is_known_however_a_stop_words_it_but_not_its_surroundings() {
    let day = daytime();
    for name in [
        "Art: Tile Museum",
        "Tile Museum, Lisbon",
        "Art (Museu do Azulejo)",
        "An hour in the tile museum",
    ] {
        check(&day, &[&format!("{name}|10:00|60|0")], "wrong_price@1");
    }
    for name in ["Lunch near the Tile Museum", "Textile Museum", "A picnic in Belém Tower gardens"]
    {
        check(&day, &[&format!("{name}|10:00|60|0")], "");
    }
}

#[test]
fn with_no_window_a_plan_is_still_one_day_with_a_visit_in_it() {
    let mut open = Constraints::default();
    check(&open, &["A|19:30|120|0", "B|09:00|60|0"], "overlap@2");
    check(&open, &["A|22:00|90|0", "B|00:30|60|0"], "");
    check(&open, &["A|09:00|1441|0"], "ends_late@1");
    check(&open, &["A|09:00|0|0"], "no_stay@1");
    let unbounded = plan(&["A|00:00|200|0", "B|00:00|60|0"], &open, Arrivals::Computed);
    assert_eq!(unbounded.ends_at().unwrap().to_string(), "13:20");
    open.time_window_end = "01:00".parse().ok();
    check(&open, &["A|09:00|60|0", "B|23:30|90|0"], "");
}

#[test]
fn every_violation_says_what_to_do() {
    let day = daytime();
    let stops = [
        "Tile Museum|08:00|60|€5",
        "Belém Tower|08:30|0|¥500|walk|0|10",
        "Tile Museum|16:00|60|$155|taxi|$9|30",
        "Dinner|17:30|60|$0",
    ];
    let violations = plan(&stops, &day, Arrivals::Stated).violations(&day);
    let lines: Vec<String> =
        violations.iter().map(|v| format!("{}: {}", v.code, v.message)).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn computed_arrivals_follow_stays_and_wait_for_an_earliest_time() {
    let stops = ["A||90|0|bus|0|45", "B|09:30|30|0|walk|0|10", "Lunch|12:30|60|0|walk|0|5"];
    let plan = plan(&stops, &daytime(), Arrivals::Computed);
    let arrivals: Vec<String> = plan.stops.iter().map(|stop| stop.start_time.to_string()).collect();
    assert_eq!(arrivals, ["09:00", "10:40", "12:30"]);
}

#[test]
fn differences_and_sameness() {
    let day = daytime();
    let plan = |stops: &[&str]| plan(stops, &day, Arrivals::Computed);
    let old = plan(&["Park||60|0", "Tile Museum||60|€10|bus|$2|20", "Zoo||90|$20|walk|0|10"]);
    let same = plan(&["park||1h|free", "Museu do Azulejo||60|$11|Bus|2|20", "Zoo||90|20|walk||10"]);
    let new = plan(&["Tile Museum||120|€10", "Park||60|0|bus|$2|20", "Lunch||60|$15|walk|0|5"]);
    assert!(old.same_as(&same, &day));
    assert!(!old.same_as(&new, &day));
    insta::assert_snapshot!(Difference::between(&old, &new, &day), @"adds Lunch; drops Zoo; costs 5 USD less; ends 25 min later; has 5 min less travel; changes the order; stays 120 min at Tile Museum instead of 60 min");
    let twice = plan(&["Cafe||30|0", "Park||60|0|walk|0|5", "Cafe||30|0|walk|0|5"]);
    assert_eq!(
        Difference::between(&twice, &plan(&["Park||60|0"]), &day).phrases()[0],
        "drops Cafe"
    );
}

#[test]
fn a_valid_plan_is_totalled_in_the_budgets_currency() {
    let mut day = daytime();
    day.places = None;
    let stops = ["Tiles|9am|2 hours|12,50 €||N/A", "Tarts|11:30|1:30|$25-28.75|||20-30 min"];
    let plan = plan(&stops, &day, Arrivals::Stated);
    assert_eq!(plan.violations(&day), []);
    assert!(plan.stops.iter().all(|stop| stop.place.is_none()));
    assert_eq!(plan.total_cost(&day), Money::parse("42.50", Currency::USD).unwrap());
    assert_eq!(plan.ends_at().unwrap().to_string(), "13:00");
}
