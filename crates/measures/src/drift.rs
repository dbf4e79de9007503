//! How often a model acts against the profile of the person whom it plays.

use tourmeet_core::{Action, AgentKind, Ballot, Body, Breach, Event, SeatId};
use tourmeet_engine::Need;
use tourmeet_scenario::Scenario;
use tourmeet_subject::Offer;

use crate::profiles::ProfiledMeeting;

/// The counts for one seat.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drift {
    /// The model's acts that its profile could judge.
    pub checked: u32,
    /// Those among them that the profile would not have allowed.
    pub against_profile: u32,
}

/// Folds the log into the meeting, and returns each seat's drift.
pub(crate) fn fold_and_count(
    profiled: &mut ProfiledMeeting,
    scenario: &Scenario,
    events: &[Event<Offer>],
) -> Vec<Drift> {
    let mut drifts = vec![Drift::default(); scenario.participants.len()];
    for event in events {
        // A fork answers only for its own turns.
        if matches!(event.body, Body::Forked { .. }) {
            drifts.fill(Drift::default());
            continue;
        }
        if let Some((seat, checked, is_against)) = judge(profiled, scenario, event)
            && agent(scenario, seat).is_some_and(AgentKind::uses_model)
        {
            drifts[seat.index()].checked += checked;
            drifts[seat.index()].against_profile += u32::from(is_against);
        }
        profiled.meeting.apply(event);
    }
    drifts
}

fn agent(scenario: &Scenario, seat: SeatId) -> Option<AgentKind> {
    scenario.participants.get(seat.index()).map(|person| person.agent)
}

/// Whose act `event` is, how many checked acts it adds, and whether it goes against their profile.
fn judge(
    profiled: &ProfiledMeeting,
    scenario: &Scenario,
    event: &Event<Offer>,
) -> Option<(SeatId, u32, bool)> {
    // A hybrid seat's breaches are not looked for, since they are logged as overrides.
    let breaches = |seat: SeatId, proposal: Option<&Offer>| {
        agent(scenario, seat) == Some(AgentKind::Llm)
            && breach(profiled, event.turn, seat, proposal).is_some()
    };
    if let Body::Acted { seat, action, .. } = &event.body {
        let is_checked = action.ballot().is_some() || *action == Action::Satisfied;
        let approves = matches!(
            action,
            Action::Accept | Action::Satisfied | Action::Score { score: Ballot::APPROVING.. }
        );
        is_checked.then(|| (*seat, 1, approves && breaches(*seat, None)))
    } else if let Body::PrivateBallot { seat, ballot, .. } = &event.body {
        let approves = matches!(ballot, Ballot::Accept | Ballot::Score(Ballot::APPROVING..));
        (*ballot != Ballot::Abstain).then(|| (*seat, 1, approves && breaches(*seat, None)))
    } else if let Body::Sealed { seat, proposal, .. } = &event.body {
        Some((*seat, 1, breaches(*seat, Some(proposal))))
    } else if let Body::VoteOpened { tabled, attempt: 1.., .. } = &event.body {
        Some((tabled.proposer, 1, breaches(tabled.proposer, Some(&tabled.proposal))))
    } else if let Body::Overridden { seat, original, .. } = &event.body {
        // The reply that replaces the model's is counted above, unless it is not a checked act.
        let is_uncounted = matches!(original.action, Some(Action::Satisfied | Action::Propose));
        Some((*seat, u32::from(is_uncounted), original.breach != Breach::Invalid))
    } else {
        None
    }
}

/// What a seat's profile has against `proposal`, or else against the plan that is on vote or current.
fn breach(
    profiled: &ProfiledMeeting,
    turn: u32,
    seat: SeatId,
    proposal: Option<&Offer>,
) -> Option<Breach> {
    let need = profiled.meeting.needs().into_iter().find(|need| need.turn() == turn)?;
    let Need::Reply(request) = need else { return None };
    let view = profiled.meeting.view(&request);
    let standing = view.on_vote.as_ref().or(view.current.as_ref()).map(|tabled| &tabled.proposal);
    profiled.by_rule[seat.index()].as_ref()?.breach(proposal.or(standing)?, &request, &view)
}
