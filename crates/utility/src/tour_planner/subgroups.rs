//! Lets the group split between the meals and bookings of a plan.
//!
//! Those stay where and when they are. Each stretch between two of them gets two routes, of which
//! the first starts with the plan's own stops and the second with none. Each person follows the route
//! that they like better, and the plan's rating says whether that is worth the time apart.

use smallvec::SmallVec;
use tourmeet_core::{Minutes, Seed, Time};
use tourmeet_itinerary::Traveller;
use tourmeet_planner::{Problem, Route, RouteLimits, Schedule};

use super::routes::nearest_sites;
use super::{INVALID, LEAST_PROMISE, TourPlanner, TourProblem, ranked};
use crate::sites::{Needs, day_bits, hours_of_day};
use crate::visit::{People, VisitKind};
use crate::{CatalogueIndex, Visit};

/// A part of a day in which the group may split.
struct Stretch {
    day: u32,
    /// The place that it starts from, which is none at the start of a day with no base.
    from: Option<usize>,
    start: Time,
    /// The plan's stops within it.
    stops: Vec<Visit>,
    /// The meal or booking at which everyone meets again, or none if the day ends here.
    meeting: Option<Visit>,
}

/// What a search for subgroups works with.
struct Splitting<'a> {
    planner: &'a TourPlanner<'a>,
    base: Option<usize>,
    stretches: Vec<Stretch>,
    /// For each person of the party, how much they want to go to each place.
    tastes: Vec<Vec<f64>>,
    /// Those who pay a child's prices, and so go nowhere without an adult.
    children: People,
}

impl TourPlanner<'_> {
    /// The best plan that a search finds by splitting the group in `plan`. It is none if the group
    /// may not split, or if nothing is gained.
    pub(super) fn split(
        &self,
        plan: &[Visit],
        steps: u64,
        seed: Seed,
        rate: &mut impl FnMut(&[Visit]) -> f64,
    ) -> Option<Vec<Visit>> {
        let splitting = Splitting::new(self, plan)?;
        let problem = splitting.problem();
        let keenest = |place: usize| {
            splitting.tastes.iter().map(|own| own[place]).fold(LEAST_PROMISE, f64::max)
        };
        let promise: Vec<f64> = (0..self.index.facts.len()).map(keenest).collect();
        let meetings: Vec<_> =
            splitting.stretches.iter().filter_map(|one| one.meeting?.place).collect();
        let is_usable = |site: &usize| {
            let site = &problem.sites[*site];
            let is_in_plan =
                || plan.iter().any(|visit| visit.is_stop() && visit.place == Some(site.place));
            let is_wanted = self.index.facts[site.place].is_for_visiting || is_in_plan();
            site.roles == 0 && is_wanted && !meetings.contains(&site.place)
        };
        let sites = ranked(
            (0..problem.sites.len()).filter(is_usable).collect(),
            &problem.sites,
            &promise,
            self.index,
        );
        let mut start = Schedule::empty(&problem);
        for (number, stretch) in splitting.stretches.iter().enumerate() {
            for stop in &stretch.stops {
                nearest_sites(stop, &problem)
                    .find(|site| start.append(2 * number, *site, &problem));
            }
        }
        let mut visits = Vec::new();
        let search =
            self.route_search(&problem, &sites, &promise, 2 * steps, seed.derive("split", 0_u8));
        let mut rate_routes = |schedule: &Schedule, visits: &mut Vec<Visit>| {
            splitting.list_visits(schedule, visits).map_or(2.0 * INVALID, |()| rate(visits))
        };
        let found = search.run(start, |schedule| rate_routes(schedule, &mut visits));
        (rate_routes(&found, &mut visits) > rate(plan)).then_some(visits)
    }
}

impl<'a> Splitting<'a> {
    fn new(planner: &'a TourPlanner<'a>, plan: &[Visit]) -> Option<Self> {
        let index = planner.index;
        let taste = planner.tastes.as_ref()?;
        let base = CatalogueIndex::base_in(plan);
        let is_fixed = |visit: &Visit| {
            let place = visit.place.map(|place| index.place(place));
            let is_booked =
                |name: &str| index.constraints.bookings.iter().any(|one| one.place == name);
            place.is_some_and(|place| place.is_meal() || is_booked(&place.name))
        };
        let mut stretches = Vec::new();
        for day in 1..=index.constraints.day_count() {
            let after =
                |from, start| Stretch { day, from, start, stops: Vec::new(), meeting: None };
            let mut stretch = after(base, hours_of_day(day, index).0);
            for visit in plan.iter().filter(|visit| visit.day == day && visit.is_stop()) {
                if is_fixed(visit) {
                    stretch.meeting = Some(*visit);
                    stretches
                        .push(std::mem::replace(&mut stretch, after(visit.place, visit.end())));
                } else {
                    stretch.stops.push(*visit);
                }
            }
            stretches.push(stretch);
        }
        let tastes_of = |(person, traveller): (usize, &Traveller)| {
            let suits = |place: &usize| traveller.unmet_need(Some(index.place(*place))).is_none();
            let for_place =
                |place| Some(place).filter(suits).and_then(|place| taste(person, place));
            (0..index.facts.len())
                .map(|place| for_place(place).unwrap_or(f64::NEG_INFINITY))
                .collect()
        };
        let tastes = index.constraints.party().iter().enumerate().map(tastes_of).collect();
        let children =
            index.people(|traveller| traveller.limits.price_class.as_deref() == Some("child"));
        Some(Self { planner, base, stretches, tastes, children })
    }

    fn problem(&self) -> TourProblem<'a> {
        let index = self.planner.index;
        let weekdays = self.possible_weekdays();
        let route = |stretch: &Stretch| {
            let end =
                stretch.meeting.map_or(hours_of_day(stretch.day, index).1, |meeting| meeting.start);
            RouteLimits {
                destination: self
                    .planner
                    .end_point(stretch.meeting.map_or(self.base, |meeting| meeting.place)),
                days: day_bits(stretch.day, index) & weekdays,
                ..RouteLimits::round_trip(
                    self.planner.end_point(stretch.from),
                    stretch.start.0,
                    end.0,
                )
            }
        };
        Problem {
            sites: index.sites(Needs::OfNobody).clone(),
            places: index.facts.len() + 1,
            routes: self.stretches.iter().flat_map(|stretch| [route(stretch); 2]).collect(),
            budget: u64::MAX,
            journeys: index.journeys(),
        }
    }

    /// The routes of a single day with no date must agree on a weekday, so this picks one on which all
    /// the plan's stops are open. For a longer trip it has every bit.
    fn possible_weekdays(&self) -> u32 {
        let index = self.planner.index;
        let days_open = |visit: &Visit| {
            let openings =
                visit.place.iter().flat_map(|place| &index.facts[*place].hours[0].openings);
            let covering =
                openings.filter(|one| one.opens <= visit.start && visit.end() <= one.closes);
            covering.fold(0, |days, opening| days | opening.days.bits())
        };
        let visits = self.stretches.iter().flat_map(|one| one.stops.iter().chain(&one.meeting));
        let shared = || visits.map(days_open).fold(u32::MAX, |shared, days| shared & days);
        if index.constraints.days.is_some() {
            u32::MAX
        } else {
            1 << shared().trailing_zeros().min(6)
        }
    }

    /// The people who follow each of a stretch's two routes, or none if someone can follow neither.
    fn followers(&self, routes: &[Route], day: u32) -> Option<[People; 2]> {
        let mut followers = [0; 2];
        let party = self.planner.index.constraints.party();
        for (person, (tastes, traveller)) in self.tastes.iter().zip(party).enumerate() {
            let [first, second] = [&routes[0], &routes[1]].map(|route| {
                let own = route
                    .visits()
                    .iter()
                    .filter(|one| traveller.is_present(day, Time(one.start), Time(one.end)));
                (!route.visits().is_empty())
                    .then(|| own.map(|visit| tastes[visit.place]).sum::<f64>())
            });
            let takes_second = second > first;
            if (if takes_second { second } else { first }) == Some(f64::NEG_INFINITY) {
                return None;
            }
            followers[usize::from(takes_second)] |= 1 << person;
        }
        Some(followers)
    }

    /// Replaces `visits` with those of a schedule. It returns none if that is no valid plan.
    fn list_visits(&self, schedule: &Schedule, visits: &mut Vec<Visit>) -> Option<()> {
        visits.clear();
        for (stretch, routes) in self.stretches.iter().zip(schedule.routes().chunks(2)) {
            let first = visits.len();
            // Where and when each subgroup sets out for the meeting.
            let mut departures = SmallVec::<[_; 2]>::new();
            for (route, who) in routes.iter().zip(self.followers(routes, stretch.day)?) {
                let mut departure = (stretch.from, stretch.start);
                let before = visits.len();
                for planned in route.visits().iter().filter(|_| who != 0) {
                    let mut visit =
                        self.planner.visit(planned, 0, stretch.day, departure.0, self.base);
                    let has_adult = |people: People| people & !self.children != 0;
                    if has_adult(visit.who) && !has_adult(visit.who & who) {
                        return None;
                    }
                    visit.who &= who;
                    departure = (visit.place, visit.end());
                    visits.push(visit);
                }
                // Someone who is present for none of their route's stops comes straight to the meeting.
                let has_followers = who & stretch.meeting.map_or(0, |meeting| meeting.who) != 0;
                departures.extend(
                    (has_followers || (who != 0 && visits.len() > before)).then_some(departure),
                );
            }
            visits[first..].sort_by_key(|visit| visit.start);
            match stretch.meeting {
                Some(meeting) => visits.push(self.reached_from(&departures, meeting)?),
                None => self.planner.index.end_day(stretch.day, self.base, visits),
            }
        }
        for (number, visit) in visits.iter_mut().filter(|visit| visit.is_stop()).enumerate() {
            visit.kind = VisitKind::Stop(number);
        }
        Some(())
    }

    /// A meeting with the one journey that its stop states. That is as long as the longest that anyone
    /// makes, and everyone must have time for it.
    fn reached_from(&self, departures: &[(Option<usize>, Time)], meeting: Visit) -> Option<Visit> {
        let index = self.planner.index;
        let to = meeting.place?;
        let legs = departures
            .iter()
            .filter_map(|(from, _)| Some((index.constraints.leg(Some((*from)?), Some(to)), *from)));
        let legs: SmallVec<[_; 2]> = legs.collect();
        let travel = legs.iter().map(|(leg, _)| leg.time).max().unwrap_or(Minutes(0));
        let from = legs
            .iter()
            .max_by_key(|(leg, _)| (leg.has_fare(), leg.time))
            .and_then(|(_, from)| *from);
        let fare = from.map_or(0.0, |from| index.fare(from, to));
        let is_in_time = departures.iter().all(|(_, time)| *time + travel <= meeting.start);
        is_in_time.then_some(Visit {
            from,
            travel,
            fare,
            cost: meeting.cost - meeting.fare + fare,
            ..meeting
        })
    }
}
