//! Reads an itinerary, which is a list of stops, either bare or under `stops` or `destinations`.

use tourmeet_core::names;
use tourmeet_document::{Field, KeyReader, Value};
use tourmeet_itinerary::{Arrivals, Constraints, Itinerary, PlanDraft, StopDraft};

use super::trip::day_of_trip;

#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub arrivals: Arrivals,
    /// Whether the catalogue supplies what is left out.
    pub fills_in: bool,
    /// The plan whose days `replace_days` replaces.
    pub plan_to_amend: Option<&'a Itinerary>,
}

pub(crate) fn read(root: &Field, constraints: &Constraints, reading: Reading) -> Itinerary {
    let top = match root.node.value {
        Value::List(_) => None,
        Value::Null | Value::Text(_) | Value::Map(_) => Some(root.table("at the top of the file")),
    };
    let list = top.as_ref().map_or(Some(root.clone()), stops_in);
    let base = top.as_ref().and_then(|top| top.get("base")?.text()).unwrap_or_default();
    let replaced = top.as_ref().and_then(|top| top.get_any(&["replace_days", "replace_day"]));
    let amends = replaced.and_then(|field| amendment(&field, constraints, reading));
    let Some(list) = list else {
        root.fault("holds no itinerary; give a list of stops, bare or under `stops`");
        return Itinerary::default();
    };
    let stops = list.list();
    let stops: Vec<KeyReader> = stops
        .iter()
        .take(constraints.most_stops_in_a_plan() + 1)
        .map(|s| s.table("in a stop"))
        .collect();
    let draft = |stop: &KeyReader| {
        let text = |key| stop.get(key).and_then(|field| field.text()).unwrap_or_default().into();
        let mut draft = StopDraft::from_fields(text);
        draft.day = text("day");
        stop.set("as_written", &mut draft.as_written, Field::flag);
        let who = stop.get("who").map(|field| field.list()).unwrap_or_default();
        draft.who = who.iter().filter_map(Field::text).map(String::from).collect();
        draft
    };
    let drafts: Vec<StopDraft> = stops.iter().map(draft).collect();
    if reading.fills_in {
        let unknown_places = stops.iter().zip(&drafts).filter_map(|(stop, draft)| {
            let field = stop.get("place").or_else(|| stop.get("name"));
            unknown_place(draft, constraints).zip(field).map(|(why, field)| field.fault(why))
        });
        if unknown_places.count() > 0 {
            return Itinerary::default();
        }
    }
    let draft = PlanDraft { stops: drafts, base: base.into(), fills_in: reading.fills_in, amends };
    draft.read(constraints, reading.arrivals).unwrap_or_else(|problems| {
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

/// The plan to amend, and the days of it that `replace_days` lists.
fn amendment(
    field: &Field,
    constraints: &Constraints,
    reading: Reading,
) -> Option<(Itinerary, Vec<u32>)> {
    let days = field.list();
    let days: Vec<u32> =
        days.iter().filter_map(|day| day.read(|typed| day_of_trip(typed, constraints))).collect();
    days.first()?;
    if reading.plan_to_amend.is_none() {
        field.fault("has no plan to amend; give every day, and remove this key");
    }
    Some((reading.plan_to_amend?.clone(), days))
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
    let mut draft = draft.clone();
    draft.take_times_from_name(constraints);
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
