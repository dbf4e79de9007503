//! The limits of a trip that the route search does not know, because they differ between people.

use tourmeet_itinerary::Traveller;

use crate::spending::Spending;
use crate::visit::{People, by_day};
use crate::{CatalogueIndex, Visit};

/// A sum of floats may be out by this share, though the exact sum is within the budget.
const ROUNDING: f64 = 1e-12;

pub(super) struct PersonalLimits<'a> {
    index: &'a CatalogueIndex,
    /// One entry for each person of the party. It is empty unless the tour is a trip.
    spending: Vec<Spending>,
    days_needing_a_stop: Vec<u32>,
}

impl<'a> PersonalLimits<'a> {
    pub(super) fn of(index: &'a CatalogueIndex) -> Self {
        let people = if index.constraints.is_trip() { index.constraints.party().len() } else { 0 };
        let days = 1..=index.constraints.day_count();
        Self {
            index,
            spending: (0..people).map(|at| Spending::of(at, index)).collect(),
            days_needing_a_stop: days
                .filter(|day| index.constraints.needs_a_stop_on(*day))
                .collect(),
        }
    }

    fn people(&self) -> impl Iterator<Item = (People, &Traveller, &Spending)> {
        let party = self.index.constraints.party().iter().zip(&self.spending).enumerate();
        party.map(|(at, (traveller, spending))| (1 << at, traveller, spending))
    }

    /// The most that the stops and fares may cost at ordinary prices, if anyone who pays all of those
    /// has a budget.
    pub(super) fn budget_for_stops(&self, base: Option<usize>) -> Option<f64> {
        let constraints = &self.index.constraints;
        let nights = f64::from(constraints.day_count() - 1);
        let lodging =
            base.and_then(|base| self.index.facts[base].price).unwrap_or_default() * nights;
        let paying_all = self.people().filter(|(_, traveller, spending)| {
            let limits = &traveller.limits;
            !spending.has_class() && limits.arrives.is_none() && limits.leaves.is_none()
        });
        paying_all.filter_map(|(.., spending)| Some(spending.budget? - lodging)).reduce(f64::min)
    }

    /// How far a plan is from keeping the limits. It is zero if it keeps them all.
    pub(super) fn excess(&self, visits: &[Visit]) -> f64 {
        let has_stop = |day: u32| visits.iter().any(|visit| visit.day == day && visit.is_stop());
        let missed_days = self.days_needing_a_stop.iter().filter(|day| !has_stop(**day)).count();
        let empty_days = missed_days.max(usize::from(!visits.iter().any(Visit::is_stop)));
        let unattended = visits.iter().filter(|visit| visit.who == 0 && visit.is_stop()).count();
        let mut excess = (empty_days + unattended) as f64;
        for (person, traveller, spending) in self.people() {
            if let Some(budget) = spending.budget {
                let own = visits.iter().filter(|visit| visit.who & person != 0);
                let paid: f64 = own.map(|visit| spending.counted(visit, self.index)).sum();
                excess += (paid - budget * (1.0 + ROUNDING)).max(0.0) / budget.max(1.0);
            }
            if let Some(most) = traveller.limits.most_stops {
                for day in by_day(visits) {
                    let stops =
                        day.iter().filter(|visit| visit.who & person != 0 && visit.is_stop());
                    excess += stops.count().saturating_sub(most as usize) as f64;
                }
            }
        }
        excess
    }
}
