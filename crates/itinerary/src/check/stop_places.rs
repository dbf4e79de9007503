//! Which places of the catalogue a stop is at.

use tourmeet_core::Money;

use crate::catalogue::Catalogue;
use crate::constraints::Constraints;
use crate::mentions::{Mention, Relation};
use crate::place::Place;
use crate::stop::Stop;

/// All that the checker needs to know of one stop's places.
#[derive(Debug, Default)]
pub(super) struct StopPlaces<'a> {
    /// The places that the group visits. The stop's own place is the first.
    pub visited: Vec<&'a Place>,
    /// The free places that the stop lies inside, such as a district.
    pub surrounding: Vec<&'a Place>,
    /// The places that only its description says that the group visits.
    pub described: Vec<&'a Place>,
    /// Words that are nearly the name of a place, and that place.
    pub near_miss: Option<(&'a str, &'a Place)>,
}

impl<'a> StopPlaces<'a> {
    pub(super) fn of(stop: &'a Stop, constraints: &'a Constraints) -> Self {
        let Some(catalogue) = constraints.places.as_deref() else { return Self::default() };
        let places = catalogue.places();
        let mentions = catalogue.names().mentions(&stop.name);
        let own = catalogue.position_of(stop);
        let mut stop_places = Self::default();
        stop_places.visited.extend(own.map(|own| &places[own]));
        let mut known = Vec::from_iter(own);
        for mention in mentions.iter().filter(|mention| mention.relation != Relation::Near) {
            if known.contains(&mention.place) {
                continue;
            }
            known.push(mention.place);
            let place = &places[mention.place];
            // In "Clube de Fado, Alfama" the free place says only where the other one is.
            if place.price.is_none_or(Money::is_zero) {
                stop_places.surrounding.push(place);
            } else {
                stop_places.visited.push(place);
            }
        }
        if own.is_none_or(|own| places[own].description != stop.description) {
            let described = catalogue
                .names()
                .described_visits(&stop.description, own.is_none() && mentions.is_empty())
                .into_iter();
            let others = described.filter(|place| !known.contains(place));
            stop_places.described = others.map(|place| &places[place]).collect();
        }
        stop_places.near_miss = near_miss(stop, catalogue, &mentions, &known);
        stop_places
    }
}

fn near_miss<'a>(
    stop: &'a Stop,
    catalogue: &'a Catalogue,
    mentions: &[Mention],
    known: &[usize],
) -> Option<(&'a str, &'a Place)> {
    let is_unlisted = |text: &&str| catalogue.names().named(text).is_none();
    let find = |text, exact| catalogue.near_misses().find(text, exact, known);
    let in_place = stop.place.as_deref().filter(is_unlisted).and_then(|text| find(text, &[]));
    let in_name = || Some(stop.name.as_str()).filter(is_unlisted).and_then(|t| find(t, mentions));
    let (words, place) = in_place.or_else(in_name)?;
    Some((words, &catalogue.places()[place]))
}
