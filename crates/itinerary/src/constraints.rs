//! What every plan in a meeting must respect.

use std::collections::BTreeMap;
use std::sync::Arc;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use tourmeet_core::{Currency, Date, Money, Time, names};

use crate::catalogue::Catalogue;
use crate::place::Place;
use crate::travel_times::TravelTimes;

/// The hard limits on a tour. A limit that is not set is not checked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Constraints {
    /// The day of the tour, which decides the opening hours that apply.
    pub travel_date: Option<Date>,
    /// The earliest arrival at the first stop.
    pub time_window_start: Option<Time>,
    /// The latest end, as it was typed. [`Self::window_end`] allows for a window that crosses
    /// midnight.
    pub time_window_end: Option<Time>,
    /// The most that one person may pay for stops and fares.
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
}

impl Constraints {
    /// When a day starts if nothing says otherwise.
    const USUAL_START: Time = Time::at(9, 0);

    /// A copy without the catalogue's note. Ids and seeds are derived from this copy, so that
    /// editing the note changes neither.
    #[doc(hidden)]
    pub fn without_note(&self) -> Self {
        let bare = |all: &Catalogue| Catalogue::new(String::new(), all.places().into(), Vec::new());
        Self { places: self.places.as_deref().map(bare).map(Arc::new), ..self.clone() }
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

    /// The currency of a bare number: the budget's, or else the catalogue's, or else dollars.
    pub fn home_currency(&self) -> Currency {
        let listed = || self.places.as_ref()?.currencies().into_iter().next();
        self.budget.map(|budget| budget.currency).or_else(listed).unwrap_or(Currency::USD)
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
        let window = match (self.time_window_start, self.time_window_end) {
            (Some(start), Some(end)) => Some(format!("from {start} to {end}")),
            (Some(start), None) => Some(format!("starting no earlier than {start}")),
            (None, Some(end)) => Some(format!("ending by {end}")),
            (None, None) => None,
        };
        let budget = self.budget.into_iter().flat_map(|budget| {
            let rate = move |(from, rate)| format!("1 {from} = {rate} {}", budget.currency);
            let rates = self.exchange_rates.iter().map(rate);
            [format!("at most {budget} per person")].into_iter().chain(rates)
        });
        let places = self.catalogue_only.then(|| "only places in the catalogue".to_owned());
        let unchecked = (!self.unchecked.is_empty())
            .then(|| format!("{} (not checked automatically)", self.unchecked));
        date.into_iter().chain(window).chain(budget).chain(places).chain(unchecked).collect()
    }
}
