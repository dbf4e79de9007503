//! The checks of a plan against the catalogue.

use std::collections::BTreeMap;

use tourmeet_core::{Minutes, Money, names};

use super::stop_places::StopPlaces;
use super::{CheckedPlan, Faults};
use crate::Point;
use crate::Weekdays;
use crate::place::Place;
use crate::stop::Stop;
use crate::travel::{furthest_km, quickest};

/// How far a stop like "Lunch in Alfama" may be from the point that the catalogue gives that place.
const KM_WITHIN_A_DISTRICT: f64 = 2.0;
/// A stop that names several places does not say how the group gets between them, so this mode of
/// transport is assumed.
const MODE_WITHIN_A_STOP: &str = "tram";
/// A stop outside the catalogue with one of these in its name is taken for a place to eat.
const MEAL_WORDS: [&str; 3] = ["breakfast", "lunch", "dinner"];

impl CheckedPlan<'_> {
    /// The places that the group goes into. With a stay of zero it only meets or parts outside.
    fn entered(&self, index: usize) -> &[&Place] {
        let stop = &self.stops[index];
        // The price of the base is for its nights, and not for a rest there.
        if stop.stay_duration.0 > 0 && !self.constraints.is_at_base(stop, self.itinerary) {
            &self.places_by_stop[index].visited
        } else {
            &[]
        }
    }

    /// Every place that must be open during a stop.
    fn needed_open(&self, index: usize) -> impl Iterator<Item = &Place> {
        let stop_places = &self.places_by_stop[index];
        // A description may speak of a visit that another stop makes.
        let is_another_stop =
            |place: &&Place| self.places_by_stop.iter().any(|other| other.visited.contains(place));
        let described = stop_places.described.iter().filter(move |place| !is_another_stop(place));
        let all = stop_places.visited.iter().chain(&stop_places.surrounding).chain(described);
        all.copied().filter(move |_| self.stops[index].stay_duration.0 > 0)
    }

    /// Words that name `place` in a message about a stop. They are empty if the stop's name already
    /// makes the place clear.
    fn place_phrase(&self, index: usize, place: &Place) -> String {
        let stop_places = &self.places_by_stop[index];
        let name = &self.stops[index].name;
        let is_only_place = stop_places.visited.len() + stop_places.surrounding.len() == 1;
        let is_plain =
            *name == place.name || (is_only_place && self.constraints.place(name) == Some(place));
        if is_plain { String::new() } else { format!("is at {}, which ", place.name) }
    }

    /// The last stop before this one whose journey to it is in the scenario's travel times, and how
    /// long that takes. Only stops outside the catalogue may lie between the two.
    fn listed_journey_to(&self, index: usize) -> Option<(usize, Minutes)> {
        let times = self.constraints.travel_times.as_ref()?;
        let catalogue = self.constraints.places.as_ref()?;
        let position = |index: usize| catalogue.position_of(&self.stops[index]);
        let to = position(index)?;
        let earlier = (0..index).rfind(|earlier| position(*earlier).is_some())?;
        Some((earlier, times.between(position(earlier)?, to)?))
    }

    /// The coordinates of a stop's places, and how many kilometres from them the stop itself may
    /// be.
    fn locations(&self, index: usize) -> (Vec<Point>, f64) {
        let StopPlaces { visited, surrounding, .. } = self.places_by_stop[index];
        let (places, leeway) =
            if visited.is_empty() { (surrounding, KM_WITHIN_A_DISTRICT) } else { (visited, 0.0) };
        (places.iter().filter_map(|place| place.location).collect(), leeway)
    }
}

pub(super) fn unknown_place(plan: &CheckedPlan) -> Faults {
    let only_listed = plan.constraints.catalogue_only;
    plan.each_stop(|index, stop| {
        let stop_places = &plan.places_by_stop[index];
        let otherwise = if only_listed {
            "Choose a place from the catalogue"
        } else {
            "Set `place` to a listed place, or else to \"other\""
        };
        if let Some((words, place)) = stop_places.near_miss {
            let otherwise = if only_listed {
                String::new()
            } else {
                ", or reword the stop if it is somewhere else".into()
            };
            return Some(format!(
                "names \"{words}\", which is not in the catalogue; did you mean {}? Use that \
                 name{otherwise}.",
                place.name
            ));
        }
        let catalogue = plan.constraints.places.as_ref().filter(|_| only_listed);
        if let Some(other) = catalogue.and_then(|all| all.names().unlisted_companion(&stop.name)) {
            return Some(format!(
                "also names \"{other}\", which is not in the catalogue. Drop it."
            ));
        }
        let is_listed = plan.constraints.place_of(stop).is_some();
        match &stop.place {
            _ if is_listed => None,
            Some(claimed) if plan.constraints.places.is_some() => {
                Some(format!("is at \"{claimed}\", which is not in the catalogue. {otherwise}."))
            }
            _ => only_listed.then(|| format!("is not in the catalogue. {otherwise}.")),
        }
    })
}

pub(super) fn repeated_stop(plan: &CheckedPlan) -> Faults {
    let mut visits: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    plan.each_stop(|index, stop| {
        let others = plan.places_by_stop[index].visited.iter().skip(1);
        let keys = others.map(|place| names::squash(&place.name));
        let keys = keys.chain([plan.constraints.stop_key(stop)]);
        let first_visit = |key| {
            let earlier = visits.entry(key).or_default();
            let first = earlier.iter().copied().find(|at| plan.is_repeat(*at, index));
            earlier.push(index);
            first
        };
        let first = keys.filter_map(first_visit).min()?;
        Some(format!("repeats stop {}. Choose another place, or drop it.", first + 1))
    })
}

impl CheckedPlan<'_> {
    /// Whether a stop may not be at the same place as an earlier one.
    fn is_repeat(&self, earlier: usize, index: usize) -> bool {
        let CheckedPlan { itinerary, constraints, .. } = *self;
        let [first, again] = [earlier, index].map(|at| &self.stops[at]);
        if !constraints.is_trip() {
            // A day out may end where it began.
            return earlier != index && !(earlier == 0 && self.is_last(index));
        }
        let is_for_eating = |stop: &Stop| match constraints.place_of(stop) {
            Some(place) => place.is_meal(),
            None => MEAL_WORDS.iter().any(|word| names::plain(&stop.name).contains(word)),
        };
        let is_allowed = first.stay_duration.0.min(again.stay_duration.0) == 0
            || constraints.is_at_base(again, itinerary)
            || (first.day != again.day && is_for_eating(again));
        earlier != index && !is_allowed && constraints.share_a_person(first, again)
    }
}

/// Finds stops at places that are closed. A plan with no date must still have some day of the week
/// on which it can begin and find all its places open.
pub(super) fn closed(plan: &CheckedPlan) -> Faults {
    let mut first_days = Weekdays::of(plan.constraints.travel_date);
    plan.each_stop(|index, stop| {
        let from = stop.start_time;
        let to = stop.end_time();
        let date = plan.constraints.date_of(stop.trip_day());
        let days_gone = stop.trip_day().saturating_sub(1) % 7;
        let is_at_base = plan.constraints.is_at_base(stop, plan.itinerary);
        plan.needed_open(index).filter(|_| !is_at_base).find_map(|place| {
            let days_open = Weekdays::open_throughout(&place.openings(date)?, from, to);
            if let Some(days) = first_days.shared_with(days_open.earlier_by(days_gone)) {
                first_days = days;
                return None;
            }
            let place_phrase = plan.place_phrase(index, place);
            let possible_days = first_days.earlier_by(7 - days_gone);
            Some(match Weekdays::of(date).shared_with(days_open) {
                Some(days) => format!(
                    "{place_phrase}is open from {from} to {to} only on {days}, and the stops before it \
                     only on {possible_days}. Drop one of them."
                ),
                None => format!(
                    "{place_phrase}is not open from {from} to {to}{}: {}. Move it, or drop it.",
                    plan.constraints.on_day(stop.trip_day()),
                    as_clause(&place.describe_hours(date))
                ),
            })
        })
    })
}

/// Makes a clause of a phrase such as "open 10:00-18:00" or "hours uncertain: Mo off".
fn as_clause(hours: &str) -> String {
    match hours.strip_prefix("hours uncertain: ") {
        Some(listed) => format!("its hours are {listed}"),
        None => format!("it is {hours}"),
    }
}

/// Finds journeys that are quicker than the scenario's travel times or, where it has none, too quick
/// for their distance. A stop with no known location does not
/// hide one: the group must be able to get from the last known place to the next in the time
/// between them.
pub(super) fn too_far(plan: &CheckedPlan) -> Faults {
    plan.each_stop(|index, stop| {
        let (here, leeway) = plan.locations(index);
        let apart = distances(&here, &here).fold(0.0, f64::max);
        if stop.stay_duration < quickest(MODE_WITHIN_A_STOP, apart) {
            return Some(format!(
                "is at places {apart:.1} km apart, too far for a stay of {}. Make each a stop.",
                stop.stay_duration
            ));
        }
        if let Some((earlier, least)) = plan.listed_journey_to(index) {
            let between = plan.stops[earlier + 1..index].iter();
            let passed: u32 = between.map(|one| one.travel_time_from_previous.0 + one.stay_duration.0).sum();
            let given = stop.travel_time_from_previous;
            if passed + given.0 < least.0 {
                return Some(format!(
                    "is {least} from {} by the scenario's travel times, too far for {given}. Allow at least {}.",
                    origin(plan, earlier, index),
                    Minutes(least.0 - passed)
                ));
            } else if earlier + 1 == index {
                return None;
            }
        }
        let last_known = (0..index).rfind(|earlier| !plan.locations(*earlier).0.is_empty())?;
        let (there, earlier_leeway) = plan.locations(last_known);
        let km = distances(&there, &here).reduce(f64::min)?;
        let covered: f64 = plan.stops[last_known + 1..index].iter().map(furthest_km).sum();
        let least = quickest(&stop.transport_mode, km - covered - leeway - earlier_leeway);
        let given = stop.travel_time_from_previous;
        (given < least).then(|| {
            let origin = origin(plan, last_known, index);
            format!(
                "is {km:.1} km from {origin}, too far for {given}. Allow at least {least}, or \
                 travel by something faster."
            )
        })
    })
}

/// Words for the stop at which a journey to the stop at `index` began.
fn origin(plan: &CheckedPlan, earlier: usize, index: usize) -> String {
    if plan.number(earlier) + 1 == plan.number(index) {
        "the stop before".to_owned()
    } else {
        format!("stop {}", plan.number(earlier))
    }
}

fn distances<'a>(from: &'a [Point], to: &'a [Point]) -> impl Iterator<Item = f64> + 'a {
    from.iter().flat_map(move |from| to.iter().map(move |to| from.km_to(*to)))
}

pub(super) fn wrong_price(plan: &CheckedPlan) -> Faults {
    let currency = plan.itinerary.currency(plan.constraints);
    let converted = |money| plan.constraints.convert(money, currency);
    let in_cents = |money| Some(converted(money)?.amount.round_dp(currency.decimals()));
    let add = |sum: Money, price: Money| {
        if sum.currency == price.currency {
            Some(Money::new(sum.amount + price.amount, sum.currency))
        } else {
            Some(Money::new(converted(sum)?.amount + converted(price)?.amount, currency))
        }
    };
    plan.each_stop(|index, stop| {
        // Those in a price class pay its price whatever the stop says, so the stop must state the
        // ordinary price only if someone pays that.
        let due = |place: &&Place| {
            let attending = plan.constraints.party().iter().filter(|who| who.attends(stop));
            let own: Option<Vec<Money>> = attending.map(|who| who.class_price(place)).collect();
            own.and_then(|own| own.into_iter().max_by_key(|price| price.amount)).or(place.price)
        };
        let mut prices = plan.entered(index).iter().filter_map(due);
        let first = prices.next()?;
        let listed = prices.try_fold(first, add)?;
        let given = stop.cost;
        let too_low = if given.currency == listed.currency || given.is_zero() {
            given.amount < listed.amount
        } else {
            in_cents(given)? < in_cents(listed)?
        };
        too_low.then(|| match plan.entered(index) {
            [place] => {
                let place_phrase = plan.place_phrase(index, place);
                format!("{place_phrase}costs {listed}, not {given}. Use the listed price.")
            }
            places => format!(
                "is at {}, which cost {listed} together, not {given}. Use the listed prices.",
                names::list(places.iter().map(|place| &place.name))
            ),
        })
    })
}
