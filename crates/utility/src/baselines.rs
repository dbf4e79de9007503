//! The plans that the usual strategies of group recommendation give (Masthoff 2004, "Group modeling:
//! selecting a sequence of television items to suit a group of viewers").

use std::sync::Arc;

use tourmeet_core::{Dice, Seed};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_itinerary::Constraints;
use tourmeet_subject::{Matter, Offer};

use crate::{
    CatalogueIndex, DecisionUtility, LocalSearch, Profile, Space, TourPlanner, TourUtility,
    Utility, lay_out,
};

const SEARCH_STEPS: u64 = 20_000;
/// A random tour is laid out from so many places for each day, which is more than will fit.
const RANDOM_PLACES_A_DAY: usize = 10;
const MOST_DRAWS: usize = 100_000;
const MOST_LAYOUTS: usize = 20;

/// Makes one figure, where more is better, of everyone's utilities.
pub type Aggregate = fn(&[f64]) -> f64;

/// The best plan that a search finds by `aggregate`, even if someone is below their reservation.
pub fn best_found(people: &[&Utility], aggregate: Aggregate) -> Option<Offer> {
    match people.first()? {
        Utility::Tour(first) => {
            let people: Vec<&TourUtility> = people.iter().filter_map(|one| one.as_tour()).collect();
            let visits =
                TourPlanner::for_people(&people).search(&[], SEARCH_STEPS, Seed(0), |visits| {
                    let each = people.iter().map(|person| person.appraise_visits(visits).utility());
                    aggregate(&each.collect::<Vec<_>>())
                });
            (!visits.is_empty()).then(|| Offer::Tour(first.index.itinerary(&visits)))
        }
        Utility::Decision(first) => {
            let space = &*first.space;
            let share = |person: &Utility, term| match person {
                Utility::Decision(person) => person.share(term),
                Utility::Tour(_) => 0.0,
            };
            let terms = || space.decision.terms();
            let table = terms().flat_map(|term| people.iter().map(move |one| share(one, term)));
            let search = LocalSearch { space, table: table.collect(), allowed: terms().collect() };
            let start = any_valid_outcome(space.decision.clone())?;
            Some(Offer::Decision(search.climb(start, |utilities, _| aggregate(utilities))))
        }
    }
}

/// The plan that gives any one person the most, which is someone's favourite. Between equals, the
/// one with more welfare wins.
pub fn most_pleasure(people: &[&Utility]) -> Option<Offer> {
    let favourite = |person: &&Utility| match person {
        Utility::Tour(person) => {
            let favourite = person.favourite();
            favourite.utility.map(|_| Offer::Tour(favourite.plan.clone()))
        }
        Utility::Decision(person) => person.favourite().map(Offer::Decision),
    };
    let rank = |offer: &Offer| {
        let utilities = || people.iter().map(|person| person.of(offer));
        // Rounding lets two favourites that are both worth 1 count as equals.
        ((utilities().fold(0.0, f64::max) * 1e9).round(), utilities().sum::<f64>())
    };
    let favourites = people.iter().filter_map(favourite).map(|offer| (rank(&offer), offer));
    favourites
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, offer)| offer)
}

/// A valid plan that takes no account of anybody's wishes.
pub fn random_plan(matter: &Matter, seed: Seed) -> Option<Offer> {
    let mut dice = seed.dice();
    match matter {
        Matter::Tour(constraints) => random_tour(constraints.clone(), &mut dice),
        Matter::Decision(decision) => random_outcome(decision, &mut dice).map(Offer::Decision),
    }
}

fn random_tour(constraints: Arc<Constraints>, dice: &mut Dice) -> Option<Offer> {
    let wanted = RANDOM_PLACES_A_DAY * constraints.day_count() as usize;
    let index = CatalogueIndex::new(constraints);
    let places: Vec<usize> =
        (0..index.facts.len()).filter(|place| index.facts[*place].is_for_visiting).collect();
    let mut plans = (0..MOST_LAYOUTS).map(|_| {
        let drawn = dice.shuffled(places.clone());
        lay_out(&index, &drawn[..wanted.min(drawn.len())])
    });
    plans.find(|plan| !plan.stops.is_empty()).map(Offer::Tour)
}

/// Every valid outcome is equally likely, unless valid ones are too rare to be drawn.
fn random_outcome(decision: &Arc<Decision>, dice: &mut Dice) -> Option<Outcome> {
    let space = Space::new(decision.clone());
    let mut draws = (0..MOST_DRAWS).map(|_| {
        let choices = decision.issues.iter().map(|issue| dice.below(issue.options.len()) as u16);
        Outcome { choices: choices.collect() }
    });
    draws.find(|outcome| space.permits(outcome)).or_else(|| any_valid_outcome(decision.clone()))
}

fn any_valid_outcome(decision: Arc<Decision>) -> Option<Outcome> {
    let content_with_anything = Profile { reservation: 0.0, ..Profile::default() };
    DecisionUtility::new(content_with_anything, Space::new(decision).into()).favourite()
}
