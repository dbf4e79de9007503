//! Reads GeoJSON, which Google Takeout also writes, and the JSON that Overpass answers with.

use std::borrow::Cow;
use std::collections::BTreeMap;

use geojson::{Geometry, GeometryValue, Position};
use serde::Deserialize;
use serde_json::Value;
use tourmeet_core::{names, wire};
use tourmeet_itinerary::{Column, Point, Row};

use super::Fault;
use crate::osm_tags::{OSM_CREDIT, Properties};
use crate::source::{Source, coordinates};

pub(super) fn read(text: &str, chosen: &[(Column, String)]) -> Result<Source, Fault> {
    let json: Value =
        serde_json::from_str(&wire::without_lone_surrogates(text)).map_err(|error| {
            Fault(
                Some(error.line().max(1)),
                format!("is not JSON ({error}); download or export it again"),
            )
        })?;
    if json["elements"].is_array() {
        return Ok(read_overpass(&json, chosen)?);
    }
    let features = match json["features"].as_array().or(json.as_array()) {
        Some(features) => &features[..],
        None if json["type"] == "Feature" => std::slice::from_ref(&json),
        None if json["durations"].is_array() => {
            let why = "holds a router's journey times, and no places; `tourmeet places travel` asks a router for those";
            return Err(why.to_owned().into());
        }
        None => {
            let why =
                "is neither GeoJSON nor an answer from Overpass; it needs `features` or `elements`";
            return Err(why.to_owned().into());
        }
    };
    let mut source = Source::default();
    for feature in features {
        let cells = cells_of(feature.get("properties").unwrap_or(feature));
        let properties = Properties(cells.iter().map(|(key, text)| (*key, &**text)).collect());
        source.note_headings(cells.iter().map(|(key, _)| *key), chosen);
        let mut row = if !properties.are_osm_tags() {
            properties.plain_row(chosen)
        } else if properties.is_no_destination() {
            continue;
        } else {
            source.credit(OSM_CREDIT);
            properties.osm_row(chosen)
        };
        add_name_from_link(&mut row);
        add_geometry(&mut row, &feature["geometry"]);
        source.add_row(row)?;
    }
    let stated = ["copyright", "attribution", "license"].map(|key| json[key].as_str());
    for credit in stated.into_iter().flatten() {
        let is_given =
            credit.to_lowercase().contains("openstreetmap") && !source.credits.is_empty();
        source.credits.extend((!is_given).then(|| credit.into()));
    }
    Ok(source)
}

/// The values of an object as text, with those of any objects in it. Takeout keeps a place's name
/// under `location`, and some converters keep OpenStreetMap's tags under `tags`.
fn cells_of(object: &Value) -> Vec<(&str, Cow<'_, str>)> {
    let mut cells = Vec::new();
    for (key, value) in object.as_object().into_iter().flatten() {
        match value {
            Value::String(text) => cells.push((key.as_str(), text.into())),
            Value::Number(_) => cells.push((key, value.to_string().into())),
            Value::Bool(is_so) => cells.push((key, if *is_so { "yes" } else { "no" }.into())),
            Value::Array(items) => {
                cells.push((
                    key,
                    items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("|").into(),
                ));
            }
            Value::Object(_) => cells.extend(cells_of(value)),
            Value::Null => {}
        }
    }
    cells
}

/// For some saved places, Takeout gives only a link that searches for the name and the address.
fn add_name_from_link(row: &mut Row) {
    let Ok(link) = reqwest::Url::parse(row.cell(Column::Link)) else { return };
    let searched =
        link.query_pairs().find(|(key, words)| key == "q" && words.contains(char::is_alphabetic));
    if let Some((_, words)) = searched {
        let (name, address) = words.split_once(',').unwrap_or((&words, ""));
        row.add(Column::Name, name);
        row.add(Column::Address, address);
    }
}

fn add_geometry(row: &mut Row, geometry: &Value) {
    let point = |position: &Position| match position.as_slice() {
        [longitude, latitude, ..] => Point::new(*latitude, *longitude),
        _ => None,
    };
    let centre = |geometry: Geometry| {
        Point::centre(
            positions(&geometry.value).into_iter().map(point).collect::<Option<Vec<_>>>()?,
        )
    };
    match Geometry::deserialize(geometry).ok().and_then(centre) {
        // Takeout writes this for a place whose position it does not give.
        Some(Point { latitude: 0.0, longitude: 0.0 }) => {}
        Some(centre) => row.add(Column::Coordinates, &coordinates(centre)),
        None if geometry.is_null() => {}
        None => row.add(Column::Coordinates, &names::shorten(&geometry.to_string(), 80)),
    }
}

fn positions(geometry: &GeometryValue) -> Vec<&Position> {
    match geometry {
        GeometryValue::Point { coordinates } => vec![coordinates],
        GeometryValue::MultiPoint { coordinates } | GeometryValue::LineString { coordinates } => {
            coordinates.iter().collect()
        }
        GeometryValue::MultiLineString { coordinates } | GeometryValue::Polygon { coordinates } => {
            coordinates.iter().flatten().collect()
        }
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.iter().flatten().flatten().collect()
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().flat_map(|part| positions(&part.value)).collect()
        }
    }
}

pub(crate) fn read_overpass(json: &Value, chosen: &[(Column, String)]) -> Result<Source, String> {
    let elements = json["elements"].as_array().map_or(&[][..], Vec::as_slice);
    let outlines = Outlines::new(elements);
    let mut source = Source::default();
    source.credit(OSM_CREDIT);
    if let Some(remark) = json["remark"].as_str() {
        source.notices.push(format!(
            "may be cut short, since Overpass remarks: {}",
            names::shorten(remark, 200)
        ));
    }
    for element in elements.iter().filter(|element| element["tags"].is_object()) {
        let cells = cells_of(&element["tags"]);
        let tags = Properties(cells.iter().map(|(key, text)| (*key, &**text)).collect());
        source.note_headings(cells.iter().map(|(key, _)| *key), chosen);
        if !tags.is_no_destination() {
            let mut row = tags.osm_row(chosen);
            outlines
                .centre(element)
                .into_iter()
                .for_each(|centre| row.add(Column::Coordinates, &coordinates(centre)));
            source.add_row(row)?;
        }
    }
    Ok(source)
}

/// The centres of the nodes and ways in an answer. A way or a relation names those that it is made
/// of, unless the query asked for its centre or its geometry.
struct Outlines<'a>(BTreeMap<(&'a str, i64), Point>);

impl<'a> Outlines<'a> {
    fn new(elements: &'a [Value]) -> Self {
        let mut outlines = Self(BTreeMap::new());
        for kind in ["node", "way"] {
            for element in elements.iter().filter(|element| element["type"] == kind) {
                if let Some((id, centre)) = element["id"].as_i64().zip(outlines.centre(element)) {
                    outlines.0.insert((kind, id), centre);
                }
            }
        }
        outlines
    }

    fn centre(&self, element: &Value) -> Option<Point> {
        let point = |value: &Value, latitude: &str, longitude: &str| {
            Point::new(value[latitude].as_f64()?, value[longitude].as_f64()?)
        };
        let items = |key: &str| element[key].as_array().into_iter().flatten();
        let known = |kind: Option<&str>, id: &Value| self.0.get(&(kind?, id.as_i64()?)).copied();
        let bounds = &element["bounds"];
        let corners = [point(bounds, "minlat", "minlon"), point(bounds, "maxlat", "maxlon")];
        let parts = (corners.into_iter())
            .chain(items("geometry").map(|corner| point(corner, "lat", "lon")))
            .chain(items("nodes").map(|id| known(Some("node"), id)))
            .chain(items("members").map(|member| known(member["type"].as_str(), &member["ref"])));
        (point(element, "lat", "lon"))
            .or_else(|| point(&element["center"], "lat", "lon"))
            .or_else(|| Point::centre(parts.flatten()))
    }
}
