//! What makes a tour a trip: several days, a base, meals and bookings.

use serde::{Deserialize, Serialize};
use tourmeet_core::{Date, Minutes, Time, names};

use crate::constraints::Constraints;
use crate::place::Place;
use crate::stop::Stop;

/// The most days in a trip.
pub const MOST_DAYS: u32 = 30;
/// When lunch and dinner may begin, in a scenario that names no meals.
const USUAL_MEALS: [(&str, Time, Time); 2] =
    [("lunch", Time::at(12, 0), Time::at(14, 0)), (DINNER, Time::at(18, 0), Time::at(21, 0))];
const DINNER: &str = "dinner";
const TIME_FOR_AN_OUTING: Minutes = Minutes(3 * 60);

/// Where the group sleeps, and where each day starts and ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Base {
    /// Each plan picks a place that has the tag `lodging`.
    Any,
    /// The place of this name in the catalogue.
    At(String),
}

/// A meal that everyone has on each day for which they are present.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Meal {
    /// What it is called, in lower case.
    pub name: String,
    /// The earliest time at which it may begin.
    pub earliest: Time,
    /// The latest time at which it may begin.
    pub latest: Time,
}

impl Meal {
    /// Whether it may begin at this time.
    pub fn may_begin_at(&self, time: Time) -> bool {
        (self.earliest..=self.latest).contains(&time)
    }

    /// Whether it is the meal that the whole group eats together.
    pub fn is_dinner(&self) -> bool {
        self.name == DINNER
    }
}

/// A stop that every plan must have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Booking {
    /// The place, in the catalogue's spelling if there is a catalogue.
    pub place: String,
    /// The day of the trip, counted from 1.
    pub day: u32,
    /// When the stop begins.
    pub at: Time,
}

impl Constraints {
    /// The number of days, which is 1 unless the scenario says otherwise.
    pub fn day_count(&self) -> u32 {
        self.days.unwrap_or(1)
    }

    /// Whether the tour has several days, or any other constraint that a plain day out lacks.
    #[doc(hidden)]
    pub fn is_trip(&self) -> bool {
        self.days.is_some()
            || self.base.is_some()
            || !(self.meals.is_empty() && self.bookings.is_empty() && self.travellers.is_empty())
    }

    /// Whether a day must have a stop. One on which the group only arrives late or leaves early need
    /// not.
    #[doc(hidden)]
    pub fn needs_a_stop_on(&self, day: u32) -> bool {
        let window = self.longest_window();
        let mut hours = self.party().iter().filter_map(|who| who.hours_on(day, window));
        hours.any(|(from, to)| (from, to) == window || to.since(from) >= TIME_FOR_AN_OUTING)
    }

    /// The date of a day of the trip, counted from 1, or none if the trip has no date.
    pub fn date_of(&self, day: u32) -> Option<Date> {
        (1..day.min(MOST_DAYS)).try_fold(self.travel_date?, |date, _| date.tomorrow().ok())
    }

    /// The date of a tour that has only one day. A longer one has no one date to give hours for.
    #[doc(hidden)]
    pub fn only_date(&self) -> Option<Date> {
        self.travel_date.filter(|_| self.days.is_none())
    }

    /// A heading for a day, such as "Day 2, Saturday 17 April".
    #[doc(hidden)]
    pub fn day_title(&self, day: u32) -> String {
        let date = self.date_of(day).map(|date| date.strftime(", %A %-d %B").to_string());
        format!("Day {day}{}", date.unwrap_or_default())
    }

    /// The words " on day 2", or none if the tour has only one day.
    pub(crate) fn on_day(&self, day: u32) -> String {
        self.days.map(|_| format!(" on day {day}")).unwrap_or_default()
    }

    /// The scenario's meals or, if it names none, lunch and dinner at their usual times.
    #[doc(hidden)]
    pub fn meals_or_usual(&self) -> Vec<Meal> {
        let usual = |(name, earliest, latest): (&str, Time, Time)| Meal {
            name: name.into(),
            earliest,
            latest,
        };
        if self.meals.is_empty() { USUAL_MEALS.map(usual).into() } else { self.meals.clone() }
    }

    /// The meal that a stop is: one at a place tagged `meal`, which begins at that meal's time.
    #[doc(hidden)]
    pub fn meal_at(&self, stop: &Stop) -> Option<Meal> {
        self.place_of(stop).filter(|place| place.is_meal() && stop.stay_duration.0 > 0)?;
        self.meals_or_usual().into_iter().find(|meal| meal.may_begin_at(stop.start_time))
    }

    /// Whether a stop is the one that a booking asks for.
    #[doc(hidden)]
    pub fn is_booked(&self, stop: &Stop, booking: &Booking) -> bool {
        (stop.trip_day(), stop.start_time) == (booking.day, booking.at)
            && stop.stay_duration.0 > 0
            && self.stop_key(stop) == self.place_key(&booking.place)
    }

    /// The positions in the catalogue of the places that a plan may have as its base.
    #[doc(hidden)]
    pub fn possible_bases(&self) -> Vec<usize> {
        let Some((catalogue, base)) = self.places.as_ref().zip(self.base.as_ref()) else {
            return Vec::new();
        };
        match base {
            Base::At(name) => catalogue.position(name).into_iter().collect(),
            Base::Any => {
                let is_lodging = |at: &usize| catalogue.places()[*at].has_tag(Place::LODGING);
                (0..catalogue.places().len()).filter(is_lodging).collect()
            }
        }
    }

    /// The phrases that [`Self::describe`] has for a trip alone.
    pub(crate) fn describe_trip(&self) -> Vec<String> {
        let base = self.base.as_ref().map(|base| match base {
            Base::Any => "each day starts and ends at one lodging, which the plan picks".to_owned(),
            Base::At(name) => format!("each day starts and ends at {name}"),
        });
        let meals = self.meals.iter().map(|Meal { name, earliest, latest }| {
            format!("{name} beginning between {earliest} and {latest}")
        });
        let meals = (!self.meals.is_empty()).then(|| names::list(meals));
        let bookings = self.bookings.iter().map(|Booking { place, day, at }| {
            format!("{place} is booked for {at}{}", self.on_day(*day))
        });
        let has_dinner = self.meals_or_usual().iter().any(Meal::is_dinner);
        let dinner = if has_dinner { ", but eats dinner together" } else { "" };
        let subgroups = self.subgroups.then(|| format!("the group may split{dinner}"));
        let limits = self.travellers.iter().filter_map(|traveller| traveller.describe(self));
        base.into_iter().chain(meals).chain(bookings).chain(subgroups).chain(limits).collect()
    }
}
