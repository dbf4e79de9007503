//! The utility, from 0 to 1, of a tour for one person.

mod appraisal;
mod interests;

use std::sync::{Arc, OnceLock};

use tourmeet_core::names;
use tourmeet_itinerary::{Itinerary, Stop, Traveller};

use crate::spending::Spending;
use crate::visit::People;
use crate::{CatalogueIndex, FavouriteTour, Profile, Visit};
pub use appraisal::Appraisal;
use interests::{BASE_INTEREST, KindAndInterest, diminished, interest};

/// A profile applied to one tour. Only the stops that its owner attends count.
#[derive(Debug)]
pub struct TourUtility {
    /// The preferences that this was made from.
    pub profile: Profile,
    /// The places, and the facts of the tour.
    pub index: Arc<CatalogueIndex>,
    /// This person alone, as a set of the tour's party.
    pub person: People,
    /// The number of days for which they are present, in whole or in part.
    days_present: u32,
    spending: Spending,
    /// This person's interest in each place in the catalogue.
    interests: Vec<f64>,
    must_see: Vec<usize>,
    /// The total interest of the best places that would fill their days if travel took no time. A
    /// plan's interest is measured against it.
    ideal: f64,
    has_meals: bool,
    /// For each place in the catalogue, whether this person vetoes it.
    is_vetoed: Vec<bool>,
    /// Puts a group in an order that depends only on its profiles.
    pub(crate) sort_key: String,
    pub(crate) favourite: OnceLock<FavouriteTour>,
}

impl TourUtility {
    /// Works out a person's interest in each place, on a tour in which nobody has limits.
    pub fn new(profile: Profile, index: Arc<CatalogueIndex>) -> Self {
        Self::of_participant("", profile, index)
    }

    /// Like [`Self::new`], for the participant of this name on any tour.
    pub fn of_participant(name: &str, profile: Profile, index: Arc<CatalogueIndex>) -> Self {
        let position = index.constraints.party_position(name);
        let traveller = index.constraints.traveller(name);
        let days = (1..=index.constraints.day_count())
            .filter_map(|day| traveller.hours_on(day, (index.start, index.end)));
        let most_stops = traveller.limits.most_stops.map_or(usize::MAX, |most| most as usize);
        let stops: Vec<usize> = days
            .map(|(from, to)| CatalogueIndex::stops_filling(to.since(from)).min(most_stops))
            .collect();
        let days_present = stops.len() as u32;
        let places = 0..index.facts.len();
        let is_must_see =
            |position: &usize| profile.must_see.contains(&index.place(*position).name);
        let must_see: Vec<usize> = places.clone().filter(is_must_see).collect();
        let interest = |position| {
            let liked = interest(&profile, |name| index.is_named(position, name));
            let liked = liked.min(liked * index.share_of_full_visit(position));
            if must_see.contains(&position) { liked.max(1.0) } else { liked }
        };
        let interests: Vec<f64> = places.clone().map(interest).collect();
        let has_meals = index.facts.iter().any(|facts| facts.is_meal && facts.is_for_visiting);
        let vetoes = |place| profile.vetoes.iter().any(|veto| index.is_named(place, veto));
        let is_vetoed: Vec<bool> = places.clone().map(vetoes).collect();
        let allowed = places.filter(|place| {
            !is_vetoed[*place] && (index.facts[*place].is_for_visiting || must_see.contains(place))
        });
        let mut all: Vec<KindAndInterest> =
            allowed.map(|place| (index.facts[place].kind + 1, interests[place])).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let mut best: Vec<f64> = diminished(&all, days_present.max(1)).collect();
        best.sort_by(|a, b| b.total_cmp(a));
        let best = best.iter().take(stops.iter().sum()).map(|interest| interest.max(0.0));
        let ideal = best.sum::<f64>().max(BASE_INTEREST);
        let sort_key = format!("{profile:?} {position}");
        Self {
            profile,
            person: 1 << position,
            days_present,
            spending: Spending::of(position, &index),
            index,
            interests,
            must_see,
            ideal,
            has_meals,
            is_vetoed,
            sort_key,
            favourite: OnceLock::new(),
        }
    }

    /// This person's position in the tour's party.
    pub fn position(&self) -> usize {
        self.person.trailing_zeros() as usize
    }

    /// This person, as the checker knows them.
    pub fn traveller(&self) -> &Traveller {
        &self.index.constraints.party()[self.position()]
    }

    /// The stops of a plan that this person attends.
    pub fn own_stops<'a>(&self, plan: &'a Itinerary) -> impl Iterator<Item = &'a Stop> + Clone {
        plan.stops.iter().filter(|stop| self.traveller().attends(stop))
    }

    /// Like [`Self::keenness`], but none for a place that they veto.
    pub fn taste(&self, place: usize) -> Option<f64> {
        (!self.rules_out(place)).then(|| self.keenness(place))
    }

    /// How much this person wants to go to a place in the catalogue. It is negative if they would
    /// rather not go.
    pub fn interest(&self, place: usize) -> f64 {
        self.interests[place]
    }

    /// Like [`Self::interest`], but a `must_see` place stands above every other.
    pub fn keenness(&self, place: usize) -> f64 {
        self.interests[place] + f64::from(self.must_see.contains(&place))
    }

    pub(crate) fn rules_out(&self, place: usize) -> bool {
        self.is_vetoed[place]
    }

    /// The positions in the catalogue of this person's `must_see` places.
    pub fn must_see(&self) -> &[usize] {
        &self.must_see
    }

    /// The veto that rules out a place in the catalogue.
    pub fn veto_of(&self, place: usize) -> Option<&str> {
        self.profile.vetoes.iter().map(String::as_str).find(|v| self.index.is_named(place, v))
    }

    /// The name of the first of their stops that is ruled out, or else that of the base, and the veto
    /// that does it.
    pub fn veto_in<'a>(&self, plan: &'a Itinerary) -> Option<(&'a str, &str)> {
        let catalogue = &self.index.catalogue;
        let of_base =
            || plan.base.as_deref().zip(self.veto_of(self.index.constraints.base_position(plan)?));
        let of_stops = self.own_stops(plan).find_map(|stop| {
            let mut vetoes = self.profile.vetoes.iter().map(String::as_str);
            let is_unlisted = catalogue.position_of(stop).is_none();
            let in_words = vetoes.find(|veto| is_unlisted && mentions(stop, veto));
            let veto = in_words.or_else(|| {
                catalogue.positions_involved(stop).into_iter().find_map(|place| self.veto_of(place))
            });
            Some((stop.name.as_str(), veto?))
        });
        of_stops.or_else(of_base)
    }

    /// The utility of a plan, in parts. A stop that is not in the catalogue is judged by the words
    /// of its name and description.
    pub fn appraise(&self, plan: &Itinerary) -> Appraisal {
        let mentioned = |position: usize, name: &str| mentions(&plan.stops[position], name);
        self.appraise_with(&self.index.visits(plan), mentioned)
    }

    /// Like [`Self::appraise`], but quick enough for a search. Every place must be in the
    /// catalogue.
    pub fn appraise_visits(&self, visits: &[Visit]) -> Appraisal {
        self.appraise_with(visits, |_, _| false)
    }
}

/// Whether `name`, or its plural, stands as whole words in a stop's name or description.
fn mentions(stop: &Stop, name: &str) -> bool {
    let words = |text: &str| {
        let words: Vec<String> = text.split([' ', '-', '/']).map(names::squash).collect();
        format!(" {}", words.join(" "))
    };
    let text = words(&stop.name) + &words(&stop.description) + " ";
    let name = words(name);
    [" ", "s ", "es "].iter().any(|ending| text.contains(&format!("{name}{ending}")))
}
