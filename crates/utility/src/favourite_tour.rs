//! The tour that one person would choose alone.

use tourmeet_core::Seed;
use tourmeet_itinerary::Itinerary;

use crate::{TourPlanner, TourUtility, Visit};

const STEPS: u64 = 15_000;

/// The best plan that was found for one person.
#[derive(Debug)]
pub struct FavouriteTour {
    /// Its visits, for another search to start from.
    pub visits: Vec<Visit>,
    /// The plan written out. It has no stops if none was found.
    pub plan: Itinerary,
    /// Its utility, or none if it has no stops.
    pub utility: Option<f64>,
}

impl TourUtility {
    /// This person's favourite plan, in which the group stays together. It is found once, and is the
    /// same in every meeting.
    pub fn favourite(&self) -> &FavouriteTour {
        self.favourite.get_or_init(|| {
            let visits = TourPlanner::for_people(&[self]).search(&[], STEPS, Seed(0), |visits| {
                self.appraise_visits(visits).utility() - self.index.wasted_time(visits)
            });
            let plan = self.index.itinerary(&visits);
            let utility = (!plan.stops.is_empty()).then(|| self.appraise(&plan).utility());
            FavouriteTour { visits, plan, utility }
        })
    }
}
