//! Trips that are drawn with every key. Each plan that rule-based seats propose is held to a plain
//! checker, which knows the trip only as the numbers that were drawn.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tourmeet_core::{Dice, Seed};
use tourmeet_runner::{Body, Itinerary, Stop};

use crate::support::{Fixture, set};

const TRIPS: u64 = 80;
const START: u32 = 9 * 60;
const END: u32 = 22 * 60;
/// The times at which lunch and dinner may begin.
const MEALS: [(u32, u32); 2] = [(12 * 60, 14 * 60), (19 * 60, 20 * 60)];
const KINDS: [&str; 5] = ["museum", "church", "market", "castle", "gallery"];
/// The trip begins on a Friday.
const WEEKDAYS: [&str; 4] = ["Fr", "Sa", "Su", "Mo"];
const FARE: u32 = 2;

struct Place {
    name: String,
    tags: Vec<&'static str>,
    /// Its distances north and east of a corner of the city, which lies on the equator.
    km: [f64; 2],
    hours: (u32, u32),
    /// The day of the trip on which it is shut.
    shut_on: u32,
    price: u32,
    child_price: Option<u32>,
}

#[derive(Default)]
struct Person {
    name: &'static str,
    budget: Option<u32>,
    /// A day and a time.
    arrives: Option<(u32, u32)>,
    leaves: Option<(u32, u32)>,
    is_child: bool,
    need: Option<&'static str>,
    most_stops: Option<usize>,
}

struct Trip {
    places: Vec<Place>,
    people: Vec<Person>,
    days: u32,
    budget: u32,
    base: Option<&'static str>,
    has_meals: bool,
    /// A place, a day and a time.
    bookings: Vec<(String, u32, u32)>,
    subgroups: bool,
}

fn clock(minutes: u32) -> String {
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

fn between(least: u32, most: u32, dice: &mut Dice) -> u32 {
    least + dice.below((most - least + 1) as usize) as u32
}

fn sometimes<T>(chance: f64, dice: &mut Dice, draw: impl FnOnce(&mut Dice) -> T) -> Option<T> {
    (dice.fraction() < chance).then(|| draw(dice))
}

fn place(name: String, kind: &'static str, dice: &mut Dice) -> Place {
    let mut tags = vec![kind];
    tags.extend(["wheelchair", "vegetarian"].into_iter().filter(|_| dice.fraction() < 0.75));
    let is_sight = KINDS.contains(&kind);
    let price = if kind == "lodging" { between(20, 60, dice) } else { between(0, 25, dice) };
    Place {
        name,
        tags,
        km: [(); 2].map(|()| f64::from(between(0, 50, dice)) / 10.0),
        hours: if is_sight {
            (60 * between(8, 11, dice), 60 * between(16, 22, dice))
        } else {
            (11 * 60, 23 * 60)
        },
        shut_on: between(1, 8, dice),
        price,
        child_price: sometimes(0.5, dice, |_| price / 2),
    }
}

impl Trip {
    fn draw(dice: &mut Dice) -> Self {
        let days = between(1, 4, dice);
        let mut places: Vec<Place> =
            (0..24).map(|at| place(format!("Sight {at}"), KINDS[at % 5], dice)).collect();
        places.extend((0..8).map(|at| place(format!("Diner {at}"), "meal", dice)));
        places.extend((0..3).map(|at| place(format!("Inn {at}"), "lodging", dice)));
        let mut person = |name| Person {
            name,
            budget: sometimes(0.3, dice, |dice| days * between(50, 110, dice)),
            arrives: sometimes(0.3, dice, |dice| {
                (between(1, days.div_ceil(2), dice), 30 * between(20, 30, dice))
            }),
            leaves: sometimes(0.3, dice, |dice| (days, 30 * between(32, 42, dice))),
            is_child: dice.fraction() < 0.25,
            need: sometimes(0.3, dice, |dice| ["vegetarian", "wheelchair"][dice.below(2)]),
            most_stops: sometimes(0.3, dice, |dice| between(3, 6, dice) as usize),
        };
        let people = vec![Person { name: "Ana", ..Person::default() }, person("Ben"), person("Cy")];
        let dinner = sometimes(0.6, dice, |dice| {
            (format!("Diner {}", dice.below(8)), between(1, days, dice), 19 * 60 + 30)
        });
        let sight = sometimes(0.4, dice, |dice| {
            (format!("Sight {}", dice.below(24)), between(1, days, dice), 15 * 60)
        });
        Self {
            places,
            people,
            days,
            budget: days * between(90, 160, dice),
            base: [None, Some("any"), Some("Inn 1")][dice.below(3)],
            has_meals: dice.fraction() < 0.75,
            bookings: dinner.into_iter().chain(sight).collect(),
            subgroups: dice.fraction() < 0.6,
        }
    }

    fn scenario(&self, dice: &mut Dice) -> Value {
        let row = |place: &Place| {
            let [north, east] = place.km.map(|km| km / 111.19);
            let shut = WEEKDAYS.get(place.shut_on as usize - 1).map(|day| format!("; {day} off"));
            let hours = format!(
                "Mo-Su {}-{}{}",
                clock(place.hours.0),
                clock(place.hours.1),
                shut.unwrap_or_default()
            );
            let child_price = place.child_price.map(|price| price.to_string()).unwrap_or_default();
            let Place { name, tags, price, .. } = place;
            format!(
                "{name},{},{north:.6},{east:.6},{hours},{price},{child_price},{FARE}\n",
                tags.join("|")
            )
        };
        let moment = |(day, time)| format!("day {day} {}", clock(time));
        let person = |person: &Person| {
            let likes: Value =
                KINDS.into_iter().map(|kind| (kind, 2.0 * dice.fraction() - 1.0)).collect();
            json!({"name": person.name, "profile": {"likes": likes, "togetherness": 0.1}, "limits": {
                "budget": person.budget, "arrives": person.arrives.map(moment), "leaves": person.leaves.map(moment),
                "price_class": person.is_child.then_some("child"), "needs": person.need, "most_stops": person.most_stops,
            }})
        };
        let [lunch, dinner] = MEALS.map(|(from, to)| format!("{}-{}", clock(from), clock(to)));
        let bookings = self
            .bookings
            .iter()
            .map(|(place, day, at)| json!({"place": place, "day": day, "at": clock(*at)}));
        json!({
            "places": format!("name,tags,lat,lon,hours,price,child_price,fare\n{}", self.places.iter().map(row).collect::<String>()),
            "constraints": {
                "travel_date": "2027-04-16", "days": self.days, "start": clock(START), "end": clock(END),
                "budget": self.budget, "base": self.base, "subgroups": self.subgroups,
                "meals": self.has_meals.then(|| json!({"lunch": lunch, "dinner": dinner})),
                "bookings": bookings.collect::<Value>(),
            },
            "participants": self.people.iter().map(person).collect::<Value>(),
        })
    }

    fn place(&self, name: &str) -> &Place {
        self.places.iter().find(|place| place.name == name).expect("a drawn place")
    }

    fn is_meal(&self, stop: &Stop, (from, to): (u32, u32)) -> bool {
        self.place(&stop.name).tags[0] == "meal" && (from..=to).contains(&stop.start_time.0)
    }

    /// Panics unless the plan keeps every rule.
    fn check(&self, plan: &Itinerary) {
        let base = plan.base.as_deref().map(|name| self.place(name));
        match self.base {
            Some("any") => assert_eq!(base.expect("a base").tags[0], "lodging"),
            fixed => assert_eq!(plan.base.as_deref(), fixed),
        }
        let days: BTreeSet<u32> = plan.stops.iter().map(Stop::trip_day).collect();
        assert!(days.into_iter().eq(1..=self.days));
        for (place, day, at) in &self.bookings {
            assert!(
                plan.stops
                    .iter()
                    .any(|stop| (&stop.name, stop.trip_day(), stop.start_time.0)
                        == (place, *day, *at))
            );
        }
        for stop in &plan.stops {
            let place = self.place(&stop.name);
            assert!(place.hours.0 <= stop.start_time.0 && stop.end_time().0 <= place.hours.1);
            assert_ne!(place.shut_on, stop.trip_day());
            let is_dinner =
                self.is_meal(stop, if self.has_meals { MEALS[1] } else { (18 * 60, 21 * 60) });
            for person in &self.people {
                let is_present =
                    person.is_present(stop.trip_day(), stop.start_time.0, stop.end_time().0);
                assert!(is_present || !person.attends(stop), "{} is absent", person.name);
                let may_stay_away = !is_present || (self.subgroups && !is_dinner);
                assert!(may_stay_away || person.attends(stop), "{} is left out", person.name);
            }
        }
        self.people.iter().for_each(|person| self.check_person(person, plan, base));
    }

    fn check_person(&self, person: &Person, plan: &Itinerary, base: Option<&Place>) {
        let price =
            |place: &Place| place.child_price.filter(|_| person.is_child).unwrap_or(place.price);
        let mut paid = 0;
        let mut seen = BTreeSet::new();
        for day in 1..=self.days {
            let stops: Vec<&Stop> = plan
                .stops
                .iter()
                .filter(|stop| stop.trip_day() == day && person.attends(stop))
                .collect();
            assert!(stops.len() <= person.most_stops.unwrap_or(99));
            for meal in MEALS
                .into_iter()
                .filter(|(from, to)| self.has_meals && person.is_present(day, *from, *to))
            {
                assert!(
                    stops.iter().any(|stop| self.is_meal(stop, meal)),
                    "{} misses a meal",
                    person.name
                );
            }
            let mut last =
                base.filter(|_| person.is_present(day, START, START)).map(|base| (base, START));
            for stop in &stops {
                let place = self.place(&stop.name);
                let is_for_eating = place.tags[0] == "meal";
                assert!(
                    seen.insert((&stop.name, is_for_eating.then_some(day))),
                    "{} comes twice",
                    stop.name
                );
                let need = person.need.filter(|need| is_for_eating || *need != "vegetarian");
                assert!(need.is_none_or(|need| place.tags.contains(&need)));
                assert!(START <= stop.start_time.0 && stop.end_time().0 <= END);
                if let Some((from, left)) = last.replace((place, stop.end_time().0)) {
                    let journey = stop.travel_time_from_previous.0;
                    assert!(
                        left + journey <= stop.start_time.0
                            && journey >= least_journey(from, place)
                    );
                }
                paid += price(place) + stop.transport_cost.approximate() as u32;
            }
            let Some(base) = base else { continue };
            if let Some((from, left)) =
                last.filter(|_| !stops.is_empty() && person.is_present(day, END, END))
            {
                assert!(left + least_journey(from, base) <= END);
                paid += if km_between(from, base) > 1.25 { FARE } else { 0 };
            }
            let stays = day < self.days && person.arrives.is_none_or(|(first, _)| first <= day);
            paid += if stays { price(base) } else { 0 };
        }
        assert!(
            paid <= self.budget.min(person.budget.unwrap_or(u32::MAX)),
            "{} pays {paid}",
            person.name
        );
    }
}

impl Person {
    fn is_present(&self, day: u32, from: u32, to: u32) -> bool {
        self.arrives.is_none_or(|arrives| arrives <= (day, from))
            && self.leaves.is_none_or(|leaves| (day, to) <= leaves)
    }

    fn attends(&self, stop: &Stop) -> bool {
        stop.who.is_empty() || stop.who.iter().any(|name| name == self.name)
    }
}

fn km_between(from: &Place, to: &Place) -> f64 {
    (from.km[0] - to.km[0]).hypot(from.km[1] - to.km[1])
}

/// The minutes for a journey on foot at 5 km/h, or by a ride at 25 km/h after a wait.
fn least_journey(from: &Place, to: &Place) -> u32 {
    let km = km_between(from, to);
    (12.0 * km).min(10.0 + 2.4 * km) as u32
}

#[tokio::test]
async fn every_plan_for_a_drawn_trip_passes_a_plain_checker() {
    let fixture = Fixture::new();
    let mut adopted = 0;
    let mut with_subgroups = 0;
    for seed in 0..TRIPS {
        let dice = &mut Seed(seed).dice();
        let trip = Trip::draw(dice);
        let study = match fixture.load("trip.json", &trip.scenario(dice).to_string(), &set("")) {
            Ok(study) => study,
            Err(problems) => {
                let why = problems.to_string();
                assert!(
                    why.contains("cannot all hold") || why.contains("finds no plan"),
                    "seed {seed}: {why}"
                );
                continue;
            }
        };
        let record = fixture.run(&study.plan(None, None), 1).await.remove(0);
        let refusal = record.events.iter().find(|event| matches!(event.body, Body::Refused { .. }));
        assert_eq!(refusal, None, "seed {seed}");
        for plan in record.proposals().filter_map(|tabled| tabled.proposal.as_tour()) {
            let checked = std::panic::catch_unwind(|| trip.check(plan));
            assert!(checked.is_ok(), "seed {seed}: {plan:#?}");
        }
        let plan = record.final_plan().and_then(|tabled| tabled.proposal.as_tour());
        let stops = &plan.unwrap_or_else(|| panic!("seed {seed} adopts no plan")).stops;
        adopted += 1;
        with_subgroups +=
            u64::from(stops.iter().any(|stop| record.scenario.constraints.is_split_at(stop)));
    }
    assert!(adopted > TRIPS / 2 && with_subgroups > TRIPS / 10, "{adopted} and {with_subgroups}");
}
