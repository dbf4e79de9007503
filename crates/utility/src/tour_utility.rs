//! The utility, from 0 to 1, of a tour for one person.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;
use tourmeet_core::{Minutes, names};
use tourmeet_itinerary::{Itinerary, Stop};

use crate::{CatalogueIndex, FavouriteDay, Profile, Visit};

/// The interest of a place about which a profile says nothing.
const BASE_INTEREST: f64 = 0.2;
/// A place's interest is multiplied by this for each better place of its kind in the day.
const SAME_KIND_FACTOR: f64 = 0.6;
/// The weight of enjoyment beside the traits, each of which weighs at most 1.
const ENJOYMENT_WEIGHT: f64 = 3.0;
/// The share of enjoyment that depends on the `must_see` places, if there are any.
const MUST_SEE_SHARE: f64 = 0.3;
/// The enjoyment of a long day is multiplied by this if it has no meal.
const NO_MEAL_FACTOR: f64 = 0.75;
const LONG_DAY: Minutes = Minutes(5 * 60);
/// A visit that ends this near closing time is at risk from any delay.
const CLOSING_MARGIN: Minutes = Minutes(30);

/// A profile applied to one day in one city.
#[derive(Debug)]
pub struct TourUtility {
    /// The preferences that this was made from.
    pub profile: Profile,
    /// The places, and the facts of the day.
    pub index: Arc<CatalogueIndex>,
    /// This person's interest in each place in the catalogue.
    interests: Vec<f64>,
    must_see: Vec<usize>,
    /// The total interest of the best places that would fill the day if travel took no time. A
    /// day's interest is measured against it.
    ideal: f64,
    has_meals: bool,
    /// For each place in the catalogue, whether this person vetoes it.
    is_vetoed: Vec<bool>,
    /// Puts a group in an order that depends only on its profiles.
    pub(crate) sort_key: String,
    pub(crate) favourite: OnceLock<FavouriteDay>,
}

/// The parts of a tour's utility, each already weighted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Appraisal {
    /// The part that comes from the places visited.
    pub enjoyment: f64,
    /// The part that comes from spending little.
    pub cheapness: f64,
    /// The part that comes from short journeys and an unhurried day.
    pub comfort: f64,
    /// The part that comes from knowing that each place is open, and leaving well before it closes.
    pub safety: f64,
    /// Whether it is a long day with no meal, which cost some of the enjoyment.
    pub lacks_meal: bool,
}

impl Appraisal {
    /// The sum of the parts, from 0 to 1.
    #[inline]
    pub fn utility(self) -> f64 {
        self.enjoyment + self.cheapness + self.comfort + self.safety
    }
}

impl TourUtility {
    /// Works out this person's interest in each place.
    pub fn new(profile: Profile, index: Arc<CatalogueIndex>) -> Self {
        let places = 0..index.facts.len();
        let is_must_see =
            |position: &usize| profile.must_see.contains(&index.place(*position).name);
        let must_see: Vec<usize> = places.clone().filter(is_must_see).collect();
        let interest = |position| {
            let liked = interest(&profile, |name| index.is_named(position, name));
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
        let mut best: Vec<f64> = diminished(&all).collect();
        best.sort_by(|a, b| b.total_cmp(a));
        let best = best.iter().take(index.usual_stops()).map(|interest| interest.max(0.0));
        let ideal = best.sum::<f64>().max(BASE_INTEREST);
        let sort_key = format!("{profile:?}");
        Self {
            profile,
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

    /// The first stop that is ruled out, and the veto that does it.
    pub fn veto_in<'a>(&self, plan: &'a Itinerary) -> Option<(&'a Stop, &str)> {
        let catalogue = &self.index.catalogue;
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

    fn appraise_with(&self, visits: &[Visit], mentions: impl Fn(usize, &str) -> bool) -> Appraisal {
        let Profile { economy, comfort, risk_aversion, .. } = self.profile;
        let weights = ENJOYMENT_WEIGHT + economy + comfort + risk_aversion;
        let eats = |(position, visit): (usize, &Visit)| match visit.place {
            Some(place) => self.index.facts[place].is_meal,
            None => ["lunch", "dinner", "restaurant"].iter().any(|word| mentions(position, word)),
        };
        let lacks_meal = self.has_meals
            && self.index.end.since(self.index.start) >= LONG_DAY
            && !visits.iter().enumerate().any(eats);
        let enjoyment =
            self.enjoyment(visits, &mentions) * if lacks_meal { NO_MEAL_FACTOR } else { 1.0 };
        let cost: f64 = visits.iter().map(|visit| visit.cost).sum();
        Appraisal {
            enjoyment: ENJOYMENT_WEIGHT * enjoyment / weights,
            cheapness: economy * (1.0 - cost / self.index.cost_ceiling).max(0.0) / weights,
            comfort: comfort * (1.0 - self.index.fatigue(visits)) / weights,
            safety: risk_aversion * (1.0 - self.risk(visits)) / weights,
            lacks_meal,
        }
    }

    fn enjoyment(&self, visits: &[Visit], mentions: impl Fn(usize, &str) -> bool) -> f64 {
        // Rushing through a place gives only part of its interest.
        let seen = |visit: &Visit| {
            let usual = visit.place.map_or(Minutes(45), |place| self.index.facts[place].stay);
            if visit.stay < usual { f64::from(visit.stay.0) / f64::from(usual.0) } else { 1.0 }
        };
        let kind_and_interest = |(position, visit): (usize, &Visit)| match visit.place {
            Some(place) => (self.index.facts[place].kind + 1, self.interests[place] * seen(visit)),
            None => {
                (NO_KIND, interest(&self.profile, |name| mentions(position, name)) * seen(visit))
            }
        };
        let mut interests = SmallVec::<[_; 16]>::new();
        for visit in visits.iter().enumerate() {
            insert_in_order(&mut interests, kind_and_interest(visit));
        }
        let total: f64 = diminished(&interests).sum();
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
            let safe_until = visit.start + visit.stay + CLOSING_MARGIN;
            visit.place.is_some_and(|place| {
                let facts = &self.index.facts[place];
                let mut openings = facts.openings.iter();
                !facts.has_certain_hours
                    || !openings.any(|one| one.opens <= visit.start && safe_until <= one.closes)
            })
        };
        visits.iter().filter(is_tight).count() as f64 / visits.len().max(1) as f64
    }
}

fn interest(profile: &Profile, applies: impl Fn(&str) -> bool) -> f64 {
    let liking: f64 = profile.likes.iter().filter(|(name, _)| applies(name)).map(|l| l.1).sum();
    (BASE_INTEREST + liking).clamp(-1.0, 1.2)
}

/// A place's kind and its interest. Kinds are counted from 1, which leaves 0 for an unlisted place.
type KindAndInterest = (usize, f64);
const NO_KIND: usize = 0;

/// Keeps the entries ordered by kind, and within a kind by falling interest. A day has few stops,
/// so this is quicker than sorting them.
#[inline]
fn insert_in_order(entries: &mut SmallVec<[KindAndInterest; 16]>, new: KindAndInterest) {
    entries.push(new);
    let entries = &mut entries[..];
    let is_later = |old: KindAndInterest| (old.0, new.1) > (new.0, old.1);
    let mut at = entries.len() - 1;
    while at > 0 && is_later(entries[at - 1]) {
        entries.swap(at, at - 1);
        at -= 1;
    }
}

/// Each interest, reduced for every greater one of the same kind. A negative interest always counts
/// in full.
fn diminished(in_order: &[KindAndInterest]) -> impl Iterator<Item = f64> {
    let mut previous = (NO_KIND, 1.0);
    in_order.iter().map(move |&(kind, interest)| {
        let share =
            if kind != NO_KIND && kind == previous.0 { previous.1 * SAME_KIND_FACTOR } else { 1.0 };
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
    let text = words(&stop.name) + &words(&stop.description) + " ";
    let name = words(name);
    [" ", "s ", "es "].iter().any(|ending| text.contains(&format!("{name}{ending}")))
}
