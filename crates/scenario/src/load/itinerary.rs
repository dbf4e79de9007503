//! Reads an itinerary, which is a list of stops, either bare or under `stops` or `destinations`.

use tourmeet_core::names;
use tourmeet_document::{Field, KeyReader, Value};
use tourmeet_itinerary::{Arrivals, Constraints, Itinerary, MOST_STOPS, StopDraft};

#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub arrivals: Arrivals,
    /// Whether the catalogue supplies what is left out.
    pub fills_in: bool,
}

pub(crate) fn read(root: &Field, constraints: &Constraints, reading: Reading) -> Itinerary {
    let list = match root.node.value {
        Value::List(_) => Some(root.clone()),
        Value::Null | Value::Text(_) | Value::Map(_) => {
            stops_in(&root.table("at the top of the file"))
        }
    };
    let Some(list) = list else {
        root.fault("holds no itinerary; give a list of stops, bare or under `stops`");
        return Itinerary::default();
    };
    let stops = list.list();
    let stops: Vec<KeyReader> =
        stops.iter().take(MOST_STOPS + 1).map(|s| s.table("in a stop")).collect();
    let draft = |stop: &KeyReader| {
        StopDraft::from_fields(|key| {
            stop.get(key).and_then(|f| f.text()).unwrap_or_default().into()
        })
    };
    let mut drafts: Vec<StopDraft> = stops.iter().map(draft).collect();
    if reading.fills_in {
        StopDraft::fill_in(&mut drafts, constraints, reading.arrivals);
        let unknown_places = stops.iter().zip(&drafts).filter_map(|(stop, draft)| {
            let field = stop.get("place").or_else(|| stop.get("name"));
            unknown_place(draft, constraints).zip(field).map(|(why, field)| field.fault(why))
        });
        if unknown_places.count() > 0 {
            return Itinerary::default();
        }
    }
    Itinerary::from_drafts(&drafts, constraints, reading.arrivals).unwrap_or_else(|problems| {
        for problem in problems {
            let stop = &stops[problem.stop];
            match stop.get(problem.key) {
                Some(field) => field.fault(problem.message),
                None => stop.field.fault(format!("`{}` {}", problem.key, problem.message)),
            }
        }
        Itinerary::default()
    })
}

/// The paper's system saves a plan's stops as `destinations`, beside a `route` and a `summary` that
/// say the same again.
fn stops_in<'a>(top: &KeyReader<'a>) -> Option<Field<'a>> {
    for repetition in ["route", "summary"] {
        top.get(repetition);
    }
    top.get_any(&["stops", "destinations"])
}

/// Why the catalogue could not fill in a stop that relies on it.
fn unknown_place(draft: &StopDraft, constraints: &Constraints) -> Option<String> {
    let known = constraints.places.as_ref()?.places().iter().map(|place| &*place.name);
    let is_bare = draft.cost.trim().is_empty() || draft.stay_duration.trim().is_empty();
    (is_bare && draft.catalogue_place(constraints).is_none()).then(|| {
        let typed = if draft.name.trim().is_empty() { &draft.place } else { &draft.name };
        let name = names::shorten(typed, 60);
        let fix = "give its cost and its stay";
        match names::nearest(&name, known) {
            Some(near) => {
                format!("\"{name}\" is not in the catalogue; did you mean {near}? If not, {fix}")
            }
            None => format!("\"{name}\" is not in the catalogue; {fix}"),
        }
    })
}
