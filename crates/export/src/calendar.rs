//! A tour's final plan as iCalendar.

use icalendar::{Calendar, Component, Event, EventLike};
use tourmeet_core::names::inert;
use tourmeet_core::{Date, Time};

use crate::final_plan::FinalPlan;
use crate::transcript::Transcript;

/// Writes a tour's final plan as a calendar, with one entry for each stop. Its times have no zone,
/// so they are shown unchanged wherever the reader is. An error completes a sentence that starts
/// with the meeting's name.
pub fn calendar(meeting: &Transcript) -> Result<String, &'static str> {
    let tour = FinalPlan::of(meeting)?;
    let FinalPlan { plan, constraints } = tour;
    // Entries are shared one at a time, so each has the credit that the catalogue's licence asks for.
    let credit = tour.credit().map(|note| format!("\nCatalogue: {note}")).unwrap_or_default();
    let mut calendar = Calendar::new();
    for (position, stop) in (1..).zip(&plan.stops) {
        let date = constraints
            .date_of(stop.trip_day())
            .ok_or("has no date; a calendar needs `constraints.travel_date` in the scenario")?;
        let remarks = constraints.remarks_on(stop).join("; ");
        let remarks =
            if remarks.is_empty() { remarks } else { format!("\nNote: {}", inert(&remarks)) };
        let place = constraints.verified_place(stop);
        let caution = if place.is_some() { "" } else { "\nUnverified: check hours and price." };
        let cost = constraints.describe_cost(stop);
        let to_confirm =
            constraints.to_confirm_at(stop).map(|what| format!("\nConfirm {}.", inert(&what)));
        let to_confirm = to_confirm.unwrap_or_default();
        let about = format!(
            "{}{remarks}\nCost: {cost}{caution}{to_confirm}{credit}",
            inert(&stop.description)
        );
        // Two subgroups' stops overlap in a calendar, so their titles say whose they are.
        let subgroup = constraints.only_for(stop).filter(|_| constraints.is_split_at(stop));
        let title = subgroup
            .map_or(stop.name.clone(), |people| format!("{} ({})", stop.name, people.join(", ")));
        let mut event = Event::new();
        event
            .uid(&format!("{}-{position}@tourmeet", meeting.meeting_id))
            .summary(&inert(&title))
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
