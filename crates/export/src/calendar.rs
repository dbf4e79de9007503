//! A tour's final plan as iCalendar.

use icalendar::{Calendar, Component, Event, EventLike};
use tourmeet_core::final_plan_in;
use tourmeet_core::names::inert;
use tourmeet_subject::Matter;

use crate::Transcript;

/// Times have no zone, so a calendar shows them as they are, wherever it is. The error completes a
/// sentence about the meeting.
pub fn calendar(meeting: &Transcript) -> Result<String, &'static str> {
    let Matter::Tour(constraints) = meeting.scenario.matter() else {
        return Err("is a decision, and has no timetable");
    };
    let plan = final_plan_in(&meeting.events).ok_or("adopted no plan")?.proposal.tour();
    let date = constraints
        .travel_date
        .ok_or("has no date; a calendar needs `constraints.travel_date` in the scenario")?;
    let mut calendar = Calendar::new();
    for (position, stop) in (1..).zip(&plan.stops) {
        let [start, end] = [stop.start_time, stop.end_time()].map(|time| {
            let day = (0..time.day()).fold(date, |day, _| day.tomorrow().unwrap_or(day));
            format!(
                "{}T{:02}{:02}00",
                day.strftime("%Y%m%d"),
                time.clock().0 / 60,
                time.clock().0 % 60
            )
        });
        let place = constraints.verified_place(stop);
        let caution = if place.is_some() { "" } else { "\nUnverified: check hours and price." };
        let cost = constraints.describe_cost(stop);
        let about = format!("{}\nCost: {cost}{caution}", inert(&stop.description));
        let mut event = Event::new();
        event
            .uid(&format!("{}-{position}@tourmeet", meeting.meeting_id))
            .summary(&inert(&stop.name))
            .description(about.trim_start());
        calendar.push(
            event
                .location(&inert(place.map_or(&stop.name, |place| &place.name)))
                .add_property("DTSTART", start)
                .add_property("DTEND", end)
                .done(),
        );
    }
    Ok(calendar.to_string())
}
