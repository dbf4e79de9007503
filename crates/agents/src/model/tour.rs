//! Itineraries, as a model reads and writes them.

mod form;
mod planned;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};
use tourmeet_core::chat::Completion;
use tourmeet_core::{Cause, Fault, Outcome, Reply, names};
use tourmeet_itinerary::{Arrivals, Constraints, Difference, Itinerary, Place, Stop, StopDraft};
use tourmeet_subject::Offer;
use tourmeet_utility::CatalogueIndex;

use super::extract::{Object, field, object_with, text_of};
use super::subject::{OTHER_KIND, ProposalRequest, Subject};
use form::Form;

/// The most places that a prompt lists. A model must use `search` to find the rest.
const MOST_LISTED: usize = 40;
const STOPS_KEY: &str = "stops";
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
        let positions =
            self.shortlist.get_or_init(|| self.constraints.shortlist(&self.wishes, MOST_LISTED));
        positions.iter().filter_map(|at| self.constraints.places.as_ref()?.places().get(*at))
    }

    /// The key for a stop's time. A model that is asked for a `start_time` always writes one, so
    /// where the time is only an optional lower bound, the key has another name.
    fn time_key(&self) -> &'static str {
        if self.arrivals == Arrivals::Stated { "start_time" } else { "not_before" }
    }

    fn list<'a>(&self, places: impl Iterator<Item = &'a Place>) -> Value {
        let date = self.constraints.travel_date;
        let listed = |place: &Place| json!({"name": place.name, "facts": place.facts(date)});
        places.map(listed).collect()
    }
}

fn describe_stop(index: usize, stop: &Stop, constraints: &Constraints) -> String {
    let name = names::one_line(&constraints.stop_title(stop));
    let from = stop.start_time;
    let to = stop.end_time();
    let cost = if constraints.is_price_unknown(stop) {
        constraints.describe_cost(stop)
    } else {
        stop.cost.to_string()
    };
    let mut line = format!("{}. {from}-{to} {name}, {cost}", index + 1);
    let journey = [
        (index > 0).then(|| stop.travel_time_from_previous.to_string()),
        (index > 0 && !stop.transport_mode.is_empty())
            .then(|| names::one_line(&stop.transport_mode)),
        (!stop.transport_cost.is_zero()).then(|| format!("fare {}", stop.transport_cost)),
    ];
    let journey: Vec<String> = journey.into_iter().flatten().collect();
    if !journey.is_empty() {
        line += &format!(" (getting there: {})", journey.join(", "));
    }
    if !stop.description.is_empty() {
        line += &format!(": {}", super::history::quote(&stop.description));
    }
    line + "\n"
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
        let Some(plan) = offer.as_tour() else { return OTHER_KIND.into() };
        let line = |(index, stop)| describe_stop(index, stop, &self.constraints);
        let stops: String = plan.stops.iter().enumerate().map(line).collect();
        format!("{stops}Total: {}", self.constraints.describe_total(plan))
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
        Ok(Outcome::Reply(Reply::Propose(self.read_stops(&object_with(reply, STOPS_KEY)?)?)))
    }

    fn parts(&self, offer: &Offer) -> Vec<String> {
        let stops = offer.as_tour().into_iter().flat_map(|plan| &plan.stops);
        let mut parts: Vec<String> =
            stops.map(|stop| names::one_line(&self.constraints.stop_title(stop))).collect();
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
        visited.any(|at| catalogue.places()[at].name == place)
    }
}

impl Tour {
    fn read_stops(&self, reply: &Object) -> Result<Offer, Fault> {
        let malformed = |why: String| Fault::new(Cause::Malformed, why);
        let draft = |stop: &Value| {
            let stop = stop.as_object()?;
            Some(StopDraft::from_fields(|key| match key {
                "start_time" if field(stop, key).is_none() => text_of(stop, self.time_key()),
                _ => text_of(stop, key),
            }))
        };
        let stops = field(reply, STOPS_KEY).and_then(Value::as_array);
        let drafts: Option<Vec<StopDraft>> =
            stops.and_then(|stops| stops.iter().map(draft).collect());
        let drafts =
            drafts.ok_or_else(|| malformed("\"stops\" must be a list of objects.".into()))?;
        Itinerary::from_drafts(&drafts, &self.constraints, self.arrivals).map(Offer::Tour).map_err(
            |problems| {
                let sentences = problems.iter().take(8).map(|problem| {
                    let key =
                        if problem.key == "start_time" { self.time_key() } else { problem.key };
                    format!("Stop {}, {key}: {}.", problem.stop + 1, problem.message)
                });
                malformed(sentences.collect::<Vec<_>>().join(" "))
            },
        )
    }
}
