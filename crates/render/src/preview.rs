//! A dry run.

use comfy_table::CellAlignment;
use console::style;
use serde_json::{Value, json};
use tourmeet_runner::names::{count, inert, list};
use tourmeet_runner::{Estimate, Preview};

use crate::calls::{request, request_json};
use crate::layout::{dollars, table, wrap};

const MOST_LISTED: usize = 20;

/// The number of meetings, and of those that are finished.
fn sums(preview: &Preview) -> (u64, u64) {
    let add = |sums: (u64, u64), (_, all, finished): &(String, u32, u32)| {
        (sums.0 + u64::from(*all), sums.1 + u64::from(*finished))
    };
    preview.scenarios.iter().fold((0, 0), add)
}

/// What a run would do: its meetings, its first prompt, and an estimate of its cost.
pub fn preview(preview: &Preview) -> String {
    let (meetings, finished) = sums(preview);
    let heading = format!(
        "Plan: {}, {finished} finished, {} to run",
        count(meetings, "meeting"),
        meetings - finished
    );
    let mut lines = vec![style(heading).bold().to_string()];
    let mut parts = preview.conditions.clone();
    if parts.is_empty() {
        parts
            .extend(preview.scenarios.iter().map(|(title, all, _)| (title.clone(), *all as usize)));
    }
    lines.extend(
        parts.iter().take(MOST_LISTED).map(|(name, all)| format!("  {all} × {}", inert(name))),
    );
    if parts.len() > MOST_LISTED {
        lines.push(format!("  and {} more", parts.len() - MOST_LISTED));
    }
    let Some(first) = &preview.first_prompt else {
        return lines.join("\n") + "\n\nNo model would be called, so there is no cost.";
    };
    let heading = inert(&format!("First prompt: {}'s, to {}", first.speaker, first.model));
    lines.push(format!("\n{}\n{}", style(heading).bold(), request(&first.request)));
    lines.push(estimates(preview));
    if !preview.unpriced.is_empty() {
        let models = list(&preview.unpriced);
        lines.push(wrap(
            &format!("No price is known for {models}; add one under [prices] in your config."),
            "",
        ));
    }
    lines.push("\nAssumptions:".into());
    lines.extend(
        Estimate::assumptions().map(|assumption| wrap(&assumption, "  ").replacen("  ", "- ", 1)),
    );
    lines.join("\n")
}

fn estimates(preview: &Preview) -> String {
    let mut table = table(&["Estimate", "Turns", "Calls", "Tokens in", "Tokens out", "Cost"]);
    for (name, estimate) in [("Short meetings", preview.short), ("Long meetings", preview.long)] {
        let cost = match (preview.unpriced.is_empty(), estimate.cost.is_zero()) {
            (true, _) => dollars(estimate.cost),
            (false, true) => "unknown".into(),
            (false, false) => format!("over {}", dollars(estimate.cost)),
        };
        let counts =
            [estimate.turns, estimate.calls, estimate.input_tokens, estimate.output_tokens];
        table.add_row([name.into()].into_iter().chain(counts.map(|n| n.to_string())).chain([cost]));
    }
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

/// The same as [`preview`], as JSON.
pub fn preview_json(preview: &Preview) -> Value {
    let (meetings, finished) = sums(preview);
    let scenario = |(title, all, finished): &(String, u32, u32)| json!({"title": title, "meetings": all, "finished": finished});
    let first = (preview.first_prompt.as_ref())
        .map(|first| json!({"speaker": first.speaker, "model": first.model, "request": request_json(&first.request)}));
    json!({
        "meetings": meetings,
        "finished": finished,
        "scenarios": preview.scenarios.iter().map(scenario).collect::<Value>(),
        "conditions": preview.conditions.iter().map(|(name, all)| json!({"condition": name, "meetings": all})).collect::<Value>(),
        "first_prompt": first,
        "estimate": {"short": preview.short, "long": preview.long},
        "unpriced": preview.unpriced,
        "assumptions": Estimate::assumptions(),
    })
}
