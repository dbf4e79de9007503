//! A profile applied to either kind of proposal.

use std::sync::Arc;

use tourmeet_core::Arbiter;
use tourmeet_decision::Outcome;
use tourmeet_itinerary::Itinerary;
use tourmeet_subject::{Matter, Offer};

use crate::{CatalogueIndex, DecisionUtility, PersonalConstraint, Profile, Space, TourUtility};

/// One person's utility for the proposals of one meeting.
#[derive(Debug, Clone)]
pub enum Utility {
    /// The meeting plans a tour.
    Tour(Arc<TourUtility>),
    /// The meeting makes a decision.
    Decision(Arc<DecisionUtility>),
}

/// A utility and a proposal that are known to be of the same kind.
enum Paired<'a> {
    Tour(&'a TourUtility, &'a Itinerary),
    Decision(&'a DecisionUtility, &'a Outcome),
}

impl Utility {
    /// The preferences that this was made from.
    pub fn profile(&self) -> &Profile {
        match self {
            Self::Tour(tour_utility) => &tour_utility.profile,
            Self::Decision(decision_utility) => &decision_utility.profile,
        }
    }

    /// The utility of a tour, or none if this is of a decision.
    pub fn as_tour(&self) -> Option<&TourUtility> {
        match self {
            Self::Tour(tour_utility) => Some(tour_utility),
            Self::Decision(_) => None,
        }
    }

    /// This utility together with a proposal, or none if the two are of different kinds.
    fn paired_with<'a>(&'a self, offer: &'a Offer) -> Option<Paired<'a>> {
        match self {
            Self::Tour(tour_utility) => Some(Paired::Tour(tour_utility, offer.as_tour()?)),
            Self::Decision(decision_utility) => {
                Some(Paired::Decision(decision_utility, offer.as_outcome()?))
            }
        }
    }

    /// The utility of a proposal, from 0 to 1, whether or not it is vetoed. A proposal of the other
    /// kind is of no use to this person, so its utility is 0.
    pub fn of(&self, offer: &Offer) -> f64 {
        self.paired_with(offer).map_or(0.0, |paired| match paired {
            Paired::Tour(tour_utility, plan) => tour_utility.appraise(plan).utility(),
            Paired::Decision(decision_utility, outcome) => decision_utility.utility(outcome),
        })
    }

    /// Whether a proposal contains something that this person vetoes.
    pub fn vetoes(&self, offer: &Offer) -> bool {
        self.paired_with(offer).is_some_and(|paired| match paired {
            Paired::Tour(tour_utility, plan) => tour_utility.veto_in(plan).is_some(),
            Paired::Decision(decision_utility, outcome) => {
                decision_utility.veto_in(outcome).is_some()
            }
        })
    }

    /// The veto or the reservation that a proposal breaks, if it breaks one.
    pub fn broken_by(&self, offer: &Offer) -> Option<PersonalConstraint> {
        let veto = self.paired_with(offer).and_then(|paired| match paired {
            Paired::Tour(tour_utility, plan) => {
                tour_utility.veto_in(plan).map(|(_, veto)| veto.to_string())
            }
            Paired::Decision(decision_utility, outcome) => decision_utility
                .veto_in(outcome)
                .map(|term| decision_utility.space.decision.label(term)),
        });
        let floor = || {
            (!self.tolerates(offer))
                .then(|| PersonalConstraint::Reservation(self.profile().reservation))
        };
        veto.map(PersonalConstraint::Veto).or_else(floor)
    }

    /// Whether a proposal has nothing that this person vetoes, and reaches their reservation.
    pub fn tolerates(&self, offer: &Offer) -> bool {
        !self.vetoes(offer) && reaches(self.of(offer), self.profile().reservation)
    }
}

/// Whether a utility is at least `floor`, allowing for rounding.
pub fn reaches(utility: f64, floor: f64) -> bool {
    utility >= floor - 1e-10
}

/// Each seat's utility, in seat order. A seat with no profile has none.
#[derive(Debug)]
pub struct Utilities(pub Vec<Option<Utility>>);

impl Utilities {
    /// Applies each seat's profile to what the meeting is about. Each is given with its owner's name.
    pub fn new<'a>(
        matter: &Matter,
        people: impl Iterator<Item = (&'a str, Option<&'a Profile>)>,
    ) -> Self {
        let profiles = people.map(|(name, profile)| (name, profile.cloned()));
        Self(match matter {
            Matter::Tour(constraints) => {
                let index = Arc::new(CatalogueIndex::new(constraints.clone()));
                profiles
                    .map(|(name, profile)| {
                        Some(Utility::Tour(
                            TourUtility::of_participant(name, profile?, index.clone()).into(),
                        ))
                    })
                    .collect()
            }
            Matter::Decision(decision) => {
                let space = Arc::new(Space::new(decision.clone()));
                profiles
                    .map(|(_, profile)| {
                        Some(Utility::Decision(
                            DecisionUtility::new(profile?, space.clone()).into(),
                        ))
                    })
                    .collect()
            }
        })
    }
}

impl Arbiter<Offer> for Utilities {
    fn welfare(&self, offer: &Offer) -> Option<f64> {
        self.0
            .iter()
            .flatten()
            .map(|utility| (!utility.vetoes(offer)).then(|| utility.of(offer)))
            .sum()
    }
}
