//! Catalogue files, opening hours and search.

use tourmeet_core::{Currency, parse_date};
use tourmeet_itinerary::{Catalogue, Hours};

fn bundled(name: &str) -> Catalogue {
    let csv = Catalogue::bundled_csv(name).expect("a bundled name");
    Catalogue::from_csv(csv, Currency::USD).expect("a valid catalogue")
}

#[test]
fn bundled_catalogues_are_complete_labelled_and_survive_storage() {
    for name in Catalogue::bundled_names() {
        let catalogue = bundled(name);
        assert!(catalogue.note.contains("model-written"), "{name}");
        assert!(catalogue.places().len() >= 30, "{name}");
        assert_eq!(catalogue.currencies().len(), 1, "{name}");
        for place in catalogue.places() {
            assert!(place.location.is_some() && place.hours.is_some(), "{}", place.name);
        }
        let stored = serde_json::to_string(&catalogue).unwrap();
        assert_eq!(serde_json::from_str::<Catalogue>(&stored).unwrap(), catalogue);
    }
}

#[test]
fn a_spreadsheet_export_reads_like_the_clean_file() {
    let clean = "name,tags,latitude,longitude,price\nTower,monument|history,38.69,-9.21,7.50 EUR\n";
    let saved = "Our places;;;\r\n;;;\r\nPrice;Lng;Lat; Name ;Tags;Notes\r\n;;;\r\n\
                 7,50 €;-9,21;38,69;Tower;Monument, History;nice\r\n\r\n";
    let read = |text| Catalogue::from_csv(text, Currency::USD).unwrap();
    assert_eq!(read(saved), read(clean));
    let typed = "Place\n \"name\", \"tags\", lat, lon, price\n\"Tower\", \"monument, history\" , 38.69, -9.21, \"7.50 EUR\"";
    assert_eq!(read(typed), read(clean));
    let quoted = read("name,description\nTower,\"Tall, \"\"old\"\",\nand grey\"\nWall,9\" thick\n");
    let descriptions = quoted.places().iter().map(|place| &*place.description);
    assert!(descriptions.eq(["Tall, \"old\",\nand grey", "9\" thick"]));
}

#[test]
fn a_file_that_would_lose_rows_or_is_too_wide_is_refused_at_its_line() {
    for (csv, line, said) in [
        ("Title\nname,description\nA,Fine\nB,\"Big\nC,Green\n".into(), 4, "not closed"),
        ("name,description\nB,\"Big\nC,\"Green, wide\"\n".into(), 2, "not closed"),
        (format!("name{}\nA", ",x".repeat(200)), 1, "over 200 columns"),
        (format!("name,\"two\nlines\"{}\nA", ",x".repeat(200)), 1, "over 200 columns"),
        (format!("name\nA{}", ",".repeat(2_000_000)), 1, "over 2000000 cells"),
    ] {
        let problem = Catalogue::from_csv(&csv, Currency::USD).unwrap_err().remove(0);
        assert!(problem.line == line && problem.message.contains(said), "{problem:?}");
    }
}

#[test]
fn a_comma_before_three_digits_is_ambiguous_only_between_semicolons() {
    let read = |text| Catalogue::from_csv(text, Currency::USD);
    let price = |text| read(text).unwrap().places()[0].price.unwrap().to_string();
    assert_eq!(price("name,price\nA,\"1,250\""), "1250 USD");
    assert_eq!(price("name;price\nA;1.250,50"), "1250.50 USD");
    assert!(read("name;price\nA;1,250").unwrap_err()[0].message.contains("write 1250 or 1,2500"));
}

#[test]
fn every_bad_cell_is_reported_with_its_line() {
    let csv =
        "# Mine\nname,hours,prise,lat,lon,stay\nA,9-5,,95,0,\n\na,,,1,,a while\nB,,,,,,x\n```\n";
    let problems = Catalogue::from_csv(csv, Currency::USD).unwrap_err();
    let lines = problems.iter().map(|p| format!("{} {}: {}", p.line, p.column, p.message));
    insta::assert_snapshot!(lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn opening_hours_as_people_write_them() {
    let on = |hours: &str, date| hours.parse::<Hours>().unwrap().describe(parse_date(date).ok());
    let (monday, saturday) = ("2027-04-12", "2027-04-17");
    assert_eq!(on("Tue–Sun 10am–6pm", monday), "closed on Mondays");
    assert_eq!(on("We-Mo 18:00-02:00", monday), "open 18:00-02:00");
    assert_eq!(on("daily 9-17; Sa off", saturday), "closed on Saturdays");
    assert_eq!(on("Fr,Sa 19:00-24:00,12:00-15:00", saturday), "open 12:00-15:00,19:00-24:00");
    assert_eq!(on("24/7", saturday), "always open");
    for (hours, open) in [
        ("18:00-2:00", "18:00-02:00"),
        ("10:00-02:00", "10:00-02:00"),
        ("9:00-5am", "09:00-05:00"),
        ("9:00-5:00 pm", "09:00-17:00"),
    ] {
        assert_eq!(on(hours, monday), format!("open {open}"));
    }
    for hours in ["9-5", "9:00-5:00", "Mo-Fr 10am-6.30"] {
        assert!(hours.parse::<Hours>().unwrap_err().0.contains("add am or pm"), "{hours}");
    }
}

#[test]
fn search_ranks_by_names_and_tags_whatever_the_accents() {
    let lisbon = bundled("lisbon");
    assert_eq!(lisbon.matching("opening hours of the tile museum")[0].name, "National Tile Museum");
    assert_eq!(lisbon.matching("OCEANARIO")[0].name, "Oceanário de Lisboa");
    assert!(lisbon.matching("viewpoints").iter().any(|place| place.tags[0] == "viewpoint"));
    assert!(lisbon.matching("the skiing").is_empty());
}

#[test]
fn files_joined_end_to_end_give_no_place_called_name() {
    let read = |text| Catalogue::from_csv(text, Currency::USD).unwrap();
    let clean = read("name,tags,price\nTower,place,7\nWall,,free\nGate,,3");
    let joined = "name,tags,price\nTower,place,7\nName,Tags,Price\nWall,,free\n\
                  # Another list, from a friend\nCost,Place\n3,Gate";
    assert_eq!(read(joined), clean);
    assert_eq!(read("name\nTower\nname\nWall"), read("name\nTower\nWall"));
}

#[test]
fn a_stay_of_zero_is_the_shortest_visit_and_not_an_hour() {
    let catalogue = Catalogue::from_csv("name,stay\nStatue,0 min\nPark,", Currency::USD).unwrap();
    let stays: Vec<u32> = catalogue.places().iter().map(|place| place.usual_stay().0).collect();
    assert_eq!(stays, [1, 60]);
    assert!(catalogue.notices[0].contains("stay of 0 on line 2"), "{:?}", catalogue.notices);
}

#[test]
fn too_many_aliases_or_tags_are_refused_at_the_row_that_passes_the_limit() {
    for column in ["aliases", "tags"] {
        let row = |place| {
            let aliases: Vec<String> = (0..600).map(|alias| format!("{place}x{alias}")).collect();
            format!("Place {place},{}\n", aliases.join("|"))
        };
        let csv = format!("name,{column}\n{}", (0..400).map(row).collect::<String>());
        let problem = Catalogue::from_csv(&csv, Currency::USD).unwrap_err().remove(0);
        assert_eq!(problem.line, 335);
        assert_eq!(problem.message, "has over 200000 aliases and tags; keep fewer");
    }
}
