//! Writes a scenario to start from for the user's own catalogue.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use tourmeet_core::{Currency, Date, Minutes, Money, Time, names};
use tourmeet_document::{Problem, Problems};
use tourmeet_itinerary::{Constraints, Place};
use tourmeet_utility::{CatalogueIndex, Profile, TourPlanner, TourUtility};

use crate::load::place_files::read_catalogue;

pub(crate) const PEOPLE: [&str; 3] = ["Ada", "Bram", "Chen"];
/// How much each person likes their first, second and third tag.
const LIKINGS: [f64; 3] = [0.7, 0.5, 0.3];
const SHORTEST_GOAL: Minutes = Minutes(20);
/// Tags that describe a place without being a reason to go.
const NO_INTERESTS: [&str; 7] =
    [Place::MEAL, Place::NOTABLE, "restaurant", "fast food", "wheelchair", "crowded", "hilly"];
/// The tags of places to eat or drink, of which a city has far more than it has sights.
pub(crate) const REFRESHMENTS: [&str; 6] =
    [Place::MEAL, "cafe", "bar", "pub", "ice cream", "nightlife"];

/// The text of a scenario for three people who spend `date` at the places of the catalogue at
/// `path`. `named_as` is the way to that file from the scenario's own folder.
pub fn starter_for_places(path: &Path, named_as: &str, date: Date) -> Result<String, Problems> {
    let mut constraints = Constraints::default();
    constraints.places = Some(read_catalogue(path)?.into());
    constraints.travel_date = Some(date);
    constraints.time_window_end = Some(Time::at(18, 0));
    constraints.budget = budget(&constraints);
    let budget = match constraints.budget {
        Some(budget) => format!("budget = \"{budget}\"   # for each person"),
        None => {
            "# budget = \"80 EUR\"   # for each person; the catalogue has no prices to go by".into()
        }
    };
    let nobody =
        TourUtility::new(Profile::default(), CatalogueIndex::new(Arc::new(constraints)).into());
    let mut positions: Vec<usize> = TourPlanner::for_people(&[&nobody]).places().collect();
    positions.sort_unstable();
    positions.dedup();
    let places: Vec<&Place> = positions.into_iter().map(|at| nobody.index.place(at)).collect();
    if places.is_empty() {
        let why = format!(
            "has no place to visit between 09:00 and 18:00 on {date}; add sights or places to eat, \
             since those tagged `lodging` or `practical` are not visited"
        );
        return Err(Problem::of(path.display(), why).into());
    }
    let city = city_of(path);
    Ok(format!(
        "# A day for three friends. Their likes are tags of the catalogue: change them to your own.\n\
         title = {}\nglobal_goals = \"Agree on one day of sightseeing, with lunch.\"\nplaces = {}\n\
         # travel_times = \"times.csv\"   # `tourmeet places travel` writes these\n\n\
         [constraints]\ntravel_date = \"{date}\"   # this decides the opening hours\n\
         start = \"09:00\"\nend = \"18:00\"\n{budget}\n\n\
         [settings]\narrivals = \"planned\"   # a model names places, and the planner lays out the day\n{}",
        quoted(&format!("A day in {city}")),
        quoted(named_as),
        participants(&places)
    ))
}

/// The city that a catalogue's file is named for.
pub(crate) fn city_of(path: &Path) -> String {
    let city = path.file_stem().unwrap_or_default().to_string_lossy().replace(['_', '-'], " ");
    city.chars().take(1).flat_map(char::to_uppercase).chain(city.chars().skip(1)).collect()
}

/// Five times the middle price in the commonest currency, rounded up to two digits.
pub(crate) fn budget(constraints: &Constraints) -> Option<Money> {
    let places =
        constraints.places.as_ref()?.places().iter().filter(|place| place.is_for_visiting());
    let mut by_currency: BTreeMap<Currency, Vec<Money>> = BTreeMap::new();
    for price in places.filter_map(|place| place.price).filter(|price| !price.is_zero()) {
        by_currency.entry(price.currency).or_default().push(price);
    }
    let (currency, mut prices) = by_currency.into_iter().max_by_key(|(_, prices)| prices.len())?;
    prices.sort_by_key(|price| price.amount);
    let amount = (5.0 * prices[prices.len() / 2].approximate()).ceil().min(1e11) as u64;
    let step = 10_u64.pow(amount.max(100).ilog10() - 1);
    Some(Money::new(amount.next_multiple_of(step).into(), currency))
}

/// The tags of some places, starting with the one at which the most time could be spent.
fn ranked_tags<'a>(places: &[&'a Place]) -> Vec<&'a str> {
    let mut minutes: BTreeMap<&str, u32> = BTreeMap::new();
    for place in places {
        for tag in place.tags.iter().filter(|tag| !NO_INTERESTS.contains(&tag.as_str())) {
            *minutes.entry(tag).or_default() += place.usual_stay().0;
        }
    }
    // A tag that nearly every place has tells nobody's taste from another's.
    let all: u32 = places.iter().map(|place| place.usual_stay().0).sum();
    let mut ranked: Vec<(&str, u32)> = minutes.into_iter().collect();
    ranked.sort_by_key(|(_, minutes)| {
        (u64::from(*minutes) * 10 > u64::from(all) * 9, std::cmp::Reverse(*minutes))
    });
    let mut distinct: Vec<&str> = Vec::new();
    for (tag, _) in ranked {
        if !distinct.iter().any(|earlier| mean_the_same(earlier, tag, places)) {
            distinct.push(tag);
        }
        if distinct.len() == PEOPLE.len() * LIKINGS.len() {
            break;
        }
    }
    distinct
}

/// Whether most of the places that have either tag have both, as with `park` and `nature`.
fn mean_the_same(a: &str, b: &str, places: &[&Place]) -> bool {
    let shared = |place: &&Place| place.tags.iter().filter(|tag| *tag == a || *tag == b).count();
    let with = |count: usize| places.iter().map(shared).filter(|found| *found == count).count();
    with(2) > 2 * with(1)
}

fn participants(places: &[&Place]) -> String {
    let has = |place: &Place, tag: &str| place.tags.iter().any(|own| own == tag);
    let (refreshments, sights): (Vec<&Place>, Vec<&Place>) =
        places.iter().partition(|place| REFRESHMENTS.iter().any(|tag| has(place, tag)));
    // Statues and plaques are many, but nobody plans a day around them.
    let sights: Vec<&Place> =
        sights.into_iter().filter(|place| place.usual_stay() >= SHORTEST_GOAL).collect();
    let interests = ranked_tags(if sights.is_empty() { &refreshments } else { &sights });
    let meals: Vec<&Place> = refreshments.iter().copied().filter(|place| place.is_meal()).collect();
    let mut foods = ranked_tags(&meals);
    foods.retain(|food| !interests.contains(food));
    let has_notable = places.iter().any(|place| has(place, Place::NOTABLE));
    let mut text = String::new();
    let mut taken: Vec<&str> = Vec::new();
    for (seat, name) in PEOPLE.into_iter().enumerate() {
        let own =
            interests.iter().copied().skip(seat % interests.len().max(1)).step_by(PEOPLE.len());
        let mut likes: Vec<(&str, f64)> = own.zip(LIKINGS).collect();
        let is_goal = |place: &&&Place| {
            likes.first().is_some_and(|(tag, _)| has(place, tag))
                && !taken.contains(&place.name.as_str())
        };
        let fame = |place: &&&Place| {
            (has(place, Place::NOTABLE), has(place, "attraction"), place.hours.is_some())
        };
        let goal =
            sights.iter().rev().filter(is_goal).max_by_key(fame).map(|place| place.name.as_str());
        taken.extend(goal);
        likes.extend(foods.get(seat).map(|food| (*food, 0.3)));
        let preferences = names::list(likes.iter().map(|(tag, _)| tag.replace('_', " ")));
        likes.extend(
            meals.iter().any(|place| has(place, "restaurant")).then_some(("restaurant", 0.2)),
        );
        likes.extend(has_notable.then_some((Place::NOTABLE, 0.3)));
        let likes: Vec<String> =
            likes.iter().map(|(tag, liking)| format!("{} = {liking}", quoted(tag))).collect();
        text += &format!("\n[[participants]]\nname = \"{name}\"\n");
        if !preferences.is_empty() {
            text += &format!(
                "preferences = {}\n",
                quoted(&format!("Enjoys places known for: {preferences}."))
            );
        }
        if let Some(goal) = goal {
            text += &format!("personal_goals = {}\n", quoted(&format!("Visit {goal}.")));
        }
        text += &format!("[participants.profile]\nlikes = {{ {} }}\n", likes.join(", "));
        text += &format!("must_see = [{}]\n", goal.map(quoted).unwrap_or_default());
    }
    text
}

pub(crate) fn quoted(text: &str) -> String {
    toml::Value::from(names::inert(text)).to_string()
}
