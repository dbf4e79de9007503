//! The frontier and optima of a scenario.

use std::sync::Arc;

use tourmeet_core::names;
use tourmeet_decision::Outcome;
use tourmeet_utility::{
    BestTours, DecisionUtility, Profile, Sensitivity, Space, TourUtility, best_tours, clash, gini,
    sensitivities, solve,
};

use crate::{Scenario, Solved};

const MOST_TRIED: f64 = 1e6;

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

    /// How far each weight could move before another outcome has the most welfare. It is none if nothing
    /// is feasible, or if the decision is too large.
    #[doc(hidden)]
    pub fn sensitivities(&self) -> Option<Vec<Sensitivity>> {
        let solved = self.solve()?;
        sensitivities(&solved.people, &solved.solution.max_welfare.as_ref()?.outcome)
    }

    /// Under the voting rule `quota`, how many outcomes would be adopted if each person were in favour of
    /// all that they can tolerate. It is none if there are too many outcomes to try.
    #[doc(hidden)]
    pub fn passing_outcomes(&self) -> Option<usize> {
        let people = &self.solve().filter(|_| self.protocol.voting_rule.name == "quota")?.people;
        let space = &people.first().filter(|one| one.space.size() <= MOST_TRIED)?.space;
        let rules = self.engine_rules(self.members()).ok()?;
        let passes = |outcome: &Outcome| {
            let tolerates = |one: &DecisionUtility| {
                one.veto_in(outcome).is_none() && one.is_enough(one.utility(outcome))
            };
            rules.would_adopt(&people.iter().map(tolerates).collect::<Vec<_>>()) == Some(true)
        };
        Some(space.valid_outcomes().filter(passes).count())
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
