//! A person's rating of a transcript, as they type it.

use std::collections::BTreeMap;

use tourmeet_core::{Metric, names};
use tourmeet_document::text_within;

use crate::{HumanRating, Move, Problem, Problems, Record, Status};

/// Checks a person's rating, and returns it ready to store. It must have a score for every metric,
/// and the meeting must have finished.
pub fn admit_rating(
    record: &Record,
    rater: &str,
    scores: &BTreeMap<String, u8>,
    reason: &str,
) -> Result<HumanRating, Problems> {
    if record.row.status != Status::Finished {
        return Err(Problem::of("rating", "the meeting has not finished").into());
    }
    let metrics = Metric::OF_TRANSCRIPT.map(Metric::name);
    let is_scored = |metric: &&str| scores.get(*metric).is_some_and(|s| (1..=10).contains(s));
    if scores.len() != metrics.len() || !metrics.iter().all(is_scored) {
        let fix = format!("needs a score from 1 to 10 for each of {}", names::list(metrics));
        return Err(Problem::at("rating", "scores", fix).into());
    }
    let rater = text_within("rater", rater, 1..=80)?;
    let reason = Move::checked_text("reason", reason, 0)?;
    Ok(HumanRating { rater, scores: scores.clone(), reason })
}
