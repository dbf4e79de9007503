//! Times that people and models write into the name of a stop, as in "Da Enzo at 19:30".

use tourmeet_core::{Minutes, Time, Unreadable, names};

use super::{LONGEST_NAME, StopDraft};
use crate::constraints::Constraints;

/// What may stand between a name and its time.
const PUNCTUATION: &[char] = &[' ', ',', ':', '-', '–', '@', '(', ')'];
/// The words that may introduce an arrival time.
const BEFORE_AN_ARRIVAL: [&str; 3] = [" at", " from", " around"];

/// What some words say of a stop's times.
#[derive(Default)]
struct Times {
    arrival: Option<Time>,
    stay: Option<Minutes>,
}

impl StopDraft {
    /// Moves an arrival or a stay from the name to its own field, unless that field is already
    /// filled. Otherwise a timetable could show "Da Enzo at 19:30" at 12:15.
    pub fn take_times_from_name(&mut self, constraints: &Constraints) {
        let is_listed = |name: &str| {
            constraints.places.as_ref().is_some_and(|all| all.names().named(name).is_some())
        };
        // There may be both, as in "Da Enzo at 19:30 for 2 hours".
        for _ in 0..2 {
            if self.name.chars().count() > LONGEST_NAME || is_listed(&self.name) {
                return;
            }
            let Some((name, times)) =
                split(self.name.trim()).or_else(|| split_in_the_middle(&self.name))
            else {
                return;
            };
            if let Some(arrival) = times.arrival {
                self.named_arrival = Some(arrival);
                fill(&mut self.start_time, arrival);
            }
            if let Some(stay) = times.stay {
                fill(&mut self.stay_duration, stay);
            }
            self.name = name;
        }
    }

    /// Fails if the group does not arrive at the time in the stop's name. Such a time is an
    /// appointment, whereas a `start_time` may be only the earliest arrival.
    pub(super) fn check_named_arrival(&self, arrival: Time) -> Result<(), Unreadable> {
        match self.named_arrival.filter(|named| named.clock() != arrival.clock()) {
            Some(named) => Err(Unreadable::new(
                &self.name,
                format!("is named for {named}, but the group arrives at {arrival}; change one"),
            )),
            None => Ok(()),
        }
    }
}

fn fill(field: &mut String, value: impl ToString) {
    if field.trim().is_empty() {
        *field = value.to_string();
    }
}

/// Splits a name into its other words and the times at its end or its start.
fn split(name: &str) -> Option<(String, Times)> {
    let cuts = || name.match_indices([' ', '@', '(']).map(|(at, _)| name.split_at(at));
    let at_the_end = cuts().find_map(|(before, after)| {
        let after = after.trim_matches(PUNCTUATION);
        if let Some(before) = before.strip_suffix(" for") {
            let stay = after.parse().ok().filter(|_| after.ends_with(char::is_alphabetic))?;
            return Some((before, Times { stay: Some(stay), ..Times::default() }));
        }
        let introduced = BEFORE_AN_ARRIVAL.iter().find_map(|word| before.strip_suffix(word));
        Some((introduced.unwrap_or(before), clock_times(after, introduced.is_some())?))
    });
    let at_the_start = || {
        cuts().rev().find_map(|(before, after)| {
            Some((after, clock_times(before.trim_matches(PUNCTUATION), false)?))
        })
    };
    let (rest, times) = at_the_end.or_else(at_the_start)?;
    let rest = rest
        .trim_start_matches([' ', ',', ':', '-', '–'])
        .trim_end_matches([' ', ',', ':', '-', '–', '@']);
    (!rest.is_empty()).then(|| (rest.to_owned(), times))
}

/// Like [`split`], for an arrival that other words follow, as in "Dinner at 19:30 at Da Enzo".
fn split_in_the_middle(name: &str) -> Option<(String, Times)> {
    let introductions = BEFORE_AN_ARRIVAL.iter().flat_map(|word| name.match_indices(word));
    introductions.into_iter().find_map(|(at, word)| {
        let after = name[at + word.len()..].strip_prefix(' ')?;
        let cuts = after.match_indices([' ', ',', '.', ';', '!', ')']).map(|(end, _)| end);
        cuts.rev().find_map(|end| {
            let times = clock_times(&after[..end], false)?;
            let rest = format!("{}{}", &name[..at], &after[end..]);
            Some((rest.trim_end_matches(['.', '!', ' ']).to_owned(), times))
        })
    })
}

/// Reads "19:30" or "19:30-21:00". A bare number, as in "Pier 17" or "Bar 1900", is part of a name.
fn clock_times(text: &str, is_introduced: bool) -> Option<Times> {
    let text = names::plain(text);
    let time = |text: &str| {
        let text = text.trim();
        let is_bare_number = text.bytes().all(|byte| byte.is_ascii_digit());
        let is_marked = text.contains(':') || text.ends_with("am") || text.ends_with("pm");
        text.parse::<Time>().ok().filter(|_| is_marked || (is_introduced && !is_bare_number))
    };
    let Some((from, to)) = text.split_once('-').or_else(|| text.split_once(" to ")) else {
        return Some(Times { arrival: Some(time(&text)?), stay: None });
    };
    let from = time(from)?;
    let to = time(to)?;
    let end = if to > from { to } else { to + Time::DAY };
    Some(Times { arrival: Some(from), stay: Some(end.since(from)) })
}
