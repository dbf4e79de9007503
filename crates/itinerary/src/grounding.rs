//! Which places of the catalogue a stop is at.

use tourmeet_core::{Money, names};

use crate::mentions::{Mention, Relation};
use crate::{Catalogue, Constraints, Itinerary, Place, Stop};

/// All that the checker needs to know of one stop's places.
#[derive(Debug, Default)]
pub(crate) struct Grounding<'a> {
    /// The places that the group visits. The stop's own place is the first.
    pub visited: Vec<&'a Place>,
    /// The free places that the stop lies inside, such as a district.
    pub surrounding: Vec<&'a Place>,
    /// The places that only its description says that the group visits.
    pub described: Vec<&'a Place>,
    /// Words that are nearly the name of a place, and that place.
    pub near_miss: Option<(&'a str, &'a Place)>,
}

impl<'a> Grounding<'a> {
    pub(crate) fn of(stop: &'a Stop, constraints: &'a Constraints) -> Self {
        let Some(catalogue) = constraints.places.as_deref() else { return Self::default() };
        let places = catalogue.places();
        let mentions = catalogue.names().mentions(&stop.name);
        let own = catalogue.position_of(stop);
        let mut grounding = Self::default();
        grounding.visited.extend(own.map(|own| &places[own]));
        let mut known = Vec::from_iter(own);
        for mention in mentions.iter().filter(|mention| mention.relation != Relation::Near) {
            if known.contains(&mention.place) {
                continue;
            }
            known.push(mention.place);
            let place = &places[mention.place];
            // In "Clube de Fado, Alfama" the free place says only where the other one is.
            match place.price.is_none_or(Money::is_zero) {
                true => grounding.surrounding.push(place),
                false => grounding.visited.push(place),
            }
        }
        if own.is_none_or(|own| places[own].description != stop.description) {
            let described = catalogue
                .names()
                .described_visits(&stop.description, own.is_none() && mentions.is_empty())
                .into_iter();
            let others = described.filter(|place| !known.contains(place));
            grounding.described = others.map(|place| &places[place]).collect();
        }
        grounding.near_miss = near_miss(stop, catalogue, &mentions, &known);
        grounding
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

impl Catalogue {
    /// The position of the place that a stop is at. A stop with no `place` goes by its name.
    #[doc(hidden)]
    pub fn position_of(&self, stop: &Stop) -> Option<usize> {
        match &stop.place {
            Some(place) => self.names().named(place),
            None => self.position(&stop.name),
        }
    }

    /// The positions of the places that a person's vetoes are held against: every place that a stop
    /// visits or, if it visits none, every place that it is near.
    #[doc(hidden)]
    pub fn positions_involved(&self, stop: &Stop) -> Vec<usize> {
        let own = self.position_of(stop);
        let mentions = self.names().mentions(&stop.name).into_iter();
        let involved = mentions.filter(|found| own.is_none() || found.relation != Relation::Near);
        own.into_iter().chain(involved.map(|found| found.place)).collect()
    }
}

impl Constraints {
    /// The place in the catalogue that a stop is at.
    #[doc(hidden)]
    pub fn place_of(&self, stop: &Stop) -> Option<&Place> {
        let catalogue = self.places.as_ref()?;
        Some(&catalogue.places()[catalogue.position_of(stop)?])
    }

    /// The place against which a stop was checked. A plan that version 0.1 stored does not say, so
    /// there only a stop that is named exactly as a place counts.
    #[doc(hidden)]
    pub fn verified_place(&self, stop: &Stop) -> Option<&Place> {
        let catalogue = self.places.as_ref()?;
        let position = catalogue.names().named(stop.place.as_ref().unwrap_or(&stop.name))?;
        Some(&catalogue.places()[position])
    }

    /// Equal for two stops at one place.
    #[doc(hidden)]
    pub fn stop_key(&self, stop: &Stop) -> String {
        names::squash(self.place_of(stop).map_or(&stop.name, |place| &place.name))
    }

    /// A stop's name, followed by its place if the name does not say which that is.
    #[doc(hidden)]
    pub fn stop_title(&self, stop: &Stop) -> String {
        match self.place_of(stop).filter(|place| Some(*place) != self.place(&stop.name)) {
            Some(place) => format!("{} ({})", stop.name, place.name),
            None => stop.name.clone(),
        }
    }

    /// Whether a stop's cost is zero only because the catalogue has no price for its place.
    #[doc(hidden)]
    pub fn is_price_unknown(&self, stop: &Stop) -> bool {
        stop.cost.is_zero() && self.place_of(stop).is_some_and(|place| place.price.is_none())
    }

    /// A stop's cost for people to read: an amount, "free" or "price unknown".
    #[doc(hidden)]
    pub fn describe_cost(&self, stop: &Stop) -> String {
        match stop.cost.is_zero() {
            true if self.is_price_unknown(stop) => "price unknown".into(),
            true => "free".into(),
            false => stop.cost.to_string(),
        }
    }

    /// A plan's total for people to read, with "at least" before it if a price is unknown.
    #[doc(hidden)]
    pub fn describe_total(&self, plan: &Itinerary) -> String {
        let is_partial = plan.stops.iter().any(|stop| self.is_price_unknown(stop));
        format!("{}{}", if is_partial { "at least " } else { "" }, plan.total_cost(self))
    }
}
