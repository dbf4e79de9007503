//! `run --human`.

use crate::served::friends;
use crate::workspace::Workspace;

const DINNER: &str = r#"
issues = { food = ["pizza", "sushi"], film = ["comedy", "horror"] }
constraints.forbidden = [["sushi", "horror"]]
participants = [{ name = "Ana" }, { name = "Ben", profile.likes.comedy = 1 }]
"#;

#[tokio::test]
async fn a_person_asks_has_a_plan_refused_mends_it_and_rates_the_result() {
    let workspace = Workspace::new().file("dinner.toml", DINNER);
    let typed = "dance\nask ben -- What would you like?\npropose sushi; horror\npropose sushi\nPropose sushi; comedy -- Shall we?\nten\n9 -- Good.\n";
    let ran = workspace.run_typing("run dinner.toml --human ana", typed).exits(0);
    let id = workspace.id().await;
    insta::assert_snapshot!(format!("{}\n{}", ran.out.replace(&id, "[id]"), ran.err));
    workspace.run(&format!("replay {id}")).exits(0);
}

#[tokio::test]
async fn the_end_of_the_input_invents_nothing_and_the_meeting_can_be_resumed() {
    let plan = "- {name: National Tile Museum, stay_duration: 45}";
    let workspace =
        Workspace::new().file("day.json", friends("rules").to_string()).file("plan.yaml", plan);
    let ran = workspace.run_typing("run day.json --human Ana", "search tiles\n").exits(130);
    assert!(ran.err.contains("`tourmeet resume ID` carries on"), "{}", ran.err);
    assert_eq!(
        workspace
            .sql("SELECT status, (SELECT group_concat(action) FROM actions) FROM meetings")
            .await,
        "running|search"
    );
    workspace
        .run_typing(&format!("resume {}", workspace.id().await), "propose plan.yaml\n")
        .exits(130);
    let stop = "SELECT name, start_time, stay_duration FROM stops JOIN proposals USING (proposal_id) WHERE number = 1";
    assert_eq!(workspace.sql(stop).await, "National Tile Museum|10:00|45");
}

#[tokio::test]
async fn a_time_that_is_typed_after_a_place_is_its_arrival() {
    let workspace = Workspace::new().file("day.json", friends("rules").to_string());
    let typed = "propose Estrela Garden; Time Out Market at 15:30\n";
    workspace.run_typing("run day.json --human Ana", typed).exits(130);
    let stops =
        "SELECT name, start_time, place NOTNULL FROM stops JOIN proposals USING (proposal_id)
                 WHERE number = 1 ORDER BY position";
    assert_eq!(workspace.sql(stops).await, "Estrela Garden|09:00|1\nTime Out Market|15:30|1");
}

#[test]
fn seats_that_a_terminal_cannot_play_are_refused_at_once() {
    let workspace = Workspace::new().file("remote.json", friends("remote").to_string());
    let errors = ["run remote.json", "demo --human Bruna", "demo --human Bruno --json"];
    insta::assert_snapshot!(errors.map(|command| workspace.run(command).exits(2).err).concat());
}

#[tokio::test]
async fn a_person_types_a_trip_and_then_replaces_one_of_its_days() {
    let weekend = r#"
        places = "rome"
        constraints = { travel_date = "2027-04-16", days = 2, base = "any", meals.lunch = "12:00-14:00", subgroups = true }
        settings.voting_rule = "unanimous"
        participants = [{ name = "Ana" }, { name = "Ben" }]"#;
    let typed = "propose replace day 2: Monti\n\
        propose base: The Beehive; day 1: Pantheon; Trapizzino; Day 2: Monti -- No lunch?\n\
        propose base: The Beehive; day 1: Pantheon; Trapizzino; Day 2: Monti; Trapizzino\naccept\n\
        propose replace day 2: Colosseum [Ana]; Bioparco [Ben]; Mercato Centrale\naccept\nsatisfied\nsatisfied\n8\n8\n";
    let workspace = Workspace::new().file("weekend.toml", weekend);
    let ran = workspace.run_typing("run weekend.toml --human Ana --human Ben", typed).exits(0);
    let plan = &ran.out[ran.out.find("The plan:").unwrap()..ran.out.rfind(" Proposal ").unwrap()];
    insta::assert_snapshot!(format!("{plan}{}", ran.err));
    for (name, start) in
        [("plan.html", "<!doctype html>"), ("plan.gpx", "<?xml"), ("plan.geojson", "{")]
    {
        workspace.run(&format!("export --output {name}")).exits(0);
        assert!(workspace.read(name).starts_with(start), "{name}");
    }
}
