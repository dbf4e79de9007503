//! Works out when each place can be visited, in the terms of the route search.
//!
//! A meal or a booking is a role, which its day must fill. The bookings of a day have the lowest
//! bits, so that they are placed before the meals around them.

use tourmeet_core::{Minutes, Time};
use tourmeet_itinerary::{Booking, Meal, Opening, Place, Traveller};
use tourmeet_planner::Site;

use crate::CatalogueIndex;
use crate::journeys::{budget_units, cost_units};

/// The most bookings on one day.
pub const MOST_BOOKINGS_A_DAY: usize = 24;
/// The most meals in a day.
pub const MOST_MEALS: usize = 8;
/// A meal waits for someone who arrives, if it can then still begin within this much time.
const LEAST_TIME_TO_BEGIN_A_MEAL: Minutes = Minutes(30);
/// A booked stop ends this long before whatever must follow it, to leave time for the journey.
const TIME_AFTER_A_BOOKING: Minutes = Minutes(15);

/// When a place whose hours are unknown is most likely to be open, by its kind.
const LIKELY_HOURS: [(&[&str], Time, Time); 2] = [
    (&["museum", "gallery"], Time::at(10, 0), Time::at(17, 0)),
    (
        &["bar", "pub", "nightclub", "nightlife", "theatre", "cinema", "casino"],
        Time::at(18, 0),
        Time::at(23, 0),
    ),
];
const DAYTIME: (Time, Time) = (Time::at(9, 0), Time::at(18, 0));

/// Whose needs the sites must meet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    OfEveryone,
    /// The sites are for a subgroup, and those whose needs they do not meet go elsewhere.
    OfNobody,
}

pub(crate) fn meal_role(position: usize) -> u32 {
    1 << (MOST_BOOKINGS_A_DAY + position)
}

/// The bit that stands for a day of a trip. A tour of one day uses the bits for weekdays instead,
/// since it may have no date.
pub(crate) fn day_bits(day: u32, index: &CatalogueIndex) -> u32 {
    index.constraints.days.map_or(u32::MAX, |_| 1 << (day - 1))
}

/// The bookings of a day, each with its role.
pub(crate) fn bookings_on(
    day: u32,
    index: &CatalogueIndex,
) -> impl Iterator<Item = (u32, &Booking)> {
    let of_day = index.constraints.bookings.iter().filter(move |booking| booking.day == day);
    of_day.take(MOST_BOOKINGS_A_DAY).enumerate().map(|(bit, booking)| (1 << bit, booking))
}

/// The part of a day for which anyone is present.
pub(crate) fn hours_of_day(day: u32, index: &CatalogueIndex) -> (Time, Time) {
    let party = index.constraints.party().iter();
    let hours = party.filter_map(|traveller| traveller.hours_on(day, (index.start, index.end)));
    let all = hours.reduce(|(from, to), (own_from, own_to)| (from.min(own_from), to.max(own_to)));
    all.unwrap_or((index.start, index.start))
}

/// Every way of visiting a place, in the order of the catalogue. The days on which a place has the
/// same window share one site.
pub(crate) fn sites(index: &CatalogueIndex, needs: Needs) -> Vec<Site> {
    let constraints = &index.constraints;
    // People on a trip pay different amounts, so there a plan's cost is checked as a whole.
    let budget = if constraints.is_trip() { u64::MAX } else { budget_units(constraints) };
    let meals = constraints.meals_or_usual();
    let booked: Vec<usize> = constraints
        .bookings
        .iter()
        .filter_map(|one| index.catalogue.position(&one.place))
        .collect();
    let mut all: Vec<Site> = Vec::new();
    for (position, facts) in index.facts.iter().enumerate() {
        let Some(price) = facts.fare.and(facts.price).filter(|price| cost_units(*price) <= budget)
        else {
            continue;
        };
        // Whether a stop at a lodging is free depends on the plan's base, so it is checked later.
        let cost =
            if constraints.may_be_base(index.place(position)) { 0 } else { cost_units(price) };
        let first = all.len();
        for day in 1..=constraints.day_count() {
            let maker = SiteMaker { index, position, day, needs, meals: &meals, cost };
            let is_booked = booked.contains(&position);
            let mut sites = if is_booked { maker.for_bookings() } else { Vec::new() };
            if facts.is_meal && sites.is_empty() {
                sites = maker.for_meals();
            } else if !(facts.is_meal || is_booked) {
                sites = maker.for_sight();
            }
            for site in sites {
                match all[first..].iter_mut().find(|old| Site { days: site.days, ..**old } == site)
                {
                    Some(same) => same.days |= site.days,
                    None => all.push(site),
                }
            }
        }
    }
    all
}

/// Makes the sites of one place on one day.
struct SiteMaker<'a> {
    index: &'a CatalogueIndex,
    position: usize,
    day: u32,
    needs: Needs,
    meals: &'a [Meal],
    cost: u64,
}

impl SiteMaker<'_> {
    fn place(&self) -> &Place {
        self.index.place(self.position)
    }

    fn stay(&self) -> Minutes {
        self.index.facts[self.position].stay
    }

    fn party(&self) -> impl Iterator<Item = &Traveller> {
        self.index.constraints.travellers.iter()
    }

    /// Whether the place meets the needs of all who are present at some time in this span.
    fn suits_those_present(&self, span: (Time, Time)) -> bool {
        let mut present = self.party().filter(|who| who.hours_on(self.day, span).is_some());
        self.needs == Needs::OfNobody
            || present.all(|who| who.unmet_need(Some(self.place())).is_none())
    }

    /// A site for each opening in which a visit can start within these times.
    fn starting_within(&self, (first, last): (Time, Time), stay: Minutes, roles: u32) -> Vec<Site> {
        let index = self.index;
        let site = |opening: &Opening| {
            let earliest = opening.opens.max(index.start).max(first).0;
            let latest = opening.closes.min(index.end).0.checked_sub(stay.0)?.min(last.0);
            let days =
                index.constraints.days.map_or(opening.days.bits(), |_| day_bits(self.day, index));
            let site = Site {
                place: self.position,
                earliest,
                latest,
                stay: stay.0,
                cost: self.cost,
                days,
                roles,
            };
            (earliest <= latest).then_some(site)
        };
        self.openings().iter().filter_map(site).collect()
    }

    fn openings(&self) -> &[Opening] {
        &self.index.facts[self.position].hours[self.day as usize - 1].openings
    }

    /// The times at which a visit may start if it is to lie within this span.
    fn starts_for(&self, (from, to): (Time, Time)) -> (Time, Time) {
        (from, Time(to.0.saturating_sub(self.stay().0)))
    }

    fn for_meals(&self) -> Vec<Site> {
        let for_meal = |(position, meal): (usize, &Meal)| {
            let starts =
                self.party().fold((meal.earliest, meal.latest), |(first, last), traveller| {
                    let hours = traveller.hours_on(self.day, (self.index.start, self.index.end));
                    let (from, to) = hours.map_or((last, first), |hours| self.starts_for(hours));
                    let with_them = (first.max(from), last.min(to));
                    let can_join = with_them.0 + LEAST_TIME_TO_BEGIN_A_MEAL <= with_them.1;
                    if can_join || traveller.must_have(meal, self.day) {
                        with_them
                    } else {
                        (first, last)
                    }
                });
            let is_suitable = self.suits_those_present((starts.0, starts.1 + self.stay()));
            let sites = self.starting_within(starts, self.stay(), meal_role(position));
            sites.into_iter().filter(move |_| is_suitable)
        };
        self.meals.iter().enumerate().flat_map(for_meal).collect()
    }

    fn for_bookings(&self) -> Vec<Site> {
        let is_here = |(_, booking): &(u32, &Booking)| booking.place == self.place().name;
        let for_booking = |(role, booking): (u32, &Booking)| {
            let meal = self.meals.iter().position(|meal| meal.may_begin_at(booking.at));
            let meal = meal.filter(|_| self.place().is_meal()).map_or(0, meal_role);
            let stay = self.stay().min(self.latest_end(booking).since(booking.at));
            let is_possible =
                stay.0 > 0 && self.suits_those_present((booking.at, booking.at + stay));
            let sites = self.starting_within((booking.at, booking.at), stay, role | meal);
            sites.into_iter().filter(move |_| is_possible)
        };
        bookings_on(self.day, self.index).filter(is_here).flat_map(for_booking).collect()
    }

    /// When a booked stop must end, which may cut its usual stay short.
    fn latest_end(&self, booking: &Booking) -> Time {
        let index = self.index;
        let before = |time: Time, journey: Minutes| Time(time.0.saturating_sub(journey.0));
        let journey = |to: usize| index.journey(Some(self.position), to).0;
        let is_open =
            |opening: &&Opening| opening.opens <= booking.at && booking.at < opening.closes;
        let closing = self.openings().iter().filter(is_open).map(|opening| opening.closes).max();
        let bases = index.constraints.possible_bases().into_iter();
        let back =
            bases.map(journey).min().map(|time| before(hours_of_day(self.day, index).1, time));
        let later = bookings_on(self.day, index).filter(|(_, other)| other.at > booking.at);
        let next = later.filter_map(|(_, other)| {
            Some(before(other.at, journey(index.catalogue.position(&other.place)?)))
        });
        let unbooked_meals = index.constraints.meals.iter().filter(|meal| {
            meal.latest > booking.at && !(self.place().is_meal() && meal.may_begin_at(booking.at))
        });
        let meals =
            unbooked_meals.map(|meal| before(meal.latest, Minutes(2 * TIME_AFTER_A_BOOKING.0)));
        let leaving =
            self.party().filter_map(|who| who.hours_on(self.day, (booking.at, index.end)));
        let leaving = leaving.map(|(_, to)| to);
        // A wish to be elsewhere shortens the stay only if a real visit remains.
        let wishes = meals.chain(leaving).filter(|time| *time >= booking.at + TIME_AFTER_A_BOOKING);
        closing.into_iter().chain(back).chain(next).chain(wishes).fold(index.end, Time::min)
    }

    fn for_sight(&self) -> Vec<Site> {
        let index = self.index;
        if !self.suits_those_present((index.start, index.end)) {
            return Vec::new();
        }
        // A night out may go anywhere, and its catalogue need not give hours.
        let is_by_day = index.start < Time::at(16, 0) && index.end > Time::at(11, 0);
        let daylight = self.place().daylight(index.constraints.date_of(self.day));
        let opens_by_day = |(_, dusk): &(Time, Time)| {
            self.openings().iter().any(|one| one.opens + self.stay() <= *dusk)
        };
        let daylight = daylight.filter(|light| is_by_day && opens_by_day(light));
        let (first, last) = daylight.map_or((Time(0), index.end), |light| self.starts_for(light));
        let any_time = || self.starting_within((first, last), self.stay(), 0);
        if index.facts[self.position].hours[self.day as usize - 1].are_certain {
            return any_time();
        }
        let (opens, latest) = self.starts_for(likely_hours(self.place()));
        let likely =
            self.starting_within((opens.max(first), latest.max(opens).min(last)), self.stay(), 0);
        if likely.is_empty() && (!is_by_day || self.place().hours.is_some()) {
            any_time()
        } else {
            likely
        }
    }
}

fn likely_hours(place: &Place) -> (Time, Time) {
    let is_of =
        |kinds: &[&str]| place.tags.first().is_some_and(|kind| kinds.contains(&kind.as_str()));
    let listed = LIKELY_HOURS.into_iter().find(|(kinds, ..)| is_of(kinds));
    listed.map_or(DAYTIME, |(_, opens, closes)| (opens, closes))
}
