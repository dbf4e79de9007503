//! Finds the meetings behind one figure of a report.
//!
//! Behind a count or a rate are the meetings that add to it, and behind a mean are all that it is
//! taken over.

use std::collections::BTreeSet;

use polars::prelude::{DataFrame, DataType};
use polars_lazy::prelude::{Expr, col, lit};
use serde::{Deserialize, Serialize};
use tourmeet_store::Store;

use super::metrics::{is_changed, moves_towards_earlier};
use super::{Report, Sources, answers, observed};
use crate::aggregate::{Grouped, distinct, numbers};
use crate::grouping::Grouping;
use crate::outcomes::VOTE_NAMES;
use crate::{Result, Selection};

/// The figures that count meetings, each with the column that marks them.
const OF_MEETINGS: [(&str, &str); 10] = [
    ("Completion", "completed"),
    ("Consensus", "consensus"),
    ("First plan stands", "first_plan"),
    ("Agreement", "agreed"),
    ("Pareto-optimal", "pareto_optimal"),
    ("Invalid", "is_invalid"),
    ("Verified stops", "verified_stops"),
    ("Constraint errors", "first_try_errors"),
    ("After retries", "last_try_errors"),
    ("Action failures", "failed_actions"),
];
/// The same for the figures that count participants.
const OF_PEOPLE: [(&str, &str); 5] = [
    ("Victim rate", "victim"),
    ("Regretted votes", "regret"),
    ("Unrated people", "unrated"),
    ("Against the profile", "against_profile"),
    ("Satisfaction", "satisfaction"),
];

/// Where in a report a figure stands.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[doc(hidden)]
pub struct Origin {
    /// The name of its table.
    pub table: String,
    /// The heading that says what it measures.
    pub figure: String,
    /// In a list of counts, what is counted. Against people, whose figure it is.
    pub value: String,
    /// Its conditions, each on a line as a label or as one `factor=level`. With none, it is of all.
    pub of: String,
}

impl Report {
    /// The ids of the meetings behind a figure, including any that have not begun.
    #[doc(hidden)]
    pub async fn meetings_behind(
        store: &Store,
        selection: &Selection,
        origin: &Origin,
    ) -> Result<BTreeSet<String>> {
        let origin = origin.clone();
        Sources::read(store, selection, move |sources| {
            let found = origin.meetings(sources)?;
            let entries =
                sources.listing.entries.iter().filter(|entry| found.contains(&entry.meeting));
            Ok(entries.map(|entry| entry.meeting_id.to_string()).collect())
        })
        .await
    }
}

fn is_positive(value: Expr) -> Expr {
    value.cast(DataType::Float64).gt(lit(0.0))
}

impl Origin {
    fn meetings(&self, sources: &Sources) -> Result<BTreeSet<i32>> {
        let grouping = match &*self.table {
            "labels" | "label-effects" | "bounds" => sources.labelled.unwrap_or(sources.grouping),
            "observed-choices" | "observed-satisfaction" => sources.grouping,
            _ => sources.shown(),
        };
        let cells = self.cells(grouping);
        let is_counted = |has_failed: bool| match &*self.figure {
            "Meetings" => self.table == "meetings",
            "Missing" => true,
            "Failed" => has_failed,
            "Unfinished" => !has_failed,
            _ => false,
        };
        let incomplete = cells.iter().flat_map(|cell| &grouping.cells[*cell].incomplete);
        let mut found: BTreeSet<i32> = incomplete
            .filter(|(_, has_failed)| is_counted(*has_failed))
            .map(|(at, _)| *at)
            .collect();
        let rows =
            self.rows(sources, grouping)?.rows.select([col("cell"), col("meeting")]).collect()?;
        let rows = numbers(&rows, "cell")?.into_iter().zip(numbers(&rows, "meeting")?);
        found.extend(
            rows.filter(|(cell, _)| cells.contains(&(*cell as usize))).map(|(_, at)| at as i32),
        );
        Ok(found)
    }

    fn cells(&self, grouping: &Grouping) -> BTreeSet<usize> {
        let labels = || grouping.cells.iter().map(|cell| &cell.label).enumerate();
        let of_line = |line: &str| -> Vec<usize> {
            let has_level =
                |label: &String| format!(", {label}, ").contains(&format!(", {line}, "));
            match labels().find(|(_, label)| *label == line) {
                Some((at, _)) => vec![at],
                None => labels()
                    .filter(|(_, label)| line.is_empty() || has_level(label))
                    .map(|(at, _)| at)
                    .collect(),
            }
        };
        self.of.split('\n').flat_map(of_line).collect()
    }

    /// The rows of finished meetings that the figure counts.
    fn rows<'a>(&self, sources: &Sources, grouping: &'a Grouping) -> Result<Grouped<'a>> {
        let Self { table, figure, value, .. } = self;
        let outcomes = sources.outcomes;
        let of = |rows: &DataFrame, condition: Expr| grouping.of_meetings(rows).filter(condition);
        let of_people =
            |rows: &DataFrame, condition: Expr| grouping.of_people(rows).filter(condition);
        let has_value = |column: &str| col(column).eq(lit(value.as_str()));
        let column_in = |known: &[(&str, &str)]| {
            known
                .iter()
                .find(|(name, _)| name == figure)
                .map(|(_, column)| is_positive(col(*column)))
        };
        let fault =
            |kind: &str| of(&outcomes.faults, col("kind").eq(lit(kind)).and(has_value("value")));
        let adopted = |condition: Expr| {
            of(
                &outcomes.proposals,
                condition.and(col("proposer").is_not_null()).and(is_positive(col("adopted"))),
            )
        };
        if ["answers", "labels"].contains(&&**table)
            && let Some(answers) = answers::counted_in(figure, outcomes, grouping)?
        {
            return Ok(answers);
        }
        if let Some(seat) = figure.strip_prefix("Seat ").and_then(|seat| seat.parse::<i32>().ok()) {
            return Ok(adopted(col("proposer").eq(lit(seat))));
        }
        Ok(match (&**table, &**figure) {
            ("observed-choices" | "observed-satisfaction", _) => {
                let counted = match &**figure {
                    "Their choice" => Some(is_positive(col("same_choice"))),
                    _ => column_in(&OF_MEETINGS),
                };
                // The people's mean rating has no outcome of its own.
                let source = col("source").eq(lit(value.replace("mean_rating", "people")));
                of(
                    &sources.database.frame(&observed::OUTCOMES, &[])?,
                    source.and(counted.unwrap_or(lit(true))),
                )
            }
            ("transcript-ratings", _) => of(&outcomes.transcript_ratings, lit(true)),
            ("human-ratings" | "agreement", _) => of(&outcomes.human_ratings, lit(true)),
            ("recommendations", "Violations") => fault("recommendation_violations"),
            (_, "Recommendations") => of(&outcomes.meetings, col("is_invalid").is_not_null()),
            (_, "Violations") => fault("violations"),
            (_, "Retries") => fault("retries"),
            (_, "Actions") => of(&outcomes.actions, has_value("value")),
            (_, "Scores") => {
                of(&outcomes.votes, col("vote").eq(lit(value.parse::<i32>().unwrap_or(i32::MAX))))
            }
            (_, "Votes") => {
                let code = VOTE_NAMES.iter().find(|(name, _)| name == value);
                of(
                    &outcomes.votes,
                    code.map_or(is_positive(col("vote")), |(_, code)| col("vote").eq(lit(*code))),
                )
            }
            (_, "Rated by") => {
                let raters = distinct(&outcomes.people, "rater")?;
                let rater = raters.into_iter().find(|rater| rater.replace('_', " ") == *value);
                of_people(&outcomes.people, col("rater").eq(lit(rater.unwrap_or_default())))
            }
            (_, "Asked first") => adopted(col("asked").is_not_null()),
            (_, "Did not ask") => adopted(col("asked").is_null()),
            (_, "Changed ballots" | "Changed in public") => {
                of_people(&outcomes.private_ballots, is_positive(is_changed()))
            }
            (_, "Towards earlier voters") => {
                of_people(&outcomes.private_ballots, is_positive(moves_towards_earlier()))
            }
            (_, "Failed" | "Unfinished") => of(&outcomes.meetings, lit(false)),
            (_, "No plan") => of(&outcomes.meetings, col("has_plan").eq(lit(0))),
            (_, "Missing") => of(&outcomes.people, col("has_plan").eq(lit(0)).or(col("unrated"))),
            _ => match column_in(&OF_PEOPLE) {
                Some(counted) => of_people(&outcomes.people, counted),
                None => of(&outcomes.meetings, column_in(&OF_MEETINGS).unwrap_or(lit(true))),
            },
        })
    }
}
