//! The best plans for a whole group, against which a meeting's result is measured.

use smallvec::SmallVec;
use tourmeet_core::Seed;
use tourmeet_itinerary::Itinerary;

use crate::visit::total_travel;
use crate::{TourPlanner, TourUtility, Visit, gini, reaches};

/// The best plans depend on nothing but the scenario, so every search has the same seed.
const SEED: Seed = Seed(0);
/// The effort of each search. Every plan that any of them meets counts for all three objectives.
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

/// The best feasible plan by one objective.
#[derive(Debug, Clone, PartialEq)]
pub struct BestTour {
    /// The plan.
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

/// The optima of a tour, among the plans that the planner can make. Those visit places of the
/// catalogue for their usual stays, and have meals at meal times.
///
/// A plan is feasible if nobody vetoes it, and nobody is below their reservation. Each optimum is
/// none if no feasible plan was found.
#[derive(Debug, Clone)]
pub struct BestTours {
    /// Whether every plan was tried and one was feasible. Otherwise the optima are the best found.
    pub exact: bool,
    /// The number of feasible plans, if every plan was tried.
    pub feasible: Option<u64>,
    /// The plan with the greatest sum of utilities.
    pub max_welfare: Option<BestTour>,
    /// The plan with the greatest product of everyone's gains over their reservations.
    pub nash: Option<BestTour>,
    /// The plan that is best for the person who is worst off.
    pub egalitarian: Option<BestTour>,
    /// If every plan was tried, those that no other beats for everyone. Otherwise, the optima.
    frontier: Vec<Vec<Visit>>,
}

/// The people of a group in an order of their own, so that no result depends on who sits where.
struct Group<'a> {
    people: Vec<&'a TourUtility>,
    reservations: Vec<f64>,
    planner: TourPlanner<'a>,
}

impl<'a> Group<'a> {
    fn new(seated: &[&'a TourUtility]) -> Self {
        let mut people = seated.to_vec();
        people.sort_by_key(|person| &person.sort_key);
        let reservations = people.iter().map(|person| person.profile.reservation).collect();
        let everyone = people.clone();
        let taste = move |position, place| {
            everyone.iter().find(|person| person.position() == position)?.taste(place)
        };
        Self { planner: TourPlanner::for_people(&people).with_tastes(taste), people, reservations }
    }

    fn utilities(&self, visits: &[Visit]) -> Utilities {
        self.people.iter().map(|person| person.appraise_visits(visits).utility()).collect()
    }
}

fn reach_all(utilities: &[f64], floors: &[f64]) -> bool {
    utilities.iter().zip(floors).all(|(utility, floor)| reaches(*utility, *floor))
}

/// The best plan so far by one objective.
struct Leader {
    visits: Vec<Visit>,
    value: f64,
    welfare: f64,
}

/// The best plan so far by each objective.
#[derive(Default)]
struct Leaders([Option<Leader>; 3]);

impl Leaders {
    /// Ties go to the greater welfare, and then to the plan with less travel.
    fn consider(&mut self, visits: &[Visit], utilities: &[f64], reservations: &[f64]) {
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
                    total_travel(visits) < total_travel(&leader.visits)
                }
            };
            if leader.as_ref().is_none_or(beats) {
                *leader = Some(Leader { visits: visits.into(), value, welfare });
            }
        }
    }
}

/// Finds the optima of a tour. `seated` must have at least one person.
pub fn best_tours(seated: &[&TourUtility]) -> BestTours {
    let group = Group::new(seated);
    let mut leaders = Leaders::default();
    let mut frontier: Vec<(Utilities, Vec<Visit>)> = Vec::new();
    let mut feasible = 0;
    let lists_plans = group.planner.for_each_plan(|visits| {
        let utilities = group.utilities(visits);
        if !reach_all(&utilities, &group.reservations) {
            return;
        }
        feasible += 1;
        leaders.consider(visits, &utilities, &group.reservations);
        if !frontier.iter().any(|(others, _)| reach_all(others, &utilities)) {
            frontier.retain(|(others, _)| !reach_all(&utilities, others));
            frontier.push((utilities, visits.into()));
        }
    });
    let mut frontier: Vec<Vec<Visit>> = frontier.into_iter().map(|(_, visits)| visits).collect();
    if !lists_plans {
        search(&group, &mut leaders);
        frontier.extend(leaders.0.iter().flatten().map(|leader| leader.visits.clone()));
    }
    let [max_welfare, nash, egalitarian] = leaders.0.map(|leader| {
        let Leader { visits, value, .. } = leader?;
        let plan = seated[0].index.itinerary(&visits);
        let utilities = seated.iter().map(|person| person.appraise(&plan).utility()).collect();
        Some(BestTour { plan, value, utilities })
    });
    // If no plan was feasible, a person or a model may still find one with other stays.
    let exact = lists_plans && max_welfare.is_some();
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
        let start = leader.map(|leader| leader.visits.clone()).unwrap_or_default();
        group.planner.search(&start, steps, SEED.derive("best tour", number), |visits| {
            let utilities = group.utilities(visits);
            if reach_all(&utilities, &group.reservations) {
                leaders.consider(visits, &utilities, &group.reservations);
            }
            objective.guide(&utilities, &group.reservations)
        });
    }
}

impl BestTours {
    /// The feasible plan with the most welfare among those that are worse than `plan` for nobody.
    /// Unless the optima are exact, there may be one that is not found.
    pub fn no_worse_than(&self, plan: &Itinerary, seated: &[&TourUtility]) -> Option<Itinerary> {
        let group = Group::new(seated);
        let index = &seated[0].index;
        let floor =
            |person: &&TourUtility| person.appraise(plan).utility().max(person.profile.reservation);
        let floors: Vec<f64> = group.people.iter().map(floor).collect();
        let nearby = (!self.exact).then(|| {
            let guide =
                |visits: &[Visit]| Objective::Welfare.guide(&group.utilities(visits), &floors);
            group.planner.search(&index.visits(plan), IMPROVEMENT_STEPS, SEED, guide)
        });
        let rated = self.frontier.iter().chain(&nearby).filter_map(|visits| {
            let utilities = group.utilities(visits);
            (!visits.is_empty() && reach_all(&utilities, &floors))
                .then(|| (utilities.iter().sum::<f64>(), visits))
        });
        rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, visits)| index.itinerary(visits))
    }
}
