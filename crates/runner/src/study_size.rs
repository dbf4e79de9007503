//! How many meetings a study comes to, counted without making their ids.
//!
//! An id is a hash of the whole scenario, with its catalogue or its issues. The conditions of an
//! experiment share those, so here each of them is hashed only once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_decision::Decision;
use tourmeet_itinerary::Catalogue;
use tourmeet_store::Condition;

use crate::plan::MOST_MEETINGS;
use crate::{Problem, Problems, Scenario, Study, scenario};

/// The meetings that a study's plan has, if no flag changes it.
#[derive(Debug, PartialEq)]
pub struct StudySize {
    /// One that several conditions share is counted once.
    pub meetings: u64,
    /// An experiment's conditions, each with its label and its number of meetings.
    pub conditions: Vec<(String, usize)>,
}

impl Study {
    /// It fails if there are more meetings than a plan may have.
    #[doc(hidden)]
    pub fn size(&self) -> Result<StudySize, Problems> {
        let Some(design) = &self.design else {
            return Ok(StudySize { meetings: self.scenarios.len() as u64, conditions: Vec::new() });
        };
        let mut setups = DistinctSetups::default();
        let mut conditions = Vec::new();
        for (factors, positions) in &design.conditions {
            let mut seatings = 0;
            for scenario in &self.scenarios[positions.clone()] {
                let rotations = if design.rotate_seats { scenario.participants.len() } else { 1 };
                for places in 0..rotations {
                    let mut rotated = Scenario::clone(scenario);
                    rotated.participants.rotate_left(places);
                    setups.insert(rotated);
                }
                seatings += rotations;
            }
            let label = Condition { factors: factors.clone() }.label();
            conditions.push((label, seatings * design.repeat as usize));
        }
        let meetings = setups.seen.len() as u64 * u64::from(design.repeat);
        if meetings > MOST_MEETINGS {
            let why = format!(
                "comes to {meetings} meetings, and a plan has at most {MOST_MEETINGS}; lower it"
            );
            return Err(Problem::of("repeat", why).into());
        }
        Ok(StudySize { meetings, conditions })
    }
}

/// A set of scenarios, in which two are the same if they have the same `setup_id`.
#[derive(Default)]
pub(crate) struct DistinctSetups {
    seen: BTreeSet<[Option<String>; 3]>,
    catalogues: Hashes<Catalogue>,
    decisions: Hashes<Decision>,
}

impl DistinctSetups {
    /// Whether it is new.
    pub(crate) fn insert(&mut self, mut scenario: Scenario) -> bool {
        let catalogue = Arc::make_mut(&mut scenario.constraints).places.take();
        let catalogue = catalogue.map(|all| self.catalogues.of(all, |all| json!(all.places())));
        let decision = scenario.decision.take();
        let decision = decision.map(|one| self.decisions.of(one, |one| json!(one)));
        self.seen.insert([catalogue, decision, Some(scenario.setup_id())])
    }
}

/// By address. Each value is kept, so that no other can be given its address.
#[derive(Default)]
struct Hashes<T>(BTreeMap<usize, (Arc<T>, String)>);

impl<T> Hashes<T> {
    fn of(&mut self, shared: Arc<T>, to_json: fn(&T) -> Value) -> String {
        let (_, hash) = self.0.entry(Arc::as_ptr(&shared).addr()).or_insert_with(|| {
            let hash = scenario::id(&to_json(&shared));
            (shared, hash)
        });
        hash.clone()
    }
}
