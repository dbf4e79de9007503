//! The day that one person would choose alone.

use tourmeet_core::Seed;
use tourmeet_itinerary::Itinerary;
use tourmeet_planner::Schedule;

use crate::{DayPlanner, TourUtility};

const STEPS: u64 = 15_000;

/// The best day that was found for one person.
#[derive(Debug)]
pub struct FavouriteDay {
    /// The day, for another search to start from.
    pub day: Schedule,
    /// The day written out. It has no stops if there is no place to go.
    pub plan: Itinerary,
    /// Its utility, or none if it has no stops.
    pub utility: Option<f64>,
}

impl TourUtility {
    /// This person's favourite day. It is found once, and is the same in every meeting.
    pub fn favourite(&self) -> &FavouriteDay {
        self.favourite.get_or_init(|| {
            let planner = DayPlanner::for_people(&[self]);
            let start = planner.day_through(planner.places().take(1));
            let day = planner.search(start, STEPS, Seed(0), |_, visits| {
                self.appraise_visits(visits).utility() - self.index.wasted_time(visits)
            });
            let plan = self.index.itinerary(&day);
            let utility = (!plan.stops.is_empty()).then(|| self.appraise(&plan).utility());
            FavouriteDay { day, plan, utility }
        })
    }
}
