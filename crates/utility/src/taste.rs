//! What a tour is worth to one person, from 0 to 1.

use std::sync::Arc;

use smallvec::SmallVec;
use tourmeet_core::{Minutes, names};
use tourmeet_itinerary::{Itinerary, Stop};

use crate::{CatalogueIndex, Profile, Visit};

/// The interest of a place about which a profile says nothing.
const CURIOSITY: f64 = 0.2;
/// What is left of a place's interest for each better one of its kind in the day.
const SAME_KIND: f64 = 0.6;
/// The weight of enjoyment beside the traits, each of which weighs at most 1.
const ENJOYMENT_WEIGHT: f64 = 3.0;
/// The share of enjoyment that hangs on the `must_see` places, if there are any.
const MUST_SEE_SHARE: f64 = 0.3;
/// What is left of the enjoyment of a long day with no meal.
const HUNGRY: f64 = 0.75;
const LONG_DAY: Minutes = Minutes(5 * 60);
/// A visit that ends this near closing time is at risk from any delay.
const TIGHT: Minutes = Minutes(30);

/// A profile applied to one day in one city.
#[derive(Debug)]
pub struct TourUtility {
    pub profile: Profile,
    pub ground: Arc<CatalogueIndex>,
    /// For each place in the catalogue.
    interests: Vec<f64>,
    must_see: Vec<usize>,
    /// The interest of the best places that would fill the day, were they next door.
    ideal: f64,
    has_meals: bool,
}

/// A utility in parts, each already weighted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Appraisal {
    pub enjoyment: f64,
    pub cheapness: f64,
    pub comfort: f64,
    pub safety: f64,
    /// Whether it is a long day with no meal, which cost some of the enjoyment.
    pub hungry: bool,
}

impl Appraisal {
    #[inline]
    pub fn utility(self) -> f64 {
        self.enjoyment + self.cheapness + self.comfort + self.safety
    }
}

impl TourUtility {
    pub fn new(profile: Profile, ground: Arc<CatalogueIndex>) -> Self {
        let places = 0..ground.sites.len();
        let is_must_see = |index: &usize| profile.must_see.contains(&ground.place(*index).name);
        let must_see: Vec<usize> = places.clone().filter(is_must_see).collect();
        let interest = |index| {
            let liked = interest(&profile, |name| ground.is_named(index, name));
            if must_see.contains(&index) { liked.max(1.0) } else { liked }
        };
        let interests: Vec<f64> = places.clone().map(interest).collect();
        let has_meals = ground.sites.iter().any(|site| site.is_meal);
        let mut taste = Self { profile, ground, interests, must_see, ideal: 0.0, has_meals };
        let allowed = places.filter(|index| taste.veto_of(*index).is_none());
        let mut all = SmallVec::new();
        for index in allowed {
            insert_in_order(&mut all, (taste.ground.sites[index].kind + 1, taste.interests[index]));
        }
        let mut best: Vec<f64> = diminished(&all).collect();
        best.sort_by(|a, b| b.total_cmp(a));
        let best = best.iter().take(taste.ground.usual_stops()).map(|interest| interest.max(0.0));
        taste.ideal = best.sum::<f64>().max(CURIOSITY);
        taste
    }

    /// How much this person wants to go to a place in the catalogue; below zero, wants not to.
    pub fn interest(&self, place: usize) -> f64 {
        self.interests[place]
    }

    pub fn must_see(&self) -> &[usize] {
        &self.must_see
    }

    /// The veto that rules out a place in the catalogue.
    pub fn veto_of(&self, place: usize) -> Option<&str> {
        self.profile.vetoes.iter().map(String::as_str).find(|v| self.ground.is_named(place, v))
    }

    /// The first stop that is ruled out, and the veto that does it.
    pub fn veto_in<'a>(&self, plan: &'a Itinerary) -> Option<(&'a Stop, &str)> {
        let catalogue = &self.ground.catalogue;
        plan.stops.iter().find_map(|stop| {
            let mut vetoes = self.profile.vetoes.iter().map(String::as_str);
            let is_unlisted = catalogue.position_of(stop).is_none();
            let in_words = vetoes.find(|veto| is_unlisted && mentions(stop, veto));
            let veto = in_words.or_else(|| {
                catalogue.positions_involved(stop).into_iter().find_map(|place| self.veto_of(place))
            });
            Some((stop, veto?))
        })
    }

    /// A stop that is not in the catalogue is judged by the words of its name and description.
    pub fn appraise(&self, plan: &Itinerary) -> Appraisal {
        let mentioned = |index: usize, name: &str| mentions(&plan.stops[index], name);
        self.appraise_with(&self.ground.visits(plan), mentioned)
    }

    /// The same for places that are all in the catalogue, quickly enough for a search.
    pub fn appraise_visits(&self, visits: &[Visit]) -> Appraisal {
        self.appraise_with(visits, |_, _| false)
    }

    fn appraise_with(&self, visits: &[Visit], mentions: impl Fn(usize, &str) -> bool) -> Appraisal {
        let Profile { economy, comfort, risk_aversion, .. } = self.profile;
        let weights = ENJOYMENT_WEIGHT + economy + comfort + risk_aversion;
        let eats = |(index, visit): (usize, &Visit)| match visit.place {
            Some(place) => self.ground.sites[place].is_meal,
            None => ["lunch", "dinner", "restaurant"].iter().any(|word| mentions(index, word)),
        };
        let hungry = self.has_meals
            && self.ground.end.since(self.ground.start) >= LONG_DAY
            && !visits.iter().enumerate().any(eats);
        let enjoyment = self.enjoyment(visits, &mentions) * if hungry { HUNGRY } else { 1.0 };
        let cost: f64 = visits.iter().map(|visit| visit.cost).sum();
        Appraisal {
            enjoyment: ENJOYMENT_WEIGHT * enjoyment / weights,
            cheapness: economy * (1.0 - cost / self.ground.dear).max(0.0) / weights,
            comfort: comfort * (1.0 - self.ground.strain(visits)) / weights,
            safety: risk_aversion * (1.0 - self.risk(visits)) / weights,
            hungry,
        }
    }

    fn enjoyment(&self, visits: &[Visit], mentions: impl Fn(usize, &str) -> bool) -> f64 {
        // Rushing through a place gives only part of its interest.
        let seen = |visit: &Visit| {
            let usual = visit.place.map_or(Minutes(45), |place| self.ground.sites[place].stay);
            if visit.stay < usual { f64::from(visit.stay.0) / f64::from(usual.0) } else { 1.0 }
        };
        let worth = |(index, visit): (usize, &Visit)| match visit.place {
            Some(place) => (self.ground.sites[place].kind + 1, self.interests[place] * seen(visit)),
            None => (NO_KIND, interest(&self.profile, |name| mentions(index, name)) * seen(visit)),
        };
        let mut worths = SmallVec::<[_; 16]>::new();
        for visit in visits.iter().enumerate() {
            insert_in_order(&mut worths, worth(visit));
        }
        let total: f64 = diminished(&worths).sum();
        let interest = (total / self.ideal).clamp(0.0, 1.0);
        if self.must_see.is_empty() {
            return interest;
        }
        let seen_of = |place: &usize| {
            visits.iter().filter(|visit| visit.place == Some(*place)).map(seen).fold(0.0, f64::max)
        };
        let must_see = self.must_see.iter().map(seen_of).sum::<f64>() / self.must_see.len() as f64;
        (1.0 - MUST_SEE_SHARE) * interest + MUST_SEE_SHARE * must_see
    }

    fn risk(&self, visits: &[Visit]) -> f64 {
        let is_tight = |visit: &&Visit| {
            let safe_until = visit.start + visit.stay + TIGHT;
            visit.place.is_some_and(|place| {
                let mut open = self.ground.sites[place].open.iter();
                !open.any(|(opens, closes)| *opens <= visit.start && safe_until <= *closes)
            })
        };
        visits.iter().filter(is_tight).count() as f64 / visits.len().max(1) as f64
    }
}

impl CatalogueIndex {
    /// How tiring a day is, from 0 to 1: by its travel, and by stops beyond the usual number.
    pub fn strain(&self, visits: &[Visit]) -> f64 {
        let travel: u32 = visits.iter().map(|visit| visit.travel.0).sum();
        let travel = (f64::from(travel) / (self.day_length() / 3.0)).min(1.0);
        let packed = (visits.len() as f64 / self.usual_stops() as f64 - 0.8).clamp(0.0, 0.5) * 2.0;
        0.6 * travel + 0.4 * packed
    }
}

fn interest(profile: &Profile, applies: impl Fn(&str) -> bool) -> f64 {
    let liking: f64 = profile.likes.iter().filter(|(name, _)| applies(name)).map(|l| l.1).sum();
    (CURIOSITY + liking).clamp(-1.0, 1.2)
}

/// A kind of place, from 1, and its interest.
type Draw = (usize, f64);
const NO_KIND: usize = 0;

/// By kind, and the greatest first. A day has few stops, so this is quicker than sorting them.
#[inline]
fn insert_in_order(draws: &mut SmallVec<[Draw; 16]>, new: Draw) {
    draws.push(new);
    let (draws, is_later) = (&mut draws[..], |old: Draw| (old.0, new.1) > (new.0, old.1));
    let mut at = draws.len() - 1;
    while at > 0 && is_later(draws[at - 1]) {
        draws.swap(at, at - 1);
        at -= 1;
    }
}

/// Each interest, lessened for every greater one of the same kind. A dislike never wears off.
fn diminished(in_order: &[Draw]) -> impl Iterator<Item = f64> {
    let mut previous = (NO_KIND, 1.0);
    in_order.iter().map(move |&(kind, interest)| {
        let share =
            if kind != NO_KIND && kind == previous.0 { previous.1 * SAME_KIND } else { 1.0 };
        previous = (kind, share);
        interest.min(interest * share)
    })
}

/// Whether `name`, or its plural, stands as whole words in a stop's name or description.
fn mentions(stop: &Stop, name: &str) -> bool {
    let words = |text: &str| {
        let words: Vec<String> = text.split([' ', '-', '/']).map(names::squash).collect();
        format!(" {}", words.join(" "))
    };
    let (text, name) = (words(&stop.name) + &words(&stop.description) + " ", words(name));
    [" ", "s ", "es "].iter().any(|ending| text.contains(&format!("{name}{ending}")))
}
