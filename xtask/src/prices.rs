//! Rewriting the bundled prices from the table in LiteLLM's Python package.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::python::Python;

const BUNDLED: &str = "crates/llm/prices.toml";

/// Prints the package's version and the path of its table, and runs none of its code.
const LOCATE_TABLE: &str = "import importlib.metadata as metadata
package = metadata.distribution('litellm')
print(package.version)
print(package.locate_file('litellm/model_prices_and_context_window_backup.json'))";

/// LiteLLM's name for a provider, what it puts before that provider's models, and our name for it.
const PROVIDERS: [(&str, &str, &str); 3] =
    [("openai", "", "openai"), ("anthropic", "", "anthropic"), ("gemini", "gemini/", "google")];

/// Our name for each class of token, and LiteLLM's for the price of one.
const CLASSES: [(&str, &str); 4] = [
    ("input", "input_cost_per_token"),
    ("cached", "cache_read_input_token_cost"),
    ("cache_write", "cache_creation_input_token_cost"),
    ("output", "output_cost_per_token"),
];

/// The TOML table of each model's prices, by the model's name.
type Prices = BTreeMap<String, String>;

pub(crate) fn update() -> Result<()> {
    let install = ["--upgrade", "--no-deps", "--no-compile", "--only-binary=:all:", "litellm"];
    let mut python = Python::with("prices", &install)?.command();
    let located = python.args(["-c", LOCATE_TABLE]).stderr(Stdio::inherit()).output()?;
    let located = String::from_utf8(located.stdout)?;
    let (version, path) = located.trim().split_once('\n').context("LiteLLM is not installed")?;
    let table = fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    let listed = listed_in(&serde_json::from_str(&table)?);
    ensure!(!listed.is_empty(), "{path} has no prices in the form that this task reads");

    // A model that LiteLLM drops keeps its price, so that `--max-cost` goes on accepting it.
    let mut prices = bundled_in(&fs::read_to_string(BUNDLED)?);
    for (model, price) in listed {
        match prices.insert(model.clone(), price.clone()) {
            None => println!("added    {model} = {price}"),
            Some(old) if old != price => println!("changed  {model} = {price}, from {old}"),
            Some(_) => {}
        }
    }
    let lines: String =
        prices.iter().map(|(model, price)| format!("\"{model}\" = {price}\n")).collect();
    let heading = format!(
        "# US dollars for a million tokens: list prices, as LiteLLM {version} gives them.\n\
         # `cached` and `cache_write` are the same as `input` unless stated.\n\
         [prices]\n"
    );
    fs::write(BUNDLED, heading + &lines)?;
    println!("{BUNDLED} has {} models", prices.len());
    Ok(())
}

fn bundled_in(file: &str) -> Prices {
    let entries = file.lines().filter_map(|line| line.strip_prefix('"')?.split_once("\" = "));
    entries.map(|(model, price)| (model.to_owned(), price.to_owned())).collect()
}

/// The models that can take a seat and are paid for by the token alone.
fn listed_in(table: &Value) -> Prices {
    let mut all = BTreeMap::new();
    for (name, entry) in table.as_object().into_iter().flatten() {
        if let Some((model, price)) = our_name(name, entry).zip(price_of(entry)) {
            all.insert(model, (price, entry["supports_response_schema"] == true));
        }
    }
    let is_needed = |model: &str, price: &String, takes_schemas: bool| {
        // A snapshot falls back to its undated name, so it is listed only if its price differs.
        match model.rsplit_once("-20").and_then(|(undated, _)| all.get(undated)) {
            Some((undated_price, is_listed)) => *is_listed && price != undated_price,
            None => takes_schemas,
        }
    };
    let needed = all.iter().filter(|(model, (price, schemas))| is_needed(model, price, *schemas));
    needed.map(|(model, (price, _))| (model.clone(), price.clone())).collect()
}

fn our_name(name: &str, entry: &Value) -> Option<String> {
    let (_, prefix, ours) =
        PROVIDERS.iter().find(|(theirs, ..)| entry["litellm_provider"] == *theirs)?;
    let model = name.strip_prefix(prefix)?;
    // Fine-tunes have names of their own, and searching models charge for each search too.
    let is_plain = model.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
    (entry["mode"] == "chat" && is_plain && !model.contains("search"))
        .then(|| format!("{ours}/{}", model.to_lowercase()))
}

/// None unless input and output both have a price. LiteLLM writes zero for some that it lacks.
fn price_of(entry: &Value) -> Option<String> {
    let mut fields = Vec::new();
    for (ours, theirs) in CLASSES {
        match entry[theirs].as_f64().filter(|dollars| *dollars > 0.0) {
            // Rounding removes the noise of binary fractions.
            Some(dollars) => fields.push(format!("{ours} = {}", (dollars * 1e12).round() / 1e6)),
            None if matches!(ours, "input" | "output") => return None,
            None => {}
        }
    }
    Some(format!("{{ {} }}", fields.join(", ")))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_priced_chat_models_and_snapshots_with_a_price_of_their_own_are_listed() {
        let entry = |provider, mode, input: f64| {
            json!({
                "litellm_provider": provider, "mode": mode, "supports_response_schema": true,
                "input_cost_per_token": input, "output_cost_per_token": 4.4e-6,
            })
        };
        let table = json!({
            "gpt": entry("openai", "chat", 1.1e-6),
            "gpt-2026-01-01": entry("openai", "chat", 1.1e-6),
            "gpt-2025-01-01": entry("openai", "chat", 5e-6),
            "ft:gpt": entry("openai", "chat", 3e-6),
            "embedder": entry("openai", "embedding", 1e-6),
            "gemini/flash": entry("gemini", "chat", 7.5e-8),
            "gemini/unknown": entry("gemini", "chat", 0.0),
            "azure/gpt": entry("azure", "chat", 1e-6),
        });
        let expected = r#"
"google/flash" = { input = 0.075, output = 4.4 }
"openai/gpt" = { input = 1.1, output = 4.4 }
"openai/gpt-2025-01-01" = { input = 5, output = 4.4 }"#;
        assert_eq!(listed_in(&table), bundled_in(expected));
        assert_eq!(listed_in(&table).len(), 3);
    }
}
