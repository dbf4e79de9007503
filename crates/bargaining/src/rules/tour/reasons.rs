//! Why a plan falls short, worked out from the profile.

use std::collections::BTreeSet;

use tourmeet_core::Money;
use tourmeet_itinerary::Itinerary;

use super::turn::TourTurn;

pub(super) enum Objection {
    Veto {
        stop: String,
        veto: String,
    },
    LacksMustSee(String),
    Dislikes(String),
    /// The plan lacks this place from the seat's favourite day.
    Lacks(String),
    NoMeal,
    TooExpensive,
    /// It may be dear, because the catalogue does not say what this place costs.
    PriceUnknown(String),
    TooTiring,
    TooMuchApart,
    TooNearClosing,
    HoursUnknown(String),
    /// Even the favourite day would not reach the reservation.
    BelowFloor,
}

impl TourTurn<'_> {
    /// The places of the catalogue that this seat visits in a plan, from the most wanted to the least.
    pub(super) fn ranked(&self, plan: &Itinerary) -> Vec<usize> {
        let catalogue = &self.tour_utility.index.catalogue;
        let mut places: Vec<usize> = self
            .tour_utility
            .own_stops(plan)
            .filter_map(|stop| catalogue.position_of(stop))
            .collect();
        let mut seen = BTreeSet::new();
        places.retain(|place| seen.insert(*place));
        let keenness = |place: &usize| self.tour_utility.keenness(*place);
        places.sort_by(|a, b| keenness(b).total_cmp(&keenness(a)));
        places
    }

    pub(super) fn name_of(&self, place: usize) -> String {
        self.tour_utility.index.place(place).name.clone()
    }

    /// What this seat pays for a plan.
    pub(super) fn cost_of(&self, plan: &Itinerary) -> Money {
        plan.bill(self.tour_utility.traveller(), &self.tour_utility.index.constraints).total()
    }

    fn objection_to_cost(&self, plan: &Itinerary) -> Objection {
        let constraints = &self.tour_utility.index.constraints;
        let is_known_to_cost_more = self.cost_of(plan).amount > self.cost_of(self.favourite).amount;
        let unpriced =
            self.tour_utility.own_stops(plan).find(|stop| constraints.is_price_unknown(stop));
        match unpriced.filter(|_| !is_known_to_cost_more) {
            Some(stop) => Objection::PriceUnknown(stop.name.clone()),
            None => Objection::TooExpensive,
        }
    }

    /// If the plan breaks a veto, that is the only objection. Otherwise these are the one or two
    /// ways in which it falls furthest short of the favourite.
    pub(super) fn objections(&self, plan: &Itinerary) -> Vec<Objection> {
        if let Some((stop, veto)) = self.tour_utility.veto_in(plan) {
            return vec![Objection::Veto { stop: stop.to_owned(), veto: veto.to_owned() }];
        }
        let this = self.tour_utility.appraise(plan);
        let best = self.tour_utility.appraise(self.favourite);
        let places = self.ranked(plan);
        let lost_enjoyment = best.enjoyment - this.enjoyment;
        let lacking = self.ranked(self.favourite).into_iter().find(|p| !places.contains(p));
        let lacking = lacking.map(|place| {
            if self.tour_utility.must_see().contains(&place) {
                Objection::LacksMustSee(self.name_of(place))
            } else {
                Objection::Lacks(self.name_of(place))
            }
        });
        let disliked = places.last().filter(|place| self.tour_utility.interest(**place) < 0.0);
        let constraints = &self.tour_utility.index.constraints;
        let unknown_hours =
            self.tour_utility.own_stops(plan).find(|stop| constraints.are_hours_unknown(stop));
        let unknown_hours = unknown_hours.map(|stop| stop.name.clone());
        // The factors on the lost enjoyment only rank the first three objections. Each is a true
        // loss.
        let mut losses = vec![
            (lost_enjoyment, lacking),
            (lost_enjoyment * 0.6, disliked.map(|place| Objection::Dislikes(self.name_of(*place)))),
            (
                lost_enjoyment * 0.5,
                (this.lacks_meal && !best.lacks_meal).then_some(Objection::NoMeal),
            ),
            (best.cheapness - this.cheapness, Some(self.objection_to_cost(plan))),
            (this.lost_apart, Some(Objection::TooMuchApart)),
            (best.comfort - this.comfort, Some(Objection::TooTiring)),
            (
                best.safety - this.safety,
                Some(unknown_hours.map_or(Objection::TooNearClosing, Objection::HoursUnknown)),
            ),
        ];
        losses.retain(|(loss, objection)| *loss > 0.0 && objection.is_some());
        losses.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some(greatest) = losses.first().map(|(loss, _)| *loss) else {
            return vec![Objection::BelowFloor];
        };
        let weighty = losses.into_iter().take(2).filter(|(loss, _)| *loss >= greatest / 8.0);
        weighty.filter_map(|(_, objection)| objection).collect()
    }
}
