//! The best tours, beside a brute force that shares nothing with the route search.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tourmeet_core::{Currency, Money, Proposal, Time, parse_date};
use tourmeet_itinerary::{Catalogue, Constraints, Itinerary, Stop};
use tourmeet_utility::{CatalogueIndex, Profile, TourUtility, best_tours};

const TAGS: [&str; 4] = ["art", "park", "view", "shop"];

fn place() -> impl Strategy<Value = String> {
    (0..TAGS.len(), 0..40_u32, 0..40_u32, 8..13_u32, 2..9_u32, 0..20_u32, 2..9_u32).prop_map(
        |(tag, north, east, opens, hours, price, quarters)| {
            let closes = opens + hours;
            let stay = 15 * quarters;
            format!(
                "{},50.0{north:02},10.0{east:02},{opens:02}:00-{closes:02}:00,{price},{stay},2",
                TAGS[tag]
            )
        },
    )
}

fn profile() -> impl Strategy<Value = Profile> {
    (
        prop::array::uniform4(-0.5..1.0),
        0.0..1.0,
        0.0..0.6,
        prop::option::weighted(0.2, 0..TAGS.len()),
    )
        .prop_map(|(likes, economy, reservation, veto)| {
            let mut profile = Profile::default();
            profile.likes = TAGS.map(String::from).into_iter().zip(likes).collect();
            profile.economy = economy;
            profile.reservation = reservation;
            profile.vetoes = veto.map(|tag| TAGS[tag].into()).into_iter().collect();
            profile
        })
}

fn day_at(places: &[String], budget: u32) -> Arc<Constraints> {
    let rows = places.iter().enumerate().map(|(number, cells)| format!("Place {number},{cells}\n"));
    let csv = format!("name,tags,lat,lon,hours,price,stay,fare\n{}", rows.collect::<String>());
    let mut constraints = Constraints::default();
    constraints.places = Some(Catalogue::from_csv(&csv, Currency::USD).expect("valid").into());
    constraints.travel_date = parse_date("2027-07-13").ok();
    constraints.time_window_end = Some(Time::at(16, 0));
    constraints.budget = Some(Money::new(budget.into(), Currency::USD));
    constraints.into()
}

/// Every valid plan that begins with `order`, with each stop as early as it can be.
fn all_plans(
    constraints: &Constraints,
    order: &mut Vec<usize>,
    plan: &mut Itinerary,
    found: &mut Vec<Itinerary>,
) {
    let places = constraints.places.as_ref().expect("a catalogue").places();
    for (next, place) in places.iter().enumerate() {
        if order.contains(&next) {
            continue;
        }
        let leg = order.last().map(|last| constraints.leg(Some(*last), Some(next)));
        let travel = leg.map(|leg| leg.time).unwrap_or_default();
        let free_at = plan.stops.last().map_or(constraints.day_start(), Stop::end_time);
        let opens = place.hours.as_ref().expect("hours").spans(constraints.travel_date)[0].0;
        let fare = place.fare.filter(|_| leg.is_some_and(|leg| leg.has_fare()));
        plan.stops.push(Stop {
            name: place.name.clone(),
            place: None,
            day: None,
            who: Vec::new(),
            description: String::new(),
            start_time: (free_at + travel).max(opens),
            stay_duration: place.usual_stay(),
            cost: place.price.expect("a price"),
            transport_mode: leg.map_or("", |leg| leg.mode.name()).into(),
            transport_cost: fare.unwrap_or(Money::zero(Currency::USD)),
            travel_time_from_previous: travel,
        });
        order.push(next);
        if plan.violations(constraints).is_empty() {
            found.push(plan.clone());
            all_plans(constraints, order, plan, found);
        }
        order.pop();
        plan.stops.pop();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_optimum_equals_that_of_brute_force(
        places in prop::collection::vec(place(), 1..7),
        profiles in prop::collection::vec(profile(), 1..4),
        budget in 10..60_u32,
    ) {
        let constraints = day_at(&places, budget);
        let index = Arc::new(CatalogueIndex::new(constraints.clone()));
        let people: Vec<_> = profiles.into_iter().map(|profile| TourUtility::new(profile, index.clone())).collect();
        let mut plans = Vec::new();
        all_plans(&constraints, &mut Vec::new(), &mut Itinerary::default(), &mut plans);
        let if_feasible = |plan: &Itinerary| -> Option<Vec<(f64, f64)>> {
            let with_gain = |person: &TourUtility| {
                let utility = person.appraise(plan).utility();
                let gain = utility - person.profile.reservation;
                (gain >= 0.0 && person.veto_in(plan).is_none()).then_some((utility, gain))
            };
            people.iter().map(with_gain).collect()
        };
        let feasible: Vec<Vec<(f64, f64)>> = plans.iter().filter_map(if_feasible).collect();
        let highest = |value: fn(&Vec<(f64, f64)>) -> f64| feasible.iter().map(value).reduce(f64::max);
        let best = best_tours(&people.iter().collect::<Vec<_>>());
        prop_assert_eq!(best.feasible.unwrap_or_default(), feasible.len() as u64);
        for (found, expected) in [
            (best.max_welfare, highest(|all| all.iter().map(|(utility, _)| utility).sum())),
            (best.nash, highest(|all| all.iter().map(|(_, gain)| gain).product())),
            (best.egalitarian, highest(|all| all.iter().map(|(utility, _)| *utility).fold(1.0, f64::min))),
        ] {
            prop_assert_eq!(found.is_some(), expected.is_some());
            if let Some((found, expected)) = found.zip(expected) {
                prop_assert!((found.value - expected).abs() < 1e-9, "{} is not {expected}", found.value);
                prop_assert_eq!(found.plan.violations(&constraints), []);
            }
        }
    }
}
