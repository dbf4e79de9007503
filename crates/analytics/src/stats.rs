//! Rates, means and differences, with 95% intervals that respect the unit of analysis.
//!
//! The observations of one unit, such as the repeats of a scenario, are not independent. So every figure
//! is worked out from a [`Sample`], which has the sums of each unit. `docs/reports.md` gives the methods
//! and their reasons.

mod difference;

use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF, StudentsT};

pub use difference::{Contrast, Difference, Term};

const UPPER: f64 = 0.975;
const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;
/// A variance below this is only rounding.
const NO_VARIANCE: f64 = 1e-20;
/// Each end of a rate's interval allows for this share of one more unit, which lies wholly at that end.
/// A few units seldom include the rare one that behaves quite differently.
const UNSEEN_UNIT: f64 = 0.5;

/// The values that a metric can take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    /// Each observation is 0 or 1.
    Rate,
    /// Each is from the first number to the second.
    Between(f64, f64),
    /// Each is 0 or more.
    FromZero,
}

impl Scale {
    /// The lowest and the highest value, if there is a highest.
    pub(crate) fn ends(self) -> Option<(f64, f64)> {
        match self {
            Self::Rate => Some((0.0, 1.0)),
            Self::Between(lowest, highest) => Some((lowest, highest)),
            Self::FromZero => None,
        }
    }

    /// The standard error to use where `units` units all have the same value. It is what one of them
    /// would cause by differing by the whole scale, or by 1 if the scale has no end.
    fn error_without_variance(self, units: f64) -> f64 {
        self.ends().map_or(1.0, |(lowest, highest)| highest - lowest) / units
    }
}

/// A proportion with its 95% interval. Here and in the other results, a figure is none if there are
/// too few observations to work it out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rate {
    /// How many observations had the property.
    pub count: u64,
    /// How many observations there were.
    pub of: u64,
    /// How many units they are from.
    pub units: usize,
    /// `count` divided by `of`.
    pub rate: Option<f64>,
    /// The lower end of the interval.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
    /// The lower end of Wilson's interval, which takes every observation to be independent.
    pub wilson_low: Option<f64>,
    /// The upper end of Wilson's interval.
    pub wilson_high: Option<f64>,
}

/// A mean with its 95% interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mean {
    /// How many observations there were.
    pub n: usize,
    /// How many units they are from.
    pub units: usize,
    /// Their mean.
    pub mean: Option<f64>,
    /// Their sample standard deviation.
    pub sd: Option<f64>,
    /// The lower end of the interval.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
}

/// The observations of one unit.
#[derive(Debug, Clone, Copy, Default)]
pub struct UnitSum {
    /// A number that identifies the unit in every condition.
    pub unit: u32,
    /// The sum of its values.
    pub total: f64,
    /// The sum of their squares.
    pub squares: f64,
    /// How many values it has.
    pub count: f64,
    /// How many more it should have had.
    pub missing: f64,
}

/// The observations of one metric under one condition, in the order of their units.
#[derive(Debug, Clone, Default)]
pub struct Sample(pub Vec<UnitSum>);

impl Sample {
    /// Adds up observations, each of which is a unit and a value.
    pub fn of(observations: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let mut observations: Vec<(u32, f64)> = observations.into_iter().collect();
        observations.sort_by_key(|(unit, _)| *unit);
        let sum = |same: &[(u32, f64)]| UnitSum {
            unit: same[0].0,
            total: same.iter().map(|(_, value)| value).sum(),
            squares: same.iter().map(|(_, value)| value * value).sum(),
            count: same.len() as f64,
            missing: 0.0,
        };
        Self(observations.chunk_by(|a, b| a.0 == b.0).map(sum).collect())
    }

    fn observed(&self) -> impl Iterator<Item = &UnitSum> {
        self.0.iter().filter(|unit| unit.count > 0.0)
    }

    pub(crate) fn total(&self) -> f64 {
        self.observed().map(|unit| unit.total).sum()
    }

    pub(crate) fn count(&self) -> f64 {
        self.observed().map(|unit| unit.count).sum()
    }

    /// The variance of the mean, by leaving out one unit at a time. With units of equal size this is the
    /// usual cluster-robust variance. With unequal ones it is larger, which few units need.
    fn jackknife(&self) -> Option<f64> {
        let units = self.observed().count() as f64;
        let total = self.total();
        let count = self.count();
        let shift = |unit: &UnitSum| (total - unit.total) / (count - unit.count) - total / count;
        let scatter: f64 = self.observed().map(|unit| shift(unit).powi(2)).sum();
        (units > 1.0).then(|| scatter * (units - 1.0) / units)
    }

    /// How many units of equal size these units are worth (Kish 1965), but at least two.
    fn effective_units(&self) -> f64 {
        let squares: f64 = self.observed().map(|unit| unit.count.powi(2)).sum();
        (self.count().powi(2) / squares).max(2.0)
    }

    /// The share of the values that are 1. Its interval is Clopper and Pearson's, for the number of
    /// independent observations that the units are worth (Korn and Graubard 1998).
    pub fn rate(&self) -> Rate {
        let count = self.total().round() as u64;
        let of = self.count().round() as u64;
        if of == 0 {
            return Rate::default();
        }
        // The values of a baseline that chooses at random are chances, and not just 0 or 1.
        let rate = self.total() / self.count();
        let units = self.observed().count();
        let jackknife = self.jackknife().zip(quantile(units as f64));
        let effective_size = |end: f64| {
            let Some((variance, quantile)) = jackknife else { return 1.0 };
            let variance = variance + UNSEEN_UNIT * ((rate - end) / units as f64).powi(2);
            let size = (rate * (1.0 - rate) / variance.max(NO_VARIANCE)).min(of as f64);
            (size * (NORMAL_QUANTILE / quantile).powi(2)).max(units as f64)
        };
        let (size_for_low, size_for_high) = (effective_size(0.0), effective_size(1.0));
        let low = Beta::new(rate * size_for_low, (1.0 - rate) * size_for_low + 1.0);
        let high = Beta::new(rate * size_for_high + 1.0, (1.0 - rate) * size_for_high);
        let (wilson_low, wilson_high) = tourmeet_core::wilson_interval(count, of);
        Rate {
            count,
            of,
            units,
            rate: Some(rate),
            low: Some(low.map_or(0.0, |beta| beta.inverse_cdf(1.0 - UPPER))),
            high: Some(high.map_or(1.0, |beta| beta.inverse_cdf(UPPER))),
            wilson_low: Some(wilson_low),
            wilson_high: Some(wilson_high),
        }
    }

    /// The mean, with a t interval that is cut to the values which `scale` allows.
    pub fn mean(&self, scale: Scale) -> Mean {
        let count = self.count();
        if count == 0.0 {
            return Mean::default();
        }
        let mean = self.total() / count;
        let units = self.observed().count();
        let squares: f64 = self.observed().map(|unit| unit.squares).sum();
        let variance = (squares - count * mean * mean).max(0.0) / (count - 1.0);
        let error = self.jackknife().map(|variance| {
            let is_constant = variance < NO_VARIANCE;
            if is_constant { scale.error_without_variance(units as f64) } else { variance.sqrt() }
        });
        let margin = error.zip(quantile(self.effective_units())).map(|(error, t)| error * t);
        let (lowest, highest) = scale.ends().unwrap_or((0.0, f64::MAX));
        Mean {
            n: count as usize,
            units,
            mean: Some(mean),
            sd: (count > 1.0).then(|| variance.sqrt()),
            low: margin.map(|margin| (mean - margin).max(lowest)),
            // Welfare can exceed the best feasible plan's, if it takes someone below their reservation.
            high: margin
                .map(|margin| mean + margin)
                .map(|high| if mean > highest { high } else { high.min(highest) }),
        }
    }
}

/// Holm's correction of a family of p-values.
pub fn holm(family: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut ranked: Vec<(f64, usize)> =
        family.iter().zip(0..).filter_map(|(p, at)| Some(((*p)?, at))).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut adjusted = vec![None; family.len()];
    let mut highest = 0.0_f64;
    for (rank, (p, at)) in ranked.iter().enumerate() {
        highest = highest.max(p * (ranked.len() - rank) as f64).min(1.0);
        adjusted[*at] = Some(highest);
    }
    adjusted
}

fn student(degrees_of_freedom: f64) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, degrees_of_freedom).ok()
}

/// How many standard errors a 95% interval reaches to each side, with so many units.
fn quantile(units: f64) -> Option<f64> {
    Some(student(units - 1.0)?.inverse_cdf(UPPER))
}
