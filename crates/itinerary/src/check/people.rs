//! The checks of who goes where, and of each person's own limits.

use tourmeet_core::names;

use super::{CheckedPlan, Faults, overspent};
use crate::stop::Stop;
use crate::traveller::{Moment, Traveller};

impl CheckedPlan<'_> {
    fn travellers(&self) -> impl Iterator<Item = &Traveller> {
        self.constraints.travellers.iter()
    }

    /// The stops that someone visits on one day. Meeting points and the base do not count.
    fn visits_on(&self, day: u32, traveller: &Traveller) -> usize {
        let is_visit = |stop: &Stop| {
            stop.stay_duration.0 > 0 && !self.constraints.is_at_base(stop, self.itinerary)
        };
        self.itinerary
            .stops_on(day)
            .filter(|(_, stop)| traveller.attends(stop) && is_visit(stop))
            .count()
    }

    /// Runs a check on each day of each person.
    fn each_personal_day(&self, check: impl Fn(u32, &Traveller) -> Option<String>) -> Faults {
        let days = 1..=self.constraints.day_count();
        let all = days.flat_map(|day| self.travellers().map(move |traveller| (day, traveller)));
        all.filter_map(|(day, traveller)| Some((None, check(day, traveller)?))).collect()
    }
}

pub(super) fn absent(plan: &CheckedPlan) -> Faults {
    let constraints = plan.constraints;
    plan.each_stop(|_, stop| {
        let is_stranger = |name: &&String| !plan.travellers().any(|who| who.name == **name);
        if let Some(name) = stop.who.iter().find(is_stranger) {
            return Some(format!("is for {name}, who is not in the group. Change its `who`."));
        }
        if !constraints.party().iter().any(|traveller| traveller.attends(stop)) {
            return Some("is at a time when nobody is there. Move it, or drop it.".into());
        }
        let away = plan.travellers().find(|who| who.attends(stop) && !who.is_present_for(stop))?;
        let start = Moment { day: stop.trip_day(), time: stop.start_time };
        let (verb, moment) = match away.limits.arrives {
            Some(arrives) if start < arrives => ("arrives", arrives),
            _ => ("leaves", away.limits.leaves?),
        };
        Some(format!(
            "is for {}, who {verb} at {}{}. Take them out of its `who`, or move it.",
            away.name,
            moment.time,
            constraints.on_day(moment.day)
        ))
    })
}

/// Finds a stop that must have everyone who is present, and does not.
pub(super) fn left_out_of_stop(plan: &CheckedPlan) -> Faults {
    let constraints = plan.constraints;
    plan.each_stop(|_, stop| {
        let rule = if !constraints.subgroups {
            "the group stays together"
        } else if constraints.meal_at(stop).is_some_and(|meal| meal.is_dinner()) {
            "the group eats dinner together"
        } else {
            return None;
        };
        let missing =
            plan.travellers().filter(|who| who.is_present_for(stop) && !who.attends(stop));
        let missing = names::list(missing.map(|who| &who.name));
        (!missing.is_empty())
            .then(|| format!("leaves out {missing}, but {rule}. Take everyone who is there."))
    })
}

/// Finds someone who is present for a whole day and has nothing to do on it.
pub(super) fn left_out_of_day(plan: &CheckedPlan) -> Faults {
    let constraints = plan.constraints;
    plan.each_personal_day(|day, traveller| {
        let stops = || plan.itinerary.stops_on(day).map(|(_, stop)| stop);
        let is_idle = constraints.subgroups
            && stops().next().is_some()
            && stops().all(|stop| traveller.is_present_for(stop) && !traveller.attends(stop));
        is_idle.then(|| {
            let when = constraints.on_day(day);
            format!("{} is at no stop{when}. Take them to at least one.", traveller.name)
        })
    })
}

pub(super) fn unmet_need(plan: &CheckedPlan) -> Faults {
    plan.each_stop(|index, stop| {
        if stop.stay_duration.0 == 0 || plan.constraints.is_at_base(stop, plan.itinerary) {
            return None;
        }
        let visited = &plan.places_by_stop[index].visited;
        let places = || visited.iter().copied().map(Some).chain(visited.is_empty().then_some(None));
        let (traveller, need) = plan
            .travellers()
            .filter(|who| who.attends(stop))
            .find_map(|who| Some((who, places().find_map(|place| who.unmet_need(place))?)))?;
        Some(format!(
            "is not at a place tagged {need}, which {} needs. Choose one that is.",
            traveller.name
        ))
    })
}

pub(super) fn too_many_stops(plan: &CheckedPlan) -> Faults {
    plan.each_personal_day(|day, traveller| {
        let most = traveller.limits.most_stops? as usize;
        let count = plan.visits_on(day, traveller);
        (count > most).then(|| {
            format!(
                "{} has {count} stops{}, and can make at most {most}. Drop {}.",
                traveller.name,
                plan.constraints.on_day(day),
                count - most
            )
        })
    })
}

pub(super) fn over_personal_budget(plan: &CheckedPlan) -> Faults {
    let fault = |traveller: &Traveller| {
        let total = plan.itinerary.bill(traveller, plan.constraints).total();
        let budget = plan.constraints.convert(traveller.limits.budget?, total.currency)?;
        let fix = overspent(total, budget)?;
        Some((
            None,
            format!("{} pays {total}, over their budget of {budget}. {fix}", traveller.name),
        ))
    };
    plan.travellers().filter_map(fault).collect()
}
