//! Draws tours: new people, whose likes are taken from the tags of a catalogue.

use std::path::Path;
use std::sync::Arc;

use rust_decimal::Decimal;
use serde_json::{Value, json};
use tourmeet_core::{Currency, Dice, Money, Time, names};
use tourmeet_itinerary::{Catalogue, Constraints, Opening, Place, is_diet};
use tourmeet_utility::{CatalogueIndex, Profile, TourUtility};

use super::{Conflict, Draft, Order, between, temperament, trips};
use crate::load::place_files::read_catalogue;
use crate::starter::{REFRESHMENTS, budget, city_of};

/// A Saturday, when most places are open.
const DATE: &str = "2027-04-17";
/// Round exchange rates to US dollars, so that every city can have the same budget.
const RATES: [(&str, &str); 2] = [("EUR", "1.1"), ("JPY", "0.0065")];
/// Tags that describe a place without being a reason to go.
const NO_INTERESTS: [&str; 5] = ["meal", "crowded", "hilly", "restaurant", "wheelchair"];

/// The cities of drawn days out, unless one is asked for. Meetings' ids depend on this list.
const USUAL_CITIES: [&str; 3] = ["lisbon", "new_york", "tokyo"];
/// The one bundled city that has lodging and enough places to eat.
const CITY_OF_TRIPS: &str = "rome";
/// The likes of a group are drawn from so many of the commonest tags of a user's own catalogue.
const MOST_TAGS: usize = 16;
/// A group needs so many tags to draw its likes from.
const LEAST_TAGS: usize = 6;

struct City {
    /// The value of `places`.
    places: String,
    title: String,
    index: Arc<CatalogueIndex>,
    /// The tags that at least two of the visitable places have.
    tags: Vec<String>,
    /// The positions of the places that are open by day and cost at most a third of a day's budget.
    visitable: Vec<usize>,
}

pub(super) fn drawer(order: &Order) -> Result<impl Fn(usize, &mut Dice) -> Draft, String> {
    let bundled = |name: &str| City::bundled(name, order.days);
    let cities: Vec<City> = match (&order.places, &order.city) {
        (Some((path, named_as)), _) => vec![City::of_file(path, named_as, order.days)?],
        (None, Some(city)) => vec![bundled(&Order::bundled_city(city).map_err(|error| error.0)?)?],
        (None, None) if order.days > 1 => vec![bundled(CITY_OF_TRIPS)?],
        (None, None) => USUAL_CITIES.into_iter().map(bundled).collect::<Result<_, _>>()?,
    };
    Ok(move |number: usize, dice: &mut Dice| cities[number % cities.len()].draft(order, dice))
}

fn constraints_for(catalogue: Catalogue, days: u32) -> Constraints {
    let mut constraints = Constraints::default();
    constraints.places = Some(catalogue.into());
    constraints.travel_date = DATE.parse().ok();
    constraints.days = Some(days).filter(|days| *days > 1);
    constraints
}

/// A day's budget for every day, and the middle price of a lodging for every night.
fn budget_for_all_days(for_a_day: Money, constraints: &Constraints) -> Money {
    let places = constraints.places.iter().flat_map(|catalogue| catalogue.places());
    let nightly =
        places.filter(|place| place.has_tag(Place::LODGING)).filter_map(|place| place.price);
    let mut nightly: Vec<Decimal> = nightly
        .filter_map(|price| Some(constraints.convert(price, for_a_day.currency)?.amount))
        .collect();
    nightly.sort();
    let night = nightly.get(nightly.len() / 2).copied().unwrap_or_default().ceil();
    let days = Decimal::from(constraints.day_count());
    Money::new(for_a_day.amount * days + night * (days - Decimal::ONE), for_a_day.currency)
}

impl City {
    fn bundled(name: &str, days: u32) -> Result<Self, String> {
        let catalogue = read_catalogue(Path::new(name)).map_err(|problems| problems.to_string())?;
        let used = catalogue.currencies();
        let mut constraints = constraints_for(catalogue, days);
        let rates =
            RATES.iter().filter_map(|(code, rate)| code.parse().ok().zip(rate.parse().ok()));
        constraints.exchange_rates =
            rates.filter(|(currency, _)| used.contains(currency)).collect();
        constraints.budget = Some(Money::new(100.into(), Currency::USD));
        let words = name.split('_').map(|word| city_of(Path::new(word)));
        Ok(Self::new(name, words.collect::<Vec<_>>().join(" "), constraints))
    }

    fn of_file(path: &Path, named_as: &str, days: u32) -> Result<Self, String> {
        let mut constraints =
            constraints_for(read_catalogue(path).map_err(|problems| problems.to_string())?, days);
        constraints.budget = budget(&constraints);
        let mut city = Self::new(named_as, city_of(path), constraints);
        // A real city has far more places to eat and drink than sights, and hundreds of rare tags.
        let index = city.index.clone();
        let is_sight = |place: &Place| !REFRESHMENTS.iter().any(|tag| place.has_tag(tag));
        city.visitable.retain(|at| is_sight(index.place(*at)));
        let has_tag = |tag: &String| {
            city.visitable.iter().filter(|at| index.place(**at).has_tag(tag)).count()
        };
        city.tags.retain(|tag| {
            tag != Place::NOTABLE && (2..=city.visitable.len() * 2 / 3).contains(&has_tag(tag))
        });
        city.tags.sort_by_cached_key(|tag| std::cmp::Reverse(has_tag(tag)));
        city.tags.truncate(MOST_TAGS);
        if city.tags.len() < LEAST_TAGS {
            return Err(format!(
                "{}: has fewer than {LEAST_TAGS} tags that several sights share, so no tastes can be drawn; add tags",
                path.display()
            ));
        }
        Ok(city)
    }

    /// `constraints` has the budget for one day.
    fn new(places: &str, title: String, mut constraints: Constraints) -> Self {
        let dearest =
            constraints.budget.map_or(f64::INFINITY, |budget| (budget.approximate() / 3.0).floor());
        constraints.budget =
            constraints.budget.map(|budget| budget_for_all_days(budget, &constraints));
        let index = Arc::new(CatalogueIndex::new(constraints.into()));
        let is_visitable = |at: &usize| {
            let facts = &index.facts[*at];
            let by_day = |Opening { opens, closes, .. }: &Opening| {
                *opens <= Time::at(12, 0) && *closes >= Time::at(16, 0)
            };
            facts.is_for_visiting
                && facts.price.is_some_and(|price| price <= dearest)
                && facts.hours[0].openings.iter().any(by_day)
        };
        let visitable: Vec<usize> = (0..index.facts.len()).filter(is_visitable).collect();
        let mut tags: Vec<String> =
            visitable.iter().flat_map(|at| index.place(*at).tags.clone()).collect();
        tags.sort();
        let is_interest = |tag: &str| !(NO_INTERESTS.contains(&tag) || is_diet(tag));
        let common =
            tags.chunk_by(|a, b| a == b).filter(|same| same.len() > 1 && is_interest(&same[0]));
        let tags = common.map(|same| same[0].clone()).collect();
        Self { places: places.into(), title, tags, index, visitable }
    }

    /// Aligned people share all four of their likes and their goal, mixed ones two likes, and
    /// conflicting ones none; those also dislike what the next person likes best. Outsiders dislike what the
    /// others like, and have likes and a goal of their own.
    fn draft(&self, order: &Order, dice: &mut Dice) -> Draft {
        let tags = dice.shuffled(self.tags.iter().collect());
        let (shared, others) = tags.split_at(match order.conflict {
            Conflict::Aligned => 4,
            Conflict::Mixed => 2,
            Conflict::Conflicting => 0,
        });
        let mut liked: Vec<Vec<&String>> = (0..order.people)
            .map(|_| {
                dice.shuffled(others.to_vec())
                    .into_iter()
                    .take(4 - shared.len())
                    .chain(shared.to_vec())
                    .collect()
            })
            .collect();
        let common_goal = self.goal(tags[0], dice).filter(|_| order.conflict == Conflict::Aligned);
        let is_outsider = order.seat_outsiders(dice);
        for (likes, _) in liked.iter_mut().zip(&is_outsider).filter(|(_, is)| **is) {
            *likes = others.iter().copied().take(4).collect();
        }
        let mut people = Vec::new();
        let mut interests = Vec::new();
        for (at, name) in order.names(dice).into_iter().enumerate() {
            let disliked: Vec<&String> = match order.conflict {
                Conflict::Aligned if is_outsider[at] => shared.to_vec(),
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
            let common_goal = common_goal.clone().filter(|_| !is_outsider[at]);
            profile.must_see.extend(common_goal.or_else(|| self.goal(liked[at][0], dice)));
            profile.economy = between(0.0, 0.7, dice);
            profile.comfort = between(0.0, 0.7, dice);
            people.push(person(name, at == 0, &profile, dice));
            let utility = TourUtility::new(profile, self.index.clone());
            interests.push(self.visitable.iter().map(|place| utility.interest(*place)).collect());
        }
        let constraints = &self.index.constraints;
        let city = &self.title;
        let (title, goal) = match constraints.days {
            Some(days) => {
                (format!("{days} days in {city}"), format!("{days} days of sightseeing in {city}"))
            }
            None => (
                format!("A day in {city}"),
                format!("one day of sightseeing in {city}, with lunch"),
            ),
        };
        let rates = constraints
            .exchange_rates
            .iter()
            .map(|(currency, rate)| (currency.code(), rate.to_string()));
        let mut scenario = json!({
            "title": title,
            "global_goals": format!("Agree on {goal}."),
            "places": self.places,
            "constraints": {"travel_date": DATE, "time_window_start": "09:00", "time_window_end": "18:00"},
            "participants": people,
        });
        if let Some(budget) = constraints.budget {
            scenario["constraints"]["budget"] = budget.to_string().into();
            scenario["constraints"]["exchange_rates"] = rates.collect();
        }
        if constraints.days.is_some() {
            trips::add_keys(&mut scenario, &self.index, dice);
        }
        Draft { scenario, interests, is_outsider }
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
