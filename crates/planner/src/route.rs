//! One route, with the times that let an insertion be tested without scheduling the route again.

use crate::problem::{Journeys, Problem, RouteLimits, Site};

/// A visit to a site, at the earliest time that its route allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Visit {
    /// The site's position in [`Problem::sites`].
    pub site: usize,
    /// The site's place.
    pub place: usize,
    /// The length of the journey to it.
    pub travel: u32,
    /// When the visit starts, after any wait.
    pub start: u32,
    /// When the visit ends.
    pub end: u32,
    /// The latest start that keeps the rest of the route feasible.
    latest: u32,
}

/// The visits of one route, in order.
#[derive(Debug, PartialEq, Eq)]
pub struct Route {
    /// The first and the last entry are the origin and the destination, so every gap has a visit on
    /// each side.
    stops: Vec<Visit>,
    limits: RouteLimits,
    /// The days that it can still fall on, and the roles that it has filled.
    days: u32,
    roles: u32,
    pub(crate) cost: u64,
    pub(crate) travel: u32,
}

/// Where a site fits into a route.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Gap {
    /// The number of visits that come before it.
    pub position: usize,
    /// The visit's stay, and the travel that it adds.
    pub added_time: u32,
}

impl Clone for Route {
    fn clone(&self) -> Self {
        Self { stops: self.stops.clone(), ..*self }
    }

    /// The search copies a route at every step, and this reuses the memory.
    fn clone_from(&mut self, source: &Self) {
        let mut stops = std::mem::take(&mut self.stops);
        stops.clone_from(&source.stops);
        *self = Self { stops, ..*source };
    }
}

impl Route {
    pub(crate) fn empty(limits: RouteLimits) -> Self {
        let RouteLimits { origin, destination, start, end, days, .. } = limits;
        let at =
            |place| Visit { site: usize::MAX, place, travel: 0, start, end: start, latest: end };
        let stops = vec![at(origin), at(destination)];
        Self { stops, limits, days, roles: 0, cost: 0, travel: 0 }
    }

    /// The visits, without the origin and the destination.
    #[inline]
    pub fn visits(&self) -> &[Visit] {
        &self.stops[1..self.stops.len() - 1]
    }

    /// Whether the route has a day, a role and a visit left for a site, whatever the times.
    #[inline]
    pub(crate) fn admits(&self, site: &Site) -> bool {
        let is_free = || self.roles & site.roles == 0 && !self.has(site.place);
        self.days & site.days != 0
            && self.visits().len() < self.limits.most_visits
            && (site.roles == 0 || is_free())
    }

    fn has(&self, place: usize) -> bool {
        self.visits().iter().any(|visit| visit.place == place)
    }

    /// The lowest bit of the roles that it requires and has not filled.
    pub(crate) fn first_missing_role(&self) -> Option<u32> {
        let missing = self.limits.required_roles & !self.roles;
        (missing != 0).then(|| 1 << missing.trailing_zeros())
    }

    /// The gap in which a site adds the least travel and waiting, among those where it keeps every
    /// time window and costs at most `spare`. Each gap is tested in constant time.
    #[inline]
    pub(crate) fn best_gap(
        &self,
        site: &Site,
        spare: u64,
        journeys: &impl Journeys,
    ) -> Option<Gap> {
        if !self.admits(site) {
            return None;
        }
        let mut best: Option<(u32, Gap)> = None;
        for (position, pair) in self.stops.windows(2).enumerate() {
            let before = &pair[0];
            let after = &pair[1];
            if before.end > site.latest {
                break;
            }
            if before.end.max(site.earliest) + site.stay > after.latest {
                continue;
            }
            let there = journeys.time(before.place, site.place);
            let onward = journeys.time(site.place, after.place);
            let start = (before.end + there).max(site.earliest);
            let arrival = start + site.stay + onward;
            if start > site.latest || arrival > after.latest {
                continue;
            }
            let delay = arrival.saturating_sub(before.end + after.travel);
            let detour = (there + onward).saturating_sub(after.travel);
            // Waiting counts for less than travel, because another visit may yet fill it.
            let waste = 3 * detour + delay;
            let is_affordable = || {
                let fare = |from, to| journeys.fare(from, to);
                let fares = fare(before.place, site.place) + fare(site.place, after.place);
                let saved = if self.stops.len() > 2 { fare(before.place, after.place) } else { 0 };
                site.cost + fares <= spare.saturating_add(saved)
            };
            if best.is_none_or(|(least, _)| waste < least) && is_affordable() {
                best = Some((waste, Gap { position, added_time: detour + site.stay }));
            }
        }
        best.map(|(_, gap)| gap)
    }

    /// Adds a visit. The times are out of date until [`Self::reschedule`] is called.
    pub(crate) fn insert(&mut self, position: usize, site: usize, place: usize) {
        let visit = Visit { site, place, travel: 0, start: 0, end: 0, latest: 0 };
        self.stops.insert(position + 1, visit);
    }

    /// Takes out some visits. The times are out of date until [`Self::reschedule`] is called.
    pub(crate) fn remove(&mut self, first: usize, count: usize) -> impl Iterator<Item = Visit> {
        self.stops.drain(first + 1..first + 1 + count)
    }

    /// Works out the times and the cost, and returns whether every visit starts within its window.
    /// The last journey is not checked here; see [`Self::is_back_in_time`].
    pub(crate) fn reschedule<J: Journeys>(&mut self, problem: &Problem<J>) -> bool {
        let last = self.stops.len() - 1;
        let mut keeps_windows = true;
        self.days = self.limits.days;
        self.roles = 0;
        self.cost = 0;
        self.travel = 0;
        for position in 1..=last {
            let before = self.stops[position - 1];
            let stop = &mut self.stops[position];
            stop.travel = 0;
            // A route with no visits makes no journey.
            if last > 1 {
                stop.travel = problem.journeys.time(before.place, stop.place);
                self.cost += problem.journeys.fare(before.place, stop.place);
            }
            stop.start = before.end + stop.travel;
            self.travel += stop.travel;
            if position < last {
                let site = &problem.sites[stop.site];
                stop.start = stop.start.max(site.earliest);
                stop.end = stop.start + site.stay;
                keeps_windows &= stop.start <= site.latest;
                self.days &= site.days;
                self.roles |= site.roles;
                self.cost += site.cost;
            }
        }
        for position in (1..last).rev() {
            let after = self.stops[position + 1];
            let stop = &mut self.stops[position];
            let site = &problem.sites[stop.site];
            stop.latest = site.latest.min(after.latest.saturating_sub(after.travel + site.stay));
        }
        keeps_windows
    }

    pub(crate) fn is_back_in_time(&self) -> bool {
        self.stops[self.stops.len() - 1].start <= self.limits.end
    }

    /// When the last visit ends, or when the route starts if it has none.
    pub(crate) fn last_departure(&self) -> u32 {
        self.stops[self.stops.len() - 2].end
    }
}
