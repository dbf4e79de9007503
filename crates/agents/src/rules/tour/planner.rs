//! Local search over days made from the catalogue.

use smallvec::SmallVec;
use tourmeet_core::{Dice, Minutes, Money, Seed, Time};
use tourmeet_itinerary::{Itinerary, Leg, Stop, Weekdays};
use tourmeet_utility::{CatalogueIndex, TourUtility, Visit};

/// Places in the order of visiting, by their position in the catalogue.
pub(super) type Route = Vec<usize>;

const FAVOURITE_STEPS: u32 = 300;
const OFFER_STEPS: u32 = 150;
/// How much worse a day the search may step to at first. The allowance shrinks to zero by the last
/// step.
const TOLERANCE: f64 = 0.025;
const LONGEST_WAIT: Minutes = Minutes(45);
const BETWEEN_MEALS: Minutes = Minutes(4 * 60);
/// When a meal may begin.
const MEAL_TIMES: [(Time, Time); 2] =
    [(Time::at(12, 0), Time::at(14, 0)), (Time::at(18, 0), Time::at(21, 0))];

pub(super) struct Planner<'a> {
    tour_utility: &'a TourUtility,
    index: &'a CatalogueIndex,
    budget: f64,
    /// The places that make a valid day on their own and are not vetoed, best first.
    options: Vec<usize>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(tour_utility: &'a TourUtility) -> Self {
        let index = &*tour_utility.index;
        let budget = index.constraints.budget.map_or(f64::INFINITY, Money::approximate);
        let mut planner = Self { tour_utility, index, budget, options: Vec::new() };
        let usable =
            |place: &usize| tour_utility.veto_of(*place).is_none() && planner.is_valid(&[*place]);
        let mut options: Vec<usize> = (0..index.sites.len()).filter(usable).collect();
        options.sort_by(|a, b| tour_utility.interest(*b).total_cmp(&tour_utility.interest(*a)));
        planner.options = options;
        planner
    }

    /// A planner over the places that nobody vetoes, or none if there are no such places.
    pub(super) fn for_group(people: &[&'a TourUtility]) -> Option<Self> {
        let mut planner = Self::new(people.first()?);
        let interest = |place: &usize| {
            people.iter().map(|tour_utility| tour_utility.interest(*place)).sum::<f64>()
        };
        planner.options.retain(|place| {
            people.iter().all(|tour_utility| tour_utility.veto_of(*place).is_none())
        });
        planner.options.sort_by(|a, b| interest(b).total_cmp(&interest(a)));
        Some(planner).filter(Self::has_options)
    }

    /// The part of `route` that is valid and not vetoed, so that a search can start from it. It is
    /// never empty.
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
        let objective = |visits: &[Visit]| self.tour_utility.appraise_visits(visits).utility();
        Some(self.search(vec![*self.options.first()?], &[], FAVOURITE_STEPS, seed, objective))
    }

    /// The best day by `objective` that a search from `start` finds. The places in `preferred` are
    /// tried more often than others.
    pub(super) fn improve(
        &self,
        start: Route,
        preferred: &[usize],
        seed: Seed,
        objective: impl Fn(&[Visit]) -> f64,
    ) -> Route {
        self.search(start, preferred, OFFER_STEPS, seed, objective)
    }

    fn search(
        &self,
        start: Route,
        preferred: &[usize],
        steps: u32,
        seed: Seed,
        objective: impl Fn(&[Visit]) -> f64,
    ) -> Route {
        let mut dice = seed.dice();
        let likely = self.options.iter().filter(|place| preferred.contains(place));
        let likely: Vec<usize> = likely.chain(self.options.iter().take(12)).copied().collect();
        // Of two days that are otherwise equal, the one with less waiting and travel is better.
        let mut visits = Vec::new();
        let mut rate = |route: &Route| {
            visits.clear();
            self.schedule(route, |visit| visits.push(visit))?;
            let lost = visits.iter().map(|visit| visit.travel.0).sum::<u32>()
                + visits.first()?.start.since(self.index.start).0;
            Some(objective(&visits) - 0.02 * f64::from(lost) / self.index.day_length())
        };
        let mut here = (rate(&start).unwrap_or(f64::MIN), start);
        let mut best = here.clone();
        let mut next = Route::new();
        for step in 0..steps {
            next.clone_from(&here.1);
            self.mutate(&mut next, &likely, &mut dice);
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
    fn mutate(&self, route: &mut Route, likely: &[usize], dice: &mut Dice) {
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
        let travel = |from: usize, to: usize| self.index.leg(from, to).time.0;
        let stays = route.iter().chain([&place]).map(|place| self.index.sites[*place].stay.0);
        let busy: u32 = stays.chain(route.windows(2).map(|leg| travel(leg[0], leg[1]))).sum();
        let Some(spare) = self.index.end.since(self.index.start).0.checked_sub(busy) else {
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
        while let Some(nearest) = (0..gaps.len()).min_by_key(|position| gaps[*position]) {
            let (_, at) = gaps.swap_remove(nearest);
            route.insert(at, place);
            if self.is_valid(route) {
                return;
            }
            route.remove(at);
        }
    }

    fn is_valid(&self, route: &[usize]) -> bool {
        self.schedule(route, drop).is_some()
    }

    /// Works out the times of a route, and passes each visit to `give`. It returns none if the
    /// route breaks the opening hours, the time window or the budget.
    fn schedule(&self, route: &[usize], mut give: impl FnMut(Visit)) -> Option<()> {
        let mut now = self.index.start;
        let mut next_meal_from = Time(0);
        let mut spent = 0.0;
        let mut possible_days = Weekdays::ALL;
        for (position, place) in route.iter().copied().enumerate() {
            let site = &self.index.sites[place];
            let leg = self.leg(route, position);
            let stay = site.stay;
            let travel = leg.time;
            let ready = now + travel;
            let start = self.earliest_start(place, ready, stay)?;
            let cost = site.price? + if leg.on_foot { 0.0 } else { site.fare? };
            now = start + stay;
            spent += cost;
            if let Some(spans) = &site.open_by_weekday {
                let days_open = Weekdays::open_throughout(spans, start, now);
                possible_days = possible_days.shared_with(days_open)?;
            }
            let idles = position > 0 && start.since(ready) > LONGEST_WAIT;
            // The margin keeps floating point on the safe side of the exact check.
            let is_over_budget = spent > 0.0 && spent > self.budget * (1.0 - 1e-9);
            if idles
                || is_over_budget
                || now > self.index.end
                || (site.is_meal && start < next_meal_from)
            {
                return None;
            }
            if site.is_meal {
                next_meal_from = now + BETWEEN_MEALS;
            }
            give(Visit { place: Some(place), start, stay, travel, cost });
        }
        Some(())
    }

    /// The earliest time from `ready` at which a whole stay fits the opening hours and, for a meal,
    /// the meal times.
    #[inline]
    fn earliest_start(&self, place: usize, ready: Time, stay: Minutes) -> Option<Time> {
        let site = &self.index.sites[place];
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

    /// The journey to one stop of a route. The group meets at the first stop, so that one has no
    /// journey.
    #[inline]
    fn leg(&self, route: &[usize], position: usize) -> Leg {
        match position {
            0 => Leg { on_foot: true, time: Minutes(0) },
            _ => self.index.leg(route[position - 1], route[position]),
        }
    }

    pub(super) fn itinerary(&self, route: &Route) -> Itinerary {
        let nothing = Money::zero(self.index.constraints.home_currency());
        let stop = |(position, visit): (usize, Visit)| {
            let place = self.index.place(route[position]);
            let leg = self.leg(route, position);
            Stop {
                name: place.name.clone(),
                place: Some(place.name.clone()),
                description: place.description.clone(),
                start_time: visit.start,
                stay_duration: visit.stay,
                cost: place.price.unwrap_or(nothing),
                transport_mode: if position == 0 { "" } else { leg.mode() }.into(),
                transport_cost: place.fare.filter(|_| !leg.on_foot).unwrap_or(nothing),
                travel_time_from_previous: visit.travel,
            }
        };
        let mut visits = Vec::new();
        let visits = self.schedule(route, |visit| visits.push(visit)).map(|()| visits);
        Itinerary { stops: visits.into_iter().flatten().enumerate().map(stop).collect() }
    }
}
