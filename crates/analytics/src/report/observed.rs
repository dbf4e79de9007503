//! The simulation beside what real people did, and beside simple baselines.

use polars_lazy::prelude::{IntoLazy, col, lit, when};
use serde::Serialize;

use super::Sources;
use super::metrics::{SCORES, SHARE};
use crate::Result;
use crate::aggregate::{Grouped, JoinOn};
use crate::database::Query;
use crate::grouping::Grouping;
use crate::stats::{Mean, Rate, Sample, Scale};

/// The last gives everyone the mean of the people's ratings.
pub(crate) const SOURCES: [&str; 7] =
    ["simulation", "people", "chance", "commonest", "average", "least_misery", "mean_rating"];

/// A meeting with no plan does not pick the people's choice.
pub(super) const OUTCOMES: Query = Query {
    sql: "WITH observed AS MATERIALIZED (
              SELECT c.*, o.* FROM chosen c CROSS JOIN meetings USING (meeting_id) CROSS JOIN observed_outcomes o USING (setup_id))
          SELECT meeting, source, agreed, same_choice, welfare_ratio, pareto_optimal FROM observed
          UNION ALL
          SELECT meeting, 'simulation', iif(end_reason = 'no_discussion', NULL, end_reason IN ('consensus', 'adopted')),
                 (SELECT avg(EXISTS (SELECT 1 FROM choices c WHERE meeting_id = o.meeting_id AND proposal_id = final_proposal_id
                                        AND position = key + 1 AND option = value)) = 1 FROM json_each(o.choices)),
                 m.welfare_ratio, m.pareto_optimal
          FROM observed o LEFT JOIN measures m USING (meeting_id) WHERE source = 'people'",
    texts: &["source"],
    reals: &["same_choice", "welfare_ratio", "pareto_optimal"],
};

/// The simulation's own predictions are filled in later, from the ratings that the report uses.
const SATISFACTION: Query = Query {
    sql: "WITH actual AS MATERIALIZED (
              SELECT meeting, seat, setup_id, participant, s.satisfaction AS actual
              FROM chosen CROSS JOIN meetings m USING (meeting_id) CROSS JOIN observed_satisfaction s USING (setup_id)
                   CROSS JOIN participants p ON p.meeting_id = m.meeting_id AND name = participant
              WHERE source = 'people')
          SELECT meeting, seat, source, actual, satisfaction AS predicted
          FROM actual CROSS JOIN observed_satisfaction USING (setup_id, participant)
          UNION ALL SELECT meeting, seat, 'simulation', actual, NULL FROM actual
          UNION ALL SELECT meeting, seat, 'mean_rating', actual, avg(actual) OVER () FROM actual",
    texts: &["source"],
    reals: &["actual", "predicted"],
};

/// How one source compares with the people, in the scenarios of one condition that have `observed`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct AgainstPeople {
    /// The condition's label.
    pub condition: String,
    /// `simulation`, `people`, `chance`, `commonest`, `average`, `least_misery` or `mean_rating`.
    pub source: String,
    /// How often it chooses what the people chose.
    pub same_choice: Rate,
    /// How often it agrees on anything.
    pub agreement: Rate,
    /// The welfare of its choices, divided by the best that is feasible.
    pub welfare_ratio: Mean,
    /// The share of its choices that are Pareto-optimal.
    pub pareto_optimal: Rate,
    /// Its satisfaction, for the people whose own is known.
    pub satisfaction: Mean,
    /// The mean absolute difference between that and the people's.
    pub satisfaction_error: Mean,
    /// The root of the mean squared difference.
    pub satisfaction_rmse: Option<f64>,
    /// Pearson's correlation between the two.
    pub satisfaction_correlation: Option<f64>,
}

pub(super) fn all(sources: &Sources, grouping: &Grouping) -> Result<Vec<AgainstPeople>> {
    let database = sources.database;
    if database.texts("SELECT setup_id FROM observed_outcomes LIMIT 1", [])?.is_empty() {
        return Ok(Vec::new());
    }
    let outcomes = grouping.of_meetings(&database.frame(&OUTCOMES, &[])?).cached()?;
    let ratings = sources.outcomes.people.clone().lazy().select([
        col("meeting"),
        col("seat"),
        col("satisfaction"),
    ]);
    let is_simulated = col("source").eq(lit("simulation"));
    let predicted = when(is_simulated).then(col("satisfaction")).otherwise(col("predicted"));
    let people = (database.frame(&SATISFACTION, &[])?.lazy())
        .left_join_on(ratings, &["meeting", "seat"])
        .with_column(predicted.alias("predicted"))
        .filter(col("predicted").is_not_null());
    let people = grouping.of_meetings(&people.collect()?).cached()?;
    let mut rows = Vec::new();
    for source in SOURCES {
        let [outcomes, people] =
            [&outcomes, &people].map(|rows| rows.filter(col("source").eq(lit(source))));
        rows.extend(of_source(source, &outcomes, &people)?.into_iter().enumerate());
    }
    rows.sort_by_key(|(cell, _)| *cell);
    let has_figures =
        |row: &AgainstPeople| row.agreement.of + row.same_choice.of > 0 || row.satisfaction.n > 0;
    Ok(rows.into_iter().map(|(_, row)| row).filter(has_figures).collect())
}

fn of_source(source: &str, outcomes: &Grouped, people: &Grouped) -> Result<Vec<AgainstPeople>> {
    let same_choice = outcomes.samples(col("same_choice"))?;
    let agreed = outcomes.samples(col("agreed"))?;
    let welfare = outcomes.samples(col("welfare_ratio"))?;
    let optimal = outcomes.samples(col("pareto_optimal"))?;
    let predicted = people.samples(col("predicted"))?;
    let actual = people.samples(col("actual"))?;
    let gap = col("predicted") - col("actual");
    let errors = people
        .samples(when(gap.clone().lt(lit(0.0))).then(lit(0.0) - gap.clone()).otherwise(gap))?;
    let is_prediction = source != "people";
    let row = |(at, cell): (usize, &crate::grouping::Cell)| {
        let errors = if is_prediction { &errors[at] } else { &Sample::default() };
        AgainstPeople {
            condition: cell.label.clone(),
            source: source.into(),
            same_choice: same_choice[at].rate(),
            agreement: agreed[at].rate(),
            welfare_ratio: welfare[at].mean(SHARE),
            pareto_optimal: optimal[at].rate(),
            satisfaction: predicted[at].mean(SCORES),
            satisfaction_error: errors.mean(Scale::Between(0.0, 9.0)),
            satisfaction_rmse: mean_square(errors).map(f64::sqrt),
            satisfaction_correlation: correlation(&predicted[at], &actual[at], errors),
        }
    };
    Ok(outcomes.grouping.cells.iter().enumerate().map(row).collect())
}

fn mean_square(sample: &Sample) -> Option<f64> {
    (sample.count() > 0.0)
        .then(|| sample.0.iter().map(|unit| unit.squares).sum::<f64>() / sample.count())
}

/// The mean product of the two follows from their mean squares and that of their difference.
fn correlation(ours: &Sample, theirs: &Sample, errors: &Sample) -> Option<f64> {
    let [our_mean, their_mean] = [ours, theirs].map(|sample| sample.total() / sample.count());
    let [our_square, their_square] = [mean_square(ours)?, mean_square(theirs)?];
    let covariance =
        (our_square + their_square - mean_square(errors)?) / 2.0 - our_mean * their_mean;
    let variances = [our_square - our_mean * our_mean, their_square - their_mean * their_mean];
    (ours.count() > 2.0 && variances.iter().all(|variance| *variance > 1e-9))
        .then(|| covariance / (variances[0] * variances[1]).sqrt())
}
