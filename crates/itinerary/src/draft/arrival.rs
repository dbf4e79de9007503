//! Works out when the group arrives at a stop.

use tourmeet_core::{Minutes, Time};

use super::Arrivals;
use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::stop::Stop;

/// Unless the window crosses midnight, an arrival moves to the next day only if that puts it within
/// this time of when the group could be there.
const LONGEST_WAIT: Minutes = Minutes(6 * 60);

/// The arrival at a stop that follows those of `plan`. `typed` is the stop's own `start_time`.
pub(super) fn arrival(
    typed: Option<Time>,
    stop: &Stop,
    plan: &Itinerary,
    constraints: &Constraints,
    arrivals: Arrivals,
) -> Time {
    let previous = plan.last_stop_of(&stop.who, stop.trip_day());
    let ready = previous.map(|previous| previous.end_time() + stop.travel_time_from_previous);
    let typed = typed.map(|clock| with_day(clock, ready, constraints));
    if let (Some(stated), Arrivals::Stated) = (typed, arrivals) {
        return stated;
    }
    let from_base = if plan.base.is_some() { stop.travel_time_from_previous } else { Minutes(0) };
    let earliest =
        ready.unwrap_or(constraints.day_start() + from_base).max(typed.unwrap_or(Time(0)));
    let earliest = earliest.max(when_people_are_there(stop, constraints));
    appointment(stop, earliest, plan, constraints).map_or(earliest, |time| time.max(earliest))
}

/// When all whom a stop names have arrived or, if it names nobody, when the first person has.
fn when_people_are_there(stop: &Stop, constraints: &Constraints) -> Time {
    let going = constraints
        .travellers
        .iter()
        .filter(|who| stop.who.is_empty() || stop.who.contains(&who.name));
    let hours = going.filter_map(|who| who.hours_on(stop.trip_day(), constraints.longest_window()));
    let arrivals = hours.map(|(from, _)| from);
    if stop.who.is_empty() { arrivals.min() } else { arrivals.max() }.unwrap_or(Time(0))
}

/// The time of the booking at a stop's place or, at a place to eat, when the next meal that these
/// people have not had may begin.
fn appointment(
    stop: &Stop,
    earliest: Time,
    plan: &Itinerary,
    constraints: &Constraints,
) -> Option<Time> {
    let day = stop.trip_day();
    let booking = constraints.bookings.iter().find(|booking| {
        booking.day == day && constraints.place_key(&booking.place) == constraints.stop_key(stop)
    });
    let next_meal = || {
        let is_had = |meal| {
            let mut earlier = plan.stops_on(day).map(|(_, one)| one);
            earlier.any(|one| {
                one.is_for_any_of(&stop.who) && constraints.meal_at(one).as_ref() == Some(meal)
            })
        };
        let meal =
            constraints.meals.iter().find(|meal| earliest <= meal.latest && !is_had(*meal))?;
        constraints.place_of(stop)?.is_meal().then_some(meal.earliest)
    };
    booking.map(|booking| booking.at).or_else(next_meal)
}

/// Decides which day a time of day falls on. It picks the day that puts the time nearest to when
/// the group could be there or, for a first stop, to the middle of the window. See also
/// [`LONGEST_WAIT`].
fn with_day(clock: Time, ready: Option<Time>, constraints: &Constraints) -> Time {
    let overnight_end = constraints.window_end().filter(|end| end.0 > Time::DAY.0);
    let middle = overnight_end.map(|end| (constraints.day_start().0 + end.0) / 2);
    let Some(near) = ready.map(|ready| ready.0).or(middle) else { return clock };
    let day = Time::DAY.0;
    let moved = clock + Minutes((near.saturating_sub(clock.0) + day / 2 - 1) / day * day);
    if overnight_end.is_some() || moved.0.abs_diff(near) < LONGEST_WAIT.0 { moved } else { clock }
}
