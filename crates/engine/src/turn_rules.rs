//! The rules that decide who is next. A new built-in rule is a file beside the others and a line in
//! [`RULES`].

mod facilitating;
mod inviting;
mod least_conceded;
mod parallel;
mod random;
mod round_robin;

use std::sync::Arc;

use tourmeet_core::{Member, Phase, Role, SeatId};

use crate::protocol::{Declaration, RuleChoice};
use crate::registry::{Found, OutsideRule, RegistrationError, TURN_RULES, TurnRule};
use crate::turn_context::TurnContext;

const RULES: &[(&str, &dyn BuiltInTurnRule)] = &[
    ("round_robin", &round_robin::RoundRobin),
    ("random", &random::Random),
    ("inviting", &inviting::Inviting),
    ("facilitating", &facilitating::Facilitating),
    ("least_conceded", &least_conceded::LeastConceded),
    ("parallel", &parallel::Parallel),
];

/// Unlike an outside [`TurnRule`], a built-in one cannot fail, and may leave the choice to a
/// participant or start several turns at once.
pub(crate) trait BuiltInTurnRule: Sync {
    fn next(&self, context: &TurnContext) -> Next;

    /// Why the rule cannot run this phase with these people, if it cannot.
    fn objection(&self, _phase: Phase, _members: &[Member]) -> Option<&'static str> {
        None
    }

    /// The seat that speaks outside the cycle of conversation turns, if the rule has one.
    fn chair(&self, _members: &[Member]) -> Option<SeatId> {
        None
    }
}

/// The turn rule of one phase of one meeting.
pub(crate) enum TurnOrder {
    BuiltIn(&'static dyn BuiltInTurnRule),
    Outside(OutsideRule<dyn TurnRule>),
}

impl TurnOrder {
    pub(crate) fn as_outside(&self) -> Option<&OutsideRule<dyn TurnRule>> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Outside(rule) => Some(rule),
        }
    }

    /// Who is next, or none if an outside rule has to be asked. This never runs outside code.
    pub(crate) fn next(&self, context: &TurnContext) -> Option<Next> {
        match (self, context.eligible.as_slice()) {
            (Self::BuiltIn(rule), _) => Some(rule.next(context)),
            (Self::Outside(_), [only]) => Some(Next::Speaker(*only)),
            (Self::Outside(_), _) => None,
        }
    }

    pub(crate) fn chair(&self, members: &[Member]) -> Option<SeatId> {
        match self {
            Self::BuiltIn(rule) => rule.chair(members),
            Self::Outside(_) => None,
        }
    }
}

pub(crate) enum Next {
    Speaker(SeatId),
    /// The chair takes an extra turn after an attendee's.
    Extra(SeatId),
    /// The participant `by` is asked to choose the next speaker.
    Choice {
        by: SeatId,
        among: Vec<SeatId>,
    },
    /// Every eligible voter takes a turn at once.
    Everyone,
}

impl Next {
    /// Nobody is asked to choose when there is only one candidate, which saves a model call.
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

/// The names of the built-in rules that can run `phase` in a group that has a facilitator.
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

fn built_in_names() -> Vec<&'static str> {
    RULES.iter().map(|(name, _)| *name).collect()
}

/// Lets every scenario that this process loads from now on name `rule` as its `turn_rule` or its
/// `vote_turn_rule`.
///
/// Registering a name again replaces its rule. A meeting's id follows from the rule's name and not
/// from its code, so give a rule that decides differently a new name.
///
/// # Errors
///
/// The name must not be a built-in rule's. It must start with a letter, and have only lower-case
/// letters, digits and underscores.
pub fn register_turn_rule(
    name: &str,
    rule: impl TurnRule + 'static,
) -> Result<(), RegistrationError> {
    TURN_RULES.add(name, Declaration::default(), Arc::new(rule), &built_in_names())
}

/// Finds the rule, and gives `choice` its standard spelling.
pub(crate) fn resolve(
    choice: &mut RuleChoice,
    phase: Phase,
    members: &[Member],
) -> Result<TurnOrder, String> {
    let found = TURN_RULES.find(choice, &built_in_names()).map_err(|error| error.0)?;
    let name = &choice.name;
    if let Some(option) = choice.options.keys().next() {
        return Err(format!("`{name}` takes no options; remove `{option}`"));
    }
    match found {
        Found::Outside(rule) => Ok(TurnOrder::Outside(rule)),
        Found::BuiltIn(index) => {
            let (_, rule) = RULES[index];
            match rule.objection(phase, members) {
                Some(why) => Err(format!("`{name}` {why}")),
                None => Ok(TurnOrder::BuiltIn(rule)),
            }
        }
    }
}
