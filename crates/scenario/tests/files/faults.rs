//! What is said of a bad file, and where the fault is said to be.

use tourmeet_config::Config;
use tourmeet_document::Problems;
use tourmeet_scenario::{Example, LoadOptions, ScenarioFile};

use crate::{Folder, config, offline, read_with};

const LISBON: &str = include_str!("../../../../fixtures/lisbon.toml");

/// Loads a file with the options that this command line stands for.
fn load_as(command: &str, folder: &Folder) -> Result<ScenarioFile, Problems> {
    let words: Vec<&str> = command.split(' ').collect();
    let values_of = |flag: &'static str| {
        words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].to_owned())
    };
    // A path in a flag is from the working directory, which the tests share.
    let catalogue = folder.path("own.csv").display().to_string();
    let mut options = LoadOptions::default();
    options.offline = words[0] == "check";
    options.model = values_of("--model").next();
    options.set = values_of("--set").map(|set| set.replace("own.csv", &catalogue)).collect();
    if words[0] == "demo" {
        ScenarioFile::example(Example::Lisbon, &options, &config())
    } else {
        folder.load(words[1], &options)
    }
}

#[test]
fn faults_in_flags_profiles_and_catalogues_name_their_source() {
    let folder = (Folder::new().file("lisbon.toml", LISBON))
        .file("own.csv", "name,price\nZoo,1.500 €\n")
        .file("syntax.json", "{\n  \"title\": “Day”\n")
        .file("syntax.yaml", "title: Day\n participants: []\n")
        .file("twice.json", r#"{"participants": [{"name": "A", "name": "B"}, "Cy"]}"#)
        .file("latin1.toml", b"\ntitle = \"Bel\xe9m\"")
        .file("empty.yaml", "");
    let commands = [
        "run lisbon.toml",
        "run lisbon.toml --model rules",
        "run lisbon.toml --model gpt-4o",
        "run lisbon.toml --model vllm/2/Qwen/Qwen3.5-9B",
        "check lisbon.toml --set turn_rule=random --set participants.7.role=x --set oops",
        "check lisbon.toml --set places=own.csv",
        "check lisbon.toml --set places=tokio",
        "check lisbon.toml --set places=tokyo",
        "demo --set participants.*.profile.vetoes=[hily] --set participants.0.profile.must_see=Alfamma",
        "demo --set constraints.start=02:00 --set constraints.end=02:10",
        "check syntax.json",
        "check syntax.yaml",
        "check twice.json",
        "check latin1.toml",
        "check empty.yaml",
        "check own.csv",
    ];
    let report = |command: &str| {
        format!("$ {command}\n{}", folder.describe(&load_as(command, &folder).unwrap_err()))
    };
    insta::assert_snapshot!(commands.map(report).join("\n"));
}

#[test]
fn a_catalogues_unknown_columns_are_named_if_it_lacks_hours_or_prices() {
    let notices = |header: &str| {
        let scenario = "places = 'p.csv'\nparticipants = [{ name = 'Ana' }, { name = 'Ben' }]";
        let folder =
            Folder::new().file("s.toml", scenario).file("p.csv", format!("{header}\nMuseum"));
        Problems(folder.load("s.toml", &offline(&[])).unwrap().notices).to_string()
    };
    assert!(notices("name,hours,Eintritt").contains("ignores \"Eintritt\""));
    assert!(!notices("name,Opening times,Entry fee,Visited").contains("ignores"));
    assert!(notices("name,hours,price,tgas").contains("did you mean `tags`?"));
}

#[test]
fn a_comma_that_may_mark_decimals_is_refused_in_rates_and_model_prices() {
    let with_rate = |rate: &str| {
        let rate = format!("constraints.exchange_rates.EUR={rate}");
        read_with("s.toml", Example::Lisbon.text(), &["constraints.budget=$60", &rate])
    };
    let folder =
        Folder::new().file("c.toml", "prices.'vllm/m' = { input = '0,075', output = '1,250' }");
    for refusal in [with_rate("1,085").err(), Config::load(Some(&folder.path("c.toml"))).err()] {
        let said = refusal.unwrap().to_string();
        assert!(said.contains("the comma may mark") && said.lines().count() == 1, "{said}");
    }
    with_rate("1,0850").unwrap();
}
