//! Everything that is shown differently for a tour and for a decision.
//!
//! A function that takes a proposal returns none if that is not of the meeting's kind, which only a
//! damaged log can cause.

use std::collections::BTreeSet;

use serde_json::Value;
use tourmeet_runner::names::{count, inert, list, shorten};
use tourmeet_runner::{ByKind, Decision, Matter, Offer, Outcome, Stop};

use crate::timetable::{choices, timetable};

/// A proposal as the chat shows it.
pub(crate) struct Outline {
    /// Its number of stops, for a tour.
    pub size: Option<String>,
    pub lines: Vec<String>,
}

/// A proposal in a few words.
pub(crate) fn in_brief(offer: &Offer, matter: &Matter) -> Option<String> {
    Some(match offer.by_kind(matter)? {
        ByKind::Tour(itinerary, constraints) => {
            let total = constraints.describe_total(itinerary);
            format!("{}, {total}", count(itinerary.stops.len(), "stop"))
        }
        ByKind::Decision(outcome, decision) => {
            let options: Vec<&str> =
                outcome.terms().map(|term| &*decision.option(term).name).collect();
            inert(&shorten(&options.join(", "), 60))
        }
    })
}

pub(crate) fn outline(offer: &Offer, matter: &Matter) -> Option<Outline> {
    Some(match offer.by_kind(matter)? {
        ByKind::Tour(itinerary, constraints) => {
            let title = |stop: &Stop| {
                // Without a catalogue, the mark would be on every stop.
                let is_marked =
                    constraints.places.is_some() && constraints.verified_place(stop).is_none();
                let mark = if is_marked { " (unverified)" } else { "" };
                constraints.stop_title_with_people(stop) + mark
            };
            // A trip is proposed many times over, so each of its days gets only one line here.
            let day = |day: u32| {
                let titles = itinerary.stops_on(day).map(|(_, stop)| title(stop));
                format!("Day {day}: {}", titles.collect::<Vec<_>>().join(" → "))
            };
            let line =
                |stop: &Stop| format!("{}-{} {}", stop.start_time, stop.end_time(), title(stop));
            let picked = itinerary.base.iter().filter(|_| constraints.possible_bases().len() > 1);
            let mut lines: Vec<String> = picked.map(|base| format!("Base: {base}")).collect();
            match constraints.days {
                Some(days) => lines.extend((1..=days).map(day)),
                None => lines.extend(itinerary.stops.iter().map(line)),
            }
            Outline { size: Some(count(itinerary.stops.len(), "stop")), lines }
        }
        ByKind::Decision(outcome, decision) => {
            let facts = outcome
                .terms()
                .map(|term| decision.facts(term).join("; "))
                .filter(|line| !line.is_empty());
            let facts = facts.map(|line| shorten(&line, 300).into_owned());
            Outline {
                size: None,
                lines: [outcome.describe(decision)].into_iter().chain(facts).collect(),
            }
        }
    })
}

/// A proposal as a table, with its cost against the budget.
pub(crate) fn in_full(offer: &Offer, matter: &Matter) -> Option<String> {
    Some(match offer.by_kind(matter)? {
        ByKind::Tour(itinerary, constraints) => timetable(itinerary, constraints),
        ByKind::Decision(outcome, decision) => choices(outcome, decision),
    })
}

/// Lists the stops or the options that `opening` has and `result` lacks.
pub(crate) fn dropped(opening: &Offer, result: &Offer, matter: &Matter) -> Option<String> {
    Some(match opening.by_kind(matter)? {
        ByKind::Tour(opening, constraints) => {
            let kept = &result.as_tour()?.stops;
            let kept: Vec<String> = kept.iter().map(|stop| constraints.stop_key(stop)).collect();
            let is_dropped = |stop: &&Stop| !kept.contains(&constraints.stop_key(stop));
            let mut seen = BTreeSet::new();
            list(
                opening
                    .stops
                    .iter()
                    .filter(is_dropped)
                    .map(|stop| &stop.name)
                    .filter(|name| seen.insert(*name)),
            )
        }
        ByKind::Decision(opening, decision) => {
            let result = result.as_outcome()?;
            let dropped = opening.terms().filter(|term| !result.has(*term));
            list(dropped.map(|term| decision.spoken_name(term)))
        }
    })
}

/// The keys that a final plan adds to its meeting's JSON.
pub(crate) fn json_fields(offer: &Offer, matter: &Matter) -> Option<Vec<(&'static str, Value)>> {
    Some(match offer.by_kind(matter)? {
        ByKind::Tour(..) => Vec::new(),
        ByKind::Decision(outcome, decision) => vec![("choices", choices_json(outcome, decision))],
    })
}

pub(crate) fn choices_json(outcome: &Outcome, decision: &Decision) -> Value {
    outcome.terms().map(|term| (decision.issue_of(term), &*decision.option(term).name)).collect()
}

/// The header's line about the issues and their options. A tour has none.
pub(crate) fn issues(matter: &Matter) -> Option<String> {
    match matter {
        Matter::Tour(_) => None,
        Matter::Decision(decision) => {
            let issues = decision.issues.iter().map(|issue| {
                let options: Vec<&str> = issue.options.iter().map(|option| &*option.name).collect();
                format!("{} ({})", issue.name, shorten(&options.join(", "), 200))
            });
            Some(format!("Issues: {}.", issues.collect::<Vec<_>>().join("; ")))
        }
    }
}
