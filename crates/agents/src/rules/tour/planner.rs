//! Local search over days made from the catalogue.

use smallvec::SmallVec;
use tourmeet_core::{Dice, Minutes, Money, Seed, Time};
use tourmeet_itinerary::{Itinerary, Leg, Stop, Weekdays};
use tourmeet_utility::{CatalogueIndex, TourUtility, Visit};

/// Places in the order of visiting, by their position in the catalogue.
pub(super) type Route = Vec<usize>;

const FAVOURITE_STEPS: u32 = 300;
const OFFER_STEPS: u32 = 150;
/// How much worse a step may be at first; it shrinks to nothing.
const TOLERANCE: f64 = 0.025;
const LONGEST_WAIT: Minutes = Minutes(45);
const BETWEEN_MEALS: Minutes = Minutes(4 * 60);
/// When a meal may begin.
const MEAL_TIMES: [(Time, Time); 2] =
    [(Time::at(12, 0), Time::at(14, 0)), (Time::at(18, 0), Time::at(21, 0))];

pub(super) struct Planner<'a> {
    taste: &'a TourUtility,
    ground: &'a CatalogueIndex,
    budget: f64,
    /// The places that make a valid day on their own and are not vetoed, best first.
    options: Vec<usize>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(taste: &'a TourUtility) -> Self {
        let ground = &*taste.ground;
        let budget = ground.constraints.budget.map_or(f64::INFINITY, Money::approximate);
        let mut planner = Self { taste, ground, budget, options: Vec::new() };
        let usable = |place: &usize| taste.veto_of(*place).is_none() && planner.is_valid(&[*place]);
        let mut options: Vec<usize> = (0..ground.sites.len()).filter(usable).collect();
        options.sort_by(|a, b| taste.interest(*b).total_cmp(&taste.interest(*a)));
        planner.options = options;
        planner
    }

    /// Over the places that nobody vetoes; none if there are none.
    pub(super) fn for_group(tastes: &[&'a TourUtility]) -> Option<Self> {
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
        while route.len() > 1 && !self.is_valid(&route) {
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
            visits.clear();
            self.set_clock(route, |visit| visits.push(visit))?;
            let lost = visits.iter().map(|visit| visit.travel.0).sum::<u32>()
                + visits.first()?.start.since(self.ground.start).0;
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

    /// Takes out a stop or two, then tries a few places in the time that this leaves.
    fn disturb(&self, route: &mut Route, likely: &[usize], dice: &mut Dice) {
        for _ in 0..[1, 1, 2][dice.below(3)].min(route.len()) {
            route.remove(dice.below(route.len()));
        }
        for _ in 0..1 + dice.below(4) {
            let pool = [likely, likely, &self.options][dice.below(3)];
            if let Some(place) = dice.pick(pool).filter(|place| !route.contains(place)) {
                self.fit_in(*place, route);
            }
        }
    }

    /// Puts `place` where it adds least travel and leaves the day valid, if there is such a gap.
    fn fit_in(&self, place: usize, route: &mut Route) {
        let travel = |from: usize, to: usize| self.ground.leg(from, to).time.0;
        let stays = route.iter().chain([&place]).map(|place| self.ground.sites[*place].stay.0);
        let busy: u32 = stays.chain(route.windows(2).map(|leg| travel(leg[0], leg[1]))).sum();
        let Some(spare) = self.ground.end.since(self.ground.start).0.checked_sub(busy) else {
            return;
        };
        let mut gaps = SmallVec::<[(u32, usize); 16]>::new();
        for at in 0..=route.len() {
            let detour = match (route[..at].last(), route.get(at)) {
                (Some(&from), Some(&to)) => {
                    (travel(from, place) + travel(place, to)).saturating_sub(travel(from, to))
                }
                (Some(&from), None) => travel(from, place),
                (None, to) => to.map_or(0, |to| travel(place, *to)),
            };
            if detour <= spare {
                gaps.push((detour, at));
            }
        }
        while let Some(nearest) = (0..gaps.len()).min_by_key(|index| gaps[*index]) {
            let (_, at) = gaps.swap_remove(nearest);
            route.insert(at, place);
            if self.is_valid(route) {
                return;
            }
            route.remove(at);
        }
    }

    fn is_valid(&self, route: &[usize]) -> bool {
        self.set_clock(route, drop).is_some()
    }

    /// Gives each visit in turn, or finds that the route breaks the hours, the window or the budget.
    fn set_clock(&self, route: &[usize], mut give: impl FnMut(Visit)) -> Option<()> {
        let (mut now, mut hungry_from, mut spent) = (self.ground.start, Time(0), 0.0);
        let mut possible_days = Weekdays::ALL;
        for (index, place) in route.iter().copied().enumerate() {
            let (site, leg) = (&self.ground.sites[place], self.leg(route, index));
            let (stay, travel) = (site.stay, leg.time);
            let ready = now + travel;
            let start = self.first_chance(place, ready, stay)?;
            let cost = site.price? + if leg.on_foot { 0.0 } else { site.fare? };
            (now, spent) = (start + stay, spent + cost);
            if let Some(spans) = &site.open_by_weekday {
                let days_open = Weekdays::open_throughout(spans, start, now);
                possible_days = possible_days.shared_with(days_open)?;
            }
            let idles = index > 0 && start.since(ready) > LONGEST_WAIT;
            // The margin keeps floating point on the safe side of the exact check.
            let too_dear = spent > 0.0 && spent > self.budget * (1.0 - 1e-9);
            if idles || too_dear || now > self.ground.end || (site.is_meal && start < hungry_from) {
                return None;
            }
            if site.is_meal {
                hungry_from = now + BETWEEN_MEALS;
            }
            give(Visit { place: Some(place), start, stay, travel, cost });
        }
        Some(())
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
                place: Some(place.name.clone()),
                description: place.description.clone(),
                start_time: visit.start,
                stay_duration: visit.stay,
                cost: place.price.unwrap_or(nothing),
                transport_mode: if index == 0 { "" } else { leg.mode() }.into(),
                transport_cost: place.fare.filter(|_| !leg.on_foot).unwrap_or(nothing),
                travel_time_from_previous: visit.travel,
            }
        };
        let mut visits = Vec::new();
        let visits = self.set_clock(route, |visit| visits.push(visit)).map(|()| visits);
        Itinerary { stops: visits.into_iter().flatten().enumerate().map(stop).collect() }
    }
}
