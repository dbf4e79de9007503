//! Fills in from the catalogue what the draft of a stop leaves out.

use tourmeet_core::{Minutes, Money};

use super::{Arrivals, StopDraft};
use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::place::Place;

fn fill(typed: &mut String, usual: Option<String>) {
    if typed.trim().is_empty() {
        *typed = usual.unwrap_or_default();
    }
}

impl StopDraft {
    /// Gives a known place its usual stay and price. With computed arrivals, the group also waits
    /// for it to open.
    pub(super) fn fill_in_visit(
        &mut self,
        day: u32,
        constraints: &Constraints,
        arrivals: Arrivals,
    ) {
        let Some(place) = self.catalogue_place(constraints) else { return };
        fill(&mut self.stay_duration, Some(place.usual_stay().0.to_string()));
        // An unknown price adds nothing to the total, and is shown as unknown. A night at the base
        // is paid for apart from any stop there.
        let price =
            place.price.filter(|_| constraints.base.is_none() || !place.has_tag(Place::LODGING));
        fill(&mut self.cost, Some(price.map_or("0".into(), Money::exactly)));
        let openings = place.openings(constraints.date_of(day)).into_iter().flatten();
        let opens = openings.map(|opening| opening.opens).min().filter(|opens| opens.day() == 0);
        let opens =
            opens.filter(|opens| arrivals != Arrivals::Stated && *opens > constraints.day_start());
        fill(&mut self.start_time, opens.map(|opens| opens.to_string()));
    }

    /// Gives a known place the usual journey from the place at `from` in the catalogue.
    pub(super) fn fill_in_journey(&mut self, from: Option<usize>, constraints: &Constraints) {
        let Some(place) = self.catalogue_place(constraints) else { return };
        let leg = constraints.leg(from, self.catalogue_position(constraints));
        fill(&mut self.travel_time_from_previous, Some(leg.time.0.to_string()));
        if self.transport_mode.trim().is_empty() {
            self.transport_mode = leg.mode.name().into();
            let fare = place.fare.filter(|_| leg.has_fare());
            fill(&mut self.transport_cost, fare.map(Money::exactly));
        }
    }

    /// Gives a day's first stop the usual journey from the base, if it states none. Plans for one
    /// day give that stop a journey of zero, so zero counts as none.
    pub(super) fn fill_in_journey_from_base(
        &mut self,
        plan: &Itinerary,
        constraints: &Constraints,
    ) {
        let Some(base) = constraints.base_position(plan) else { return };
        let is_unstated = Minutes::parse_travel(&self.travel_time_from_previous) == Ok(Minutes(0));
        if is_unstated && self.catalogue_position(constraints).is_some_and(|own| own != base) {
            self.travel_time_from_previous.clear();
            self.transport_mode.clear();
            self.fill_in_journey(Some(base), constraints);
        }
    }
}
