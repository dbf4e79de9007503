//! How many meetings a study comes to, counted without making their ids.

use tourmeet_scenario::{DistinctSetups, MOST_MEETINGS};
use tourmeet_store::Condition;

use super::Study;
use crate::{Problem, Problems};

/// The meetings that a study's plan has, if no flag changes it.
#[derive(Debug, PartialEq)]
pub struct StudySize {
    /// The number of meetings. One that several conditions share is counted once.
    pub meetings: u64,
    /// An experiment's conditions, each with its label and its number of meetings.
    pub conditions: Vec<(String, usize)>,
}

impl Study {
    /// Counts the study's meetings. It fails if there are more than a plan may have.
    #[doc(hidden)]
    pub fn size(&self) -> Result<StudySize, Problems> {
        let Some(design) = &self.file.design else {
            return Ok(StudySize {
                meetings: self.file.scenarios.len() as u64,
                conditions: Vec::new(),
            });
        };
        let mut setups = DistinctSetups::default();
        let mut conditions = Vec::new();
        for (factors, positions) in &design.conditions {
            let mut seatings = 0;
            for scenario in &self.file.scenarios[positions.clone()] {
                let rotations = if design.rotate_seats { scenario.participants.len() } else { 1 };
                for places in 0..rotations {
                    setups.insert(scenario.rotated(places));
                }
                seatings += rotations;
            }
            let label = Condition { factors: factors.clone() }.label();
            conditions.push((label, seatings * design.repeat as usize));
        }
        let meetings = setups.count() as u64 * u64::from(design.repeat);
        if meetings > MOST_MEETINGS {
            let why = format!(
                "comes to {meetings} meetings, and a plan has at most {MOST_MEETINGS}; lower it"
            );
            return Err(Problem::of("repeat", why).into());
        }
        Ok(StudySize { meetings, conditions })
    }
}
