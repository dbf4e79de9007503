//! A meeting's log, measured by its participants' profiles.

use tourmeet_core::{
    EndReason, Event, GroupMeasures, Measures, PersonMeasures, SeatId, final_plan_in, proposals_in,
};
use tourmeet_subject::Offer;
use tourmeet_utility::{Utility, gini};

use crate::drift;
use crate::optimum::{best_possible, is_feasible};
use crate::profiles::{ProfiledMeeting, Profiles};

/// How well a meeting served its participants, judged by their profiles.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Analysis {
    /// The figures that are also stored for analysts.
    pub measures: Measures,
    /// A feasible outcome that is better for someone and worse for nobody, with their utilities.
    pub missed: Option<(Offer, Vec<f64>)>,
    /// If nothing is feasible, the vetoes and reservations that cannot all hold.
    pub clash: Vec<String>,
    /// The vetoes and reservations that the final plan breaks, one for each person at most.
    pub broken: Vec<String>,
}

impl Analysis {
    /// Measures a log. Returns none if nobody has a profile.
    #[doc(hidden)]
    pub fn of(profiles: &Profiles, events: &[Event<Offer>]) -> Option<Self> {
        let Profiles { scenario, .. } = *profiles;
        let mut profiled =
            scenario.has_profiles().then(|| ProfiledMeeting::new(profiles).ok())??;
        let drifts = drift::fold_and_count(&mut profiled, scenario, events);
        let result = final_plan_in(events).map(|tabled| &tabled.proposal);
        let proposals: Vec<&Offer> = proposals_in(events).map(|tabled| &tabled.proposal).collect();
        let mut measures = Measures::default();
        let mut broken = Vec::new();
        measures.rounds = profiled.meeting.rounds();
        measures.agreed =
            matches!(profiled.meeting.ended(), Some(EndReason::Consensus | EndReason::Adopted));
        for (seat, utility) in SeatId::all(drifts.len()).zip(&profiled.utilities.0) {
            let Some(utility) = utility else { continue };
            let opening = proposals_in(events).find(|tabled| tabled.proposer == seat);
            let mut person = PersonMeasures::default();
            person.name = scenario.name(seat).into();
            person.reservation = utility.profile().reservation;
            person.opening_utility = opening
                .map(|t| utility.of(&t.proposal))
                .or_else(|| profiled.by_rule[seat.index()].as_ref()?.best());
            person.utility = result.map(|offer| utility.of(offer));
            person.over_time =
                proposals.iter().map(|offer| (utility.of(offer), utility.vetoes(offer))).collect();
            person.checked_acts = drifts[seat.index()].checked;
            person.against_profile = drifts[seat.index()].against_profile;
            let demand = result.and_then(|offer| utility.broken_by(offer));
            broken.extend(demand.map(|demand| demand.describe(&person.name)));
            measures.people.push(person);
        }
        let everyone: Option<Vec<&Utility>> =
            profiled.utilities.0.iter().map(Option::as_ref).collect();
        let Some(everyone) = everyone else {
            return Some(Self { measures, missed: None, clash: Vec::new(), broken });
        };
        let best = best_possible(scenario, &everyone, &proposals, result);
        let utilities_of =
            |offer: &Offer| everyone.iter().map(|utility| utility.of(offer)).collect::<Vec<_>>();
        let mut group = GroupMeasures::default();
        group.exact = best.exact;
        group.best_welfare = best.best_welfare;
        if let Some(result) = result {
            let utilities = utilities_of(result);
            let conceded = measures
                .people
                .iter()
                .filter_map(|p| Some((p.conceded().filter(|loss| *loss > 0.0)?, &p.name)));
            group.most_conceded =
                conceded.rev().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name.clone());
            group.welfare = Some(utilities.iter().sum());
            group.gini = Some(gini(&utilities));
            group.least_utility = utilities.into_iter().reduce(f64::min);
            group.welfare_ratio = group
                .welfare
                .zip(best.best_welfare.filter(|best| *best > 0.0))
                .map(|(got, best)| got / best);
            group.pareto_optimal = Some(is_feasible(result, &everyone) && best.better.is_none());
        }
        measures.group = Some(group);
        Some(Self {
            measures,
            missed: best.better.map(|offer| (offer.clone(), utilities_of(&offer))),
            clash: best.clash,
            broken,
        })
    }
}
