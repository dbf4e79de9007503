//! Where a recommended plan comes from, and how it is read.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tourmeet_core::{Seed, named_enum};
use tourmeet_document::Problems;
use tourmeet_engine::Procedure;
use tourmeet_itinerary::Arrivals;
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::{Utility, baselines};

use crate::Scenario;

named_enum! {
    /// The recommenders that are built in.
    pub enum Baseline: "a recommender" {
        /// The plan with the greatest mean utility.
        Average = "average",
        /// The plan that is best for whoever is worst off.
        LeastMisery = "least_misery",
        /// The plan that is best for whoever is best off.
        MostPleasure = "most_pleasure",
        /// A valid plan that ignores the profiles.
        Random = "random",
    }
}

/// What gives a meeting a plan from outside the group.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recommender {
    /// One that is built in.
    Baseline(Baseline),
    /// The keys of this scenario's file in a folder of plans. They are kept in the scenario, so that
    /// another plan gives another meeting.
    Plan(Value),
    /// The name of a program in the user's config, or of a function that their program has added.
    Own(String),
}

impl Scenario {
    /// What gives this meeting a plan from outside the group, if anything does.
    #[doc(hidden)]
    pub fn plan_source(&self) -> Option<Recommender> {
        let is_optimum = self.protocol.procedure == Procedure::Optimum;
        self.recommender.clone().or(is_optimum.then_some(Recommender::Baseline(Baseline::Average)))
    }

    /// The name under which its recommendation is stored, if it has one.
    #[doc(hidden)]
    pub fn recommender_name(&self) -> Option<&str> {
        match &self.recommender {
            Some(Recommender::Baseline(baseline)) => Some(baseline.name()),
            Some(Recommender::Plan(_)) => Some("plans"),
            Some(Recommender::Own(name)) => Some(name),
            None => self.protocol.has_recommender().then_some(Procedure::Optimum.name()),
        }
    }

    /// What a user's own recommender is given. It has no labels, questions, observations or settings.
    #[doc(hidden)]
    pub fn for_recommender(&self, seed: Seed) -> Value {
        let mut scenario = self.without_annotations().to_file();
        scenario.as_object_mut().map(|keys| keys.shift_remove("settings"));
        let catalogue = self.constraints.places.as_ref().map(|catalogue| catalogue.places());
        json!({"scenario": scenario, "catalogue": catalogue, "seed": seed.for_provider()})
    }

    /// Reads a recommended plan. If it gives the time of every stop, those times are the ones that
    /// are checked. Otherwise they are worked out. A stop may be just the name of a place.
    #[doc(hidden)]
    pub fn read_recommendation(&self, plan: &Value) -> Result<Offer, Problems> {
        let mut plan = plan.clone();
        let mut is_timed = false;
        for path in ["", "/stops", "/destinations"] {
            let Some(Value::Array(stops)) = plan.pointer_mut(path) else { continue };
            for stop in stops.iter_mut().filter(|stop| stop.is_string()) {
                *stop = json!({"name": stop});
            }
            is_timed = stops.iter().all(|stop| !stop["start_time"].is_null());
        }
        self.plan_from(&plan, if is_timed { Arrivals::Stated } else { Arrivals::Computed }, None)
    }

    /// The plan of a built-in recommender, or none if it finds no valid one.
    ///
    /// `average` and `least_misery` keep to everyone's vetoes and reservations if any plan does, as
    /// the optimum by which meetings are measured does.
    #[doc(hidden)]
    pub fn baseline_plan(&self, baseline: Baseline, seed: Seed) -> Option<Offer> {
        let utilities = self.utilities();
        let people: Vec<&Utility> = utilities.0.iter().flatten().collect();
        let optima = || match self.matter() {
            Matter::Tour(_) => {
                let best = self.best_tours()?;
                let optima = [&best.max_welfare, &best.egalitarian];
                Some(optima.map(|best| best.as_ref().map(|best| Offer::Tour(best.plan.clone()))))
            }
            Matter::Decision(_) => {
                let best = &self.solve()?.solution;
                let optima = [&best.max_welfare, &best.egalitarian];
                Some(optima.map(|best| Some(Offer::Decision(best.as_ref()?.outcome.clone()))))
            }
        };
        match baseline {
            Baseline::Average => {
                let [most_welfare, _] = optima()?;
                let mean = |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64;
                most_welfare.or_else(|| baselines::best_found(&people, mean))
            }
            Baseline::LeastMisery => {
                let [_, egalitarian] = optima()?;
                let least = |all: &[f64]| all.iter().copied().fold(f64::INFINITY, f64::min);
                egalitarian.or_else(|| baselines::best_found(&people, least))
            }
            Baseline::MostPleasure => baselines::most_pleasure(&people),
            Baseline::Random => baselines::random_plan(&self.matter(), seed),
        }
    }
}
