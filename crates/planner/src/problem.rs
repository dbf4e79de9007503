//! What there is to visit, and the limits on visiting it. Times and costs are whole numbers in any
//! unit that the caller likes, so that no result depends on rounding.

use std::sync::Arc;

/// The places, routes and budget that every schedule must keep to.
#[derive(Debug, Clone)]
pub struct Problem<J> {
    /// Every way of visiting a place.
    pub sites: Arc<[Site]>,
    /// The number of places, including any at which a route only begins or ends.
    pub places: usize,
    /// One entry for each route.
    pub routes: Vec<RouteLimits>,
    /// The most that the visits and fares of all the routes may cost together.
    pub budget: u64,
    /// The journeys between places.
    pub journeys: J,
}

/// One time window in which a place can be visited. A place that shuts for lunch has two sites, and
/// a schedule uses at most one of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Site {
    /// The number of the place.
    pub place: usize,
    /// The earliest start of a visit. Whoever arrives before it waits.
    pub earliest: u32,
    /// The latest start of a visit.
    pub latest: u32,
    /// The length of a visit.
    pub stay: u32,
    /// The price of a visit.
    pub cost: u64,
    /// A bit for each day on which the window holds. A route and its sites must all share a day.
    pub days: u32,
    /// A bit for each role that it fills, such as lunch. A route fills each role at most once. A
    /// site that has a role may be visited again on another route.
    pub roles: u32,
}

/// When and where one route begins and ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RouteLimits {
    /// The place that it leaves from. For a route that may begin anywhere, use a place from which
    /// every journey takes no time.
    pub origin: usize,
    /// The place at which it ends.
    pub destination: usize,
    /// When it leaves the origin.
    pub start: u32,
    /// When it must reach the destination.
    pub end: u32,
    /// A bit for each day that it may fall on.
    pub days: u32,
    /// A bit for each role that one of its sites must fill.
    pub required_roles: u32,
    /// The most visits that it may have.
    pub most_visits: usize,
}

impl RouteLimits {
    /// A route that returns to its base, and has no limit but its hours.
    pub fn round_trip(base: usize, start: u32, end: u32) -> Self {
        Self {
            origin: base,
            destination: base,
            start,
            end,
            days: u32::MAX,
            required_roles: 0,
            most_visits: usize::MAX,
        }
    }
}

/// The time and the fare of the journey between any two places. They need not be the same in both
/// directions, and a detour may be quicker than the direct journey.
pub trait Journeys {
    /// How long the journey takes.
    fn time(&self, from: usize, to: usize) -> u32;

    /// What the journey costs.
    fn fare(&self, _from: usize, _to: usize) -> u64 {
        0
    }
}

impl<J: Journeys> Journeys for &J {
    #[inline]
    fn time(&self, from: usize, to: usize) -> u32 {
        J::time(self, from, to)
    }

    #[inline]
    fn fare(&self, from: usize, to: usize) -> u64 {
        J::fare(self, from, to)
    }
}

/// Journeys with no fares, whose times are all worked out in advance.
#[derive(Debug, Clone)]
pub struct Matrix {
    places: usize,
    times: Vec<u32>,
}

impl Matrix {
    /// Calls `time` once for each ordered pair of places.
    pub fn new(places: usize, time: impl Fn(usize, usize) -> u32) -> Self {
        let times = (0..places * places).map(|cell| time(cell / places, cell % places)).collect();
        Self { places, times }
    }
}

impl Journeys for Matrix {
    #[inline]
    fn time(&self, from: usize, to: usize) -> u32 {
        self.times[from * self.places + to]
    }
}
