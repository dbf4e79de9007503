//! Tells apart the places that share a name, such as the branches of a chain.

use std::collections::{BTreeMap, BTreeSet};

use tourmeet_core::names;

use crate::place::Place;

/// Adds its street to each name that several places have, or else a number. `streets` has an entry
/// for each place. It returns how many places were renamed.
pub fn make_names_distinct(places: &mut [Place], streets: &[String]) -> usize {
    let mut sharing: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (position, place) in places.iter().enumerate() {
        sharing.entry(names::squash(&place.name)).or_default().push(position);
    }
    let all_names = places.iter().flat_map(Place::names);
    let mut taken: BTreeSet<String> = all_names.map(|name| names::squash(name)).collect();
    let mut renamed = 0;
    for positions in sharing.into_values().filter(|positions| positions.len() > 1) {
        let mut numbers = (1_u32..).map(|number| number.to_string());
        for position in positions {
            let place = &mut places[position];
            let street = streets[position].split(',').next().unwrap_or_default().trim();
            let suffixes =
                [names::shorten(street, 40).into_owned()].into_iter().chain(&mut numbers);
            let mut choices = suffixes.map(|suffix| format!("{} ({suffix})", place.name));
            if let Some(name) = choices.find(|name| taken.insert(names::squash(name))) {
                place.name = name;
                renamed += 1;
            }
        }
    }
    renamed
}
