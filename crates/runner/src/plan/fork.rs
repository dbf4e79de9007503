//! Branches a stored meeting.

use std::sync::Arc;

use tourmeet_core::names::count;
use tourmeet_core::{Body, Proposal};
use tourmeet_engine::Protocol;
use tourmeet_scenario::ScenarioFile;
use tourmeet_store::Fork;

use super::{Group, Planned, Setup, fork_id};
use crate::{Config, Event, LoadOptions, Matter, Plan, Problem, Problems, Record, Scenario};

impl Plan {
    /// Plans a meeting that shares `parent`'s turns up to and including `turn`, and goes on with
    /// `changes`. Without a `seed` it keeps its parent's random draws, so that any difference comes
    /// from the changes. Returns the notices about the changed scenario too.
    pub fn fork(
        parent: &Record,
        turn: u32,
        changes: &LoadOptions,
        seed: Option<i64>,
        config: &Config,
    ) -> Result<(Self, Vec<Problem>), Problems> {
        let refuse = |why: String| Problem::of(format!("--at-turn {turn}"), why);
        let row = &parent.row;
        if turn > row.turns {
            return Err(refuse(format!("the meeting has only {}", count(row.turns, "turn"))).into());
        }
        let revised = ScenarioFile::revise(&parent.scenario, changes, config)?;
        let setup = Setup::new(revised.scenarios[0].clone());
        // Calls stay with the meeting that paid for them, so that no sum counts one twice.
        let is_inherited = |event: &&Event| {
            event.turn <= turn
                && !matches!(event.body, Body::Called { .. } | Body::Halted { .. })
                && !event.body.is_about_a_question()
        };
        let mut events: Vec<Event> = parent
            .events
            .iter()
            .take_while(|event| {
                !matches!(event.body, Body::LimitReached { .. } | Body::Ended { .. })
            })
            .filter(is_inherited)
            .cloned()
            .collect();
        conflict_with_past(&parent.scenario, &setup.scenario, &events)
            .map_or(Ok(()), |why| Err(refuse(why)))?;
        let parent_id = row.meeting_id.clone();
        events.push(Event { turn, body: Body::Forked { parent: parent_id.clone() } });
        let root_seed = seed
            .filter(|seed| *seed != row.seed)
            .map_or(parent.root_seed, |seed| setup.root_seed(seed, row.repeat));
        let seed = seed.unwrap_or(row.seed);
        let repeat = row.repeat;
        let id = fork_id(&setup, seed, repeat, &parent_id, turn);
        let fork = Some(Arc::new(Fork { parent_id, turn, events }));
        let groups = vec![Group::Single(Planned {
            id,
            setup,
            seed,
            repeat,
            root_seed,
            rotation: 0,
            fork,
            judging: None,
        })];
        Ok((Self::of(groups).with_unique_ids(Scenario::has_guests), revised.notices))
    }
}

/// Why the inherited events cannot stand under the new scenario, if they cannot.
fn conflict_with_past(old: &Scenario, new: &Scenario, inherited: &[Event]) -> Option<String> {
    let names = |scenario: &Scenario| {
        scenario.participants.iter().map(|p| p.name().to_owned()).collect::<Vec<_>>()
    };
    if names(old) != names(new) {
        return Some("a fork keeps its people's names and seats; change their other keys".into());
    }
    let options = |scenario: &Scenario| match scenario.matter() {
        Matter::Tour(_) => None,
        Matter::Decision(decision) => {
            Some(decision.terms().map(|term| decision.label(term)).collect::<Vec<_>>())
        }
    };
    if options(old) != options(new) {
        return Some("a fork keeps its issues and their options; change their other keys".into());
    }
    let opening = |scenario: &Scenario| {
        let Protocol { procedure, independent_openings, recommendation, .. } = scenario.protocol;
        (procedure, independent_openings, recommendation, scenario.recommender.clone())
    };
    if !inherited.is_empty() && opening(old) != opening(new) {
        return Some(
            "a fork keeps its `procedure`, `independent_openings`, `recommender` and \
             `recommendation`; run the scenario again to change them"
                .into(),
        );
    }
    let is_named = |event: &Event| matches!(event.body, Body::Acted { .. });
    if old.protocol.anonymous != new.protocol.anonymous && inherited.iter().any(is_named) {
        return Some("what has been said cannot change its `anonymous`; fork at turn 0".into());
    }
    let mut open_since = None;
    for event in inherited {
        if let Body::VoteOpened { tabled, .. } = &event.body {
            open_since = Some(event.turn);
            if let Some(violation) = tabled.proposal.violations(&new.matter()).first() {
                let number = tabled.number;
                let earlier = event.turn.saturating_sub(1);
                return Some(format!(
                    "proposal {number} breaks the new constraints ({}); fork at turn {earlier} or before",
                    violation.code
                ));
            }
        } else if let Body::Sealed { proposal, .. } = &event.body
            && let Some(violation) = proposal.violations(&new.matter()).first()
        {
            let code = &violation.code;
            return Some(format!(
                "a sealed plan breaks the new constraints ({code}); fork at turn 0"
            ));
        } else if let Body::VoteClosed { .. } = event.body {
            open_since = None;
        }
    }
    let voting = |scenario: &Scenario| {
        let agents: Vec<_> = scenario.participants.iter().map(|person| person.agent).collect();
        let Protocol { voting_rule, vote_turn_rule, private_ballots_first, .. } =
            scenario.protocol.clone();
        (voting_rule, vote_turn_rule, private_ballots_first, agents)
    };
    open_since.filter(|_| voting(old) != voting(new)).map(|opened| {
        let earlier = opened.saturating_sub(1);
        format!("a vote is under way, so its rules and kinds of seat cannot change; fork at turn {earlier}, or at a turn by which a vote has been counted")
    })
}
