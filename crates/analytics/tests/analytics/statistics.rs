//! The statistics beside those of statsmodels.

use serde_json::{Value, json};
use tourmeet_analytics::stats::{Contrast, Sample, Scale, UnitSum, holm};

/// Printed by `xtask/peers/statistics_reference.py`.
fn reference(key: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../../../../fixtures/statistics.json"))
        .expect("JSON")[key]
        .take()
}

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).expect("the fixture's shape")
}

fn sample(rows: &Value) -> Sample {
    Sample::of(read::<Vec<(u32, f64)>>(rows))
}

fn assert_close(ours: Value, theirs: &Value, keys: &[&str]) {
    for key in keys {
        assert!(
            (read::<f64>(&ours[key]) - read::<f64>(&theirs[key])).abs() < 1e-6,
            "{key}: {ours} {theirs}"
        );
    }
}

/// The two main effects and the interaction, of conditions in the order 00, 01, 10, 11.
pub(crate) fn contrasts_of_two_factors() -> [Contrast; 3] {
    let step = |to, from| vec![(to, 1.0), (from, -1.0)];
    let interaction = vec![(3, 1.0), (2, -1.0), (1, -1.0), (0, 1.0)];
    [vec![step(2, 0), step(3, 1)], vec![step(1, 0), step(3, 2)], vec![interaction]]
        .map(|terms| Contrast { sides: vec![terms] })
}

#[test]
fn rates_and_means_match_the_reference() {
    for case in read::<Vec<Value>>(&reference("rates")) {
        let count: u32 = read(&case["count"]);
        let values = (0..read(&case["of"])).map(|unit| (unit, f64::from(unit < count)));
        let keys = ["low", "high", "wilson_low", "wilson_high"];
        assert_close(json!(Sample::of(values).rate()), &case, &keys);
    }
    for case in read::<Vec<Value>>(&reference("means")) {
        let mean = sample(&case["rows"]).mean(Scale::FromZero);
        assert_close(json!(mean), &case, &["mean", "sd", "low", "high"]);
    }
}

#[test]
fn differences_effects_and_corrections_match_the_reference() {
    for case in read::<Vec<Value>>(&reference("differences")) {
        let samples = [sample(&case["ours"]), sample(&case["base"])];
        let found =
            Contrast::between(0, 1, read(&case["paired"])).estimate(&samples, Scale::FromZero);
        assert_close(json!(found), &case, &["difference", "effect", "p", "low", "high"]);
    }
    let design = reference("two_factors");
    let cells: Vec<Sample> = read::<Vec<Value>>(&design["cells"]).iter().map(sample).collect();
    for (contrast, p) in contrasts_of_two_factors().iter().zip(read::<Vec<f64>>(&design["p"])) {
        assert_close(json!(contrast.estimate(&cells, Scale::FromZero)), &json!({"p": p}), &["p"]);
    }
    let family = reference("holm");
    for (ours, theirs) in
        holm(&read::<Vec<_>>(&family["p"])).into_iter().zip(read::<Vec<f64>>(&family["adjusted"]))
    {
        assert!((ours.unwrap() - theirs).abs() < 1e-12);
    }
}

#[test]
fn what_too_few_units_cannot_tell_is_left_out() {
    let scale = Scale::Between(1.0, 10.0);
    assert_eq!((Sample::default().rate().rate, Sample::default().mean(scale).mean), (None, None));
    let one_unit = Sample::of([(1, 4.0), (1, 6.0)]);
    assert_eq!((one_unit.mean(scale).mean, one_unit.mean(scale).low), (Some(5.0), None));
    let samples = [one_unit, Sample::of([(1, 4.0), (2, 4.0), (3, 4.0)])];
    assert_eq!(Contrast::between(0, 1, false).estimate(&samples, scale), None);
    assert_eq!(holm(&[None, Some(0.02)]), [None, Some(0.02)]);
}

#[test]
fn a_few_units_that_happen_to_agree_give_no_certainty() {
    let scale = Scale::Between(1.0, 10.0);
    let samples = [5.0, 4.0].map(|score| Sample::of([(1, score), (2, score), (3, score)]));
    let mean = samples[0].mean(scale);
    assert_eq!((mean.low, mean.high), (Some(1.0), Some(10.0)));
    let found = Contrast::between(0, 1, true).estimate(&samples, scale).unwrap();
    assert!(found.low < 0.0 && found.p > Some(0.5) && found.effect.is_none(), "{found:?}");
}

#[test]
fn the_bounds_put_the_missing_outcomes_at_each_end_of_the_scale() {
    let unit = |unit, total, count, missing| UnitSum { unit, total, count, missing, squares: 0.0 };
    let complete = Sample(vec![unit(1, 12.0, 2.0, 0.0), unit(2, 12.0, 2.0, 0.0)]);
    let half_missing = Sample(vec![unit(1, 8.0, 1.0, 1.0), unit(2, 7.0, 1.0, 1.0)]);
    let found = Contrast::between(1, 0, true)
        .estimate(&[complete, half_missing], Scale::Between(1.0, 10.0))
        .unwrap();
    assert_eq!((found.difference, found.missing), (1.5, [2, 0]));
    assert_eq!(found.bounds, Some([-1.75, 2.75]));
}
