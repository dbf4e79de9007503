//! Trips of several days, with each kind of seat that the runner plays itself.

use serde_json::{Value, json};
use tourmeet_runner::{Body, Example, Itinerary, LoadOptions, Proposal, Record, Stop, Time};
use tourmeet_testing::mock::{Server, act, say};
use tourmeet_testing::wire::{instruction_of, schema_of};

use crate::support::{Fixture, played_by, set};

const WEEKEND: &str = r#"
places = "rome"
settings = { voting_rule = "unanimous", enable_post_eval = false }
participants = [
    { name = "Ana", profile.likes.art = 0.8 },
    { name = "Ben", profile.likes.ancient = 0.8, limits = { needs = ["vegetarian"], price_class = "child" } },
]

[constraints]
travel_date = "2027-04-16"
days = 2
end = "16:00"
base = "any"
meals.lunch = "12:00-14:00"
subgroups = true
"#;

async fn hold_demo(fixture: &Fixture, options: &LoadOptions) -> Record {
    fixture.run(&fixture.example(Example::Trip, options).plan(None, None), 1).await.remove(0)
}

fn final_plan(record: &Record) -> &Itinerary {
    record.final_plan().and_then(|tabled| tabled.proposal.as_tour()).expect("an adopted plan")
}

fn outline(plan: &Itinerary) -> String {
    let stops = plan.stops.iter().map(|stop| format!("{} {}", stop.trip_day(), stop.name));
    plan.base.iter().cloned().chain(stops).collect::<Vec<_>>().join(", ")
}

fn stop(day: u32, place: &str, cost: u32) -> Value {
    json!({"day": day, "place": place, "who": [], "stay_duration": 60, "cost": cost, "travel_time_from_previous": 25})
}

#[tokio::test]
async fn the_demo_ends_in_consensus_and_the_tables_say_who_pays_what() {
    let fixture = Fixture::new();
    let record = hold_demo(&fixture, &set("")).await;
    assert_eq!(record.row.outcome(), "consensus");
    assert!(record.replay().unwrap().difference.is_none());
    let is_alone = |stop: &Stop| stop.who == ["Theo"];
    assert!(
        !record
            .proposals()
            .flat_map(|tabled| &tabled.proposal.as_tour().unwrap().stops)
            .any(is_alone)
    );
    let at_dinner = "SELECT base, trip_day, day, start_time, p.name, p.cost - transport_cost
        FROM meetings JOIN proposals USING (meeting_id) JOIN stops s USING (meeting_id, proposal_id)
        JOIN stop_people p USING (meeting_id, proposal_id, position)
        WHERE proposal_id = final_proposal_id AND s.name = 'Da Enzo al 29' AND trip_day = 2";
    insta::assert_snapshot!(fixture.sql(at_dinner).await, @r"
    Hotel Grifo|2|0|19:30|Dan|32.0
    Hotel Grifo|2|0|19:30|Ilse|32.0
    Hotel Grifo|2|0|19:30|Nadia|32.0
    Hotel Grifo|2|0|19:30|Theo|18.0
    ");
    let too_early =
        "SELECT count(*) FROM stops s JOIN stop_people p USING (meeting_id, proposal_id, position)
        WHERE p.name = 'Dan' AND trip_day = 1 AND start_time < '13:00'";
    assert_eq!(fixture.sql(too_early).await, "0");
}

#[tokio::test]
async fn a_long_day_out_has_lunch_and_dinner_and_is_outdoors_only_by_daylight() {
    let day = r#"
        places = "rome"
        constraints = { travel_date = "2027-01-15", start = "09:00", end = "22:00" }
        participants = [
            { name = "Ana", profile = { likes = { park = 1, outdoor = 1, meal = -0.5 }, economy = 1 } },
            { name = "Ben", profile = { likes.nature = 1, strategy = "conceder" } },
        ]"#;
    let record = Fixture::new().hold(day, &set("")).await;
    let constraints = &record.scenario.constraints;
    for plan in record.proposals().filter_map(|tabled| tabled.proposal.as_tour()) {
        let meals: Vec<String> =
            plan.stops.iter().filter_map(|stop| Some(constraints.meal_at(stop)?.name)).collect();
        assert_eq!(meals, ["lunch", "dinner"]);
        let is_outdoors = |stop: &&Stop| {
            ["park", "outdoor"].iter().any(|tag| constraints.place_of(stop).unwrap().has_tag(tag))
        };
        let latest = plan.stops.iter().filter(is_outdoors).map(Stop::end_time).max();
        assert!(latest.is_some_and(|end| end <= Time::at(17, 0)), "{latest:?}");
    }
}

#[tokio::test]
async fn clashing_people_split_and_gain_by_it_and_aligned_ones_stay_together() {
    let hold = async |likes: &str, subgroups: bool| {
        let pair = format!(
            "places = 'rome'\nconstraints = {{ travel_date = '2027-04-16', days = 2, subgroups = {subgroups} }}
             participants = [{{ name = 'Ana', profile.likes = {{ art = 0.8, nature = -0.6, family = -0.4 }} }},
                             {{ name = 'Ben', profile.likes = {likes} }}]"
        );
        let record = Fixture::new().hold(&pair, &set("")).await;
        let is_split = final_plan(&record).stops.iter().any(|stop| !stop.who.is_empty());
        (is_split, record.analysis().unwrap().measures.group.unwrap().welfare.unwrap())
    };
    let clashing = "{ art = -0.6, nature = 0.8, family = 0.4 }";
    let (together, apart) = (hold(clashing, false).await, hold(clashing, true).await);
    assert!(!together.0 && apart.0 && apart.1 > 1.1 * together.1, "{together:?} {apart:?}");
    assert!(!hold("{ art = 0.7, nature = -0.4, museum = 0.1 }", true).await.0);
}

#[tokio::test]
async fn someone_who_gives_up_a_must_see_says_so_and_says_for_what() {
    let morning = r#"
        places = "rome"
        constraints = { travel_date = "2027-04-16", start = "09:00", end = "12:30" }
        participants = [
            { name = "Ana", profile = { must_see = ["Vatican Museums"], likes.ancient = 0.6 } },
            { name = "Ben", profile = { must_see = ["Colosseum"], vetoes = ["art"] } },
        ]"#;
    let transcript = Fixture::new().hold(morning, &set("")).await.markdown().concat();
    assert!(
        transcript.contains(
            "I give up Vatican Museums, which I came to see. In return, it has San Clemente"
        ),
        "{transcript}"
    );
}

#[tokio::test]
async fn a_model_writes_a_trip_and_another_replaces_one_day_of_it() {
    let whole = [
        stop(1, "Pantheon", 5),
        stop(1, "Trapizzino", 10),
        stop(2, "MAXXI", 15),
        stop(2, "Trapizzino", 10),
    ];
    let day_two = |lunch, cost| {
        say(json!({"replace_days": [2], "stops": [stop(2, "Colosseum", 18), stop(2, lunch, cost)]}))
    };
    let mut whole = json!({"base": "The Beehive", "stops": whole});
    whole["stops"][2]["not_before"] = "11:00".into();
    let server = Server::scripted([
        act("propose"),
        say(whole),
        act("accept"),
        act("propose"),
        day_two("Felice a Testaccio", 40),
        day_two("Testaccio Market", 11),
    ])
    .await;
    let record = Fixture::with_server(&server).hold(WEEKEND, &played_by("vllm/m", "")).await;
    insta::assert_snapshot!(outline(final_plan(&record)), @"The Beehive, 1 Pantheon, 1 Trapizzino, 2 Colosseum, 2 Testaccio Market");
    let retry = &server.bodies().await[5];
    let instruction = instruction_of(retry);
    let after_places = &instruction[instruction.find("The current plan").unwrap()..];
    let keys: Vec<&String> = schema_of(retry)["properties"].as_object().unwrap().keys().collect();
    insta::assert_snapshot!(format!("{after_places}\n{keys:?}"));
}

#[tokio::test]
async fn the_planner_gives_named_places_their_days_and_adds_the_meals_and_the_base() {
    let server = Server::scripted([
        act("propose"),
        say(json!({"places": ["Colosseum", "Vatican Museums", "Hotel Grifo", "Roman Forum", "Pantheon"]})),
        say(json!({"decision": "propose", "add": [], "drop": []})),
    ])
    .await;
    let options = played_by("vllm/m", "settings.arrivals=planned");
    let record = Fixture::with_server(&server).hold(WEEKEND, &options).await;
    insta::assert_snapshot!(outline(final_plan(&record)), @"Hotel Grifo, 1 Vatican Museums, 1 Forno Roscioli, 2 Colosseum, 2 Pantheon, 2 Da Baffetto, 2 Roman Forum");
    assert!(!instruction_of(&server.bodies().await[2]).contains("could not fit"));
}

#[tokio::test]
async fn a_hybrid_seat_whose_model_writes_no_valid_trip_proposes_its_profiles() {
    let server = Server::scripted([]).await;
    let options = played_by("vllm/m", "settings.agent=hybrid");
    let record = Fixture::with_server(&server).hold(WEEKEND, &options).await;
    assert_eq!(final_plan(&record).violations(&record.scenario.constraints), []);
    assert!(record.events.iter().any(|event| matches!(event.body, Body::Overridden { .. })));
}

#[tokio::test]
async fn the_mediator_builds_a_valid_trip_from_what_was_proposed() {
    let stubborn = "settings.deadlock_detection=true settings.max_turns=60 \
        participants.Ana.profile.concession=0 participants.Ben.profile.concession=0 \
        participants.Ana.profile.threshold=1 participants.Ben.profile.threshold=1 constraints.subgroups=false";
    let record = Fixture::new().hold(WEEKEND, &set(stubborn)).await;
    let compromise =
        record.proposals().find(|tabled| tabled.proposer == tourmeet_runner::SeatId::MEDIATOR);
    assert_eq!(
        compromise.expect("a compromise").proposal.violations(&record.scenario.matter()),
        []
    );
}

#[tokio::test]
async fn breakfast_at_the_base_is_free_and_a_late_flight_leaves_its_day_empty() {
    let places = "name,tags,price,hours\nInn,lodging|meal,50,07:00-10:00\nZoo,zoo,9,09:00-18:00";
    let person = |name| json!({"name": name, "profile": {"must_see": "Zoo"}, "limits": {"arrives": "day 1 23:00"}});
    let trip = json!({
        "places": places,
        "constraints": {
            "travel_date": "2027-04-16", "days": 2, "start": "09:00", "end": "18:00",
            "budget": 59, "base": "Inn", "meals": {"breakfast": "09:00"},
        },
        "participants": [person("Ana"), person("Ben")],
    });
    let fixture = Fixture::new();
    let study = fixture.load("trip.json", &trip.to_string(), &set("")).unwrap();
    let record = fixture.run(&study.plan(None, None), 1).await.remove(0);
    let plan = final_plan(&record);
    assert_eq!(outline(plan), "Inn, 2 Inn, 2 Zoo");
    assert_eq!(plan.total_cost(&record.scenario.constraints).to_string(), "59 USD");
}
