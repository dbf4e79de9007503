//! The form that a model fills in to propose a tour.

use std::ops::RangeInclusive;

use serde_json::{Value, json};
use tourmeet_core::Time;
use tourmeet_itinerary::{Arrivals, Base, Constraints, OTHER_PLACE, Place};

use super::{BASE_KEY, REPLACED_KEY, STOPS_KEY, Tour};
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
        let constraints = &self.tour.constraints;
        json!({
            "stated_arrivals": self.tour.arrivals == Arrivals::Stated,
            "currencies": self.currencies(),
            "starts_at": self.tour.constraints.day_start().to_string(),
            "places": self.tour.list(self.places()),
            "catalogue_only": self.tour.constraints.catalogue_only,
            "other_place": OTHER_PLACE,
            "most_stops": self.most_stops(),
            "usual_stops": self.usual_stops(),
            "least_places": self.places_to_name().start(),
            "most_places": self.places_to_name().end(),
            "days": constraints.day_count(),
            "bases": self.bases(),
            "has_base": constraints.base.is_some(),
            "has_appointments": !(constraints.meals.is_empty() && constraints.bookings.is_empty()),
            "subgroups": constraints.subgroups,
            "amended": self.amended().map(|(number, is_current)| json!({"number": number, "is_current": is_current})),
            "has_outline": self.has_outline(),
            "is_shortened": self.shortened_to().is_some(),
            // Users' own copies of the first release's template still ask for this.
            "simple": null,
        })
    }

    pub(super) fn schema(&self) -> Value {
        let narrowed = self.proposal_request.narrowed;
        let constraints = &self.tour.constraints;
        let days = constraints.day_count();
        let list = |item| list_of(item, 1..=self.most_stops() * days, narrowed);
        // A schema that is not narrowed must not change when there comes to be a plan to amend.
        let may_amend = days > 1 && (self.amended().is_some() || !narrowed);
        let fields = [
            may_amend.then(|| (REPLACED_KEY, list_of(self.any_day(), 0..=days, narrowed))),
            Some(self.bases())
                .filter(|bases| !bases.is_empty())
                .map(|bases| (BASE_KEY, one_of(bases))),
            self.has_outline().then(|| ("place_names", list(text(60, narrowed)))),
            Some((STOPS_KEY, list(self.any_stop()))),
        ];
        object(fields.into_iter().flatten().collect())
    }

    /// The number of the proposal whose days a reply may replace, and whether it is the current plan.
    fn amended(&self) -> Option<(u32, bool)> {
        let (tabled, is_current) = self.proposal_request.plan_to_amend?;
        self.tour.constraints.days.map(|_| (tabled.number, is_current))
    }

    fn any_day(&self) -> Value {
        json!({"type": "integer", "enum": (1..=self.tour.constraints.day_count()).collect::<Value>()})
    }

    /// The lodgings among which a plan picks its base. There are none unless it must pick one.
    fn bases(&self) -> Vec<&'a str> {
        let picks = self.tour.constraints.base == Some(Base::Any);
        let lodgings =
            self.tour.listed_places().filter(|place| picks && place.has_tag(Place::LODGING));
        lodgings.map(|place| &*place.name).collect()
    }

    fn usual_stops(&self) -> u32 {
        (day_length(&self.tour.constraints) / USUAL_MINUTES_A_STOP).clamp(1, self.most_stops())
    }

    /// How many places a model names for the planner. A small model that may name fewer leaves half
    /// of the day empty.
    pub(super) fn places_to_name(&self) -> RangeInclusive<u32> {
        let constraints = &self.tour.constraints;
        let days = constraints.day_count();
        let listed = self.tour.listed_places().count() as u32;
        let unnamed = constraints.meals.len() as u32;
        let most = self.most_stops() * days;
        (self.usual_stops().saturating_sub(unnamed) * days + 2).min(most).min(listed).max(1)..=most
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
        // The meals and bookings of a day must still fit, with one stop besides.
        let constraints = &self.tour.constraints;
        let least = (constraints.meals.len() + constraints.bookings.len()) as u32 + 1;
        stops.filter(|_| self.tour.arrivals == Arrivals::Computed).map(|stops| stops.max(least))
    }

    /// The most stops in one day.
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
        let constraints = &self.tour.constraints;
        let mut fields = Vec::from_iter(constraints.days.map(|_| ("day", self.any_day())));
        fields.extend(self.place_fields());
        if constraints.subgroups {
            let person = one_of(constraints.travellers.iter().map(|traveller| &*traveller.name));
            fields
                .push(("who", list_of(person, 0..=constraints.travellers.len() as u32, narrowed)));
        }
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
