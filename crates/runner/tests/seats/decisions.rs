//! Rule-based seats in a household decision.

use tourmeet_runner::{Example, Plan, Record};

use crate::support::{DINNER, Fixture, set};

/// The final plan, in the form "food: pizza; film: horror".
fn chosen(record: &Record) -> String {
    let outcome = record.final_plan().and_then(|plan| plan.proposal.as_outcome());
    let decision = record.scenario.decision.as_ref().expect("a decision");
    outcome.expect("a final plan").describe(decision)
}

#[tokio::test]
async fn every_example_agrees_and_forks_into_the_same_scenario() {
    let fixture = Fixture::new();
    let result = |record: &Record| (chosen(record), record.analysis().unwrap().measures);
    for example in [Example::FamilyTrip, Example::Car, Example::Flat] {
        let parent = fixture.hold(example.text(), &set("")).await;
        assert_eq!(parent.row.outcome(), "consensus");
        let (plan, _) = Plan::fork(&parent, 4, &set(""), None, &fixture.config).unwrap();
        let fork = fixture.run(&plan, 1).await.remove(0);
        assert_eq!(result(&fork), result(&parent));
    }
    assert_eq!(fixture.sql("SELECT count(*), count(DISTINCT setup_id) FROM meetings").await, "6|3");
}

#[test]
fn one_decision_in_any_shape_is_one_meeting() {
    let yaml = "
issues: {food: [pizza, sushi, curry], film: {options: [{name: comedy}, horror]}}
participants:
  - {name: Ana, role: Facilitator, profile: {weights: {FOOD: '0,8', film: 0.2}, values: {Food: {Pizza: 1, sushi: 0, curry: .5}, film: {comedy: 1, horror: 0}}}}
  - {name: Ben, profile: {weights: {food: 0.3, film: 0.7}, values: {food: {pizza: 0, sushi: 1, curry: 0.5}, film: {comedy: 0, horror: 1}}}}";
    let fixture = Fixture::new();
    let ids = |name, text| {
        let study = fixture.load(name, text, &set("")).unwrap();
        study.plan(None, None).meeting_ids().collect::<Vec<_>>()
    };
    assert_eq!(ids("a.toml", DINNER), ids("b.yaml", yaml));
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

#[tokio::test]
async fn the_only_feasible_outcome_is_found_even_exactly_at_the_reservation() {
    for (york, reservation) in [(0.2, 0.1), (0.7, 0.7), (0.3, 0.3)] {
        let record = Fixture::new().hold(&towns(york, reservation), &set("")).await;
        assert_eq!(chosen(&record), "town: York");
    }
}

#[tokio::test]
async fn a_favourite_is_found_in_a_space_too_large_to_search() {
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
    let record = Fixture::new().hold(&file, &set("")).await;
    // Dynamic programming gives 0.55, and the second grade of everything 0.5.
    let opening = record.analysis().unwrap().measures.people[0].opening_utility.unwrap();
    assert!((0.95..1.001).contains(&(opening / 0.55)), "{opening}");
}
