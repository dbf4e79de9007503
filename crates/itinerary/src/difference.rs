//! How a proposal differs from the current plan.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;

use tourmeet_core::{Minutes, Money, Time, names};

use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::stop::Stop;

/// What changes from one itinerary to another. It displays as phrases that can follow "it".
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    added: Vec<String>,
    dropped: Vec<String>,
    /// The new base, if it changed.
    base: Option<String>,
    /// Stops in both plans that are now on another day, each with that day.
    moved: Vec<(String, u32)>,
    /// Stops in both plans that other people now attend, each with their names.
    regrouped: Vec<(String, String)>,
    reordered: bool,
    /// Stops in both plans whose stay changed: the name, the old stay and the new.
    stays: Vec<(String, Minutes, Minutes)>,
    cost: (Money, Money),
    ends: Option<(Time, Time)>,
    travel: (Minutes, Minutes),
}

impl Difference {
    /// Compares two plans. Stops are paired by their places, so rewording one changes nothing.
    pub fn between(old: &Itinerary, new: &Itinerary, constraints: &Constraints) -> Self {
        let key = |stop: &Stop| constraints.stop_key(stop);
        let old_keys: Vec<String> = old.stops.iter().map(key).collect();
        let new_keys: Vec<String> = new.stops.iter().map(key).collect();
        let only_in = |plan: &Itinerary, keys: &[String], others: &[String]| {
            let stops = plan.stops.iter().zip(keys).filter(|(_, key)| !others.contains(key));
            stops.map(|(stop, _)| stop.name.clone()).collect()
        };
        // A visit pairs with one to the same place in the old plan: on the same day if there is one,
        // and otherwise the first that is left.
        let mut partners: Vec<Option<usize>> = vec![None; new.stops.len()];
        for is_same_day in [true, false] {
            for (index, stop) in new.stops.iter().enumerate() {
                let is_partner = |at: &usize| {
                    old_keys[*at] == new_keys[index]
                        && (old.stops[*at].day == stop.day) == is_same_day
                        && !partners.contains(&Some(*at))
                };
                partners[index] = partners[index].or_else(|| (0..old_keys.len()).find(is_partner));
            }
        }
        let kept: Vec<(usize, &Stop)> =
            partners.iter().zip(&new.stops).filter_map(|(at, stop)| Some(((*at)?, stop))).collect();
        let (unmoved, moved): (Vec<&(usize, &Stop)>, Vec<_>) =
            kept.iter().partition(|(at, stop)| old.stops[*at].day == stop.day);
        let regrouped = unmoved.iter().filter(|(at, stop)| old.stops[*at].who != stop.who);
        let attending = |stop| constraints.only_for(stop).map_or("everyone".into(), names::list);
        let stays = (kept.iter())
            .map(|(at, stop)| (stop.name.clone(), old.stops[*at].stay_duration, stop.stay_duration))
            .filter(|(_, before, after)| before != after);
        Self {
            added: only_in(new, &new_keys, &old_keys),
            dropped: only_in(old, &old_keys, &new_keys),
            base: new.base.clone().filter(|_| new.base != old.base),
            moved: moved.iter().map(|&&(_, stop)| (stop.name.clone(), stop.trip_day())).collect(),
            regrouped: regrouped.map(|&&(_, stop)| (stop.name.clone(), attending(stop))).collect(),
            reordered: !unmoved.is_sorted_by_key(|(at, _)| at),
            stays: stays.collect(),
            cost: (old.total_cost(constraints), new.total_cost(constraints)),
            ends: old.ends_at().zip(new.ends_at()).filter(|_| constraints.days.is_none()),
            travel: (old.travel_time(), new.travel_time()),
        }
    }

    /// The changes as phrases, such as "adds X" and "costs 5 EUR less", with the most important
    /// first.
    pub fn phrases(&self) -> Vec<String> {
        let listed = |verb: &str, stops: &[String]| {
            // A trip may eat at one place on several days.
            let mut seen = BTreeSet::new();
            let places = stops.iter().filter(|stop| seen.insert(*stop));
            (!stops.is_empty()).then(|| format!("{verb} {}", names::list(places)))
        };
        let gap = |old: u32, new: u32| Minutes(old.abs_diff(new));
        let ends = self.ends.and_then(|(old, new)| {
            let direction_word = direction(new.cmp(&old), "earlier", "later")?;
            Some(format!("ends {} {direction_word}", gap(old.0, new.0)))
        });
        let (old, new) = self.travel;
        let travel = direction(new.cmp(&old), "less", "more")
            .map(|direction_word| format!("has {} {direction_word} travel", gap(old.0, new.0)));
        let order = self.reordered.then(|| "changes the order".to_owned());
        let stays = (self.stays.iter())
            .map(|(name, old, new)| format!("stays {new} at {name} instead of {old}"));
        let added = listed("adds", &self.added);
        let dropped = listed("drops", &self.dropped);
        let base = self.base.as_ref().map(|base| format!("sleeps at {base}"));
        let moved = self.moved.iter().map(|(name, day)| format!("{name} to day {day}"));
        let moved = listed("moves", &moved.collect::<Vec<_>>());
        let regrouped = self.regrouped.iter().map(|(name, who)| format!("takes {who} to {name}"));
        let phrases = [added, dropped, base, moved, self.cost(), ends, travel, order];
        phrases.into_iter().flatten().chain(regrouped).chain(stays).collect()
    }

    fn cost(&self) -> Option<String> {
        let (old, new) = self.cost;
        if old.currency != new.currency {
            return Some(format!("costs {new} instead of {old}"));
        }
        let direction_word = direction(new.amount.cmp(&old.amount), "less", "more")?;
        Some(format!(
            "costs {} {direction_word}",
            Money::new((new.amount - old.amount).abs(), new.currency)
        ))
    }
}

fn direction(change: Ordering, less: &'static str, more: &'static str) -> Option<&'static str> {
    change.is_ne().then_some(if change.is_lt() { less } else { more })
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.phrases().as_slice() {
            [] => f.write_str("changes only details"),
            phrases => f.write_str(&phrases.join("; ")),
        }
    }
}
