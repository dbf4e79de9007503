//! The metrics of each condition.

use std::collections::BTreeMap;

use polars::prelude::DataFrame;
use polars_lazy::prelude::{col, len, lit};
use serde::Serialize;

use super::answers::{self, Answers};
use super::metrics::{SCORES, SHARE, is_changed, moves_towards_earlier};
use super::{Sources, echo};
use crate::Result;
use crate::aggregate::{Count, Grouped, Point, distinct};
use crate::grouping::{Cell, Grouping};
use crate::outcomes::{Outcomes, VOTE_NAMES, is_in_favour};
use crate::stats::{Mean, Rate, Sample, Scale};

/// A voter's seat times this, plus the proposer's seat, is one key for the two.
const SEATS_IN_A_KEY: u32 = 1_000;

/// The metrics of one condition. They cover its finished meetings, and the others are only counted.
/// A figure about the discussion, such as `consensus`, is empty for meetings that had none.
#[derive(Debug, Clone, Default, Serialize)]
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
    /// The utility of the final plan to a participant.
    pub utility: Mean,
    /// The utility that a participant gave up between their opening proposal and the final plan.
    pub conceded: Mean,
    /// The share of recommendations that were invalid.
    pub invalid_recommendations: Rate,
    /// The share of a recommendation's places or options that the group kept, if it discussed it.
    pub survival: Mean,
    /// The share of public ballots that differ from the voter's private one.
    pub changed_ballots: Rate,
    /// Of the changed ballots that followed others, the share that moved towards those.
    pub towards_earlier_voters: Rate,
    /// The answers to each of the researcher's questions.
    pub answers: Vec<Answers>,
    /// The share of proposals that were adopted, by the proposer's seat.
    pub acceptance_by_seat: BTreeMap<u32, Rate>,
    /// The same share, by whether the proposer had asked a question in that turn: `yes` or `no`.
    pub acceptance_by_asking: BTreeMap<String, Rate>,
    /// A judge model's ratings of the transcripts, by metric.
    pub transcript_ratings: BTreeMap<String, Mean>,
    /// People's ratings of the transcripts, by metric.
    pub human_ratings: BTreeMap<String, Mean>,
    /// How often each value occurs among the `seats`, `rated_by`, `actions`, `votes`, `scores`,
    /// `retries`, `violations` and `recommendation_violations`.
    pub counts: BTreeMap<String, Vec<Count>>,
    /// How often each seat voted for each seat's proposals.
    pub support: Vec<Support>,
    /// The input tokens of one action, by turn.
    pub context_growth: Vec<Point>,
    /// The utility of a proposal to whoever likes it least, by the proposal's number.
    pub utility_over_time: Vec<Point>,
}

/// One seat's ballots on another's proposals.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Support {
    pub voter: u32,
    pub proposer: u32,
    pub approval: Rate,
}

/// Gives the field of a condition that a figure goes in.
type Field<T> = fn(&mut Condition) -> &mut T;

const MEETING_RATES: [(&str, Field<Rate>); 6] = [
    ("completed", |c| &mut c.completion),
    ("consensus", |c| &mut c.consensus),
    ("first_plan", |c| &mut c.first_plan),
    ("agreed", |c| &mut c.agreement),
    ("pareto_optimal", |c| &mut c.pareto_optimal),
    ("is_invalid", |c| &mut c.invalid_recommendations),
];
/// Each is the column with the part, and the column with the whole.
const MEETING_SHARES: [(&str, &str, Field<Rate>); 4] = [
    ("verified_stops", "stops", |c| &mut c.verified_stops),
    ("first_try_errors", "tried_proposals", |c| &mut c.constraint_errors),
    ("last_try_errors", "tried_proposals", |c| &mut c.constraint_errors_after_retries),
    ("failed_actions", "actions", |c| &mut c.action_failures),
];
const MEETING_MEANS: [(&str, Scale, Field<Mean>); 17] = [
    ("stops_a_day", Scale::FromZero, |c| &mut c.stops_a_day),
    ("split_stops", SHARE, |c| &mut c.split_stops),
    ("turns", Scale::FromZero, |c| &mut c.turns),
    ("steps", Scale::FromZero, |c| &mut c.steps),
    ("proposals", Scale::FromZero, |c| &mut c.proposals),
    ("seconds", Scale::FromZero, |c| &mut c.seconds),
    ("input_tokens", Scale::FromZero, |c| &mut c.input_tokens),
    ("cached_tokens", Scale::FromZero, |c| &mut c.cached_tokens),
    ("output_tokens", Scale::FromZero, |c| &mut c.output_tokens),
    ("reasoning_tokens", Scale::FromZero, |c| &mut c.reasoning_tokens),
    ("cost", Scale::FromZero, |c| &mut c.cost),
    ("rounds", Scale::FromZero, |c| &mut c.rounds),
    ("welfare", Scale::FromZero, |c| &mut c.welfare),
    ("least_utility", SHARE, |c| &mut c.least_utility),
    ("gini", SHARE, |c| &mut c.gini),
    ("welfare_ratio", SHARE, |c| &mut c.welfare_ratio),
    ("survival", SHARE, |c| &mut c.survival),
];
const PERSON_RATES: [(&str, Field<Rate>); 2] =
    [("victim", |c| &mut c.victim_rate), ("regret", |c| &mut c.regret)];
const PERSON_MEANS: [(&str, Scale, Field<Mean>); 3] = [
    ("satisfaction", SCORES, |c| &mut c.satisfaction),
    ("utility", SHARE, |c| &mut c.utility),
    ("conceded", Scale::Between(-1.0, 1.0), |c| &mut c.conceded),
];

impl Condition {
    fn new(cell: &Cell) -> Self {
        Self {
            condition: cell.label.clone(),
            meetings: cell.meetings,
            finished: cell.finished,
            failed: cell.failed,
            unfinished: cell.meetings - cell.finished - cell.failed,
            without_plan: cell.without_plan,
            ..Self::default()
        }
    }

    pub(crate) fn counted(&self, kind: &str) -> &[Count] {
        self.counts.get(kind).map_or(&[], Vec::as_slice)
    }
}

/// The conditions while they are being filled in.
struct Conditions(Vec<Condition>);

pub(super) fn all(sources: &Sources, grouping: &Grouping) -> Result<Vec<Condition>> {
    let outcomes = sources.outcomes;
    let mut all = Conditions(grouping.cells.iter().map(Condition::new).collect());
    all.add_meetings(&grouping.of_meetings(&outcomes.meetings).cached()?)?;
    all.add_people(&grouping.of_people(&outcomes.people).cached()?)?;
    all.add_proposals(&grouping.of_meetings(&outcomes.proposals))?;
    all.add_votes(&grouping.of_meetings(&outcomes.votes))?;
    all.add_counts(outcomes, grouping)?;
    let ballots = grouping.of_people(&outcomes.private_ballots);
    all.set_rates(ballots.samples(is_changed())?, |c| &mut c.changed_ballots);
    all.set_rates(ballots.samples(moves_towards_earlier())?, |c| &mut c.towards_earlier_voters);
    all.set(answers::by_condition(outcomes, grouping)?, |c| &mut c.answers);
    all.add_scores(&outcomes.transcript_ratings, grouping, |c| &mut c.transcript_ratings)?;
    all.add_scores(&outcomes.human_ratings, grouping, |c| &mut c.human_ratings)?;
    let context = grouping.of_meetings(&outcomes.context).filter(col("input_tokens").gt(lit(0)));
    all.set(context.trend("turn", "input_tokens", col("meeting").n_unique())?, |c| {
        &mut c.context_growth
    });
    let echoes = echo::samples(sources, grouping)?;
    all.set(echoes.iter().map(|sample| sample.mean(SHARE)), |c| &mut c.echo);
    Ok(all.0)
}

impl Conditions {
    fn set<T>(&mut self, values: impl IntoIterator<Item = T>, field: Field<T>) {
        self.0.iter_mut().zip(values).for_each(|(condition, value)| *field(condition) = value);
    }

    fn set_rates(&mut self, samples: Vec<Sample>, field: Field<Rate>) {
        self.set(samples.iter().map(Sample::rate), field);
    }

    fn set_means(&mut self, rows: &Grouped, means: &[(&str, Scale, Field<Mean>)]) -> Result<()> {
        for (column, scale, field) in means {
            self.set(rows.samples(col(*column))?.iter().map(|sample| sample.mean(*scale)), *field);
        }
        Ok(())
    }

    fn set_counts(&mut self, kind: &str, counts: impl IntoIterator<Item = Vec<Count>>) {
        for (condition, counts) in self.0.iter_mut().zip(counts).filter(|(_, all)| !all.is_empty())
        {
            condition.counts.insert(kind.into(), counts);
        }
    }

    fn add_meetings(&mut self, meetings: &Grouped) -> Result<()> {
        for (column, field) in MEETING_RATES {
            self.set_rates(meetings.samples(col(column))?, field);
        }
        for (part, whole, field) in MEETING_SHARES {
            self.set_rates(meetings.shares(col(part), col(whole))?, field);
        }
        self.set_means(meetings, &MEETING_MEANS)
    }

    fn add_people(&mut self, people: &Grouped) -> Result<()> {
        for (column, field) in PERSON_RATES {
            self.set_rates(people.samples(col(column))?, field);
        }
        let drift = people.shares(col("against_profile"), col("checked_acts"))?;
        self.set_rates(drift, |c| &mut c.against_profile);
        let unrated = people.samples(col("unrated"))?;
        self.set(unrated.iter().map(|sample| sample.total() as u64), |c| &mut c.unrated);
        self.set_counts("seats", people.counts("player", None)?);
        self.set_counts("rated_by", people.counts("rater", None)?);
        self.set_means(people, &PERSON_MEANS)
    }

    fn add_proposals(&mut self, proposals: &Grouped) -> Result<()> {
        self.set(proposals.trend("number", "lowest_utility", len())?, |c| &mut c.utility_over_time);
        // The mediator and a recommender have no seat.
        let by_people = proposals.filter(col("proposer").is_not_null());
        let by_seat = by_people.samples_by(col("proposer"), col("adopted"))?.into_iter();
        let by_seat =
            by_seat.map(|all| all.into_iter().map(|(seat, one)| (seat, one.rate())).collect());
        self.set(by_seat, |c| &mut c.acceptance_by_seat);
        let named = |(asked, one): (u32, Sample)| {
            (if asked == 1 { "yes" } else { "no" }.into(), one.rate())
        };
        let by_asking =
            by_people.samples_by(col("asked").fill_null(lit(0)), col("adopted"))?.into_iter();
        self.set(by_asking.map(|all| all.into_iter().map(named).collect()), |c| {
            &mut c.acceptance_by_asking
        });
        Ok(())
    }

    fn add_votes(&mut self, votes: &Grouped) -> Result<()> {
        let pair = col("voter") * lit(SEATS_IN_A_KEY as i32) + col("proposer");
        let support = |(pair, sample): (u32, Sample)| Support {
            voter: pair / SEATS_IN_A_KEY,
            proposer: pair % SEATS_IN_A_KEY,
            approval: sample.rate(),
        };
        let by_pair =
            votes.filter(col("proposer").is_not_null()).samples_by(pair, is_in_favour())?;
        self.set(by_pair.into_iter().map(|all| all.into_iter().map(support).collect()), |c| {
            &mut c.support
        });
        let (kinds, scores): (Vec<_>, Vec<_>) =
            votes.counts("vote", None)?.into_iter().map(kinds_and_scores).unzip();
        self.set_counts("votes", kinds);
        self.set_counts("scores", scores);
        Ok(())
    }

    fn add_counts(&mut self, outcomes: &Outcomes, grouping: &Grouping) -> Result<()> {
        self.set_counts(
            "actions",
            grouping.of_meetings(&outcomes.actions).counts("value", Some("times"))?,
        );
        for kind in distinct(&outcomes.faults, "kind")? {
            let faults =
                grouping.of_meetings(&outcomes.faults).filter(col("kind").eq(lit(kind.as_str())));
            self.set_counts(&kind, faults.counts("value", None)?);
        }
        Ok(())
    }

    fn add_scores(
        &mut self,
        ratings: &DataFrame,
        grouping: &Grouping,
        field: Field<BTreeMap<String, Mean>>,
    ) -> Result<()> {
        for metric in distinct(ratings, "metric")? {
            let rows = grouping.of_meetings(ratings).filter(col("metric").eq(lit(metric.as_str())));
            for (condition, sample) in self.0.iter_mut().zip(rows.samples(col("score"))?) {
                field(condition)
                    .extend((sample.count() > 0.0).then(|| (metric.clone(), sample.mean(SCORES))));
            }
        }
        Ok(())
    }
}

/// Splits the counts of the column `vote` into those of each kind of ballot and those of each score.
fn kinds_and_scores(counts: Vec<Count>) -> (Vec<Count>, Vec<Count>) {
    let mut kinds = Vec::new();
    let mut scores = Vec::new();
    for Count { value, count } in counts {
        match VOTE_NAMES.iter().find(|(_, code)| code.to_string() == value) {
            Some((name, _)) => kinds.push(Count { value: (*name).into(), count }),
            None => scores.push(Count { value, count }),
        }
    }
    let count = scores.iter().map(|score| score.count).sum();
    kinds.extend((count > 0).then(|| Count { value: "score".into(), count }));
    kinds.sort_by(|a, b| a.value.cmp(&b.value));
    (kinds, scores)
}
