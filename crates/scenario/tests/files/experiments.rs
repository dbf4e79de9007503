//! Experiment files that are refused.

use tourmeet_testing::mock::PAIR;

use crate::{Folder, offline, read_with};

#[test]
fn a_bad_experiment_names_its_faults_and_those_of_its_scenarios() {
    let file = "scenarios = 'pair.toml'\nrepeats = 2\n[factors]\nturn_rule = ['round_robin', 'invite']\nmax_turns = [5, 5]";
    let folder =
        Folder::new().file("pair.toml", PAIR.replace("09:00", "soon")).file("bad.toml", file);
    insta::assert_snapshot!(folder.describe(&folder.load("bad.toml", &offline(&[])).unwrap_err()));
}

#[test]
fn no_condition_is_labelled_with_a_value_that_its_meetings_lack() {
    let file = "scenarios.generate = 1
factors = { voting_rule = ['least_misery'], temperature = [0.2, 0.8] }";
    for (set, fault) in [
        ("settings.Voting-Rule=unanimous", "would replace the factor `voting_rule`"),
        ("participants.*.temperature=0.5", "would replace the factor `temperature`"),
        ("factors.voting_rule=[majority,Majority]", "is listed twice"),
    ] {
        let said = read_with("e.toml", file, &[set]).unwrap_err().to_string();
        assert!(said.contains(fault), "{said}");
    }
    read_with("e.toml", file, &["participants.0.temperature=1"]).unwrap();
}
