//! Notices of what a server will not do as the scenario asks.

use crate::read_with;

const PAIR: &str = "participants = [{ name = 'Ana' }, { name = 'Ben' }]";

#[test]
fn a_temperature_that_the_model_ignores_is_noticed_once() {
    let notices = |set: &[&str]| {
        let loaded = read_with("pair.toml", PAIR, set).unwrap();
        loaded.notices.iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    let ignoring = "settings.model=google/gemini-3.6-flash";
    let warm = "settings.temperature=0.9";
    assert_eq!(
        notices(&[ignoring, warm]),
        [
            "model: `temperature` has no effect on google/gemini-3.6-flash, since that model ignores it"
        ]
    );
    assert_eq!(notices(&[ignoring]), [""; 0]);
    assert_eq!(notices(&["settings.model=google/gemini-3.5-flash", warm]), [""; 0]);
}
