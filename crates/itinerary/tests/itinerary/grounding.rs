//! Stops are held to every place of the catalogue that they name, however they are worded.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use tourmeet_core::{Currency, Proposal, Violation, parse_date};
use tourmeet_itinerary::{
    Arrivals, Catalogue, Constraints, DraftProblem, Itinerary, Place, PlanDraft, StopDraft,
};

/// The Tile Museum, Jerónimos and Belém Tower are shut on that day.
const MONDAY: &str = "2027-04-19";
const SATURDAY: &str = "2027-04-17";

/// `places` is a bundled city or CSV text.
fn day_in(places: &str, date: &str) -> Constraints {
    let csv = Catalogue::bundled_csv(places).unwrap_or(places);
    let mut constraints = Constraints::default();
    constraints.travel_date = parse_date(date).ok();
    constraints.places = Some(Arc::new(Catalogue::from_csv(csv, Currency::USD).expect("valid")));
    constraints
}

fn drafts(stops: &Value) -> Vec<StopDraft> {
    let draft =
        |stop: &Value| StopDraft::from_fields(|key| stop[key].as_str().unwrap_or("").into());
    stops.as_array().expect("a list").iter().map(draft).collect()
}

/// Unless a stop says otherwise, it is free, and lasts half an hour from 10:00.
fn plan(mut stops: Value, constraints: &Constraints) -> Itinerary {
    for stop in stops.as_array_mut().expect("a list") {
        for (key, usual) in [("start_time", "10:00"), ("stay_duration", "30"), ("cost", "0")] {
            stop.as_object_mut().expect("a stop").entry(key).or_insert(usual.into());
        }
    }
    Itinerary::from_drafts(&drafts(&stops), constraints, Arrivals::Stated).expect("readable stops")
}

fn violations(stops: Value, constraints: &Constraints) -> Vec<Violation> {
    plan(stops, constraints).violations(constraints)
}

fn codes(stops: Value, constraints: &Constraints) -> String {
    let codes: Vec<String> = violations(stops, constraints).into_iter().map(|v| v.code).collect();
    codes.join(" ")
}

fn place_of(name: &str, constraints: &Constraints) -> Option<String> {
    plan(json!([{"name": name}]), constraints).stops.remove(0).place
}

#[test]
fn a_shut_place_is_found_in_any_wording() {
    let monday = day_in("lisbon", MONDAY);
    for name in [
        "Stop by the National Tile Museum",
        "Next stop, Belém Tower",
        "By tram to the National Tile Museum",
        "Close the day at Belém Tower",
        "Estrela Garden & Jerónimos Monastery",
        "Estrela Garden/Jerónimos",
        "Lunch near Alfama, then the Tile Museum",
        "Coffee followed by Belém Tower",
        "Visit the nearby Belém Tower",
        "Belém Tower's terrace",
        "“Belém Tower”",
        "Belém Tower (exterior and interior)",
        "An hour in São Roque Church",
        "Start by discovering the National Tile Museum",
        "Lunch near Rossio plus Belém Tower",
        "Behind-the-scenes Tile Museum tour",
        "Stop briefly by the National Tile Museum",
        "Quick visit by Belém Tower",
        "Make your way to the National Tile Museum",
        "Between lunch and dinner at the National Tile Museum",
        "Jerónimos Monastery facade and cloisters",
        "Estufa Fria gardens",
        "Lunch near Belém Tower and go inside",
        "Stunning views of Belém Tower's interior",
        &format!("{}Belém Tower", "and so on ".repeat(20)),
    ] {
        assert!(codes(json!([{"name": name}]), &monday).contains("closed"), "{name}");
    }
    let tokyo = day_in("tokyo", MONDAY);
    for name in ["東京国立博物館を見学", "午前中は上野動物園へ", "Ueno Zooでパンダ"]
    {
        assert!(codes(json!([{"name": name}]), &tokyo).contains("closed"), "{name}");
    }
}

#[test]
fn a_near_miss_is_refused_with_the_place_that_was_meant() {
    for (city, name, meant) in [
        ("lisbon", "National Tiles Museum", "National Tile Museum"),
        ("lisbon", "Museu do Azulejo", "National Tile Museum"),
        ("lisbon", "Morning at the Museum of Tiles", "National Tile Museum"),
        ("lisbon", "TileMusuem", "National Tile Museum"),
        ("lisbon", "Belém's old tower", "Belém Tower"),
        ("lisbon", "Torre Belem", "Belém Tower"),
        ("lisbon", "Belém Twr", "Belém Tower"),
        ("lisbon", "Jeronimo", "Jerónimos Monastery"),
        ("lisbon", "Visit Estrela", "Estrela Garden"),
        ("new_york", "Botanic Garden", "Brooklyn Botanic Garden"),
        ("new_york", "Jazz at the Village Vangard", "Village Vanguard"),
        ("tokyo", "東京国立博物舘を見学", "Tokyo National Museum"),
    ] {
        let found = violations(json!([{"name": name}]), &day_in(city, SATURDAY));
        let is_suggested = |found: &Violation| {
            found.code == "unknown_place"
                && found.message.contains(&format!("did you mean {meant}?"))
        };
        assert!(found.iter().any(is_suggested), "{name}: {found:?}");
    }
}

#[test]
fn somewhere_else_is_legal_and_unverified() {
    for (city, names) in [
        (
            "lisbon",
            "Lunch near Belém Tower|Coffee by the Tile Museum|Lunch near the famous Belem Towr|\
             Drinks with a view of Belém Tower|Lunch in Alfama|Belém Tower (from outside)|\
             Lunch between Belém Tower and Jerónimos Monastery|Almoço perto da Torre de Belém|\
             Lunch within walking distance of Belém Tower|Lunch 200 m from Belém Tower|\
             Morning coffee by the Tile Museum|Lunch near Lisbon's Belém Tower|Se Wong noodles|\
             Coffee on the way to Belém Tower|Belém Tower exterior and lunch|\
             Textile Museum|Wine Museum|Fado Museum|Tile shopping|Azulejo workshop|Tram 28|\
             Museu Nacional de Arte Antiga|National Pantheon|Estrela Basilica|Lunch in Belém|\
             Santa Justa Lift|Meat and cheese tasting|Hotel|Lunch|Rossio Square|Sunset cruise",
        ),
        (
            "new_york",
            "Hot dog stand|Queens Botanic Garden|Guggenheim Museum|Whitney Museum of American Art|\
             Washington Square Park|Brooklyn Museum|Theme park|New York Public Library",
        ),
        (
            "tokyo",
            "東京国立博物館の近くでランチ|Ueno Park|Edo-Tokyo Museum|Yoyogi Park|Mori Art Museum",
        ),
    ] {
        let monday = day_in(city, MONDAY);
        for name in names.split('|') {
            assert_eq!(violations(json!([{"name": name}]), &monday), [], "{name}");
            assert_eq!(place_of(name, &monday), None, "{name}");
        }
    }
}

#[test]
fn a_name_that_is_an_everyday_word_hides_no_other_place() {
    let csv = "name,hours\nCoffee,Mo-Sa 08:00-18:00\nHarbour Bakery,Tu-Su 08:00-18:00";
    let monday = day_in(csv, MONDAY);
    let sunday = day_in(csv, "2027-04-18");
    let named = |name: &str| json!([{"name": name}]);
    assert_eq!(codes(named("Coffee at Harbour Bakery"), &monday), "closed");
    assert_eq!(codes(named("Coffee at Harbour Bakery"), &sunday), "");
    assert_eq!(place_of("Coffee at Harbour Bakery", &sunday).as_deref(), Some("Harbour Bakery"));
    assert_eq!(codes(named("Coffee near Harbour Bakery"), &sunday), "");
    for name in ["Coffee", "Brunch at Coffee", "Coffee & Harbour Bakery"] {
        assert_eq!(codes(named(name), &sunday), "closed", "{name}");
    }
    let monday = day_in("name,hours\nZoo,Tu-Su 08-18\nMet,Tu-Su 08-18\nOld Town,24/7", MONDAY);
    for name in ["Zoo in the morning", "Zoo visit, Old Town", "Met at dawn"] {
        assert_eq!(codes(named(name), &monday), "closed", "{name}");
    }
}

#[test]
fn a_stop_may_name_its_place_in_a_field_and_its_words_are_still_checked() {
    let monday = day_in("lisbon", MONDAY);
    let by_alias =
        plan(json!([{"place": "jardim da estrela"}, {"name": "Rest", "place": "other"}]), &monday);
    let places: Vec<_> = by_alias.stops.iter().map(|stop| stop.place.as_deref()).collect();
    assert_eq!(places, [Some("Estrela Garden"), None]);
    let stops = [
        json!({"name": "Blue and white", "place": "Tile Museum"}),
        json!({"name": "Belém Tower", "place": "Estrela Garden", "cost": "15"}),
        json!({"name": "Belém Tower", "place": "other", "cost": "15"}),
        json!({"name": "Tiles", "place": "National Tiles Museum"}),
        json!({"name": "Lunch", "place": "Taberna do Zé"}),
        json!({"name": "Morning", "description": "Visit the Tile Museum."}),
        json!({"name": "Sightseeing", "description": "Two hours in Belém Tower's rooms"}),
        json!({"name": "Lunch", "description": "Sandwiches before visiting Belém Tower."}),
    ];
    let line = |stop: &Value| {
        let found = violations(json!([stop]), &monday).into_iter();
        format!(
            "{stop}\n{}",
            found.map(|v| format!("  {}: {}\n", v.code, v.message)).collect::<String>()
        )
    };
    insta::assert_snapshot!(stops.iter().map(line).collect::<String>());
}

#[test]
fn a_stop_at_two_places_pays_for_both_and_repeats_either() {
    let saturday = day_in("lisbon", SATURDAY);
    let both = |cost: &str| json!({"name": "Belém Tower and Jerónimos", "cost": cost});
    assert_eq!(codes(json!([both("32")]), &saturday), "wrong_price");
    assert_eq!(codes(json!([both("33")]), &saturday), "");
    let again = json!({"name": "Jerónimos", "cost": "18", "start_time": "11:00"});
    let last = json!({"name": "Hotel", "start_time": "12:00"});
    assert_eq!(codes(json!([both("33"), again, last]), &saturday), "repeated_stop");
    let far_apart =
        json!([{"name": "Oceanarium + Belém Tower", "cost": "40", "stay_duration": "10"}]);
    assert_eq!(codes(far_apart, &saturday), "too_far");
}

#[test]
fn catalogue_only_refuses_all_else() {
    let mut monday = day_in("lisbon", MONDAY);
    monday.catalogue_only = true;
    for name in [
        "Lunch near Belém Tower",
        "Lunch in Alfama",
        "Taberna do Zé",
        "Alfama and the Colosseum",
        "Colosseum & Alfama",
    ] {
        assert_eq!(codes(json!([{"name": name}]), &monday), "unknown_place", "{name}");
    }
    for name in ["A stroll round Estrela Garden", "Estrela Garden and coffee"] {
        assert_eq!(codes(json!([{"name": name}]), &monday), "", "{name}");
    }
}

#[test]
fn an_unknown_stop_does_not_shorten_a_journey() {
    let saturday = day_in("lisbon", SATURDAY);
    let day = |name: &str, stay: &str, mode: &str, travel: &str| {
        json!([
            {"name": "Oceanarium", "cost": "25"},
            {"name": name, "start_time": "11:30", "stay_duration": stay, "transport_mode": mode,
             "travel_time_from_previous": travel},
            {"name": "Belém Tower", "cost": "15", "start_time": "13:00", "transport_mode": "walk",
             "travel_time_from_previous": "5"},
        ])
    };
    assert_eq!(codes(day("Photo", "1", "walk", "1"), &saturday), "too_far");
    assert_eq!(codes(day("Lunch", "60", "taxi", "25"), &saturday), "");
    assert_eq!(codes(day("Lunch in Alfama", "60", "taxi", "25"), &saturday), "too_far");
    assert_eq!(codes(day("Tram 15 along the river", "60", "walk", "5"), &saturday), "");
}

#[test]
fn a_plan_with_no_date_must_fit_some_day_of_the_week() {
    let undated = day_in("name,hours\nArchive,Mo 09-18\nBazaar,Tu 09-18\nCloister,Mo-Tu 09-18", "");
    let then = |name: &str| json!([{"name": "Archive"}, {"name": name, "start_time": "11:00"}]);
    assert_eq!(codes(then("Cloister"), &undated), "");
    insta::assert_snapshot!(violations(then("Bazaar"), &undated)[0].message, @"Stop 2 (Bazaar) is open from 11:00 to 11:30 only on Tuesdays, and the stops before it only on Mondays. Drop one of them.");
}

/// As a person types them: names alone, which the catalogue fills in.
fn typed(names: &str, constraints: &Constraints) -> Result<Itinerary, Vec<DraftProblem>> {
    let stops = drafts(&names.split(';').map(|name| json!({"name": name})).collect());
    PlanDraft { stops, fills_in: true, ..PlanDraft::default() }
        .read(constraints, Arrivals::Computed)
}

const ROME: &str =
    "name,price,stay\nColosseum,18,165\nDa Enzo,,60\nBar 19:30,free,30\nPier 17,free,0 min";

#[test]
fn a_time_in_a_name_is_kept_or_refused() {
    let rome = day_in(ROME, SATURDAY);
    for (second, expected) in [
        ("Da Enzo at 19:30", "19:30-20:30 Da Enzo"),
        ("Da Enzo @ 7.30pm", "19:30-20:30 Da Enzo"),
        ("Da Enzo (7 pm)", "19:00-20:00 Da Enzo"),
        ("19:30 Da Enzo", "19:30-20:30 Da Enzo"),
        ("Da Enzo, 19:30-21:00", "19:30-21:00 Da Enzo"),
        ("Da Enzo at 19.30 for 2 hours", "19:30-21:30 Da Enzo"),
        ("Dinner at 19:30 at Da Enzo", "19:30-20:30 Dinner at Da Enzo"),
        ("Da Enzo at 7.30 pm (booked)", "19:30-20:30 Da Enzo (booked)"),
        ("Da Enzo at 19:30.", "19:30-20:30 Da Enzo"),
        ("Bar 19:30", "12:15-12:45 Bar 19:30"),
        ("Pier 17", "12:15-12:16 Pier 17"),
    ] {
        let stop = typed(&format!("Colosseum;{second}"), &rome).unwrap().stops.remove(1);
        assert_eq!(format!("{}-{} {}", stop.start_time, stop.end_time(), stop.name), expected);
    }
    let too_early = typed("Colosseum;Da Enzo at 11:00", &rome).unwrap_err().remove(0).message;
    assert!(too_early.contains("named for 11:00, but the group arrives at 12:15"), "{too_early}");
}

#[test]
fn an_unknown_price_is_not_called_free() {
    let rome = day_in(ROME, SATURDAY);
    let plan = typed("Colosseum;Da Enzo;Pier 17", &rome).unwrap();
    let costs: Vec<String> = plan.stops.iter().map(|stop| rome.describe_cost(stop)).collect();
    assert_eq!(costs, ["18 USD", "price unknown", "free"]);
    assert_eq!(rome.describe_total(&plan), "at least 18 USD");
}

const VISITS: &[&str] = &[
    "{}",
    "Stop by {}",
    "Quick stop by the {}",
    "Swing by the {} before lunch",
    "Next stop, {}",
    "Next: {}",
    "Head next to the {}",
    "By tram to the {}",
    "Walk by the river to {}",
    "Close the morning at {}",
    "Up close: {}",
    "Stop off by the {}",
    "Begin by browsing {}",
    "All the way to {}",
    "An hour in the {}",
    "Lunch nearby, then {}",
    "{}'s highlights",
    "{} (guided tour)",
    "{} and coffee nearby",
    "Art – {} – with a guide",
    "{}を見学",
];
const JOINS: &[&str] = &[" & ", " and ", ", then ", " + ", " / ", "; ", " followed by "];
const NEARBY: &[&str] = &[
    "Lunch near {}",
    "Lunch near the {}",
    "Coffee by the {}",
    "A picnic next to the {}",
    "Drinks close to {}",
    "Café opposite the {}",
    "Meet outside the {}",
    "Dinner overlooking {}",
    "Ice cream across from the {}",
    "{}の近くでランチ",
];

/// Drops, doubles, changes or swaps a letter of a name, or leaves it as it is.
fn with_typo(name: &str, kind: usize, at: prop::sample::Index) -> String {
    let mut letters: Vec<char> = name.chars().collect();
    let positions: Vec<usize> =
        (1..letters.len()).filter(|at| letters[*at].is_alphabetic()).collect();
    // With one letter changed, a very short name is no longer recognisable.
    if positions.len() < 5 {
        return name.into();
    }
    let at = *at.get(&positions);
    match kind {
        0 => drop(letters.remove(at)),
        1 => letters.insert(at, letters[at]),
        2 => letters[at] = 'x',
        3 => letters.swap(at, at - 1),
        4 => return name.to_uppercase(),
        _ => {}
    }
    letters.into_iter().collect()
}

#[test]
fn no_wording_gets_a_shut_place_past_the_checker_and_nearby_stops_still_pass() {
    // Rome has names such as "Da Enzo", whose words are too short for a misspelling to be recognised.
    for city in ["lisbon", "new_york", "tokyo"] {
        let monday = day_in(city, MONDAY);
        // The cost covers any price, so that only a place's being shut can refuse the stop.
        let check = |name: &str| codes(json!([{"name": name, "cost": "100000"}]), &monday);
        let all_names = |place: &Place| [vec![place.name.clone()], place.aliases.clone()].concat();
        let (shut, open): (Vec<&Place>, Vec<&Place>) = monday
            .places
            .iter()
            .flat_map(|all| all.places())
            .partition(|it| !check(&it.name).is_empty());
        let shut: Vec<String> = shut.into_iter().flat_map(all_names).collect();
        let open: Vec<String> = open.into_iter().map(|place| place.name.clone()).collect();
        assert!(shut.len() >= 10 && open.len() >= 10, "{city}");
        let name = (prop::sample::select(shut), 0..7_usize, any::<prop::sample::Index>());
        let pair = (prop::sample::select(open), prop::sample::select(JOINS), 0..4);
        let wording = (prop::sample::select(VISITS), prop::sample::select(NEARBY));
        let rng_seed = RngSeed::Fixed(12);
        let config =
            Config { cases: 1500, rng_seed, failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&(name, pair, wording), |case| {
            let ((name, typo, at), (other, join, order), (visit, nearby)) = case;
            let misspelt = with_typo(&name, typo, at);
            let places = match order {
                0 => format!("{other}{join}{misspelt}"),
                1 => format!("{misspelt}{join}{other}"),
                _ => misspelt,
            };
            let visit = visit.replace("{}", &places);
            let found = check(&visit);
            prop_assert!(found.contains("closed") || found.contains("unknown_place"), "{visit}");
            let nearby = nearby.replace("{}", &name);
            prop_assert_eq!(check(&nearby), "", "{}", nearby);
            Ok(())
        });
        outcome.unwrap();
    }
}
