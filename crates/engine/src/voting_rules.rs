//! The rules that decide whether a proposal is adopted. A new built-in rule is a file beside the
//! others and a line in [`RULES`].

mod average_without_misery;
mod by_score;
mod least_misery;
mod majority;
mod most_pleasure;
mod nash;
mod quota;
mod single_decider;
mod unanimous;

use std::collections::BTreeMap;
use std::sync::Arc;

use tourmeet_core::{ActionKind, Member, SeatId, Unreadable, names};

use crate::count::{Count, Verdict};
use crate::protocol::{Declaration, RuleChoice, SettingProblem};
use crate::registry::{Found, OutsideRule, RegistrationError, VOTING_RULES, VotingRule};
use crate::rule_options::Options;

const ACCEPT_OR_REJECT: &[ActionKind] = &[ActionKind::Accept, ActionKind::Reject];

const RULES: &[Entry] = &[
    majority::RULE,
    unanimous::RULE,
    single_decider::RULE,
    most_pleasure::RULE,
    least_misery::RULE,
    average_without_misery::RULE,
    nash::RULE,
    quota::RULE,
];

struct Entry {
    name: &'static str,
    options: &'static [&'static str],
    build: fn(&mut Options) -> Box<dyn BuiltInVotingRule>,
}

/// Unlike an outside [`VotingRule`], a built-in one cannot fail, and may choose who votes.
pub(crate) trait BuiltInVotingRule: Send + Sync {
    fn decide(&self, count: &Count) -> Verdict;

    /// One sentence that tells the participants how a proposal is adopted.
    fn describe(&self) -> String;

    /// The actions that cast a ballot.
    fn ballot(&self) -> &'static [ActionKind] {
        ACCEPT_OR_REJECT
    }

    fn votes(&self, seat: SeatId, proposer: SeatId) -> bool {
        seat != proposer
    }

    /// Whether the first proposal is adopted however badly it is scored.
    fn adopts_any_first(&self) -> bool {
        false
    }
}

/// The voting rule of one meeting.
pub(crate) enum Voting {
    BuiltIn(Box<dyn BuiltInVotingRule>),
    Outside(OutsideRule<dyn VotingRule>),
}

impl Voting {
    pub(crate) fn as_outside(&self) -> Option<&OutsideRule<dyn VotingRule>> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Outside(rule) => Some(rule),
        }
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::BuiltIn(rule) => rule.describe(),
            Self::Outside(rule) => rule.declaration.description.clone(),
        }
    }

    pub(crate) fn ballot(&self) -> &'static [ActionKind] {
        match self {
            Self::BuiltIn(rule) => rule.ballot(),
            Self::Outside(rule) if rule.declaration.uses_scores => &[ActionKind::Score],
            Self::Outside(_) => ACCEPT_OR_REJECT,
        }
    }

    pub(crate) fn votes(&self, seat: SeatId, proposer: SeatId) -> bool {
        match self {
            Self::BuiltIn(rule) => rule.votes(seat, proposer),
            Self::Outside(rule) => rule.declaration.uses_scores || seat != proposer,
        }
    }

    pub(crate) fn adopts_any_first(&self) -> bool {
        match self {
            Self::BuiltIn(rule) => rule.adopts_any_first(),
            Self::Outside(_) => false,
        }
    }
}

/// Lets every scenario that this process loads from now on name `rule` as its `voting_rule`.
///
/// Registering a name again replaces its rule. A meeting's id follows from the rule's name, its
/// description and whether it uses scores, but not from its code. So give a rule that decides
/// differently a new name, or the meetings that are stored already will not be held again.
///
/// # Errors
///
/// The name must not be a built-in rule's. It must start with a letter, and have only lower-case
/// letters, digits and underscores. The description must not be empty.
pub fn register_voting_rule(
    name: &str,
    rule: impl VotingRule + 'static,
) -> Result<(), RegistrationError> {
    let description = names::inert(&rule.describe());
    if description.is_empty() {
        let why = "needs a description, which tells the participants how a proposal is adopted";
        return Err(RegistrationError(Unreadable::new(name, why).0));
    }
    let declaration = Declaration { description, uses_scores: rule.uses_scores() };
    VOTING_RULES.add(name, declaration, Arc::new(rule), &voting_rule_names())
}

/// The names of the built-in voting rules.
pub fn voting_rule_names() -> Vec<&'static str> {
    RULES.iter().map(|rule| rule.name).collect()
}

/// The keys that some voting rule takes as an option.
pub fn voting_rule_options() -> Vec<&'static str> {
    let mut keys: Vec<&str> = RULES.iter().flat_map(|rule| rule.options).copied().collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// Whether the rule of this name takes `option`.
pub fn voting_rule_takes(name: &str, option: &str) -> bool {
    RULES.iter().any(|rule| rule.name == name && rule.options.contains(&option))
}

/// Builds the rule, and leaves in `choice` its standard spelling and only its own options.
pub(crate) fn resolve(
    choice: &mut RuleChoice,
    members: &[Member],
    problems: &mut Vec<SettingProblem>,
) -> Option<Voting> {
    let mut chosen = None;
    let mut voting = None;
    match VOTING_RULES.find(choice, &voting_rule_names()) {
        Ok(Found::BuiltIn(index)) => chosen = Some(index),
        Ok(Found::Outside(rule)) => voting = Some(Voting::Outside(rule)),
        Err(error) => problems.push(SettingProblem::new("voting_rule", error)),
    }
    let typed = std::mem::take(&mut choice.options);
    // Every built-in rule reads its options, so that a file which an experiment runs under several
    // rules is checked for all of them.
    for (index, entry) in RULES.iter().enumerate() {
        let mut options =
            Options { typed: &typed, members, read: BTreeMap::new(), problems: Vec::new() };
        let rule = (entry.build)(&mut options);
        for problem in options.problems {
            let applies = chosen == Some(index) || typed.contains_key(&problem.key);
            if applies && !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        if chosen == Some(index) {
            choice.options = options.read;
            voting = Some(Voting::BuiltIn(rule));
        }
    }
    voting
}
