//! Rates, means and differences, with 95% intervals.

use std::collections::BTreeMap;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use tourmeet_core::Seed;

const UPPER: f64 = 0.975;
const RESAMPLES: usize = 2_000;
/// With more units than this, the bootstrap is slow and only reproduces the t interval.
const MOST_RESAMPLED: usize = 1_000;

/// A proportion with its 95% interval. Here and in the other results, a figure is none if there are
/// too few observations to work it out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rate {
    /// How many observations had the property.
    pub count: u64,
    /// How many observations there were.
    pub of: u64,
    /// `count` divided by `of`.
    pub rate: Option<f64>,
    /// The lower end of Wilson's interval.
    pub low: Option<f64>,
    /// The upper end of Wilson's interval.
    pub high: Option<f64>,
}

/// A mean with its 95% interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mean {
    /// How many observations there were.
    pub n: usize,
    /// Their mean.
    pub mean: Option<f64>,
    /// Their sample standard deviation.
    pub sd: Option<f64>,
    /// The lower end of the interval.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
}

/// The difference between the means of two samples, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Whether the samples were compared scenario by scenario.
    pub paired: bool,
    /// The number of scenarios on each side, or of meetings if a side has just one scenario.
    pub units: [usize; 2],
    /// The first sample's mean minus the second's.
    pub difference: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
    /// Cohen's d_z if the samples are paired, and otherwise Cohen's d.
    pub effect: Option<f64>,
    /// The p-value of the paired t-test, or of Welch's test if the samples are not paired.
    pub p: Option<f64>,
}

/// One measured value. Values from the same scenario or meeting are not independent.
#[derive(Debug, Clone, Copy)]
pub struct Observation {
    /// A number that identifies its scenario.
    pub scenario: u32,
    /// A number that identifies its meeting.
    pub meeting: u32,
    /// The value itself.
    pub value: f64,
}

/// The observations of one metric under one condition.
#[derive(Debug, Clone, Default)]
pub struct Sample(pub Vec<Observation>);

impl Rate {
    /// The rate of `count` in `of`, with Wilson's interval.
    pub fn new(count: u64, of: u64) -> Self {
        if of == 0 {
            return Self::default();
        }
        let rate = count as f64 / of as f64;
        let (low, high) = tourmeet_core::wilson_interval(count, of);
        Self { count, of, rate: Some(rate), low: Some(low), high: Some(high) }
    }
}

impl Sample {
    /// The share of the values that are not 0.
    pub fn rate(&self) -> Rate {
        Rate::new(self.0.iter().filter(|one| one.value != 0.0).count() as u64, self.0.len() as u64)
    }

    /// The mean, with a t interval that is based on the cluster-robust standard error.
    pub fn mean(&self) -> Mean {
        let values: Vec<f64> = self.0.iter().map(|one| one.value).collect();
        if values.is_empty() {
            return Mean::default();
        }
        let n = values.len();
        let mean = average(&values);
        let units = self.units();
        let degrees_of_freedom = units.len() as f64 - 1.0;
        let scatter: f64 =
            units.values().map(|(total, count)| (total - count * mean).powi(2)).sum();
        let half = student(degrees_of_freedom).map(|t| {
            t.inverse_cdf(UPPER)
                * (scatter * (degrees_of_freedom + 1.0) / degrees_of_freedom).sqrt()
                / n as f64
        });
        let sd = (n > 1).then(|| variance(&values).sqrt());
        Mean {
            n,
            mean: Some(mean),
            sd,
            low: half.map(|half| mean - half),
            high: half.map(|half| mean + half),
        }
    }

    /// This sample's mean minus that of `base`, with each unit weighing the same. The samples are
    /// paired if they share most of the smaller one's scenarios. Returns none if a side has fewer
    /// than two units.
    pub fn against(&self, base: &Self, seed: u64) -> Option<Difference> {
        let mean = |(total, count): &(f64, f64)| total / count;
        let ours = self.totals(|one| one.scenario);
        let theirs = base.totals(|one| one.scenario);
        let gaps: Vec<f64> =
            ours.iter().filter_map(|(key, own)| Some(mean(own) - mean(theirs.get(key)?))).collect();
        let paired = gaps.len() > 1 && 2 * gaps.len() > ours.len().min(theirs.len());
        let sides = if paired {
            vec![gaps]
        } else {
            vec![
                self.units().values().map(mean).collect(),
                base.units().values().map(|unit| -mean(unit)).collect(),
            ]
        };
        sides.iter().all(|side| side.len() > 1).then(|| difference(&sides, seed))
    }

    fn totals(&self, key: fn(&Observation) -> u32) -> BTreeMap<u32, (f64, f64)> {
        let mut totals = BTreeMap::<u32, (f64, f64)>::new();
        for one in &self.0 {
            let (total, count) = totals.entry(key(one)).or_default();
            *total += one.value;
            *count += 1.0;
        }
        totals
    }

    /// The total and the count of each unit that is taken to be independent. The units are the
    /// scenarios or, if there is only one, its meetings.
    fn units(&self) -> BTreeMap<u32, (f64, f64)> {
        Some(self.totals(|one| one.scenario))
            .filter(|all| all.len() > 1)
            .unwrap_or_else(|| self.totals(|one| one.meeting))
    }
}

/// The sum of the means of one or two independent samples.
fn difference(sides: &[Vec<f64>], seed: u64) -> Difference {
    let total = |of: &dyn Fn(&[f64], f64) -> f64| {
        sides.iter().map(|side| of(side, side.len() as f64)).sum::<f64>()
    };
    let difference = total(&|side, _| average(side));
    let error = total(&|side, n| variance(side) / n).sqrt();
    let pooled = (total(&|side, n| variance(side) * (n - 1.0)) / total(&|_, n| n - 1.0)).sqrt();
    let degrees_of_freedom =
        error.powi(4) / total(&|side, n| (variance(side) / n).powi(2) / (n - 1.0));
    let distribution = student(degrees_of_freedom).filter(|_| error > 1e-12);
    let (low, high) = if sides.iter().all(|side| side.len() > MOST_RESAMPLED) {
        let margin = distribution.map_or(0.0, |t| t.inverse_cdf(UPPER) * error);
        (difference - margin, difference + margin)
    } else {
        // Plain percentiles are too narrow in small samples, and this widens them as Student's t
        // would (Hesterberg 2015, "What teachers should know about the bootstrap").
        let widened = |t: StudentsT| (1.0 + 1.0 / degrees_of_freedom).sqrt() * t.inverse_cdf(UPPER);
        bootstrap(sides, seed, distribution.map_or(0.0, |t| Normal::standard().sf(widened(t))))
    };
    Difference {
        paired: sides.len() == 1,
        units: [sides[0].len(), sides[sides.len() - 1].len()],
        difference,
        low,
        high,
        effect: distribution.map(|_| difference / pooled),
        p: distribution.map(|t| 2.0 * t.sf((difference / error).abs())),
    }
}

/// The percentiles that leave out `tail` at each end.
fn bootstrap(sides: &[Vec<f64>], seed: u64, tail: f64) -> (f64, f64) {
    let mut dice = Seed(seed).dice();
    let mut resample = |side: &Vec<f64>| {
        side.iter().map(|_| side[dice.below(side.len())]).sum::<f64>() / side.len() as f64
    };
    let mut resampled: Vec<f64> =
        (0..RESAMPLES).map(|_| sides.iter().map(&mut resample).sum()).collect();
    resampled.sort_by(f64::total_cmp);
    let cut = (tail * RESAMPLES as f64) as usize;
    (resampled[cut], resampled[RESAMPLES - 1 - cut])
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

fn average(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance(values: &[f64]) -> f64 {
    let mean = average(values);
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64
}
