//! Chooses which places to keep when there are too many.

use std::collections::BTreeMap;

use tourmeet_itinerary::{Place, Point};

use crate::entry::Entry;
use crate::kind_words::Purpose;

/// Keeps `most` entries in their order. A day needs meals as well as sights, so each purpose gets a
/// share, which goes to the places nearest to `near`, or else to those that most is known of.
pub(crate) fn keep_best(entries: &mut Vec<Entry>, most: usize, near: Option<Point>) {
    let metres = |entry: &Entry| {
        let km =
            near.map(|near| entry.place.location.map_or(f64::INFINITY, |point| point.km_to(near)));
        (km.unwrap_or_default() * 1000.0) as u64
    };
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_cached_key(|index| {
        (metres(&entries[*index]), std::cmp::Reverse(usefulness(&entries[*index].place)))
    });
    let mut counts: BTreeMap<Purpose, usize> = BTreeMap::new();
    let mut turns: Vec<(usize, usize)> = Vec::new();
    for index in order {
        let purpose = Purpose::of(&entries[index].place);
        let count = counts.entry(purpose).or_default();
        *count += 1;
        turns.push((*count * interval(purpose), index));
    }
    turns.sort_unstable();
    let mut is_kept = vec![false; entries.len()];
    turns.into_iter().take(most).for_each(|(_, index)| is_kept[index] = true);
    let mut is_kept = is_kept.into_iter();
    entries.retain(|_| is_kept.next().unwrap_or_default());
}

/// One place with this purpose is kept for every so many sights.
fn interval(purpose: Purpose) -> usize {
    match purpose {
        Purpose::Sight => 1,
        Purpose::Meal => 2,
        Purpose::Drink => 5,
        Purpose::Lodging => 10,
        Purpose::Practical => 100,
    }
}

fn usefulness(place: &Place) -> u32 {
    let marks = [
        (place.location.is_some(), 8),
        (place.tags.iter().any(|tag| tag == Place::NOTABLE), 4),
        (place.hours.is_some(), 3),
        // Statues and plaques are many, and would crowd out the museums.
        (place.usual_stay().0 >= 45, 3),
        (place.price.is_some(), 1),
    ];
    marks.into_iter().filter(|(is_so, _)| *is_so).map(|(_, points)| points).sum()
}
