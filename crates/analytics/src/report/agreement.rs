//! How closely a judge's ratings agree with people's.

use polars::prelude::DataType;
use polars_lazy::prelude::{Expr, IntoLazy, LazyFrame, col, len, lit};
use serde::Serialize;

use crate::Result;
use crate::aggregate::{JoinOn, numbers, sorted, texts};
use crate::outcomes::Outcomes;
use crate::raters::Raters;

/// A judge's ratings on one scale, beside the mean of people's for the same meetings.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The judge's model.
    pub judge: String,
    /// A scale of the transcript, or the id of a question in a rubric.
    pub metric: String,
    /// How many meetings both rated.
    pub meetings: u64,
    /// Pearson's correlation. It is none with under three meetings, or if either side never varies.
    pub correlation: Option<f64>,
    /// The mean of the judge's rating minus people's.
    pub bias: f64,
    /// The mean size of that difference.
    pub mean_gap: f64,
}

pub(super) fn of_judges(outcomes: &Outcomes, raters: &Raters) -> Result<Vec<Agreement>> {
    if outcomes.human_ratings.height() == 0 {
        return Ok(Vec::new());
    }
    let judge = lit(raters.of_transcripts.as_deref().unwrap_or_default()).alias("judge");
    let of_transcripts = outcomes.transcript_ratings.clone().lazy().with_column(judge);
    let of_rubrics = (outcomes.answers.clone().lazy())
        .filter(col("judge").is_not_null().and(col("score").is_not_null()))
        .with_column(col("question").alias("metric"));
    Ok([beside_people(of_transcripts, outcomes)?, beside_people(of_rubrics, outcomes)?].concat())
}

fn beside_people(judged: LazyFrame, outcomes: &Outcomes) -> Result<Vec<Agreement>> {
    let people = outcomes.human_ratings.clone().lazy().group_by(["meeting", "metric"]);
    let people = people.agg([col("score").mean().alias("people")]);
    let judge = || col("score").cast(DataType::Float64);
    let gap = || judge() - col("people");
    let centred = |value: Expr| value.clone() - value.mean();
    let pairs = judged.inner_join_on(people, &["meeting", "metric"]);
    let figures = pairs.group_by(["judge", "metric"]).agg([
        len().alias("meetings"),
        gap().mean().alias("bias"),
        (gap() * gap()).sqrt().mean().alias("mean_gap"),
        (centred(judge()) * centred(col("people"))).sum().alias("together"),
        ((centred(judge()) * centred(judge())).sum()
            * (centred(col("people")) * centred(col("people"))).sum())
        .alias("apart"),
    ]);
    let figures = sorted(figures, &["judge", "metric"]).collect()?;
    let judges = texts(&figures, "judge")?;
    let metrics = texts(&figures, "metric")?;
    let meetings = numbers(&figures, "meetings")?;
    let bias = numbers(&figures, "bias")?;
    let mean_gap = numbers(&figures, "mean_gap")?;
    let together = numbers(&figures, "together")?;
    let apart = numbers(&figures, "apart")?;
    let agreement = |at: usize| Agreement {
        judge: judges[at].into(),
        metric: metrics[at].into(),
        meetings: meetings[at] as u64,
        correlation: (meetings[at] > 2.0 && apart[at] > 1e-12)
            .then(|| together[at] / apart[at].sqrt()),
        bias: bias[at],
        mean_gap: mean_gap[at],
    };
    Ok((0..figures.height()).map(agreement).collect())
}
