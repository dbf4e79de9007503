//! What every plan in a meeting must respect.

use std::collections::BTreeMap;
use std::sync::Arc;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use tourmeet_core::{Currency, Date, Money, Time, names};

use crate::catalogue::Catalogue;
use crate::place::Place;
use crate::travel_times::TravelTimes;
use crate::traveller::Traveller;
use crate::trip::{Base, Booking, Meal};

/// The hard limits on a tour. A limit that is not set is not checked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Constraints {
    /// The first day of the tour, which decides the opening hours that apply.
    pub travel_date: Option<Date>,
    /// When each day starts, at the base or else at its first stop.
    pub time_window_start: Option<Time>,
    /// The latest end, as it was typed. [`Self::window_end`] allows for a window that crosses
    /// midnight.
    pub time_window_end: Option<Time>,
    /// The most that one person may pay in all, for stops, fares and lodging.
    pub budget: Option<Money>,
    /// Constraints in free text. The seats are told them, but no plan is checked against them.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unchecked: String,
    /// For each other currency, what one unit of it is worth in the budget's currency.
    pub exchange_rates: BTreeMap<Currency, Decimal>,
    /// The catalogue that stops are checked against.
    pub places: Option<Arc<Catalogue>>,
    /// The journey times between the catalogue's places. Without them, times are estimated from
    /// distances.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub travel_times: Option<Arc<TravelTimes>>,
    /// Whether every stop must be a place in the catalogue.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub catalogue_only: bool,
    /// The number of days, if it is more than one. See [`Self::day_count`].
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u32>,
    /// Where each day starts and ends.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<Base>,
    /// The meals of each day, in order.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub meals: Vec<Meal>,
    /// The stops that every plan must have, in order.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bookings: Vec<Booking>,
    /// Whether the group may split.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub subgroups: bool,
    /// Every participant, in the order of their names so that no id depends on the seating. It is
    /// empty unless someone has limits or the group may split.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub travellers: Vec<Traveller>,
}

impl Constraints {
    /// When a day starts if nothing says otherwise.
    const USUAL_START: Time = Time::at(9, 0);

    /// A copy without the catalogue's note, and without the prices of classes that nobody is in. Ids
    /// and seeds are derived from this copy, so that editing those changes neither.
    #[doc(hidden)]
    pub fn without_note(&self) -> Self {
        let bare = |all: &Catalogue| {
            let mut places = all.places().to_vec();
            for place in &mut places {
                place.class_prices.retain(|class, _| self.has_price_class(class));
            }
            Catalogue::new(String::new(), places, Vec::new())
        };
        Self { places: self.places.as_deref().map(bare).map(Arc::new), ..self.clone() }
    }

    fn has_price_class(&self, class: &str) -> bool {
        self.travellers.iter().any(|who| who.limits.price_class.as_deref() == Some(class))
    }

    /// The facts of a place in one line, with the prices of the group's price classes.
    #[doc(hidden)]
    pub fn facts_of(&self, place: &Place) -> String {
        let prices = place.class_prices.iter().filter(|(class, _)| self.has_price_class(class));
        let prices: String = prices.map(|(class, price)| format!("; {class} {price}")).collect();
        place.facts(self.only_date()) + &prices
    }

    /// When each day starts, and the latest that it could end.
    #[doc(hidden)]
    pub fn longest_window(&self) -> (Time, Time) {
        let start = self.day_start();
        (start, self.window_end().unwrap_or(start + Time::DAY))
    }

    /// When plans begin.
    pub fn day_start(&self) -> Time {
        self.time_window_start.unwrap_or(Self::USUAL_START)
    }

    /// The end of the window, on the next day if it would otherwise come before the start.
    pub fn window_end(&self) -> Option<Time> {
        let start = self.day_start();
        self.time_window_end.map(|end| if end <= start { end + Time::DAY } else { end })
    }

    /// The currency of a bare number: the budget's, or else the catalogue's, or else that of someone's
    /// own budget, or else dollars.
    pub fn home_currency(&self) -> Currency {
        let listed = || self.places.as_ref()?.currencies().into_iter().next();
        let personal = || Some(self.travellers.iter().find_map(|who| who.limits.budget)?.currency);
        self.budget
            .map(|budget| budget.currency)
            .or_else(listed)
            .or_else(personal)
            .unwrap_or(Currency::USD)
    }

    /// Converts `money` to `currency`, or returns `None` if there is no exchange rate.
    pub fn convert(&self, money: Money, currency: Currency) -> Option<Money> {
        if money.currency == currency || money.is_zero() {
            return Some(Money { currency, ..money });
        }
        let rate = self.exchange_rates.get(&money.currency)?;
        (self.budget?.currency == currency).then(|| Money::new(money.amount * rate, currency))
    }

    /// The place in the catalogue that a stop with this name is at.
    pub fn place(&self, name: &str) -> Option<&Place> {
        self.places.as_ref()?.find(name)
    }

    /// A key that is equal for any two names of the same place.
    pub fn place_key(&self, name: &str) -> String {
        names::squash(self.place(name).map_or(name, |place| &place.name))
    }

    /// Each constraint as a phrase, for people and for prompts.
    pub fn describe(&self) -> Vec<String> {
        let date = self.travel_date.map(|date| date.strftime("%A %-d %B %Y").to_string());
        let date = match (self.days, date) {
            (Some(days), Some(date)) => Some(format!("{days} days from {date}")),
            (Some(days), None) => Some(format!("{days} days")),
            (None, date) => date,
        };
        let window = match (self.time_window_start, self.time_window_end) {
            (Some(start), Some(end)) => Some(format!("from {start} to {end}")),
            (Some(start), None) => Some(format!("starting no earlier than {start}")),
            (None, Some(end)) => Some(format!("ending by {end}")),
            (None, None) => None,
        };
        let [each_day, in_all] =
            [" each day", " in all"].map(|words| self.days.map_or("", |_| words));
        let window = window.map(|window| window + each_day);
        let budget = self.budget.into_iter().flat_map(|budget| {
            let rate = move |(from, rate)| format!("1 {from} = {rate} {}", budget.currency);
            let rates = self.exchange_rates.iter().map(rate);
            [format!("at most {budget} per person{in_all}")].into_iter().chain(rates)
        });
        let places = self.catalogue_only.then(|| "only places in the catalogue".to_owned());
        let unchecked = (!self.unchecked.is_empty())
            .then(|| format!("{} (not checked automatically)", self.unchecked));
        let phrases = date.into_iter().chain(window).chain(budget).chain(places);
        phrases.chain(self.describe_trip()).chain(unchecked).collect()
    }
}
