//! The best days for a whole group, against which a meeting's result is measured.

use smallvec::SmallVec;
use tourmeet_core::Seed;
use tourmeet_itinerary::Itinerary;
use tourmeet_planner::Schedule;

use crate::{DayPlanner, TourUtility, Visit, gini, reaches};

/// The best days depend on nothing but the scenario, so every search has the same seed.
const SEED: Seed = Seed(0);
/// The effort of each search. Every day that any of them meets counts for all three objectives.
const SEARCHES: [(Objective, u64); 4] = [
    (Objective::Welfare, 40_000),
    (Objective::Welfare, 30_000),
    (Objective::Nash, 20_000),
    (Objective::Egalitarian, 20_000),
];
const IMPROVEMENT_STEPS: u64 = 3_000;
/// Utilities that differ by less than this differ only by rounding.
const ROUNDING: f64 = 1e-12;

type Utilities = SmallVec<[f64; 8]>;

#[derive(Debug, Clone, Copy)]
enum Objective {
    Welfare,
    Nash,
    Egalitarian,
}

impl Objective {
    const ALL: [Self; 3] = [Self::Welfare, Self::Nash, Self::Egalitarian];

    fn value(self, utilities: &[f64], floors: &[f64]) -> f64 {
        let gains = utilities.iter().zip(floors).map(|(utility, floor)| (utility - floor).max(0.0));
        match self {
            Self::Welfare => utilities.iter().sum(),
            Self::Nash => gains.product(),
            Self::Egalitarian => utilities.iter().copied().fold(f64::INFINITY, f64::min),
        }
    }

    /// What a search goes by. It is on the scale of one person's utility, and it leads a search
    /// towards the floors while someone is below theirs.
    fn guide(self, utilities: &[f64], floors: &[f64]) -> f64 {
        let count = utilities.len() as f64;
        let gains = || utilities.iter().zip(floors).map(|(utility, floor)| utility - floor);
        let mean = Self::Welfare.value(utilities, floors) / count;
        let shortfall: f64 = gains().map(|gain| (-gain).max(0.0)).sum();
        if shortfall > ROUNDING {
            return mean - 3.0 * shortfall - 0.5;
        }
        match self {
            Self::Welfare => mean,
            // The mean of square roots rises and falls much as the product does, and unlike a
            // logarithm it is the same on every platform.
            Self::Nash => gains().map(|gain| gain.max(0.0).sqrt()).sum::<f64>() / count,
            Self::Egalitarian => Self::Egalitarian.value(utilities, floors) + 0.05 * mean,
        }
    }
}

/// The best feasible day by one objective.
#[derive(Debug, Clone, PartialEq)]
pub struct BestTour {
    /// The day.
    pub plan: Itinerary,
    /// The objective's value for it.
    pub value: f64,
    /// Each person's utility, in seat order.
    pub utilities: Vec<f64>,
}

impl BestTour {
    /// How unequal the utilities are.
    pub fn gini(&self) -> f64 {
        gini(&self.utilities)
    }
}

/// The optima of a tour, among the days that the planner can make. Those visit places of the
/// catalogue for their usual stays, and have meals at meal times.
///
/// A day is feasible if nobody vetoes it, and nobody is below their reservation. Each optimum is
/// none if no feasible day was found.
#[derive(Debug, Clone)]
pub struct BestTours {
    /// Whether every day was tried and one was feasible. Otherwise the optima are the best found.
    pub exact: bool,
    /// The number of feasible days, if every day was tried.
    pub feasible: Option<u64>,
    /// The day with the greatest sum of utilities.
    pub max_welfare: Option<BestTour>,
    /// The day with the greatest product of everyone's gains over their reservations.
    pub nash: Option<BestTour>,
    /// The day that is best for the person who is worst off.
    pub egalitarian: Option<BestTour>,
    /// If every day was tried, those that no other beats for everyone. Otherwise, the optima.
    frontier: Vec<Schedule>,
}

/// The people of a group in an order of their own, so that no result depends on who sits where.
struct Group<'a> {
    people: Vec<&'a TourUtility>,
    reservations: Vec<f64>,
    planner: DayPlanner<'a>,
}

impl<'a> Group<'a> {
    fn new(seated: &[&'a TourUtility]) -> Self {
        let mut people = seated.to_vec();
        people.sort_by_key(|person| &person.sort_key);
        let reservations = people.iter().map(|person| person.profile.reservation).collect();
        Self { planner: DayPlanner::for_people(&people), people, reservations }
    }

    fn utilities(&self, visits: &[Visit]) -> Utilities {
        self.people.iter().map(|person| person.appraise_visits(visits).utility()).collect()
    }
}

fn reach_all(utilities: &[f64], floors: &[f64]) -> bool {
    utilities.iter().zip(floors).all(|(utility, floor)| reaches(*utility, *floor))
}

/// The best day so far by one objective.
struct Leader {
    day: Schedule,
    value: f64,
    welfare: f64,
}

/// The best day so far by each objective.
#[derive(Default)]
struct Leaders([Option<Leader>; 3]);

impl Leaders {
    /// Ties go to the greater welfare, and then to the day with less travel.
    fn consider(&mut self, day: &Schedule, utilities: &[f64], reservations: &[f64]) {
        let welfare = Objective::Welfare.value(utilities, reservations);
        for (leader, objective) in self.0.iter_mut().zip(Objective::ALL) {
            let value = objective.value(utilities, reservations);
            let beats = |leader: &Leader| {
                let differs = |a: f64, b: f64| (a - b).abs() > ROUNDING * a.abs().max(b.abs());
                if differs(value, leader.value) {
                    value > leader.value
                } else if differs(welfare, leader.welfare) {
                    welfare > leader.welfare
                } else {
                    day.travel() < leader.day.travel()
                }
            };
            if leader.as_ref().is_none_or(beats) {
                *leader = Some(Leader { day: day.clone(), value, welfare });
            }
        }
    }
}

/// Finds the optima of a tour. `seated` must have at least one person.
pub fn best_tours(seated: &[&TourUtility]) -> BestTours {
    let group = Group::new(seated);
    let mut leaders = Leaders::default();
    let mut frontier: Vec<(Utilities, Schedule)> = Vec::new();
    let mut feasible = 0;
    let lists_days = group.planner.can_list_days();
    if lists_days {
        group.planner.for_each_day(|day, visits| {
            let utilities = group.utilities(visits);
            if !reach_all(&utilities, &group.reservations) {
                return;
            }
            feasible += 1;
            leaders.consider(day, &utilities, &group.reservations);
            if !frontier.iter().any(|(others, _)| reach_all(others, &utilities)) {
                frontier.retain(|(others, _)| !reach_all(&utilities, others));
                frontier.push((utilities, day.clone()));
            }
        });
    } else {
        search(&group, &mut leaders);
    }
    let mut frontier: Vec<Schedule> = frontier.into_iter().map(|(_, day)| day).collect();
    if !lists_days {
        frontier.extend(leaders.0.iter().flatten().map(|leader| leader.day.clone()));
    }
    let [max_welfare, nash, egalitarian] = leaders.0.map(|leader| {
        let Leader { day, value, .. } = leader?;
        let plan = seated[0].index.itinerary(&day);
        let utilities = seated.iter().map(|person| person.appraise(&plan).utility()).collect();
        Some(BestTour { plan, value, utilities })
    });
    // If no day was feasible, a person or a model may still find one with other stays.
    let exact = lists_days && max_welfare.is_some();
    BestTours {
        exact,
        feasible: exact.then_some(feasible),
        max_welfare,
        nash,
        egalitarian,
        frontier,
    }
}

fn search(group: &Group, leaders: &mut Leaders) {
    for (number, (objective, steps)) in (0_u8..).zip(SEARCHES) {
        // The searches for welfare start afresh, so that one may escape where the other was caught.
        let leader = leaders.0[objective as usize].as_ref().filter(|_| number > 1);
        let start =
            leader.map_or_else(|| group.planner.day_through([]), |leader| leader.day.clone());
        group.planner.search(start, steps, SEED.derive("best tour", number), |day, visits| {
            let utilities = group.utilities(visits);
            if reach_all(&utilities, &group.reservations) {
                leaders.consider(day, &utilities, &group.reservations);
            }
            objective.guide(&utilities, &group.reservations)
        });
    }
}

impl BestTours {
    /// The feasible day with the most welfare among those that are worse than `plan` for nobody.
    /// Unless the optima are exact, there may be one that is not found.
    pub fn no_worse_than(&self, plan: &Itinerary, seated: &[&TourUtility]) -> Option<Itinerary> {
        let group = Group::new(seated);
        let index = &seated[0].index;
        let floor =
            |person: &&TourUtility| person.appraise(plan).utility().max(person.profile.reservation);
        let floors: Vec<f64> = group.people.iter().map(floor).collect();
        let nearby = (!self.exact).then(|| {
            let places = plan.stops.iter().filter_map(|stop| index.catalogue.position_of(stop));
            let guide = |_: &Schedule, visits: &[Visit]| {
                Objective::Welfare.guide(&group.utilities(visits), &floors)
            };
            group.planner.search(group.planner.day_through(places), IMPROVEMENT_STEPS, SEED, guide)
        });
        let mut visits = Vec::new();
        let rated = self.frontier.iter().chain(&nearby).filter_map(|day| {
            group.planner.list_visits(day, &mut visits);
            let utilities = group.utilities(&visits);
            (!visits.is_empty() && reach_all(&utilities, &floors))
                .then(|| (utilities.iter().sum::<f64>(), day))
        });
        rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, day)| index.itinerary(day))
    }
}
