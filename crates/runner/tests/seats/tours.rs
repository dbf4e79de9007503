//! Rule-based seats and the mediator on a tour.

use std::collections::BTreeSet;

use tourmeet_runner::Example;

use crate::support::{Fixture, set};

#[tokio::test]
async fn another_seed_repeat_or_profile_gives_another_meeting() {
    let fixture = Fixture::new();
    let demo = fixture.example(Example::Lisbon, &set(""));
    fixture.run(&demo.plan(None, Some(2)), 1).await;
    fixture.run(&demo.plan(Some(1), None), 1).await;
    fixture.hold_demo(&set("participants.Bruno.profile.likes.art=1")).await;
    let told = fixture.sql("SELECT group_concat(message) FROM actions GROUP BY meeting_id").await;
    assert_eq!(told.lines().collect::<BTreeSet<_>>().len(), 4);
}

#[tokio::test]
async fn concurrency_changes_no_log() {
    let logs = "SELECT meeting_id, seq, data FROM events ORDER BY 1, 2";
    let serial = Fixture::new();
    let concurrent = Fixture::new();
    let demo = serial.example(Example::Lisbon, &set("settings.vote_turn_rule=parallel"));
    assert_eq!(serial.run(&demo.plan(None, Some(4)), 1).await.len(), 4);
    concurrent.run(&demo.plan(None, Some(4)), 4).await;
    assert_eq!(serial.sql(logs).await, concurrent.sql(logs).await);
}

#[tokio::test]
async fn under_every_rule_they_act_validly_and_never_accept_a_veto() {
    let fixture = Fixture::new();
    let turn_rules = ["round_robin", "random", "inviting", "facilitating", "random"];
    let voting_rules = ["majority", "unanimous", "single_decider", "most_pleasure", "least_misery"];
    for (turn_rule, voting_rule) in turn_rules.iter().zip(voting_rules) {
        let settings = format!(
            "settings.turn_rule={turn_rule} settings.vote_turn_rule={turn_rule}
             settings.voting_rule={voting_rule} settings.single_decider=bruno"
        );
        fixture.hold_demo(&set(&format!("{settings} settings.volunteer_mode=yes"))).await;
    }
    assert_eq!(fixture.sql("SELECT count(*) FROM events WHERE kind = 'refused'").await, "0");
    let on_hills = "SELECT DISTINCT vote, score FROM votes JOIN stops USING (proposal_id)
                    WHERE voter = 'Bruno' AND name IN ('Alfama', 'São Jorge Castle', 'Senhora do Monte Viewpoint')
                    ORDER BY 1";
    assert_eq!(fixture.sql(on_hills).await, "reject|NULL\nscore|1");
    let agreed = "SELECT count(*) >= 3 FROM meetings WHERE end_reason = 'consensus'";
    assert_eq!(fixture.sql(agreed).await, "1");
}

#[tokio::test]
async fn nobody_goes_below_their_reservation() {
    let fixture = Fixture::new();
    let assignments = "participants.2.profile.reservation=1 settings.max_turns=15";
    fixture.hold_demo(&set(assignments)).await;
    assert_eq!(fixture.sql("SELECT end_reason FROM meetings").await, "max_turns");
    assert_eq!(
        fixture
            .sql(
                "SELECT DISTINCT action FROM actions WHERE speaker = 'Chloé' AND action <> 'answer'"
            )
            .await,
        "reject\npass"
    );
}

#[tokio::test]
async fn one_seat_that_never_moves_is_noticed_among_others_that_do() {
    let fixture = Fixture::new();
    let assignments = "settings.deadlock_detection.window=3 participants.0.profile.threshold=1 participants.0.profile.concession=0";
    fixture.hold_demo(&set(&format!("{assignments} settings.max_turns=100"))).await;
    let remedies = fixture.sql("SELECT remedy, turn <= 50 FROM deadlocks LIMIT 2").await;
    assert_eq!(remedies, "note|1\ncompromise|1");
    assert_eq!(
        fixture.sql("SELECT count(*) > 0 FROM proposals WHERE proposer = '(mediator)'").await,
        "1"
    );
}

#[tokio::test]
async fn a_night_out_is_planned_across_midnight_from_the_users_own_catalogue() {
    let places = "name;tags;hours;price;stay\nBar;drink;18:00-03:00;7,50 €;2h\nClub;dance;23:00-05:00;15 €;3h\n";
    let scenario = "places: night.csv\nconstraints: {start: 9 pm, end: '03:00', budget: 40}\nparticipants:
        - {name: A, profile: {likes: {dance: 1}}}\n        - {name: B, profile: {likes: {drinks: 1}}}";
    let fixture = Fixture::new();
    fixture.write("night.csv", places);
    let study = fixture.load("night.yaml", scenario, &set("")).unwrap();
    let record = fixture.run(&study.plan(None, None), 1).await.remove(0);
    let offer = &record.final_plan().unwrap().proposal;
    let club = offer.as_tour().unwrap().stops.iter().find(|stop| stop.name == "Club").unwrap();
    assert_eq!(format!("{}-{}", club.start_time, club.end_time()), "23:30-02:30");
    assert_eq!(offer.describe_total(&record.scenario.matter()).unwrap(), "at least 22.50 EUR");
}

#[tokio::test]
async fn the_best_welfare_is_the_same_under_every_seed() {
    let fixture = Fixture::new();
    let mut found = Vec::new();
    for seed in 0..5 {
        // Loading it afresh keeps the meetings from sharing one search.
        let demo = fixture.example(Example::Lisbon, &set(""));
        let record = fixture.run(&demo.plan(Some(seed), None), 1).await.remove(0);
        found.push(record.analysis().unwrap().measures.group.unwrap().best_welfare.unwrap());
    }
    assert_eq!(found, [found[0]; 5]);
}

#[tokio::test]
async fn every_proposal_keeps_to_a_matrix_of_journey_times() {
    let fixture = Fixture::new();
    fixture.write(
        "places.csv",
        "name,tags,lat,lon\nPier,view,50,10\nMill,art,50.001,10\nFarm,park,50.002,10",
    );
    fixture.write("times.csv", "bike,Pier,Mill,Farm\nPier,0,41,41\nMill,41,0,41\nFarm,41,41,0");
    let scenario = "places = 'places.csv'\ntravel_times = 'times.csv'\nparticipants = [
        { name = 'Ana', profile.likes.art = 1 }, { name = 'Ben', profile.likes.park = 1 }]";
    fixture.hold(scenario, &set("")).await;
    let journeys =
        "SELECT DISTINCT transport_mode, travel_time_from_previous FROM stops WHERE position > 1";
    assert_eq!(fixture.sql(journeys).await, "bike|41");
}
