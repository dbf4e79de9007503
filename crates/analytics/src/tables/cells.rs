//! Figures as the text of a table's cells.

use std::collections::BTreeMap;

use crate::Condition;
use crate::report::MetricName;
use crate::stats::{Mean, Rate, Scale};

pub(crate) const NOTHING: &str = "-";

pub(crate) fn rate(rate: Rate) -> String {
    match (rate.rate, rate.low, rate.high) {
        (Some(rate), Some(low), Some(high)) => {
            format!("{:.1}% [{:.1}, {:.1}]", 100.0 * rate, 100.0 * low, 100.0 * high)
        }
        _ => NOTHING.into(),
    }
}

pub(crate) fn mean(mean: Mean, places: usize) -> String {
    let spread = mean.sd.map(|sd| format!(" ± {sd:.places$}")).unwrap_or_default();
    mean.mean.map_or(NOTHING.into(), |mean| format!("{mean:.places$}{spread}"))
}

pub(crate) fn estimate(of: Mean, places: usize) -> String {
    let interval =
        of.low.zip(of.high).map(|(low, high)| format!(" [{low:.places$}, {high:.places$}]"));
    mean(of, places) + &interval.unwrap_or_default()
}

pub(crate) fn spent(amount: Mean, places: usize) -> String {
    if amount.mean == Some(0.0) { NOTHING.into() } else { mean(amount, places) }
}

pub(crate) fn scored(means: &BTreeMap<String, Mean>, metric: &str) -> String {
    means.get(metric).map_or(NOTHING.into(), |one| format!("{}, n = {}", estimate(*one, 2), one.n))
}

pub(crate) fn counted(condition: &Condition, kind: &str, with_numbers: bool) -> String {
    let counts = condition.counted(kind).iter();
    let items: Vec<String> =
        counts
            .map(|one| {
                if with_numbers {
                    format!("{}: {}", one.value, one.count)
                } else {
                    one.value.clone()
                }
            })
            .collect();
    if items.is_empty() { NOTHING.into() } else { items.join(", ") }
}

pub(crate) fn wilson(of: Rate) -> String {
    rate(Rate { low: of.wilson_low, high: of.wilson_high, ..of })
}

/// A difference with its sign. One of rates is in percentage points.
pub(crate) fn signed(value: f64, metric: &MetricName) -> String {
    let (factor, places) = match metric.scale {
        Scale::Rate => (100.0, 1),
        Scale::Between(lowest, highest) if highest - lowest <= 1.0 => (1.0, 3),
        Scale::Between(..) | Scale::FromZero => (1.0, 2),
    };
    let rounding = 10_f64.powi(places as i32);
    // Adding zero turns a negative zero into a plain one.
    format!("{:+.places$}", (factor * value * rounding).round() / rounding + 0.0)
}

pub(crate) fn p_value(p: Option<f64>) -> String {
    p.map_or(NOTHING.into(), |p| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") })
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
