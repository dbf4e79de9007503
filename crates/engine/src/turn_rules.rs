//! Who is next. A new rule is a file beside the others and a line in [`RULES`].

mod facilitating;
mod inviting;
mod least_conceded;
mod parallel;
mod random;
mod round_robin;

use tourmeet_core::{Member, Phase, Role, SeatId, Seed, names};

use crate::RuleChoice;

const RULES: &[(&str, &dyn TurnRule)] = &[
    ("round_robin", &round_robin::RoundRobin),
    ("random", &random::Random),
    ("inviting", &inviting::Inviting),
    ("facilitating", &facilitating::Facilitating),
    ("least_conceded", &least_conceded::LeastConceded),
    ("parallel", &parallel::Parallel),
];

pub(crate) trait TurnRule: Sync {
    fn next(&self, floor: &Floor) -> Next;

    /// Why the rule cannot run this phase with these people, if it cannot.
    fn objection(&self, _phase: Phase, _members: &[Member]) -> Option<&'static str> {
        None
    }

    /// Whoever speaks outside the cycle of conversation turns.
    fn chair(&self, _members: &[Member]) -> Option<SeatId> {
        None
    }
}

/// What a rule decides from.
pub(crate) struct Floor<'a> {
    pub phase: Phase,
    pub members: &'a [Member],
    /// Never empty, and in seat order. In conversation: those left in the cycle, less the last
    /// speaker and the chair. In a vote: those yet to vote.
    pub eligible: Vec<SeatId>,
    /// In conversation, who had the last conversation turn. In a vote, the last voter or else the
    /// proposer.
    pub last: Option<SeatId>,
    pub record: &'a dyn Record,
}

/// What else a rule may ask about the meeting so far.
pub(crate) trait Record {
    /// Different for every turn.
    fn seed(&self) -> Seed;

    /// How far, from 0 to 1, the latest proposal that a seat made or accepted is from its first.
    fn moved(&self, seat: SeatId) -> f64;

    /// A seat's latest conversation turn, or 0.
    fn last_turn(&self, seat: SeatId) -> u32;
}

pub(crate) enum Next {
    Speaker(SeatId),
    /// The chair's turn after an attendee's.
    Extra(SeatId),
    Choice {
        by: SeatId,
        among: Vec<SeatId>,
    },
    /// Every eligible voter at once.
    Everyone,
}

impl Next {
    /// A choice of one needs no call.
    fn choice(by: SeatId, among: Vec<SeatId>) -> Self {
        match among.as_slice() {
            [only] => Self::Speaker(*only),
            _ => Self::Choice { by, among },
        }
    }
}

pub(crate) fn facilitator(members: &[Member]) -> Option<SeatId> {
    members.iter().position(|member| member.role == Role::Facilitator).map(SeatId::from_index)
}

/// The rules that can run a phase, given a facilitator.
pub fn turn_rule_names(phase: Phase) -> Vec<&'static str> {
    let member = |role| Member {
        name: String::new(),
        role,
        influence: 1.0,
        max_steps: 1,
        can_search: false,
        may_pass: false,
    };
    let members = [Role::Facilitator, Role::Attendee, Role::Attendee].map(member);
    let usable = RULES.iter().filter(|(_, rule)| rule.objection(phase, &members).is_none());
    usable.map(|(name, _)| *name).collect()
}

/// Finds the rule, and gives `choice` its standard spelling.
pub(crate) fn resolve(
    choice: &mut RuleChoice,
    phase: Phase,
    members: &[Member],
) -> Result<&'static dyn TurnRule, String> {
    let known: Vec<&str> = RULES.iter().map(|(name, _)| *name).collect();
    let (name, rule) =
        RULES[names::choose(&choice.name, &known, "a turn rule").map_err(|e| e.0)?];
    choice.name = name.into();
    if let Some(option) = choice.options.keys().next() {
        return Err(format!("`{name}` takes no options; remove `{option}`"));
    }
    rule.objection(phase, members).map_or(Ok(rule), |why| Err(format!("`{name}` {why}")))
}
