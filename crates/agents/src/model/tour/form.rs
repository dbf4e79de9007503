//! The form that a model fills in to propose a tour.

use serde_json::{Value, json};
use tourmeet_core::{Minutes, Time};
use tourmeet_itinerary::{Arrivals, Constraints, OTHER_PLACE, Opening, Place};

use super::Tour;
use crate::model::schema::{object, one_of, text};
use crate::model::subject::{ProposalRequest, Subject};

/// From this attempt on, a model is asked for a simple plan.
const FIRST_SIMPLE_ATTEMPT: u32 = 3;
/// Providers limit the number of choices in a schema.
const MOST_PLACES_TO_CHOOSE_FROM: usize = 200;
const LONGEST_SIMPLE_STAY: u32 = 120;
const LONGEST_SIMPLE_JOURNEY: u32 = 45;

/// The time and money that each stop may use in a simple plan. A plan that keeps to it cannot
/// exceed the day or the budget. A model that has twice failed to give a valid plan is asked for
/// such a plan.
struct StopAllowance {
    stops: u32,
    stay: u32,
    journey: u32,
    /// The cost and the fare, in whole units of the budget's currency.
    money: Option<(u64, u64)>,
}

pub(super) struct Form<'a> {
    tour: &'a Tour,
    proposal_request: &'a ProposalRequest<'a>,
    allowance: Option<StopAllowance>,
}

impl<'a> Form<'a> {
    pub(super) fn new(tour: &'a Tour, proposal_request: &'a ProposalRequest<'a>) -> Self {
        // Stated arrivals measure a model's own planning, so they get no help.
        let simple =
            proposal_request.attempt >= FIRST_SIMPLE_ATTEMPT && tour.arrivals == Arrivals::Computed;
        let allowance = simple.then(|| {
            let stops = if proposal_request.attempt == FIRST_SIMPLE_ATTEMPT { 3 } else { 2 };
            let stops = proposal_request.settings.max_stops.min(stops);
            let minutes = day_length(&tour.constraints).0 / stops;
            let journey = LONGEST_SIMPLE_JOURNEY.min(minutes / 3);
            let money = tour.constraints.budget.map(|budget| {
                let each = budget.approximate() as u64 / u64::from(stops);
                (each - each / 5, each / 5)
            });
            StopAllowance {
                stops,
                stay: LONGEST_SIMPLE_STAY.min(minutes - journey).max(1),
                journey,
                money,
            }
        });
        Self { tour, proposal_request, allowance }
    }

    /// What the `propose` template needs to know.
    pub(super) fn guidance(&self) -> Value {
        let simple = |allowance: &StopAllowance| {
            let (cost, fare) = allowance.money.unzip();
            json!({"stay": allowance.stay, "journey": allowance.journey, "cost": cost, "fare": fare})
        };
        json!({
            "stated_arrivals": self.tour.arrivals == Arrivals::Stated,
            "currencies": self.currencies(),
            "starts_at": self.tour.constraints.day_start().to_string(),
            "places": self.tour.list(self.places()),
            "catalogue_only": self.tour.constraints.catalogue_only,
            "other_place": OTHER_PLACE,
            "most_stops": self.most_stops(),
            "simple": self.allowance.as_ref().map(simple),
        })
    }

    pub(super) fn schema(&self) -> Value {
        let mut stops = Value::from_iter([("type", "array".into()), ("items", self.any_stop())]);
        if self.proposal_request.narrowed {
            stops["minItems"] = 1.into();
            stops["maxItems"] = self.most_stops().into();
            if let Some(allowance) = &self.allowance {
                stops["items"] = self.simple_stop(allowance);
            }
        }
        object(vec![(Tour::REPLY_KEY, stops)])
    }

    fn most_stops(&self) -> u32 {
        self.allowance
            .as_ref()
            .map_or(self.proposal_request.settings.max_stops, |allowance| allowance.stops)
    }

    fn currencies(&self) -> Vec<&'static str> {
        let constraints = &self.tour.constraints;
        let rated = constraints.exchange_rates.keys().copied();
        [constraints.home_currency()].into_iter().chain(rated).map(|c| c.code()).collect()
    }

    /// The places to list in the prompt. Those that match the persona's wishes come first.
    fn places(&self) -> impl Iterator<Item = &'a Place> {
        let persona = self.proposal_request.persona;
        let wishes = format!("{} {}", persona.personal_goals, persona.preferences);
        let catalogue = self.tour.constraints.places.iter();
        let wanted: Vec<&Place> =
            catalogue.flat_map(|catalogue| catalogue.matching(&wishes)).collect();
        let mut listed: Vec<&Place> = self.tour.listed_places().collect();
        listed.sort_by_key(|place| {
            wanted.iter().position(|one| one.name == place.name).unwrap_or(usize::MAX)
        });
        listed.into_iter()
    }

    fn any_stop(&self) -> Value {
        let narrowed = self.proposal_request.narrowed;
        let shaped = |pattern: String| {
            if narrowed { json!({"type": "string", "pattern": pattern}) } else { text(0, false) }
        };
        let clock = "([01][0-9]|2[0-3]):[0-5][0-9]";
        let time = match self.tour.arrivals {
            Arrivals::Stated => format!("^{clock}$"),
            Arrivals::Computed => format!("^({clock})?$"),
            _ => unreachable!(),
        };
        let codes = self.currencies().join("|");
        let money = shaped(format!("^(0|[1-9][0-9]{{0,7}})([.][0-9]{{2}})? ({codes})$"));
        let minutes = if narrowed {
            whole(0, day_length(&self.tour.constraints).0)
        } else {
            json!({"type": "integer"})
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
        let name = ("name", text(60, self.proposal_request.narrowed));
        let Some(catalogue) = &constraints.places else { return vec![name] };
        let listed = catalogue.places().iter().map(|place| place.name.as_str());
        let other = (!constraints.catalogue_only).then_some(OTHER_PLACE);
        let place = if catalogue.places().len() <= MOST_PLACES_TO_CHOOSE_FROM {
            ("place", one_of(listed.chain(other)))
        } else {
            ("place", json!({"type": "string"}))
        };
        if constraints.catalogue_only { vec![place] } else { vec![place, name] }
    }

    fn simple_stop(&self, allowance: &StopAllowance) -> Value {
        let mut stop = self.any_stop();
        let fields = &mut stop["properties"];
        fields["travel_time_from_previous"] = whole(allowance.journey / 2, allowance.journey);
        fields["stay_duration"] = whole(allowance.stay.div_ceil(4), allowance.stay);
        fields[self.tour.time_key()] = one_of([""]);
        if let Some((cost, fare)) = allowance.money {
            fields["cost"] = whole(0, cost);
            fields["transport_cost"] = whole(0, fare);
        }
        let known = self.places().filter_map(|place| self.known_stop(place, &stop, allowance));
        let known: Vec<Value> = known.collect();
        if known.is_empty() { stop } else { json!({"anyOf": known}) }
    }

    /// The schema of a stop at one place, with the catalogue's facts filled in. It is none if the
    /// place is closed or costs more than the allowance.
    fn known_stop(&self, place: &Place, stop: &Value, allowance: &StopAllowance) -> Option<Value> {
        let constraints = &self.tour.constraints;
        let mut stop = stop.clone();
        let fields = &mut stop["properties"];
        for (key, _) in self.place_fields() {
            fields[key] = one_of([&*place.name]);
        }
        fields["transport_mode"] = one_of(["transit"]);
        if let Some(price) = place.price {
            let cost = constraints.convert(price, constraints.home_currency())?.approximate();
            allowance.money.is_none_or(|(most, _)| cost <= most as f64).then_some(())?;
            fields["cost"] = one_of([price.to_string()]);
        }
        if let Some(openings) = place.openings(constraints.travel_date) {
            let start = constraints.day_start();
            let fits = |Opening { opens, closes, .. }: &Opening| {
                let end = start.max(*opens) + Minutes(allowance.stay);
                end <= *closes && end <= start + day_length(constraints)
            };
            let opens = openings.into_iter().find(fits)?.opens;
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
