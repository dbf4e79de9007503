//! A plan reduced to what affects its utility. Searches work on this form, which is quick to make.

use tourmeet_core::{Minutes, Money, Time};
use tourmeet_itinerary::{Itinerary, Stop, Traveller};

use crate::CatalogueIndex;

/// A set of people, with one bit for each position in the tour's party.
pub type People = u128;

/// What a [`Visit`] stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VisitKind {
    /// The stop that has this index in its plan.
    Stop(usize),
    /// The journey back to the base at the end of a day.
    JourneyBack,
    /// The night at the base after a day.
    Night,
}

/// A stop, or a time at the base. The visits of a plan are listed day by day.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Visit {
    /// What it stands for.
    pub kind: VisitKind,
    /// The place's position in the catalogue, or none if it is not listed.
    pub place: Option<usize>,
    /// Whether it is a stop at the plan's own lodging, whose price is only for the nights.
    pub is_at_lodging: bool,
    /// The day of the trip, counted from 1.
    pub day: u32,
    /// Who goes.
    pub who: People,
    /// When they arrive.
    pub start: Time,
    /// How long they stay.
    pub stay: Minutes,
    /// The place that the planner's journey starts from, if it planned one.
    pub from: Option<usize>,
    /// How long the journey takes.
    pub travel: Minutes,
    /// The expected cost in the home currency, at the ordinary price and including the fare.
    pub cost: f64,
    /// The part of the cost that is the fare.
    pub fare: f64,
}

impl Visit {
    /// Whether it is a stop of the plan.
    #[inline]
    pub fn is_stop(&self) -> bool {
        matches!(self.kind, VisitKind::Stop(_))
    }

    /// The place whose price is paid, if there is one.
    #[inline]
    pub(crate) fn paid_place(&self) -> Option<usize> {
        self.place.filter(|_| self.kind != VisitKind::JourneyBack && !self.is_at_lodging)
    }

    /// When they leave.
    #[inline]
    pub fn end(&self) -> Time {
        self.start + self.stay
    }
}

/// The visits of each day.
#[inline]
pub fn by_day(visits: &[Visit]) -> impl Iterator<Item = &[Visit]> {
    visits.chunk_by(|one, next| one.day == next.day)
}

/// The time that all the journeys of a plan take.
pub(crate) fn total_travel(visits: &[Visit]) -> u32 {
    visits.iter().map(|visit| visit.travel.0).sum()
}

impl CatalogueIndex {
    /// The people of whom something is true.
    #[inline]
    pub(crate) fn people(&self, is_among: impl Fn(&Traveller) -> bool) -> People {
        let party = self.constraints.party().iter().enumerate();
        party.fold(0, |people, (at, traveller)| people | People::from(is_among(traveller)) << at)
    }

    /// The share of the others who are present during a visit, and do not make it.
    #[inline]
    pub fn share_elsewhere(&self, visit: &Visit) -> f64 {
        if !self.constraints.subgroups {
            return 0.0;
        }
        let present =
            self.people(|traveller| traveller.is_present(visit.day, visit.start, visit.end()));
        f64::from((present & !visit.who).count_ones()) / f64::from(present.count_ones().max(2) - 1)
    }

    fn in_home(&self, money: Money) -> f64 {
        self.constraints.convert(money, self.currency).map_or(0.0, Money::approximate)
    }

    /// The visits of a plan.
    pub fn visits(&self, plan: &Itinerary) -> Vec<Visit> {
        let base = self.constraints.base_position(plan);
        let visit = |(position, stop): (usize, &Stop)| {
            let place = self.catalogue.position_of(stop);
            let unpriced = place.filter(|place| {
                stop.cost.is_zero() && self.place(*place).price.is_none() && Some(*place) != base
            });
            let price = unpriced
                .map_or_else(|| self.in_home(stop.cost), |place| self.facts[place].expected_price);
            let fare = self.in_home(stop.transport_cost);
            let has_journey = plan.has_journey_to(position);
            Visit {
                kind: VisitKind::Stop(position),
                // A rest at the base is no visit to a hotel.
                place: place.filter(|place| Some(*place) != base),
                is_at_lodging: place == base && base.is_some(),
                day: stop.trip_day(),
                who: self.people(|traveller| traveller.attends(stop)),
                start: stop.start_time,
                stay: if place == base && base.is_some() { Minutes(0) } else { stop.stay_duration },
                from: None,
                travel: if has_journey { stop.travel_time_from_previous } else { Minutes(0) },
                cost: price + fare,
                fare,
            }
        };
        let mut visits = Vec::new();
        for day in 1..=self.constraints.day_count() {
            visits.extend(plan.stops_on(day).map(visit));
            self.end_day(day, base, &mut visits);
        }
        visits
    }

    /// Adds the journeys back to the base and the night there, after the stops of a day.
    pub(crate) fn end_day(&self, day: u32, base: Option<usize>, visits: &mut Vec<Visit>) {
        let Some(base) = base else { return };
        let at_base = Visit {
            kind: VisitKind::Night,
            place: Some(base),
            is_at_lodging: false,
            day,
            who: self.people(|traveller| traveller.stays_after(day, &self.constraints)),
            start: self.end,
            stay: Minutes(0),
            from: None,
            travel: Minutes(0),
            cost: self.facts[base].expected_price,
            fare: 0.0,
        };
        let mut out = self.people(|traveller| self.constraints.ends_day_at_base(traveller, day));
        for position in (0..visits.len()).rev() {
            let last = visits[position];
            if out == 0 || last.day != day {
                break;
            }
            if last.who & out != 0 && last.stay.0 > 0 {
                let (travel, fare) = self.journey(last.place, base);
                visits.push(Visit {
                    kind: VisitKind::JourneyBack,
                    who: last.who & out,
                    start: last.end() + travel,
                    travel,
                    cost: fare,
                    fare,
                    ..at_base
                });
            }
            out &= !last.who;
        }
        visits.push(at_base);
    }

    /// The base of some visits, if they have one.
    pub(crate) fn base_in(visits: &[Visit]) -> Option<usize> {
        visits.last().filter(|last| last.kind == VisitKind::Night)?.place
    }

    /// Writes out a plan that a [`TourPlanner`](crate::TourPlanner) has found.
    pub fn itinerary(&self, visits: &[Visit]) -> Itinerary {
        let nothing = Money::zero(self.currency);
        let travellers = &self.constraints.travellers;
        let stop = |visit: &Visit| {
            let place = self.place(visit.place.filter(|_| visit.is_stop())?);
            // With no base the group meets at a day's first stop, so that one has no journey.
            let leg = visit.from.map(|from| self.constraints.leg(Some(from), visit.place));
            let going = travellers.iter().enumerate().filter(|(at, _)| visit.who >> at & 1 == 1);
            let is_for_all = visit.who == self.people(|_| true);
            Some(Stop {
                name: place.name.clone(),
                place: Some(place.name.clone()),
                day: self.constraints.days.map(|_| visit.day),
                who: going.filter(|_| !is_for_all).map(|(_, who)| who.name.clone()).collect(),
                description: place.description.clone(),
                start_time: visit.start,
                stay_duration: visit.stay,
                cost: place.price.filter(|_| !visit.is_at_lodging).unwrap_or(nothing),
                transport_mode: leg.map_or("", |leg| leg.mode.name()).into(),
                transport_cost: place
                    .fare
                    .filter(|_| leg.is_some_and(|leg| leg.has_fare()))
                    .unwrap_or(nothing),
                travel_time_from_previous: visit.travel,
            })
        };
        Itinerary {
            stops: visits.iter().filter_map(stop).collect(),
            base: Self::base_in(visits).map(|base| self.place(base).name.clone()),
        }
    }
}
