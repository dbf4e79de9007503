//! What the others would make of a whole trip, from the tastes that they have told.
//!
//! A trip has too many stops for a seat to learn each one's appeal from proposals and ballots. So it
//! writes a profile for each of the others from their words, and rates plans as they would.

use std::sync::Arc;

use tourmeet_core::Wish;
use tourmeet_utility::{CatalogueIndex, Profile, TourUtility};

/// The liking that is taken to be behind a wish for a kind of place, or against one.
const LIKING_OF_A_TAG: f64 = 0.5;
/// The same for one place. Most such wishes follow from tastes that are already known.
const LIKING_OF_A_PLACE: f64 = 0.1;
/// The weight of a trait that someone has complained about.
const WEIGHT_OF_A_COMPLAINT: f64 = 0.6;

/// Adds a wish to the profile that is estimated for its speaker. The places that someone asks for
/// as they propose are those that they came to see.
pub(super) fn add_wish(
    profile: &mut Profile,
    wish: &Wish,
    is_proposing: bool,
    index: &CatalogueIndex,
) {
    let is_place = |name: &str| index.catalogue.places().iter().any(|place| place.name == name);
    let liking = |name: &str| if is_place(name) { LIKING_OF_A_PLACE } else { LIKING_OF_A_TAG };
    match wish {
        Wish::Include(name) if is_proposing && is_place(name) => {
            profile.must_see.push(name.clone())
        }
        Wish::Include(name) => drop(profile.likes.insert(name.clone(), liking(name))),
        Wish::Drop(name) => drop(profile.likes.insert(name.clone(), -liking(name))),
        Wish::Cheaper => profile.economy = WEIGHT_OF_A_COMPLAINT,
        Wish::Gentler => profile.comfort = WEIGHT_OF_A_COMPLAINT,
        // A seat's beliefs keep the vetoes, and the rest are wishes about a decision.
        Wish::Never(_)
        | Wish::Favours(_)
        | Wish::Minds(..)
        | Wish::MindsNoMoreThan(_)
        | Wish::RulesOut(_) => {}
        _ => {}
    }
}

/// The utility that an estimated profile gives, or none if its owner has told no wishes, as a model or
/// a person never does in a form that rules can read.
pub(super) fn utility(
    name: &str,
    profile: &Profile,
    index: &Arc<CatalogueIndex>,
) -> Option<TourUtility> {
    (*profile != Profile::default())
        .then(|| TourUtility::of_participant(name, profile.clone(), index.clone()))
}
