//! What a report found, as the sentences that it opens with.

use std::collections::BTreeSet;

use tourmeet_core::names;

use super::{Effect, EffectKind, Report};
use crate::stats::Scale;
use crate::tables::cells;

/// An effect is reported as found if its p-value, after Holm's correction, is below this.
const SIGNIFICANCE: f64 = 0.05;
const MOST_OF_FACTORS: usize = 5;
const MOST_OF_LABELS: usize = 5;

pub(super) fn of(report: &Report) -> Vec<String> {
    let mut findings = Vec::new();
    // These say much the same of a label, so only the first that there is makes a finding.
    let main_metric = ["satisfaction", "utility"]
        .into_iter()
        .find(|name| report.label_effects.iter().any(|effect| effect.metric == *name));
    let is_main = |effect: &&Effect| {
        Some(&*effect.metric) == main_metric || effect.metric.starts_with("answers.")
    };
    // A gap between labels that depends on a factor would mislead as an average over its levels.
    let depends_on_a_factor = |gap: &Effect| {
        let interacts = |other: &Effect| {
            other.kind == EffectKind::Interaction && other.metric == gap.metric && is_found(other)
        };
        gap.kind == EffectKind::Main
            && gap.label.is_none()
            && report.label_effects.iter().any(interacts)
    };
    let of_labels =
        report.label_effects.iter().filter(is_main).filter(|one| !depends_on_a_factor(one));
    findings.extend(largest(of_labels, MOST_OF_LABELS).map(sentence));
    findings.extend(largest(report.effects.iter(), MOST_OF_FACTORS).map(sentence));
    let tested =
        || report.effects.iter().chain(&report.label_effects).filter(|one| one.p_holm.is_some());
    if findings.is_empty() {
        findings.extend(match tested().max_by(|a, b| a.size.total_cmp(&b.size)) {
            Some(effect) if effect.size > 0.0 => Some(format!(
                "No effect is larger than chance would give. The largest is this. {}",
                sentence(effect)
            )),
            Some(_) => Some("The conditions do not differ in any metric.".into()),
            None => overview(report),
        });
    }
    findings.extend(without_effect(&report.effects));
    findings.extend(against_people(report));
    findings
}

/// How often a simulation with one condition picks the people's choice, beside the best baseline.
fn against_people(report: &Report) -> Option<String> {
    let all = report.against_people.iter().filter(|_| report.conditions.len() == 1);
    let rated = all.filter_map(|one| Some((&*one.source, 100.0 * one.same_choice.rate?)));
    let (simulation, baselines): (Vec<_>, Vec<_>) =
        rated.partition(|(source, _)| *source == "simulation");
    let (baseline, best) = baselines.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(format!(
        "The simulation picks the people's choice {:.1}% of the time. The best baseline, {baseline}, does so {best:.1}% of the time.",
        simulation.first()?.1
    ))
}

fn is_found(effect: &Effect) -> bool {
    effect.p_holm.is_some_and(|p| p < SIGNIFICANCE)
}

/// The largest effects that are significant, with one for each metric, factor and label. Interactions
/// come last, since they qualify the others.
fn largest<'a>(
    effects: impl Iterator<Item = &'a Effect>,
    most: usize,
) -> impl Iterator<Item = &'a Effect> {
    let mut found: Vec<&Effect> = effects.filter(|one| is_found(one)).collect();
    found.sort_by(|a, b| b.size.total_cmp(&a.size));
    let mut seen = BTreeSet::new();
    found.retain(|one| seen.insert((&one.metric, &one.factors, &one.label)));
    found.truncate(most);
    found.sort_by_key(|one| (one.kind == EffectKind::Interaction, one.label.is_some()));
    found.into_iter()
}

fn sentence(effect: &Effect) -> String {
    let Effect { factors, levels, against, difference, shown, .. } = effect;
    let number = |value: f64| cells::signed(value, shown);
    let unit = if shown.scale == Scale::Rate { " points" } else { "" };
    let size = number(difference.difference.abs());
    let size = size.trim_start_matches('+');
    let direction = if difference.difference < 0.0 { "lower" } else { "higher" };
    let is_count = ["turns", "proposals"].contains(&&*effect.metric);
    let is_plural = ["changed_ballots", "invalid_recommendations"].contains(&&*effect.metric);
    let step = |at: usize| format!("with {}={} than with {}", factors[at], levels[at], against[at]);
    let whose =
        effect.label.as_ref().map(|label| format!("for the label {label}, ")).unwrap_or_default();
    let title = if is_count { &format!("the number of {}", shown.title) } else { &shown.title };
    let claim = match effect.kind {
        EffectKind::Main => {
            format!(
                "{whose}{title} {} {size}{unit} {direction} {}",
                if is_plural { "are" } else { "is" },
                step(0)
            )
        }
        EffectKind::Interaction => format!(
            "the effect on {title} of {}={} against {} is {size}{unit} {direction} {}",
            factors[0],
            levels[0],
            against[0],
            step(1)
        ),
    };
    let p = cells::p_value(effect.p_holm);
    let p = p.strip_prefix('<').map_or_else(|| format!("p = {p}"), |limit| format!("p < {limit}"));
    let bounds = difference.bounds.map(|[low, high]| {
        let doubt =
            if low < 0.0 && high > 0.0 { ", so even its direction is uncertain" } else { "" };
        format!(
            " Allowing for the missing outcomes, it is from {} to {}{doubt}.",
            number(low),
            number(high)
        )
    });
    format!(
        "{} (95% interval {} to {}; {p}).{}",
        cells::capitalised(&claim),
        number(difference.low),
        number(difference.high),
        bounds.unwrap_or_default()
    )
}

/// The main figures of a report that compares nothing.
fn overview(report: &Report) -> Option<String> {
    let [only] = &report.conditions[..] else {
        let has_inert = report.effects.iter().any(|effect| effect.difference.no_effect);
        let why = "The conditions cannot be compared. That takes at least two scenarios, or two meetings \
                   of one scenario, with an outcome on each side.";
        return (!has_inert).then(|| why.into());
    };
    let parts = [
        only.consensus.rate.map(|_| format!("consensus is {}", cells::rate(only.consensus))),
        only.satisfaction
            .mean
            .map(|_| format!("satisfaction is {}", cells::estimate(only.satisfaction, 2))),
    ];
    let parts = names::list(parts.into_iter().flatten());
    (!parts.is_empty())
        .then(|| format!("In {}, {parts}.", names::count(only.finished, "finished meeting")))
}

fn without_effect(effects: &[Effect]) -> Vec<String> {
    let main = || effects.iter().filter(|effect| effect.kind == EffectKind::Main);
    let factors: BTreeSet<&String> = main().map(|effect| &effect.factors[0]).collect();
    let is_unseen = |factor: &&String| {
        main().filter(|one| one.factors[0] == **factor).all(|one| one.difference.no_effect)
    };
    let sentence = |factor: &String| {
        format!(
            "The factor {factor} has no effect, because no seat can see it. Whatever its conditions differ \
             by is the luck of different seeds."
        )
    };
    factors.into_iter().filter(is_unseen).map(sentence).collect()
}
