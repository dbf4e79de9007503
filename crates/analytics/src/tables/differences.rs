//! The tables of effects and of differences.

use std::collections::BTreeSet;

use super::Table;
use super::cells::{NOTHING, p_value, signed};
use super::origins::Subjects;
use crate::report::{EffectKind, MetricName};
use crate::stats::{Difference, Scale};
use crate::{Comparison, Effect, Report};

const NOTE: &str = "Brackets hold 95% intervals, and d is Cohen's. n counts the pairs of units, or the \
    units of each side.";
const NOTE_ON_MISSING: &str = " Missing counts the outcomes that each side lacks.";
const NOTE_ON_BOUNDS: &str = "The sides of these effects lack different shares of their outcomes. The \
    bounds are the difference if the missing ones were the worst or the best.";

/// One row of such a table, before it is written out.
struct Row<'a> {
    metric: &'a MetricName,
    comparison: String,
    /// The conditions on its two sides, as [`crate::Origin`] names them.
    sides: String,
    difference: &'a Difference,
    p_holm: Option<f64>,
}

impl Report {
    /// What is set against what, as in "conflict=mixed vs aligned". The factor is named only if there
    /// are several.
    pub(crate) fn comparison(&self, effect: &Effect) -> String {
        let Effect { factors, levels, against, .. } = effect;
        let step = |at: usize| match self.varied_factors {
            0 | 1 => format!("{} vs {}", levels[at], against[at]),
            _ => format!("{}={} vs {}", factors[at], levels[at], against[at]),
        };
        let whose = effect.label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
        match effect.kind {
            EffectKind::Main => whose + &step(0),
            EffectKind::Interaction => format!("({}) × ({})", step(0), step(1)),
        }
    }

    pub(super) fn effects_table<'a>(
        &self,
        (name, title): (&'static str, &str),
        effects: impl Iterator<Item = &'a Effect>,
        note: &str,
    ) -> Table {
        let row = |effect: &'a Effect| Row {
            metric: &effect.shown,
            comparison: self.comparison(effect),
            sides: sides_of(effect),
            difference: &effect.difference,
            p_holm: effect.p_holm,
        };
        table(name, title, effects.map(row).collect(), note)
    }

    pub(super) fn bounds_table(&self) -> Table {
        let row = |effect: &Effect| {
            let [low, high] = effect.difference.bounds?;
            Some(vec![
                metric_title(&effect.shown),
                self.comparison(effect),
                signed(effect.difference.difference, &effect.shown),
                missing(&effect.difference),
                range(low, high, &effect.shown),
            ])
        };
        let all = self.effects.iter().chain(&self.label_effects);
        let bounded = all.filter(|effect| effect.difference.bounds.is_some());
        Table {
            name: "bounds",
            title: "Bounds for missing outcomes".into(),
            header: ["Metric", "Comparison", "Difference", "Missing", "Bounds"]
                .map(String::from)
                .into(),
            rows: bounded.clone().filter_map(row).collect(),
            subjects: Subjects::rows(bounded.map(sides_of)),
            note: NOTE_ON_BOUNDS.into(),
        }
    }

    pub(super) fn differences(
        &self,
        name: &'static str,
        title: &str,
        comparisons: &[Comparison],
    ) -> Table {
        let rows = comparisons.iter().map(|one| Row {
            metric: &one.shown,
            comparison: versus(&self.short_label(&one.condition), &self.short_label(&one.against)),
            sides: format!("{}\n{}", one.condition, one.against),
            difference: &one.difference,
            p_holm: one.p_holm,
        });
        table(name, title, rows.collect(), "")
    }
}

fn table(name: &'static str, title: &str, mut rows: Vec<Row>, note: &str) -> Table {
    // A metric that is the same in every unit says nothing, and a factor with no effect is said once.
    let varies = |one: &Difference| one.effect.is_some() || one.difference.abs() > 1e-9;
    let mut unseen = BTreeSet::new();
    rows.retain(|row| {
        varies(row.difference)
            || (row.difference.no_effect && unseen.insert(row.comparison.clone()))
    });
    let lacks_outcomes = rows.iter().any(|row| row.difference.missing != [0, 0]);
    let header = ["Metric", "Comparison", "Difference", "n", "d", "p", "p (Holm)", "Missing"];
    let columns = header.len() - usize::from(!lacks_outcomes);
    let note = format!("{note} {NOTE}{}", if lacks_outcomes { NOTE_ON_MISSING } else { "" });
    Table {
        name,
        title: title.into(),
        header: header[..columns].iter().map(|&heading| heading.into()).collect(),
        rows: rows.iter().map(|row| row.cells()[..columns].into()).collect(),
        subjects: Subjects::rows(rows.into_iter().map(|row| row.sides)),
        note: note.trim().into(),
    }
}

impl Row<'_> {
    fn cells(&self) -> [String; 8] {
        let Self { metric, comparison, difference: found, p_holm, .. } = self;
        if found.no_effect {
            let said = ["every metric", comparison, "none; no seat can see it"];
            return std::array::from_fn(|at| said.get(at).copied().unwrap_or(NOTHING).into());
        }
        let [ours, theirs] = found.units;
        [
            metric_title(metric),
            comparison.clone(),
            format!(
                "{} {}",
                signed(found.difference, metric),
                range(found.low, found.high, metric)
            ),
            if found.paired { ours.to_string() } else { format!("{ours}, {theirs}") },
            found.effect.map_or(NOTHING.into(), |effect| format!("{effect:+.2}")),
            p_value(found.p),
            p_value(*p_holm),
            missing(found),
        ]
    }
}

fn sides_of(effect: &Effect) -> String {
    [&effect.levels, &effect.against]
        .map(|levels| format!("{}={}", effect.factors[0], levels[0]))
        .join("\n")
}

fn metric_title(metric: &MetricName) -> String {
    metric.title.clone() + if metric.scale == Scale::Rate { " (points)" } else { "" }
}

fn range(low: f64, high: f64, metric: &MetricName) -> String {
    format!("[{}, {}]", signed(low, metric), signed(high, metric))
}

fn missing(found: &Difference) -> String {
    format!("{}, {}", found.missing[0], found.missing[1])
}

/// What two labels share is said once: "people=3, seat=2 vs 1".
fn versus(condition: &str, against: &str) -> String {
    let (ours, theirs): (Vec<_>, Vec<_>) =
        (condition.split(", ").collect(), against.split(", ").collect());
    let (shared, own): (Vec<&str>, Vec<&str>) = ours.iter().partition(|part| theirs.contains(part));
    let other: Vec<&str> = theirs.into_iter().filter(|part| !ours.contains(part)).collect();
    let other = match other[..] {
        [only] => only.split_once('=').map_or(only, |(_, value)| value).to_owned(),
        _ => other.join(", "),
    };
    format!("{} vs {other}", [shared, own].concat().join(", "))
}
