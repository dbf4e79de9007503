//! The best days of a tour.

use console::style;
use serde_json::{Value, json};
use tourmeet_runner::names::{inert, list};
use tourmeet_runner::{BestTour, BestTours, Scenario, Stop};

use crate::layout::wrap;
use crate::solution::infeasible;
use crate::timetable::timetable;

/// Each of a tour's optima as a timetable. A day that is best in several ways is shown once.
pub fn tour_solution(scenario: &Scenario, best: &BestTours) -> String {
    let method = match best.feasible {
        Some(feasible) => {
            format!("Every day that the planner can make was tried, and {feasible} are feasible.")
        }
        None if best.max_welfare.is_none() => infeasible(&[], false),
        None => {
            "There are too many plans to try, so these are the best found, and may not be optimal."
                .into()
        }
    };
    let mut days: Vec<(Vec<&str>, &BestTour)> = Vec::new();
    for (name, optimum) in [
        ("Most welfare", &best.max_welfare),
        ("Nash", &best.nash),
        ("Egalitarian", &best.egalitarian),
    ] {
        let Some(optimum) = optimum else { continue };
        match days.iter_mut().find(|(_, shown)| shown.plan == optimum.plan) {
            Some((names, _)) => names.push(name),
            None => days.push((vec![name], optimum)),
        }
    }
    let mut blocks =
        vec![format!("{}\n{}", style(wrap(&scenario.title, "")).bold(), wrap(&method, ""))];
    for (names, BestTour { plan, utilities, .. }) in days {
        let people = scenario.participants.iter().zip(utilities);
        let people: Vec<String> = people
            .map(|(person, utility)| format!("{} {utility:.3}", inert(person.name())))
            .collect();
        let welfare =
            format!("Welfare {:.3}: {}", utilities.iter().sum::<f64>(), people.join(", "));
        blocks.push(format!("{}\n{}", style(list(names)).bold(), wrap(&welfare, " ")));
        blocks.push(timetable(plan, &scenario.constraints));
    }
    blocks.join("\n\n")
}

/// The same as [`tour_solution`], as JSON, with the keys that a decision's solution has. Each
/// `outcome` can be saved as an itinerary file.
pub fn tour_solution_json(scenario: &Scenario, best: &BestTours) -> Value {
    let constraints = &scenario.constraints;
    let optimum = |optimum: &Option<BestTour>| {
        optimum.as_ref().map(|BestTour { plan, value, utilities }| {
            let names = scenario.participants.iter().map(|person| person.name());
            let utilities: Value = names.zip(utilities.iter().copied()).collect();
            let stops: Value = plan.stops.iter().map(stop_json).collect();
            let mut outcome = json!({"stops": stops});
            plan.base.iter().for_each(|base| outcome["base"] = json!(base));
            json!({"outcome": outcome, "value": value, "utilities": utilities, "to_confirm": constraints.to_confirm(plan)})
        })
    };
    json!({
        "outcomes": null,
        "feasible": best.feasible,
        "pareto_size": null,
        "max_welfare": optimum(&best.max_welfare),
        "nash": optimum(&best.nash),
        "egalitarian": optimum(&best.egalitarian),
        "gini_at_max_welfare": best.max_welfare.as_ref().map(BestTour::gini),
        "exact": best.exact,
        "clash": [],
    })
}

fn stop_json(stop: &Stop) -> Value {
    let mut keys = json!({
        "name": stop.name,
        "place": stop.place,
        "start_time": stop.start_time.clock().to_string(),
        "stay_duration": stop.stay_duration.0,
        "cost": stop.cost.exactly(),
        "transport_mode": stop.transport_mode,
        "transport_cost": stop.transport_cost.exactly(),
        "travel_time_from_previous": stop.travel_time_from_previous.0,
    });
    stop.day.iter().for_each(|day| keys["day"] = json!(day));
    if !stop.who.is_empty() {
        keys["who"] = json!(stop.who);
    }
    keys
}
