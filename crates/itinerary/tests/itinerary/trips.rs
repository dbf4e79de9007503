//! The checks of a trip, each with a plan that breaks only that one.

use tourmeet_core::{Currency, Money, Proposal, Time, parse_date};
use tourmeet_itinerary::{
    Arrivals, Base, Booking, Catalogue, Constraints, Difference, Itinerary, Limits, Meal, Moment,
    PlanDraft, StopDraft, Traveller,
};

/// Everything is a few minutes' walk apart, except the Lighthouse.
const PLACES: &str = "name,tags,lat,lon,hours,price,child_price,stay,fare
Inn,lodging,50.000,10.000,,50,20,,2
Palace Hotel,lodging,50.001,10.000,,200,,,2
Museum,museum|wheelchair,50.002,10.000,Tu-Su 09:00-18:00,10,4,60,2
Tower,monument,50.000,10.002,09:00-18:00,5,,60,2
Park,park|wheelchair,50.002,10.002,,0,,60,2
Zoo,zoo,50.001,10.003,,12,free,60,2
Lighthouse,monument,50.090,10.000,,0,,60,2
Bistro,meal|vegetarian|wheelchair,50.001,10.001,,20,,60,2
Grill,meal,50.003,10.001,,25,,60,2
Trattoria,meal|vegetarian|wheelchair,50.003,10.003,,30,15,60,2";

/// Each stop is `day | name | start | who`, and the catalogue fills in the rest.
const VALID: [&str; 6] = [
    "1|Museum|10:00",
    "1|Bistro|12:30",
    "1|Trattoria|19:00",
    "2|Park|10:00",
    "2|Bistro|12:30",
    "2|Trattoria|19:30",
];

fn dollars(amount: u32) -> Money {
    Money::new(amount.into(), Currency::USD)
}

/// A Saturday and a Sunday for Ana and Ben, who has these limits.
fn trip(limits: Limits) -> Constraints {
    let meal = |name: &str, from, to| Meal {
        name: name.into(),
        earliest: Time::at(from, 0),
        latest: Time::at(to, 0),
    };
    let mut trip = Constraints::default();
    trip.places = Some(Catalogue::from_csv(PLACES, Currency::USD).expect("a catalogue").into());
    trip.travel_date = parse_date("2027-04-17").ok();
    trip.days = Some(2);
    trip.time_window_start = Some(Time::at(9, 0));
    trip.time_window_end = Some(Time::at(22, 0));
    trip.budget = Some(dollars(200));
    trip.base = Some(Base::At("Inn".into()));
    trip.meals = vec![meal("lunch", 12, 14), meal("dinner", 19, 21)];
    trip.bookings = vec![Booking { place: "Trattoria".into(), day: 2, at: Time::at(19, 30) }];
    trip.subgroups = true;
    trip.travellers = vec![
        Traveller { name: "Ana".into(), limits: Limits::NONE },
        Traveller { name: "Ben".into(), limits },
    ];
    trip
}

fn draft(stops: &[&str]) -> PlanDraft {
    let stop = |stop: &&str| {
        let mut cells = stop.split('|').map(String::from);
        let mut draft = StopDraft::default();
        [draft.day, draft.name, draft.start_time] =
            [(); 3].map(|()| cells.next().unwrap_or_default());
        draft.who.extend(cells.next());
        draft.cost = cells.next().unwrap_or_default();
        draft
    };
    PlanDraft { stops: stops.iter().map(stop).collect(), fills_in: true, ..PlanDraft::default() }
}

fn plan(stops: &[&str], trip: &Constraints) -> Itinerary {
    draft(stops).read(trip, Arrivals::Stated).expect("readable stops")
}

/// The valid plan, with these stops in place of the one at `index`.
fn with<'a>(index: usize, stops: &[&'a str]) -> Vec<&'a str> {
    [&VALID[..index], stops, &VALID[index + 1..]].concat()
}

fn faults(plan: &Itinerary, trip: &Constraints) -> String {
    let lines =
        plan.violations(trip).into_iter().map(|one| format!("{}: {}", one.code, one.message));
    lines.collect::<Vec<_>>().join("\n")
}

fn check(stops: &[&str], trip: &Constraints) -> String {
    faults(&plan(stops, trip), trip)
}

fn moment(day: u32, hour: u32) -> Option<Moment> {
    Some(Moment { day, time: Time::at(hour, 0) })
}

#[test]
fn days_have_their_own_hours_and_no_sight_comes_twice() {
    let mut trip = trip(Limits::NONE);
    assert_eq!(check(&VALID, &trip), "");
    insta::assert_snapshot!(check(&with(3, &["2|Museum|10:00"]), &trip), @"repeated_stop: Stop 4 (Museum) repeats stop 1. Choose another place, or drop it.");
    insta::assert_snapshot!(check(&with(2, &["1|Bistro|19:00"]), &trip), @"repeated_stop: Stop 3 (Bistro) repeats stop 2. Choose another place, or drop it.");
    insta::assert_snapshot!(check(&with(3, &["3|Park|10:00"]), &trip), @"ends_late: Stop 4 (Park) is on day 3, but the tour has 2 days. Move it, or drop it.");
    trip.travel_date = parse_date("2027-04-18").ok();
    let museum_on_monday =
        ["1|Park|10:00", VALID[1], VALID[2], "2|Museum|10:00", VALID[4], VALID[5]];
    insta::assert_snapshot!(check(&museum_on_monday, &trip), @"closed: Stop 4 (Museum) is not open from 10:00 to 11:00 on day 2: it is closed on Mondays. Move it, or drop it.");
    (trip.meals, trip.bookings) = Default::default();
    insta::assert_snapshot!(check(&VALID[..3], &trip), @"empty_day: Day 2 has no stops. Add at least one.");
}

#[test]
fn with_no_date_the_days_must_still_follow_each_other() {
    let mut trip = Constraints::default();
    let places = "name,hours\nArchive,Mo 09-18\nBazaar,Tu 09-18\nCloister,We 09-18";
    trip.places = Some(Catalogue::from_csv(places, Currency::USD).unwrap().into());
    trip.days = Some(2);
    assert_eq!(check(&["1|Archive|10:00", "2|Bazaar|10:00"], &trip), "");
    insta::assert_snapshot!(check(&["1|Archive|10:00", "2|Cloister|10:00"], &trip), @"closed: Stop 2 (Cloister) is open from 10:00 to 11:00 only on Wednesdays, and the stops before it only on Tuesdays. Drop one of them.");
}

#[test]
fn both_journeys_to_the_base_count_and_so_do_its_nights() {
    let mut trip = trip(Limits::NONE);
    insta::assert_snapshot!(check(&with(0, &["1|Lighthouse|09:10"]), &trip), @"away_from_base: Stop 1 (Lighthouse) starts at 09:10, but the day starts at 09:00 at Inn, and the journey takes 45 min. Start it at 09:45 or later.");
    trip.meals.pop();
    insta::assert_snapshot!(check(&with(2, &["1|Lighthouse|20:45"]), &trip), @"away_from_base: Stop 3 (Lighthouse) ends at 21:45, and the journey back to Inn takes 45 min, but the day ends there at 22:00. Save 30 min: drop a stop or shorten stays.");
    // The stops cost 80, the night 50, and the fares there and back 4.
    assert_eq!(plan(&with(2, &["1|Lighthouse|18:00"]), &trip).total_cost(&trip), dollars(134));

    trip.base = Some(Base::Any);
    insta::assert_snapshot!(check(&VALID, &trip), @"away_from_base: The plan has no base. Set `base` to a place tagged lodging.");
    let at = |base: &str| {
        PlanDraft { base: base.into(), ..draft(&VALID) }.read(&trip, Arrivals::Stated).unwrap()
    };
    assert_eq!(faults(&at("inn"), &trip), "");
    insta::assert_snapshot!(faults(&at("Museum"), &trip), @"away_from_base: The plan has Museum as its base, which is not a listed lodging. Set `base` to a place tagged lodging.");
    insta::assert_snapshot!(faults(&at("Palace Hotel"), &trip), @"over_budget: Stops, fares and lodging cost 310 USD, over the budget of 200 USD. Save 110 USD: drop a stop or choose a cheaper one.");
    let with_a_rest = plan(&with(1, &[VALID[1], "1|Inn|15:00"]), &trip);
    assert_eq!(
        (faults(&with_a_rest, &trip), with_a_rest.total_cost(&trip)),
        (String::new(), dollars(160))
    );
}

#[test]
fn meals_and_bookings_are_kept_to_the_minute() {
    let trip = trip(Limits::NONE);
    assert_eq!(check(&with(1, &["1|Bistro|14:00"]), &trip), "");
    insta::assert_snapshot!(check(&with(1, &["1|Bistro|14:01"]), &trip), @"missed_meal: There is no lunch on day 1. Add a stop at a place tagged meal that begins between 12:00 and 14:00.");
    insta::assert_snapshot!(check(&with(1, &["1|Bistro|12:30|Ana"]), &trip), @"missed_meal: There is no lunch for Ben on day 1. Add a stop at a place tagged meal that begins between 12:00 and 14:00.");
    insta::assert_snapshot!(check(&with(5, &["2|Trattoria|19:31"]), &trip), @"missed_booking: Trattoria is booked for 19:30 on day 2. Have a stop there that begins at exactly that time.");
}

#[test]
fn each_subgroup_has_its_own_day_and_all_meet_for_dinner() {
    let mut trip = trip(Limits::NONE);
    let apart = with(0, &["1|Museum|10:00|Ana", "1|Zoo|10:00|ben"]);
    assert_eq!(check(&apart, &trip), "");
    assert_eq!(
        check(&with(3, &["2|Park|10:00|Ana", "2|Zoo|10:00|Ben", "2|Park|11:10|Ben"]), &trip),
        ""
    );
    insta::assert_snapshot!(check(&with(0, &["1|Museum|10:00", "1|Zoo|10:30|Ben"]), &trip), @"overlap: Stop 2 (Zoo) starts at 10:30, but the stop before ends at 11:00 and the journey takes 5 min. Start it at 11:05 or later.");
    insta::assert_snapshot!(check(&with(2, &["1|Trattoria|19:00|Ana", "1|Grill|19:00|Ben"]), &trip), @r"
    left_out: Stop 3 (Trattoria) leaves out Ben, but the group eats dinner together. Take everyone who is there.
    left_out: Stop 4 (Grill) leaves out Ana, but the group eats dinner together. Take everyone who is there.
    ");
    let mut from_afar = plan(&with(0, &["1|Lighthouse|11:00|Ben", "1|Museum|11:20|Ana"]), &trip);
    insta::assert_snapshot!(faults(&from_afar, &trip), @"too_far: Stop 3 (Bistro) is 9.9 km from stop 1, too far for 5 min. Allow at least 84 min, or travel by something faster.");
    from_afar.stops[2].start_time = Time::at(13, 0);
    assert_eq!(faults(&from_afar, &trip), "", "Ben now has time for the estimated journey");
    (trip.meals, trip.bookings) = Default::default();
    insta::assert_snapshot!(check(&["1|Museum|10:00", "2|Park|10:00|Ana"], &trip), @"left_out: Ben is at no stop on day 2. Take them to at least one.");
    trip.subgroups = false;
    insta::assert_snapshot!(check(&["1|Museum|10:00|Ana", "2|Park|10:00"], &trip), @"left_out: Stop 1 (Museum) leaves out Ben, but the group stays together. Take everyone who is there.");
}

#[test]
fn someone_who_comes_late_or_leaves_early_is_at_no_stop_meanwhile() {
    let mut trip = trip(Limits { arrives: moment(1, 15), leaves: moment(2, 16), ..Limits::NONE });
    trip.subgroups = false;
    let valid = plan(&VALID, &trip);
    assert_eq!(faults(&valid, &trip), "");
    let who: Vec<String> = valid.stops.iter().map(|stop| stop.who.concat()).collect();
    assert_eq!(who, ["Ana", "Ana", "", "", "", "Ana"]);
    assert_eq!(valid.bill(trip.traveller("Ben"), &trip).total(), dollars(100));
    insta::assert_snapshot!(check(&with(0, &["1|Museum|10:00|Ana and Ben"]), &trip), @"absent: Stop 1 (Museum) is for Ben, who arrives at 15:00 on day 1. Take them out of its `who`, or move it.");
    insta::assert_snapshot!(check(&with(5, &["2|Trattoria|19:30|Ana, Ben"]), &trip), @"absent: Stop 6 (Trattoria) is for Ben, who leaves at 16:00 on day 2. Take them out of its `who`, or move it.");
}

#[test]
fn each_persons_own_limits_hold() {
    let child = Limits { price_class: Some("child".into()), ..Limits::NONE };
    let with_child = trip(Limits { budget: Some(dollars(94)), ..child.clone() });
    assert_eq!(check(&VALID, &with_child), "");
    insta::assert_snapshot!(check(&VALID, &trip(Limits { budget: Some(dollars(93)), ..child })), @"over_personal_budget: Ben pays 94 USD, over their budget of 93 USD. Save 1 USD: drop a stop or choose a cheaper one.");
    assert_eq!(check(&with(0, &["1|Museum|10:00|Ben|4"]), &with_child), "");
    insta::assert_snapshot!(check(&with(0, &["1|Museum|10:00|Ben|3"]), &with_child), @"wrong_price: Stop 1 (Museum) costs 4 USD, not 3 USD. Use the listed price.");
    insta::assert_snapshot!(check(&with(0, &["1|Museum|10:00||4"]), &with_child), @"wrong_price: Stop 1 (Museum) costs 10 USD, not 4 USD. Use the listed price.");

    let needing = |need: &str| trip(Limits { needs: vec![need.into()], ..Limits::NONE });
    let tower_and_grill =
        ["1|Tower|10:00", "1|Grill|12:30", VALID[2], VALID[3], VALID[4], VALID[5]];
    insta::assert_snapshot!(check(&tower_and_grill, &needing("vegetarian")), @"unmet_need: Stop 2 (Grill) is not at a place tagged vegetarian, which Ben needs. Choose one that is.");
    insta::assert_snapshot!(check(&tower_and_grill, &needing("wheelchair")), @r"
    unmet_need: Stop 1 (Tower) is not at a place tagged wheelchair, which Ben needs. Choose one that is.
    unmet_need: Stop 2 (Grill) is not at a place tagged wheelchair, which Ben needs. Choose one that is.
    ");
    assert_eq!(check(&with(0, &["1|Tower|10:00|Ana"]), &needing("wheelchair")), "");

    let easily_tired = trip(Limits { most_stops: Some(3), ..Limits::NONE });
    assert_eq!(check(&with(1, &[VALID[1], "1|Zoo|15:00|Ana"]), &easily_tired), "");
    insta::assert_snapshot!(check(&with(1, &[VALID[1], "1|Zoo|15:00"]), &easily_tired), @"too_many_stops: Ben has 4 stops on day 1, and can make at most 3. Drop 1.");
}

#[test]
fn computed_arrivals_start_from_the_base_and_wait_for_meals_bookings_and_everyone() {
    let trip = trip(Limits::NONE);
    let stops = [
        "1|Museum||Ana",
        "|Lighthouse||Ben",
        "|Park",
        "|Bistro",
        "|Grill",
        "2|Bistro",
        "|Trattoria",
    ];
    let plan = draft(&stops).read(&trip, Arrivals::Computed).unwrap();
    let arrivals = plan.stops.iter().map(|stop| format!("{} {}", stop.trip_day(), stop.start_time));
    insta::assert_snapshot!(arrivals.collect::<Vec<_>>().join(", "), @"1 09:05, 1 09:45, 1 11:30, 1 12:35, 1 19:00, 2 12:00, 2 19:30");
    assert_eq!(faults(&plan, &trip), "");
}

#[test]
fn an_amendment_replaces_its_days_and_the_difference_says_what_changed() {
    let trip = trip(Limits::NONE);
    let old = plan(&VALID, &trip);
    let amending = |stops| {
        PlanDraft { amends: Some((old.clone(), vec![1])), ..draft(stops) }
            .read(&trip, Arrivals::Stated)
    };
    let new = amending(&["|Museum|10:00|Ana", "|Zoo|10:00|Ben", VALID[1], VALID[2]]).unwrap();
    assert_eq!((&new.stops[4..], faults(&new, &trip)), (&old.stops[3..], String::new()));
    assert!(!new.same_as(&old, &trip));
    insta::assert_snapshot!(Difference::between(&old, &new, &trip), @"adds Zoo; costs 2 USD more; has 5 min more travel; takes Ana to Museum");
    insta::assert_snapshot!(amending(&["2|Zoo|10:00"]).unwrap_err()[0].message, @"is 2, which is not in `replace_days`; add it there, or drop the stop");
    let swapped =
        plan(&["1|Park|10:00", VALID[1], VALID[2], "2|Museum|10:00", VALID[4], VALID[5]], &trip);
    insta::assert_snapshot!(Difference::between(&old, &swapped, &trip), @"moves Park to day 1 and Museum to day 2");
}

#[test]
fn a_day_of_arriving_late_needs_no_stop_and_a_day_may_be_a_date() {
    let arriving_at = |hour| {
        let mut trip = trip(Limits { arrives: moment(1, hour), ..Limits::NONE });
        trip.travellers[0].limits.arrives = moment(1, hour);
        trip.meals.clear();
        assert_eq!(trip.clashes(), Vec::<String>::new());
        check(&["2027-04-18|Trattoria|19:30"], &trip)
    };
    assert_eq!([arriving_at(20), arriving_at(23)], ["", ""]);
    assert_eq!(arriving_at(19), "empty_day: Day 1 has no stops. Add at least one.");
}

#[test]
fn a_plan_may_name_only_a_base_that_the_trip_allows_and_that_meets_the_needs() {
    let mut trip = trip(Limits { needs: vec!["wheelchair".into()], ..Limits::NONE });
    let places = format!("{PLACES}\nLevel Inn,lodging|wheelchair,50.000,10.001,,60,,,2");
    trip.places = Some(Catalogue::from_csv(&places, Currency::USD).unwrap().into());
    let from = |base: &str, trip: &Constraints| {
        let draft = PlanDraft { base: base.into(), ..draft(&VALID) };
        faults(&draft.read(trip, Arrivals::Stated).unwrap(), trip)
    };
    assert_eq!(from("Inn", &trip), "");
    trip.base = Some(Base::Any);
    assert_eq!(from("Level Inn", &trip), "");
    insta::assert_snapshot!(from("Inn", &trip), @"unmet_need: The base, Inn, is not tagged wheelchair, which Ben needs. Choose a lodging that is.");
    trip.base = None;
    insta::assert_snapshot!(from("Inn", &trip), @"away_from_base: The plan has Inn as its base, but this tour has none. Leave `base` out.");
}
