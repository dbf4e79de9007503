//! Proposing with `arrivals = "planned"`. The model names places, the planner lays out a day from
//! them, and the model then proposes that day or names others.

use serde_json::{Value, json};
use tourmeet_core::chat::Completion;
use tourmeet_core::{Cause, Fault, Note, Outcome, Reply, names};
use tourmeet_itinerary::Itinerary;
use tourmeet_subject::Offer;
use tourmeet_utility::{CatalogueIndex, lay_out};

use super::Tour;
use super::form::place_schema;
use crate::model::extract::{field, object_with, text_of};
use crate::model::schema::{object, one_of};
use crate::model::subject::{ProposalRequest, Subject};

/// A model that has seen so many days in one attempt, and wants yet another, has used that attempt.
const MOST_LAYOUTS: usize = 3;

impl Tour {
    /// The day for some names, and those of them that are not in it.
    pub(super) fn day_for(&self, wanted: &[String]) -> (Itinerary, Vec<String>) {
        let index = self.index.get_or_init(|| CatalogueIndex::new(self.constraints.clone()));
        let position = |name: &String| index.catalogue.position(name);
        let mut positions = Vec::new();
        for place in wanted.iter().filter_map(position) {
            positions.extend((!positions.contains(&place)).then_some(place));
        }
        let day = lay_out(index, &positions);
        let visited: Vec<_> =
            day.stops.iter().map(|stop| index.catalogue.position_of(stop)).collect();
        (day, wanted.iter().filter(|name| !visited.contains(&position(name))).cloned().collect())
    }

    /// What `name_places.j2` shows of the day that was laid out last, or null if there is none.
    pub(super) fn latest_layout(&self, proposal_request: &ProposalRequest) -> Value {
        let Some(wanted) = proposal_request.layouts.first() else { return Value::Null };
        let (day, left_out) = self.day_for(wanted);
        let is_listed = |name: &String| {
            self.constraints.places.as_ref().is_some_and(|all| all.position(name).is_some())
        };
        let (unfitted, unknown): (Vec<String>, Vec<String>) =
            left_out.into_iter().partition(is_listed);
        json!({
            "plan": self.describe(&Offer::Tour(day)),
            "unfitted": names::list(unfitted),
            "unknown": names::list(unknown),
        })
    }

    pub(super) fn places_schema(&self, proposal_request: &ProposalRequest) -> Value {
        let ProposalRequest { narrowed, ref layouts, settings, .. } = *proposal_request;
        let mut places = json!({"type": "array", "items": place_schema(&self.constraints, None)});
        if narrowed {
            places["minItems"] = usize::from(layouts.is_empty()).into();
            places["maxItems"] = settings.max_stops.into();
        }
        let decision = (!layouts.is_empty()).then(|| ("decision", one_of(["propose", "change"])));
        object(decision.into_iter().chain([("places", places)]).collect())
    }

    pub(super) fn read_places(
        &self,
        reply: &Completion,
        proposal_request: &ProposalRequest,
    ) -> Result<Outcome<Offer>, Fault> {
        let malformed = |why: &str| Fault::new(Cause::Malformed, why);
        let ProposalRequest { ref layouts, attempt, settings, .. } = *proposal_request;
        let reply = object_with(reply, if layouts.is_empty() { "places" } else { "decision" })?;
        match (layouts.first(), &*names::squash(&text_of(&reply, "decision"))) {
            (Some(wanted), "propose") => {
                return Ok(Outcome::Reply(Reply::Propose(Offer::Tour(self.day_for(wanted).0))));
            }
            (Some(_), "change") if layouts.len() >= MOST_LAYOUTS => {
                let why = "You changed the day too often. Name the places once more.";
                return Err(malformed(why));
            }
            (Some(_), "change") | (None, _) => {}
            (Some(_), _) => {
                return Err(malformed("\"decision\" must be \"propose\" or \"change\"."));
            }
        }
        let listed =
            field(&reply, "places").and_then(Value::as_array).filter(|listed| !listed.is_empty());
        let named: Option<Vec<&str>> =
            listed.and_then(|listed| listed.iter().map(Value::as_str).collect());
        let mut wanted: Vec<String> = Vec::new();
        for name in named
            .ok_or_else(|| malformed("\"places\" must be a list of the names of known places."))?
        {
            let name = names::inert(&names::shorten(name, 200));
            if !wanted.contains(&name) && wanted.len() < settings.max_stops as usize {
                wanted.push(name);
            }
        }
        let (day, left_out) = self.day_for(&wanted);
        if day.stops.is_empty() {
            let why =
                "None of those is a known place that is open and within the budget. Name others.";
            return Err(Fault::new(Cause::Constraint, why));
        }
        Ok(Note::LaidOut { wanted, left_out, attempt }.into())
    }
}
