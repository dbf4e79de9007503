//! Differences between conditions: between two, as a main effect, or as an interaction.

use serde::Serialize;
use statrs::distribution::ContinuousCDF;

use super::{NO_VARIANCE, Sample, Scale, UPPER, UnitSum, student};

/// The standard error of a difference of rates is never less than if so many units had differed by the
/// whole scale. Without that, a few units that happen to agree would give far too narrow an interval.
const LEAST_DIFFERING_UNITS: f64 = 1.25;

/// A sum of conditions, each as its position and its sign. A unit has a value for it only if the unit
/// has one in every one of those conditions.
pub type Term = Vec<(usize, f64)>;

/// A difference to estimate.
///
/// Conditions that share their units are paired, and are on one side. Those that do not are on different
/// sides. A unit's value is the mean of its side's terms, and the estimate is the sum of the sides' means.
#[derive(Debug, Clone)]
pub struct Contrast {
    /// The terms of each side.
    pub sides: Vec<Vec<Term>>,
}

/// The estimate of a [`Contrast`]. Its interval and its p-value are from one t-test.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Whether the conditions were compared unit by unit.
    pub paired: bool,
    /// The number of units on each side.
    pub units: [usize; 2],
    /// The first side's mean minus the second's.
    pub difference: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
    /// Cohen's d_z if the conditions are paired, and otherwise Cohen's d. It is none if nothing varies.
    pub effect: Option<f64>,
    /// The p-value of the paired t-test, or of Welch's test if the conditions are not paired.
    pub p: Option<f64>,
    /// How many outcomes each side lacks.
    pub missing: [u64; 2],
    /// If the sides lack different shares of their outcomes: the lowest and the highest that the
    /// difference could be, were the missing ones the worst or the best possible.
    pub bounds: Option<[f64; 2]>,
    /// Whether the conditions differ in nothing that a seat can see. The difference is then 0.
    pub no_effect: bool,
}

/// The values of one side's units.
struct Side {
    units: f64,
    mean: f64,
    variance: f64,
}

impl Contrast {
    /// The difference between two conditions.
    pub fn between(condition: usize, against: usize, paired: bool) -> Self {
        let (ours, theirs) = ((condition, 1.0), (against, -1.0));
        let sides = if paired {
            vec![vec![vec![ours, theirs]]]
        } else {
            vec![vec![vec![ours]], vec![vec![theirs]]]
        };
        Self { sides }
    }

    /// Returns none if a side has fewer than two units. `samples` has one for each condition.
    pub fn estimate(&self, samples: &[Sample], scale: Scale) -> Option<Difference> {
        let observed = |unit: &UnitSum, _: f64| (unit.count > 0.0).then(|| unit.total / unit.count);
        let sides: Vec<Side> =
            self.sides.iter().map(|terms| Side::of(terms, samples, observed)).collect();
        if sides.iter().any(|side| side.units < 2.0) {
            return None;
        }
        let sum = |of: &dyn Fn(&Side) -> f64| sides.iter().map(of).sum::<f64>();
        let difference = sum(&|side| side.mean);
        let pooled =
            sum(&|side| side.variance * (side.units - 1.0)) / sum(&|side| side.units - 1.0);
        let squared_error = |side: &Side| {
            let least = match scale {
                Scale::Rate => LEAST_DIFFERING_UNITS / side.units,
                _ if pooled < NO_VARIANCE => scale.error_without_variance(side.units),
                Scale::Between(..) | Scale::FromZero => 0.0,
            };
            (side.variance / side.units).max(least * least)
        };
        let error = sum(&squared_error).sqrt();
        let distribution =
            student(error.powi(4) / sum(&|side| squared_error(side).powi(2) / (side.units - 1.0)))?;
        let margin = distribution.inverse_cdf(UPPER) * error;
        let widest = self.widest(scale);
        let (missing, differ) = self.missing(samples);
        Some(Difference {
            paired: sides.len() == 1,
            units: [sides[0].units as usize, sides[sides.len() - 1].units as usize],
            difference,
            low: (difference - margin).max(-widest),
            high: (difference + margin).min(widest),
            effect: (pooled >= NO_VARIANCE).then(|| difference / pooled.sqrt()),
            p: Some(2.0 * distribution.sf((difference / error).abs())),
            missing,
            bounds: scale.ends().filter(|_| differ).map(|ends| self.bounds(samples, ends)),
            no_effect: false,
        })
    }

    /// The largest size that the difference could have.
    fn widest(&self, scale: Scale) -> f64 {
        let conditions: usize =
            self.sides.iter().filter_map(|terms| terms.first()).map(Vec::len).sum();
        scale
            .ends()
            .map_or(f64::MAX, |(lowest, highest)| (highest - lowest) * conditions as f64 / 2.0)
    }

    /// How many outcomes the added and the subtracted conditions lack, and whether their shares differ.
    fn missing(&self, samples: &[Sample]) -> ([u64; 2], bool) {
        let mut missing = [0.0; 2];
        let mut expected = [0.0; 2];
        for (condition, sign) in
            self.sides.iter().flat_map(|terms| usable(terms, samples)).flatten()
        {
            for unit in &samples[*condition].0 {
                missing[usize::from(*sign < 0.0)] += unit.missing;
                expected[usize::from(*sign < 0.0)] += unit.missing + unit.count;
            }
        }
        let differ = (missing[0] / expected[0] - missing[1] / expected[1]).abs() > 1e-9;
        (missing.map(|count| count.round() as u64), differ)
    }

    /// Manski's bounds, which assume nothing about why an outcome is missing.
    fn bounds(&self, samples: &[Sample], (lowest, highest): (f64, f64)) -> [f64; 2] {
        [-1.0, 1.0].map(|direction: f64| {
            let filled = |unit: &UnitSum, sign: f64| {
                let value = if sign * direction > 0.0 { highest } else { lowest };
                let count = unit.count + unit.missing;
                (count > 0.0).then(|| (unit.total + unit.missing * value) / count)
            };
            self.sides.iter().map(|terms| Side::of(terms, samples, filled).mean).sum()
        })
    }
}

/// The terms whose conditions all have the metric. Consensus, say, has no meaning in a baseline.
fn usable<'a>(terms: &'a [Term], samples: &[Sample]) -> impl Iterator<Item = &'a Term> {
    let has_metric =
        |(condition, _): &(usize, f64)| samples[*condition].observed().next().is_some();
    terms.iter().filter(move |term| term.iter().all(has_metric))
}

impl Side {
    /// `value` is given a unit's sums in one condition, and that condition's sign.
    fn of(
        terms: &[Term],
        samples: &[Sample],
        value: impl Fn(&UnitSum, f64) -> Option<f64>,
    ) -> Self {
        let mut of_terms = Vec::new();
        for term in usable(terms, samples) {
            for UnitSum { unit, .. } in &samples[term[0].0].0 {
                let part = |(condition, sign): &(usize, f64)| {
                    let units = &samples[*condition].0;
                    let at = units.binary_search_by_key(unit, |sum| sum.unit).ok()?;
                    Some(sign * value(&units[at], *sign)?)
                };
                of_terms.extend(term.iter().map(part).sum::<Option<f64>>().map(|sum| (*unit, sum)));
            }
        }
        let values: Vec<f64> =
            Sample::of(of_terms).0.iter().map(|unit| unit.total / unit.count).collect();
        let units = values.len() as f64;
        let mean = values.iter().sum::<f64>() / units;
        let variance =
            values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (units - 1.0);
        Self { units, mean, variance }
    }
}
