//! A table of people who decide on a number, and a driver with a step cap.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tourmeet_core::{
    Advice, Arbiter, Event, Findings, Mediator, Member, Proposal, Remedy, Reply, Request, Role,
    Seed, View, Violation,
};
use tourmeet_engine::{Meeting, Need, Protocol, Rules};

pub(crate) const BUDGET: u32 = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spend(pub u32);

impl Proposal for Spend {
    type Constraints = u32;

    fn violations(&self, budget: &u32) -> Vec<Violation> {
        let over =
            Violation { code: "over_budget".into(), stop: None, message: "Too much.".into() };
        (self.0 > *budget).then_some(over).into_iter().collect()
    }

    fn same_as(&self, other: &Self, _: &u32) -> bool {
        self == other
    }

    fn similarity(&self, other: &Self, _: &u32) -> f64 {
        1.0 - (f64::from(self.0.abs_diff(other.0)) / 10.0).min(1.0)
    }
}

/// People named A, B, C and so on.
pub(crate) fn members(count: usize, facilitator: usize) -> Vec<Member> {
    let member = |index| Member {
        name: char::from(b'A' + index as u8).to_string(),
        role: if index == facilitator { Role::Facilitator } else { Role::Attendee },
        influence: 1.0,
        max_steps: 3,
        can_search: true,
        may_pass: false,
    };
    (0..count).map(member).collect()
}

pub(crate) fn meeting(protocol: &Protocol, members: &[Member], seed: u64) -> Meeting<Spend> {
    let rules = Rules::new(protocol.clone(), members.to_vec()).expect("a valid protocol");
    let meeting = Meeting::new(rules, Arc::new(BUDGET), Seed(seed));
    meeting.with_mediator(Box::new(Official)).with_arbiter(Arc::new(Official))
}

/// Offers one more than the last proposal, even past the budget. More is better, but 13 and 97 are
/// vetoed.
struct Official;

impl Mediator<Spend> for Official {
    fn advise(&self, remedy: Remedy, view: &View<Spend>) -> Option<(Advice, Option<Spend>)> {
        let last = view.proposals().next_back().filter(|_| remedy == Remedy::Compromise);
        Some((
            Advice { message: String::new(), term: None },
            last.map(|last| Spend(last.proposal.0 + 1)),
        ))
    }

    fn improve(&self, view: &View<Spend>) -> Option<(String, Spend)> {
        let last = view.proposals().next_back().filter(|last| last.number < 4)?;
        Some((String::new(), Spend(last.proposal.0 + 1)))
    }
}

impl Arbiter<Spend> for Official {
    fn welfare(&self, proposal: &Spend) -> Option<f64> {
        (![13, 97].contains(&proposal.0)).then_some(proposal.0.into())
    }
}

/// Carries a meeting on from `log`, with a clock that reads one second for each event. Of
/// several needs it serves the one that `pick` says; it stops when `reply` has no more to give.
pub(crate) fn drive(
    mut meeting: Meeting<Spend>,
    mut log: Vec<Event<Spend>>,
    pick: impl Fn(usize, usize) -> usize,
    mut reply: impl FnMut(&Request, &View<Spend>) -> Option<Reply<Spend>>,
) -> Vec<Event<Spend>> {
    log.iter().for_each(|event| meeting.apply(event));
    for _ in 0..20_000 {
        log.extend(meeting.advance(Duration::from_secs(log.len() as u64)));
        let needs = meeting.needs();
        assert_eq!(needs.is_empty(), meeting.ended().is_some());
        let events = match needs.get(pick(needs.len(), log.len())) {
            None => return log,
            Some(Need::Search { turn, .. }) => meeting.deliver(*turn, Findings::default()),
            Some(Need::Reply(request)) => match reply(request, &meeting.view(request)) {
                Some(reply) => meeting.submit(request, reply),
                None => return log,
            },
        };
        log.extend(events.expect("the meeting asked for this"));
    }
    panic!("the meeting did not end");
}
