//! Reads the day of each stop, and who goes to it.

use tourmeet_core::{Unreadable, find_member, names, parse_date};

use super::StopDraft;
use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::stop::Stop;
use crate::trip::MOST_DAYS;

/// The ways of saying that a stop is for the whole group.
const EVERYONE: [&str; 4] = ["", "all", "everyone", "everybody"];

/// Reads a day of a trip, as in "2" or "day 2".
pub fn parse_day(typed: &str) -> Result<u32, Unreadable> {
    let text = names::plain(typed);
    let number = text.trim_start_matches("day").trim().trim_end_matches(".0").parse().ok();
    number.filter(|day| (1..=MOST_DAYS).contains(day)).ok_or_else(|| {
        Unreadable::new(
            typed,
            format!("is not a day of the trip; give its number, from 1 to {MOST_DAYS}"),
        )
    })
}

impl Constraints {
    /// Reads a day of the trip from its number or its date. The number may be past the last day.
    #[doc(hidden)]
    pub fn read_day(&self, typed: &str) -> Result<u32, Unreadable> {
        let has_date = |date| (1..=self.day_count()).find(|day| self.date_of(*day) == Some(date));
        parse_day(typed).or_else(|fault| parse_date(typed).ok().and_then(has_date).ok_or(fault))
    }
}

impl StopDraft {
    /// The stop's day. One that gives none is on `previous`, the day of the stop before it.
    pub(super) fn read_day(
        &self,
        previous: u32,
        constraints: &Constraints,
    ) -> Result<u32, Unreadable> {
        if self.day.trim().is_empty() { Ok(previous) } else { constraints.read_day(&self.day) }
    }

    /// The names of those who go, in the group's own spelling and order. There are none if the stop
    /// is for everyone who is present.
    pub(super) fn read_who(&self, constraints: &Constraints) -> Result<Vec<String>, Unreadable> {
        let group = || constraints.travellers.iter().map(|traveller| &*traveller.name);
        let is_name = |typed: &str| group().any(|name| names::squash(name) == names::squash(typed));
        let mut going = Vec::new();
        for typed in &self.who {
            let separated = typed.replace(" and ", ",").replace(['&', ';', '+'], ",");
            let parts =
                if is_name(typed) { vec![&**typed] } else { separated.split(',').collect() };
            for part in parts.into_iter().map(str::trim).filter(|part| !part.is_empty()) {
                if !is_name(part) && EVERYONE.contains(&&*names::squash(part)) {
                    return Ok(Vec::new());
                }
                going.push(part.to_owned());
            }
        }
        if constraints.travellers.is_empty() && !going.is_empty() {
            return Err(Unreadable(
                "names people, but this group stays together; leave it out, or set \
                 `constraints.subgroups`"
                    .into(),
            ));
        }
        let position = |typed: &String| find_member(typed, group()).map(|seat| seat.index());
        let positions: Vec<usize> = going.iter().map(position).collect::<Result<_, _>>()?;
        let named = group().enumerate().filter(|(at, _)| positions.contains(at));
        Ok(named.map(|(_, name)| name.to_owned()).collect())
    }
}

impl Stop {
    /// Whether it has one of these people. No names stand for everyone, here as in a stop.
    pub(super) fn is_for_any_of(&self, people: &[String]) -> bool {
        people.is_empty()
            || self.who.is_empty()
            || people.iter().any(|name| self.who.contains(name))
    }

    /// Makes `who` empty if the whole group goes, and otherwise makes it name those who do.
    pub(super) fn settle_who(&mut self, constraints: &Constraints) {
        let going = constraints.only_for(self).map(|names| names.into_iter().map(String::from));
        match going {
            Some(names) => self.who = names.collect(),
            // A stop that names someone who is absent keeps its names, for the checker to refuse.
            None if constraints.travellers.iter().all(|who| who.is_present_for(self)) => {
                self.who.clear()
            }
            None => {}
        }
    }
}

impl Itinerary {
    /// The stop of one day that these people leave last, and from which their next journey starts.
    pub(super) fn last_stop_of(&self, people: &[String], day: u32) -> Option<&Stop> {
        let theirs =
            self.stops_on(day).map(|(_, stop)| stop).filter(|stop| stop.is_for_any_of(people));
        let later = |latest: &'_ Stop, next: &Stop| {
            next.is_for_any_of(&latest.who) || next.end_time() >= latest.end_time()
        };
        theirs.reduce(|latest, next| if later(latest, next) { next } else { latest })
    }
}
