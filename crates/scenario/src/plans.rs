//! Reading a proposed plan from a file, or from what a guest has sent.

use std::path::Path;

use serde_json::Value;
use tourmeet_document::{self as document, Diagnostics, Problems, text_within};
use tourmeet_itinerary::{Arrivals, Itinerary};
use tourmeet_subject::{Matter, Offer};

use crate::{Scenario, load};

/// The most characters in a plan's JSON. It is limited because every later prompt repeats the plan.
const LONGEST_PLAN: usize = 16_000;

impl Scenario {
    /// Reads `{"stops": […]}`, where the catalogue fills in what is left out and arrivals are
    /// worked out, or `{"choices": {issue: option}}`. The constraints are not checked here.
    pub fn read_plan(&self, plan: &Value) -> Result<Offer, Problems> {
        self.plan_from(plan, Arrivals::Computed)
    }

    /// Like [`Self::read_plan`], with a choice of how arrivals are found.
    #[doc(hidden)]
    pub fn plan_from(&self, plan: &Value, arrivals: Arrivals) -> Result<Offer, Problems> {
        let text = text_within("plan", &plan.to_string(), 0..=LONGEST_PLAN)?;
        let root = document::parse("plan.json", &text)?;
        let diagnostics = Diagnostics::new("plan");
        let offer = match &self.matter() {
            Matter::Decision(decision) => {
                Offer::Decision(load::outcome::read(&diagnostics.root(&root), decision))
            }
            Matter::Tour(constraints) => {
                let reading = load::itinerary::Reading { arrivals, fills_in: true };
                Offer::Tour(load::itinerary::read(&diagnostics.root(&root), constraints, reading))
            }
        };
        diagnostics.finish().map(|_| offer).map_err(Problems::placeless)
    }

    /// Reads an itinerary file, with its times as stated. It is not checked here.
    pub fn load_itinerary(&self, path: &Path) -> Result<Itinerary, Problems> {
        let file = path.display().to_string();
        let root = document::parse(&file, &document::read_text(path)?)?;
        let diagnostics = Diagnostics::new(&file);
        let reading = load::itinerary::Reading { arrivals: Arrivals::Stated, fills_in: false };
        let itinerary = load::itinerary::read(&diagnostics.root(&root), &self.constraints, reading);
        diagnostics.finish().map(|_| itinerary)
    }
}
