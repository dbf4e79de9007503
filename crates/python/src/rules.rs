//! Voting rules and turn rules that are Python functions.
//!
//! `_rules.py` wraps each one as a function from JSON to plain values. It is called on one of the
//! run's threads, because the engine cannot go on without the answer.

use pyo3::prelude::*;
use serde_json::{Value, json};
use tourmeet_runner::rules::{self, Count, RuleError, TurnContext, TurnRule, Verdict, VotingRule};
use tourmeet_runner::{Ballot, SeatId};

use crate::bad_input;

struct PythonVotingRule {
    function: Py<PyAny>,
    description: String,
    uses_scores: bool,
}

impl VotingRule for PythonVotingRule {
    fn describe(&self) -> String {
        self.description.clone()
    }

    fn decide(&self, count: &Count) -> Result<Verdict, RuleError> {
        let by_name = |ballots: &[(SeatId, Ballot)]| -> Value {
            let entry = |(seat, ballot): &(SeatId, Ballot)| {
                let value = ballot.score().map_or_else(|| json!(ballot.name()), Value::from);
                Some((count.name(*seat)?, value))
            };
            ballots.iter().filter_map(entry).collect()
        };
        let keys = json!({
            "people": count.people,
            "proposer": count.name(count.proposer),
            "ballots": by_name(count.ballots),
            "current": count.current.map(by_name),
            "accepts": count.accepts(),
            "others": count.others(),
        });
        let (adopted, tally): (bool, String) = call(&self.function, &keys, |one| one.extract())?;
        Ok(Verdict::new(adopted, tally))
    }

    fn uses_scores(&self) -> bool {
        self.uses_scores
    }
}

struct PythonTurnRule {
    function: Py<PyAny>,
}

impl TurnRule for PythonTurnRule {
    fn next(&self, context: &TurnContext) -> Result<SeatId, RuleError> {
        let people =
            || (1..).map(SeatId).map_while(|seat| context.name(seat).map(|name| (name, seat)));
        let keys = json!({
            "phase": context.phase,
            "eligible": context.eligible.iter().map(|seat| context.name(*seat)).collect::<Value>(),
            "last": context.last.and_then(|seat| context.name(seat)),
            "last_turn":
                people().map(|(name, seat)| (name, context.last_turn(seat))).collect::<Value>(),
            "concession":
                people().map(|(name, seat)| (name, context.concession(seat))).collect::<Value>(),
            "seed": context.seed(),
        });
        let chosen: String = call(&self.function, &keys, |one| one.extract())?;
        let seat = people().find(|(name, _)| *name == chosen).map(|(_, seat)| seat);
        seat.ok_or_else(|| format!("it chose \"{chosen}\", who is not a participant").into())
    }
}

/// Calls a function with `keys` as JSON. An exception becomes its type and its message.
pub(crate) fn call<T>(
    function: &Py<PyAny>,
    keys: &Value,
    read: impl FnOnce(&Bound<PyAny>) -> PyResult<T>,
) -> Result<T, RuleError> {
    let answer = Python::try_attach(|py| {
        let returned = function.bind(py).call1((keys.to_string(),));
        returned.and_then(|returned| read(&returned)).map_err(|error| error.to_string())
    });
    Ok(answer.ok_or("Python is shutting down")??)
}

#[pyfunction]
pub(crate) fn register_voting_rule(
    name: &str,
    function: Py<PyAny>,
    description: String,
    uses_scores: bool,
) -> PyResult<()> {
    let rule = PythonVotingRule { function, description, uses_scores };
    rules::register_voting_rule(name, rule).map_err(bad_input)
}

#[pyfunction]
pub(crate) fn register_turn_rule(name: &str, function: Py<PyAny>) -> PyResult<()> {
    rules::register_turn_rule(name, PythonTurnRule { function }).map_err(bad_input)
}
