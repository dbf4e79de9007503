//! `import ratings`.

use serde_json::json;
use tourmeet_imports::{Imported, ratings};

use crate::{describe, folder};

const RATINGS: &str = "group,person,option,rating
A,Ana,Coast,5\nA,Ana,Hills,2.5\nA,Ana,City,1.5
A,Ben,Coast,1\nA,Ben,Hills,4\nA,Ben,City,
B,1,Coast,3\nB,1,Hills,5\nB,2,Coast,4\nB,2,Hills,2
";
const CHOICES: &str = "group,choice\nA,hills\nB,none\n";

fn import(survey: &str, choices: &str) -> Result<Imported, String> {
    let folder = folder(&[("ratings.csv", survey), ("choices.csv", choices)]);
    let choices = folder.path().join("choices.csv");
    ratings(&folder.path().join("ratings.csv"), Some(&choices), None)
        .map_err(|problem| describe(&problem, &folder))
}

#[test]
fn each_group_is_a_decision_and_a_missing_rating_is_not_the_lowest() {
    let Imported { scenarios, notes } = import(RATINGS, CHOICES).unwrap();
    let bens = json!({"Coast": 0.0, "Hills": 0.75, "City": 0.375});
    assert_eq!(scenarios[0]["participants"][1]["profile"]["values"]["option"], bens);
    assert_eq!(scenarios[0]["observed"], json!({"choices": {"option": "Hills"}}));
    assert_eq!(scenarios[1]["observed"], json!({"agreed": false}));
    insta::assert_snapshot!(notes.join("\n"));
}

#[test]
fn a_survey_as_people_save_it_gives_the_same_scenarios() {
    let clean = import(RATINGS, CHOICES).unwrap().scenarios;
    for saved in [
        format!("\u{feff}{}", RATINGS.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        format!("Holiday survey\n\n{RATINGS}\nTotal,,,28\n"),
        format!("{RATINGS}A,Average,Coast,3\nB,1,Total,8\n"),
        RATINGS.replace("group,person,option,rating", "Group ID,User,Item,Rating (1-5)"),
        RATINGS.replace("City,\n", "City,NA\n").replace("A,Ben,Hills", "a, ben ,HILLS"),
    ] {
        assert_eq!(import(&saved, CHOICES).unwrap().scenarios, clean, "{saved}");
    }
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    let faults = [
        (RATINGS.replace("rating", "stars"), CHOICES),
        (RATINGS.replace("2.5", "2,5"), CHOICES),
        (RATINGS.replace("2.5", "good"), CHOICES),
        (RATINGS.replace("A,Ben,Hills", "A,,Hills"), CHOICES),
        (format!("{RATINGS}A,Ana,Coast,4"), CHOICES),
        (RATINGS.into(), "group,choice\nC,Coast"),
        (RATINGS.into(), "group,choice\nA,Cost"),
    ];
    let told = faults.map(|(survey, choices)| import(&survey, choices).unwrap_err());
    insta::assert_snapshot!(told.join("\n"));
}
