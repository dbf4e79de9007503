//! Main effects, interactions, and the differences between conditions and between seats.

use polars_lazy::prelude::col;
use serde::Serialize;

use super::design::{Design, Step};
use super::metrics::{Metric, MetricName};
use crate::Result;
use crate::grouping::Grouping;
use crate::outcomes::Outcomes;
use crate::stats::{Contrast, Difference, Sample, Scale, holm};

/// The difference in one metric between two conditions: `condition` minus `against`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The metric's name, such as `consensus`.
    pub metric: String,
    /// The label of the condition that is compared.
    pub condition: String,
    /// The label of the condition that it is compared with.
    pub against: String,
    /// The size of the difference, its interval and its uncorrected p-value.
    #[serde(flatten)]
    pub difference: Difference,
    /// The p-value after Holm's correction over all the comparisons of this metric.
    pub p_holm: Option<f64>,
    #[serde(skip)]
    pub(crate) shown: MetricName,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    /// One level of a factor against another, averaged over the other factors.
    Main,
    /// How much one factor's effect differs between two levels of another.
    Interaction,
}

/// The effect of one factor on one metric, or the interaction of two.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The metric's name, such as `consensus`.
    pub metric: String,
    /// `main` or `interaction`.
    pub kind: EffectKind,
    /// The one factor, or the two.
    pub factors: Vec<String>,
    /// The level of each that is compared.
    pub levels: Vec<String>,
    /// The level of each that it is compared with.
    pub against: Vec<String>,
    /// If this is the effect on the people of one label, that label.
    pub label: Option<String>,
    /// The size of the effect, its interval and its uncorrected p-value.
    #[serde(flatten)]
    pub difference: Difference,
    /// The p-value after Holm's correction over all of this metric's effects in the same list.
    pub p_holm: Option<f64>,
    #[serde(skip)]
    pub(crate) shown: MetricName,
    /// Its size in standard deviations of the metric.
    #[serde(skip)]
    pub(crate) size: f64,
}

/// Estimates each contrast that can be estimated, and corrects their p-values as one family.
fn family<'a, T>(
    design: &Design,
    contrasts: &'a [(T, Contrast)],
    metric: &Metric,
) -> Vec<(&'a T, Difference, Option<f64>)> {
    let estimate = |(name, contrast): &'a (T, Contrast)| {
        let found = contrast.estimate(&metric.samples, metric.shown.scale)?;
        let Difference { paired, units, .. } = found;
        // Whatever such conditions differ by is the luck of different seeds.
        let nothing = Difference { paired, units, no_effect: true, ..Difference::default() };
        Some((name, if design.is_unseen(contrast) { nothing } else { found }))
    };
    let found: Vec<_> =
        contrasts.iter().filter(|(_, one)| !one.sides.is_empty()).filter_map(estimate).collect();
    let adjusted = holm(&found.iter().map(|(_, difference)| difference.p).collect::<Vec<_>>());
    found.into_iter().zip(adjusted).map(|((name, difference), p)| (name, difference, p)).collect()
}

/// The steps of an effect, and the position of the label whose people it is about.
type Wanted = (Vec<Step>, Option<usize>);

fn estimate_all(design: &Design, wanted: Vec<Wanted>, metrics: &[Metric]) -> Vec<Effect> {
    let with_contrast = |wanted: Wanted| {
        let contrast = design.contrast(&wanted.0, wanted.1);
        (wanted, contrast)
    };
    let contrasts: Vec<_> = wanted.into_iter().map(with_contrast).collect();
    let factors = &design.grouping.factors;
    let mut effects = Vec::new();
    for metric in metrics {
        let spread = metric.spread();
        for ((steps, label), difference, p_holm) in family(design, &contrasts, metric) {
            let each = |of: fn(&Step) -> usize| -> Vec<String> {
                steps.iter().map(|step| factors[step.factor].levels[of(step)].clone()).collect()
            };
            effects.push(Effect {
                metric: metric.name.clone(),
                kind: if steps.len() == 1 { EffectKind::Main } else { EffectKind::Interaction },
                factors: steps.iter().map(|step| factors[step.factor].name.clone()).collect(),
                levels: each(|step| step.level),
                against: each(|step| step.against),
                label: label.map(|at| factors[factors.len() - 1].levels[at].clone()),
                difference,
                p_holm,
                shown: metric.shown.clone(),
                size: if spread > 0.0 { difference.difference.abs() / spread } else { 0.0 },
            });
        }
    }
    effects
}

fn interactions(design: &Design, first: usize, second: usize) -> Vec<Wanted> {
    let of_second = design.steps_from_reference(second);
    let crossed = |one: Step| of_second.iter().map(move |other| (vec![one, *other], None));
    design.steps_from_reference(first).into_iter().flat_map(crossed).collect()
}

/// Each factor's main effect, and the interaction of each pair of factors.
pub(super) fn of_factors(design: &Design, metrics: &[Metric]) -> Vec<Effect> {
    let count = design.grouping.factors.len();
    let steps = (0..count).flat_map(|factor| design.steps(factor));
    let mut wanted: Vec<Wanted> = steps.map(|step| (vec![step], None)).collect();
    for first in 0..count {
        wanted.extend((first + 1..count).flat_map(|second| interactions(design, first, second)));
    }
    estimate_all(design, wanted, metrics)
}

/// The main effect of the label, each other factor's effect within each label, and whether that differs
/// between labels.
pub(super) fn of_labels(design: &Design, metrics: &[Metric]) -> Vec<Effect> {
    let label = design.grouping.factors.len() - 1;
    let labels = design.grouping.factors[label].levels.len();
    let mut wanted: Vec<Wanted> =
        design.steps(label).into_iter().map(|step| (vec![step], None)).collect();
    for within in 0..labels {
        let steps = (0..label).flat_map(|factor| design.steps_from_reference(factor));
        wanted.extend(steps.map(|step| (vec![step], Some(within))));
    }
    wanted.extend((0..label).flat_map(|factor| interactions(design, factor, label)));
    estimate_all(design, wanted, metrics)
}

pub(super) fn between_conditions(design: &Design, metrics: &[Metric]) -> Vec<Comparison> {
    let label = |cell: usize| design.grouping.cells[cell].label.clone();
    let pairs = design.pairs_of_conditions().into_iter();
    let contrasts: Vec<_> =
        pairs.map(|(cell, against, contrast)| ((cell, against), contrast)).collect();
    let mut comparisons = Vec::new();
    for metric in metrics {
        for ((cell, against), difference, p_holm) in family(design, &contrasts, metric) {
            comparisons.push(Comparison {
                metric: metric.name.clone(),
                condition: label(*cell),
                against: label(*against),
                difference,
                p_holm,
                shown: metric.shown.clone(),
            });
        }
    }
    comparisons
}

/// Each later seat against the first, on the units in which both made a proposal.
pub(super) fn between_seats(outcomes: &Outcomes, grouping: &Grouping) -> Result<Vec<Comparison>> {
    let proposals = grouping.of_meetings(&outcomes.proposals).filter(col("proposer").is_not_null());
    let mut comparisons = Vec::new();
    for (cell, by_seat) in
        grouping.cells.iter().zip(proposals.samples_by(col("proposer"), col("adopted"))?)
    {
        let (seats, samples): (Vec<u32>, Vec<Sample>) = by_seat.into_iter().unzip();
        for at in (1..seats.len()).filter(|_| seats[0] == 1) {
            let Some(difference) = Contrast::between(at, 0, true).estimate(&samples, Scale::Rate)
            else {
                continue;
            };
            comparisons.push(Comparison {
                metric: "acceptance".into(),
                condition: format!("{}, seat={}", cell.label, seats[at]),
                against: format!("{}, seat=1", cell.label),
                difference,
                p_holm: None,
                shown: MetricName { title: "acceptance".into(), scale: Scale::Rate },
            });
        }
    }
    let adjusted = holm(&comparisons.iter().map(|one| one.difference.p).collect::<Vec<_>>());
    comparisons.iter_mut().zip(adjusted).for_each(|(one, p)| one.p_holm = p);
    Ok(comparisons)
}
