//! The metrics in which conditions are compared.

use polars_lazy::prelude::{Expr, col, lit};

use super::answers;
use crate::Result;
use crate::aggregate::Grouped;
use crate::grouping::Grouping;
use crate::outcomes::Outcomes;
use crate::stats::{Sample, Scale, UnitSum};

pub(super) const SCORES: Scale = Scale::Between(1.0, 10.0);
pub(super) const SHARE: Scale = Scale::Between(0.0, 1.0);

/// Each is a metric's name in JSON, its name for a reader, its column and its scale.
type Definition = (&'static str, &'static str, &'static str, Scale);

const OF_THE_DISCUSSION: [Definition; 3] = [
    ("consensus", "consensus", "consensus", Scale::Rate),
    ("turns", "turns", "turns", Scale::FromZero),
    ("proposals", "proposals", "proposals", Scale::FromZero),
];
const OF_PEOPLE: [Definition; 3] = [
    ("satisfaction", "satisfaction", "satisfaction", SCORES),
    ("victim_rate", "victim rate", "victim", Scale::Rate),
    ("utility", "utility", "utility", SHARE),
];
const OF_THE_PLAN: [Definition; 5] = [
    ("welfare_ratio", "welfare / best", "welfare_ratio", SHARE),
    ("least_utility", "least utility", "least_utility", SHARE),
    ("gini", "Gini", "gini", SHARE),
    ("invalid_recommendations", "invalid recommendations", "is_invalid", Scale::Rate),
    ("survival", "survival", "survival", SHARE),
];

/// How a metric is shown to a reader.
#[derive(Debug, Clone)]
pub(crate) struct MetricName {
    pub title: String,
    pub scale: Scale,
}

pub(super) struct Metric {
    /// Its name in JSON.
    pub name: String,
    pub shown: MetricName,
    /// A sample for each condition.
    pub samples: Vec<Sample>,
}

impl Metric {
    pub(super) fn new(
        name: &str,
        title: &str,
        scale: Scale,
        rows: &Grouped,
        value: Expr,
    ) -> Result<Self> {
        let mut samples = rows.samples(value)?;
        for (cell, sample) in samples.iter_mut().enumerate() {
            add_unfinished(sample, cell, rows.grouping);
        }
        Ok(Self { name: name.into(), shown: MetricName { title: title.into(), scale }, samples })
    }

    /// The standard deviation of all its observations, by which effects on different metrics are ranked.
    pub(super) fn spread(&self) -> f64 {
        let units = || self.samples.iter().flat_map(|sample| &sample.0);
        let count: f64 = units().map(|unit| unit.count).sum();
        let mean = units().map(|unit| unit.total).sum::<f64>() / count;
        (units().map(|unit| unit.squares).sum::<f64>() / count - mean * mean).max(0.0).sqrt()
    }
}

/// Counts the outcomes of the meetings that have not finished as missing too.
fn add_unfinished(sample: &mut Sample, cell: usize, grouping: &Grouping) {
    let cell = &grouping.cells[cell];
    if cell.finished == cell.meetings || cell.finished == 0 {
        return;
    }
    let expected: f64 = sample.0.iter().map(|unit| unit.count + unit.missing).sum();
    let for_each_meeting = expected / cell.finished as f64;
    let mut observed = std::mem::take(&mut sample.0).into_iter().peekable();
    for cluster in &grouping.clusters[cell.clusters.clone()] {
        let empty = UnitSum { unit: cluster.unit, ..UnitSum::default() };
        let mut unit = observed.next_if(|unit| unit.unit == cluster.unit).unwrap_or(empty);
        unit.missing += f64::from(cluster.meetings - cluster.finished) * for_each_meeting;
        sample.0.push(unit);
    }
}

fn defined(rows: &Grouped, definitions: &[Definition]) -> Result<Vec<Metric>> {
    let metric = |(name, title, column, scale): &Definition| {
        Metric::new(name, title, *scale, rows, col(*column))
    };
    definitions.iter().map(metric).collect()
}

/// Whether a row of private ballots differs from the voter's public ballot.
pub(super) fn is_changed() -> Expr {
    col("private").neq(col("public"))
}

/// Whether a changed ballot moved in the direction in which the earlier ballots lay.
pub(super) fn moves_towards_earlier() -> Expr {
    let pull = col("earlier_mean") - col("private");
    let agrees = ((col("public") - col("private")) * pull).gt(lit(0.0));
    crate::outcomes::only_if(is_changed().and(col("earlier_mean").is_not_null()), agrees)
}

/// The metrics that each person has.
pub(super) fn of_people(outcomes: &Outcomes, grouping: &Grouping) -> Result<Vec<Metric>> {
    let mut metrics = defined(&grouping.of_people(&outcomes.people), &OF_PEOPLE)?;
    let ballots = grouping.of_people(&outcomes.private_ballots);
    metrics.push(Metric::new(
        "changed_ballots",
        "changed ballots",
        Scale::Rate,
        &ballots,
        is_changed(),
    )?);
    metrics.extend(answers::metrics(outcomes, grouping, false)?);
    Ok(metrics)
}

pub(super) fn compared(outcomes: &Outcomes, grouping: &Grouping) -> Result<Vec<Metric>> {
    if grouping.cells.len() < 2 {
        return Ok(Vec::new());
    }
    let meetings = grouping.of_meetings(&outcomes.meetings);
    let mut metrics = defined(&meetings, &OF_THE_DISCUSSION)?;
    metrics.extend(of_people(outcomes, grouping)?);
    metrics.extend(defined(&meetings, &OF_THE_PLAN)?);
    metrics.extend(answers::metrics(outcomes, grouping, true)?);
    Ok(metrics)
}
