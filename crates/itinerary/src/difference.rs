//! How a proposal differs from the current plan.

use std::cmp::Ordering;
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
        // The n-th visit to a place pairs with its n-th visit in the old plan.
        let kept: Vec<(usize, &Stop)> = (new_keys.iter().enumerate())
            .filter_map(|(index, key)| {
                let visit = new_keys[..index].iter().filter(|earlier| *earlier == key).count();
                let mut before = (0..old_keys.len()).filter(|at| old_keys[*at] == *key);
                Some((before.nth(visit)?, &new.stops[index]))
            })
            .collect();
        let stays = (kept.iter())
            .map(|(at, stop)| (stop.name.clone(), old.stops[*at].stay_duration, stop.stay_duration))
            .filter(|(_, before, after)| before != after);
        Self {
            added: only_in(new, &new_keys, &old_keys),
            dropped: only_in(old, &old_keys, &new_keys),
            reordered: !kept.is_sorted_by_key(|(at, _)| at),
            stays: stays.collect(),
            cost: (old.total_cost(constraints), new.total_cost(constraints)),
            ends: old.ends_at().zip(new.ends_at()),
            travel: (old.travel_time(), new.travel_time()),
        }
    }

    /// The changes as phrases, such as "adds X" and "costs 5 EUR less", with the most important
    /// first.
    pub fn phrases(&self) -> Vec<String> {
        let listed = |verb: &str, stops: &[String]| {
            (!stops.is_empty()).then(|| format!("{verb} {}", names::list(stops)))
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
        [added, dropped, self.cost(), ends, travel, order]
            .into_iter()
            .flatten()
            .chain(stays)
            .collect()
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
