//! Each person's metrics, by the label that the researcher gave them.

use polars_lazy::prelude::col;
use serde::Serialize;

use super::answers::{self, Answers};
use super::metrics::{SCORES, SHARE, is_changed};
use crate::Result;
use crate::aggregate::{numbers, texts};
use crate::grouping::{Factors, Grouping, LABEL, Labels};
use crate::listing::Listing;
use crate::outcomes::Outcomes;
use crate::stats::{Mean, Rate, Scale};

/// The people who have one label, under one condition.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct LabelledPeople {
    /// The condition and the label, such as "conflict=mixed, label=minority".
    pub condition: String,
    /// The label alone. It is `none` for people who have none.
    pub label: String,
    /// How many seats they had in finished meetings.
    pub people: u64,
    /// Their satisfaction, from 1 to 10.
    pub satisfaction: Mean,
    /// The share of those who rated whose satisfaction is 4 or less.
    pub victim_rate: Rate,
    /// The utility of the final plan to them.
    pub utility: Mean,
    /// The utility that they gave up between their opening proposal and the final plan.
    pub conceded: Mean,
    /// The share of their public ballots that differ from their private ones.
    pub changed_ballots: Rate,
    /// Their answers to the researcher's questions.
    pub answers: Vec<Answers>,
}

/// The conditions, each split by label. There are none unless someone has a label, or it is asked for.
pub(super) fn grouping(
    listing: &Listing,
    factors: &Factors,
    outcomes: &Outcomes,
) -> Result<Option<Grouping>> {
    let each_label = texts(&outcomes.people, LABEL)?;
    if !factors.by_label && each_label.iter().all(|label| *label == "none") {
        return Ok(None);
    }
    let mut labels = Labels::new();
    for (meeting, label) in numbers(&outcomes.people, "meeting")?.into_iter().zip(each_label) {
        labels.entry(meeting as i32).or_default().insert(label);
    }
    Grouping::new(listing, factors, Some(&labels)).map(Some)
}

pub(super) fn people(outcomes: &Outcomes, grouping: &Grouping) -> Result<Vec<LabelledPeople>> {
    let people = grouping.of_people(&outcomes.people);
    let seats = people.samples(col("seat"))?;
    let satisfaction = people.samples(col("satisfaction"))?;
    let victims = people.samples(col("victim"))?;
    let utility = people.samples(col("utility"))?;
    let conceded = people.samples(col("conceded"))?;
    let changed = grouping.of_people(&outcomes.private_ballots).samples(is_changed())?;
    let of_cell = |(at, answers): (usize, Vec<Answers>)| LabelledPeople {
        condition: grouping.cells[at].label.clone(),
        label: grouping.label_of(at).unwrap_or_default().into(),
        people: seats[at].count() as u64,
        satisfaction: satisfaction[at].mean(SCORES),
        victim_rate: victims[at].rate(),
        utility: utility[at].mean(SHARE),
        conceded: conceded[at].mean(Scale::Between(-1.0, 1.0)),
        changed_ballots: changed[at].rate(),
        answers,
    };
    Ok(answers::by_condition(outcomes, grouping)?.into_iter().enumerate().map(of_cell).collect())
}
