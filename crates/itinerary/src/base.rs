//! A plan's base, and the journeys back to it, which no stop states.

use tourmeet_core::{Money, Time};

use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::place::Place;
use crate::stop::Stop;
use crate::travel::Leg;
use crate::traveller::Traveller;
use crate::trip::Base;

/// The journey from someone's last stop of a day to the base.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct JourneyBack {
    /// The index of the stop that it starts from.
    pub from: usize,
    /// How it is made, and how long it takes.
    pub leg: Leg,
    /// Its fare, if it has one that the catalogue knows.
    pub fare: Option<Money>,
    /// When it ends.
    pub arrival: Time,
}

impl Constraints {
    /// The position in the catalogue of a plan's base: the scenario's, or else the one that the
    /// plan has picked.
    #[doc(hidden)]
    pub fn base_position(&self, plan: &Itinerary) -> Option<usize> {
        let name = match self.base.as_ref()? {
            Base::At(name) => name,
            Base::Any => plan.base.as_ref()?,
        };
        self.places.as_ref()?.position(name)
    }

    /// A plan's base, or none if the tour has none.
    #[doc(hidden)]
    pub fn base_of(&self, plan: &Itinerary) -> Option<&Place> {
        Some(&self.places.as_ref()?.places()[self.base_position(plan)?])
    }

    /// The possible bases that meet everyone's needs or, if there is no such base, all of them.
    #[doc(hidden)]
    pub fn suitable_bases(&self) -> Vec<usize> {
        let mut bases = self.possible_bases();
        let places = self.places.as_ref().map_or(&[][..], |catalogue| catalogue.places());
        let suits_all = |base: &usize| self.need_unmet_by(&places[*base]).is_none();
        if bases.iter().any(suits_all) {
            bases.retain(suits_all);
        }
        bases
    }

    /// The first person whose needs a place does not meet, and the need.
    #[doc(hidden)]
    pub fn need_unmet_by(&self, place: &Place) -> Option<(&Traveller, &str)> {
        self.travellers.iter().find_map(|who| Some((who, who.unmet_need(Some(place))?)))
    }

    /// Whether a plan may have this place as its base.
    #[doc(hidden)]
    pub fn may_be_base(&self, place: &Place) -> bool {
        self.base.as_ref().is_some_and(|base| match base {
            Base::At(name) => *name == place.name,
            Base::Any => place.has_tag(Place::LODGING),
        })
    }

    /// Whether a stop is at the plan's base, as a rest in the afternoon is.
    #[doc(hidden)]
    pub fn is_at_base(&self, stop: &Stop, plan: &Itinerary) -> bool {
        self.base_position(plan).is_some_and(|base| self.position_of(stop) == Some(base))
    }

    pub(crate) fn position_of(&self, stop: &Stop) -> Option<usize> {
        self.places.as_ref()?.position_of(stop)
    }

    /// How someone gets back to the base on one day. There is no such journey if they make no stop
    /// on that day, if their last stop is at the base, or if they leave before the day ends.
    #[doc(hidden)]
    pub fn journey_back(
        &self,
        plan: &Itinerary,
        traveller: &Traveller,
        day: u32,
    ) -> Option<JourneyBack> {
        let base = self.base_position(plan)?;
        let is_theirs = |stop: &Stop| stop.trip_day() == day && traveller.attends(stop);
        let from = plan.stops.iter().rposition(is_theirs)?;
        let last = &plan.stops[from];
        if self.is_at_base(last, plan) || !self.ends_day_at_base(traveller, day) {
            return None;
        }
        let leg = self.leg(self.position_of(last), Some(base));
        let fare = self.base_of(plan)?.fare.filter(|_| leg.has_fare());
        Some(JourneyBack { from, leg, fare, arrival: last.end_time() + leg.time })
    }

    /// Whether someone goes back to the base on this day, instead of leaving from their last stop.
    #[doc(hidden)]
    pub fn ends_day_at_base(&self, traveller: &Traveller, day: u32) -> bool {
        let end = self.longest_window().1;
        traveller.is_present(day, end, end)
    }

    /// The different journeys back to the base on one day.
    #[doc(hidden)]
    pub fn journeys_back(&self, plan: &Itinerary, day: u32) -> Vec<JourneyBack> {
        let of_everyone = self.party().iter().filter_map(|who| self.journey_back(plan, who, day));
        let mut journeys: Vec<JourneyBack> = of_everyone.collect();
        journeys.sort_by_key(|journey| journey.from);
        journeys.dedup();
        journeys
    }
}
