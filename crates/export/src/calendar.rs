//! A tour's final plan as iCalendar.

use icalendar::{Calendar, Component, Event, EventLike};
use tourmeet_core::names::inert;
use tourmeet_core::{Date, Time, final_plan_in};
use tourmeet_subject::Matter;

use crate::transcript::Transcript;

/// Writes a tour's final plan as a calendar, with one entry for each stop. Its times have no zone,
/// so they are shown unchanged wherever the reader is. An error completes a sentence that starts
/// with the meeting's name.
pub fn calendar(meeting: &Transcript) -> Result<String, &'static str> {
    let Matter::Tour(constraints) = meeting.scenario.matter() else {
        return Err("is a decision, and has no timetable");
    };
    let plan = final_plan_in(&meeting.events)
        .and_then(|tabled| tabled.proposal.as_tour())
        .ok_or("adopted no plan")?;
    let date = constraints
        .travel_date
        .ok_or("has no date; a calendar needs `constraints.travel_date` in the scenario")?;
    // Entries are shared one at a time, so each has the credit that the catalogue's licence asks for.
    let note = constraints
        .places
        .as_ref()
        .map(|catalogue| &catalogue.note)
        .filter(|note| !note.is_empty());
    let credit = note.map(|note| format!("\nCatalogue: {}", inert(note))).unwrap_or_default();
    let mut calendar = Calendar::new();
    for (position, stop) in (1..).zip(&plan.stops) {
        let place = constraints.verified_place(stop);
        let caution = if place.is_some() { "" } else { "\nUnverified: check hours and price." };
        let cost = constraints.describe_cost(stop);
        let to_confirm =
            constraints.to_confirm_at(stop).map(|what| format!("\nConfirm {}.", inert(&what)));
        let to_confirm = to_confirm.unwrap_or_default();
        let about =
            format!("{}\nCost: {cost}{caution}{to_confirm}{credit}", inert(&stop.description));
        let mut event = Event::new();
        event
            .uid(&format!("{}-{position}@tourmeet", meeting.meeting_id))
            .summary(&inert(&stop.name))
            .description(about.trim_start());
        calendar.push(
            event
                .location(&inert(place.map_or(&stop.name, |place| &place.name)))
                .add_property("DTSTART", local_time(date, stop.start_time))
                .add_property("DTEND", local_time(date, stop.end_time()))
                .done(),
        );
    }
    Ok(calendar.to_string())
}

/// An iCalendar date and time with no zone. A `time` past midnight falls on a later day than `date`.
fn local_time(date: Date, time: Time) -> String {
    let day = (0..time.day()).fold(date, |day, _| day.tomorrow().unwrap_or(day));
    let minutes = time.clock().0;
    format!("{}T{:02}{:02}00", day.strftime("%Y%m%d"), minutes / 60, minutes % 60)
}
