//! The rows of a meeting's measures.

use tourmeet_core::Measures;

use crate::new_meeting::NewMeeting;
use crate::rows::{Rows, row};

pub(crate) fn write(measures: &Measures, rows: &mut Rows, meeting: &NewMeeting) {
    let id = &meeting.meeting_id;
    let group = measures.group.clone().unwrap_or_default();
    row!(
        rows,
        Measures {
            meeting_id: id,
            agreed: measures.agreed,
            rounds: measures.rounds,
            welfare: group.welfare,
            least_utility: group.least_utility,
            gini: group.gini,
            most_conceded: group.most_conceded,
            best_welfare: group.best_welfare,
            welfare_ratio: group.welfare_ratio,
            pareto_optimal: group.pareto_optimal,
            exact: measures.group.as_ref().map(|group| group.exact)
        }
    );
    for person in &measures.people {
        row!(
            rows,
            PersonMeasures {
                meeting_id: id,
                name: person.name,
                utility: person.utility,
                opening_utility: person.opening_utility,
                conceded: person.conceded(),
                reservation: person.reservation,
                checked_acts: person.checked_acts,
                against_profile: person.against_profile
            }
        );
        for (number, (utility, vetoed)) in (1..).zip(&person.over_time) {
            row!(
                rows,
                Utility {
                    meeting_id: id,
                    proposal_id: meeting.proposal_id(number),
                    name: person.name,
                    utility: utility,
                    vetoed: vetoed
                }
            );
        }
    }
    row!(rows, LowestUtility { meeting_id: id });
}
