//! What the words for kinds of place mean to a planner.

use tourmeet_itinerary::Place;

const MEALS: [&str; 10] = [
    "restaurant",
    "fast food",
    "food court",
    "bistro",
    "diner",
    "dining",
    "eat",
    "food",
    "lunch",
    "dinner",
];
const LODGINGS: [&str; 8] =
    ["hotel", "hostel", "motel", "guest house", "guesthouse", "accommodation", "sleep", "b&b"];
const DRINKS: [&str; 6] = ["cafe", "bar", "pub", "ice cream", "nightlife", "sweets"];
const REGULAR_PLURALS: &str = "museum park garden monument landmark temple shrine market castle palace \
                               restaurant cafe bar pub hotel hostel shop sight attraction viewpoint tour";
const OTHER_PLURALS: [(&str, &str); 3] =
    [("galleries", "gallery"), ("churches", "church"), ("beaches", "beach")];

/// Turns a heading such as "museums" into the tag that other sources use.
pub(crate) fn singular(heading: &str) -> &str {
    let is_regular = |one: &&str| REGULAR_PLURALS.split_whitespace().any(|known| known == *one);
    let other = OTHER_PLURALS.iter().find(|(plural, _)| *plural == heading).map(|(_, one)| *one);
    heading.strip_suffix('s').filter(is_regular).or(other).unwrap_or(heading)
}

/// The tag by which the planner knows a kind of place as one for meals or for the night.
pub(crate) fn implied_tag(kind: &str) -> Option<&'static str> {
    let is_among = |words: &[&str]| {
        words.contains(&kind) || kind.split(' ').any(|word| words.contains(&singular(word)))
    };
    if is_among(&MEALS) { Some(Place::MEAL) } else { is_among(&LODGINGS).then_some(Place::LODGING) }
}

/// What a place is for. A museum and its cafe often share a name, and are told apart by this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Sight,
    Meal,
    Drink,
    Lodging,
    Practical,
}

impl Purpose {
    pub(crate) fn of(place: &Place) -> Self {
        let has = |tag: &str| place.tags.iter().any(|own| own == tag);
        let marks = [
            (has(Place::LODGING), Self::Lodging),
            (has(Place::PRACTICAL), Self::Practical),
            (has(Place::MEAL), Self::Meal),
            (DRINKS.into_iter().any(has), Self::Drink),
        ];
        marks
            .into_iter()
            .find(|(is_marked, _)| *is_marked)
            .map_or(Self::Sight, |(_, purpose)| purpose)
    }

    pub(crate) fn is_eating_or_drinking(self) -> bool {
        matches!(self, Self::Meal | Self::Drink)
    }
}
