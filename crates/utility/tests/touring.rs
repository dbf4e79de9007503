//! Rule-based planning and vetoes on a catalogue.

use std::sync::Arc;

use tourmeet_core::{Currency, Proposal};
use tourmeet_itinerary::{Arrivals, Catalogue, Constraints, Itinerary, StopDraft};
use tourmeet_utility::{CatalogueIndex, Profile, TourUtility, lay_out};

fn tour_utility(profile: Profile, csv: &str) -> (TourUtility, Arc<Constraints>) {
    let mut constraints = Constraints::default();
    constraints.places = Some(Arc::new(Catalogue::from_csv(csv, Currency::USD).expect("valid")));
    let constraints = Arc::new(constraints);
    (TourUtility::new(profile, Arc::new(CatalogueIndex::new(constraints.clone()))), constraints)
}

#[test]
fn with_no_date_the_planner_keeps_to_places_that_share_a_weekday() {
    let csv = "name,tags,hours,price\n\
               Archive,books,Mo 09-18,0\nBazaar,shops,Tu 09-18,0\nCloister,quiet,Mo-Tu 09-18,0";
    let (tour_utility, constraints) = tour_utility(Profile::default(), csv);
    let plan = &tour_utility.favourite().plan;
    assert_eq!((plan.stops.len(), plan.violations(&constraints)), (2, Vec::new()));
}

#[test]
fn a_veto_holds_against_every_place_that_a_stop_visits() {
    let mut profile = Profile::default();
    profile.vetoes = vec!["religion".into()];
    let (tour_utility, constraints) =
        tour_utility(profile, "name,tags,price\nRose Garden,park,0\nOld Abbey,religion,5");
    for (name, is_vetoed) in [
        ("Rose Garden", false),
        ("Rose Garden, near the Old Abbey", false),
        ("Rose Garden & Old Abbey", true),
        ("Stop by the Old Abbey", true),
    ] {
        let draft = StopDraft::from_fields(|key| match key {
            "name" => name.into(),
            "stay_duration" | "cost" => "30".into(),
            _ => String::new(),
        });
        let plan = Itinerary::from_drafts(&[draft], &constraints, Arrivals::Computed).unwrap();
        assert_eq!(tour_utility.veto_in(&plan).is_some(), is_vetoed, "{name}");
    }
}

#[test]
fn a_brief_visit_counts_for_less_only_on_a_trip_of_several_days() {
    let csv = "name,tags,stay\nPlaque,history,15 min\nMuseum,history,90 min";
    let (_, one_day) = tour_utility(Profile::default(), csv);
    let mut two_days = (*one_day).clone();
    two_days.days = Some(2);
    for (constraints, expected) in [(one_day, 1.0), (Arc::new(two_days), 0.2)] {
        let index = Arc::new(CatalogueIndex::new(constraints));
        let utility = TourUtility::new(Profile::default(), index);
        assert!((utility.interest(0) / utility.interest(1) - expected).abs() < 1e-9);
    }
}

#[test]
fn a_layout_keeps_the_second_place_although_two_later_ones_would_fit_in_its_stead() {
    let csv = "name,stay\nCastle,4 h\nZoo,4 h\nPark,90 min\nTower,90 min";
    let (utility, _) = tour_utility(Profile::default(), csv);
    let mut names: Vec<String> =
        lay_out(&utility.index, &[0, 1, 2, 3]).stops.into_iter().map(|stop| stop.name).collect();
    names.sort();
    assert_eq!(names, ["Castle", "Zoo"]);
}
