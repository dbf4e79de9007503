//! Draws decisions: new people, with tables of values over the issues of the bundled decisions.

use serde_json::{Value, json};
use tourmeet_core::Dice;
use tourmeet_document as document;

use super::{Conflict, Draft, Order, between, temperament};
use crate::Example;

pub(super) fn drawer(order: &Order) -> Result<impl Fn(usize, &mut Dice) -> Draft, String> {
    let parsed = |example: Example| {
        document::parse("example.toml", example.text())
            .map(|node| node.to_json())
            .map_err(|problem| problem.message)
    };
    let examples = [parsed(Example::FamilyTrip)?, parsed(Example::Car)?];
    Ok(move |number: usize, dice: &mut Dice| draft(&examples[number % examples.len()], order, dice))
}

/// A person's value for an option is a mix of the group's and their own. For an outsider, the group's is
/// reversed.
fn draft(example: &Value, order: &Order, dice: &mut Dice) -> Draft {
    let name_of =
        |item: &Value| item.get("name").unwrap_or(item).as_str().unwrap_or_default().to_owned();
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let mut common = |option: &Value| (name_of(option), dice.fraction());
    let issues: Vec<(String, Vec<(String, f64)>)> = items(&example["issues"])
        .iter()
        .map(|issue| (name_of(issue), items(&issue["options"]).iter().map(&mut common).collect()))
        .collect();
    let shared = match order.conflict {
        Conflict::Aligned => 0.8,
        Conflict::Mixed => 0.47,
        Conflict::Conflicting => 0.0,
    };
    let is_outsider = order.seat_outsiders(dice);
    let mut people = Vec::new();
    let mut interests = Vec::new();
    for (at, name) in order.names(dice).into_iter().enumerate() {
        let (concession, personality) = temperament(dice);
        let mut profile = json!({"concession": concession});
        let mut row = Vec::new();
        for (issue, options) in &issues {
            let raw: Vec<f64> = options
                .iter()
                .map(|(_, common)| if is_outsider[at] { 1.0 - common } else { *common })
                .map(|common| shared * common + (1.0 - shared) * dice.fraction())
                .collect();
            let (least, most) = raw
                .iter()
                .fold((1.0, 0.0), |(least, most), value| (value.min(least), value.max(most)));
            let values: Vec<f64> = raw
                .iter()
                .map(|value| ((value - least) / (most - least) * 100.0).round() / 100.0)
                .collect();
            let weight = between(0.2, 1.0, dice);
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            row.extend(values.iter().map(|value| weight * (value - mean)));
            profile["weights"][issue] = json!(weight);
            profile["values"][issue] =
                options.iter().map(|(option, _)| option).zip(values).collect();
        }
        let role = if at == 0 { "facilitator" } else { "attendee" };
        people.push(
            json!({"name": name, "role": role, "personality": personality, "profile": profile}),
        );
        interests.push(row);
    }
    let mut scenario: Value = ["title", "global_goals", "constraints", "issues"]
        .map(|key| (key, example[key].clone()))
        .into_iter()
        .collect();
    scenario["participants"] = people.into();
    Draft { scenario, interests, is_outsider }
}
