//! A command that was run under version 0.1 must find its meetings again, so their ids stay. These
//! are the ids that version 0.1 gave.

use tourmeet_runner::Example;

use crate::fixture::{meeting_ids, read, read_with};

/// As `init prompts` wrote them in version 0.1.
const RELEASED_TEMPLATES: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/release-0.1-prompts");

#[test]
fn bundled_scenarios_keep_their_ids() {
    for (example, id) in
        [(Example::Lisbon, "661007e8b75f8c0f"), (Example::FamilyTrip, "34990b5983a05749")]
    {
        assert_eq!(meeting_ids(&read("s.toml", example.text()).unwrap()), [id]);
    }
}

#[test]
fn an_unedited_folder_of_the_released_templates_keeps_its_ids() {
    let model = "settings.model=vllm/m";
    let folder = format!("settings.prompts={RELEASED_TEMPLATES}");
    for set in [&[model][..], &[model, &folder]] {
        let study = read_with("s.toml", Example::Lisbon.text(), set).unwrap();
        assert_eq!(meeting_ids(&study), ["1de6a6b0c3bc8570"]);
    }
}
