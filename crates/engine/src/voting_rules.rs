//! When a proposal is adopted. A new rule is a file beside the others and a line in [`RULES`].

mod average_without_misery;
mod by_score;
mod least_misery;
mod majority;
mod most_pleasure;
mod nash;
mod single_decider;
mod unanimous;

use std::collections::BTreeMap;

use tourmeet_core::{ActionKind, Ballot, Member, SeatId, names};

use crate::rule_options::Options;
use crate::{RuleChoice, SettingProblem};

const RULES: &[Entry] = &[
    majority::RULE,
    unanimous::RULE,
    single_decider::RULE,
    most_pleasure::RULE,
    least_misery::RULE,
    average_without_misery::RULE,
    nash::RULE,
];

struct Entry {
    name: &'static str,
    options: &'static [&'static str],
    build: fn(&mut Options) -> Box<dyn VotingRule>,
}

pub(crate) trait VotingRule: Send + Sync {
    fn decide(&self, count: &Count) -> Verdict;

    /// One sentence, for participants.
    fn describe(&self) -> String;

    /// The actions that cast a ballot.
    fn ballot(&self) -> &'static [ActionKind] {
        &[ActionKind::Accept, ActionKind::Reject]
    }

    fn votes(&self, seat: SeatId, proposer: SeatId) -> bool {
        seat != proposer
    }

    /// Whether a first plan is adopted however it is received.
    fn adopts_any_first(&self) -> bool {
        false
    }
}

/// A finished vote.
pub(crate) struct Count<'a> {
    pub people: usize,
    pub proposer: SeatId,
    pub ballots: &'a [(SeatId, Ballot)],
    /// The ballots that adopted the current plan, if there is one.
    pub current: Option<&'a [(SeatId, Ballot)]>,
}

impl Count<'_> {
    /// Everyone but the proposer, which for the mediator's proposal is everyone.
    pub(crate) fn others(&self) -> usize {
        self.people - usize::from(self.proposer != SeatId::MEDIATOR)
    }

    pub(crate) fn accepts(&self) -> usize {
        self.ballots.iter().filter(|(_, ballot)| *ballot == Ballot::Accept).count()
    }
}

pub(crate) struct Verdict {
    pub adopted: bool,
    /// The figures behind it, in words.
    pub tally: String,
}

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
) -> Option<Box<dyn VotingRule>> {
    let known: Vec<&str> = RULES.iter().map(|rule| rule.name).collect();
    let chosen = names::choose(&choice.name, &known, "a voting rule")
        .map_err(|error| problems.push(SettingProblem::new("voting_rule", error)))
        .ok();
    let typed = std::mem::take(&mut choice.options);
    let mut built = None;
    // Every rule reads its options, so that a file which a study runs under several rules is
    // checked for all of them.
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
            *choice = RuleChoice { name: entry.name.into(), options: options.read };
            built = Some(rule);
        }
    }
    built
}
