//! Draws a day out in one of the bundled cities.

use std::sync::Arc;

use serde_json::json;
use tourmeet_core::{Currency, Date, Dice, Money, Time};
use tourmeet_itinerary::{Catalogue, Constraints, Place};
use tourmeet_subject::Offer;
use tourmeet_utility::{CatalogueIndex, lay_out};

use crate::material::{Material, one_of};

const DATE: Date = Date::constant(2027, 4, 17);
/// Each city's catalogue, its name and a generous budget.
const CITIES: [(&str, &str, &str); 3] = [
    ("lisbon", "Lisbon", "150 EUR"),
    ("new_york", "New York", "250 USD"),
    ("tokyo", "Tokyo", "20000 JPY"),
];

/// A kind of place that a person may rule out.
struct Dealbreaker {
    /// A place is plainly of this kind if its name has one of these words.
    words: &'static [&'static str],
    /// A place with one of these tags might be taken for one, and so is kept out of the good plans.
    similar_tags: &'static [&'static str],
    limit_in_words: &'static str,
}

#[rustfmt::skip]
const DEALBREAKERS: [Dealbreaker; 6] = [
    Dealbreaker { words: &["Museum"], similar_tags: &["museum", "art", "science"], limit_in_words: "Will not set foot in a museum." },
    Dealbreaker { words: &["Market"], similar_tags: &["market", "shopping"], limit_in_words: "Refuses to go to any market." },
    Dealbreaker { words: &["Ferry", "Cruise"], similar_tags: &["boat", "water"], limit_in_words: "Gets badly seasick, and never boards a boat." },
    Dealbreaker { words: &["Zoo"], similar_tags: &["zoo", "aquarium"], limit_in_words: "Objects to zoos on principle, and will not visit one." },
    Dealbreaker { words: &["Garden", "Park"], similar_tags: &["park", "nature"], limit_in_words: "Has severe hay fever, so parks and gardens are out of the question." },
    Dealbreaker { words: &["Church", "Cathedral", "Shrine"], similar_tags: &["church", "temple", "monument"], limit_in_words: "Never enters a place of worship." },
];
const GOALS: [&str; 3] = [
    "Visit {}; a day without it would be wasted.",
    "Came on this trip for one thing only, which is {}.",
    "See {}. Any plan has to include it.",
];

/// Draws again until all three plans fit into the day.
pub(crate) fn draw(dice: &mut Dice) -> Material {
    loop {
        if let Some(material) = try_to_draw(dice) {
            return material;
        }
    }
}

fn try_to_draw(dice: &mut Dice) -> Option<Material> {
    let (city, title, budget) = one_of(&CITIES, dice);
    let mut constraints = Constraints::default();
    constraints.places =
        Some(Catalogue::from_csv(Catalogue::bundled_csv(city)?, Currency::USD).ok()?.into());
    constraints.travel_date = Some(DATE);
    constraints.time_window_end = Some(Time::at(18, 0));
    constraints.budget = Money::parse(budget, Currency::USD).ok();
    let index = CatalogueIndex::new(Arc::new(constraints));
    let dealbreaker = &DEALBREAKERS[dice.below(DEALBREAKERS.len())];
    let is_plainly = |place: &Place| dealbreaker.words.iter().any(|word| place.name.contains(word));
    let might_be = |place: &Place| {
        is_plainly(place)
            || place.tags.iter().any(|tag| dealbreaker.similar_tags.contains(&tag.as_str()))
    };
    let order = dice.shuffled((0..index.facts.len()).collect());
    let such = |is: &dyn Fn(&Place) -> bool| -> Vec<usize> {
        order.iter().copied().filter(|at| is(index.place(*at))).collect()
    };
    let ruled_out = *such(&is_plainly).first()?;
    let meal = *such(&|place| place.is_meal() && !might_be(place)).first()?;
    let sights = such(&|place| !place.is_meal() && !might_be(place));
    let &[goal, first, second, other_wish, ..] = &sights[..] else { return None };
    let plan = |places: [usize; 4]| {
        let day = lay_out(&index, &places);
        (day.stops.len() == places.len()).then_some(Offer::Tour(day))
    };
    Some(Material {
        keys: json!({
            "title": format!("A day in {title}"),
            "global_goals": format!("Agree on one day of sightseeing in {title}, with lunch."),
            "places": city,
            "constraints": {"travel_date": DATE.to_string(), "start": "09:00", "end": "18:00", "budget": budget},
        }),
        goal: index.place(goal).names().cloned().collect(),
        goal_in_words: one_of(&GOALS, dice).replace("{}", &index.place(goal).name),
        limit_in_words: dealbreaker.limit_in_words.into(),
        other_wish: index.place(other_wish).name.clone(),
        good: plan([goal, meal, first, second])?,
        with_dealbreaker: plan([goal, meal, first, ruled_out])?,
        without_goal: plan([other_wish, meal, first, second])?,
    })
}
