//! The plan that a tour's meeting ended with, which every export for the road starts from.

use tourmeet_core::final_plan_in;
use tourmeet_core::names::inert;
use tourmeet_itinerary::{Constraints, Itinerary, Point, Stop};
use tourmeet_subject::Matter;

use crate::transcript::Transcript;

pub(crate) struct FinalPlan<'a> {
    pub plan: &'a Itinerary,
    pub constraints: &'a Constraints,
}

impl<'a> FinalPlan<'a> {
    /// An error completes a sentence that starts with the meeting's name.
    pub(crate) fn of(meeting: &'a Transcript) -> Result<Self, &'static str> {
        match meeting.scenario.matter() {
            Matter::Tour(_) => {}
            Matter::Decision(_) => return Err("is a decision, and has no timetable"),
        }
        let plan = final_plan_in(&meeting.events).and_then(|tabled| tabled.proposal.as_tour());
        Ok(Self {
            plan: plan.ok_or("adopted no plan")?,
            constraints: &meeting.scenario.constraints,
        })
    }

    /// Where the catalogue came from, which its licence may ask to be said.
    pub(crate) fn credit(&self) -> Option<String> {
        let note = &self.constraints.places.as_ref()?.note;
        (!note.is_empty()).then(|| inert(note))
    }

    /// The coordinates of a stop, if it was checked against a place that has them.
    pub(crate) fn location(&self, stop: &Stop) -> Option<Point> {
        self.constraints.verified_place(stop)?.location
    }

    pub(crate) fn base_location(&self) -> Option<Point> {
        self.constraints.base_of(self.plan)?.location
    }

    /// The ways that people go on one day, each with the names of those who do. The names are empty
    /// if everyone goes the same way. A way has the base at its ends, and only stops with coordinates.
    pub(crate) fn routes_on(&self, day: u32) -> Vec<(Vec<&'a str>, Vec<Point>)> {
        let mut routes: Vec<(Vec<&str>, Vec<Point>)> = Vec::new();
        let start = self.constraints.day_start();
        for traveller in self.constraints.party() {
            let stops = self.plan.stops_on(day).filter(|(_, stop)| traveller.attends(stop));
            let stops: Vec<Point> = stops.filter_map(|(_, stop)| self.location(stop)).collect();
            let base = self.base_location().filter(|_| !stops.is_empty());
            let first = base.filter(|_| traveller.is_present(day, start, start));
            let last = base.filter(|_| self.constraints.ends_day_at_base(traveller, day));
            let points: Vec<Point> = first.into_iter().chain(stops).chain(last).collect();
            match routes.iter_mut().find(|(_, known)| *known == points) {
                Some((people, _)) => people.push(&traveller.name),
                None => routes.push((vec![&traveller.name], points)),
            }
        }
        if let [(people, _)] = &mut routes[..] {
            people.clear();
        }
        routes.retain(|(_, points)| points.len() > 1);
        routes
    }
}
