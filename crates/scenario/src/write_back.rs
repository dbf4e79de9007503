//! Writes a loaded scenario back as the keys of a file, so that it can be changed and read again.

use serde_json::{Map, Value, json};
use tourmeet_core::{AgentKind, Money};
use tourmeet_decision::{Attribute, AttributeValue, Decision, Requirement};
use tourmeet_engine::{Protocol, RuleChoice};
use tourmeet_itinerary::{Base, Constraints, Limits, Moment};
use tourmeet_subject::Matter;
use tourmeet_utility::Profile;

use crate::{Observed, Participant, Recommender, Scenario};

impl Scenario {
    /// The scenario as the keys of a file. The catalogue and the user's own templates are left out,
    /// since they are files of their own.
    #[doc(hidden)]
    pub fn to_file(&self) -> Value {
        let mut seats: Vec<Map<String, Value>> = self.participants.iter().map(seat_keys).collect();
        let mut settings = protocol_keys(&self.protocol);
        settings["enable_post_eval"] = json!(!self.unrated);
        settings["arrivals"] = json!(self.arrivals);
        settings["search_provider"] = json!(self.search_provider);
        settings["wording"] = json!(Some(self.wording).filter(|wording| !wording.is_standard()));
        // A plan from a folder is left out, as the catalogue is.
        settings["recommender"] = match &self.recommender {
            Some(Recommender::Baseline(baseline)) => json!(baseline),
            Some(Recommender::Own(name)) => json!(name),
            Some(Recommender::Plan(_)) | None => Value::Null,
        };
        // What all seats agree on stands under `settings`, where one `--set` changes it for all.
        let every_key: Map<String, Value> =
            seats.iter().flatten().map(|(k, v)| (k.clone(), v.clone())).collect();
        for (key, value) in every_key {
            if seats.iter().filter_map(|seat| seat.get(&key)).all(|own| *own == value) {
                seats.iter_mut().for_each(|seat| drop(seat.remove(&key)));
                settings[key] = value;
            }
        }
        let has_models = self.participants.iter().any(|person| person.agent.uses_model());
        let participant = |(person, seat): (&Participant, Map<String, Value>)| {
            let mut keys = json!(person.persona);
            keys["profile"] =
                json!(person.profile.as_ref().map(|profile| self.profile_keys(profile)));
            keys["label"] = json!(self.labels.get(person.name()));
            let limits = &self.constraints.traveller(person.name()).limits;
            if *limits != Limits::NONE {
                keys["limits"] = limits_keys(limits);
            }
            // If no seat has a model, `agent` is left out, so that `--model` can take the seats
            // over.
            keys["agent"] = json!(
                Some(person.agent)
                    .filter(|agent| agent.is_guest() || (has_models && *agent != AgentKind::Llm))
            );
            seat.into_iter().for_each(|(key, value)| keys[key] = value);
            keys
        };
        let constraints = &self.constraints;
        let mut file = json!({
            "title": self.title,
            "global_goals": self.global_goals,
            "conflict": self.conflict,
            "written_by": self.written_by,
            "constraints": {
                "travel_date": constraints.travel_date,
                "time_window_start": constraints.time_window_start.map(|time| time.to_string()),
                "time_window_end": constraints.time_window_end.map(|time| time.to_string()),
                "budget": constraints.budget.map(Money::exactly),
                "catalogue_only": constraints.catalogue_only.then_some(true),
                "exchange_rates": Some(&constraints.exchange_rates).filter(|rates| !rates.is_empty()),
            },
            "settings": settings,
            "questions": (!self.questions.is_empty()).then_some(&self.questions),
            "participants": self.participants.iter().zip(seats).map(participant).collect::<Value>(),
        });
        if let Some(Observed { agreed, outcome, satisfaction }) = &self.observed {
            let chosen = outcome.as_ref().zip(self.decision.as_ref());
            let choices = chosen.map(|(outcome, decision)| {
                outcome.terms().map(|term| decision.label(term)).collect::<Value>()
            });
            file["observed"] =
                json!({"agreed": agreed, "choices": choices, "satisfaction": satisfaction});
        }
        let matter = self.matter();
        let unchecked = match &matter {
            Matter::Tour(constraints) => {
                add_trip_keys(constraints, &mut file["constraints"]);
                &constraints.unchecked
            }
            Matter::Decision(decision) => {
                (file["issues"], file["constraints"]) = decision_keys(decision);
                &decision.unchecked
            }
        };
        if !unchecked.is_empty() {
            file["constraints"]["unchecked"] = json!(unchecked);
        }
        file
    }

    /// A profile's keys, without those that belong to the other kind of scenario or the other form
    /// of profile.
    fn profile_keys(&self, profile: &Profile) -> Value {
        let others: &[&str] = match self.matter() {
            Matter::Tour(_) => &["weights", "values"],
            Matter::Decision(_) if profile.values.is_empty() => &["weights", "values", "must_see"],
            Matter::Decision(_) => &["economy", "comfort", "risk_aversion", "likes", "must_see"],
        };
        let mut keys = json!(profile).as_object().cloned().unwrap_or_default();
        if let Some((decision, require)) = self.decision.as_ref().zip(keys.get_mut("require")) {
            *require = require_keys(&profile.require, decision);
        }
        keys.into_iter().filter(|(key, _)| !others.contains(&key.as_str())).collect()
    }
}

fn add_trip_keys(constraints: &Constraints, keys: &mut Value) {
    let base = constraints.base.as_ref().map(|base| match base {
        Base::Any => "any",
        Base::At(name) => name,
    });
    let meals = constraints
        .meals
        .iter()
        .map(|meal| (&*meal.name, format!("{}-{}", meal.earliest, meal.latest)));
    let bookings = (constraints.bookings.iter()).map(
        |booking| json!({"place": booking.place, "day": booking.day, "at": booking.at.to_string()}),
    );
    if constraints.is_trip() {
        keys["days"] = json!(constraints.days);
        keys["base"] = json!(base);
        keys["meals"] = json!((!constraints.meals.is_empty()).then(|| meals.collect::<Value>()));
        keys["bookings"] = bookings.collect();
        keys["subgroups"] = json!(constraints.subgroups.then_some(true));
    }
}

fn limits_keys(limits: &Limits) -> Value {
    let moment = |Moment { day, time }| format!("day {day} {time}");
    json!({
        "budget": limits.budget.map(Money::exactly),
        "arrives": limits.arrives.map(moment),
        "leaves": limits.leaves.map(moment),
        "price_class": limits.price_class,
        "needs": (!limits.needs.is_empty()).then_some(&limits.needs),
        "most_stops": limits.most_stops,
    })
}

pub(crate) fn protocol_keys(protocol: &Protocol) -> Value {
    let mut keys = json!(protocol);
    for (key, RuleChoice { name, options, .. }) in [
        ("turn_rule", &protocol.turn_rule),
        ("vote_turn_rule", &protocol.vote_turn_rule),
        ("voting_rule", &protocol.voting_rule),
    ] {
        keys[key] = json!(name);
        options.iter().for_each(|(option, value)| keys[option] = json!(value));
    }
    for (key, limit) in [("max_turns", protocol.max_turns), ("max_rounds", protocol.max_rounds)] {
        keys[key] = limit.map_or(json!("none"), Value::from);
    }
    keys
}

/// The values of a decision's `issues` and `constraints` keys.
fn decision_keys(decision: &Decision) -> (Value, Value) {
    let money = |amount| decision.money(amount).map(Money::exactly);
    let mut issues = json!(decision.issues);
    for term in decision.terms() {
        let option = decision.option(term);
        let keys = &mut issues[usize::from(term.issue)]["options"][usize::from(term.option)];
        keys["cost"] = json!(money(option.cost));
        let options = &decision.issues[usize::from(term.issue)].options;
        // The first option lists even the values that it lacks, which keeps the attributes in order.
        let written = |attribute: &Attribute| {
            let is_of_issue =
                || options.iter().any(|one| one.attributes.contains_key(&attribute.name));
            let unknown = || (term.option == 0 && is_of_issue()).then(|| "?".into());
            let value = option.attributes.get(&attribute.name).map(|value| attribute.write(value));
            Some((attribute.name.clone(), value.or_else(unknown)?))
        };
        if !decision.attributes.is_empty() {
            keys["attributes"] = decision.attributes.iter().filter_map(written).collect();
        }
    }
    let forbidden = decision
        .forbidden
        .iter()
        .map(|terms| terms.iter().map(|term| decision.label(*term)).collect::<Value>());
    let mut constraints = json!({"budget": decision.budget.and_then(money), "max_days": decision.max_days, "forbidden": forbidden.collect::<Value>()});
    if !decision.require.is_empty() {
        constraints["require"] = require_keys(&decision.require, decision);
    }
    (issues, constraints)
}

fn require_keys(require: &[Requirement], decision: &Decision) -> Value {
    let keys = |one: &Requirement| {
        let attribute = decision.attribute(&one.attribute).ok()?;
        let limit =
            |limit: Option<_>| limit.map(|limit| attribute.write(&AttributeValue::Number(limit)));
        let listed = |all: &[AttributeValue]| {
            all.iter().map(|value| attribute.write(value)).collect::<Value>()
        };
        let keys = json!({
            "at_least": limit(one.at_least), "at_most": limit(one.at_most),
            "is": listed(&one.one_of), "not": listed(&one.none_of),
        });
        Some((one.key(decision), keys))
    };
    require.iter().filter_map(keys).collect()
}

fn seat_keys(person: &Participant) -> Map<String, Value> {
    let mut keys = json!({"seed": person.seed, "max_steps": person.max_steps});
    if person.agent != AgentKind::Rules {
        keys["web_search"] = json!(person.web_search);
    }
    if person.agent.uses_model() {
        let settings = json!(person.model_settings);
        settings
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, value)| keys[key] = value.clone());
        keys["deliberation"] = json!(person.model_settings.deliberation);
        keys["model_name"] = json!(person.model);
        Participant::HELPERS.iter().for_each(|key| keys[key] = json!(person.helpers.get(*key)));
    }
    keys.as_object().cloned().unwrap_or_default()
}
