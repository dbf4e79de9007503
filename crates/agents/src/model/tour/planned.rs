//! Proposing with `arrivals = "planned"`. The model names places, the planner lays out a day from
//! them, and the model then proposes that day or changes it.

use serde_json::{Value, json};
use tourmeet_core::chat::Completion;
use tourmeet_core::{Cause, Fault, Minutes, Note, Outcome, Reply, names};
use tourmeet_itinerary::{Itinerary, Place};
use tourmeet_subject::Offer;
use tourmeet_utility::{CatalogueIndex, lay_out};

use super::Tour;
use super::form::{Form, place_schema};
use crate::model::extract::{Object, field, object_with, text_of};
use crate::model::schema::{list_of, object, one_of};
use crate::model::subject::{ProposalRequest, Subject};

/// A model that has seen so many days in one attempt can only propose the last, or withdraw it.
const MOST_LAYOUTS: usize = 3;
const TIME_FOR_ANOTHER_STOP: Minutes = Minutes(90);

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
        let base = self.constraints.base_position(&day);
        let visited = [visited, base.map(Some).into_iter().collect()].concat();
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
        let constraints = &self.constraints;
        let is_meal = |stop| constraints.place_of(stop).is_some_and(Place::is_meal);
        let end = constraints.window_end().filter(|_| constraints.days.is_none());
        let spare = end.zip(day.ends_at()).map(|(end, last)| end.since(last));
        let offer = Offer::Tour(day.clone());
        json!({
            "spare_time": spare.filter(|spare| *spare >= TIME_FOR_ANOTHER_STOP).map(|spare| spare.to_string()),
            "lacks_meal": self.listed_places().any(Place::is_meal) && !day.stops.iter().any(is_meal),
            "is_last": proposal_request.layouts.len() >= MOST_LAYOUTS,
            "missing_goal": names::list(self.missing_goal(proposal_request, &offer)),
            "lacks_a_wish": self.lacks_a_wish(proposal_request, &offer),
            "plan": self.describe(&offer),
            "unfitted": names::list(unfitted),
            "unknown": names::list(unknown),
        })
    }

    /// The places that the proposer's own goal names, and that the day lacks.
    fn missing_goal(&self, proposal_request: &ProposalRequest, day: &Offer) -> Vec<String> {
        let ProposalRequest { persona, settings, .. } = proposal_request;
        let goal = if settings.deliberates() { &*persona.personal_goals } else { "" };
        self.named_but_absent(goal, day)
    }

    /// Whether the day lacks a place that the proposer or one of the others has asked for.
    fn lacks_a_wish(&self, proposal_request: &ProposalRequest, day: &Offer) -> bool {
        !self.missing_goal(proposal_request, day).is_empty()
            || proposal_request.wishes.iter().any(|place| !self.visits(day, place))
    }

    pub(super) fn places_schema(&self, proposal_request: &ProposalRequest) -> Value {
        let ProposalRequest { narrowed, ref layouts, .. } = *proposal_request;
        let wanted = Form::new(self, proposal_request).places_to_name();
        let list = |item, least| list_of(item, least..=*wanted.end(), narrowed);
        let any_place = || place_schema(&self.constraints, None);
        let Some(latest) = layouts.first() else {
            return object(vec![("places", list(any_place(), *wanted.start()))]);
        };
        if narrowed && layouts.len() >= MOST_LAYOUTS {
            return object(vec![("decision", one_of(["propose", "withdraw"]))]);
        }
        // A small model would otherwise add the places that the day has already.
        let day = Offer::Tour(self.day_for(latest).0);
        let listed = || self.listed_places().map(|place| &*place.name);
        let among = |is_in_day: bool| {
            let choices: Vec<&str> =
                listed().filter(|name| self.visits(&day, name) == is_in_day).collect();
            let is_complete = narrowed && self.unlisted_places() == 0 && !choices.is_empty();
            list(if is_complete { one_of(choices) } else { any_place() }, 0)
        };
        // It also forgets most of a list that it must write again, so it names only the changes.
        let mut keys = vec![("add", among(false)), ("drop", among(true))];
        // With the decision first, it proposes a day that lacks what was asked for. With the lists
        // first, it always fills them, and so spoils a day that lacks nothing.
        let is_lacking = self.lacks_a_wish(proposal_request, &day);
        let position = if narrowed && is_lacking { keys.len() } else { 0 };
        let decisions = ["propose", "change"].into_iter().chain((!narrowed).then_some("withdraw"));
        keys.insert(position, ("decision", one_of(decisions)));
        object(keys)
    }

    /// The places of a day after a reply's changes, or none if those would change nothing. The place
    /// that was wanted most stays first, and the new ones come next.
    fn changed(&self, fitted: Vec<String>, reply: &Object) -> Result<Option<Vec<String>>, Fault> {
        let position = |name: &String| self.constraints.places.as_ref()?.position(name);
        let is_among = |name: &String, others: &[String]| {
            others.iter().any(|other| position(other) == position(name))
        };
        let (mut added, dropped) = (names_under("add", reply)?, names_under("drop", reply)?);
        added.retain(|name| !is_among(name, &fitted));
        let (gone, mut places): (Vec<String>, Vec<String>) =
            fitted.into_iter().partition(|name| is_among(name, &dropped));
        let is_changed = !(added.is_empty() && gone.is_empty());
        let after_first = places.len().min(1);
        places.splice(after_first..after_first, added);
        Ok(is_changed.then_some(places))
    }

    pub(super) fn read_places(
        &self,
        reply: &Completion,
        proposal_request: &ProposalRequest,
    ) -> Result<Outcome<Offer>, Fault> {
        let malformed = |why: &str| Fault::new(Cause::Malformed, why);
        let ProposalRequest { ref layouts, attempt, .. } = *proposal_request;
        let reply = object_with(reply, if layouts.is_empty() { "places" } else { "decision" })?;
        let named = if let Some(wanted) = layouts.first() {
            let (day, left_out) = self.day_for(wanted);
            let fitted: Vec<String> =
                wanted.iter().filter(|name| !left_out.contains(name)).cloned().collect();
            // The lists count even beside "propose", so that no day is proposed with a place that
            // its proposer has just dropped.
            match (
                self.changed(fitted.clone(), &reply)?,
                &*names::squash(&text_of(&reply, "decision")),
            ) {
                (None, "propose") => return Ok(Outcome::Reply(Reply::Propose(Offer::Tour(day)))),
                (_, "withdraw") => return Err(malformed("You withdrew your plan.")),
                _ if layouts.len() >= MOST_LAYOUTS => {
                    return Err(malformed("You changed the day too often."));
                }
                // A change that changes nothing shows the day again, since a refusal would lose it.
                (places, _) => places.unwrap_or(fitted),
            }
        } else {
            names_under("places", &reply)?
        };
        let most = *Form::new(self, proposal_request).places_to_name().end() as usize;
        let mut wanted: Vec<String> = Vec::new();
        for name in named {
            if !wanted.contains(&name) && wanted.len() < most {
                wanted.push(name);
            }
        }
        let (day, left_out) = self.day_for(&wanted);
        if day.stops.is_empty() {
            let why = if self.constraints.is_trip() {
                "No valid plan can be made of those. Name more known places, enough for every day."
            } else {
                "None of those is a known place that is open and within the budget. Name others."
            };
            return Err(Fault::new(Cause::Constraint, why));
        }
        Ok(Note::LaidOut { wanted, left_out, attempt }.into())
    }
}

/// The names in one of a reply's lists. A list that is left out is empty.
fn names_under(key: &str, reply: &Object) -> Result<Vec<String>, Fault> {
    let Some(listed) = field(reply, key) else { return Ok(Vec::new()) };
    let name = |name: &Value| Some(names::inert(&names::shorten(name.as_str()?, 200)));
    listed.as_array().and_then(|listed| listed.iter().map(name).collect()).ok_or_else(|| {
        let why = format!("\"{key}\" must be a list of the names of known places.");
        Fault::new(Cause::Malformed, why)
    })
}
