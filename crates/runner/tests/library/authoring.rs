//! Scenarios, personas and profiles that a model writes.

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_runner::{Author, Order, write_generated};
use tourmeet_testing::mock::{Server, say};
use tourmeet_testing::wire::instruction_of;

use crate::fixture::{Fixture, played_by};

fn person(name: &str, goal: &str) -> Value {
    json!({"name": name, "background": "A nurse.", "personality": "Calm.", "preferences": "Parks.", "personal_goals": goal, "speaking_style": "Brief."})
}

fn author(fixture: &Fixture) -> Author<'_> {
    Author::new("mock-vllm/m", 0, None, &fixture.config, Arc::default()).expect("a known model")
}

#[tokio::test]
async fn a_models_scenario_is_refused_if_invalid_or_written_already() {
    let group = |names: [&str; 2], goal| {
        say(
            json!({"title": goal, "global_goals": "A day in Rome.", "participants": names.map(|name| person(name, goal))}),
        )
    };
    let script = [
        group(["Ana", "Ana"], "Ruins"),
        group(["Ana", "Ben"], "Ruins"),
        group(["Cy", "Di"], "Ruins"),
        group(["Cy", "Di"], "Food"),
    ];
    let fixture = Fixture::with(Server::scripted(script).await).await;
    let mut author = author(&fixture);
    let mut order = Order::default();
    order.people = 2;
    let mut written = Vec::new();
    for _ in 0..2 {
        written.push(author.scenario(&order, "Retirees.", &written).await.unwrap());
    }
    let prompts: Vec<String> = fixture.server.bodies().await.iter().map(instruction_of).collect();
    assert_eq!(prompts.len(), 4);
    insta::assert_snapshot!(format!("{}\n\n{}", prompts[1], prompts[3]));
    assert!(
        written.iter().all(|scenario| scenario["written_by"] == "model-written by mock-vllm/m")
    );
    write_generated(&fixture.path("written.json"), &json!({"meetings": written})).unwrap();
    assert_eq!(fixture.study("written.json", &played_by("mock-vllm/m", "")).scenarios().len(), 2);
}

#[tokio::test]
async fn a_model_drafts_a_persona_and_profiles_that_the_rules_can_play() {
    let profile = say(
        json!({"economy": 8, "comfort": 2, "risk_aversion": 1, "loves": ["pet: dog"], "likes": [], "dislikes": [], "vetoes": ["pet: rat"]}),
    );
    let server = Server::scripted([say(person("Ana", "Rest")), profile.clone(), profile]).await;
    let file =
        "issues.pet = ['rat', 'cat', 'dog']\nparticipants = [{ name = 'Ana' }, { name = 'Ben' }]";
    let fixture = Fixture::with(server).await;
    fixture.write("pet.toml", file);
    let mut author = author(&fixture);
    let persona = json!({"participants": [author.persona("Tired.").await.unwrap()]});
    write_generated(&fixture.path("persona.toml"), &persona).unwrap();
    insta::assert_snapshot!(fixture.read("persona.toml").replace("mock-vllm", "vllm"));

    let mut keys = author.open(&fixture.path("pet.toml")).unwrap();
    while author.profile(&mut keys, &fixture.path("")).await.unwrap() {}
    write_generated(&fixture.path("profiled.toml"), &keys).unwrap();
    let record = fixture.hold("profiled.toml", &played_by("rules", "")).await;
    let outcome = record.final_plan().unwrap().proposal.as_outcome().unwrap();
    let pets = &record.scenario.decision.as_ref().unwrap().issues[0].options;
    assert_eq!(pets[usize::from(outcome.choices[0])].name, "dog");
}
