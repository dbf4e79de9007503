//! The form that a model fills in to propose a tour.

use serde_json::{Value, json};
use tourmeet_core::Time;
use tourmeet_itinerary::{Arrivals, Constraints, OTHER_PLACE, Place};

use super::{STOPS_KEY, Tour};
use crate::model::schema::{list_of, object, one_of, text};
use crate::model::subject::ProposalRequest;

/// Providers limit the number of choices in a schema.
const MOST_PLACES_TO_CHOOSE_FROM: usize = 200;
/// The minutes that a stop and the journey to it usually take together.
const USUAL_MINUTES_A_STOP: u32 = 120;

pub(super) struct Form<'a> {
    tour: &'a Tour,
    proposal_request: &'a ProposalRequest<'a>,
}

impl<'a> Form<'a> {
    pub(super) fn new(tour: &'a Tour, proposal_request: &'a ProposalRequest<'a>) -> Self {
        Self { tour, proposal_request }
    }

    /// What the `propose` template needs to know.
    pub(super) fn guidance(&self) -> Value {
        json!({
            "stated_arrivals": self.tour.arrivals == Arrivals::Stated,
            "currencies": self.currencies(),
            "starts_at": self.tour.constraints.day_start().to_string(),
            "places": self.tour.list(self.places()),
            "catalogue_only": self.tour.constraints.catalogue_only,
            "other_place": OTHER_PLACE,
            "most_stops": self.most_stops(),
            "usual_stops": (day_length(&self.tour.constraints) / USUAL_MINUTES_A_STOP).clamp(1, self.most_stops()),
            "has_outline": self.has_outline(),
            "is_shortened": self.shortened_to().is_some(),
            // Users' own copies of the first release's template still ask for this.
            "simple": null,
        })
    }

    pub(super) fn schema(&self) -> Value {
        let narrowed = self.proposal_request.narrowed;
        let list = |item| list_of(item, 1..=self.most_stops(), narrowed);
        let names = self.has_outline().then(|| ("place_names", list(text(60, narrowed))));
        object(names.into_iter().chain([(STOPS_KEY, list(self.any_stop()))]).collect())
    }

    /// Whether the reply begins with the names of its stops. Without them, a small model copies the
    /// current plan and forgets the place that it meant to add.
    fn has_outline(&self) -> bool {
        self.proposal_request.settings.deliberates() && self.tour.arrivals != Arrivals::Stated
    }

    /// After two refused plans, a model is asked for fewer stops. No price or time is ever bounded
    /// to help it, since the bound would become its answer. Stated arrivals measure a model's own
    /// planning, so they get no help at all.
    fn shortened_to(&self) -> Option<u32> {
        let stops = match self.proposal_request.attempt {
            ..=2 => None,
            3 => Some(3),
            4.. => Some(2),
        };
        stops.filter(|_| self.tour.arrivals == Arrivals::Computed)
    }

    fn most_stops(&self) -> u32 {
        self.shortened_to().unwrap_or(u32::MAX).min(self.proposal_request.settings.max_stops)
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
        let is_stated = self.tour.arrivals == Arrivals::Stated;
        let time = if is_stated { format!("^{clock}$") } else { format!("^({clock})?$") };
        let codes = self.currencies().join("|");
        let money = shaped(format!("^(0|[1-9][0-9]{{0,7}})([.][0-9]{{2}})? ({codes})$"));
        let minutes = if narrowed {
            json!({"type": "integer", "minimum": 0, "maximum": Time::DAY.0})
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
        if constraints.places.is_none() {
            return vec![name];
        }
        let other = (!constraints.catalogue_only).then_some(OTHER_PLACE);
        let place = ("place", place_schema(constraints, other));
        if constraints.catalogue_only { vec![place] } else { vec![place, name] }
    }
}

/// The name of a place in the catalogue, or else the word `other`.
pub(super) fn place_schema(constraints: &Constraints, other: Option<&str>) -> Value {
    let places = constraints.places.as_ref().map_or(&[][..], |catalogue| catalogue.places());
    if places.len() <= MOST_PLACES_TO_CHOOSE_FROM {
        one_of(places.iter().map(|place| place.name.as_str()).chain(other))
    } else {
        json!({"type": "string"})
    }
}

/// The length of the day in minutes. One with no end is taken to be of a usual length.
fn day_length(constraints: &Constraints) -> u32 {
    constraints.window_end().map_or(9 * 60, |end| end.since(constraints.day_start()).0)
}
