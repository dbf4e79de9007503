//! The checks of a trip's days, base, meals and bookings.

use tourmeet_core::names;

use super::{CheckedPlan, Faults};
use crate::place::Place;
use crate::travel::quickest;
use crate::trip::{Base, Booking, Meal};

pub(super) fn empty_day(plan: &CheckedPlan) -> Faults {
    let days = (1..=plan.constraints.day_count()).filter(|_| !plan.stops.is_empty());
    days.filter(|day| {
        let mut stops = plan.itinerary.stops_on(*day);
        plan.constraints.days.is_some()
            && plan.constraints.needs_a_stop_on(*day)
            && stops.all(|(_, stop)| stop.stay_duration.0 == 0)
    })
    .map(|day| (None, format!("Day {day} has no stops. Add at least one.")))
    .collect()
}

pub(super) fn after_last_day(plan: &CheckedPlan) -> Faults {
    let days = plan.constraints.day_count();
    plan.each_stop(|_, stop| {
        let day = stop.trip_day();
        (!(1..=days).contains(&day)).then(|| {
            let length = names::count(days, "day");
            format!("is on day {day}, but the tour has {length}. Move it, or drop it.")
        })
    })
}

/// Finds a plan whose base is missing, is not the scenario's, or is no place to sleep.
pub(super) fn wrong_base(plan: &CheckedPlan) -> Faults {
    let CheckedPlan { itinerary, constraints, .. } = *plan;
    let message = match (&constraints.base, &itinerary.base) {
        (Some(Base::At(base)), Some(own))
            if constraints.place_key(own) != constraints.place_key(base) =>
        {
            Some(format!(
                "The plan has {own} as its base, but the group stays at {base}. Use that."
            ))
        }
        (Some(Base::Any), own) => {
            let is_lodging = |base: &Place| base.has_tag(Place::LODGING);
            let fault = own.as_ref().map_or("The plan has no base.".into(), |own| {
                format!("The plan has {own} as its base, which is not a listed lodging.")
            });
            (!constraints.base_of(itinerary).is_some_and(is_lodging))
                .then(|| format!("{fault} Set `base` to a place tagged lodging."))
        }
        (None, Some(own)) => Some(format!(
            "The plan has {own} as its base, but this tour has none. Leave `base` out."
        )),
        (Some(Base::At(_)), _) | (None, None) => None,
    };
    message.map(|message| (None, message)).into_iter().collect()
}

/// Finds a base that lacks what someone needs, although the plan could have picked one that has it.
pub(super) fn unsuitable_base(plan: &CheckedPlan) -> Faults {
    let CheckedPlan { itinerary, constraints, .. } = *plan;
    let is_unsuitable = |base: &usize| !constraints.suitable_bases().contains(base);
    let base = constraints.base_position(itinerary).filter(is_unsuitable);
    let fault = base.and(constraints.base_of(itinerary)).and_then(|base| {
        let (who, need) = constraints.need_unmet_by(base)?;
        Some(format!(
            "The base, {}, is not tagged {need}, which {} needs. Choose a lodging that is.",
            base.name, who.name
        ))
    });
    fault.map(|message| (None, message)).into_iter().collect()
}

/// Finds a first stop that someone cannot reach from the base in time. Whoever arrives after the
/// day has started comes from elsewhere.
pub(super) fn too_far_from_base(plan: &CheckedPlan) -> Faults {
    let CheckedPlan { itinerary, constraints, .. } = *plan;
    let Some(base) = constraints.base_of(itinerary) else { return Vec::new() };
    let start = constraints.day_start();
    plan.each_stop(|index, stop| {
        let day = stop.trip_day();
        let mut party = constraints.party().iter().filter(|who| who.is_present(day, start, start));
        let is_first_for_someone = party.any(|who| {
            let first = itinerary.stops_on(day).find(|(_, one)| who.attends(one));
            first.is_some_and(|(first, _)| first == index)
        });
        if !is_first_for_someone || constraints.is_at_base(stop, itinerary) {
            return None;
        }
        let listed = constraints.travel_times.as_ref().and_then(|times| {
            times.between(constraints.base_position(itinerary)?, constraints.position_of(stop)?)
        });
        let by_distance = || {
            let km = base.location?.km_to(constraints.place_of(stop)?.location?);
            Some(quickest(&stop.transport_mode, km))
        };
        let given = stop.travel_time_from_previous;
        let least = listed.or_else(by_distance).unwrap_or_default();
        let earliest = start + given;
        if given < least {
            Some(format!("is too far from {} for {given}. Allow at least {least}.", base.name))
        } else {
            (stop.start_time < earliest).then(|| {
                format!(
                    "starts at {}, but the day starts at {start} at {}, and the journey takes \
                     {given}. Start it at {earliest} or later.",
                    stop.start_time, base.name
                )
            })
        }
    })
}

/// Finds a last stop from which someone cannot get back to the base in time.
pub(super) fn back_late(plan: &CheckedPlan) -> Faults {
    let CheckedPlan { itinerary, constraints, .. } = *plan;
    let Some((base, end)) = constraints.base_of(itinerary).zip(constraints.window_end()) else {
        return Vec::new();
    };
    let journeys =
        (1..=constraints.day_count()).flat_map(|day| constraints.journeys_back(itinerary, day));
    let late: Vec<_> = journeys.filter(|journey| journey.arrival > end).collect();
    plan.each_stop(|index, stop| {
        let journey = late.iter().find(|journey| journey.from == index)?;
        Some(format!(
            "ends at {}, and the journey back to {} takes {}, but the day ends there at {end}. \
             Save {}: drop a stop or shorten stays.",
            stop.end_time(),
            base.name,
            journey.leg.time,
            journey.arrival.since(end)
        ))
    })
}

pub(super) fn missed_meal(plan: &CheckedPlan) -> Faults {
    let CheckedPlan { itinerary, constraints, .. } = *plan;
    let fault = |(day, meal): (u32, &Meal)| {
        let stops = itinerary.stops_on(day).map(|(_, stop)| stop);
        let served: Vec<_> =
            stops.filter(|stop| constraints.meal_at(stop).as_ref() == Some(meal)).collect();
        let hungry = constraints.party().iter().filter(|traveller| {
            traveller.must_have(meal, day) && !served.iter().any(|stop| traveller.attends(stop))
        });
        let hungry: Vec<&str> = hungry.map(|traveller| &*traveller.name).collect();
        let whom = match hungry.len() {
            0 => return None,
            count if count == constraints.party().len() => String::new(),
            _ => format!(" for {}", names::list(hungry)),
        };
        let Meal { name, earliest, latest } = meal;
        Some((
            None,
            format!(
                "There is no {name}{whom}{}. Add a stop at a place tagged meal that begins between \
                 {earliest} and {latest}.",
                constraints.on_day(day)
            ),
        ))
    };
    let days = 1..=constraints.day_count();
    days.flat_map(|day| constraints.meals.iter().map(move |meal| (day, meal)))
        .filter_map(fault)
        .collect()
}

pub(super) fn missed_booking(plan: &CheckedPlan) -> Faults {
    let constraints = plan.constraints;
    let is_missed =
        |booking: &&Booking| !plan.stops.iter().any(|stop| constraints.is_booked(stop, booking));
    let fault = |Booking { place, day, at }: &Booking| {
        let when = format!("{at}{}", constraints.on_day(*day));
        (
            None,
            format!(
                "{place} is booked for {when}. Have a stop there that begins at exactly that time."
            ),
        )
    };
    constraints.bookings.iter().filter(is_missed).map(fault).collect()
}
