//! Meetings with no model.

use std::collections::BTreeSet;

use crate::workspace::Workspace;

#[tokio::test]
async fn the_demo_agrees_after_disagreeing_and_show_tells_the_same_story() {
    let workspace = Workspace::new();
    let demo = workspace.run("demo").exits(0);
    insta::assert_snapshot!(demo.out);
    assert_eq!(demo.err, "");
    let facts = "SELECT end_reason, (SELECT count(*) > 0 FROM votes WHERE vote = 'reject'),
                        (SELECT count(*) > 0 FROM actions WHERE action = 'ask'),
                        (SELECT group_concat(DISTINCT source) FROM votes),
                        (SELECT count(*) FROM model_calls) FROM meetings";
    assert_eq!(workspace.sql(facts).await, "consensus|1|1|rules|0");

    let id = workspace.sql("SELECT meeting_id FROM meetings").await;
    assert_eq!(workspace.run(&format!("show {}", &id[..3])).exits(0).out, demo.out);
    assert!(workspace.run("list").out.contains(&format!("{id}  ")));
    let again = workspace.run("demo").exits(0);
    assert_eq!(again.out, demo.out);
    assert!(again.err.contains("nothing was left to run"), "{}", again.err);
}

#[tokio::test]
async fn another_seed_repeat_or_profile_gives_another_meeting() {
    let workspace = Workspace::new();
    for flags in ["--repeat 2", "--seed 1", "--set participants.Bruno.profile.likes.art=1"] {
        workspace.run(&format!("demo {flags}")).exits(0);
    }
    let told = workspace.sql("SELECT group_concat(message) FROM actions GROUP BY meeting_id").await;
    assert_eq!(told.lines().collect::<BTreeSet<_>>().len(), 4);
}

#[tokio::test]
async fn concurrency_changes_no_log() {
    let logs = "SELECT meeting_id, seq, data FROM events ORDER BY 1, 2";
    let (serial, concurrent) = (Workspace::new(), Workspace::new());
    let flags = "demo --repeat 4 --set settings.vote_turn_rule=parallel --json";
    assert_eq!(serial.run(flags).exits(0).json().len(), 4);
    concurrent.run(&format!("{flags} --concurrency 4")).exits(0);
    assert_eq!(serial.sql(logs).await, concurrent.sql(logs).await);
}

#[tokio::test]
async fn under_every_rule_they_act_validly_and_never_accept_a_veto() {
    let workspace = Workspace::new();
    let turn_rules = ["round_robin", "random", "inviting", "facilitating", "random"];
    let voting_rules = ["majority", "unanimous", "single_decider", "most_pleasure", "least_misery"];
    for (turn_rule, voting_rule) in turn_rules.iter().zip(voting_rules) {
        let settings = format!(
            "--set settings.turn_rule={turn_rule} --set settings.vote_turn_rule={turn_rule}
             --set settings.voting_rule={voting_rule} --set settings.single_decider=bruno"
        );
        workspace.run(&format!("demo {settings} --set settings.volunteer_mode=yes")).exits(0);
    }
    assert_eq!(workspace.sql("SELECT count(*) FROM events WHERE kind = 'refused'").await, "0");
    let on_hills = "SELECT DISTINCT vote, score FROM votes JOIN stops USING (proposal_id)
                    WHERE voter = 'Bruno' AND name IN ('Alfama', 'São Jorge Castle') ORDER BY 1";
    assert_eq!(workspace.sql(on_hills).await, "reject|NULL\nscore|1");
    let agreed = "SELECT count(*) >= 3 FROM meetings WHERE end_reason = 'consensus'";
    assert_eq!(workspace.sql(agreed).await, "1");
}

#[tokio::test]
async fn nobody_goes_below_their_reservation() {
    let workspace = Workspace::new();
    let flags = "--set participants.2.profile.reservation=1 --set settings.max_turns=15 --json";
    assert_eq!(
        workspace.run(&format!("demo {flags}")).exits(0).json()[0]["end_reason"],
        "max_turns"
    );
    assert_eq!(
        workspace
            .sql(
                "SELECT DISTINCT action FROM actions WHERE speaker = 'Chloé' AND action <> 'answer'"
            )
            .await,
        "reject\npass"
    );
}

#[test]
fn the_starter_file_runs_as_it_is_and_is_never_overwritten() {
    let workspace = Workspace::new();
    workspace.run("init").exits(0);
    workspace.run("check tour.toml").exits(0);
    assert_eq!(workspace.run("run tour.toml --json").exits(0).json()[0]["end_reason"], "consensus");
    assert!(workspace.run("init tour").exits(2).err.contains("exists already"));
}

#[test]
fn a_night_out_is_planned_across_midnight_from_the_users_own_catalogue() {
    let places = "name;tags;hours;price;stay\nBar;drink;18:00-03:00;7,50 €;2h\nClub;dance;23:00-05:00;15 €;3h\n";
    let scenario = "places: night.csv\nconstraints: {start: 9 pm, end: '03:00', budget: 40}\nparticipants:
        - {name: A, profile: {likes: {dance: 1}}}\n        - {name: B, profile: {likes: {drinks: 1}}}";
    let workspace = Workspace::new().file("night.csv", places).file("night.yaml", scenario);
    let out = workspace.run("run night.yaml").exits(0).out;
    assert!(out.contains("23:30-02:30  Club") && out.contains("22.50 EUR per person"), "{out}");
}
