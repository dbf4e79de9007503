//! Itineraries, as a model reads and writes them.

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_core::{Cause, Fault, Persona};
use tourmeet_itinerary::{Arrivals, Constraints, Difference, Itinerary, Place, Stop, StopDraft};

use super::Subject;
use super::extract::{Object, field, text_of};
use super::schema::{object, text};

/// A larger catalogue is left to `search`.
const MOST_LISTED: usize = 40;
const MOST_STOPS_DECODED: u32 = 12;

pub struct Tour {
    pub constraints: Arc<Constraints>,
    pub arrivals: Arrivals,
}

impl Tour {
    /// A model that is asked for a `start_time` writes one even where it is only a lower bound.
    fn time_key(&self) -> &'static str {
        if self.arrivals == Arrivals::Stated { "start_time" } else { "not_before" }
    }

    fn currencies(&self) -> Vec<&'static str> {
        let rated = self.constraints.exchange_rates.keys().copied();
        [self.constraints.home_currency()].into_iter().chain(rated).map(|c| c.code()).collect()
    }

    fn listed_places(&self, persona: &Persona) -> Vec<Value> {
        let Some(catalogue) = &self.constraints.places else { return Vec::new() };
        let wanted =
            catalogue.matching(&format!("{} {}", persona.personal_goals, persona.preferences));
        let others = catalogue.places().iter().filter(|place| !wanted.contains(place));
        let entry = |place: &Place| json!({"name": place.name, "facts": place.facts(self.constraints.travel_date)});
        wanted.iter().copied().chain(others).take(MOST_LISTED).map(entry).collect()
    }
}

fn describe_stop(index: usize, stop: &Stop) -> String {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (name, from, to) = (one_line(&stop.name), stop.start_time, stop.end_time());
    let mut line = format!("{}. {from}-{to} {name}, {}", index + 1, stop.cost);
    let journey = [
        (index > 0).then(|| stop.travel_time_from_previous.to_string()),
        (index > 0 && !stop.transport_mode.is_empty()).then(|| one_line(&stop.transport_mode)),
        (!stop.transport_cost.is_zero()).then(|| format!("fare {}", stop.transport_cost)),
    ];
    let journey: Vec<String> = journey.into_iter().flatten().collect();
    if !journey.is_empty() {
        line += &format!(" (getting there: {})", journey.join(", "));
    }
    if !stop.description.is_empty() {
        line += &format!(": {}", super::history::quote(&stop.description));
    }
    line + "\n"
}

impl Subject for Tour {
    type Proposal = Itinerary;

    const REPLY_KEY: &str = "stops";

    fn constraints(&self) -> Vec<String> {
        self.constraints.describe()
    }

    fn describe(&self, plan: &Itinerary) -> String {
        let stops = plan.stops.iter().enumerate().map(|(index, stop)| describe_stop(index, stop));
        format!("{}Total: {}", stops.collect::<String>(), plan.total_cost(&self.constraints))
    }

    fn difference(&self, current: &Itinerary, proposed: &Itinerary) -> String {
        Difference::between(current, proposed, &self.constraints).to_string()
    }

    fn guidance(&self, persona: &Persona) -> Value {
        json!({
            "stated_arrivals": self.arrivals == Arrivals::Stated,
            "currencies": self.currencies(),
            "has_budget": self.constraints.budget.is_some(),
            "starts_at": self.constraints.time_window_start.unwrap_or(Constraints::USUAL_START).to_string(),
            "places": self.listed_places(persona),
        })
    }

    fn schema(&self, narrowed: bool) -> Value {
        let shaped = |pattern: String| {
            if narrowed { json!({"type": "string", "pattern": pattern}) } else { text(0, false) }
        };
        let clock = "([01][0-9]|2[0-3]):[0-5][0-9]";
        let time = match self.arrivals {
            Arrivals::Stated => format!("^{clock}$"),
            _ => format!("^({clock})?$"),
        };
        let codes = self.currencies().join("|");
        let money = || shaped(format!("^(0|[1-9][0-9]{{0,7}})([.][0-9]{{2}})? ({codes})$"));
        let minutes = || {
            let bounded = json!({"type": "integer", "minimum": 0, "maximum": 999});
            if narrowed { bounded } else { json!({"type": "integer"}) }
        };
        let stop = object(vec![
            ("name", text(60, narrowed)),
            ("description", text(120, narrowed)),
            ("transport_mode", text(20, narrowed)),
            ("travel_time_from_previous", minutes()),
            ("transport_cost", money()),
            (self.time_key(), shaped(time)),
            ("stay_duration", minutes()),
            ("cost", money()),
        ]);
        let mut stops = json!({"type": "array", "items": stop});
        if narrowed {
            (stops["minItems"], stops["maxItems"]) = (1.into(), MOST_STOPS_DECODED.into());
        }
        object(vec![(Self::REPLY_KEY, stops)])
    }

    fn read(&self, reply: &Object) -> Result<Itinerary, Fault> {
        let malformed = |why: String| Fault::new(Cause::Malformed, why);
        let draft = |stop: &Value| {
            let stop = stop.as_object()?;
            Some(StopDraft::from_fields(|key| match key {
                "start_time" if field(stop, key).is_none() => text_of(stop, self.time_key()),
                _ => text_of(stop, key),
            }))
        };
        let stops = field(reply, Self::REPLY_KEY).and_then(Value::as_array);
        let drafts: Option<Vec<StopDraft>> =
            stops.and_then(|stops| stops.iter().map(draft).collect());
        let drafts =
            drafts.ok_or_else(|| malformed("\"stops\" must be a list of objects.".into()))?;
        Itinerary::from_drafts(&drafts, &self.constraints, self.arrivals).map_err(|problems| {
            let sentences = problems.iter().take(8).map(|problem| {
                let key = if problem.key == "start_time" { self.time_key() } else { problem.key };
                format!("Stop {}, {key}: {}.", problem.stop + 1, problem.message)
            });
            malformed(sentences.collect::<Vec<_>>().join(" "))
        })
    }
}
