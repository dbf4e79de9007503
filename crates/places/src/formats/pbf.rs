//! Reads an OpenStreetMap extract. A building or a park is a way or a relation, which names its
//! parts and has no position of its own. So the file is read up to three times: for the places, for
//! the ways that relations name, and for the nodes that ways name.

use std::collections::BTreeMap;
use std::path::Path;

use osmpbf::{BlobDecode, BlobReader, Element, RelMemberType};
use tourmeet_itinerary::{Column, Point, Row};

use crate::Progress;
use crate::import::ImportOptions;
use crate::osm_tags::{OSM_CREDIT, Properties};
use crate::source::{MOST_ROWS, Source, coordinates};

/// So many nodes of a way are enough to find its centre.
const MOST_CORNERS: usize = 16;

/// A place with the ids of the ways and nodes that it is made of.
struct Found {
    row: Row,
    ways: Vec<i64>,
    nodes: Vec<i64>,
}

pub(super) fn read(
    path: &Path,
    options: &ImportOptions,
    progress: Progress,
) -> Result<Source, String> {
    let mut found = Vec::new();
    scan(path, "finding places", progress, |element| {
        found.extend(place(&element, options));
        found.len() <= MOST_ROWS
    })?;
    let mut ways: BTreeMap<i64, Vec<i64>> =
        found.iter().flat_map(|place| &place.ways).map(|id| (*id, Vec::new())).collect();
    if !ways.is_empty() && found.len() <= MOST_ROWS {
        scan(path, "finding their outlines", progress, |element| {
            if let Element::Way(way) = element
                && let Some(nodes) = ways.get_mut(&way.id())
            {
                *nodes = corners(way.refs());
            }
            true
        })?;
    }
    for place in &mut found {
        place.nodes.extend(place.ways.iter().flat_map(|id| &ways[id]));
    }
    let mut nodes: BTreeMap<i64, Option<Point>> =
        found.iter().flat_map(|place| &place.nodes).map(|id| (*id, None)).collect();
    if !nodes.is_empty() && found.len() <= MOST_ROWS {
        scan(path, "finding their positions", progress, |element| {
            if let Some((id, point)) = node(&element)
                && let Some(position) = nodes.get_mut(&id)
            {
                *position = point;
            }
            true
        })?;
    }
    let mut source = Source::default();
    source.credit(OSM_CREDIT);
    // Any tag may occur somewhere in an extract.
    source.note_headings(options.columns.iter().map(|(_, key)| &**key), &options.columns);
    for Found { mut row, nodes: ids, .. } in found {
        let centre = Point::centre(ids.iter().filter_map(|id| nodes[id]));
        row.add(Column::Coordinates, &centre.map(coordinates).unwrap_or_default());
        source.add_row(row)?;
    }
    Ok(source)
}

/// Gives `visit` each element of the file, until it returns false.
fn scan(
    path: &Path,
    what: &str,
    progress: Progress,
    mut visit: impl FnMut(Element) -> bool,
) -> Result<(), String> {
    let size =
        path.metadata().map_err(|error| format!("cannot be read ({error}); check the path"))?.len();
    let damaged =
        |error| format!("is damaged, or is not an .osm.pbf file ({error}); download it again");
    for blob in BlobReader::seekable_from_path(path).map_err(damaged)? {
        let blob = blob.map_err(damaged)?;
        progress(what, blob.offset().map_or(0, |offset| offset.0), size);
        if let BlobDecode::OsmData(block) = blob.decode().map_err(damaged)?
            && !block.elements().all(&mut visit)
        {
            break;
        }
    }
    Ok(())
}

/// The id and position of a node.
fn node(element: &Element) -> Option<(i64, Option<Point>)> {
    match element {
        Element::Node(node) => Some((node.id(), Point::new(node.lat(), node.lon()))),
        Element::DenseNode(node) => Some((node.id(), Point::new(node.lat(), node.lon()))),
        Element::Way(_) | Element::Relation(_) => None,
    }
}

fn corners(ids: impl ExactSizeIterator<Item = i64>) -> Vec<i64> {
    let step = ids.len().div_ceil(MOST_CORNERS).max(1);
    ids.step_by(step).collect()
}

fn place(element: &Element, options: &ImportOptions) -> Option<Found> {
    let tags = Properties(match element {
        Element::Node(node) => node.tags().collect(),
        Element::DenseNode(node) => node.tags().collect(),
        Element::Way(way) => way.tags().collect(),
        Element::Relation(relation) => relation.tags().collect(),
    });
    let point = node(element).and_then(|(_, point)| point);
    let is_named = tags.0.iter().any(|(key, _)| matches!(*key, "name" | "name:en"));
    if !is_named
        || tags.kind().is_none()
        || tags.is_no_destination()
        || point.is_some_and(|point| !options.is_within(point))
    {
        return None;
    }
    let mut found =
        Found { row: tags.osm_row(&options.columns), ways: Vec::new(), nodes: Vec::new() };
    found.row.add(Column::Coordinates, &point.map(coordinates).unwrap_or_default());
    match element {
        Element::Way(way) => found.nodes = corners(way.refs()),
        Element::Relation(relation) => {
            let members =
                |kind| relation.members().filter(move |member| member.member_type == kind);
            found.ways = corners(
                members(RelMemberType::Way)
                    .map(|way| way.member_id)
                    .collect::<Vec<_>>()
                    .into_iter(),
            );
            found.nodes = members(RelMemberType::Node)
                .map(|node| node.member_id)
                .take(MOST_CORNERS)
                .collect();
        }
        Element::Node(_) | Element::DenseNode(_) => {}
    }
    Some(found)
}
