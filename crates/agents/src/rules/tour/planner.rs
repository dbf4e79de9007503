//! Local search over days made from the catalogue.

use smallvec::SmallVec;
use tourmeet_core::{Dice, Minutes, Money, Seed, Time};
use tourmeet_itinerary::{Itinerary, Leg, Stop};
use tourmeet_utility::{Ground, Taste, Visit};

/// Places in the order of visiting, by their position in the catalogue.
pub(super) type Route = Vec<usize>;

const FAVOURITE_STEPS: u32 = 2_500;
const OFFER_STEPS: u32 = 1_500;
/// How much worse a step may be at first; it shrinks to nothing.
const TOLERANCE: f64 = 0.06;
const LONGEST_WAIT: Minutes = Minutes(45);
const BETWEEN_MEALS: Minutes = Minutes(4 * 60);
/// When a meal may begin.
const MEAL_TIMES: [(Time, Time); 2] =
    [(Time::at(12, 0), Time::at(14, 0)), (Time::at(18, 0), Time::at(21, 0))];

pub(super) struct Planner<'a> {
    taste: &'a Taste,
    ground: &'a Ground,
    budget: f64,
    /// The places that make a valid day on their own and are not vetoed, best first.
    options: Vec<usize>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(taste: &'a Taste) -> Self {
        let ground = &*taste.ground;
        let budget = ground.constraints.budget.map_or(f64::INFINITY, Money::approximate);
        let mut planner = Self { taste, ground, budget, options: Vec::new() };
        let usable = |place: &usize| {
            taste.veto_of(*place).is_none() && planner.schedule(&[*place]).is_some()
        };
        let mut options: Vec<usize> = (0..ground.sites.len()).filter(usable).collect();
        options.sort_by(|a, b| taste.interest(*b).total_cmp(&taste.interest(*a)));
        planner.options = options;
        planner
    }

    /// Over the places that nobody vetoes; none if there are none.
    pub(super) fn for_group(tastes: &[&'a Taste]) -> Option<Self> {
        let mut planner = Self::new(tastes.first()?);
        let interest =
            |place: &usize| tastes.iter().map(|taste| taste.interest(*place)).sum::<f64>();
        planner.options.retain(|place| tastes.iter().all(|taste| taste.veto_of(*place).is_none()));
        planner.options.sort_by(|a, b| interest(b).total_cmp(&interest(a)));
        Some(planner).filter(Self::has_options)
    }

    /// As much of `route` as a search can start from.
    pub(super) fn usable(&self, mut route: Route) -> Route {
        let mut seen = std::collections::BTreeSet::new();
        route.retain(|place| self.options.contains(place) && seen.insert(*place));
        while route.len() > 1 && self.schedule(&route).is_none() {
            route.pop();
        }
        if route.is_empty() { self.options[..1].to_vec() } else { route }
    }

    pub(super) fn has_options(&self) -> bool {
        !self.options.is_empty()
    }

    pub(super) fn options(&self) -> &[usize] {
        &self.options
    }

    /// The best day for this person alone.
    pub(super) fn favourite(&self, seed: Seed) -> Option<Route> {
        let worth = |visits: &[Visit]| self.taste.appraise_visits(visits).utility();
        Some(self.search(vec![*self.options.first()?], &[], FAVOURITE_STEPS, seed, worth))
    }

    /// The best day by `worth` that a search from `start` finds; `leads` are tried often.
    pub(super) fn improve(
        &self,
        start: Route,
        leads: &[usize],
        seed: Seed,
        worth: impl Fn(&[Visit]) -> f64,
    ) -> Route {
        self.search(start, leads, OFFER_STEPS, seed, worth)
    }

    fn search(
        &self,
        start: Route,
        leads: &[usize],
        steps: u32,
        seed: Seed,
        worth: impl Fn(&[Visit]) -> f64,
    ) -> Route {
        let mut dice = seed.dice();
        let likely = self.options.iter().filter(|place| leads.contains(place));
        let likely: Vec<usize> = likely.chain(self.options.iter().take(12)).copied().collect();
        // Of two days worth the same, the one with less idling and travel is better.
        let mut visits = Vec::new();
        let mut rate = |route: &Route| {
            self.set_clock(route, &mut visits)?;
            let lost = visits.iter().map(|visit| visit.travel.0).sum::<u32>()
                + visits[0].start.since(self.ground.start).0;
            Some(worth(&visits) - 0.02 * f64::from(lost) / self.ground.day_length())
        };
        let mut here = (rate(&start).unwrap_or(f64::MIN), start);
        let (mut best, mut next) = (here.clone(), Route::new());
        for step in 0..steps {
            next.clone_from(&here.1);
            self.disturb(&mut next, &likely, &mut dice);
            if next == here.1 {
                continue;
            }
            let tolerance = TOLERANCE * f64::from(steps - step) / f64::from(steps);
            if let Some(rating) = rate(&next).filter(|rating| *rating >= here.0 - tolerance) {
                here.0 = rating;
                std::mem::swap(&mut here.1, &mut next);
                if here.0 > best.0 {
                    best = here.clone();
                }
            }
        }
        best.1
    }

    /// Takes out up to two stops, then puts in up to two: new places, or the same ones elsewhere.
    fn disturb(&self, next: &mut Route, likely: &[usize], dice: &mut Dice) {
        let mut removed = SmallVec::<[usize; 2]>::new();
        for _ in 0..[0, 1, 1, 1, 2][dice.below(5)].min(next.len()) {
            removed.push(next.remove(dice.below(next.len())));
        }
        for _ in 0..[0, 1, 1, 1, 2][dice.below(5)] {
            let pool = [&removed[..], likely, &self.options][dice.below(3)];
            if let Some(place) = dice.pick(pool).filter(|place| !next.contains(place)) {
                next.insert(dice.below(next.len() + 1), *place);
            }
        }
    }

    fn schedule(&self, route: &[usize]) -> Option<Vec<Visit>> {
        let mut visits = Vec::with_capacity(route.len());
        self.set_clock(route, &mut visits).map(|()| visits)
    }

    /// Fills `visits`, or finds that the route breaks the hours, the window or the budget.
    fn set_clock(&self, route: &[usize], visits: &mut Vec<Visit>) -> Option<()> {
        // Most routes that fail are simply too long, which is quick to see.
        let length =
            |index: usize| self.ground.sites[route[index]].stay.0 + self.leg(route, index).time.0;
        if self.ground.start + Minutes((0..route.len()).map(length).sum()) > self.ground.end {
            return None;
        }
        visits.clear();
        let (mut now, mut hungry_from, mut spent) = (self.ground.start, Time(0), 0.0);
        for (index, place) in route.iter().copied().enumerate() {
            let (site, leg) = (&self.ground.sites[place], self.leg(route, index));
            let (stay, travel) = (site.stay, leg.time);
            let ready = now + travel;
            let start = self.first_chance(place, ready, stay)?;
            let cost = site.price? + if leg.on_foot { 0.0 } else { site.fare? };
            (now, spent) = (start + stay, spent + cost);
            let idles = index > 0 && start.since(ready) > LONGEST_WAIT;
            // The margin keeps floating point on the safe side of the exact check.
            let too_dear = spent > 0.0 && spent > self.budget * (1.0 - 1e-9);
            if idles || too_dear || now > self.ground.end || (site.is_meal && start < hungry_from) {
                return None;
            }
            if site.is_meal {
                hungry_from = now + BETWEEN_MEALS;
            }
            visits.push(Visit { place: Some(place), start, stay, travel, cost });
        }
        (!visits.is_empty()).then_some(())
    }

    #[inline]
    fn first_chance(&self, place: usize, ready: Time, stay: Minutes) -> Option<Time> {
        let site = &self.ground.sites[place];
        let any_time = [(Time(0), Time(u32::MAX))];
        let times = if site.is_meal { &MEAL_TIMES[..] } else { &any_time };
        let mut first = None;
        for (opens, closes) in &site.open {
            for (earliest, latest) in times {
                let start = ready.max(*opens).max(*earliest);
                if start <= *latest
                    && start + stay <= *closes
                    && first.is_none_or(|first| start < first)
                {
                    first = Some(start);
                }
            }
        }
        first
    }

    /// The group meets at the first stop.
    #[inline]
    fn leg(&self, route: &[usize], index: usize) -> Leg {
        match index {
            0 => Leg { on_foot: true, time: Minutes(0) },
            _ => self.ground.leg(route[index - 1], route[index]),
        }
    }

    pub(super) fn itinerary(&self, route: &Route) -> Itinerary {
        let nothing = Money::zero(self.ground.constraints.home_currency());
        let stop = |(index, visit): (usize, Visit)| {
            let (place, leg) = (self.ground.place(route[index]), self.leg(route, index));
            Stop {
                name: place.name.clone(),
                description: place.description.clone(),
                start_time: visit.start,
                stay_duration: visit.stay,
                cost: place.price.unwrap_or(nothing),
                transport_mode: if index == 0 { "" } else { leg.mode() }.into(),
                transport_cost: place.fare.filter(|_| !leg.on_foot).unwrap_or(nothing),
                travel_time_from_previous: visit.travel,
            }
        };
        Itinerary {
            stops: self.schedule(route).into_iter().flatten().enumerate().map(stop).collect(),
        }
    }
}
