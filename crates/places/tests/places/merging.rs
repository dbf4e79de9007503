//! Joining sources, and keeping some of their places.

use tourmeet_itinerary::Catalogue;
use tourmeet_places::{ImportOptions, Point};

use crate::{import, import_with, names, strictly};

#[test]
fn a_guidebooks_price_meets_a_maps_hours_but_not_a_namesakes() {
    let guide =
        "==See==\n{{see|name=Clay Hall|lat=60.1|long=24.9|price=12}}\n{{see|name=Tower|price=€3}}";
    let map = "name,name:en,tourism,amenity,opening_hours,@lat,@lon\n\
               Savisali,Clay Hall,museum,,Tu-Su 10:00-18:00,60.101,24.9\n\
               Clay Hall,,,cafe,24/7,60.1,24.9\nTower,,viewpoint,,,60.2,24.9";
    let imported = import_with(
        ImportOptions::default(),
        &[("a.wiki", guide.as_bytes()), ("b.csv", map.as_bytes())],
    )
    .unwrap();
    assert_eq!(names(&imported), ["Clay Hall (1)", "Tower", "Clay Hall (2)"]);
    let catalogue = strictly(&imported.csv);
    assert!(catalogue.find("Savisali").unwrap().facts(None).contains("Tu-Su 10:00-18:00; 12 EUR"));
    assert_eq!((imported.summary.merged, imported.summary.with_location), (2, 3));
    assert!(catalogue.note.contains("CC BY-SA") && catalogue.note.contains("ODbL"));
}

#[test]
fn a_bare_price_is_in_the_chosen_currency_or_the_countrys_or_stays_bare() {
    let price = |csv: &str, currency: &str| {
        let options = ImportOptions { currency: currency.parse().ok(), ..ImportOptions::default() };
        let imported = import_with(options, &[("a.csv", csv.as_bytes())]).unwrap();
        imported.csv.lines().last().unwrap().split(',').nth(6).unwrap().to_owned()
    };
    assert_eq!(price("name,lat,lon,price\nA,39.9,116.4,40", ""), "40 CNY");
    assert_eq!(price("name,lat,lon,price\nA,39.9,116.4,¥40", ""), "40 CNY");
    assert_eq!(price("name,lat,lon,price\nA,39.9,116.4,40", "EUR"), "40 EUR");
    assert_eq!(price("name,price\nA,40", ""), "40");
    let apart = [("a.csv", &b"name,price\nA,40"[..]), ("b.csv", b"name,lat,lon\nA,39.9,116.4")];
    assert!(import_with(ImportOptions::default(), &apart).unwrap().csv.contains(",40 CNY,"));
}

#[test]
fn narrowing_keeps_the_near_places_and_some_of_each_purpose() {
    let rows = (0..20)
        .map(|n| format!("Diner {n},restaurant,50.0{n:02},10\nHall {n},museum,50.0{n:02},10\n"));
    let csv = format!("name,type,lat,lon\n{}", rows.collect::<String>());
    let kept = |within_km, most| {
        let options = ImportOptions {
            near: Point::new(50.019, 10.0),
            within_km,
            most,
            ..ImportOptions::default()
        };
        names(&import_with(options, &[("a.csv", csv.as_bytes())]).unwrap())
    };
    assert_eq!(kept(Some(0.15), None), ["Diner 18", "Hall 18", "Diner 19", "Hall 19"]);
    assert_eq!(kept(None, Some(3)), ["Hall 18", "Diner 19", "Hall 19"]);
}

#[test]
fn past_the_limit_it_says_how_many_are_left_out() {
    let rows: String =
        (0..Catalogue::MOST_PLACES + 7).map(|number| format!("Place {number}\n")).collect();
    let imported = import("a.csv", &format!("name\n{rows}"));
    assert_eq!(imported.summary.places, Catalogue::MOST_PLACES);
    assert!(imported.notices[0].contains("7 are left out"), "{:?}", imported.notices);
}

#[test]
fn importing_a_catalogue_changes_no_place() {
    for name in Catalogue::bundled_names() {
        let csv = Catalogue::bundled_csv(name).unwrap();
        let facts = |csv: &str| -> Vec<_> {
            let of = |place: &tourmeet_itinerary::Place| {
                (place.name.clone(), place.facts(None), place.location, place.fare)
            };
            strictly(csv).places().iter().map(of).collect()
        };
        assert_eq!(facts(&import("a.csv", csv).csv), facts(csv));
    }
}
