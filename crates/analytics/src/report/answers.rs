//! The answers to a researcher's own questions.

use polars_lazy::prelude::{col, lit};
use serde::{Deserialize, Serialize};

use super::metrics::Metric;
use crate::Result;
use crate::aggregate::{Grouped, distinct};
use crate::grouping::Grouping;
use crate::outcomes::Outcomes;
use crate::stats::{Mean, Rate, Scale};

/// The answers to one question under one condition.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Answers {
    /// The question's id. It also names the judge, if one answered, and tells apart two wordings.
    pub question: String,
    /// The words of the question.
    pub text: String,
    /// How many valid answers there are.
    pub answered: u64,
    /// How many times it was asked without a valid answer.
    pub unanswered: u64,
    /// The mean answer, if the question has a scale.
    pub mean: Option<Mean>,
    /// The share of the answers that each choice has, if the question has choices.
    pub shares: Vec<(String, Rate)>,
}

/// A question as it was put. Answers to different wordings, or by different judges, are never pooled.
#[derive(Deserialize)]
struct Wording {
    id: String,
    judge: Option<String>,
    text: String,
    scale: Option<(f64, f64)>,
    choices: Vec<String>,
    /// Its value in the column `wording`.
    #[serde(skip)]
    key: String,
    #[serde(skip)]
    name: String,
}

impl Wording {
    fn all(outcomes: &Outcomes) -> Result<Vec<Self>> {
        let parse =
            |key: String| Some(Self { key: key.clone(), ..serde_json::from_str(&key).ok()? });
        let mut all: Vec<Self> =
            distinct(&outcomes.answers, "wording")?.into_iter().filter_map(parse).collect();
        for same in all.chunk_by_mut(|a, b| (&a.id, &a.judge) == (&b.id, &b.judge)) {
            let is_reworded = same.len() > 1;
            for (number, wording) in (1..).zip(same) {
                let judge = wording.judge.as_ref().map(|judge| format!(" (judge {judge})"));
                let number = is_reworded.then(|| format!(" (wording {number})"));
                wording.name =
                    wording.id.clone() + &judge.unwrap_or_default() + &number.unwrap_or_default();
            }
        }
        Ok(all)
    }

    fn rows<'a>(&self, outcomes: &Outcomes, grouping: &'a Grouping) -> Result<Grouped<'a>> {
        let rows = match self.judge {
            Some(_) => grouping.of_meetings(&outcomes.answers),
            None => grouping.of_people(&outcomes.answers),
        };
        rows.filter(col("wording").eq(lit(self.key.as_str()))).cached()
    }

    /// One metric for a scale, one for each choice, and none for free text.
    fn metrics(&self, rows: &Grouped) -> Result<Vec<Metric>> {
        let metric = |title: &str, scale, value| {
            Metric::new(&format!("answers.{title}"), title, scale, rows, value)
        };
        if let Some((lowest, highest)) = self.scale {
            return Ok(vec![metric(&self.name, Scale::Between(lowest, highest), col("score"))?]);
        }
        let of_choice = |choice: &String| {
            metric(
                &format!("{}: {choice}", self.name),
                Scale::Rate,
                col("choice").eq(lit(choice.as_str())),
            )
        };
        self.choices.iter().map(of_choice).collect()
    }
}

pub(super) fn metrics(
    outcomes: &Outcomes,
    grouping: &Grouping,
    of_judges: bool,
) -> Result<Vec<Metric>> {
    let mut metrics = Vec::new();
    for wording in Wording::all(outcomes)?.iter().filter(|one| one.judge.is_some() == of_judges) {
        metrics.extend(wording.metrics(&wording.rows(outcomes, grouping)?)?);
    }
    Ok(metrics)
}

/// The answers under each condition.
pub(super) fn by_condition(outcomes: &Outcomes, grouping: &Grouping) -> Result<Vec<Vec<Answers>>> {
    let mut all = vec![Vec::new(); grouping.cells.len()];
    for wording in Wording::all(outcomes)? {
        let rows = wording.rows(outcomes, grouping)?;
        let metrics = wording.metrics(&rows)?;
        for (cell, asked) in rows.samples(col("is_answered"))?.iter().enumerate() {
            let share = |(choice, metric): (&String, &Metric)| {
                (choice.clone(), metric.samples[cell].rate())
            };
            all[cell].push(Answers {
                question: wording.name.clone(),
                text: wording.text.clone(),
                answered: asked.total() as u64,
                unanswered: (asked.count() - asked.total()) as u64,
                mean: wording.scale.map(|_| metrics[0].samples[cell].mean(metrics[0].shown.scale)),
                shares: wording.choices.iter().zip(&metrics).map(share).collect(),
            });
        }
    }
    Ok(all)
}

/// The ids of the questions that were put in several wordings.
pub(super) fn reworded(outcomes: &Outcomes) -> Result<Vec<String>> {
    let all = Wording::all(outcomes)?;
    let same = all.chunk_by(|a, b| (&a.id, &a.judge) == (&b.id, &b.judge));
    Ok(same.filter(|same| same.len() > 1).map(|same| same[0].id.clone()).collect())
}

/// The answers that are counted in a line of a table, which is named after a question or one choice.
pub(super) fn counted_in<'a>(
    line: &str,
    outcomes: &Outcomes,
    grouping: &'a Grouping,
) -> Result<Option<Grouped<'a>>> {
    for wording in Wording::all(outcomes)? {
        let choice = wording.choices.iter().find(|one| line == format!("{}: {one}", wording.name));
        let is_counted = match choice {
            Some(choice) => col("choice").eq(lit(choice.as_str())),
            None if line == wording.name => col("is_answered").eq(lit(1)),
            None => continue,
        };
        return Ok(Some(wording.rows(outcomes, grouping)?.filter(is_counted)));
    }
    Ok(None)
}
