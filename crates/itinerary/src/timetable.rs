//! The words that a timetable of a trip has besides its stops. The terminal, the web page and every
//! export show the same ones.

use tourmeet_core::{Minutes, Time, names};

use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::stop::Stop;

/// A shorter wait between two stops is not worth calling free time.
const LEAST_FREE_TIME: Minutes = Minutes(45);

impl Constraints {
    /// What is special about a stop of a trip, such as "dinner", "booked" or "only Ana and Ben".
    #[doc(hidden)]
    pub fn remarks_on(&self, stop: &Stop) -> Vec<String> {
        let is_booked = self.bookings.iter().any(|booking| self.is_booked(stop, booking));
        let remarks = [
            self.meal_at(stop).filter(|_| self.is_trip()).map(|meal| meal.name),
            is_booked.then(|| "booked".into()),
            self.only_for(stop).map(|people| {
                let absent = self
                    .travellers
                    .iter()
                    .map(|who| &*who.name)
                    .filter(|name| !people.contains(name));
                if self.is_split_at(stop) {
                    format!("only {}", names::list(&people))
                } else {
                    format!("without {}", names::list(absent))
                }
            }),
        ];
        remarks.into_iter().flatten().collect()
    }

    /// How long the last of a stop's people to be ready waits for it, or none if they come from no
    /// earlier stop or base on that day.
    #[doc(hidden)]
    pub fn wait_before(&self, plan: &Itinerary, index: usize) -> Option<Minutes> {
        let stop = &plan.stops[index];
        let earlier = plan.stops[..index]
            .iter()
            .filter(|one| one.day == stop.day && self.share_a_person(one, stop));
        let departure =
            earlier.map(Stop::end_time).max().or(plan.base.as_ref().map(|_| self.day_start()))?;
        Some(stop.start_time.since(departure + stop.travel_time_from_previous))
    }

    /// The free time before a stop of a trip, if there is enough of it to mention. A late start is not.
    #[doc(hidden)]
    pub fn free_time_before(&self, plan: &Itinerary, index: usize) -> Option<String> {
        let stop = &plan.stops[index];
        plan.stops[..index]
            .iter()
            .find(|one| one.day == stop.day && self.share_a_person(one, stop))?;
        let wait = self
            .wait_before(plan, index)
            .filter(|wait| self.is_trip() && *wait >= LEAST_FREE_TIME)?;
        Some(match (wait.0 / 60, wait.0 % 60) {
            (0, _) => wait.to_string(),
            (hours, 0) => format!("{hours} h"),
            (hours, minutes) => format!("{hours} h {minutes} min"),
        })
    }

    /// Sentences on how a day of a trip begins: when to leave the base, and who arrives.
    #[doc(hidden)]
    pub fn beginning_of_day(&self, plan: &Itinerary, day: u32) -> Vec<String> {
        let departures = plan.stops_on(day).map(|(_, stop)| {
            Time(stop.start_time.0.saturating_sub(stop.travel_time_from_previous.0))
        });
        let departure = plan.base.as_ref().zip(departures.min());
        let arrivals = self.travellers.iter().filter_map(|who| {
            let arrives = who.limits.arrives.filter(|arrives| arrives.day == day)?;
            Some(format!("{} arrives at {}.", who.name, arrives.time))
        });
        departure
            .map(|(base, time)| format!("Leave {base} at {time}."))
            .into_iter()
            .chain(arrivals)
            .collect()
    }

    /// Sentences on how a day of a trip ends: who leaves, and how the others get back to the base.
    #[doc(hidden)]
    pub fn end_of_day(&self, plan: &Itinerary, day: u32) -> Vec<String> {
        let departures = self.travellers.iter().filter_map(|who| {
            let leaves = who.limits.leaves.filter(|leaves| leaves.day == day)?;
            Some(format!("{} leaves at {}.", who.name, leaves.time))
        });
        let journeys = self.journeys_back(plan, day);
        let back = journeys.iter().filter_map(|back| {
            let origin =
                (journeys.len() > 1).then(|| format!(" from {}", plan.stops[back.from].name));
            let fare = back.fare.filter(|fare| !fare.is_zero()).map(|fare| format!(", {fare}"));
            Some(format!(
                "Back at {}{} at {} ({} {}{}).",
                self.base_of(plan)?.name,
                origin.unwrap_or_default(),
                back.arrival,
                back.leg.time,
                back.leg.mode,
                fare.unwrap_or_default()
            ))
        });
        departures.chain(back).collect()
    }
}
