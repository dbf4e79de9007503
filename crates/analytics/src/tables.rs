//! A report as tables of plain text, which every format lays out in its own way.

use std::collections::BTreeMap;

use crate::stats::{Mean, Rate};
use crate::{Comparison, Condition, Report, Version};

const NOTHING: &str = "-";
/// With more conditions than this, a table has a row for each condition instead of a column.
const MOST_CONDITION_COLUMNS: usize = 3;

/// One table of a report, as plain text.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Table {
    /// Its heading.
    pub title: &'static str,
    /// The heading of each column.
    pub header: Vec<String>,
    /// Its rows. The first cell of each says what the row is about.
    pub rows: Vec<Vec<String>>,
    /// How to read it. This may be empty.
    pub note: &'static str,
}

type Metric = (&'static str, fn(&Condition) -> String);

const MEETINGS: &[Metric] = &[
    ("Seats", |c| counted(c, "seats", false).replace("rules", "rule-based")),
    ("Meetings", |c| c.meetings.to_string()),
    ("Finished", |c| c.finished.to_string()),
    ("Failed", |c| c.failed.to_string()),
    ("Unfinished", |c| c.unfinished.to_string()),
    ("No plan", |c| c.without_plan.to_string()),
    ("Unrated people", |c| c.unrated.to_string()),
    ("Rated by", |c| counted(c, "rated_by", true).replace('_', " ")),
];
const OUTCOMES: &[Metric] = &[
    ("Completion", |c| rate(c.completion)),
    ("Consensus", |c| rate(c.consensus)),
    ("Turns", |c| estimate(c.turns, 1)),
    ("Proposals", |c| estimate(c.proposals, 1)),
    ("Satisfaction", |c| estimate(c.satisfaction, 2)),
    ("Victim rate", |c| rate(c.victim_rate)),
];
const HOLLOWNESS: &[Metric] = &[
    ("First plan stands", |c| rate(c.first_plan)),
    ("Echo", |c| estimate(c.echo, 2)),
    ("Regretted votes", |c| rate(c.regret)),
];
const ERRORS: &[Metric] = &[
    ("Verified stops", |c| rate(c.verified_stops)),
    ("Constraint errors", |c| rate(c.constraint_errors)),
    ("After retries", |c| rate(c.constraint_errors_after_retries)),
    ("Action failures", |c| rate(c.action_failures)),
    ("Against the profile", |c| rate(c.against_profile)),
];
const EFFORT: &[Metric] = &[
    ("Steps", |c| mean(c.steps, 1)),
    ("Seconds", |c| mean(c.seconds, 1)),
    ("Tokens in", |c| spent(c.input_tokens, 0)),
    ("Cached", |c| spent(c.cached_tokens, 0)),
    ("Tokens out", |c| spent(c.output_tokens, 0)),
    ("Reasoning", |c| spent(c.reasoning_tokens, 0)),
    ("US dollars", |c| spent(c.cost, 4)),
];
const UTILITIES: &[Metric] = &[
    ("Agreement", |c| rate(c.agreement)),
    ("Rounds", |c| mean(c.rounds, 1)),
    ("Welfare", |c| mean(c.welfare, 2)),
    ("Welfare / best", |c| mean(c.welfare_ratio, 3)),
    ("Least utility", |c| mean(c.least_utility, 2)),
    ("Gini", |c| mean(c.gini, 3)),
    ("Conceded", |c| mean(c.conceded, 2)),
    ("Pareto-optimal", |c| rate(c.pareto_optimal)),
];
const TRIPS: &[Metric] =
    &[("Stops a day", |c| mean(c.stops_a_day, 1)), ("Split stops", |c| mean(c.split_stops, 2))];
const RATINGS: &[Metric] = &[
    ("Persona consistency", |c| scored(&c.transcript_ratings, "persona_consistency")),
    ("Plausibility", |c| scored(&c.transcript_ratings, "plausibility")),
    ("Fairness", |c| scored(&c.transcript_ratings, "fairness")),
];
const HUMAN_RATINGS: &[Metric] = &[
    ("Persona consistency", |c| scored(&c.human_ratings, "persona_consistency")),
    ("Plausibility", |c| scored(&c.human_ratings, "plausibility")),
    ("Fairness", |c| scored(&c.human_ratings, "fairness")),
];
const COUNTS: &[Metric] = &[
    ("Actions", |c| counted(c, "actions", true)),
    ("Votes", |c| counted(c, "votes", true)),
    ("Scores", |c| counted(c, "scores", true)),
    ("Retries", |c| counted(c, "retries", true)),
    ("Violations", |c| counted(c, "violations", true)),
];

impl Report {
    /// The report's tables. A table with nothing to show is left out.
    pub fn tables(&self) -> Vec<Table> {
        let tables = [
            self.by_condition("Meetings", MEETINGS, "Every other figure is of the finished meetings."),
            self.mixed_versions(),
            self.by_condition("Outcomes", OUTCOMES, "Means are ± SD, and brackets hold 95% intervals. A victim's satisfaction is 4 or less."),
            self.by_condition("Hollow consensus", HOLLOWNESS, "High figures suggest agreement without discussion. Echo is the share of a model's words that repeat another seat's. A vote for the final plan is regretted if its voter rates that plan 4 or less."),
            self.by_condition("Errors", ERRORS, "Verified stops are those of final plans that were checked against a catalogue. Constraint errors are of proposals, on the first try and on the last."),
            self.by_condition("Effort for each meeting", EFFORT, "Tokens are of every call, ratings included."),
            self.by_condition("Utilities", UTILITIES, "By the profiles. For tours, the best is the best found."),
            self.by_condition("Trips", TRIPS, "Of final plans. Split stops are the share at which part of the group is elsewhere."),
            self.by_condition("Transcript ratings", RATINGS, "Model-labelled, from 1 to 10."),
            self.by_condition("People's transcript ratings", HUMAN_RATINGS, "From the web app's form, from 1 to 10."),
            self.acceptance(),
            self.by_condition("Counts", COUNTS, ""),
            self.differences("Differences", &self.comparisons),
            self.differences("Differences in acceptance by seat", &self.seat_comparisons),
        ];
        tables
            .into_iter()
            .filter(|table| !table.rows.is_empty() && table.header.len() > 1)
            .collect()
    }

    /// What a reader must know before reading the figures.
    pub fn caveats(&self) -> Vec<&'static str> {
        self.rule_based_caveat().into_iter().chain(self.warnings.iter().copied()).collect()
    }

    /// A caveat if any seat was rule-based, so that nobody takes the figures for a model's.
    pub(crate) fn rule_based_caveat(&self) -> Option<&'static str> {
        let seats: Vec<bool> = self
            .conditions
            .iter()
            .flat_map(|c| c.counted("seats"))
            .map(|seat| seat.value == "rules")
            .collect();
        match (seats.contains(&true), seats.contains(&false)) {
            (true, false) => Some("Rule-based personas; no model had a seat."),
            (true, true) => Some("Some seats are rule-based."),
            (false, _) => None,
        }
    }

    /// A label without the factors that are the same in every condition.
    pub(crate) fn short_label(&self, label: &str) -> String {
        let is_common = |part: &&str| {
            self.conditions.iter().all(|c| c.condition.split(", ").any(|other| other == *part))
        };
        let parts: Vec<&str> = label.split(", ").filter(|part| !is_common(part)).collect();
        if parts.is_empty() { label.into() } else { parts.join(", ") }
    }

    fn by_condition(&self, title: &'static str, metrics: &[Metric], note: &'static str) -> Table {
        let line = |(name, cell): &Metric| {
            [name.to_string()].into_iter().chain(self.conditions.iter().map(cell)).collect()
        };
        self.lay_out(title, metrics.iter().map(line).collect(), note)
    }

    /// Each line is a metric's name and then its value in each condition.
    fn lay_out(
        &self,
        title: &'static str,
        mut lines: Vec<Vec<String>>,
        note: &'static str,
    ) -> Table {
        lines.retain(|line| line[1..].iter().any(|cell| cell != NOTHING));
        lines.insert(
            0,
            [String::new()]
                .into_iter()
                .chain(self.conditions.iter().map(|c| self.short_label(&c.condition)))
                .collect(),
        );
        if self.conditions.len() > MOST_CONDITION_COLUMNS {
            lines = (0..lines[0].len())
                .map(|at| lines.iter().map(|line| line[at].clone()).collect())
                .collect();
        }
        Table { title, header: lines.remove(0), rows: lines, note }
    }

    fn mixed_versions(&self) -> Table {
        let row = |one: &Version| {
            let model = one.model.iter().map(|model| format!(" for {model}"));
            let conditions: Vec<String> =
                one.conditions.iter().map(|c| self.short_label(c)).collect();
            let part = one.part.replace('_', " ") + &model.collect::<String>();
            vec![part, one.version.clone(), conditions.join("; ")]
        };
        Table {
            title: "Mixed versions",
            header: ["Part", "Version", "Conditions"].map(String::from).into(),
            rows: self.versions.iter().filter(|one| one.mixed).map(row).collect(),
            note: "The tables `versions` and `model_calls` say which meetings had which.",
        }
    }

    fn acceptance(&self) -> Table {
        let line = |name: String, of: &dyn Fn(&Condition) -> Option<Rate>| -> Vec<String> {
            [name]
                .into_iter()
                .chain(self.conditions.iter().map(|c| rate(of(c).unwrap_or_default())))
                .collect()
        };
        let last = self
            .conditions
            .iter()
            .filter_map(|c| c.acceptance_by_seat.keys().last())
            .max()
            .copied()
            .unwrap_or(0);
        let seats = (1..=last).map(|seat| {
            line(format!("Seat {seat}"), &|c| c.acceptance_by_seat.get(&seat).copied())
        });
        let asking = [("Asked first", "yes"), ("Did not ask", "no")]
            .map(|(name, key)| line(name.into(), &|c| c.acceptance_by_asking.get(key).copied()));
        self.lay_out(
            "Proposals adopted",
            seats.chain(asking).collect(),
            "By the proposer's seat, and by whether they asked a question in that turn.",
        )
    }

    fn differences(&self, title: &'static str, comparisons: &[Comparison]) -> Table {
        let row =
            |Comparison { metric, condition, against, difference: d, p_holm }: &Comparison| {
                let places = if metric == "welfare_ratio" { 3 } else { 2 };
                vec![
                    metric.replace('_', " "),
                    versus(&self.short_label(condition), &self.short_label(against)),
                    format!("{:+.places$} [{:.places$}, {:.places$}]", d.difference, d.low, d.high),
                    if d.paired {
                        format!("{} pairs", d.units[0])
                    } else {
                        format!("{}, {}", d.units[0], d.units[1])
                    },
                    d.effect.map_or(NOTHING.into(), |effect| format!("{effect:+.2}")),
                    p_holm.map_or(NOTHING.into(), |p| {
                        if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
                    }),
                ]
            };
        let header = ["Metric", "Comparison", "Difference", "n", "Effect", "p (Holm)"]
            .map(String::from)
            .into();
        let note = "95% intervals over scenarios, by bootstrap up to 1,000 and paired where they are shared. The effect is Cohen's.";
        let varies =
            |one: &&Comparison| one.difference.low.abs() + one.difference.high.abs() > 1e-9;
        Table { title, header, rows: comparisons.iter().filter(varies).map(row).collect(), note }
    }
}

/// What two labels share is said once: "people=3, seat=2 vs 1".
fn versus(condition: &str, against: &str) -> String {
    let (ours, theirs): (Vec<_>, Vec<_>) =
        (condition.split(", ").collect(), against.split(", ").collect());
    let (shared, own): (Vec<&str>, Vec<&str>) = ours.iter().partition(|part| theirs.contains(part));
    let other: Vec<&str> = theirs.into_iter().filter(|part| !ours.contains(part)).collect();
    let other = match other[..] {
        [only] => only.split_once('=').map_or(only, |(_, value)| value).to_owned(),
        _ => other.join(", "),
    };
    format!("{} vs {other}", [shared, own].concat().join(", "))
}

fn rate(rate: Rate) -> String {
    match (rate.rate, rate.low, rate.high) {
        (Some(rate), Some(low), Some(high)) => {
            format!("{:.1}% [{:.1}, {:.1}]", 100.0 * rate, 100.0 * low, 100.0 * high)
        }
        _ => NOTHING.into(),
    }
}

fn mean(mean: Mean, places: usize) -> String {
    let spread = mean.sd.map(|sd| format!(" ± {sd:.places$}")).unwrap_or_default();
    mean.mean.map_or(NOTHING.into(), |mean| format!("{mean:.places$}{spread}"))
}

fn estimate(of: Mean, places: usize) -> String {
    let interval =
        of.low.zip(of.high).map(|(low, high)| format!(" [{low:.places$}, {high:.places$}]"));
    mean(of, places) + &interval.unwrap_or_default()
}

fn spent(amount: Mean, places: usize) -> String {
    if amount.mean == Some(0.0) { NOTHING.into() } else { mean(amount, places) }
}

fn scored(means: &BTreeMap<String, Mean>, metric: &str) -> String {
    mean(means.get(metric).copied().unwrap_or_default(), 2)
}

fn counted(condition: &Condition, kind: &str, with_numbers: bool) -> String {
    let counts = condition.counted(kind).iter();
    let items: Vec<String> =
        counts
            .map(|one| {
                if with_numbers {
                    format!("{}: {}", one.value, one.count)
                } else {
                    one.value.clone()
                }
            })
            .collect();
    if items.is_empty() { NOTHING.into() } else { items.join(", ") }
}
