//! What a meeting is about, and who is at it.

use console::style;
use tourmeet_runner::names::count;
use tourmeet_runner::{AgentKind, Participant, Record, Role, Scenario};

use crate::kinds;
use crate::layout::wrap;

/// What is shown before a meeting's chat: its scenario, and then its id and seed.
pub fn header(record: &Record) -> String {
    let row = &record.row;
    let identity = format!("Meeting {}, seed {}, repeat {}", row.meeting_id, row.seed, row.repeat);
    let fork = row
        .parent_id
        .iter()
        .zip(row.fork_turn)
        .map(|(parent, turn)| format!("; a fork of {parent} after turn {turn}"));
    let identity = identity + &fork.collect::<String>();
    format!("{}\n{}", scenario(&record.scenario), style(identity).dim())
}

/// A scenario's title, goals, constraints, seats and rules.
pub fn scenario(scenario: &Scenario) -> String {
    let (turn_rule, voting_rule) = scenario.rules();
    let people: Vec<String> = scenario.participants.iter().map(introduce).collect();
    let constraints = scenario.matter().describe().join("; ");
    let places = scenario.constraints.places.as_ref().map(|catalogue| {
        format!("Catalogue of {}. {}", count(catalogue.places().len(), "place"), catalogue.note)
    });
    let details = [
        scenario.global_goals.clone(),
        kinds::issues(&scenario.matter()).unwrap_or_default(),
        if constraints.is_empty() { constraints } else { format!("Constraints: {constraints}.") },
        format!("Seats: {}.", people.join(", ")),
        if scenario.protocol.has_discussion() {
            format!("Turns: {turn_rule}. Voting: {voting_rule}.")
        } else {
            String::new()
        },
        design(scenario),
        places.unwrap_or_default(),
        if scenario.written_by.is_empty() {
            String::new()
        } else {
            format!("Scenario: {}.", scenario.written_by)
        },
        scenario
            .web_provider()
            .map(|name| format!("Searches also go to {name}."))
            .unwrap_or_default(),
    ];
    let details = details.iter().filter(|line| !line.is_empty()).map(|line| wrap(line, ""));
    let title = style(wrap(&scenario.title, "")).bold().to_string();
    [title].into_iter().chain(details).collect::<Vec<_>>().join("\n")
}

/// The settings of a study that are in use, if any are.
fn design(scenario: &Scenario) -> String {
    let protocol = &scenario.protocol;
    let recommender = scenario.recommender.as_ref().and(scenario.recommender_name());
    let sentences = [
        (protocol.procedure != Default::default())
            .then(|| format!("Procedure: {}.", protocol.procedure)),
        recommender.map(|name| format!("Recommender: {name}.")),
        protocol.independent_openings.then(|| "Openings are independent.".into()),
        (protocol.anonymous != Default::default())
            .then(|| format!("Anonymous: {}.", protocol.anonymous)),
        protocol.private_ballots_first.then(|| "Private ballots come first.".into()),
        (!scenario.wording.is_standard()).then(|| format!("Wording: {}.", scenario.wording)),
    ];
    sentences.into_iter().flatten().collect::<Vec<String>>().join(" ")
}

fn introduce(person: &Participant) -> String {
    let player = match person.agent() {
        AgentKind::Rules => "rule-based".into(),
        AgentKind::Human => "a person".into(),
        AgentKind::Remote => "a remote program".into(),
        AgentKind::Llm | AgentKind::Hybrid => {
            person.model().unwrap_or_else(|| "needs --model".into())
        }
        _ => unreachable!(),
    };
    let role = if person.role() == Role::Facilitator { "facilitator, " } else { "" };
    let hybrid = if person.agent() == AgentKind::Hybrid { "hybrid, " } else { "" };
    format!("{} ({role}{hybrid}{player})", person.name())
}
