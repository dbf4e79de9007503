//! Splits a plan into the days of its people, each of which must hold together on its own.

use std::borrow::Cow;

use super::CheckedPlan;
use crate::stop::Stop;
use crate::traveller::Traveller;

impl<'a> CheckedPlan<'a> {
    /// For each day, the different lists of stops that its people attend.
    pub(super) fn personal_days(&self) -> Vec<CheckedPlan<'a>> {
        let mut days: Vec<u32> = self.stops.iter().map(Stop::trip_day).collect();
        days.sort_unstable();
        days.dedup();
        let mut lists: Vec<Vec<usize>> = Vec::new();
        for day in days {
            for traveller in self.constraints.party() {
                let attended =
                    self.itinerary.stops_on(day).filter(|(_, stop)| traveller.attends(stop));
                let indexes: Vec<usize> = attended.map(|(index, _)| index).collect();
                if !(indexes.is_empty() || lists.contains(&indexes)) {
                    lists.push(indexes);
                }
            }
        }
        lists.into_iter().map(|indexes| self.part(indexes)).collect()
    }

    fn part(&self, indexes: Vec<usize>) -> CheckedPlan<'a> {
        let stops = if indexes.len() == self.stops.len() {
            Cow::Borrowed(&self.itinerary.stops[..])
        } else {
            let previous = |at: usize| Some(indexes[at.checked_sub(1)?]);
            (0..indexes.len()).map(|at| self.as_reached(indexes[at], previous(at))).collect()
        };
        let places_by_stop = indexes.iter().map(|index| self.places_by_stop[*index]).collect();
        CheckedPlan { stops, places_by_stop, indexes, ..*self }
    }

    /// A stop as someone reaches it from the stop at `previous`. It states only one journey, so
    /// where subgroups meet again, those who have time for the estimated journey make that instead.
    fn as_reached(&self, index: usize, previous: Option<usize>) -> Stop {
        let Self { itinerary, constraints, .. } = *self;
        let mut stop = itinerary.stops[index].clone();
        let Some(previous) = previous else { return stop };
        let comes_from_elsewhere = |traveller: &Traveller| {
            let earlier = itinerary.stops_on(stop.trip_day()).take_while(|(at, _)| *at < index);
            let theirs = earlier.filter(|(_, one)| traveller.attends(one)).last();
            traveller.attends(&stop) && theirs.is_some_and(|(at, _)| at != previous)
        };
        let from = &itinerary.stops[previous];
        let leg = constraints.leg(constraints.position_of(from), constraints.position_of(&stop));
        if from.end_time() + leg.time <= stop.start_time
            && constraints.party().iter().any(comes_from_elsewhere)
        {
            stop.travel_time_from_previous = leg.time;
            stop.transport_mode = leg.mode.name().into();
        }
        stop
    }
}
