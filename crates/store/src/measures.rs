//! The rows of a meeting's measures.

use tourmeet_core::Measures;

use crate::NewMeeting;
use crate::rows::{Rows, row};

pub(crate) fn write(measures: &Measures, rows: &mut Rows, meeting: &NewMeeting) {
    let (id, group) = (&meeting.meeting_id, measures.group.clone().unwrap_or_default());
    row!(
        rows,
        Measures,
        id,
        measures.agreed,
        measures.rounds,
        group.welfare,
        group.least_utility,
        group.gini,
        group.most_conceded,
        group.best_welfare,
        group.welfare_ratio,
        group.pareto_optimal,
        measures.group.as_ref().map(|group| group.exact),
    );
    for person in &measures.people {
        row!(
            rows,
            PersonMeasures,
            id,
            person.name,
            person.utility,
            person.opening_utility,
            person.conceded(),
            person.reservation,
            person.checked_acts,
            person.against_profile,
        );
        for (number, (utility, vetoed)) in (1..).zip(&person.over_time) {
            row!(rows, Utility, id, meeting.proposal_id(number), person.name, utility, vetoed);
        }
    }
    row!(rows, LowestUtility, id);
}
