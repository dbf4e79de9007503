//! A profile applied to either kind of proposal.

use std::sync::Arc;

use tourmeet_core::Arbiter;
use tourmeet_subject::{Matter, Offer};

use crate::{CatalogueIndex, DecisionUtility, Demand, Profile, Space, TourUtility};

#[derive(Debug, Clone)]
pub enum Utility {
    Tour(Arc<TourUtility>),
    Decision(Arc<DecisionUtility>),
}

impl Utility {
    pub fn profile(&self) -> &Profile {
        match self {
            Self::Tour(taste) => &taste.profile,
            Self::Decision(preference) => &preference.profile,
        }
    }

    /// From 0 to 1, vetoes aside.
    pub fn of(&self, offer: &Offer) -> f64 {
        match self {
            Self::Tour(taste) => taste.appraise(offer.tour()).utility(),
            Self::Decision(preference) => preference.utility(offer.outcome()),
        }
    }

    pub fn vetoes(&self, offer: &Offer) -> bool {
        match self {
            Self::Tour(taste) => taste.veto_in(offer.tour()).is_some(),
            Self::Decision(preference) => preference.veto_in(offer.outcome()).is_some(),
        }
    }

    /// The veto or the reservation that an offer breaks, if it breaks one.
    pub fn broken_by(&self, offer: &Offer) -> Option<Demand> {
        let veto = match self {
            Self::Tour(taste) => taste.veto_in(offer.tour()).map(|(_, veto)| veto.to_string()),
            Self::Decision(preference) => preference
                .veto_in(offer.outcome())
                .map(|term| preference.space.decision.label(term)),
        };
        let floor =
            || (!self.tolerates(offer)).then(|| Demand::Reservation(self.profile().reservation));
        veto.map(Demand::Veto).or_else(floor)
    }

    /// No veto, and not below the reservation.
    pub fn tolerates(&self, offer: &Offer) -> bool {
        !self.vetoes(offer) && reaches(self.of(offer), self.profile().reservation)
    }
}

/// Whether a utility is at least `floor`, but for rounding.
pub fn reaches(utility: f64, floor: f64) -> bool {
    utility >= floor - 1e-10
}

/// For each seat; none for a seat with no profile.
#[derive(Debug)]
pub struct Utilities(pub Vec<Option<Utility>>);

impl Utilities {
    pub fn new<'a>(matter: &Matter, profiles: impl Iterator<Item = Option<&'a Profile>>) -> Self {
        let profiles = profiles.map(|profile| profile.cloned());
        Self(match matter {
            Matter::Tour(constraints) => {
                let ground = Arc::new(CatalogueIndex::new(constraints.clone()));
                profiles
                    .map(|p| Some(Utility::Tour(TourUtility::new(p?, ground.clone()).into())))
                    .collect()
            }
            Matter::Decision(decision) => {
                let space = Arc::new(Space::new(decision.clone()));
                profiles
                    .map(|p| {
                        Some(Utility::Decision(DecisionUtility::new(p?, space.clone()).into()))
                    })
                    .collect()
            }
        })
    }
}

impl Arbiter<Offer> for Utilities {
    fn welfare(&self, offer: &Offer) -> Option<f64> {
        self.0.iter().flatten().map(|worth| (!worth.vetoes(offer)).then(|| worth.of(offer))).sum()
    }
}
