//! Reads a plan that a model has written out stop by stop.

use serde_json::Value;
use tourmeet_core::{Cause, Fault};
use tourmeet_itinerary::{DraftProblem, Itinerary, PlanDraft, StopDraft, parse_day};

use super::{BASE_KEY, REPLACED_KEY, STOPS_KEY, Tour};
use crate::model::extract::{Object, field, text_of};
use crate::model::subject::ProposalRequest;

const MOST_PROBLEMS_TOLD: usize = 8;

fn malformed(why: impl Into<String>) -> Fault {
    Fault::new(Cause::Malformed, why.into())
}

/// The items under a key as text. A single value counts as a list of one.
fn items(object: &Object, key: &str) -> Vec<String> {
    let text = |item: &Value| item.as_str().map_or_else(|| item.to_string(), String::from);
    match field(object, key) {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::Array(items)) => items.iter().map(text).collect(),
        Some(item) => vec![text(item)],
    }
}

impl Tour {
    pub(super) fn read_stops(
        &self,
        reply: &Object,
        proposal_request: &ProposalRequest,
    ) -> Result<Itinerary, Fault> {
        let stops = field(reply, STOPS_KEY).and_then(Value::as_array);
        let stops =
            stops.and_then(|stops| stops.iter().map(|stop| self.stop_draft(stop)).collect());
        let stops = stops.ok_or_else(|| malformed("\"stops\" must be a list of objects."))?;
        let days: Result<Vec<u32>, _> =
            items(reply, REPLACED_KEY).iter().map(|day| parse_day(day)).collect();
        let days = days.map_err(|error| malformed(format!("In \"{REPLACED_KEY}\", {error}.")))?;
        let amended =
            proposal_request.plan_to_amend.and_then(|(tabled, _)| tabled.proposal.as_tour());
        let draft = PlanDraft {
            stops,
            base: text_of(reply, BASE_KEY),
            fills_in: false,
            amends: amended.filter(|_| !days.is_empty()).map(|plan| (plan.clone(), days)),
        };
        draft.read(&self.constraints, self.arrivals).map_err(|problems| {
            let sentence = |DraftProblem { stop, key, message }: &DraftProblem| {
                let key = if *key == "start_time" { self.time_key() } else { key };
                format!("Stop {}, {key}: {message}.", stop + 1)
            };
            malformed(
                problems
                    .iter()
                    .take(MOST_PROBLEMS_TOLD)
                    .map(sentence)
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        })
    }

    fn stop_draft(&self, stop: &Value) -> Option<StopDraft> {
        let stop = stop.as_object()?;
        let mut draft = StopDraft::from_fields(|key| match key {
            "start_time" if field(stop, key).is_none() => text_of(stop, self.time_key()),
            _ => text_of(stop, key),
        });
        if self.constraints.is_trip() {
            draft.day = text_of(stop, "day");
            draft.who = items(stop, "who");
        }
        Some(draft)
    }
}
