//! A tour's final plan for map apps, as GeoJSON or GPX.

use serde::Serialize;
use serde_json::{Value, json};
use tourmeet_core::names::{inert, list};
use tourmeet_itinerary::{Point, Stop};

use crate::final_plan::FinalPlan;
use crate::templates::render;
use crate::transcript::Transcript;

const NO_COORDINATES: &str =
    "has no stop with coordinates; a map needs a catalogue that gives them";

/// A stop or the base.
#[derive(Serialize)]
struct Marker {
    name: String,
    /// `stop` or `base`.
    kind: &'static str,
    description: String,
    /// The further properties that GeoJSON has for a stop.
    #[serde(skip)]
    details: Value,
    location: Option<Point>,
}

/// The way that some people go on one day, in straight lines.
#[derive(Serialize)]
struct Route {
    name: String,
    day: u32,
    who: Vec<String>,
    points: Vec<Point>,
}

impl FinalPlan<'_> {
    fn marker(&self, position: usize, stop: &Stop) -> Marker {
        let constraints = self.constraints;
        let place = constraints.verified_place(stop);
        let day = constraints.days.map(|_| constraints.day_title(stop.trip_day()));
        let facts = [
            day,
            Some(format!("{}-{}", stop.start_time, stop.end_time())),
            Some(constraints.describe_cost(stop)),
        ];
        let cautions = [
            place.is_none().then(|| "unverified".to_owned()),
            constraints.to_confirm_at(stop).map(|what| format!("confirm {what}")),
        ];
        let words = facts.into_iter().flatten().chain(constraints.remarks_on(stop));
        let words: Vec<String> = words.chain(cautions.into_iter().flatten()).collect();
        Marker {
            name: inert(&stop.name),
            kind: "stop",
            description: inert(&words.join("; ")),
            details: json!({
                "position": position,
                "place": place.map(|place| &place.name),
                "day": stop.trip_day(),
                "date": constraints.date_of(stop.trip_day()),
                "start_time": stop.start_time.clock().to_string(),
                "end_time": stop.end_time().clock().to_string(),
                "who": constraints.only_for(stop),
            }),
            location: self.location(stop),
        }
    }

    fn markers(&self) -> Result<Vec<Marker>, &'static str> {
        let base = self.plan.base.iter().map(|name| Marker {
            name: inert(name),
            kind: "base",
            description: "Where each day starts and ends".into(),
            details: json!({}),
            location: self.base_location(),
        });
        let stops = (1..).zip(&self.plan.stops).map(|(position, stop)| self.marker(position, stop));
        let markers: Vec<Marker> = stops.chain(base).collect();
        markers.iter().find_map(|marker| marker.location).ok_or(NO_COORDINATES)?;
        Ok(markers)
    }

    fn routes(&self) -> Vec<Route> {
        let of_day = |day| {
            self.routes_on(day).into_iter().map(move |(people, points)| {
                let whose =
                    if people.is_empty() { String::new() } else { format!(": {}", list(&people)) };
                let name = inert(&(self.constraints.day_title(day) + &whose));
                Route { name, day, who: people.into_iter().map(inert).collect(), points }
            })
        };
        (1..=self.constraints.day_count()).flat_map(of_day).collect()
    }
}

/// Writes a tour's final plan as GeoJSON, with a point for each stop and a line for each day's route.
/// A stop with no coordinates has no geometry. An error completes a sentence that starts with the
/// meeting's name.
pub fn geojson(meeting: &Transcript) -> Result<String, &'static str> {
    let tour = FinalPlan::of(meeting)?;
    let position = |point: &Point| [point.longitude, point.latitude];
    let feature = |geometry: Value, properties: Value| json!({"type": "Feature", "geometry": geometry, "properties": properties});
    let points = tour.markers()?.into_iter().map(|marker| {
        let mut properties = marker.details;
        properties["name"] = marker.name.into();
        properties["kind"] = marker.kind.into();
        properties["description"] = marker.description.into();
        let point = |point| json!({"type": "Point", "coordinates": position(point)});
        feature(marker.location.as_ref().map(point).into(), properties)
    });
    let lines = tour.routes().into_iter().map(|Route { name, day, who, points }| {
        let line = json!({"type": "LineString", "coordinates": points.iter().map(position).collect::<Vec<_>>()});
        let who = (!who.is_empty()).then_some(who);
        feature(line, json!({"name": name, "kind": "route", "day": day, "who": who}))
    });
    let collection = json!({
        "type": "FeatureCollection",
        "name": inert(&meeting.scenario.title),
        "attribution": tour.credit(),
        "features": points.chain(lines).collect::<Value>(),
    });
    Ok(format!("{collection:#}"))
}

/// Writes a tour's final plan as GPX, with a waypoint for each stop that has coordinates and a route
/// for each day. An error completes a sentence that starts with the meeting's name.
pub fn gpx(meeting: &Transcript) -> Result<String, &'static str> {
    let tour = FinalPlan::of(meeting)?;
    let values = json!({
        "title": inert(&meeting.scenario.title),
        "credit": tour.credit(),
        "markers": tour.markers()?,
        "routes": tour.routes(),
    });
    Ok(render("plan.xml", &values))
}
