//! The keys of a trip, and the limits that cannot all hold.

use tourmeet_scenario::{Example, Order};

use crate::{Folder, offline, read, read_with, setup_ids};

/// The faults of the bundled trip after some `--set` assignments, without their places.
fn faults(set: &[&str]) -> String {
    let problems =
        read_with("trip.toml", Example::Trip.text(), set).err().map(|problems| problems.0);
    let lines =
        problems.into_iter().flatten().map(|fault| format!("{}: {}", fault.key, fault.message));
    lines.collect::<Vec<_>>().join("\n")
}

fn each(cases: &[&[&str]]) -> String {
    cases.iter().map(|set| format!("{}\n{}\n\n", set.join(" "), faults(set))).collect()
}

#[test]
fn limits_that_cannot_all_hold_are_named() {
    insta::assert_snapshot!(each(&[
        &["participants.Dan.limits.budget=150 EUR"],
        &["constraints.budget=160 EUR"],
        &["participants.Theo.limits.most_stops=1"],
        &["participants.Ilse.limits.needs=wheelchair"],
        &["participants.Ilse.limits.needs=halal"],
        &["constraints.travel_date=2027-04-17"],
        &["constraints.end=18:00"],
        &["constraints.meals.breakfast=06:00-07:00"],
        &["constraints.meals.dinner=21:55-21:58"],
        &["constraints.end=19:40"],
        &["participants.Dan.limits.budget=187 EUR"],
    ]));
}

#[test]
fn a_key_that_cannot_be_read_says_how_to_write_it() {
    insta::assert_snapshot!(each(&[
        &["constraints.days=31"],
        &["constraints.days=1"],
        &["constraints.base=Hotel Griffo"],
        &["constraints.meals.lunch=around noon"],
        &["constraints.meals.tea=14:00-16:00"],
        &["participants.Dan.limits.arrives=day 4 12:00"],
        &["participants.Dan.limits.arrives=12"],
        &["participants.Dan.limits.leaves=day 1 10:00"],
        &["participants.Dan.limits.budget=300 GBP"],
        &["participants.Dan.limits.needs=wheelchiar"],
        &["participants.Dan.limits.most_stop=3"],
        &["participants.Dan.budget=300 EUR"],
        &["constraints.meals=lunch"],
    ]));
}

#[test]
fn a_trip_as_people_type_it_is_the_same_scenario() {
    let ids = |set| setup_ids(&read_with("trip.toml", Example::Trip.text(), set).unwrap());
    let clean = ids(&[]);
    for typed in [
        &["participants.Dan.limits.arrives=Day 1, 1 pm"][..],
        &["participants.Dan.limits.arrives=13:00"],
        &["participants.Dan.limits.arrives=2027-04-16T13:00:00"],
        &["participants.Dan.limits.arrives=16 April 2027 at 13.00"],
        &[
            "participants.Nadia.limits.needs=Vegetarian",
            "participants.Theo.limits.price_class=Child",
        ],
        &["constraints.meals.dinner=7–8:30 pm", "constraints.meals.lunch=12:00 to 14:30"],
        &["constraints.base=grifo hotel"],
    ] {
        assert_eq!(ids(typed), clean, "{typed:?}");
    }
}

#[test]
fn a_day_out_keeps_its_id_whatever_it_says_of_trips_that_changes_nothing() {
    let ids = |columns: &str, cells: &str, set: &[&str]| {
        let day = "places = 'places.csv'\nparticipants = [{ name = 'Ana', profile = {} }, { name = 'Ben', profile = {} }]";
        let folder = Folder::new()
            .file("day.toml", day)
            .file("places.csv", format!("name,price{columns}\nZoo,9{cells}"));
        setup_ids(&folder.load("day.toml", &offline(set)).unwrap())
    };
    let plain = ids("", "", &[]);
    assert_eq!(
        ids(",child_price", ",4", &["constraints.days=1", "constraints.subgroups=false"]),
        plain
    );
    let with_child =
        |price| ids(",child_price", price, &["participants.Ben.limits.price_class=child"]);
    assert_ne!(with_child(",4"), with_child(",5"));
}

#[test]
fn drawn_trips_have_their_days_and_load() {
    let mut order = Order::default();
    order.days = 4;
    order.people = 4;
    let drawn = serde_json::json!({"meetings": order.draw(3, 3).unwrap()});
    for scenario in read("trips.json", &drawn.to_string()).unwrap().scenarios {
        let trip = &scenario.constraints;
        assert_eq!((trip.day_count(), trip.meals.len(), trip.bookings.len()), (4, 2, 1));
        assert!(trip.base.is_some() && trip.travellers.len() == 4);
    }
}
