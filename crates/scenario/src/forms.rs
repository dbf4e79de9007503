//! Gives the web app's forms what they need: the keys of a scenario, with their choices and
//! defaults.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tourmeet_agents::{ModelSettings, Wording};
use tourmeet_config::Config;
use tourmeet_core::{AgentKind, Currency, ExplanationStyle, Phase, Role, names};
use tourmeet_document::{Problem, Problems};
use tourmeet_engine::{
    Anonymity, Arbitration, Procedure, Recommendation, turn_rule_names, voting_rule_names,
    voting_rule_options, voting_rule_takes,
};
use tourmeet_itinerary::{Arrivals, Catalogue};
use tourmeet_utility::{Profile, Strategy};

use crate::write_back::protocol_keys;
use crate::{Baseline, Conflict, Kind, LoadOptions, Participant, Scenario, ScenarioFile};

/// The keys that may be set for one participant, or under `settings` for everyone.
const SEAT_KEYS: &[&str] = &[
    "agent",
    "model_name",
    "summary_model",
    "invitation_model",
    "step_model",
    "seed",
    "max_steps",
    "web_search",
    "temperature",
    "max_tokens",
    "max_context_length",
    "max_message_length",
    "max_stops",
    "reasoning_effort",
    "system_prompt",
    "prompt_layout",
    "deliberation",
    "context_mode",
    "fixed_turns_count",
    "auto_compact_threshold",
    "auto_compact_target",
    "compact_recent_ratio",
];

/// Everything that a form offers, as JSON. `choices` has the names that each key takes, and
/// `defaults` has the value of each key that is left out. `catalogues` has each bundled city's tags
/// and places, and `voting_options` has each voting rule's keys.
pub fn form_vocabulary(config: &Config) -> Value {
    let mut choices = json!({
        "turn_rule": turn_rule_names(Phase::Conversation),
        "vote_turn_rule": turn_rule_names(Phase::Voting),
        "voting_rule": voting_rule_names(),
        "arbitration": Arbitration::ALL,
        "arrivals": Arrivals::ALL,
        "search_provider": tourmeet_search::backend_names(),
        "places": Catalogue::bundled_names(),
        "agent": AgentKind::ALL,
        "role": Role::ALL,
        "explanation_style": ExplanationStyle::ALL,
        "strategy": Strategy::ALL,
        "kind": Kind::ALL,
        "conflict": Conflict::ALL,
        "model_name": config.model_names(),
        "procedure": Procedure::ALL,
        "anonymous": Anonymity::ALL,
        "wording": Wording::ALL,
        "recommender": Baseline::ALL,
        "recommendation": Recommendation::ALL,
    });
    merge(&mut choices, ModelSettings::choices());
    let names_in = |city: &'static str| {
        let catalogue = Catalogue::bundled_csv(city)
            .and_then(|csv| Catalogue::from_csv(csv, Currency::USD).ok());
        let places = catalogue.iter().flat_map(|catalogue| catalogue.places());
        let tags: BTreeSet<&String> = places.clone().flat_map(|place| &place.tags).collect();
        (city, json!(tags.into_iter().chain(places.map(|place| &place.name)).collect::<Vec<_>>()))
    };
    let options_of = |rule: &'static str| {
        let mut options = voting_rule_options();
        options.retain(|option| voting_rule_takes(rule, option));
        (rule, json!(options))
    };
    json!({
        "choices": choices,
        "defaults": {"tour": defaults(Kind::Tour), "decision": defaults(Kind::Decision)},
        "catalogues": Catalogue::bundled_names().into_iter().map(names_in).collect::<Value>(),
        "voting_options": voting_rule_names().into_iter().map(options_of).collect::<Value>(),
    })
}

fn defaults(kind: Kind) -> Value {
    let protocol = kind.default_protocol();
    let mut keys = json!({
        "enable_post_eval": true,
        "improve_agreement": false,
        "procedure": Procedure::default(),
        "anonymous": Anonymity::default(),
        "wording": Wording::default(),
        "arrivals": Arrivals::default(),
        "deliberation": ModelSettings::default().deliberation,
        "max_steps": Participant::DEFAULT_MAX_STEPS,
        "role": Role::default(),
        "explanation_style": ExplanationStyle::default(),
    });
    for more in
        [protocol_keys(&protocol), json!(ModelSettings::default()), json!(Profile::default())]
    {
        merge(&mut keys, more);
    }
    keys
}

fn merge(into: &mut Value, more: Value) {
    if let (Some(into), Value::Object(more)) = (into.as_object_mut(), more) {
        into.extend(more);
    }
}

/// The value of a key in any of its spellings, or null.
fn value_of<'a>(typed: &'a Value, key: &str) -> &'a Value {
    let spellings: &[&str] = if key == "model_name" { &[key, "model"] } else { &[key] };
    let mut entries = typed.as_object().into_iter().flatten();
    let found = entries.find(|(typed, _)| names::is_key(&names::squash(typed), spellings));
    found.map_or(&Value::Null, |(_, value)| value)
}

/// Gives some keys the values that the file has for them. Those that it lacks become null.
fn copy_as_typed(keys: &mut Value, typed: &Value, wanted: &[&str]) {
    for key in wanted {
        keys[key] = value_of(typed, key).clone();
    }
}

/// Removes the keys whose values are null or empty.
fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(keys) => {
            keys.values_mut().for_each(prune);
            let empty = [json!(null), json!(""), json!([]), json!({})];
            // A profile that is all defaults is still a profile.
            keys.retain(|key, value| {
                !empty.contains(value) || (key == "profile" && value.is_object())
            });
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {}
    }
}

impl Scenario {
    /// The scenario's keys in their standard spelling, without those that have their defaults. The
    /// catalogue and the user's own templates are left out.
    fn keys(&self) -> Value {
        let mut keys = self.to_file();
        let defaults = defaults(Kind::of(&self.matter()));
        let drop_defaults = |table: Option<&mut Value>| {
            let table = table.and_then(Value::as_object_mut);
            table.into_iter().for_each(|table| table.retain(|key, value| defaults[key] != *value));
        };
        drop_defaults(keys.get_mut("settings"));
        for (person, of) in
            keys["participants"].as_array_mut().into_iter().flatten().zip(&self.participants)
        {
            if let Some((written, profile)) =
                person["profile"].as_object_mut().zip(of.profile.as_ref())
            {
                let mut usual = json!(Profile::usual(profile.strategy, !profile.cares.is_empty()));
                usual["strategy"] = defaults["strategy"].clone();
                written.retain(|key, value| usual[key] != *value);
            }
            drop_defaults(Some(person));
        }
        prune(&mut keys);
        keys
    }

    /// Reads the one scenario in a file's text, and returns the keys that a form edits.
    #[doc(hidden)]
    pub fn import(name: &str, text: &str, config: &Config) -> Result<Value, Problems> {
        let options = LoadOptions { offline: true, sealed: true, ..Default::default() };
        let file = ScenarioFile::parse(name, text, &options, config)?;
        let typed = tourmeet_document::parse(name, &tourmeet_document::tidy(text))?.to_json();
        let typed = [&typed["meetings"][0], &typed[0]]
            .into_iter()
            .find(|one| one.is_object())
            .unwrap_or(&typed);
        let mut keys = file.scenarios[0].keys();
        copy_as_typed(&mut keys, typed, &["places", "travel_times"]);
        // A loaded scenario no longer shows whether a seat's key was its own or everyone's.
        copy_as_typed(&mut keys["settings"], value_of(typed, "settings"), SEAT_KEYS);
        let people = keys["participants"].as_array_mut().into_iter().flatten();
        for (at, person) in people.enumerate() {
            copy_as_typed(person, &value_of(typed, "participants")[at], SEAT_KEYS);
        }
        prune(&mut keys);
        Ok(keys)
    }

    /// The keys of a scenario as a TOML file, whether or not they are valid.
    #[doc(hidden)]
    pub fn write_toml(mut keys: Value) -> Result<String, Problems> {
        prune(&mut keys);
        let unwritable = |error| Problem::of("scenario", format!("cannot be TOML ({error})"));
        Ok(toml::to_string_pretty(&keys).map_err(unwritable)?)
    }
}
