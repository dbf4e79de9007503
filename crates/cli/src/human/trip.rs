//! A trip as a person types it on one line, such as `replace day 2: Pantheon; Zoo [Ana, Ben]`.

use serde_json::{Value, json};
use tourmeet_runner::Constraints;
use tourmeet_runner::names::plain;

/// Shows how to type a plan for this trip.
pub(super) fn trip_form(constraints: &Constraints) -> String {
    let base = if constraints.possible_bases().len() > 1 { "base: LODGING; " } else { "" };
    let stops = if constraints.day_count() > 1 {
        "day 1: PLACE; PLACE; day 2: PLACE; …"
    } else {
        "PLACE; PLACE; …"
    };
    let others = [
        (constraints.day_count() > 1).then_some("`replace day 2: …` keeps the other days"),
        constraints.subgroups.then_some("`PLACE [NAME, NAME]` is for those people alone"),
    ];
    let others: String = others.into_iter().flatten().map(|hint| format!("; {hint}")).collect();
    format!("{base}{stops} [-- WORDS], or an itinerary FILE{others}")
}

/// The keys of a plan, from the parts of a line between its semicolons.
pub(super) fn trip_plan<'a>(parts: impl Iterator<Item = &'a str>) -> Value {
    let mut plan = json!({});
    let mut stops = Vec::new();
    let mut days: Vec<String> = Vec::new();
    let mut replaces = false;
    for part in parts {
        let (label, rest) = part.split_once(':').unwrap_or_default();
        let label = plain(label);
        let label = label.trim();
        if label == "base" {
            plan["base"] = rest.trim().into();
            continue;
        }
        let day = label.trim_start_matches("replace").trim().strip_prefix("day").map(str::trim);
        let day = day.filter(|day| day.parse::<u32>().is_ok());
        replaces |= day.is_some() && label.starts_with("replace");
        days.extend(day.map(String::from));
        let stop = if day.is_some() { rest.trim() } else { part };
        let (name, who) =
            stop.strip_suffix(']').and_then(|stop| stop.rsplit_once('[')).unwrap_or((stop, ""));
        stops.push(json!({"name": name.trim(), "day": days.last(), "who": who}));
    }
    plan["stops"] = stops.into();
    if replaces {
        plan["replace_days"] = days.into();
    }
    plan
}
