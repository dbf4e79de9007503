//! Outside rules, which are those that a program registers by name.
//!
//! The registries belong to the process, because a stored meeting names its rules and may be
//! loaded anywhere in a program.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, PoisonError, RwLock};

use tourmeet_core::{SeatId, Unreadable, names};

use crate::count::{Count, Verdict};
use crate::protocol::{Declaration, RuleChoice};
use crate::turn_context::TurnContext;

const LONGEST_NAME: usize = 64;
/// A tally is repeated in every later prompt, so its length is limited.
const LONGEST_TEXT: usize = 500;

pub(crate) static VOTING_RULES: Registry<dyn VotingRule> = Registry::new("voting rule");
pub(crate) static TURN_RULES: Registry<dyn TurnRule> = Registry::new("turn rule");

/// Why a rule could not decide. Its message fails the meeting, which can be resumed.
pub type RuleError = Box<dyn std::error::Error + Send + Sync>;

/// Decides whether a proposal is adopted.
///
/// The engine checks the proposal and collects the ballots, so a rule can change neither. One rule
/// serves many meetings at once, and is asked again in a replay, so it should be quick and keep no
/// state.
pub trait VotingRule: Send + Sync {
    /// One sentence that tells the participants how a proposal is adopted. It is part of a
    /// meeting's id.
    fn describe(&self) -> String;

    /// Counts a finished vote. An error or a panic fails the meeting.
    fn decide(&self, count: &Count) -> Result<Verdict, RuleError>;

    /// If true, everyone scores a proposal from 1 to 10, the proposer included. Otherwise everyone
    /// but the proposer accepts or rejects it.
    fn uses_scores(&self) -> bool {
        false
    }
}

/// Decides who takes the next turn, as a scenario's `turn_rule` or its `vote_turn_rule`.
///
/// Like a [`VotingRule`], it should be quick and keep no state.
pub trait TurnRule: Send + Sync {
    /// Picks one of `context.eligible`. It is not called when only one seat is eligible. Any other
    /// seat, an error or a panic fails the meeting.
    fn next(&self, context: &TurnContext) -> Result<SeatId, RuleError>;
}

/// Why a rule could not be registered.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RegistrationError(pub(crate) String);

/// An outside rule as one meeting has it.
pub(crate) struct OutsideRule<R: ?Sized> {
    /// For messages, such as "the voting rule `two_thirds`".
    pub label: String,
    pub name: String,
    pub declaration: Declaration,
    /// None if a stored meeting names a rule that this program does not have.
    pub code: Option<Arc<R>>,
}

impl<R: ?Sized> Clone for OutsideRule<R> {
    fn clone(&self) -> Self {
        Self {
            label: self.label.clone(),
            name: self.name.clone(),
            declaration: self.declaration.clone(),
            code: self.code.clone(),
        }
    }
}

impl<R: ?Sized> OutsideRule<R> {
    /// The rule's code, or a message that says how to get it.
    pub(crate) fn code(&self) -> Result<&R, String> {
        self.code.as_deref().ok_or_else(|| {
            format!(
                "{} is not registered in this program as it was when the meeting began; carry on \
                 in the program that has it, or fork the meeting with another rule",
                self.label
            )
        })
    }

    /// Runs the rule. A panic becomes an error, since it would otherwise lose the replies that
    /// are paid for and not yet stored.
    pub(crate) fn call<T>(
        &self,
        ask: impl FnOnce(&R) -> Result<T, RuleError>,
    ) -> Result<T, String> {
        let code = self.code()?;
        let why = match catch_unwind(AssertUnwindSafe(|| ask(code))) {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(error)) => error.to_string(),
            Err(panic) => {
                let formatted = panic.downcast_ref::<String>().map(String::as_str);
                let message = formatted.or_else(|| panic.downcast_ref::<&str>().copied());
                message.unwrap_or("it panicked").to_owned()
            }
        };
        Err(format!("{} failed: {}", self.label, printable(&why)))
    }
}

/// A rule's words on one line of limited length, and safe to show in a terminal.
pub(crate) fn printable(text: &str) -> String {
    names::shorten(&names::inert(text), LONGEST_TEXT).into_owned()
}

/// What a scenario's name for a rule turned out to mean.
pub(crate) enum Found<R: ?Sized> {
    /// The position of a built-in rule.
    BuiltIn(usize),
    Outside(OutsideRule<R>),
}

/// The outside rules of one kind.
pub(crate) struct Registry<R: ?Sized> {
    kind: &'static str,
    /// The keys are names after [`names::squash`], which is how scenarios are matched to them.
    rules: RwLock<BTreeMap<String, OutsideRule<R>>>,
}

impl<R: ?Sized> Registry<R> {
    const fn new(kind: &'static str) -> Self {
        Self { kind, rules: RwLock::new(BTreeMap::new()) }
    }

    /// Adds a rule, or replaces the one that has exactly this name.
    pub(crate) fn add(
        &self,
        name: &str,
        declaration: Declaration,
        code: Arc<R>,
        built_in: &[&str],
    ) -> Result<(), RegistrationError> {
        let refuse = |why: String| Err(RegistrationError(Unreadable::new(name, why).0));
        let kind = self.kind;
        let key = names::squash(name);
        if let Some(taken) = built_in.iter().find(|taken| names::squash(taken) == key) {
            return refuse(format!("is taken by the built-in {kind} `{taken}`; use another name"));
        }
        if !is_well_formed(name) {
            return refuse(format!(
                "cannot name a {kind}; use up to {LONGEST_NAME} lower-case letters, digits and \
                 underscores, and start with a letter"
            ));
        }
        let rule = self.outside_rule(name, declaration, Some(code));
        let mut rules = self.rules.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(taken) = rules.get(&key).filter(|taken| taken.name != name) {
            return refuse(format!("is too like {}; use another name", taken.label));
        }
        let replaced = rules.insert(key, rule);
        // Dropping a rule runs outside code, which must not find the registry locked.
        drop(rules);
        drop(replaced);
        Ok(())
    }

    /// Looks up the rule that `choice` names, and gives `choice` its standard spelling and its
    /// declaration.
    ///
    /// A choice that already has a declaration comes from a stored meeting. It is always found, so
    /// that any program can read the meeting, but it has code only if the same rule is registered.
    pub(crate) fn find(
        &self,
        choice: &mut RuleChoice,
        built_in: &[&str],
    ) -> Result<Found<R>, Unreadable> {
        let rules = self.rules.read().unwrap_or_else(PoisonError::into_inner);
        let registered = rules.get(&names::squash(&choice.name));
        if let Some(stored) = &choice.outside {
            let same = registered.filter(|rule| rule.declaration == *stored).cloned();
            let missing = || self.outside_rule(&choice.name, stored.clone(), None);
            return Ok(Found::Outside(same.unwrap_or_else(missing)));
        }
        if let Some(rule) = registered {
            choice.name.clone_from(&rule.name);
            choice.outside = Some(rule.declaration.clone());
            return Ok(Found::Outside(rule.clone()));
        }
        let outside_names = rules.values().map(|rule| rule.name.as_str());
        let known: Vec<&str> = built_in.iter().copied().chain(outside_names).collect();
        let position =
            names::choose(&choice.name, &known, &format!("a {}", self.kind)).map_err(|error| {
                // The manual lists only the built-in rules, so a suggestion alone is not enough
                // in a program that has others.
                if rules.is_empty() || names::nearest(&choice.name, known.clone()).is_none() {
                    return error;
                }
                Unreadable(format!("{error} The known ones are: {}", known.join(", ")))
            })?;
        choice.name = known[position].into();
        Ok(Found::BuiltIn(position))
    }

    fn outside_rule(
        &self,
        name: &str,
        declaration: Declaration,
        code: Option<Arc<R>>,
    ) -> OutsideRule<R> {
        let label = format!("the {} `{name}`", self.kind);
        OutsideRule { label, name: name.into(), declaration, code }
    }
}

/// Names appear in files, in `--set` and in reports, so they keep to the form of the built-in ones.
fn is_well_formed(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}
