//! Writes a plan as the keys that a person edits.

use serde_json::{Value, json};
use tourmeet_itinerary::{Itinerary, Stop};
use tourmeet_subject::{ByKind, Offer};

use crate::Scenario;

/// The keys of a stop that may be left to the catalogue and the timetable. Those of one group are kept
/// or left out together.
const OPTIONAL: [&[&str]; 6] = [
    &["as_written"],
    &["place"],
    &["cost"],
    &["travel_time_from_previous", "transport_mode", "transport_cost"],
    &["start_time"],
    &["description"],
];

impl Scenario {
    /// Keys that [`Self::read_plan`] reads as this very plan. They leave out whatever would be filled in
    /// the same, so that a price or a journey stays right when its stop is changed or moved.
    #[doc(hidden)]
    pub fn editable_plan(&self, offer: &Offer) -> Value {
        match offer.by_kind(&self.matter()) {
            Some(ByKind::Tour(itinerary, _)) => self.editable_itinerary(itinerary),
            Some(ByKind::Decision(outcome, decision)) => {
                let choice = |term| (decision.issue_of(term), &*decision.option(term).name);
                json!({"choices": outcome.terms().map(choice).collect::<Value>()})
            }
            None => Value::Null,
        }
    }

    fn editable_itinerary(&self, itinerary: &Itinerary) -> Value {
        let mut keys = json!({"stops": []});
        if let Some(base) = &itinerary.base {
            keys["base"] = json!(base);
        }
        let mut written: Vec<Value> = Vec::new();
        for stop in &itinerary.stops {
            // A stop depends only on the earlier stops of its day.
            let earlier = written.iter().filter(|one| one["day"] == json!(stop.day));
            let earlier: Vec<&Value> = earlier.collect();
            let mut reads_back = |own: &Value| {
                keys["stops"] = json!([&earlier[..], &[own]].concat());
                let read = self.read_plan(&keys).ok();
                read.is_some_and(|read| {
                    read.as_tour().and_then(|plan| plan.stops.last()) == Some(stop)
                })
            };
            let mut own = in_full(stop);
            for group in OPTIONAL {
                let mut shorter = own.clone();
                if let Some(shorter) = shorter.as_object_mut() {
                    shorter.retain(|key, _| !group.contains(&key.as_str()));
                }
                if shorter != own && reads_back(&shorter) {
                    own = shorter;
                }
            }
            written.push(own);
        }
        keys["stops"] = written.into();
        keys
    }
}

fn in_full(stop: &Stop) -> Value {
    let mut keys = json!({
        "name": stop.name,
        "place": stop.place,
        "day": stop.day,
        "who": (!stop.who.is_empty()).then_some(&stop.who),
        "start_time": stop.start_time.clock().to_string(),
        "stay_duration": stop.stay_duration.0,
        "cost": stop.cost.exactly(),
        "travel_time_from_previous": stop.travel_time_from_previous.0,
        "transport_mode": stop.transport_mode,
        "transport_cost": stop.transport_cost.exactly(),
        "description": stop.description,
        "as_written": true,
    });
    if let Some(keys) = keys.as_object_mut() {
        keys.retain(|_, value| !value.is_null());
    }
    keys
}
