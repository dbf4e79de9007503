//! A report as tables of plain text, which every format lays out in its own way.

pub(crate) mod cells;
mod differences;
mod metrics;
mod observed;
mod origins;

use std::collections::BTreeMap;

use tourmeet_core::names;

use crate::report::EffectKind;
use crate::selection::choose;
use crate::stats::Rate;
use crate::{Agreement, Answers, Condition, Error, LabelledPeople, Report, Result, Version};
use cells::{NOTHING, estimate, rate};
use metrics::Metric;
use origins::Subjects;

/// With more conditions than this, a table has a row for each condition instead of a column.
const MOST_CONDITION_COLUMNS: usize = 3;
/// With more conditions than this, the differences between single ones are shown only on request.
const MOST_CONDITIONS_COMPARED: usize = 5;

/// One table of a report, as plain text.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Table {
    /// The name by which `--table` picks it.
    pub name: &'static str,
    /// Its heading.
    pub title: String,
    /// The heading of each column.
    pub header: Vec<String>,
    /// Its rows. The first cell of each says what the row is about.
    pub rows: Vec<Vec<String>>,
    /// How to read it. This may be empty.
    pub note: String,
    #[serde(skip)]
    subjects: Subjects,
}

/// A figure's name, and then its value in each condition.
type Line = Vec<String>;

impl Table {
    fn is_empty(&self) -> bool {
        self.rows.is_empty() || self.header.len() < 2
    }
}

impl Report {
    /// The tables of the whole report. A table with nothing to show is left out.
    pub fn tables(&self) -> Vec<Table> {
        let has_few = self.conditions.len() <= MOST_CONDITIONS_COMPARED;
        let is_shown = |table: &Table| match table.name {
            // With one factor, its main effect is the differences between the conditions.
            "differences" => self.varied_factors > 1 && (has_few || self.has_own_reference),
            "seats" => has_few,
            "wilson" => false,
            _ => true,
        };
        self.all_tables().into_iter().filter(|table| !table.is_empty() && is_shown(table)).collect()
    }

    /// How many of [`Self::tables`] come before the charts, in a format that has both.
    pub fn tables_before_charts(&self) -> usize {
        self.tables()
            .iter()
            .rposition(|table| ["meetings", "outcomes"].contains(&table.name))
            .map_or(0, |at| at + 1)
    }

    /// The table with this name or title, even if the whole report leaves it out.
    pub fn table(&self, typed: &str) -> Result<Table> {
        let mut all = self.all_tables();
        let known: Vec<String> = all.iter().map(|table| table.name.into()).collect();
        let by_title =
            all.iter().position(|table| names::squash(&table.title) == names::squash(typed));
        let at =
            choose(typed, &known, "--table", "a table").or_else(|error| by_title.ok_or(error))?;
        if all[at].is_empty() {
            let filled = all.iter().filter(|table| !table.is_empty()).map(|table| table.name);
            let filled = filled.collect::<Vec<_>>().join(", ");
            return Err(Error::Selection(format!(
                "--table: these meetings have nothing for `{}`; use one of: {filled}",
                all[at].name
            )));
        }
        Ok(all.swap_remove(at))
    }

    fn all_tables(&self) -> Vec<Table> {
        let of_kind = |kind| self.effects.iter().filter(move |effect| effect.kind == kind);
        let ratings = self.note_on_ratings();
        let judge = self.transcript_judge.as_deref().unwrap_or_default();
        vec![
            self.choices_against_people(),
            self.satisfaction_against_people(),
            self.by_label(&ratings),
            self.effects_table(("main-effects", "Main effects"), of_kind(EffectKind::Main), &self.note_on_main_effects()),
            self.effects_table(("interactions", "Interactions"), of_kind(EffectKind::Interaction), "Each is the first difference at one level of the second factor, minus the same at the other."),
            self.effects_table(("label-effects", "Effects by label"), self.label_effects.iter(), "A row with × says how much an effect differs between two labels."),
            self.bounds_table(),
            self.by_condition(("meetings", "Meetings"), metrics::MEETINGS, "Every other figure is of the finished meetings."),
            self.mixed_versions(),
            self.by_condition(("outcomes", "Outcomes"), metrics::OUTCOMES, &format!("Means are ± SD, and brackets hold 95% intervals. {ratings}")),
            self.answers(),
            self.by_condition(("recommendations", "Recommendations"), metrics::RECOMMENDATIONS, "An invalid plan is not rated. Survival is the share of a plan's places or options that the group kept."),
            self.by_condition(("utilities", "Utilities"), metrics::UTILITIES, "By the profiles. For tours, the best is the best found."),
            self.by_condition(("private-ballots", "Private ballots"), metrics::PRIVATE_BALLOTS, "The second figure is of the changed ballots whose voter had heard others first."),
            self.by_condition(("hollow-consensus", "Hollow consensus"), metrics::HOLLOWNESS, "High figures suggest agreement without discussion. Echo is the share of a model's words that repeat another seat's. A vote for the final plan is regretted if its voter rates that plan 4 or less."),
            self.by_condition(("errors", "Errors"), metrics::ERRORS, "Verified stops are those of final plans that were checked against a catalogue. Constraint errors are of proposals, on the first try and on the last."),
            self.by_condition(("effort", "Effort for each meeting"), metrics::EFFORT, "Tokens are of every call, ratings included."),
            self.by_condition(("trips", "Trips"), metrics::TRIPS, "Of final plans. Split stops are the share at which part of the group is elsewhere."),
            self.by_condition(("transcript-ratings", "Transcript ratings"), metrics::RATINGS, &format!("Model-labelled by {judge}, from 1 to 10. n counts the ratings.")),
            self.by_condition(("human-ratings", "People's transcript ratings"), metrics::HUMAN_RATINGS, "By people, in the web app's form, from 1 to 10. n counts the ratings."),
            self.agreement(),
            self.lay_out(("acceptance", "Proposals adopted"), self.acceptance(rate), "By the proposer's seat, and by whether they asked a question in that turn."),
            self.by_condition(("counts", "Counts"), metrics::COUNTS, ""),
            self.differences("differences", "Differences", &self.comparisons),
            self.differences("seats", "Differences in acceptance by seat", &self.seat_comparisons),
            self.wilson(),
        ]
    }

    /// What a reader must know before reading the figures.
    pub fn caveats(&self) -> Vec<&str> {
        self.rule_based_caveat()
            .into_iter()
            .chain(self.warnings.iter().map(String::as_str))
            .collect()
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

    fn note_on_main_effects(&self) -> String {
        match (self.varied_factors, self.effects.first()) {
            (0 | 1, Some(effect)) => format!("The factor is {}.", effect.factors[0]),
            _ => "Each is averaged over the other factors.".into(),
        }
    }

    fn note_on_ratings(&self) -> String {
        let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
        for one in self.conditions.iter().flat_map(|condition| condition.counted("rated_by")) {
            *counts.entry(&one.value).or_default() += one.count;
        }
        let source = |(rater, count): (&str, u64)| {
            let whose = match rater {
                "utility" => "by rule-based seats, from their utility",
                "own_model" => "by the seats' own models",
                "human" => "by people",
                "remote" => "by remote programs",
                judge => &format!("by the {judge}"),
            };
            format!("{} {whose}", names::count(count, "rating"))
        };
        if counts.is_empty() {
            return String::new();
        }
        format!(
            "Satisfaction is from {}. A victim's is 4 or less.",
            names::list(counts.into_iter().map(source))
        )
    }

    fn line(&self, name: &str, cell: impl Fn(&Condition) -> String) -> Line {
        [name.into()].into_iter().chain(self.conditions.iter().map(cell)).collect()
    }

    fn metric_lines(&self, metrics: &[Metric]) -> Vec<Line> {
        metrics.iter().map(|(name, cell)| self.line(name, cell)).collect()
    }

    fn by_condition(&self, names: (&'static str, &str), metrics: &[Metric], note: &str) -> Table {
        self.lay_out(names, self.metric_lines(metrics), note)
    }

    fn lay_out(&self, names: (&'static str, &str), lines: Vec<Line>, note: &str) -> Table {
        self.lay_out_for(self.conditions.iter().map(|one| &one.condition), names, lines, note)
    }

    fn lay_out_for<'a>(
        &self,
        conditions: impl Iterator<Item = &'a String> + Clone,
        (name, title): (&'static str, &str),
        mut lines: Vec<Line>,
        note: &str,
    ) -> Table {
        let labels = conditions.clone().map(|label| self.short_label(label));
        let labels: Line = [String::new()].into_iter().chain(labels).collect();
        lines.retain(|line| line[1..].iter().any(|cell| cell != NOTHING));
        let has_many = labels.len() > 1 + MOST_CONDITION_COLUMNS;
        lines.insert(0, labels);
        if has_many {
            lines = (0..lines[0].len())
                .map(|at| lines.iter().map(|line| line[at].clone()).collect())
                .collect();
        }
        Table {
            name,
            title: title.into(),
            header: lines.remove(0),
            rows: lines,
            note: note.trim().into(),
            subjects: Subjects { are_columns: !has_many, ..Subjects::rows(conditions.cloned()) },
        }
    }

    fn by_label(&self, note: &str) -> Table {
        let all = &self.by_label;
        let line = |name: &str, cell: &dyn Fn(&LabelledPeople) -> String| -> Line {
            [name.into()].into_iter().chain(all.iter().map(cell)).collect()
        };
        let mut lines = vec![
            line("People", &|one| one.people.to_string()),
            line("Satisfaction", &|one| estimate(one.satisfaction, 2)),
            line("Victim rate", &|one| rate(one.victim_rate)),
            line("Utility", &|one| estimate(one.utility, 2)),
            line("Changed ballots", &|one| rate(one.changed_ballots)),
        ];
        lines.extend(answer_lines(&all.iter().map(|one| &one.answers[..]).collect::<Vec<_>>()));
        let conditions = all.iter().map(|one| &one.condition);
        self.lay_out_for(conditions, ("labels", "People by label"), lines, note)
    }

    fn answers(&self) -> Table {
        let answers: Vec<&[Answers]> = self.conditions.iter().map(|one| &one.answers[..]).collect();
        let questions = answers.first().copied().unwrap_or_default().iter();
        let texts: String = questions
            .map(|one| format!(" {}: \"{}\"", one.question, names::shorten(&one.text, 200)))
            .collect();
        let note = format!(
            "Model-labelled, by each seat's own model unless a judge is named. n counts the valid answers, and \
             free text is in the table `answers`.{texts}"
        );
        self.lay_out(("answers", "Answers"), answer_lines(&answers), &note)
    }

    fn agreement(&self) -> Table {
        let row = |one: &Agreement| {
            vec![
                one.metric.replace('_', " "),
                one.judge.clone(),
                one.meetings.to_string(),
                one.correlation.map_or(NOTHING.into(), |r| format!("{r:.2}")),
                format!("{:+.2}", one.bias),
                format!("{:.2}", one.mean_gap),
            ]
        };
        Table {
            name: "agreement",
            title: "The judge's agreement with people".into(),
            header: ["Scale", "Judge", "Meetings", "Correlation", "Bias", "Mean gap"].map(String::from).into(),
            rows: self.judge_agreement.iter().map(row).collect(),
            subjects: Subjects::rows(self.judge_agreement.iter().map(|_| String::new())),
            note: "Of the meetings that both rated. The correlation is Pearson's, and the bias is the judge's \
                   rating minus the mean of people's."
                .into(),
        }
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
            name: "versions",
            title: "Mixed versions".into(),
            header: ["Part", "Version", "Conditions"].map(String::from).into(),
            rows: self.versions.iter().filter(|one| one.mixed).map(row).collect(),
            note: "The tables `versions` and `model_calls` say which meetings had which.".into(),
            subjects: Subjects::default(),
        }
    }

    fn acceptance(&self, cell: fn(Rate) -> String) -> Vec<Line> {
        let last = self.conditions.iter().filter_map(|c| c.acceptance_by_seat.keys().last()).max();
        let shown = |rate: Option<&Rate>| cell(rate.copied().unwrap_or_default());
        let seats = (1..=last.copied().unwrap_or(0)).map(|seat| {
            self.line(&format!("Seat {seat}"), |c| shown(c.acceptance_by_seat.get(&seat)))
        });
        let asking = [("Asked first", "yes"), ("Did not ask", "no")]
            .map(|(name, key)| self.line(name, |c| shown(c.acceptance_by_asking.get(key))));
        seats.chain(asking).collect()
    }

    fn wilson(&self) -> Table {
        let lines = [self.metric_lines(metrics::WILSON), self.acceptance(cells::wilson)].concat();
        let note = "Wilson's interval, as in the paper, takes every observation to be independent, and so is too \
                    narrow. The last figures are the shares of proposals that were adopted.";
        self.lay_out(("wilson", "Rates with Wilson's intervals"), lines, note)
    }
}

/// A line for each question or choice. Every item of `all` has the same questions, in the same order.
fn answer_lines(all: &[&[Answers]]) -> Vec<Line> {
    let mut lines = Vec::new();
    for (at, question) in all.first().copied().unwrap_or_default().iter().enumerate() {
        let line = |name: String, figure: &dyn Fn(&Answers) -> Option<String>| -> Line {
            let cell = |one: &Answers| match figure(one) {
                _ if one.answered + one.unanswered == 0 => NOTHING.into(),
                Some(figure) if one.answered > 0 => format!("{figure}, n = {}", one.answered),
                Some(_) | None => format!("n = {}", one.answered),
            };
            [name].into_iter().chain(all.iter().map(|answers| cell(&answers[at]))).collect()
        };
        for (choice, (text, _)) in question.shares.iter().enumerate() {
            lines.push(line(format!("{}: {text}", question.question), &|one| {
                Some(rate(one.shares[choice].1))
            }));
        }
        if question.shares.is_empty() {
            lines.push(line(question.question.clone(), &|one| Some(estimate(one.mean?, 2))));
        }
    }
    lines
}
