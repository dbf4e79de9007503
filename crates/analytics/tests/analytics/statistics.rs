//! The statistics beside SciPy's and statsmodels', and by simulation.

use serde_json::{Value, json};
use tourmeet_analytics::stats::{Observation, Rate, Sample, holm};
use tourmeet_core::{Dice, Seed};

/// Printed by `xtask/peers/statistics_reference.py`.
fn reference(key: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../../../../fixtures/statistics.json"))
        .expect("JSON")[key]
        .take()
}

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).expect("the fixture's shape")
}

/// Each observation is a meeting of its own.
fn sample(rows: Vec<(u32, f64)>) -> Sample {
    Sample(
        (0..)
            .zip(rows)
            .map(|(meeting, (scenario, value))| Observation { scenario, meeting, value })
            .collect(),
    )
}

fn assert_close(ours: Value, theirs: &Value, keys: &[&str]) {
    for key in keys {
        assert!(
            (read::<f64>(&ours[key]) - read::<f64>(&theirs[key])).abs() < 1e-6,
            "{key}: {ours} {theirs}"
        );
    }
}

#[test]
fn rates_means_differences_and_corrections_match_the_reference() {
    for case in read::<Vec<Value>>(&reference("rates")) {
        assert_close(
            json!(Rate::new(read(&case["count"]), read(&case["of"]))),
            &case,
            &["low", "high"],
        );
    }
    for case in read::<Vec<Value>>(&reference("means")) {
        assert_close(
            json!(sample(read(&case["rows"])).mean()),
            &case,
            &["mean", "sd", "low", "high"],
        );
    }
    for case in read::<Vec<Value>>(&reference("differences")) {
        let found = sample(read(&case["ours"])).against(&sample(read(&case["base"])), 0).unwrap();
        assert_close(json!(found), &case, &["difference", "effect", "p"]);
        let (low, high): (f64, f64) = read(&case["t"]);
        assert_eq!(found.paired, case["paired"]);
        assert!(
            (found.low - low).abs().max((found.high - high).abs()) < 0.1 * (high - low),
            "{found:?}"
        );
    }
    let family = reference("holm");
    for (ours, theirs) in
        holm(&read::<Vec<_>>(&family["p"])).into_iter().zip(read::<Vec<f64>>(&family["adjusted"]))
    {
        assert!((ours.unwrap() - theirs).abs() < 1e-12);
    }
}

#[test]
fn what_too_few_observations_cannot_tell_is_left_out() {
    assert_eq!(
        json!(sample(vec![]).rate()),
        json!({"count": 0, "of": 0, "rate": null, "low": null, "high": null})
    );
    assert_eq!(sample(vec![]).mean().mean, None);
    let one = sample(vec![(1, 4.0)]);
    let same = sample(vec![(1, 4.0), (2, 4.0), (3, 4.0)]);
    assert_eq!(
        json!(one.mean()),
        json!({"n": 1, "mean": 4.0, "sd": null, "low": null, "high": null})
    );
    assert_eq!(one.against(&same, 0), None);
    let alike = same.against(&same, 0).unwrap();
    assert_eq!((alike.low, alike.high, alike.effect, alike.p), (0.0, 0.0, None, None));
    assert_eq!(holm(&[None, Some(0.02)]), [None, Some(0.02)]);
}

/// Scenarios differ, so does the effect in each, and each is repeated with skewed noise.
#[test]
fn the_paired_interval_covers_the_truth_about_95_times_in_100_on_clustered_data() {
    const EFFECT: f64 = 0.5;
    let bell = |dice: &mut Dice| (0..12).map(|_| dice.fraction()).sum::<f64>() - 6.0;
    for scenarios in [10, 30, 1_001] {
        let covers = |trial: &u64| {
            let mut dice = Seed(1_000 + trial).dice();
            let mut treated = Vec::new();
            let mut base = Vec::new();
            for scenario in 0..scenarios {
                let level = 3.0 * bell(&mut dice);
                let effect = EFFECT + bell(&mut dice);
                for _ in 0..=dice.below(6) {
                    base.push((scenario, level - (1.0 - dice.fraction()).ln()));
                    treated.push((scenario, level + effect - (1.0 - dice.fraction()).ln()));
                }
            }
            let found = sample(treated).against(&sample(base), *trial).unwrap();
            (found.low..=found.high).contains(&EFFECT)
        };
        let covered = (0..1_000).filter(covers).count();
        assert!((930..=970).contains(&covered), "{covered} of 1000, with {scenarios} scenarios");
    }
}
