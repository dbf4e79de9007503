//! A meeting's log, measured by its participants' profiles.

use tourmeet_core::{
    Action, AgentKind, Ballot, Body, Breach, EndReason, Event, GroupMeasures, Measures,
    PersonMeasures, SeatId, final_plan_in, proposals_in,
};
use tourmeet_engine::Need;
use tourmeet_scenario::Scenario;
use tourmeet_subject::Offer;
use tourmeet_utility::{Utility, gini};

use crate::optimum::{is_feasible, yardstick};
use crate::profiles::{ProfiledMeeting, Profiles};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Analysis {
    pub measures: Measures,
    /// A feasible outcome that is better for someone and worse for nobody, with their utilities.
    pub missed: Option<(Offer, Vec<f64>)>,
    /// If nothing is feasible: vetoes and reservations that cannot all hold.
    pub clash: Vec<String>,
    /// The vetoes and reservations that the final plan breaks, one for each person at most.
    pub broken: Vec<String>,
}

impl Analysis {
    /// None if nobody has a profile.
    #[doc(hidden)]
    pub fn of(profiles: &Profiles, events: &[Event<Offer>]) -> Option<Self> {
        let Profiles { scenario, seed, .. } = *profiles;
        let mut profiled =
            scenario.has_profiles().then(|| ProfiledMeeting::new(profiles).ok())??;
        let drift = drift(&mut profiled, scenario, events);
        let result = final_plan_in(events).map(|tabled| &tabled.proposal);
        let proposals: Vec<&Offer> = proposals_in(events).map(|tabled| &tabled.proposal).collect();
        let mut measures = Measures::default();
        let mut broken = Vec::new();
        measures.rounds = profiled.meeting.rounds();
        measures.agreed =
            matches!(profiled.meeting.ended(), Some(EndReason::Consensus | EndReason::Adopted));
        for (seat, worth) in SeatId::all(drift.len()).zip(&profiled.worths.0) {
            let Some(worth) = worth else { continue };
            let opening = proposals_in(events).find(|tabled| tabled.proposer == seat);
            let mut person = PersonMeasures::default();
            (person.name, person.reservation) =
                (scenario.name(seat).into(), worth.profile().reservation);
            person.opening_utility = opening
                .map(|t| worth.of(&t.proposal))
                .or_else(|| profiled.by_rule[seat.index()].as_ref()?.best());
            person.utility = result.map(|offer| worth.of(offer));
            person.over_time =
                proposals.iter().map(|offer| (worth.of(offer), worth.vetoes(offer))).collect();
            (person.checked_acts, person.against_profile) = drift[seat.index()];
            let demand = result.and_then(|offer| worth.broken_by(offer));
            broken.extend(demand.map(|demand| demand.describe(&person.name)));
            measures.people.push(person);
        }
        let everyone: Option<Vec<&Utility>> =
            profiled.worths.0.iter().map(Option::as_ref).collect();
        let Some(worths) = everyone else {
            return Some(Self { measures, missed: None, clash: Vec::new(), broken });
        };
        let best = yardstick(scenario, &worths, &proposals, result, seed);
        let utilities =
            |offer: &Offer| worths.iter().map(|worth| worth.of(offer)).collect::<Vec<_>>();
        let mut group = GroupMeasures::default();
        (group.exact, group.best_welfare) = (best.exact, best.best_welfare);
        if let Some(result) = result {
            let utilities = utilities(result);
            let conceded = measures
                .people
                .iter()
                .filter_map(|p| Some((p.conceded().filter(|loss| *loss > 0.0)?, &p.name)));
            group.most_conceded =
                conceded.rev().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name.clone());
            (group.welfare, group.gini) = (Some(utilities.iter().sum()), Some(gini(&utilities)));
            group.least_utility = utilities.into_iter().reduce(f64::min);
            group.welfare_ratio = group
                .welfare
                .zip(best.best_welfare.filter(|best| *best > 0.0))
                .map(|(got, best)| got / best);
            group.pareto_optimal = Some(is_feasible(result, &worths) && best.better.is_none());
        }
        measures.group = Some(group);
        Some(Self {
            measures,
            missed: best.better.map(|offer| (offer.clone(), utilities(&offer))),
            clash: best.clash,
            broken,
        })
    }
}

/// Folds the log into the meeting. Returns, for each seat, how many of a model's acts its
/// profile could judge, and how many of those it would not have stood for.
fn drift(
    profiled: &mut ProfiledMeeting,
    scenario: &Scenario,
    events: &[Event<Offer>],
) -> Vec<(u32, u32)> {
    let mut counts = vec![(0, 0); scenario.participants.len()];
    let agent = |seat: SeatId| scenario.participants.get(seat.index()).map(|person| person.agent);
    for event in events {
        let breaches = |seat: SeatId, proposal: Option<&Offer>| {
            let Need::Reply(request) =
                profiled.meeting.needs().into_iter().find(|need| need.turn() == event.turn)?
            else {
                return None;
            };
            let view = profiled.meeting.view(&request);
            let standing =
                view.on_vote.as_ref().or(view.current.as_ref()).map(|tabled| &tabled.proposal);
            profiled.by_rule[seat.index()].as_ref()?.breach(proposal.or(standing)?, &request, &view)
        };
        let is_plain = |seat| agent(seat) == Some(AgentKind::Llm);
        let (seat, checked, against) = match &event.body {
            Body::Acted { seat, action, .. }
                if action.ballot().is_some() || *action == Action::Satisfied =>
            {
                let approves = matches!(
                    action,
                    Action::Accept
                        | Action::Satisfied
                        | Action::Score { score: Ballot::APPROVING.. }
                );
                (*seat, 1, is_plain(*seat) && approves && breaches(*seat, None).is_some())
            }
            Body::VoteOpened { tabled, .. } => (
                tabled.proposer,
                1,
                is_plain(tabled.proposer)
                    && breaches(tabled.proposer, Some(&tabled.proposal)).is_some(),
            ),
            // What stands in its place is counted above, unless that is no such act.
            Body::Overridden { seat, original, .. } => {
                let uncounted =
                    matches!(original.action, Some(Action::Satisfied | Action::Propose));
                (*seat, u32::from(uncounted), original.breach != Breach::Invalid)
            }
            Body::Forked { .. } => {
                counts.fill((0, 0));
                continue;
            }
            _ => (SeatId::MEDIATOR, 0, false),
        };
        if agent(seat).is_some_and(AgentKind::uses_model) {
            let count = &mut counts[seat.index()];
            *count = (count.0 + checked, count.1 + u32::from(against));
        }
        profiled.meeting.apply(event);
    }
    counts
}
