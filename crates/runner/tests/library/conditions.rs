//! Conditions share what they have in common, which must change none of their meetings.

use tourmeet_runner::Example;

use crate::fixture::{meeting_ids, read, read_with};

/// An experiment over one bundled scenario, and the folder that holds that scenario.
fn experiment(example: Example, keys: &str) -> (String, tempfile::TempDir) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("scenario.toml");
    std::fs::write(&path, example.text()).expect("room for it");
    (format!("scenarios = '{}'\n{keys}", path.display()), folder)
}

#[test]
fn each_condition_is_the_meeting_that_its_value_gives_alone() {
    for (example, key, values) in [
        (Example::Lisbon, "constraints.budget", ["60 EUR", "70 EUR"]),
        (Example::Lisbon, "participants.1.profile.economy", ["0.1", "0.9"]),
        (Example::FamilyTrip, "constraints.max_days", ["20", "30"]),
        (Example::FamilyTrip, "issues.0.options.0.comfort", ["1", "2"]),
    ] {
        let (text, _folder) = experiment(example, &format!("factors.'{key}' = {values:?}"));
        let alone = values.map(|value| {
            meeting_ids(&read_with("s.toml", example.text(), &[&format!("{key}={value}")]).unwrap())
        });
        assert_ne!(alone[0], alone[1]);
        assert_eq!(meeting_ids(&read("e.toml", &text).unwrap()), alone.concat(), "{key}");
    }
}

#[test]
fn a_fault_in_a_later_condition_alone_is_found() {
    for (keys, fault) in [
        ("factors.places = ['lisbon', 'new_york']", "is not in the catalogue"),
        (
            "constraints.start = '02:00'\nfactors.'constraints.end' = ['18:00', '02:10']",
            "no place is open",
        ),
    ] {
        let (text, _folder) = experiment(Example::Lisbon, keys);
        let said = read("e.toml", &text).unwrap_err().to_string();
        assert!(said.contains(fault), "{said}");
    }
}

#[test]
fn the_size_of_a_study_is_that_of_its_plan() {
    let factors = "repeat = 2\nrotate_seats = true\nfactors.max_turns = [10, 20]\n\
                   factors.enable_post_eval = [true, false]";
    for example in [Example::Lisbon, Example::Car] {
        let (text, _folder) = experiment(example, factors);
        let study = read("e.toml", &text).unwrap();
        let (size, plan) = (study.size().unwrap(), study.plan(None, None));
        let people = study.scenarios()[0].participants.len() as u64;
        // Ratings are no part of a meeting, so the four conditions share two sets of meetings.
        assert_eq!((size.meetings, plan.count()), (2 * 2 * people, 2 * 2 * people));
        assert_eq!(size.conditions, plan.experiment().unwrap().1);
    }
}
