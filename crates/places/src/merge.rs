//! Joins the entries that are one place, by their names and the distance between them.

use std::collections::BTreeMap;

use tourmeet_core::names;
use tourmeet_itinerary::Point;

use crate::entry::Entry;
use crate::kind_words::Purpose;

/// The side of a square of the map, in degrees. It is longer than any distance that is merged.
const SQUARE_DEGREES: f64 = 0.02;

type Square = (i32, i32);

/// Joins entries, and returns them in their first order. Where two say different things, the
/// earlier one is kept.
pub(crate) fn merge(entries: Vec<Entry>) -> Vec<Entry> {
    let mut groups = Groups { entries: &entries, nearby: BTreeMap::new(), named: BTreeMap::new() };
    // An entry with no position can be matched only once all the others have been.
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_key(|index| entries[*index].place.location.is_none());
    let mut leaders = vec![0; entries.len()];
    for index in order {
        leaders[index] = groups.join(index);
    }
    let mut merged: Vec<Entry> = Vec::new();
    let mut positions: BTreeMap<usize, usize> = BTreeMap::new();
    for (entry, leader) in entries.into_iter().zip(leaders) {
        match *positions.entry(leader).or_insert(merged.len()) {
            position if position == merged.len() => merged.push(entry),
            position => merged[position].fill_from(entry),
        }
    }
    merged
}

/// The first entry of each place, which leads its group, found by any of its names.
struct Groups<'a> {
    entries: &'a [Entry],
    nearby: BTreeMap<(String, Square), Vec<usize>>,
    named: BTreeMap<String, Vec<usize>>,
}

impl Groups<'_> {
    /// Returns the leader of the group that an entry belongs in, which may be the entry itself.
    fn join(&mut self, index: usize) -> usize {
        let place = &self.entries[index].place;
        let keys: Vec<String> = place.names().map(|name| names::squash(name)).collect();
        let leader = match place.location {
            Some(point) => self.nearest(index, &keys, point),
            None => self.only_namesake(index, &keys[0]),
        };
        for key in keys.into_iter().filter(|_| leader.is_none()) {
            if let Some(point) = place.location {
                self.nearby.entry((key.clone(), square(point))).or_default().push(index);
            }
            self.named.entry(key).or_default().push(index);
        }
        leader.unwrap_or(index)
    }

    fn nearest(&self, index: usize, keys: &[String], point: Point) -> Option<usize> {
        let entry = &self.entries[index];
        let (row, column) = square(point);
        let squares =
            || (-1..=1).flat_map(|up| (-1..=1).map(move |across| (row + up, column + across)));
        let candidates = keys
            .iter()
            .flat_map(|key| squares().filter_map(|square| self.nearby.get(&(key.clone(), square))));
        let near = candidates.flatten().filter_map(|leader| {
            let other = &self.entries[*leader];
            let km = other.place.location?.km_to(point);
            (may_be_one(entry, other) && km <= furthest_km(entry, other)).then_some((km, *leader))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, leader)| leader)
    }

    fn only_namesake(&self, index: usize, key: &str) -> Option<usize> {
        let &[leader] = &self.named.get(key)?[..] else { return None };
        let (entry, other) = (&self.entries[index], &self.entries[leader]);
        let is_another_branch = entry.source == other.source && entry.address != other.address;
        (may_be_one(entry, other) && !is_another_branch).then_some(leader)
    }
}

fn square(point: Point) -> Square {
    (
        (point.latitude / SQUARE_DEGREES).floor() as i32,
        (point.longitude / SQUARE_DEGREES).floor() as i32,
    )
}

fn may_be_one(a: &Entry, b: &Entry) -> bool {
    let [ours, theirs] = [a, b].map(|entry| Purpose::of(&entry.place));
    let has_no_kind = a.place.tags.is_empty() || b.place.tags.is_empty();
    has_no_kind || ours == theirs || ours.is_eating_or_drinking() && theirs.is_eating_or_drinking()
}

/// How far apart two entries for one place may be. Branches of a chain can be very close, while
/// two sources may put a palace at different gates.
fn furthest_km(a: &Entry, b: &Entry) -> f64 {
    let may_be_a_chain = [a, b].iter().any(|entry| Purpose::of(&entry.place) != Purpose::Sight);
    match (a.source == b.source, may_be_a_chain) {
        (true, true) => 0.02,
        (true, false) => 0.1,
        (false, true) => 0.15,
        (false, false) => 0.5,
    }
}
