//! What came of each finished meeting, as frames whose column `meeting` is its number in the listing.

mod queries;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use polars::prelude::{DataFrame, DataType};
use polars_lazy::prelude::{Expr, IntoLazy, NULL, col, cols, len, lit, when};
use tourmeet_core::Ballot;

use crate::Result;
use crate::aggregate::{JoinOn, meeting_and};
use crate::database::{Database, Query};
use crate::listing::Listing;
use crate::raters::Raters;
pub(crate) use queries::VOTE_NAMES;

/// A further connection is opened for every so many meetings, up to one for each core.
const MEETINGS_A_READER: usize = 2_000;
const MOST_READERS: usize = 4;
/// Someone whose satisfaction is no higher than this is a victim.
const VICTIM_SCORE: i32 = 4;

/// A row of the temporary table `chosen`.
pub(crate) struct Chosen<'a> {
    meeting: i32,
    meeting_id: &'a str,
    final_proposal_id: Option<&'a str>,
    end_reason: Option<&'a str>,
    turns: u32,
    duration_ms: i64,
}

impl<'a> Chosen<'a> {
    /// The finished meetings, each once, in the order of their ids.
    pub(crate) fn all_of(listing: &'a Listing) -> Vec<Self> {
        let finished = listing.entries.iter().filter_map(|entry| {
            let begun = entry.finished()?;
            Some(Self {
                meeting: entry.meeting,
                meeting_id: &entry.meeting_id,
                final_proposal_id: begun.final_proposal_id.as_deref(),
                end_reason: begun.end_reason.as_deref(),
                turns: begun.turns,
                duration_ms: begun.duration_ms,
            })
        });
        let mut chosen: Vec<Self> = finished.collect();
        chosen.sort_unstable_by_key(|one| one.meeting);
        chosen.dedup_by_key(|one| one.meeting);
        chosen
    }

    pub(crate) fn fill_table(all: &[Self], database: &Database) -> Result<()> {
        database.0.execute_batch(
            "CREATE TEMP TABLE chosen (meeting INTEGER PRIMARY KEY, meeting_id TEXT, final_proposal_id TEXT,
                                       end_reason TEXT, turns INTEGER, duration_ms INTEGER)",
        )?;
        let mut insert = database.0.prepare("INSERT INTO chosen VALUES (?, ?, ?, ?, ?, ?)")?;
        for Self { meeting, meeting_id, final_proposal_id, end_reason, turns, duration_ms } in all {
            insert.execute((
                meeting,
                meeting_id,
                final_proposal_id,
                end_reason,
                turns,
                duration_ms,
            ))?;
        }
        Ok(())
    }
}

pub(crate) struct Outcomes {
    pub meetings: DataFrame,
    pub people: DataFrame,
    pub actions: DataFrame,
    pub proposals: DataFrame,
    pub votes: DataFrame,
    pub context: DataFrame,
    pub faults: DataFrame,
    pub transcript_ratings: DataFrame,
    pub human_ratings: DataFrame,
    pub answers: DataFrame,
    pub private_ballots: DataFrame,
    pub versions: DataFrame,
    pub served_models: DataFrame,
}

impl Outcomes {
    /// `database` must have the table `chosen` already.
    pub(crate) fn read(
        database: &Database,
        path: &Path,
        chosen: &[Chosen],
        raters: &Raters,
    ) -> Result<Self> {
        // The slowest come first, so that no reader is left with a long one at the end.
        let queries = [
            queries::VOTES,
            queries::ACTIONS,
            queries::PROPOSALS,
            queries::PEOPLE,
            queries::FINAL_STOPS,
            queries::ATTEMPTS,
            queries::TOKENS,
            queries::CONTEXT,
            queries::SERVED_MODELS,
            queries::VERSIONS,
            queries::MEETINGS,
            queries::ASKS,
            queries::FAULTS,
            queries::TRANSCRIPT_RATINGS,
            queries::HUMAN_RATINGS,
            queries::ANSWERS,
            queries::PRIVATE_BALLOTS,
        ];
        let judge = raters.of_transcripts.as_deref().unwrap_or_default();
        let [
            votes,
            actions,
            proposals,
            people,
            final_stops,
            attempts,
            tokens,
            context,
            served_models,
            versions,
            meetings,
            asks,
            faults,
            transcript_ratings,
            human_ratings,
            answers,
            private_ballots,
        ] = read_together(database, path, chosen, &queries, &[&raters.of_satisfaction, judge])?;
        let is_step = ["answer", "invite", "arbitrate"].map(|name| col("value").neq(lit(name)));
        let is_step = is_step.into_iter().fold(lit(true), Expr::and);
        let of_actions = (actions.clone().lazy())
            .with_column(when(is_step).then(col("times")).otherwise(lit(0)).alias("steps"))
            .group_by(["meeting"])
            .agg([
                col("steps").sum(),
                col("times").sum().alias("actions"),
                col("failed").sum().alias("failed_actions"),
            ]);
        let is_first_and_final = col("number").eq(lit(1)).cast(DataType::Int32) * col("is_final");
        let of_proposals = (proposals.clone().lazy())
            .with_column(is_first_and_final.alias("first_plan"))
            .group_by(["meeting"])
            .agg([len().alias("proposals"), col("adopted").max(), col("first_plan").max()]);
        let parts = [of_actions, of_proposals, final_stops.lazy(), attempts.lazy(), tokens.lazy()];
        let meetings = parts
            .into_iter()
            .fold(meetings.lazy(), |all, part| all.left_join_on(part, &["meeting"]));
        let for_the_final_plan = (votes.clone().lazy())
            .filter(col("is_final").eq(lit(1)).and(is_in_favour()))
            .select([meeting_and("voter"), col("is_final").alias("was_for")]);
        let is_victim = col("satisfaction").lt_eq(lit(VICTIM_SCORE));
        let people = people
            .lazy()
            .with_column(meeting_and("seat"))
            .left_join_on(for_the_final_plan, &["key"])
            .drop(cols(["key"]))
            .with_columns([
                is_victim.clone().alias("victim"),
                only_if(col("was_for").is_not_null(), is_victim).alias("regret"),
                col("has_plan").eq(lit(1)).and(col("satisfaction").is_null()).alias("unrated"),
            ]);
        Ok(Self {
            meetings: meetings.with_columns(meeting_metrics()).collect()?,
            people: people.collect()?,
            proposals: proposals
                .lazy()
                .with_column(meeting_and("turn"))
                .left_join_on(asks.lazy().select([meeting_and("turn"), col("asked")]), &["key"])
                .drop(cols(["key", "turn"]))
                .collect()?,
            actions,
            votes,
            context,
            faults,
            transcript_ratings,
            human_ratings,
            answers,
            private_ballots,
            versions,
            served_models,
        })
    }
}

/// Whether a row of `votes` is `accept`, or a score that counts as approval.
pub(crate) fn is_in_favour() -> Expr {
    col("vote").eq(lit(0)).or(col("vote").gt_eq(lit(i32::from(Ballot::APPROVING))))
}

/// `value` where `condition` holds, and null elsewhere.
pub(crate) fn only_if(condition: Expr, value: Expr) -> Expr {
    when(condition).then(value).otherwise(lit(NULL))
}

/// The same as the view `meeting_metrics`, except that a figure about the discussion is null for a
/// meeting that had none.
fn meeting_metrics() -> Vec<Expr> {
    let ended = |reason: &str| col("end_reason").eq(lit(reason));
    let if_discussed = |value: Expr| only_if(ended("no_discussion").not(), value);
    let count = |name: &str| col(name).cast(DataType::Float64).fill_null(lit(0.0));
    let ends_properly =
        ["consensus", "adopted", "max_turns", "max_rounds", "no_discussion"].map(ended);
    let ends_properly = ends_properly.into_iter().fold(lit(false), Expr::or);
    let recommended = col("is_invalid").eq(lit(0)).cast(DataType::Float64).fill_null(lit(0.0));
    let mut metrics = vec![
        ends_properly.and(count("adopted").gt(lit(0.0))).alias("completed"),
        if_discussed(ended("consensus")).alias("consensus"),
        if_discussed(count("proposals") - recommended).alias("proposals"),
        if_discussed(count("first_plan")).alias("first_plan"),
        only_if(count("unpriced_calls").eq(lit(0.0)), count("priced_cost")).alias("cost"),
    ];
    metrics.extend(["turns", "agreed", "rounds"].map(|name| if_discussed(col(name)).alias(name)));
    let zero_if_absent =
        ["steps", "input_tokens", "cached_tokens", "output_tokens", "reasoning_tokens"];
    metrics.extend(zero_if_absent.map(count));
    metrics
}

/// Runs the queries on several connections at once. Those may see different snapshots, but a finished
/// meeting gains only ratings and answers, and each of those is read by one query.
fn read_together<const N: usize>(
    database: &Database,
    path: &Path,
    chosen: &[Chosen],
    queries: &[Query; N],
    parameters: &[&str],
) -> Result<[DataFrame; N]> {
    let next = AtomicUsize::new(0);
    let take_queries = |database: &Database| -> Result<Vec<(usize, DataFrame)>> {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let frame = |at: usize| Ok((at, database.frame(&queries[at], parameters)?));
        positions.take_while(|at| *at < N).map(frame).collect()
    };
    let with_own_connection = || {
        let database = Database::open(path)?;
        Chosen::fill_table(chosen, &database)?;
        take_queries(&database)
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let readers = cores.min(MOST_READERS).min(chosen.len() / MEETINGS_A_READER);
    std::thread::scope(|scope| {
        let others: Vec<_> = (1..readers).map(|_| scope.spawn(with_own_connection)).collect();
        let mut read = take_queries(database)?;
        for other in others {
            read.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        let mut frames = std::array::from_fn(|_| DataFrame::empty());
        read.into_iter().for_each(|(at, frame)| frames[at] = frame);
        Ok(frames)
    })
}
