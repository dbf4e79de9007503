//! Itineraries, as a model reads and writes them.

mod description;
mod form;
mod planned;
mod reading;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};
use tourmeet_core::chat::Completion;
use tourmeet_core::{Fault, Outcome, Reply, names};
use tourmeet_itinerary::{Arrivals, Constraints, Difference, Place};
use tourmeet_subject::Offer;
use tourmeet_utility::CatalogueIndex;

use super::extract::object_with;
use super::subject::{OTHER_KIND, ProposalRequest, Subject};
use form::Form;

/// The most places that a prompt lists for one day. A model must use `search` to find the rest.
const MOST_LISTED: usize = 40;
/// A longer trip has so many more for each further day, for up to a week.
const LISTED_FOR_A_FURTHER_DAY: usize = 10;
const STOPS_KEY: &str = "stops";
const BASE_KEY: &str = "base";
const REPLACED_KEY: &str = "replace_days";
/// Each word of a speech is compared with every name in the catalogue, so only its start is searched.
const LONGEST_WORDS_SEARCHED: usize = 1_000;

/// The [`Subject`] of a meeting that plans a tour.
pub struct Tour {
    constraints: Arc<Constraints>,
    arrivals: Arrivals,
    wishes: Vec<String>,
    shortlist: OnceLock<Vec<usize>>,
    /// This is built only if the planner lays out a day.
    index: OnceLock<CatalogueIndex>,
}

impl Tour {
    /// `arrivals` says whether the model states arrival times, or they are worked out for it.
    /// `wishes` has some words for what each participant wants, by which the places of a large
    /// catalogue are chosen for the prompts.
    pub fn new(constraints: Arc<Constraints>, arrivals: Arrivals, wishes: Vec<String>) -> Self {
        Self { constraints, arrivals, wishes, shortlist: OnceLock::new(), index: OnceLock::new() }
    }

    /// The places that prompts list. They are the same for everyone.
    fn listed_places(&self) -> impl Iterator<Item = &Place> {
        let further_days = self.constraints.day_count().min(7) as usize - 1;
        let most = MOST_LISTED + LISTED_FOR_A_FURTHER_DAY * further_days;
        let positions =
            self.shortlist.get_or_init(|| self.constraints.shortlist(&self.wishes, most));
        positions.iter().filter_map(|at| self.constraints.places.as_ref()?.places().get(*at))
    }

    /// The key for a stop's time. A model that is asked for a `start_time` always writes one, so
    /// where the time is only an optional lower bound, the key has another name.
    fn time_key(&self) -> &'static str {
        if self.arrivals == Arrivals::Stated { "start_time" } else { "not_before" }
    }

    fn list<'a>(&self, places: impl Iterator<Item = &'a Place>) -> Value {
        let listed =
            |place: &Place| json!({"name": place.name, "facts": self.constraints.facts_of(place)});
        places.map(listed).collect()
    }
}

impl Subject for Tour {
    type Proposal = Offer;

    fn template(&self) -> &'static str {
        if self.arrivals == Arrivals::Planned { "name_places.j2" } else { "propose.j2" }
    }

    fn constraints(&self) -> Vec<String> {
        self.constraints.describe()
    }

    fn describe(&self, offer: &Offer) -> String {
        offer
            .as_tour()
            .map_or(OTHER_KIND.into(), |plan| description::describe(plan, &self.constraints))
    }

    fn difference(&self, current: &Offer, proposed: &Offer) -> String {
        let Some((current, proposed)) = current.as_tour().zip(proposed.as_tour()) else {
            return OTHER_KIND.into();
        };
        Difference::between(current, proposed, &self.constraints).to_string()
    }

    fn background_facts(&self) -> Value {
        json!({"places": self.list(self.listed_places())})
    }

    fn unlisted_places(&self) -> usize {
        let all = self.constraints.places.as_ref().map_or(0, |catalogue| catalogue.places().len());
        all - self.listed_places().count()
    }

    fn guidance(&self, proposal_request: &ProposalRequest) -> Value {
        let mut guidance = Form::new(self, proposal_request).guidance();
        guidance["layout"] = self.latest_layout(proposal_request);
        guidance
    }

    fn draft(&self, proposal_request: &ProposalRequest) -> Option<Offer> {
        proposal_request.layouts.first().map(|wanted| Offer::Tour(self.day_for(wanted).0))
    }

    fn schema(&self, proposal_request: &ProposalRequest) -> Value {
        if self.arrivals == Arrivals::Planned {
            self.places_schema(proposal_request)
        } else {
            Form::new(self, proposal_request).schema()
        }
    }

    fn read(
        &self,
        reply: &Completion,
        proposal_request: &ProposalRequest,
    ) -> Result<Outcome<Offer>, Fault> {
        if self.arrivals == Arrivals::Planned {
            return self.read_places(reply, proposal_request);
        }
        let plan = self.read_stops(&object_with(reply, STOPS_KEY)?, proposal_request)?;
        Ok(Outcome::Reply(Reply::Propose(Offer::Tour(plan))))
    }

    fn parts(&self, offer: &Offer) -> Vec<String> {
        let stops = offer.as_tour().into_iter().flat_map(|plan| &plan.stops);
        let part = |stop| names::one_line(&self.constraints.stop_title_with_people(stop));
        let mut parts: Vec<String> = stops.map(part).collect();
        parts.extend(offer.as_tour().and_then(|plan| plan.base.clone()));
        let mut seen = BTreeSet::new();
        parts.retain(|part| seen.insert(part.clone()));
        parts
    }

    fn named_but_absent(&self, words: &str, offer: &Offer) -> Vec<String> {
        let mut named = self.places_named(words);
        named.retain(|place| !self.visits(offer, place));
        named
    }

    fn places_named(&self, words: &str) -> Vec<String> {
        let Some(catalogue) = &self.constraints.places else { return Vec::new() };
        let mut named = catalogue.all_mentioned(&names::shorten(words, LONGEST_WORDS_SEARCHED));
        let mut seen = BTreeSet::new();
        named.retain(|place| seen.insert(*place));
        named.into_iter().map(|place| catalogue.places()[place].name.clone()).collect()
    }

    fn visits(&self, offer: &Offer, place: &str) -> bool {
        let Some((catalogue, plan)) = self.constraints.places.as_ref().zip(offer.as_tour()) else {
            return false;
        };
        let mut visited = plan.stops.iter().flat_map(|stop| catalogue.positions_involved(stop));
        plan.base.as_deref() == Some(place)
            || visited.any(|at| catalogue.places()[at].name == place)
    }
}
