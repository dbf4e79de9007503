//! The tables that set a simulation beside real people.

use super::Table;
use super::cells::{NOTHING, mean, rate};
use super::origins::Subjects;
use crate::report::SOURCES;
use crate::stats::Mean;
use crate::{AgainstPeople, Origin, Report};

fn with_interval(of: Mean, places: usize) -> String {
    super::cells::estimate(Mean { sd: None, ..of }, places)
}

impl Report {
    pub(super) fn choices_against_people(&self) -> Table {
        let header = ["", "Their choice", "Agreement", "Welfare / best", "Pareto-optimal"];
        let note = "Of the scenarios with `observed`. Their choice is how often the people's is picked, where they made \
            one. Brackets hold 95% intervals.";
        let has_commonest = self.against_people.iter().any(|one| one.source == "commonest");
        let flattery = " The commonest choice is counted on these same groups, which flatters it.";
        let note = note.to_owned() + if has_commonest { flattery } else { "" };
        self.against_people(
            ("observed-choices", "Against people: choices"),
            &header,
            &note,
            |one| {
                vec![
                    rate(one.same_choice),
                    rate(one.agreement),
                    with_interval(one.welfare_ratio, 3),
                    rate(one.pareto_optimal),
                ]
            },
        )
    }

    pub(super) fn satisfaction_against_people(&self) -> Table {
        let header = ["", "Satisfaction", "Mean error", "RMS error", "Correlation", "n"];
        let note = "Each is set against the person's own rating from 1 to 10. A baseline's satisfaction is its utility, \
            rescaled. A simulated person with no plan to rate is left out.";
        let number =
            |value: Option<f64>| value.map_or(NOTHING.into(), |value| format!("{value:.2}"));
        self.against_people(
            ("observed-satisfaction", "Against people: satisfaction"),
            &header,
            note,
            |one| {
                let count = if one.satisfaction.n > 0 {
                    one.satisfaction.n.to_string()
                } else {
                    NOTHING.into()
                };
                vec![
                    mean(one.satisfaction, 2),
                    with_interval(one.satisfaction_error, 2),
                    number(one.satisfaction_rmse),
                    number(one.satisfaction_correlation),
                    count,
                ]
            },
        )
    }

    /// A row that is the same in every condition is given once.
    fn against_people(
        &self,
        (name, title): (&'static str, &str),
        header: &[&str],
        note: &str,
        cells: impl Fn(&AgainstPeople) -> Vec<String>,
    ) -> Table {
        let all = &self.against_people;
        let mut ordered: Vec<&AgainstPeople> = all.iter().collect();
        ordered.sort_by_key(|one| SOURCES.iter().position(|source| *source == one.source));
        let mut rows: Vec<Vec<String>> = Vec::new();
        let mut subjects = Subjects::default();
        for one in ordered {
            let figures = cells(one);
            let is_shared = one.source != "simulation"
                && all.iter().all(|other| other.source != one.source || cells(other) == figures);
            let source = match &*one.source {
                "simulation" => "Simulation",
                "people" => "People",
                "chance" => "Chance",
                "commonest" => "Commonest choice",
                "average" => "Best average",
                "least_misery" => "Least misery",
                _ => "People's mean",
            };
            let condition = (!is_shared && self.conditions.len() > 1)
                .then(|| format!(", {}", self.short_label(&one.condition)));
            let row = [vec![source.to_owned() + &condition.unwrap_or_default()], figures].concat();
            if row[1..].iter().any(|cell| cell != NOTHING) && !rows.contains(&row) {
                rows.push(row);
                let of = if is_shared { String::new() } else { one.condition.clone() };
                subjects.each.push(Origin { of, value: one.source.clone(), ..Origin::default() });
            }
        }
        Table {
            name,
            title: title.into(),
            header: header.iter().map(|&heading| heading.into()).collect(),
            rows,
            subjects,
            note: note.into(),
        }
    }
}
