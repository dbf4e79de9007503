//! The rest of the group, as one seat weighs them when it searches for an offer.

use std::sync::Arc;

use tourmeet_core::View;
use tourmeet_subject::Offer;
use tourmeet_utility::{CatalogueIndex, TourUtility, Visit};

use super::beliefs::Belief;
use super::estimates;

pub(super) struct Others<'a> {
    /// For each of them, the seat's beliefs and any utility that it has estimated.
    people: Vec<(Belief, Option<TourUtility>)>,
    total_weight: f64,
    index: &'a CatalogueIndex,
}

impl<'a> Others<'a> {
    pub(super) fn new(
        beliefs: Vec<Belief>,
        view: &View<Offer>,
        index: &'a Arc<CatalogueIndex>,
    ) -> Self {
        let total_weight = beliefs.iter().map(|belief| belief.weight).sum::<f64>().max(1e-9);
        let with_utility = |belief: Belief| {
            let utility = estimates::utility(view.name(belief.seat), &belief.profile, index);
            (belief, utility)
        };
        Self { people: beliefs.into_iter().map(with_utility).collect(), total_weight, index }
    }

    fn weighted_sum(&self, value: impl Fn(&Belief, Option<&TourUtility>) -> f64) -> f64 {
        self.people
            .iter()
            .map(|(belief, utility)| belief.weight * value(belief, utility.as_ref()))
            .sum()
    }

    /// Whether any of them has ruled a place out.
    pub(super) fn rule_out(&self, place: usize) -> bool {
        self.people.iter().any(|(belief, _)| belief.vetoed[place])
    }

    /// How much they seem to like a place.
    pub(super) fn mean_appeal(&self, place: usize) -> f64 {
        self.weighted_sum(|belief, utility| appeal(place, belief, utility)) / self.total_weight
    }

    /// How much the person at a position in the party seems to like a place, or none if they have
    /// ruled it out.
    pub(super) fn taste(&self, position: usize, place: usize) -> Option<f64> {
        let (belief, utility) =
            self.people.iter().find(|(belief, _)| belief.person == 1 << position)?;
        (!belief.vetoed[place]).then(|| appeal(place, belief, utility.as_ref()))
    }

    /// How much they would probably like a day.
    pub(super) fn mean_approval(&self, visits: &[Visit]) -> f64 {
        self.weighted_sum(|belief, _| belief.expected_approval(visits, self.index))
            / self.total_weight
    }

    /// The mean of their estimated utilities of a trip and of the seat's `own`.
    pub(super) fn mean_utility_with(&self, own: f64, visits: &[Visit]) -> f64 {
        let theirs = self.weighted_sum(|belief, utility| match utility {
            Some(utility) => {
                utility.appraise_visits(visits).utility() - f64::from(belief.rules_out(visits))
            }
            None => belief.expected_approval(visits, self.index),
        });
        (own + theirs) / (1.0 + self.total_weight)
    }
}

fn appeal(place: usize, belief: &Belief, utility: Option<&TourUtility>) -> f64 {
    utility.map_or(belief.appeal[place], |utility| utility.keenness(place))
}
