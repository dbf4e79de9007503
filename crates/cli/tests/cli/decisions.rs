//! Household decisions, with rule-based seats.

use crate::workspace::Workspace;

/// Two people who are best served by trading one issue for the other.
pub(crate) const DINNER: &str = r#"
issues = [{ name = "food", options = ["pizza", "sushi", "curry"] }, { name = "film", options = ["comedy", "horror"] }]
settings.enable_post_eval = false
[[participants]]
name = "Ana"
role = "facilitator"
profile = { weights = { food = 0.8, film = 0.2 }, values = { food = { pizza = 1, sushi = 0, curry = 0.5 }, film = { comedy = 1, horror = 0 } } }
[[participants]]
name = "Ben"
profile = { weights = { food = 0.3, film = 0.7 }, values = { food = { pizza = 0, sushi = 1, curry = 0.5 }, film = { comedy = 0, horror = 1 } } }
"#;

#[tokio::test]
async fn the_demo_decision_is_told_explained_and_measured() {
    let workspace = Workspace::new();
    let out = workspace.run("demo decision").exits(0).out;
    insta::assert_snapshot!(out);
    let id = workspace.id().await;
    assert_eq!(workspace.run(&format!("show {id}")).exits(0).out, out);
    let mut tables = Vec::new();
    for query in [
        "SELECT agreed, rounds, round(welfare, 3), round(least_utility, 3), round(gini, 3), most_conceded, round(welfare_ratio, 3), pareto_optimal, exact FROM measures",
        "SELECT name, round(opening_utility, 2), round(utility, 2), round(conceded, 2), reservation FROM participants",
        "SELECT issue, option FROM choices JOIN meetings ON proposal_id = final_proposal_id",
        "SELECT name, round(utility, 2), vetoed FROM utilities JOIN proposals USING (proposal_id) WHERE number = 1",
        "SELECT turn, speaker, given, accepts FROM commitments LIMIT 1",
    ] {
        tables.push(format!("{query}\n{}\n", workspace.sql(query).await));
    }
    insta::assert_snapshot!(tables.join("\n"));
    workspace.run(&format!("replay {id}")).exits(0);
}

#[tokio::test]
async fn every_example_agrees_and_forks_into_the_same_scenario() {
    let workspace = Workspace::new();
    for kind in ["decision", "car", "flat"] {
        workspace.run(&format!("init {kind}")).exits(0);
        let result = workspace.run(&format!("run {kind}.toml --json")).exits(0).json().remove(0);
        assert_eq!(result["end_reason"], "consensus");
        let fork = workspace
            .run(&format!("fork {} --at-turn 4 --json", workspace.id().await))
            .exits(0)
            .json()
            .remove(0);
        assert_eq!(
            (&fork["choices"], &fork["measures"]),
            (&result["choices"], &result["measures"])
        );
    }
    assert_eq!(
        workspace.sql("SELECT count(*), count(DISTINCT setup_id) FROM meetings").await,
        "6|3"
    );
}

#[tokio::test]
async fn a_better_outcome_for_all_is_named_if_it_was_missed() {
    let workspace = Workspace::new().file("dinner.toml", DINNER);
    assert_eq!(
        workspace.run("run dinner.toml --json").exits(0).json()[0]["choices"].to_string(),
        r#"{"food":"pizza","film":"horror"}"#
    );
    workspace.run("init car").exits(0);
    workspace
        .run("run car.toml --set participants.*.profile.strategy=linear --repeat 4 --quiet")
        .exits(0);
    let id = workspace.sql("SELECT meeting_id FROM measures JOIN meetings USING (meeting_id) WHERE NOT pareto_optimal ORDER BY meetings.rowid DESC LIMIT 1").await;
    let out = workspace.run(&format!("show {id}")).exits(0).out;
    insta::assert_snapshot!(out[out.find(" Utility").unwrap()..]);
}

#[tokio::test]
async fn where_nothing_is_feasible_there_is_no_agreement_and_the_clash_is_named() {
    let workspace = Workspace::new().file("dinner.toml", DINNER);
    for (flags, clash) in [
        (
            "--set participants.0.profile.vetoes=horror --set participants.1.profile.reservation=0.5",
            "Ana's veto of film: horror and Ben's reservation of 0.5.",
        ),
        (
            "--set participants.*.profile.vetoes=[comedy,horror]",
            "Ben's veto of film: comedy and Ben's veto of film: horror.",
        ),
    ] {
        let out =
            workspace.run(&format!("run dinner.toml {flags}")).exits(0).out.replace('\n', " ");
        assert!(
            out.contains("No plan was adopted.")
                && out.contains("Nothing is feasible")
                && out.contains(clash),
            "{out}"
        );
    }
    assert_eq!(
        workspace.sql("SELECT DISTINCT agreed, best_welfare, welfare FROM measures").await,
        "0|NULL|NULL"
    );
    let out = workspace
        .run("demo --set participants.*.profile.reservation=0.8 --set settings.max_turns=9")
        .exits(0)
        .out;
    assert!(
        out.contains("Nothing feasible was found") && out.contains("reservation of 0.8"),
        "{out}"
    );
}

#[test]
fn one_decision_in_any_shape_is_one_meeting() {
    let yaml = "
issues: {food: [pizza, sushi, curry], film: {options: [{name: comedy}, horror]}}
participants:
  - {name: Ana, role: Facilitator, profile: {weights: {FOOD: '0,8', film: 0.2}, values: {Food: {Pizza: 1, sushi: 0, curry: .5}, film: {comedy: 1, horror: 0}}}}
  - {name: Ben, profile: {weights: {food: 0.3, film: 0.7}, values: {food: {pizza: 0, sushi: 1, curry: 0.5}, film: {comedy: 0, horror: 1}}}}";
    let workspace = Workspace::new().file("a.toml", DINNER).file("b.yaml", yaml);
    let id =
        |file| workspace.run(&format!("run {file} --json")).exits(0).json()[0]["meeting_id"].take();
    assert_eq!(id("a.toml"), id("b.yaml"));
}

#[test]
fn every_fault_in_a_decision_is_reported_at_once() {
    let scenario = r#"[constraints]
budget = "900 EUR"
forbidden = [["yes", "tent"], ["tent", "hotel"]]
[settings]
voting_rule = "most_pleasure"
arbitration = "welfare"
[[issues]]
name = "bed"
options = [{ name = "tent", cost = "$20" }, { name = "hotel", days = "many" }, "Tent"]
[[issues]]
name = "dog"
options = ["yes", "no"]
[[issues]]
name = "cat"
options = ["yes", "no"]
[[participants]]
name = "Ana"
profile = { economy = 1, weights = { bed = 1, dgo = 1, cat = 1 }, values = { bed = { tent = 7 }, dog = { yes = 1, no = 0 } }, vetoes = ["motel"] }
[[participants]]
name = "Ben"
agent = "hybrid"
"#;
    let workspace = Workspace::new().file("bad.toml", scenario);
    workspace.run("init car").exits(0);
    let impossible = workspace.run("check car.toml --set constraints.budget=100").exits(2).err;
    insta::assert_snapshot!(workspace.run("run bad.toml").exits(2).err + &impossible);
}

/// Ana wants Leeds and Ben wants Hull; York is worth `york` to both.
fn towns(york: f64, reservation: f64) -> String {
    let person = |name, leeds, hull| {
        format!(
            "[[participants]]\nname = '{name}'\nprofile = {{ values.town = {{ Leeds = {leeds}, York = {york}, Hull = {hull} }}, reservation = {reservation}, exploration = 0 }}\n"
        )
    };
    format!(
        "issues.town = ['Leeds', 'York', 'Hull']\n{}{}",
        person("Ana", 1, 0),
        person("Ben", 0, 1)
    )
}

#[test]
fn the_only_feasible_outcome_is_found_even_exactly_at_the_reservation() {
    for (york, reservation) in [(0.2, 0.1), (0.7, 0.7), (0.3, 0.3)] {
        let workspace = Workspace::new().file("towns.toml", towns(york, reservation));
        let result = workspace.run("run towns.toml --json").exits(0).json().remove(0);
        assert_eq!(result["choices"]["town"], "York");
    }
}

#[test]
fn a_plan_that_a_majority_forces_through_names_what_it_breaks() {
    let file = "issues = { name = ['Rex', 'Bella'], when = ['now', 'later'] }
        settings.voting_rule = 'majority'
        participants = [
            { name = 'Ana', profile.likes = { now = 0.5, Rex = 0.5 } },
            { name = 'Ben', profile = { likes.now = 0.5, vetoes = ['Rex'] } },
            { name = 'Cy', profile = { likes = { now = 0.5, Rex = 0.5 }, economy = 0.9 } },
        ]";
    let ran = Workspace::new().file("puppy.toml", file).run("run puppy.toml").exits(0);
    assert!(ran.out.contains("The plan breaks Ben's veto of name: Rex."), "{}", ran.out);
    assert!(ran.err.contains("has no effect, since no option has a `cost`"), "{}", ran.err);
}

#[test]
fn a_favourite_is_found_in_a_space_too_large_to_search() {
    let prices = [2, 5, 1, 3, 1, 4, 4, 4, 4, 2, 1, 4, 1, 4, 4, 5, 1, 4, 3, 2];
    let mut file = format!(
        "constraints.budget = {}\nsettings.max_rounds = 1\n",
        2 * prices.iter().sum::<u32>()
    );
    let mut values = String::new();
    for (item, price) in prices.iter().enumerate() {
        for (grade, value) in (1..).zip([0.0, 0.5, 0.75, 0.9, 1.0]) {
            file += &format!("issues.item{item}.grade{grade}.cost = {}\n", grade * price);
            values += &format!("profile.values.item{item}.grade{grade} = {value}\n");
        }
    }
    file += &format!(
        "[[participants]]\nname = 'Ana'\n{values}[[participants]]\nname = 'Ben'\nprofile.economy = 1"
    );
    let workspace = Workspace::new().file("big.toml", &file);
    let result = workspace.run("run big.toml --json").exits(0).json().remove(0);
    // Dynamic programming gives 0.55, and the second grade of everything 0.5.
    let opening = result["measures"]["people"][0]["opening_utility"].as_f64().unwrap();
    assert!((0.95..1.001).contains(&(opening / 0.55)), "{opening}");
}
