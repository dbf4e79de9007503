//! Options from a spreadsheet, with `cares` and `require`.

use tourmeet_scenario::starter_for_options;

use crate::{Folder, offline, read, setup_ids};

const FLATS: &str = include_str!("../../../../fixtures/flats.csv");
const FAMILY: &str = include_str!("../../../../fixtures/flats.toml");

fn family_with(sheet: impl AsRef<[u8]>) -> Folder {
    Folder::new().file("flats.csv", sheet).file("flats.toml", FAMILY)
}

fn ids_with(sheet: &str) -> Vec<String> {
    setup_ids(&family_with(sheet).load("flats.toml", &offline(&[])).expect(sheet))
}

#[test]
fn a_sheet_as_people_save_it_is_the_same_decision_as_the_clean_one() {
    let units_in_headings = (FLATS.replace(" EUR", "").replace(" min", "").replace(" m²", ""))
        .replace("Rent,", "Rent (€),")
        .replace("Size,", "Size [m2],")
        .replace("_mum,commute_dad", "_mum (minutes),commute_dad (min)");
    for saved in [
        format!("Our flat hunt,,,\nLast changed in May\n\n{FLATS}"),
        format!("{FLATS}Total,10230 EUR,26,,,,,\n"),
        format!("{FLATS},,,,,,,\nAverage,1278.75,3.25,80.5,36,38,,\n\nPrices include heating.\n"),
        format!(
            "\u{feff}{}",
            FLATS.replace(',', ";").replace("66.5", "66,5").replace('\n', "\r\n")
        ),
        format!(
            "{FLATS}Total Rent,10230,,,,,,\nAVERAGE RENT,1279,,,,,,\nBest,980,4,,,,,\nMax,1650 EUR,4,,,,,\n"
        ),
        format!("Flats,in,Leeds,Budget:,1500,Rooms:,3\n{FLATS}Weight,0.5,0.3,0.2,,,,\n"),
        format!("{FLATS}\nPerson,Budget,Rooms\nMum,1300,3\n"),
        FLATS.replace("Oak Road", "In the north,,,,,,,\nOak Road"),
        FLATS.replace(',', "\t"),
        FLATS
            .replace("1250 EUR", "\"€1,250.00\"")
            .replace("980 EUR", "980")
            .replace("60 min", "1 h"),
        FLATS.replace("3,,40", "3,n/a,40").replace("yes", "Y").replace(",no,", ",N,"),
        units_in_headings,
    ] {
        assert_eq!(ids_with(&saved), ids_with(FLATS), "{saved}");
    }
    assert_ne!(ids_with(&FLATS.replace("3,,40", "3,0,40")), ids_with(FLATS));
}

#[test]
fn a_blank_is_never_zero_so_it_meets_no_requirement_and_is_no_bargain() {
    let folder = family_with(FLATS.replace("1250 EUR", ""));
    let file = folder.load("flats.toml", &offline(&[])).unwrap();
    assert_eq!(file.scenarios[0].solve().unwrap().solution.feasible, Some(4));
    let notices: Vec<&str> = file.notices.iter().map(|notice| &*notice.message).collect();
    insta::assert_snapshot!(notices.join("\n"));

    let thrifty = "participants.Dad.profile.cares={ rent = -1 }";
    let file = folder.load("flats.toml", &offline(&["constraints.require=", thrifty])).unwrap();
    let dad = &file.scenarios[0].solve().unwrap().people[1];
    let utility = |option| dad.utility(&tourmeet_decision::Outcome { choices: vec![option] });
    // The other seven rents run from 980 to 1,650, and add up to 8,980.
    assert!((utility(0) - (1650.0 - 8980.0 / 7.0) / 670.0).abs() < 1e-9 && utility(1) > 0.999);
}

#[test]
fn a_sheet_or_a_wish_that_cannot_be_read_names_the_cause() {
    let mut told = String::new();
    for (sheet, set) in [
        (FLATS.replace("980 EUR", "950-1000 EUR"), ""),
        (FLATS.replace("980 EUR", "980 USD"), ""),
        (FLATS.replace("66.5", "66,5"), ""),
        (FLATS.replace("Mill Lane", "oak road"), ""),
        (FLATS.replace("Mill Lane", ""), ""),
        (FLATS.replace("Size", "rent"), ""),
        (FLATS.lines().take(1).collect(), ""),
        (FLATS.into(), "participants.Mum.profile.cares.room_count=1"),
        (FLATS.into(), "participants.Mum.profile.cares.area=1"),
        (FLATS.into(), "participants.Mum.profile.require.area=Center"),
        (FLATS.into(), "constraints.require.rent=1500"),
        (FLATS.into(), "constraints.require.rent.at_most=1500 GBP"),
        (FLATS.into(), "issues.0.options=missing.xlsx"),
    ] {
        let folder = family_with(sheet);
        let set: Vec<&str> = Some(set).into_iter().filter(|set| !set.is_empty()).collect();
        let problems = folder.load("flats.toml", &offline(&set)).expect_err("a fault");
        told += folder.describe(&problems).lines().next().unwrap();
        told += "\n";
    }
    insta::assert_snapshot!(told);
}

#[test]
fn the_starting_file_for_a_sheet_is_valid_with_its_examples_in_force_too() {
    let folder = family_with(FLATS);
    let (text, _) = starter_for_options(&folder.path("flats.csv"), "flats.csv").unwrap();
    insta::assert_snapshot!(text);
    let in_force = text.replace("# require", "require").replace("# profile", "profile");
    let folder = folder.file("plain.toml", &text).file("strict.toml", in_force);
    let feasible = ["plain.toml", "strict.toml"].map(|name| {
        folder.load(name, &offline(&[])).unwrap().scenarios[0].solve().unwrap().solution.feasible
    });
    assert!(feasible[0] == Some(8) && feasible[1] < feasible[0], "{feasible:?}");
}

#[test]
fn at_the_end_of_a_weights_range_another_outcome_has_the_most_welfare() {
    let folder = family_with(FLATS);
    let best_with = |set: &[&str]| {
        let file = folder.load("flats.toml", &offline(set)).unwrap();
        file.scenarios[0].solve().unwrap().solution.max_welfare.clone().unwrap().outcome
    };
    let file = folder.load("flats.toml", &offline(&[])).unwrap();
    let mut ends = 0;
    for one in file.scenarios[0].sensitivities().unwrap() {
        for (end, outcome) in [&one.below, &one.above].into_iter().flatten() {
            let name = one.weight.trim_start_matches("cares.");
            let at = |value: f64| {
                best_with(&[&format!(
                    "participants.{}.profile.cares.{name}={value:.5}",
                    one.person
                )])
            };
            let step = 0.005 * (end - one.value).signum();
            if !name.contains(':') {
                assert_eq!(
                    (at(end - step), Some(at(end + step))),
                    (best_with(&[]), outcome.clone())
                );
                ends += 1;
            }
        }
    }
    assert!(ends > 2, "{ends}");
}

#[test]
fn solving_under_a_quota_counts_the_outcomes_that_would_pass() {
    let text = r#"
        issues = { site = ["a", "b", "c", "d"] }
        settings = { voting_rule = "quota", needed = 2, veto_holders = ["Ana"] }
        participants = [
            { name = "Ana", profile.vetoes = ["a"] },
            { name = "Ben", profile.vetoes = ["b", "c"] },
            { name = "Cy", profile.vetoes = ["c"] },
        ]"#;
    let scenario = &read("sites.toml", text).unwrap().scenarios[0];
    assert_eq!(scenario.passing_outcomes(), Some(2));
    assert_eq!(scenario.solve().unwrap().solution.feasible, Some(1));
}

#[test]
fn names_that_only_look_like_totals_stay_and_a_column_of_ranks_names_nothing() {
    let sheet =
        "Rank,Area,Address,Walk (min),Walk (km)\n3,North,Best Western,9,1\n1,South,Max,20,2\n";
    let folder = Folder::new().file("hotels.csv", sheet);
    let (text, notices) = starter_for_options(&folder.path("hotels.csv"), "hotels.csv").unwrap();
    assert!(notices.is_empty() && text.contains("2 options: Best Western and Max."), "{text}");
    assert!(
        text.contains("walk_min: from 9 min to 20 min") && text.contains("walk_km: from 1 km"),
        "{text}"
    );
}
