//! Measures by simulation how often the intervals cover the truth, and how often chance passes for an
//! effect. `-- --nocapture` prints the shares.
//!
//! Units differ from each other, so does the effect in each, and each has from 1 to 8 observations.

use statrs::distribution::{ContinuousCDF, Normal};
use tourmeet_analytics::stats::{Contrast, Sample, Scale};
use tourmeet_core::{Dice, Seed};

use crate::statistics::contrasts_of_two_factors;

const TRIALS: u64 = 2_000;
const UNITS: [u32; 5] = [2, 3, 5, 10, 50];
const BASE: f64 = 100.0;

fn normal(dice: &mut Dice) -> f64 {
    (-2.0 * (1.0 - dice.fraction()).ln()).sqrt() * (std::f64::consts::TAU * dice.fraction()).cos()
}

/// What is observed, given a value that is normally distributed around a condition's shift.
#[derive(Debug, Clone, Copy)]
enum Outcome {
    /// The value, with skewed noise.
    Amount,
    /// Whether the value is above this threshold.
    Above(f64),
}

const OUTCOMES: [Outcome; 4] =
    [Outcome::Amount, Outcome::Above(0.0), Outcome::Above(-1.5), Outcome::Above(2.5)];

impl Outcome {
    fn scale(self) -> Scale {
        match self {
            Self::Amount => Scale::FromZero,
            Self::Above(_) => Scale::Rate,
        }
    }

    fn truth(self, shift: f64) -> f64 {
        match self {
            Self::Amount => BASE + shift + 1.0,
            // The unit, its own effect and the observation have variances of 1, 0.25 and 1.
            Self::Above(threshold) => Normal::standard().cdf((shift - threshold) / 1.5),
        }
    }

    /// A sample for each shift. If they are `paired`, they have the same units.
    fn draw(self, dice: &mut Dice, units: u32, shifts: &[f64], paired: bool) -> Vec<Sample> {
        let mut rows = vec![Vec::new(); shifts.len()];
        for unit in 0..units {
            let shared = normal(dice);
            for (rows, shift) in rows.iter_mut().zip(shifts) {
                let level = shift + 0.5 * normal(dice) + if paired { shared } else { normal(dice) };
                for _ in 0..=dice.below(8) {
                    let value = match self {
                        Self::Amount => BASE + level - (1.0 - dice.fraction()).ln(),
                        Self::Above(threshold) => f64::from(level + normal(dice) > threshold),
                    };
                    rows.push((unit, value));
                }
            }
        }
        rows.into_iter().map(Sample::of).collect()
    }
}

/// The lowest share of trials that pass, over all the outcomes and all the numbers of units.
#[expect(clippy::print_stdout, reason = "the manual quotes these shares")]
fn lowest_share(name: &str, passes: impl Fn(&mut Dice, Outcome, u32) -> bool) -> f64 {
    let share = |outcome, units| {
        let passed = (0..TRIALS).filter(|trial| passes(&mut Seed(*trial).dice(), outcome, units));
        passed.count() as f64 / TRIALS as f64
    };
    let shares = OUTCOMES.map(|outcome| UNITS.map(|units| share(outcome, units)));
    for (outcome, shares) in OUTCOMES.iter().zip(shares) {
        println!("{name}, {outcome:?}, with {UNITS:?} units: {shares:?}");
    }
    shares.into_iter().flatten().fold(1.0, f64::min)
}

#[test]
fn the_intervals_of_rates_and_means_cover_the_truth() {
    let covered = lowest_share("one condition", |dice, outcome, units| {
        let sample = &outcome.draw(dice, units, &[0.0], true)[0];
        let (low, high) = match outcome.scale() {
            Scale::Rate => Some(sample.rate()).map(|rate| (rate.low, rate.high)),
            scale => Some(sample.mean(scale)).map(|mean| (mean.low, mean.high)),
        }
        .unwrap();
        (low.unwrap()..=high.unwrap()).contains(&outcome.truth(0.0))
    });
    assert!(covered >= 0.93, "{covered}");
}

#[test]
fn the_intervals_of_differences_cover_the_truth_and_agree_with_their_p_values() {
    for (name, paired) in [("paired difference", true), ("unpaired difference", false)] {
        let covered = lowest_share(name, |dice, outcome, units| {
            let samples = outcome.draw(dice, units, &[0.8, 0.0], paired);
            let found =
                Contrast::between(0, 1, paired).estimate(&samples, outcome.scale()).unwrap();
            assert_eq!(found.p < Some(0.05), found.low > 0.0 || found.high < 0.0, "{found:?}");
            (found.low..=found.high).contains(&(outcome.truth(0.8) - outcome.truth(0.0)))
        });
        assert!(covered >= 0.93, "{name}: {covered}");
    }
}

#[test]
fn with_no_true_effect_few_main_effects_or_interactions_are_significant() {
    let [main_effect, _, interaction] = contrasts_of_two_factors();
    for (name, contrast) in [("no main effect", main_effect), ("no interaction", interaction)] {
        let not_significant = lowest_share(name, |dice, outcome, units| {
            let samples = outcome.draw(dice, units, &[0.0; 4], true);
            contrast.estimate(&samples, outcome.scale()).unwrap().p >= Some(0.05)
        });
        assert!(not_significant >= 0.93, "{name}: {not_significant}");
    }
}
