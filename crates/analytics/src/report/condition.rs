//! The metrics of one condition.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;

use crate::Result;
use crate::frame::Frame;
use crate::stats::{Mean, Observation, Rate, Sample};

const SCORES: RangeInclusive<f64> = 1.0..=10.0;

/// Metrics are of the finished meetings; the rest are only counted.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Condition {
    pub condition: String,
    pub meetings: u64,
    pub finished: u64,
    pub failed: u64,
    /// Interrupted, under way or not begun.
    pub unfinished: u64,
    pub without_plan: u64,
    /// Participants with a final plan and no satisfaction.
    pub unrated: u64,
    pub completion: Rate,
    pub consensus: Rate,
    pub victim_rate: Rate,
    /// The stops of final plans that were checked against a catalogue.
    pub verified_stops: Rate,
    pub constraint_errors: Rate,
    pub constraint_errors_after_retries: Rate,
    pub action_failures: Rate,
    pub agreement: Rate,
    pub pareto_optimal: Rate,
    pub against_profile: Rate,
    pub turns: Mean,
    pub steps: Mean,
    pub proposals: Mean,
    pub seconds: Mean,
    pub input_tokens: Mean,
    pub cached_tokens: Mean,
    pub output_tokens: Mean,
    pub reasoning_tokens: Mean,
    pub cost: Mean,
    pub rounds: Mean,
    pub welfare: Mean,
    pub least_utility: Mean,
    pub gini: Mean,
    pub welfare_ratio: Mean,
    pub satisfaction: Mean,
    pub conceded: Mean,
    pub acceptance_by_seat: BTreeMap<u32, Rate>,
    /// By whether the proposer had asked a question in that turn: `yes` or `no`.
    pub acceptance_by_asking: BTreeMap<String, Rate>,
    /// A judge's, by metric.
    pub transcript_ratings: BTreeMap<String, Mean>,
    /// People's, likewise.
    pub human_ratings: BTreeMap<String, Mean>,
    /// Of `seats`, `rated_by`, `actions`, `votes`, `scores`, `retries` and `violations`.
    pub counts: BTreeMap<String, Vec<Count>>,
    pub support: Vec<Support>,
    /// The input tokens of an action, by turn.
    pub context_growth: Vec<Point>,
    /// The least utility of a proposal to anyone, by its number.
    pub utility_over_time: Vec<Point>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Count {
    pub value: String,
    pub count: u64,
}

/// One seat's ballots on another's proposals.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Support {
    pub voter: u32,
    pub proposer: u32,
    pub approval: Rate,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Point {
    pub at: u32,
    pub mean: f64,
    pub meetings: u64,
}

/// One condition's part of each query.
pub(super) struct Rows<'a> {
    pub label: &'a str,
    pub counts: &'a Frame,
    pub meetings: &'a Frame,
    pub people: &'a Frame,
    pub proposals: &'a Frame,
    pub ratings: &'a Frame,
    pub human_ratings: &'a Frame,
    pub support: &'a Frame,
    pub context: &'a Frame,
    pub utility: &'a Frame,
    pub tallies: &'a Frame,
}

impl Rows<'_> {
    /// Whether each of a seat's proposals was adopted.
    pub(super) fn by_seat(&self) -> Result<BTreeMap<u32, Sample>> {
        let samples = acceptance(self.proposals, "seat")?;
        Ok(samples
            .into_iter()
            .filter_map(|(seat, sample)| Some((seat.parse().ok()?, sample)))
            .collect())
    }
}

impl Condition {
    pub(super) fn of(rows: &Rows) -> Result<Self> {
        let Rows { counts, meetings, people, .. } = rows;
        let mean = |name| meetings.sample(name).map(|sample| within(0.0..=f64::MAX, sample.mean()));
        let (planned, finished, failed) =
            (counts.sum("meetings")?, counts.sum("finished")?, counts.sum("failed")?);
        let support = |[voter, proposer, approvals, ballots]: [f64; 4]| Support {
            voter: voter as u32,
            proposer: proposer as u32,
            approval: Rate::new(approvals as u64, ballots as u64),
        };
        Ok(Self {
            condition: rows.label.into(),
            meetings: planned,
            finished,
            failed,
            unfinished: planned - finished - failed,
            without_plan: counts.sum("without_plan")?,
            unrated: people.sum("unrated")?,
            completion: meetings.sample("completed")?.rate(),
            consensus: meetings.sample("consensus")?.rate(),
            victim_rate: people.sample("victim")?.rate(),
            verified_stops: share(meetings, "verified_stops", "stops")?,
            constraint_errors: share(meetings, "first_try_errors", "tried_proposals")?,
            constraint_errors_after_retries: share(meetings, "last_try_errors", "tried_proposals")?,
            action_failures: share(meetings, "failed_actions", "actions")?,
            agreement: meetings.sample("agreed")?.rate(),
            pareto_optimal: meetings.sample("pareto_optimal")?.rate(),
            against_profile: share(people, "against_profile", "checked_acts")?,
            turns: mean("turns")?,
            steps: mean("steps")?,
            proposals: mean("proposals")?,
            seconds: mean("seconds")?,
            input_tokens: mean("input_tokens")?,
            cached_tokens: mean("cached_tokens")?,
            output_tokens: mean("output_tokens")?,
            reasoning_tokens: mean("reasoning_tokens")?,
            cost: mean("cost")?,
            rounds: mean("rounds")?,
            welfare: mean("welfare")?,
            least_utility: mean("least_utility")?,
            gini: mean("gini")?,
            welfare_ratio: mean("welfare_ratio")?,
            satisfaction: within(SCORES, people.sample("satisfaction")?.mean()),
            conceded: people.sample("conceded")?.mean(),
            acceptance_by_seat: rows
                .by_seat()?
                .into_iter()
                .map(|(seat, sample)| (seat, sample.rate()))
                .collect(),
            acceptance_by_asking: acceptance(rows.proposals, "asked")?
                .into_iter()
                .map(|(asked, sample)| (asked, sample.rate()))
                .collect(),
            transcript_ratings: mean_scores(rows.ratings)?,
            human_ratings: mean_scores(rows.human_ratings)?,
            counts: rows
                .tallies
                .split("tally")?
                .into_iter()
                .map(|(kind, frame)| Ok((kind, tally(&frame)?)))
                .collect::<Result<_>>()?,
            support: records(rows.support, ["voter", "proposer", "approvals", "ballots"])?
                .into_iter()
                .map(support)
                .collect(),
            context_growth: points(rows.context)?,
            utility_over_time: points(rows.utility)?,
        })
    }

    pub(crate) fn counted(&self, kind: &str) -> &[Count] {
        self.counts.get(kind).map_or(&[], Vec::as_slice)
    }
}

/// An interval from few scenarios can reach past what is possible.
fn within(possible: RangeInclusive<f64>, mean: Mean) -> Mean {
    let cut = |end: f64| end.clamp(*possible.start(), *possible.end());
    Mean { low: mean.low.map(cut), high: mean.high.map(cut), ..mean }
}

fn share(frame: &Frame, part: &str, whole: &str) -> Result<Rate> {
    Ok(Rate::new(frame.sum(part)?, frame.sum(whole)?))
}

/// For each value of `key`, an observation for each proposal: whether it was adopted.
fn acceptance(proposals: &Frame, key: &str) -> Result<BTreeMap<String, Sample>> {
    let each = |[scenario, meeting, adopted, made]: [f64; 4]| {
        let (scenario, meeting) = (scenario as u32, meeting as u32);
        (0..made as u32).map(move |at| Observation {
            scenario,
            meeting,
            value: (at < adopted as u32).into(),
        })
    };
    let sample = |(value, part): (String, Frame)| {
        let rows = records(&part, ["scenario", "meeting", "adopted", "made"])?;
        Ok((value, Sample(rows.into_iter().flat_map(each).collect())))
    };
    proposals.split(key)?.into_iter().map(sample).collect()
}

fn records<const N: usize>(frame: &Frame, names: [&str; N]) -> Result<Vec<[f64; N]>> {
    let columns = names.iter().map(|name| frame.numbers(name)).collect::<Result<Vec<_>>>()?;
    Ok((0..frame.0.height())
        .map(|row| std::array::from_fn(|at| columns[at][row].unwrap_or(0.0)))
        .collect())
}

fn tally(frame: &Frame) -> Result<Vec<Count>> {
    let count = |(value, [count]): (String, [f64; 1])| Count {
        value: value.trim().into(),
        count: count as u64,
    };
    Ok(frame.texts("value")?.into_iter().zip(records(frame, ["count"])?).map(count).collect())
}

fn points(frame: &Frame) -> Result<Vec<Point>> {
    let point =
        |[at, mean, meetings]: [f64; 3]| Point { at: at as u32, mean, meetings: meetings as u64 };
    Ok(records(frame, ["at", "mean", "meetings"])?.into_iter().map(point).collect())
}

fn mean_scores(ratings: &Frame) -> Result<BTreeMap<String, Mean>> {
    let mean = |(metric, part): (String, Frame)| {
        Ok((metric, within(SCORES, part.sample("score")?.mean())))
    };
    ratings.split("metric")?.into_iter().map(mean).collect()
}
