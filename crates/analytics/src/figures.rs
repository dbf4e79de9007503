//! Which charts a report has.

use tourmeet_core::names::count;

use crate::chart::{Chart, Estimate, SERIES, Scale};
use crate::report::Point;
use crate::stats::{Mean, Rate};
use crate::{Condition, Report};

/// Beyond this many conditions, the charts by condition say which they show.
const MOST_ROWS: usize = 40;

/// One chart of a report.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// A name that can be used for its file, such as `victim-rate`.
    pub name: String,
    /// A whole SVG document.
    pub svg: String,
}

fn rate(rate: Rate) -> Option<Estimate> {
    Some(Estimate { value: rate.rate?, interval: rate.low.zip(rate.high) })
}

fn mean(mean: Mean) -> Option<Estimate> {
    Some(Estimate { value: mean.mean?, interval: mean.low.zip(mean.high) })
}

/// Late points come from the few meetings that ran long, so a point is left out if under a tenth of
/// the meetings reached it.
fn trend(points: &[Point]) -> Vec<(u32, Estimate)> {
    let most = points.iter().map(|point| point.meetings).max().unwrap_or(0);
    let kept = points.iter().filter(|point| 10 * point.meetings >= most);
    kept.map(|point| (point.at, Estimate { value: point.mean, interval: None })).collect()
}

impl Report {
    /// The report's charts. A chart with nothing to show is left out.
    pub fn figures(&self) -> Vec<Figure> {
        let seats = |c: &Condition| {
            c.acceptance_by_seat
                .iter()
                .filter_map(|(seat, one)| Some((*seat, rate(*one)?)))
                .collect()
        };
        let charts = [
            (
                "consensus",
                self.dots("Meetings that reached consensus", Scale::Percent, |c| rate(c.consensus)),
            ),
            ("turns", self.dots("Turns in a meeting", Scale::FromZero, |c| mean(c.turns))),
            (
                "satisfaction",
                self.dots("Satisfaction, from 1 to 10", Scale::Between(1.0, 10.0), |c| {
                    mean(c.satisfaction)
                }),
            ),
            (
                "victim-rate",
                self.dots("People with satisfaction of 4 or less", Scale::Percent, |c| {
                    rate(c.victim_rate)
                }),
            ),
            (
                "acceptance-by-seat",
                self.lines(
                    ["Proposals adopted, by the proposer's seat", "With 95% intervals.", "Seat"],
                    Scale::Percent,
                    seats,
                ),
            ),
            (
                "utility",
                self.lines(
                    [
                        "Utility of each proposal to whoever likes it least",
                        "Mean of the meetings that got so far.",
                        "Proposal",
                    ],
                    Scale::Between(0.0, 1.0),
                    |c| trend(&c.utility_over_time),
                ),
            ),
            (
                "tokens",
                self.dots("Input tokens in a meeting", Scale::FromZero, |c| {
                    mean(c.input_tokens).filter(|tokens| tokens.value > 0.0)
                }),
            ),
            (
                "context",
                self.lines(
                    ["Input tokens of one action", "Mean of the meetings that got so far.", "Turn"],
                    Scale::FromZero,
                    |c| trend(&c.context_growth),
                ),
            ),
            ("actions", self.shares("Actions", "actions")),
            ("votes", self.shares("Votes", "votes")),
            ("scores", self.shares("Scores", "scores")),
        ];
        let support = (1..=SERIES.len())
            .zip(&self.conditions)
            .map(|(number, c)| (format!("support-{number}"), self.support(c)));
        let charts = charts.into_iter().map(|(name, svg)| (name.to_owned(), svg)).chain(support);
        charts.filter_map(|(name, svg)| Some(Figure { name, svg: svg? })).collect()
    }

    /// A chart may be shown apart from its report, so it carries the caveat itself.
    fn chart(&self, title: &str, about: &str, most: usize) -> Chart {
        let part = (self.conditions.len() > most)
            .then(|| format!("The first {}.", count(most, "condition")));
        let notes = [Some(about), part.as_deref(), self.rule_based_caveat()];
        Chart::new(title, &notes.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }

    fn per_condition<T>(
        &self,
        most: usize,
        of: impl Fn(&Condition) -> Option<T>,
    ) -> Option<Vec<(String, T)>> {
        let rows: Vec<_> = self
            .conditions
            .iter()
            .take(most)
            .filter_map(|c| Some((self.short_label(&c.condition), of(c)?)))
            .collect();
        (!rows.is_empty()).then_some(rows)
    }

    fn dots(
        &self,
        title: &str,
        scale: Scale,
        of: fn(&Condition) -> Option<Estimate>,
    ) -> Option<String> {
        Some(
            self.chart(title, "With 95% intervals.", MOST_ROWS)
                .dots(&self.per_condition(MOST_ROWS, of)?, scale),
        )
    }

    fn lines(
        &self,
        [title, about, across]: [&str; 3],
        scale: Scale,
        of: fn(&Condition) -> Vec<(u32, Estimate)>,
    ) -> Option<String> {
        let series =
            self.per_condition(SERIES.len(), |c| Some(of(c)).filter(|points| !points.is_empty()))?;
        Some(self.chart(title, about, SERIES.len()).lines(&series, across, scale))
    }

    fn shares(&self, title: &str, kind: &str) -> Option<String> {
        let mut columns: Vec<String> = self
            .conditions
            .iter()
            .flat_map(|c| c.counted(kind))
            .map(|one| one.value.clone())
            .collect();
        columns.sort_by_key(|value| (value.parse::<u8>().ok(), value.clone()));
        columns.dedup();
        let rows = self.per_condition(MOST_ROWS, |c| {
            let counts = c.counted(kind);
            let total = c.counted(kind).iter().map(|one| one.count).sum::<u64>();
            let share = |value: &String| {
                Some(
                    counts.iter().find(|one| one.value == *value).map_or(0, |one| one.count) as f64
                        / total as f64,
                )
            };
            (total > 0).then(|| columns.iter().map(share).collect())
        })?;
        Some(self.chart(title, "Percent of each row.", MOST_ROWS).grid(&columns, &rows))
    }

    fn support(&self, condition: &Condition) -> Option<String> {
        let seats = condition.support.iter().map(|one| one.voter.max(one.proposer)).max()?;
        let approval = |voter, proposer| {
            condition
                .support
                .iter()
                .find(|one| (one.voter, one.proposer) == (voter, proposer))?
                .approval
                .rate
        };
        let row = |voter| {
            (
                format!("Voter {voter}"),
                (1..=seats).map(|proposer| approval(voter, proposer)).collect(),
            )
        };
        let columns: Vec<String> = (1..=seats).map(|seat| format!("Proposer {seat}")).collect();
        let title = format!("Who supports whom: {}", self.short_label(&condition.condition));
        Some(
            self.chart(&title, "Percent of ballots in favour, by seat.", usize::MAX)
                .grid(&columns, &(1..=seats).map(row).collect::<Vec<_>>()),
        )
    }
}
