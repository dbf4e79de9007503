//! Drawn groups that are aligned but for a minority.

use std::ops::RangeInclusive;

use serde_json::Value;
use tourmeet_core::Dice;

use super::{Conflict, Draft, Order, mean_correlation};

const MAJORITY: &str = "majority";
const MINORITY: &str = "minority";

impl Order {
    /// The numbers of outsiders that can be asked for.
    pub const OUTSIDERS: RangeInclusive<u32> = 0..=9;

    /// How many people are labelled as the minority in the keys of a scenario.
    pub fn outsiders_in(scenario: &Value) -> u32 {
        let people = scenario["participants"].as_array().into_iter().flatten();
        people.filter(|person| person["label"] == MINORITY).count() as u32
    }

    pub(super) fn check_outsiders(&self) -> Result<(), String> {
        let Self { people, outsiders, .. } = self;
        if 2 * outsiders >= *people {
            return Err(format!(
                "`outsiders` must be fewer than half of the group; {outsiders} would need at least {} \
                 `people`",
                2 * outsiders + 1
            ));
        }
        Ok(())
    }

    /// For each seat, whether an outsider has it. They are drawn, so that a label is not tied to a
    /// seat. With no outsiders nothing is drawn, which keeps the first release's scenarios as they were.
    pub(super) fn seat_outsiders(&self, dice: &mut Dice) -> Vec<bool> {
        let seats = (0..self.people).map(|seat| seat < self.outsiders).collect();
        if self.outsiders == 0 { seats } else { dice.shuffled(seats) }
    }

    /// Whether the majority has the level of conflict that was asked for, and every outsider
    /// conflicts with every one of them.
    pub(super) fn has_the_conflict(&self, draft: &Draft) -> bool {
        let side = |wanted: bool| -> Vec<Vec<f64>> {
            let people = draft.interests.iter().zip(&draft.is_outsider);
            people.filter(|(_, is)| **is == wanted).map(|(row, _)| row.clone()).collect()
        };
        let majority = side(false);
        let conflicts_with_all = |outsider: &Vec<f64>| {
            let mut pairs = majority.iter().map(|other| [outsider.clone(), other.clone()]);
            let range = Conflict::Conflicting.correlation_range();
            pairs.all(|pair| range.contains(&mean_correlation(&pair)))
        };
        self.conflict.correlation_range().contains(&mean_correlation(&majority))
            && side(true).iter().all(conflicts_with_all)
    }
}

pub(super) fn add_labels(scenario: &mut Value, is_outsider: &[bool]) {
    for (at, is_outsider) in is_outsider.iter().enumerate() {
        scenario["participants"][at]["label"] =
            if *is_outsider { MINORITY } else { MAJORITY }.into();
    }
}
