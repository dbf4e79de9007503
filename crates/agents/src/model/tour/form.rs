//! The form that a model fills in to propose a tour.

use serde_json::{Value, json};
use tourmeet_core::{Minutes, Time};
use tourmeet_itinerary::{Arrivals, Constraints, OTHER_PLACE, Place};

use super::{MOST_LISTED, Tour};
use crate::model::schema::{object, one_of, text};
use crate::model::{Asking, Subject};

const FIRST_SIMPLE_ATTEMPT: u32 = 3;
/// Providers limit the number of choices in a schema.
const MOST_PLACES_TO_CHOOSE_FROM: usize = 200;
const LONGEST_SIMPLE_STAY: u32 = 120;
const LONGEST_SIMPLE_JOURNEY: u32 = 45;

/// One stop's part of the day and of the budget, in a plan so simple that its sums cannot fail.
/// A model that has twice failed to give a plan is asked for one, in so many words.
struct Share {
    stops: u32,
    stay: u32,
    journey: u32,
    /// The cost and the fare, in whole units of the budget's currency.
    money: Option<(u64, u64)>,
}

pub(super) struct Form<'a> {
    tour: &'a Tour,
    asking: &'a Asking<'a>,
    share: Option<Share>,
}

impl<'a> Form<'a> {
    pub(super) fn new(tour: &'a Tour, asking: &'a Asking<'a>) -> Self {
        // Stated arrivals measure a model's own planning, so they get no help.
        let simple = asking.attempt >= FIRST_SIMPLE_ATTEMPT && tour.arrivals == Arrivals::Computed;
        let share = simple.then(|| {
            let stops = if asking.attempt == FIRST_SIMPLE_ATTEMPT { 3 } else { 2 };
            let stops = asking.settings.max_stops.min(stops);
            let minutes = day_length(&tour.constraints).0 / stops;
            let journey = LONGEST_SIMPLE_JOURNEY.min(minutes / 3);
            let money = tour.constraints.budget.map(|budget| {
                let each = budget.approximate() as u64 / u64::from(stops);
                (each - each / 5, each / 5)
            });
            Share { stops, stay: LONGEST_SIMPLE_STAY.min(minutes - journey).max(1), journey, money }
        });
        Self { tour, asking, share }
    }

    /// What the `propose` template needs to know.
    pub(super) fn guidance(&self) -> Value {
        let simple = |share: &Share| {
            let (cost, fare) = share.money.unzip();
            json!({"stay": share.stay, "journey": share.journey, "cost": cost, "fare": fare})
        };
        json!({
            "stated_arrivals": self.tour.arrivals == Arrivals::Stated,
            "currencies": self.currencies(),
            "starts_at": self.tour.constraints.day_start().to_string(),
            "places": self.tour.list(self.places()),
            "catalogue_only": self.tour.constraints.catalogue_only,
            "other_place": OTHER_PLACE,
            "most_stops": self.most_stops(),
            "simple": self.share.as_ref().map(simple),
        })
    }

    pub(super) fn schema(&self) -> Value {
        let mut stops = Value::from_iter([("type", "array".into()), ("items", self.any_stop())]);
        if self.asking.narrowed {
            (stops["minItems"], stops["maxItems"]) = (1.into(), self.most_stops().into());
            if let Some(share) = &self.share {
                stops["items"] = self.simple_stop(share);
            }
        }
        object(vec![(Tour::REPLY_KEY, stops)])
    }

    fn most_stops(&self) -> u32 {
        self.share.as_ref().map_or(self.asking.settings.max_stops, |share| share.stops)
    }

    fn currencies(&self) -> Vec<&'static str> {
        let constraints = &self.tour.constraints;
        let rated = constraints.exchange_rates.keys().copied();
        [constraints.home_currency()].into_iter().chain(rated).map(|c| c.code()).collect()
    }

    /// Those that match the persona's wishes come first.
    fn places(&self) -> impl Iterator<Item = &'a Place> {
        let persona = self.asking.persona;
        let wishes = format!("{} {}", persona.personal_goals, persona.preferences);
        let ranked = self.tour.constraints.places.iter().flat_map(move |catalogue| {
            let wanted = catalogue.matching(&wishes);
            let others: Vec<_> =
                catalogue.places().iter().filter(|p| !wanted.contains(p)).collect();
            wanted.into_iter().chain(others)
        });
        ranked.take(MOST_LISTED)
    }

    fn any_stop(&self) -> Value {
        let narrowed = self.asking.narrowed;
        let shaped = |pattern: String| {
            if narrowed { json!({"type": "string", "pattern": pattern}) } else { text(0, false) }
        };
        let clock = "([01][0-9]|2[0-3]):[0-5][0-9]";
        let time = match self.tour.arrivals {
            Arrivals::Stated => format!("^{clock}$"),
            _ => format!("^({clock})?$"),
        };
        let codes = self.currencies().join("|");
        let money = shaped(format!("^(0|[1-9][0-9]{{0,7}})([.][0-9]{{2}})? ({codes})$"));
        let minutes = match narrowed {
            true => whole(0, day_length(&self.tour.constraints).0),
            false => json!({"type": "integer"}),
        };
        let mut fields = self.place_fields();
        fields.extend([
            ("description", text(80, narrowed)),
            ("transport_mode", text(20, narrowed)),
            ("travel_time_from_previous", minutes.clone()),
            ("transport_cost", money.clone()),
            (self.tour.time_key(), shaped(time)),
            ("stay_duration", minutes),
            ("cost", money),
        ]);
        object(fields)
    }

    /// The fields that say where a stop is. With a catalogue, `place` comes first, so that a model
    /// chooses a place before it words the stop.
    fn place_fields(&self) -> Vec<(&'static str, Value)> {
        let constraints = &self.tour.constraints;
        let name = ("name", text(60, self.asking.narrowed));
        let Some(catalogue) = &constraints.places else { return vec![name] };
        let listed = catalogue.places().iter().map(|place| place.name.as_str());
        let other = (!constraints.catalogue_only).then_some(OTHER_PLACE);
        let place = match catalogue.places().len() <= MOST_PLACES_TO_CHOOSE_FROM {
            true => ("place", one_of(listed.chain(other))),
            false => ("place", json!({"type": "string"})),
        };
        if constraints.catalogue_only { vec![place] } else { vec![place, name] }
    }

    fn simple_stop(&self, share: &Share) -> Value {
        let mut stop = self.any_stop();
        let fields = &mut stop["properties"];
        fields["travel_time_from_previous"] = whole(share.journey / 2, share.journey);
        fields["stay_duration"] = whole(share.stay.div_ceil(4), share.stay);
        fields[self.tour.time_key()] = one_of([""]);
        if let Some((cost, fare)) = share.money {
            (fields["cost"], fields["transport_cost"]) = (whole(0, cost), whole(0, fare));
        }
        let known = self.places().filter_map(|place| self.known_stop(place, &stop, share));
        let known: Vec<Value> = known.collect();
        if known.is_empty() { stop } else { json!({"anyOf": known}) }
    }

    /// A stop with the catalogue's facts filled in, if the place is open and within the share.
    fn known_stop(&self, place: &Place, stop: &Value, share: &Share) -> Option<Value> {
        let (constraints, mut stop) = (&self.tour.constraints, stop.clone());
        let fields = &mut stop["properties"];
        for (key, _) in self.place_fields() {
            fields[key] = one_of([&*place.name]);
        }
        fields["transport_mode"] = one_of(["transit"]);
        if let Some(price) = place.price {
            let cost = constraints.convert(price, constraints.home_currency())?.approximate();
            share.money.is_none_or(|(most, _)| cost <= most as f64).then_some(())?;
            fields["cost"] = one_of([price.to_string()]);
        }
        if let Some(hours) = &place.hours {
            let start = constraints.day_start();
            let fits = |(opens, closes): &(Time, Time)| {
                let end = start.max(*opens) + Minutes(share.stay);
                end <= *closes && end <= start + day_length(constraints)
            };
            let (opens, _) = hours.spans(constraints.travel_date).into_iter().find(fits)?;
            fields[self.tour.time_key()] = one_of([start.max(opens).to_string()]);
        }
        Some(stop)
    }
}

fn whole<T: Into<Value>>(least: T, most: T) -> Value {
    json!({"type": "integer", "minimum": least.into(), "maximum": most.into()})
}

fn day_length(constraints: &Constraints) -> Minutes {
    let length = constraints.window_end().map(|end| end.since(constraints.day_start()));
    length.filter(|length| length.0 > 0).unwrap_or(Time::DAY)
}
