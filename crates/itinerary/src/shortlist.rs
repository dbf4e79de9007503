//! Chooses the places that a model is told of, when a catalogue has too many to list.

use std::collections::BTreeMap;

use crate::Point;
use crate::constraints::Constraints;
use crate::place::Place;

/// One in this many places on a shortlist is somewhere to eat.
const PLACES_TO_A_MEAL: usize = 5;
const MOST_BASES: usize = 4;
/// A place's appeal is multiplied by this for each place of its kind that is listed already.
const SAME_KIND_FACTOR: f64 = 0.85;

impl Constraints {
    /// The positions of at most `most` places, in the catalogue's order. Each text of `wishes` takes
    /// its turn to add the place that suits it best, so that everyone finds something. A place that
    /// is shut throughout the tour is left out, and places to eat are chosen near the others.
    /// The booked places and a few bases come on top of `most`.
    #[doc(hidden)]
    pub fn shortlist(&self, wishes: &[String], most: usize) -> Vec<usize> {
        let Some(catalogue) = &self.places else { return Vec::new() };
        let places = catalogue.places();
        if places.len() <= most {
            return (0..places.len()).collect();
        }
        let appeals: Vec<Vec<f64>> =
            wishes.iter().map(|text| appeal(catalogue.match_scores(text), places)).collect();
        let usable = (0..places.len())
            .filter(|at| places[*at].is_for_visiting() && self.opens_during_tour(&places[*at]));
        let suits_everyone = |at: &usize| {
            self.party().iter().all(|who| who.unmet_need(Some(&places[*at])).is_none())
        };
        let usable =
            usable.filter(|at| suits_everyone(at) || (self.subgroups && !places[*at].is_meal()));
        let (meals, sights): (Vec<usize>, Vec<usize>) =
            usable.partition(|at| places[*at].is_meal());
        let for_meals = (most / PLACES_TO_A_MEAL).max(self.meals.len() * self.day_count() as usize);
        let meal_count = meals.len().min(for_meals).min(most / 2);
        let mut listed = take_turns(sights, &appeals, places, most - meal_count, |_| 1.0);
        let located: Vec<Point> = listed.iter().filter_map(|at| places[*at].location).collect();
        let nearness = |place: &Place| {
            let distances = located.iter().filter_map(|sight| Some(sight.km_to(place.location?)));
            1.0 / (1.0 + distances.reduce(f64::min).unwrap_or(1.0))
        };
        listed.extend(take_turns(meals, &appeals, places, most - listed.len(), nearness));
        listed.extend(take_turns(self.possible_bases(), &appeals, places, MOST_BASES, nearness));
        listed
            .extend(self.bookings.iter().filter_map(|booking| catalogue.position(&booking.place)));
        listed.sort_unstable();
        listed.dedup();
        listed
    }

    fn opens_during_tour(&self, place: &Place) -> bool {
        let (start, end) = self.longest_window();
        (1..=self.day_count()).any(|day| {
            let openings = place.openings(self.date_of(day));
            openings.is_none_or(|all| all.iter().any(|one| one.opens < end && start < one.closes))
        })
    }
}

/// How well each place suits one person. Among places that match their words equally, those that
/// are well known, and those that the catalogue knows more of, come first.
fn appeal(matches: Vec<f64>, places: &[Place]) -> Vec<f64> {
    let appeal = |(matched, place): (f64, &Place)| {
        let facts = [place.hours.is_some(), place.price.is_some(), place.location.is_some()];
        let known = facts.into_iter().filter(|is_known| *is_known).count() as f64;
        let is_notable = place.tags.iter().any(|tag| tag == Place::NOTABLE);
        (matched + 0.05) * (1.0 + 0.2 * known) * if is_notable { 2.0 } else { 1.0 }
    };
    matches.into_iter().zip(places).map(appeal).collect()
}

fn take_turns(
    candidates: Vec<usize>,
    appeals: &[Vec<f64>],
    places: &[Place],
    count: usize,
    factor: impl Fn(&Place) -> f64,
) -> Vec<usize> {
    let mut candidates: Vec<(usize, f64)> =
        candidates.into_iter().map(|at| (at, factor(&places[at]))).collect();
    let mut kind_factors: BTreeMap<Option<&String>, f64> = BTreeMap::new();
    let mut taken = Vec::new();
    for appeal in appeals.iter().cycle().take(count.min(candidates.len())) {
        let worth = |(at, factor): (usize, f64)| {
            appeal[at] * factor * kind_factors.get(&places[at].tags.first()).unwrap_or(&1.0)
        };
        let worths = candidates.iter().copied().map(worth).enumerate();
        let Some((best, _)) = worths.rev().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let (place, _) = candidates.remove(best);
        *kind_factors.entry(places[place].tags.first()).or_insert(1.0) *= SAME_KIND_FACTOR;
        taken.push(place);
    }
    taken
}
