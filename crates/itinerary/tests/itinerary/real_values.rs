//! Hours, prices and headings in the styles of maps, guidebooks and other people's spreadsheets.

use tourmeet_core::{Currency, Date, parse_date};
use tourmeet_itinerary::{Catalogue, Hours, Place};

fn catalogue(csv: &str) -> Catalogue {
    Catalogue::from_csv(csv, Currency::USD).unwrap_or_else(|problems| panic!("{csv}: {problems:?}"))
}

fn place_with(column: &str, value: &str) -> Place {
    let quoted = value.replace('"', "\"\"");
    catalogue(&format!("name,lat,lon,{column}\nA,60.17,24.94,\"{quoted}\"")).places()[0].clone()
}

fn date(text: &str) -> Option<Date> {
    Some(parse_date(text).expect("a date"))
}

/// How a place is described on each day of a week in July that has no holiday.
fn week(hours: &str) -> Vec<String> {
    let place = place_with("hours", hours);
    (12..19).map(|day| place.facts(date(&format!("2027-07-{day}"))).replace(" July", "")).collect()
}

#[test]
fn hours_in_any_style_give_the_same_week_as_plain_ones() {
    for (typed, plain) in [
        ("Mo-Su,PH 10:00-22:00", "10:00-22:00"),
        ("Mo-Su 08:00-15:00; PH off", "08:00-15:00"),
        (
            "Mo-Su 10:00-15:00, Th-Sa 18:00-22:00",
            "Su-We 10:00-15:00; Th-Sa 10:00-15:00,18:00-22:00",
        ),
        ("10:00-24:00, Fr-Sa 10:00-02:00", "Su-Th 10:00-24:00; Fr-Sa 10:00-02:00"),
        ("Su 14:00-18:00; Jul-Aug 13:30-18:30", "13:30-18:30"),
        ("Jul-Aug: Mo-Su,PH 08:30-19:00;Sep-Jun: Mo-Su,PH 09:00-17:30", "08:30-19:00"),
        ("18:00-24:30", "18:00-00:30"),
        ("9AM-noon", "09:00-12:00"),
        ("W–M 10:00–22:00, Tu 10:00–17:00", "We-Mo 10:00-22:00; Tu 10:00-17:00"),
        ("M-Sa 8:30AM-5PM, Su 9AM-6PM", "Mo-Sa 08:30-17:00; Su 09:00-18:00"),
        ("Su–Th 12:00–06:00, F Sa 12:00–08:00", "Su-Th 12:00-06:00; Fr-Sa 12:00-08:00"),
        ("11:30–14:00, 17:30–23:00 daily", "11:30-14:00,17:30-23:00"),
        ("Mon-Fri 5PM-12AM, Sat-Sun 3PM-12AM", "Mo-Fr 17:00-24:00; Sa-Su 15:00-24:00"),
        ("Daily 07:00–03:00 next day", "07:00-03:00"),
        ("Daily 11:00–20:00 (last entrance 19:30)", "11:00-20:00"),
        ("9AM-4PM daily, closed on holidays", "09:00-16:00"),
        ("09:00-17:00 (Tu-Su)", "Tu-Su 09:00-17:00"),
        ("9AM-5PM, Sat-Sun", "Sa-Su 09:00-17:00"),
        ("24 hours daily", "24/7"),
    ] {
        assert_eq!(week(typed), week(plain), "{typed}");
    }
}

#[test]
fn seasons_and_the_holidays_of_the_places_country_close_it() {
    let facts = |hours, day| place_with("hours", hours).facts(date(day));
    assert!(facts("May-Sep 10:00-17:00", "2027-03-02").starts_with("closed on Tuesday 2 March"));
    // 6 December is a holiday in Finland.
    assert!(facts("Mo-Fr 09:00-17:00; PH off", "2027-12-06").starts_with("closed"));
    assert!(facts("Mo-Fr 09:00-17:00; PH off", "2027-12-07").starts_with("open 09:00-17:00"));
}

#[test]
fn hours_with_no_exact_value_are_never_taken_as_certain() {
    let (monday, tuesday) = (date("2027-07-12"), date("2027-07-13"));
    for typed in ["Tu-Sa 12:00+, 19:00+", "Mo off", "sunrise-sunset", "\"by appointment\""] {
        assert!(!place_with("hours", typed).has_certain_hours(tuesday), "{typed}");
    }
    let closed_mondays = place_with("hours", "Mo off");
    assert!(closed_mondays.facts(monday).starts_with("closed"));
    assert!(!closed_mondays.openings(tuesday).unwrap().is_empty());
    assert!(place_with("hours", "closed").facts(monday).starts_with("never open"));
}

#[test]
fn a_source_settles_what_a_catalogue_would_refuse_as_ambiguous() {
    assert!("9:00-5:00".parse::<Hours>().unwrap_err().0.contains("ambiguous"));
    assert!(Hours::from_list("9:00-12:00, 2:00-6:00").is_err());
    assert!(Catalogue::from_csv("name,price\nA,€12 with a museum pass", Currency::USD).is_err());
    assert_eq!(String::from(Hours::from_osm("9:00-5:00").unwrap()), "Mo-Su 09:00-05:00");
    assert_eq!(String::from(Hours::from_guidebook("5:30-10PM").unwrap()), "Mo-Su 17:30-22:00");
}

#[test]
fn prices_with_words_around_them_are_read() {
    for (typed, meant) in [
        ("1000¥", "1000 JPY"),
        ("1,000-2,000 baht", "2000 THB"),
        ("c. ¥1300", "1300 JPY"),
        ("2000¥ for lunch", "2000 JPY"),
        ("¥1000 with one drink", "1000 JPY"),
        ("From ¥11550", "at least 11550 JPY"),
        ("Mains 200-500 baht", "500 THB"),
        ("$35/day", "35 USD"),
        ("Adults $15, children $8", "15 USD"),
        ("No cover charge", "free"),
        ("Eintritt frei", "free"),
        ("400 baht/hr", "price unknown"),
        ("varies", "price unknown"),
    ] {
        let facts = place_with("price", typed).facts(None).replace(',', "");
        assert_eq!(facts, format!("hours unknown; {meant}"), "{typed}");
    }
}

#[test]
fn other_programs_headings_give_the_same_place() {
    let plain = catalogue(
        "name,tags,lat,lon,hours,price,stay\nTower,castle,48.5,2.25,Tu-Su 09:00-17:00,8 EUR,90",
    );
    for csv in [
        "WKT,Title,Category,Opening hours,Price (EUR),Time needed\nPOINT (2.25 48.5),Tower,Castle,Tu-Su 09:00-17:00,8,90",
        "attraction_name,attraction_type,latitude,longitude,opening_time,closing_time,closing_dates,ticket_price,min_visit_hours,max_visit_hours\n\
         Tower,Castle,48.5,2.25,09:00,17:00,Monday,€8,1.0,2.0",
    ] {
        assert_eq!(catalogue(csv).places(), plain.places(), "{csv}");
    }
}

#[test]
fn namesakes_in_different_spots_get_their_streets_or_numbers() {
    let chain = catalogue(
        "name,lat,lon,address\nBrew,1,1,High St\nBrew,1.1,1,\nBrew,1.2,1,\"High St, Town\"",
    );
    let names: Vec<&str> = chain.places().iter().map(|place| &*place.name).collect();
    assert_eq!(names, ["Brew (High St)", "Brew (1)", "Brew (2)"]);
}

#[test]
fn a_shortlist_has_something_for_everyone_and_nothing_that_is_shut() {
    let mut csv = "name,tags,hours\nShut Aviary,birds,closed\nAviary,birds,\nKiln,pottery,\nInn,lodging|birds,\n".to_owned();
    csv.extend(
        (0..200).map(|number| format!("Statue {number},statue,24/7\nDiner {number},meal,\n")),
    );
    let mut constraints = tourmeet_itinerary::Constraints::default();
    let places = std::sync::Arc::new(catalogue(&csv));
    constraints.places = Some(places.clone());
    let listed = constraints.shortlist(&["I love birds".into(), "Pottery, please".into()], 10);
    let names: Vec<&str> =
        listed.iter().map(|position| &*places.places()[*position].name).collect();
    assert_eq!((names.len(), &names[..2]), (10, &["Aviary", "Kiln"][..]));
    assert_eq!(names.iter().filter(|name| name.starts_with("Diner")).count(), 2);
}
