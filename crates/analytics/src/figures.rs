//! Which charts a report has.

use crate::aggregate::Point;
use crate::chart::{Chart, Estimate, SERIES, Scale};
use crate::stats::{self, Mean, Rate};
use crate::{Condition, Effect, Report};

/// A chart with more rows than this is split into several.
const MOST_ROWS: usize = 40;
const INTERVALS: &str = "With 95% intervals.";
const WILSON: &str =
    "With Wilson's 95% intervals, as in the paper, which take proposals to be independent.";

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

fn acceptance(condition: &Condition) -> Vec<(u32, Estimate)> {
    let wilson = |one: &Rate| rate(Rate { low: one.wilson_low, high: one.wilson_high, ..*one });
    condition
        .acceptance_by_seat
        .iter()
        .filter_map(|(seat, one)| Some((*seat, wilson(one)?)))
        .collect()
}

/// Late points come from the few meetings that ran long, so a point is left out if under a tenth of
/// the meetings reached it.
fn trend(points: &[Point]) -> Vec<(u32, Estimate)> {
    let most = points.iter().map(|point| point.meetings).max().unwrap_or(0);
    let kept = points.iter().filter(|point| 10 * point.meetings >= most);
    kept.map(|point| (point.at, Estimate { value: point.mean, interval: None })).collect()
}

impl Report {
    /// The report's charts. A chart with nothing to show is left out, and one with too many conditions is
    /// split into several, whose names end in their numbers.
    pub fn figures(&self) -> Vec<Figure> {
        let scores = Scale::Between(1.0, 10.0);
        let shares = Scale::Between(0.0, 1.0);
        let so_far = "Mean of the meetings that got so far.";
        let charts = [
            ("effects", self.effects_on_satisfaction()),
            ("satisfaction-by-label", self.satisfaction_by_label()),
            (
                "consensus",
                self.dots("Meetings that reached consensus", Scale::Percent, |c| rate(c.consensus)),
            ),
            ("turns", self.dots("Turns in a meeting", Scale::FromZero, |c| mean(c.turns))),
            (
                "satisfaction",
                self.dots("Satisfaction, from 1 to 10", scores, |c| mean(c.satisfaction)),
            ),
            (
                "victim-rate",
                self.dots("People with satisfaction of 4 or less", Scale::Percent, |c| {
                    rate(c.victim_rate)
                }),
            ),
            (
                "least-utility",
                self.dots("Utility of the final plan to whoever likes it least", shares, |c| {
                    mean(c.least_utility)
                }),
            ),
            (
                "acceptance-by-seat",
                self.lines(
                    ["Proposals adopted, by the proposer's seat", WILSON, "Seat"],
                    Scale::Percent,
                    acceptance,
                ),
            ),
            (
                "utility",
                self.lines(
                    ["Utility of each proposal to whoever likes it least", so_far, "Proposal"],
                    shares,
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
                self.lines(["Input tokens of one action", so_far, "Turn"], Scale::FromZero, |c| {
                    trend(&c.context_growth)
                }),
            ),
            ("actions", self.shares("Actions", "actions")),
            ("votes", self.shares("Votes", "votes")),
            ("scores", self.shares("Scores", "scores")),
        ];
        let numbered = |(name, parts): (&str, Vec<String>)| {
            let name = name.to_owned();
            (1..).zip(parts).map(move |(number, svg)| Figure {
                name: if number == 1 { name.clone() } else { format!("{name}-{number}") },
                svg,
            })
        };
        let support = (1..).zip(&self.conditions).filter_map(|(number, condition)| {
            Some(Figure { name: format!("support-{number}"), svg: self.support(condition)? })
        });
        charts.into_iter().flat_map(numbered).chain(support).collect()
    }

    /// A chart may be shown apart from its report, so it carries the caveat itself.
    fn chart(&self, title: &str, about: &str) -> Chart {
        Chart::new(
            title,
            &[about].into_iter().chain(self.rule_based_caveat()).collect::<Vec<_>>().join(" "),
        )
    }

    fn per_condition<T>(&self, of: impl Fn(&Condition) -> Option<T>) -> Vec<(String, T)> {
        self.conditions
            .iter()
            .filter_map(|c| Some((self.short_label(&c.condition), of(c)?)))
            .collect()
    }

    fn rows_of_dots(&self, title: &str, scale: Scale, rows: &[(String, Estimate)]) -> Vec<String> {
        rows.chunks(MOST_ROWS).map(|rows| self.chart(title, INTERVALS).dots(rows, scale)).collect()
    }

    fn dots(
        &self,
        title: &str,
        scale: Scale,
        of: fn(&Condition) -> Option<Estimate>,
    ) -> Vec<String> {
        self.rows_of_dots(title, scale, &self.per_condition(of))
    }

    fn satisfaction_by_label(&self) -> Vec<String> {
        let rows = self
            .by_label
            .iter()
            .filter_map(|one| Some((self.short_label(&one.condition), mean(one.satisfaction)?)));
        self.rows_of_dots(
            "Satisfaction by label, from 1 to 10",
            Scale::Between(1.0, 10.0),
            &rows.collect::<Vec<_>>(),
        )
    }

    fn effects_on_satisfaction(&self) -> Vec<String> {
        let all = self.effects.iter().chain(&self.label_effects);
        let row = |effect: &Effect| {
            let stats::Difference { difference, low, high, .. } = effect.difference;
            (self.comparison(effect), Estimate { value: difference, interval: Some((low, high)) })
        };
        let rows: Vec<_> = all.filter(|effect| effect.metric == "satisfaction").map(row).collect();
        let ends = rows.iter().filter_map(|(_, estimate)| estimate.interval);
        let reach = ends.map(|(low, high)| low.abs().max(high.abs())).fold(0.1, f64::max) * 1.05;
        self.rows_of_dots("Effects on satisfaction", Scale::Between(-reach, reach), &rows)
    }

    fn lines(
        &self,
        [title, about, across]: [&str; 3],
        scale: Scale,
        of: fn(&Condition) -> Vec<(u32, Estimate)>,
    ) -> Vec<String> {
        let series = self.per_condition(|c| Some(of(c)).filter(|points| !points.is_empty()));
        series
            .chunks(SERIES.len())
            .map(|some| self.chart(title, about).lines(some, across, scale))
            .collect()
    }

    fn shares(&self, title: &str, kind: &str) -> Vec<String> {
        let mut columns: Vec<String> = self
            .conditions
            .iter()
            .flat_map(|c| c.counted(kind))
            .map(|one| one.value.clone())
            .collect();
        columns.sort_by_key(|value| (value.parse::<u8>().ok(), value.clone()));
        columns.dedup();
        let rows = self.per_condition(|c| {
            let counts = c.counted(kind);
            let total = c.counted(kind).iter().map(|one| one.count).sum::<u64>();
            let share = |value: &String| {
                Some(
                    counts.iter().find(|one| one.value == *value).map_or(0, |one| one.count) as f64
                        / total as f64,
                )
            };
            (total > 0).then(|| columns.iter().map(share).collect())
        });
        rows.chunks(MOST_ROWS)
            .map(|rows| self.chart(title, "Percent of each row.").grid(&columns, rows))
            .collect()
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
            self.chart(&title, "Percent of ballots in favour, by seat.")
                .grid(&columns, &(1..=seats).map(row).collect::<Vec<_>>()),
        )
    }
}
