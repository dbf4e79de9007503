//! Reading a proposed plan from a file, or from what a guest has sent.

use std::path::Path;

use serde_json::Value;
use tourmeet_document::{self as document, Diagnostics, Node, Problems, text_within};
use tourmeet_itinerary::{Arrivals, Itinerary};
use tourmeet_subject::{Matter, Offer};

use crate::{Scenario, load};

/// The most characters in a plan's JSON, for each day. It is limited because every later prompt
/// repeats the plan.
const LONGEST_PLAN: usize = 16_000;

impl Scenario {
    /// Reads `{"stops": […]}`, where the catalogue fills in what is left out and arrivals are
    /// worked out, or `{"choices": {issue: option}}`. The constraints are not checked here.
    pub fn read_plan(&self, plan: &Value) -> Result<Offer, Problems> {
        self.plan_from(plan, Arrivals::Computed, None)
    }

    /// Like [`Self::read_plan`], for a plan that may replace days of `to_amend`.
    #[doc(hidden)]
    pub fn read_amendment(
        &self,
        plan: &Value,
        to_amend: Option<&Offer>,
    ) -> Result<Offer, Problems> {
        self.plan_from(plan, Arrivals::Computed, to_amend)
    }

    /// Like [`Self::read_plan`], with a choice of how arrivals are found, and with the plan whose days
    /// `replace_days` replaces.
    #[doc(hidden)]
    pub fn plan_from(
        &self,
        plan: &Value,
        arrivals: Arrivals,
        to_amend: Option<&Offer>,
    ) -> Result<Offer, Problems> {
        let longest = LONGEST_PLAN * self.constraints.day_count() as usize;
        let text = text_within("plan", &plan.to_string(), 0..=longest)?;
        let root = document::parse("plan.json", &text)?;
        let diagnostics = Diagnostics::new("plan");
        let offer = match &self.matter() {
            Matter::Decision(decision) => {
                Offer::Decision(load::outcome::read(&diagnostics.root(&root), decision))
            }
            Matter::Tour(constraints) => {
                let plan_to_amend = to_amend.and_then(Offer::as_tour);
                let reading = load::itinerary::Reading { arrivals, fills_in: true, plan_to_amend };
                Offer::Tour(load::itinerary::read(&diagnostics.root(&root), constraints, reading))
            }
        };
        diagnostics.finish().map(|_| offer).map_err(Problems::placeless)
    }

    /// Reads an itinerary file, with its times as stated. A bare list of places is laid out as a
    /// recommender's is. The plan is not checked here.
    pub fn load_itinerary(&self, path: &Path) -> Result<Itinerary, Problems> {
        let file = path.display().to_string();
        let root = document::parse(&file, &document::read_text(path)?)?;
        if let Some(places) = names_alone(&root) {
            let in_this_file = |mut problems: Problems| {
                problems.0.iter_mut().for_each(|problem| problem.source.clone_from(&file));
                problems
            };
            let plan = self.read_recommendation(&places).map_err(in_this_file)?;
            return Ok(plan.as_tour().cloned().unwrap_or_default());
        }
        let reading = load::itinerary::Reading {
            arrivals: Arrivals::Stated,
            fills_in: false,
            plan_to_amend: None,
        };
        let diagnostics = Diagnostics::new(&file);
        let itinerary = load::itinerary::read(&diagnostics.root(&root), &self.constraints, reading);
        diagnostics.finish().map(|_| itinerary)
    }
}

/// The file as JSON, if it is a list of names and nothing else.
fn names_alone(root: &Node) -> Option<Value> {
    let document::Value::List(stops) = &root.value else { return None };
    let name = |stop: &Node| {
        if let document::Value::Text(name) = &stop.value { Some(name.to_string()) } else { None }
    };
    stops.first().and(stops.iter().map(name).collect())
}
