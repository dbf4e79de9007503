//! The frontier and optima of a scenario.

use std::sync::Arc;

use tourmeet_core::names;
use tourmeet_utility::{
    BestTours, DecisionUtility, Profile, Space, TourUtility, best_tours, clash, gini, solve,
};

use crate::{Scenario, Solved};

impl Scenario {
    /// Finds the frontier and the optima, and keeps them for later calls. Returns none unless this
    /// is a decision in which everyone has a profile.
    pub fn solve(&self) -> Option<&Solved> {
        let solved = self.solution.decision.get_or_init(|| {
            let space = Arc::new(Space::new(self.decision.clone()?));
            let applied = |profile: Profile| DecisionUtility::new(profile, space.clone());
            let people: Vec<DecisionUtility> = self.profiles()?.into_iter().map(applied).collect();
            let solution = solve(&space, &people);
            let clash = (clash(&space, &people, &solution).into_iter())
                .map(|(person, demand)| demand.describe(self.participants[person].name()))
                .collect();
            let gini_at_max_welfare =
                solution.max_welfare.as_ref().map(|best| gini(&best.utilities));
            Some(Arc::new(Solved {
                outcomes: space.size(),
                solution,
                gini_at_max_welfare,
                clash,
                people,
            }))
        });
        solved.as_deref()
    }

    /// Finds the best days of a tour, and keeps them for later calls. Returns none unless this is a
    /// tour in which everyone has a profile.
    #[doc(hidden)]
    pub fn best_tours(&self) -> Option<&BestTours> {
        let utilities = self.utilities();
        let people: Option<Vec<_>> =
            utilities.0.iter().map(|one| one.as_ref()?.as_tour()).collect();
        Some(self.best_tours_by(&people?))
    }

    /// Like [`Self::best_tours`], for a caller that has everyone's utilities already.
    #[doc(hidden)]
    pub fn best_tours_by(&self, people: &[&TourUtility]) -> &BestTours {
        self.solution.tour.get_or_init(|| best_tours(people).into())
    }

    /// The names of those who have no profile.
    #[doc(hidden)]
    pub fn unprofiled(&self) -> String {
        names::list(
            self.participants
                .iter()
                .filter(|person| person.profile.is_none())
                .map(|person| person.name()),
        )
    }

    pub(crate) fn profiles(&self) -> Option<Vec<Profile>> {
        self.participants.iter().map(|person| person.profile.clone()).collect()
    }
}
