//! Which edits to a user's own prompt templates make new meetings.

use tourmeet_runner::prompt_templates;

use crate::fixture::{Fixture, played_by};

#[tokio::test]
async fn only_a_template_that_the_meeting_uses_makes_new_meetings() {
    let fixture = Fixture::new().await;
    std::fs::create_dir(fixture.path("prompts")).unwrap();
    for (name, text) in prompt_templates() {
        fixture.write(&format!("prompts/{name}"), text);
    }
    fixture
        .write("day.toml", format!("settings.prompts = 'prompts'\n{}", fixture.read("pair.toml")));
    let plan = || fixture.study("day.toml", &played_by("mock-vllm/m", "")).plan(None, Some(2));
    fixture.run(&plan()).await;
    for (template, meetings) in
        [("rate.j2", "2"), ("write_scenario.j2", "2"), ("decide.j2", "2"), ("act.j2", "4")]
    {
        let path = format!("prompts/{template}");
        fixture.write(&path, format!("{}\nBe brief.\n", fixture.read(&path)));
        fixture.run(&plan()).await;
        assert_eq!(fixture.sql("SELECT count(*) FROM meetings").await, meetings, "{template}");
    }
}
