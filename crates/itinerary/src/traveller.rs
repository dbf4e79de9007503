//! The people of a trip, and the limits that hold for each of them.

use serde::{Deserialize, Serialize};
use tourmeet_core::{Money, Time, names};

use crate::constraints::Constraints;
use crate::place::Place;
use crate::stop::Stop;
use crate::trip::Meal;

/// The needs that concern only a person's meals, without spaces or punctuation.
const DIETS: &str = "vegetarian vegan pescatarian pescetarian halal kosher jain glutenfree \
                     dairyfree lactosefree nutfree peanutfree eggfree";

/// Stands for everyone on a tour in which nobody has limits of their own.
static ANYONE: [Traveller; 1] = [Traveller { name: String::new(), limits: Limits::NONE }];

/// A time on one day of a trip.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    /// The day, counted from 1.
    pub day: u32,
    /// The time on that day.
    pub time: Time,
}

/// What holds for one person alone. Unlike a profile, it is known to the whole group, and every
/// plan is checked against it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    /// The most that they may pay in all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<Money>,
    /// From when they can be at a stop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrives: Option<Moment>,
    /// By when their last stop must end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leaves: Option<Moment>,
    /// Which of a place's [class prices](Place::class_prices) they pay, where it has that one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price_class: Option<String>,
    /// The tags that their stops must have. A diet concerns only places to eat.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// The most stops that they attend in one day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_stops: Option<u32>,
}

impl Limits {
    /// No limit at all.
    pub const NONE: Self = Self {
        budget: None,
        arrives: None,
        leaves: None,
        price_class: None,
        needs: Vec::new(),
        most_stops: None,
    };
}

/// A participant, as the checker knows them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Traveller {
    /// The participant's name.
    pub name: String,
    /// Their limits.
    pub limits: Limits,
}

/// Whether a need concerns only a person's meals.
pub fn is_diet(need: &str) -> bool {
    let need = names::squash(need);
    DIETS.split(' ').any(|diet| diet == need)
}

impl Traveller {
    /// Whether they have arrived by `from` on this day, and do not leave before `to`.
    pub fn is_present(&self, day: u32, from: Time, to: Time) -> bool {
        self.limits.arrives.is_none_or(|arrives| arrives <= Moment { day, time: from })
            && self.limits.leaves.is_none_or(|leaves| Moment { day, time: to } <= leaves)
    }

    /// The part of a day's window for which they are present, or none if there is no such part.
    pub fn hours_on(&self, day: u32, (start, end): (Time, Time)) -> Option<(Time, Time)> {
        let [start, end] = [start, end].map(|time| Moment { day, time });
        let from = self.limits.arrives.map_or(start, |arrives| arrives.max(start));
        let to = self.limits.leaves.map_or(end, |leaves| leaves.min(end));
        (from < to).then_some((from.time, to.time))
    }

    /// Whether they are present for the whole of a stop.
    pub fn is_present_for(&self, stop: &Stop) -> bool {
        self.is_present(stop.trip_day(), stop.start_time, stop.end_time())
    }

    /// Whether a stop names them or, if it names nobody, whether they are present for it.
    pub fn attends(&self, stop: &Stop) -> bool {
        if stop.who.is_empty() || self.name.is_empty() {
            self.is_present_for(stop)
        } else {
            stop.who.contains(&self.name)
        }
    }

    /// Whether they must have a meal on this day, which is so if they are present whenever it may
    /// begin.
    pub fn must_have(&self, meal: &Meal, day: u32) -> bool {
        self.is_present(day, meal.earliest, meal.latest)
    }

    /// Whether they sleep at the base in the night after this day.
    pub fn stays_after(&self, day: u32, constraints: &Constraints) -> bool {
        self.limits.arrives.is_none_or(|arrives| arrives.day <= day)
            && day < self.limits.leaves.map_or(constraints.day_count(), |leaves| leaves.day)
    }

    /// The first of their needs that a place does not meet. A stop outside the catalogue has no
    /// place, and nothing shows that it meets any.
    pub fn unmet_need(&self, place: Option<&Place>) -> Option<&str> {
        let is_unmet = |need: &&String| {
            let applies = place.is_some_and(Place::is_meal) || !is_diet(need);
            applies && !place.is_some_and(|place| place.has_tag(need))
        };
        self.limits.needs.iter().find(is_unmet).map(String::as_str)
    }

    /// The price of a place for their price class, if it has one.
    pub fn class_price(&self, place: &Place) -> Option<Money> {
        place.class_prices.get(self.limits.price_class.as_ref()?).copied()
    }

    /// What they pay at a place, or none if that is unknown.
    pub fn price(&self, place: &Place) -> Option<Money> {
        self.class_price(place).or(place.price)
    }

    /// Their limits as one phrase, or none if they have none.
    pub(crate) fn describe(&self, constraints: &Constraints) -> Option<String> {
        let Limits { budget, arrives, leaves, price_class, needs, most_stops } = &self.limits;
        let when = |Moment { day, time }| format!("at {time}{}", constraints.on_day(day));
        let need = |need: &String| {
            let stops = if is_diet(need) { "meals" } else { "stops" };
            format!("needs {stops} tagged {need}")
        };
        let phrases = [
            arrives.map(|moment| format!("arrives {}", when(moment))),
            leaves.map(|moment| format!("leaves {}", when(moment))),
            budget.map(|budget| format!("pays at most {budget}")),
            price_class.as_ref().map(|class| format!("pays {class} prices")),
            most_stops.map(|most| format!("makes at most {} a day", names::count(most, "stop"))),
        ];
        let phrases = names::list(phrases.into_iter().flatten().chain(needs.iter().map(need)));
        (!phrases.is_empty()).then(|| format!("{} {phrases}", self.name))
    }
}

impl Constraints {
    /// Everyone whose day must be checked. If nobody has limits and the group never splits, one
    /// nameless traveller stands for them all.
    #[doc(hidden)]
    pub fn party(&self) -> &[Traveller] {
        if self.travellers.is_empty() { &ANYONE } else { &self.travellers }
    }

    /// The position in [`Self::party`] of the participant with this name.
    #[doc(hidden)]
    pub fn party_position(&self, name: &str) -> usize {
        self.travellers.iter().position(|traveller| traveller.name == name).unwrap_or(0)
    }

    /// The participant with this name, as the checker knows them.
    #[doc(hidden)]
    pub fn traveller(&self, name: &str) -> &Traveller {
        &self.party()[self.party_position(name)]
    }

    /// The names of those who attend a stop, or none if everyone does.
    #[doc(hidden)]
    pub fn only_for(&self, stop: &Stop) -> Option<Vec<&str>> {
        let attending = self.travellers.iter().filter(|traveller| traveller.attends(stop));
        let names: Vec<&str> = attending.map(|traveller| &*traveller.name).collect();
        (names.len() < self.travellers.len()).then_some(names)
    }

    /// Whether someone who is present for a stop does not attend it.
    #[doc(hidden)]
    pub fn is_split_at(&self, stop: &Stop) -> bool {
        self.travellers.iter().any(|who| who.is_present_for(stop) && !who.attends(stop))
    }

    /// Whether someone attends both stops.
    pub(crate) fn share_a_person(&self, one: &Stop, other: &Stop) -> bool {
        let is_for_all = self.travellers.is_empty();
        is_for_all || self.travellers.iter().any(|who| who.attends(one) && who.attends(other))
    }
}
