//! The optima of a decision.

use console::style;
use serde_json::{Value, json};
use tourmeet_runner::names::{inert, list};
use tourmeet_runner::{Decision, MOST_STEPS, Optimum, Scenario, Solved};

use crate::kinds::choices_json;
use crate::layout::{table, wrap};
use crate::trade_offs;

/// The largest count that is sure to be exact.
const EXACT: f64 = (1_u64 << 53) as f64;

/// How many outcomes a decision has, and either its optima or why nothing is feasible.
pub fn solution(scenario: &Scenario, decision: &Decision, solved: &Solved) -> String {
    let solution = &solved.solution;
    let outcomes = if solved.outcomes <= EXACT {
        solved.outcomes.to_string()
    } else {
        format!("About {:.2e}", solved.outcomes)
    };
    let counts = match (solution.feasible, solution.pareto_size) {
        (Some(feasible), Some(frontier)) => {
            format!("{outcomes} outcomes: {feasible} feasible, {frontier} Pareto-optimal.")
        }
        (None, Some(frontier)) => format!("{outcomes} outcomes: {frontier} Pareto-optimal."),
        _ if solution.max_welfare.is_none() => format!(
            "{outcomes} outcomes. The search reached its limit of {} million steps.",
            MOST_STEPS / 1_000_000
        ),
        _ => format!(
            "{outcomes} outcomes. The search reached its limit of {} million steps, so these are the best found, and may not be optimal.",
            MOST_STEPS / 1_000_000
        ),
    };
    let optima: Vec<&Optimum> = [&solution.max_welfare, &solution.nash, &solution.egalitarian]
        .into_iter()
        .flatten()
        .collect();
    let result = match solved.gini_at_max_welfare {
        Some(gini) => format!(
            "{}\n\nGini at most welfare: {gini:.3}",
            optima_table(scenario, decision, solved, &optima)
        ),
        None => wrap(&infeasible(&solved.clash, solution.exact), ""),
    };
    let passing = scenario.passing_outcomes().map(|count| {
        format!(
            " {count} would meet the quota, if each person were for all that they can tolerate."
        )
    });
    let counts = counts + &passing.unwrap_or_default();
    let answer = solution.max_welfare.as_ref().map(|best| &best.outcome);
    let rivals = answer.and_then(|answer| trade_offs::rivals(scenario, decision, solved, answer));
    let firmness = answer.map(|answer| trade_offs::firmness(scenario, decision, answer));
    let parts =
        [Some(result), rivals, firmness].into_iter().flatten().filter(|part| !part.is_empty());
    let result = parts.collect::<Vec<_>>().join("\n");
    format!("{}\n{}\n\n{result}", style(wrap(&scenario.title, "")).bold(), wrap(&counts, ""))
}

/// Says that nothing is feasible only if the search was `exact`, and so proved it.
pub(crate) fn infeasible(clash: &[String], exact: bool) -> String {
    match clash {
        _ if !exact => {
            "Nothing feasible was found, but the search could not prove that there is nothing."
                .into()
        }
        [] => "Nothing is feasible.".into(),
        [only] => format!("Nothing is feasible: {only} cannot be met."),
        _ => format!(
            "Nothing is feasible. These cannot all hold, and other clashes may lie behind them: {}.",
            list(clash)
        ),
    }
}

fn optima_table(
    scenario: &Scenario,
    decision: &Decision,
    solved: &Solved,
    optima: &[&Optimum],
) -> String {
    let mut table = table(&["", "Most welfare", "Nash", "Egalitarian"]);
    let mut row = |name: &str, cell: &dyn Fn(&Optimum) -> String| {
        table.add_row(
            [inert(name)].into_iter().chain(optima.iter().map(|optimum| inert(&cell(optimum)))),
        );
    };
    for (at, issue) in decision.issues.iter().enumerate() {
        row(&issue.name, &|optimum| {
            issue.options[usize::from(optimum.outcome.choices[at])].name.clone()
        });
    }
    for attribute in trade_offs::attributes_in_play(decision, solved) {
        row(&attribute.name, &|optimum| {
            trade_offs::value_of(&attribute, &optimum.outcome, decision)
        });
    }
    if decision.currency.is_some() {
        row("Cost", &|optimum| {
            optimum.outcome.total_cost(decision).map(|cost| cost.to_string()).unwrap_or_default()
        });
    }
    for (at, person) in scenario.participants.iter().enumerate() {
        row(person.name(), &|optimum| format!("{:.3}", optimum.utilities[at]));
    }
    row("Welfare", &|optimum| format!("{:.3}", optimum.utilities.iter().sum::<f64>()));
    table.trim_fmt()
}

/// The same as [`solution`], as JSON.
pub fn solution_json(scenario: &Scenario, decision: &Decision, solved: &Solved) -> Value {
    let optimum = |optimum: &Option<Optimum>| {
        optimum.as_ref().map(|Optimum { outcome, value, utilities, .. }| {
            let utilities: Value = scenario.participants.iter().map(|person| person.name()).zip(utilities.iter().copied()).collect();
            json!({"outcome": choices_json(outcome, decision), "value": value, "utilities": utilities})
        })
    };
    let solution = &solved.solution;
    json!({
        "outcomes": if solved.outcomes <= EXACT { json!(solved.outcomes as u64) } else { json!(solved.outcomes) },
        "feasible": solution.feasible,
        "pareto_size": solution.pareto_size,
        "max_welfare": optimum(&solution.max_welfare),
        "nash": optimum(&solution.nash),
        "egalitarian": optimum(&solution.egalitarian),
        "gini_at_max_welfare": solved.gini_at_max_welfare,
        "exact": solution.exact,
        "clash": solved.clash,
        "passing": scenario.passing_outcomes(),
        "sensitivity": trade_offs::sensitivities_json(scenario, decision),
    })
}
