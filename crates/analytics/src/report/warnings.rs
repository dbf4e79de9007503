//! Reasons why a report's conditions are less comparable than they look.

use std::collections::BTreeSet;

use polars_lazy::prelude::{col, len, lit};
use tourmeet_core::names;

use super::{Condition, Report, Sources, answers, versions};
use crate::Result;
use crate::aggregate::numbers;

pub(super) const MISSING_SHARDS: &str = "Some shards of the plan are not in this file, and are not counted; `tourmeet merge` names them.";
const MIXED_RATERS: &str =
    "Satisfaction mixes a judge's ratings with other raters'; choose one with --rated-by.";
const MIXED_DESIGNS: &str = "The models were run from different files, flags or seeds, so they may \
    differ in more than their factors.";
const SHARED_MEETINGS: &str = "Some conditions share meetings, because what they differ in has no \
    effect on them. Equal figures there are not a finding.";
const SEATS_NOT_ROTATED: &str = "Seats were not rotated, so a difference between seats may be one \
    between the people in them. To tell the two apart, set `rotate_seats = true` in an experiment.";
const RATED_BY_UTILITY: &str = "Rule-based seats rate by a formula, and models by their own judgement, \
    so satisfaction is not comparable between the two. Utility is.";
/// No more conditions than this are named in one warning.
const MOST_NAMED: usize = 3;

pub(super) fn all(report: &Report, sources: &Sources) -> Result<Vec<String>> {
    let Sources { listing, raters, outcomes, .. } = *sources;
    let counted = report.conditions.iter().flat_map(|condition| condition.counted("rated_by"));
    let sources_of_ratings: BTreeSet<&str> = counted.map(|by| &*by.value).collect();
    let is_judged = sources_of_ratings.iter().any(|rater| rater.starts_with("judge"));
    let entries = &listing.entries;
    let meetings = entries.iter().map(|entry| entry.meeting + 1).max().unwrap_or(0);
    let fixed = [
        (is_judged && sources_of_ratings.len() > 1, MIXED_RATERS),
        (sources_of_ratings.is_superset(&["utility", "own_model"].into()), RATED_BY_UTILITY),
        (entries.iter().any(|entry| entry.design != entries[0].design), MIXED_DESIGNS),
        (entries.len() > meetings as usize, SHARED_MEETINGS),
        (!report.seat_comparisons.is_empty() && !are_seats_rotated(sources)?, SEATS_NOT_ROTATED),
    ];
    let fixed = fixed.into_iter().filter_map(|(holds, text)| holds.then_some(text));
    let of_versions =
        versions::warnings(sources.database, &report.versions, report.experiment.as_deref())?;
    let reworded = names::list(answers::reworded(outcomes)?);
    let others = [
        (!raters.left_out.is_empty()).then(|| {
            let judges = names::list(&raters.left_out);
            format!("Some ratings by {judges} are left out, so that raters are not mixed; --rated-by shows them.")
        }),
        (!reworded.is_empty()).then(|| {
            format!("The wording of {reworded} differs between meetings, so each wording is shown apart.")
        }),
        without_group_measures(sources)?,
    ];
    let fixed = fixed.chain(of_versions).map(String::from);
    Ok(missing_outcomes(report)
        .into_iter()
        .chain(fixed)
        .chain(others.into_iter().flatten())
        .collect())
}

fn missing_outcomes(report: &Report) -> Option<String> {
    let lacking = |one: &Condition| one.meetings - one.finished + one.without_plan;
    let share = |one: &Condition| lacking(one) as f64 / one.meetings as f64;
    let conditions = &report.conditions;
    let differ = conditions.iter().any(|one| share(one) != share(&conditions[0]));
    if !differ && report.comparisons.iter().all(|one| one.difference.bounds.is_none()) {
        return None;
    }
    let mut worst: Vec<&Condition> = conditions.iter().filter(|one| lacking(one) > 0).collect();
    worst.sort_by(|a, b| share(b).total_cmp(&share(a)));
    let named = worst.iter().take(MOST_NAMED).map(|one| {
        format!("{} of {} under {}", lacking(one), one.meetings, report.short_label(&one.condition))
    });
    let named = named.collect::<Vec<_>>().join("; ");
    let which = (!named.is_empty()).then(|| format!(" (unfinished or with no plan: {named})"));
    Some(format!(
        "Some conditions lack more outcomes than others{}. A difference may come from what is left out, so \
         its bounds say what it could be if the missing outcomes were the worst or the best.",
        which.unwrap_or_default()
    ))
}

/// Whether any scenario was held with different people in the first seat.
fn are_seats_rotated(sources: &Sources) -> Result<bool> {
    let entries = &sources.listing.entries;
    if entries.iter().filter_map(|entry| entry.finished()).any(|begun| begun.rotation > 0) {
        return Ok(true);
    }
    let first_seats =
        sources.grouping.of_people(&sources.outcomes.people).filter(col("seat").eq(lit(1)));
    let speakers = first_seats.rows.group_by(["cluster", "first_speaker"]).agg([len()]);
    let most =
        speakers.group_by(["cluster"]).agg([len().alias("people")]).select([col("people").max()]);
    Ok(numbers(&most.collect()?, "people")?.iter().any(|people| *people > 1.0))
}

/// Says why a group's measures are absent, in meetings where some people have a profile and some do not.
fn without_group_measures(sources: &Sources) -> Result<Option<String>> {
    let meetings = sources.grouping.of_meetings(&sources.outcomes.meetings);
    let is_partly_profiled =
        col("is_measured").eq(lit(1)).and(col("has_plan").eq(lit(1))).and(col("welfare").is_null());
    let count =
        meetings.filter(is_partly_profiled).rows.select([col("meeting").n_unique()]).collect()?;
    let count = numbers(&count, "meeting")?.iter().sum::<f64>() as u64;
    Ok((count > 0).then(|| {
        format!(
            "Welfare, least utility and Gini need everyone's profile, and someone has none in {}. Those \
             are left out of these three measures, which are not compared where nothing is left.",
            names::count(count, "meeting")
        )
    }))
}
