//! Every metric for each condition, and the differences between conditions.

mod comparisons;
mod condition;
mod echo;
mod queries;
mod versions;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tourmeet_store::Store;

pub use comparisons::Comparison;
pub use condition::Condition;
pub(crate) use condition::Point;
pub use versions::Version;

use crate::frame::Frame;
use crate::selection::Chosen;
use crate::{Error, Result, Selection};
use condition::Rows;

const MIXED_RATERS: &str =
    "Satisfaction mixes a judge's ratings with other raters'; choose one with --rated-by.";
const MIXED_DESIGNS: &str = "The models were run from different files, flags or seeds, so they may \
    differ in more than their factors.";
const SHARED_MEETINGS: &str = "Some conditions share meetings, because what they differ in has no \
    effect on them. Equal figures there are not a finding.";
const MISSING_SHARDS: &str = "Some shards of the plan are not in this file, and are not counted; `tourmeet merge` names them.";

/// The metrics of some meetings, by condition, and the differences between the conditions.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The title of the experiment or the meeting, or else "All meetings".
    pub title: String,
    /// The name of the experiment, if the report is on one.
    pub experiment: Option<String>,
    /// The factors that the report could be grouped by.
    pub factors: Vec<String>,
    /// Reasons why the conditions are less comparable than they look.
    pub warnings: Vec<&'static str>,
    /// The versions of the program's parts and of the models that shaped the finished meetings.
    pub versions: Vec<Version>,
    /// The metrics of each condition.
    pub conditions: Vec<Condition>,
    /// The differences between conditions in the main metrics.
    pub comparisons: Vec<Comparison>,
    /// How much more often each later seat's proposals were adopted than the first seat's.
    pub seat_comparisons: Vec<Comparison>,
}

/// A query's rows, by condition.
struct Grouped {
    by_condition: BTreeMap<String, Frame>,
    empty: Frame,
}

impl Grouped {
    async fn read(store: &Store, query: &str, rater: &str) -> Result<Self> {
        let frame =
            Frame::read(store, &format!("{} {query}", queries::COMMON_TABLES), &[rater]).await?;
        Ok(Self { by_condition: frame.split("condition")?, empty: frame.emptied() })
    }

    fn of(&self, condition: &str) -> &Frame {
        self.by_condition.get(condition).unwrap_or(&self.empty)
    }
}

impl Report {
    /// Makes a report from one snapshot of the database, even while a run is writing to it. It uses
    /// a transaction on the store's connection, so reports that share a store must take turns.
    pub async fn of(store: &Store, selection: &Selection) -> Result<Self> {
        // The cache is raised to 64 MB, because several queries pass over the same tables.
        store.select("PRAGMA cache_size = -65536", &[]).await?;
        store.select("BEGIN", &[]).await?;
        let report = Self::read(store, selection).await;
        store.select("ROLLBACK", &[]).await?;
        report
    }

    async fn read(store: &Store, selection: &Selection) -> Result<Self> {
        let Chosen { experiment, title, factors } = selection.choose(store).await?;
        let counts = Frame::read(store, queries::CONDITIONS, &[]).await?;
        let labels = counts.texts("condition")?;
        let counts = counts.split("condition")?;
        if labels.is_empty() {
            return Err(Error::Selection(format!(
                "{}: has no meetings; `tourmeet run` holds some",
                store.path().display()
            )));
        }
        store.select(queries::BALLOTS, &[]).await?;
        let rater = selection.rater(store).await?;
        let read = async |query: &str| Grouped::read(store, query, &rater).await;
        let meetings = read(queries::MEETINGS).await?;
        let people = read(&queries::people()).await?;
        let speeches = read(queries::SPEECHES).await?;
        let proposals = read(queries::PROPOSALS).await?;
        let ratings = read(queries::RATINGS).await?;
        let support = read(&queries::support()).await?;
        let context = read(queries::CONTEXT).await?;
        let utility = read(queries::UTILITY).await?;
        let human_ratings = read(queries::HUMAN_RATINGS).await?;
        let tally = |(kind, rows): (&str, &str)| {
            format!(
                "SELECT condition, '{kind}' AS tally, value, sum(times) AS count FROM ({rows}) GROUP BY 1, 3"
            )
        };
        let tallies = read(&queries::TALLIES.map(tally).join(" UNION ALL ")).await?;
        let rows: Vec<Rows> = (labels.iter())
            .map(|label| Rows {
                label,
                counts: &counts[label],
                meetings: meetings.of(label),
                people: people.of(label),
                speeches: speeches.of(label),
                proposals: proposals.of(label),
                ratings: ratings.of(label),
                human_ratings: human_ratings.of(label),
                support: support.of(label),
                context: context.of(label),
                utility: utility.of(label),
                tallies: tallies.of(label),
            })
            .collect();
        let conditions: Vec<Condition> = rows.iter().map(Condition::of).collect::<Result<_>>()?;
        let raters: BTreeSet<&str> =
            conditions.iter().flat_map(|c| c.counted("rated_by")).map(|by| &*by.value).collect();
        let is_judged = raters.iter().any(|rater| rater.starts_with("judge"));
        let design = Frame::read(store, queries::DESIGNS, &[]).await?;
        let warnings = [
            (is_judged && raters.len() > 1, MIXED_RATERS),
            (design.sum("designs")? > 1, MIXED_DESIGNS),
            (design.sum("shared")? > 0, SHARED_MEETINGS),
            (!store.missing_shards().await?.is_empty(), MISSING_SHARDS),
        ];
        let versions = versions::read(store).await?;
        let mixed_versions = versions::warnings(store, &versions, experiment.as_deref()).await?;
        Ok(Self {
            title,
            factors,
            experiment,
            warnings: warnings
                .into_iter()
                .filter_map(|(holds, text)| holds.then_some(text))
                .chain(mixed_versions)
                .collect(),
            versions,
            conditions,
            comparisons: comparisons::of_conditions(&rows)?,
            seat_comparisons: comparisons::of_seats(&rows)?,
        })
    }
}
