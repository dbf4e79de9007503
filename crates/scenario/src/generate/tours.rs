//! Draws tours: new people, whose likes are taken from the tags of a bundled catalogue.

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_core::{Currency, Dice, Money, Time, names};
use tourmeet_itinerary::{Catalogue, Constraints, Opening};
use tourmeet_utility::{CatalogueIndex, Profile, TourUtility};

use super::{Conflict, Draft, Order, between, temperament};

/// A Saturday, when most places are open.
const DATE: &str = "2027-04-17";
/// Round exchange rates to US dollars, so that every city can have the same budget.
const RATES: [(&str, &str); 2] = [("EUR", "1.1"), ("JPY", "0.0065")];
/// Tags that describe a place without being a reason to go.
const NO_INTERESTS: [&str; 4] = ["meal", "crowded", "hilly", "restaurant"];

struct City {
    name: String,
    index: Arc<CatalogueIndex>,
    /// The tags that at least two of the visitable places have.
    tags: Vec<String>,
    /// The positions of the places that are open by day and cost at most a third of the budget.
    visitable: Vec<usize>,
}

pub(super) fn drawer(order: &Order) -> Result<impl Fn(usize, &mut Dice) -> Draft, String> {
    let names = match &order.city {
        Some(city) => vec![Order::bundled_city(city).map_err(|error| error.0)?],
        None => Catalogue::bundled_names().into_iter().map(String::from).collect(),
    };
    let cities: Vec<City> = names
        .into_iter()
        .map(City::new)
        .collect::<Option<_>>()
        .ok_or("a bundled city cannot be read")?;
    Ok(move |number: usize, dice: &mut Dice| cities[number % cities.len()].draft(order, dice))
}

impl City {
    fn new(name: String) -> Option<Self> {
        let mut constraints = Constraints::default();
        constraints.places =
            Some(Catalogue::from_csv(Catalogue::bundled_csv(&name)?, Currency::USD).ok()?.into());
        constraints.travel_date = DATE.parse().ok();
        constraints.budget = Some(Money::new(100.into(), Currency::USD));
        constraints.exchange_rates = RATES
            .iter()
            .filter_map(|(code, rate)| code.parse().ok().zip(rate.parse().ok()))
            .collect();
        let index = Arc::new(CatalogueIndex::new(constraints.into()));
        let is_visitable = |at: &usize| {
            let site = &index.facts[*at];
            let by_day = |Opening { opens, closes, .. }: &Opening| {
                *opens <= Time::at(12, 0) && *closes >= Time::at(16, 0)
            };
            site.price.is_some_and(|price| price <= 33.0) && site.openings.iter().any(by_day)
        };
        let visitable: Vec<usize> = (0..index.facts.len()).filter(is_visitable).collect();
        let mut tags: Vec<String> =
            visitable.iter().flat_map(|at| index.place(*at).tags.clone()).collect();
        tags.sort();
        let common = tags
            .chunk_by(|a, b| a == b)
            .filter(|same| same.len() > 1 && !NO_INTERESTS.contains(&&*same[0]));
        Some(Self { name, tags: common.map(|same| same[0].clone()).collect(), index, visitable })
    }

    /// Aligned people share all four of their likes and their goal, mixed ones two likes, and
    /// conflicting ones none; those also dislike what the next person likes best.
    fn draft(&self, order: &Order, dice: &mut Dice) -> Draft {
        let tags = dice.shuffled(self.tags.iter().collect());
        let (shared, others) = tags.split_at(match order.conflict {
            Conflict::Aligned => 4,
            Conflict::Mixed => 2,
            Conflict::Conflicting => 0,
        });
        let liked: Vec<Vec<&String>> = (0..order.people)
            .map(|_| {
                dice.shuffled(others.to_vec())
                    .into_iter()
                    .take(4 - shared.len())
                    .chain(shared.to_vec())
                    .collect()
            })
            .collect();
        let common_goal = self.goal(tags[0], dice).filter(|_| order.conflict == Conflict::Aligned);
        let mut people = Vec::new();
        let mut interests = Vec::new();
        for (at, name) in order.names(dice).into_iter().enumerate() {
            let disliked: Vec<&String> = match order.conflict {
                Conflict::Aligned => vec![others[0]],
                Conflict::Mixed => vec![others[dice.below(others.len())]],
                Conflict::Conflicting => {
                    (1..=4).map(|step| liked[(at + 1 + step / 3) % liked.len()][step % 3]).collect()
                }
            };
            let mut profile = Profile::default();
            profile
                .likes
                .extend(disliked.into_iter().map(|tag| (tag.clone(), between(-0.7, -0.3, dice))));
            profile
                .likes
                .extend(liked[at].iter().map(|tag| ((*tag).clone(), between(0.3, 0.7, dice))));
            profile.must_see.extend(common_goal.clone().or_else(|| self.goal(liked[at][0], dice)));
            profile.economy = between(0.0, 0.7, dice);
            profile.comfort = between(0.0, 0.7, dice);
            people.push(person(name, at == 0, &profile, dice));
            let utility = TourUtility::new(profile, self.index.clone());
            interests.push(self.visitable.iter().map(|place| utility.interest(*place)).collect());
        }
        let city = self
            .name
            .split('_')
            .map(|word| word[..1].to_uppercase() + &word[1..])
            .collect::<Vec<_>>()
            .join(" ");
        let used = self.index.catalogue.currencies();
        let rates: Value = RATES
            .into_iter()
            .filter(|(code, _)| used.iter().any(|currency| currency.code() == *code))
            .collect();
        let scenario = json!({
            "title": format!("A day in {city}"),
            "global_goals": format!("Agree on one day of sightseeing in {city}, with lunch."),
            "places": self.name,
            "constraints": {"travel_date": DATE, "time_window_start": "09:00", "time_window_end": "18:00", "budget": "100 USD", "exchange_rates": rates},
            "participants": people,
        });
        Draft { scenario, interests }
    }

    fn goal(&self, tag: &String, dice: &mut Dice) -> Option<String> {
        let places: Vec<_> = self
            .visitable
            .iter()
            .map(|at| self.index.place(*at))
            .filter(|place| place.tags.contains(tag))
            .collect();
        dice.pick(&places).map(|place| place.name.clone())
    }
}

/// The prose says what the profile says, so that a model and the rules play the same person.
fn person(name: &str, facilitates: bool, profile: &Profile, dice: &mut Dice) -> Value {
    let tags = |sign: f64| {
        names::list(
            profile.likes.iter().filter(|(_, liking)| sign * **liking > 0.0).map(|(tag, _)| tag),
        )
    };
    let sentences = [
        Some(format!("Enjoys places known for: {}.", tags(1.0))),
        Some(tags(-1.0))
            .filter(|tags| !tags.is_empty())
            .map(|tags| format!("Would rather avoid: {tags}.")),
        (profile.economy > 0.45).then(|| "Is careful with money.".into()),
        (profile.comfort > 0.45).then(|| "Prefers short journeys and few stops.".into()),
    ];
    let (concession, personality) = temperament(dice);
    json!({
        "name": name,
        "role": if facilitates { "facilitator" } else { "attendee" },
        "personality": personality,
        "preferences": sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
        "personal_goals": format!("Visit {}.", names::list(&profile.must_see)),
        "profile": {"likes": profile.likes, "must_see": profile.must_see, "economy": profile.economy, "comfort": profile.comfort, "concession": concession},
    })
}
