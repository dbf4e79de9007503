//! An itinerary file: a list of stops, bare or under `stops`.

use tourmeet_itinerary::{Arrivals, Constraints, Itinerary, MOST_STOPS, StopDraft};

use crate::document::{Field, Table, Value};

#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub arrivals: Arrivals,
    /// Whether the catalogue supplies what is left out.
    pub fills_in: bool,
}

pub(crate) fn read(root: &Field, constraints: &Constraints, reading: Reading) -> Itinerary {
    let list = match root.node.value {
        Value::List(_) => Some(root.clone()),
        _ => root.table("at the top of the file").get("stops"),
    };
    let Some(list) = list else {
        root.fault("holds no itinerary; give a list of stops, bare or under `stops`");
        return Itinerary::default();
    };
    let stops = list.list();
    let stops: Vec<Table> =
        stops.iter().take(MOST_STOPS + 1).map(|s| s.table("in a stop")).collect();
    let draft = |stop: &Table| {
        StopDraft::from_fields(|key| {
            stop.get(key).and_then(|f| f.text()).unwrap_or_default().into()
        })
    };
    let mut drafts: Vec<StopDraft> = stops.iter().map(draft).collect();
    if reading.fills_in {
        StopDraft::fill_in(&mut drafts, constraints, reading.arrivals);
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
