//! The metrics of one condition.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;

use crate::Result;
use crate::frame::Frame;
use crate::stats::{Mean, Observation, Rate, Sample};

const SCORES: RangeInclusive<f64> = 1.0..=10.0;

/// The metrics of one condition. They cover its finished meetings, and the others are only counted.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// The condition's label, such as "conflict=mixed, people=3".
    pub condition: String,
    /// How many meetings it has in all.
    pub meetings: u64,
    /// How many of them have finished.
    pub finished: u64,
    /// How many were stopped by a provider's error.
    pub failed: u64,
    /// How many were interrupted, are under way or have not begun.
    pub unfinished: u64,
    /// How many finished without a final plan.
    pub without_plan: u64,
    /// How many participants have a final plan but no rating of their satisfaction.
    pub unrated: u64,
    /// The share of meetings that adopted a plan, and ended by agreement or at a limit on turns or
    /// rounds.
    pub completion: Rate,
    /// The share of meetings that ended in consensus.
    pub consensus: Rate,
    /// The share of rated participants whose satisfaction is 4 or less.
    pub victim_rate: Rate,
    /// The share of meetings whose final plan is the first that was proposed.
    pub first_plan: Rate,
    /// The share of those who voted for the final plan, and rated it, who gave it 4 or less.
    pub regret: Rate,
    /// The share of the four-word runs in a meeting's model speeches that another seat said first.
    pub echo: Mean,
    /// The share of the stops of final plans that were checked against a catalogue.
    pub verified_stops: Rate,
    /// The stops for each day, in the final plans of trips that have several days.
    pub stops_a_day: Mean,
    /// The share of a final plan's stops at which the group has split, where it may.
    pub split_stops: Mean,
    /// The share of proposals that broke a constraint on the first try.
    pub constraint_errors: Rate,
    /// The share of proposals that still broke one on the last try.
    pub constraint_errors_after_retries: Rate,
    /// The share of actions for which no valid reply came.
    pub action_failures: Rate,
    /// The share of meetings with profiles that ended by consensus or on adopting a plan.
    pub agreement: Rate,
    /// The share of measured final plans that are Pareto-optimal.
    pub pareto_optimal: Rate,
    /// The share of a model's checked acts that went against its seat's profile.
    pub against_profile: Rate,
    /// Turns in a meeting.
    pub turns: Mean,
    /// Actions in a meeting, other than answers, invitations and arbitration.
    pub steps: Mean,
    /// Proposals that reached a vote in a meeting.
    pub proposals: Mean,
    /// A meeting's running time.
    pub seconds: Mean,
    /// Input tokens in a meeting, over all its calls.
    pub input_tokens: Mean,
    /// Those of the input tokens that came from a provider's cache.
    pub cached_tokens: Mean,
    /// Output tokens in a meeting, over all its calls.
    pub output_tokens: Mean,
    /// Those of the output tokens that were spent on reasoning.
    pub reasoning_tokens: Mean,
    /// A meeting's cost in US dollars. Meetings with an unpriced call are left out.
    pub cost: Mean,
    /// The cycles of conversation turns that a meeting with profiles began.
    pub rounds: Mean,
    /// The sum of the participants' utilities for the final plan.
    pub welfare: Mean,
    /// The utility of the final plan to whoever likes it least.
    pub least_utility: Mean,
    /// The Gini coefficient of the utilities of the final plan.
    pub gini: Mean,
    /// Welfare as a share of the best that was found to be feasible.
    pub welfare_ratio: Mean,
    /// A participant's satisfaction, from 1 to 10.
    pub satisfaction: Mean,
    /// The utility that a participant gave up between their opening proposal and the final plan.
    pub conceded: Mean,
    /// The share of proposals that were adopted, by the proposer's seat.
    pub acceptance_by_seat: BTreeMap<u32, Rate>,
    /// The same share, by whether the proposer had asked a question in that turn: `yes` or `no`.
    pub acceptance_by_asking: BTreeMap<String, Rate>,
    /// A judge model's ratings of the transcripts, by metric.
    pub transcript_ratings: BTreeMap<String, Mean>,
    /// People's ratings of the transcripts, by metric.
    pub human_ratings: BTreeMap<String, Mean>,
    /// How often each value occurs among the `seats`, `rated_by`, `actions`, `votes`, `scores`,
    /// `retries` and `violations`.
    pub counts: BTreeMap<String, Vec<Count>>,
    /// How often each seat voted for each seat's proposals.
    pub support: Vec<Support>,
    /// The input tokens of one action, by turn.
    pub context_growth: Vec<Point>,
    /// The utility of a proposal to whoever likes it least, by the proposal's number.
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
    pub speeches: &'a Frame,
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
        let planned = counts.sum("meetings")?;
        let finished = counts.sum("finished")?;
        let failed = counts.sum("failed")?;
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
            first_plan: meetings.sample("first_plan")?.rate(),
            regret: people.sample("regret")?.rate(),
            echo: within(0.0..=1.0, super::echo::echo(rows.speeches)?.mean()),
            verified_stops: share(meetings, "verified_stops", "stops")?,
            stops_a_day: mean("stops_a_day")?,
            split_stops: within(0.0..=1.0, mean("split_stops")?),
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

/// Clamps an interval, since one from few scenarios can reach past the values that are possible.
fn within(possible: RangeInclusive<f64>, mean: Mean) -> Mean {
    let cut = |end: f64| end.clamp(*possible.start(), *possible.end());
    Mean { low: mean.low.map(cut), high: mean.high.map(cut), ..mean }
}

fn share(frame: &Frame, part: &str, whole: &str) -> Result<Rate> {
    Ok(Rate::new(frame.sum(part)?, frame.sum(whole)?))
}

/// Groups proposals by `key`. Each proposal is one observation, which is 1 if it was adopted.
fn acceptance(proposals: &Frame, key: &str) -> Result<BTreeMap<String, Sample>> {
    let each = |[scenario, meeting, adopted, made]: [f64; 4]| {
        let scenario = scenario as u32;
        let meeting = meeting as u32;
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
