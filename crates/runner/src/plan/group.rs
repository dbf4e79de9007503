//! The entries of a plan, and how each meeting gets its id and its seed.

use std::collections::BTreeSet;
use std::iter::StepBy;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tourmeet_core::{Question, Seed};
use tourmeet_scenario as scenario;
use tourmeet_store::{Fork, SetupKeys};

use crate::{Judging, Participant, Record, Scenario};

/// Meetings that share a setup. Repeats are not listed one by one, since there may be millions.
pub(crate) enum Group {
    Repeats(Repeats),
    Single(Planned),
}

/// The repeats of one setup.
pub(crate) struct Repeats {
    pub setup: Arc<Setup>,
    /// The id of its scenario before any factor changed it. Reports pair meetings by this.
    pub unit: String,
    pub seed: i64,
    /// Which repeats to hold. A shard may have only every nth.
    pub numbers: StepBy<Range<u32>>,
    /// By how many seats the participants were moved round.
    pub rotation: u32,
    /// If set, this makes its ids unlike those of any other run.
    pub salt: Option<String>,
}

/// A scenario with its ids, which all of its repeats share.
pub(crate) struct Setup {
    pub scenario: Arc<Scenario>,
    pub scenario_id: String,
    pub setup_id: String,
    /// The setup that the database has these meetings under, if that is another. It differs only in
    /// templates that cannot shape a meeting.
    stored_as: Mutex<Option<Arc<Setup>>>,
    /// What the first release held of it, if that read less of its catalogue.
    pub held_before: Mutex<Option<Arc<HeldBefore>>>,
    keys: OnceLock<SetupKeys>,
}

/// Meetings that are stored under an earlier reading of the same files. They keep that reading, so
/// that they are not paid for again.
pub(crate) struct HeldBefore {
    pub setup: Arc<Setup>,
    pub meeting_ids: BTreeSet<String>,
}

impl Setup {
    pub(crate) fn new(scenario: Arc<Scenario>) -> Arc<Self> {
        Arc::new(Self {
            scenario_id: scenario.scenario_id(),
            setup_id: scenario.setup_id(),
            scenario,
            stored_as: Mutex::default(),
            held_before: Mutex::default(),
            keys: OnceLock::new(),
        })
    }

    pub(crate) fn keys(&self) -> SetupKeys {
        self.keys.get_or_init(|| SetupKeys::of(serde_json::json!(self.scenario))).clone()
    }

    /// The setup that its meetings' ids derive from, and that they are registered with.
    pub(crate) fn as_stored(self: &Arc<Self>) -> Arc<Self> {
        let other = self.stored_as.lock().unwrap_or_else(PoisonError::into_inner).clone();
        other.unwrap_or_else(|| self.clone())
    }

    pub(crate) fn store_as(&self, other: Option<Arc<Self>>) {
        *self.stored_as.lock().unwrap_or_else(PoisonError::into_inner) = other;
    }

    /// The seed of one repeat. It ignores the settings, so that two conditions of one scenario get
    /// the same random draws.
    pub(crate) fn root_seed(&self, seed: i64, repeat: u32) -> Seed {
        Seed(seed.cast_unsigned()).derive(&self.scenario_id, repeat)
    }
}

/// One meeting of a plan.
#[derive(Clone)]
pub(crate) struct Planned {
    pub id: String,
    pub setup: Arc<Setup>,
    pub seed: i64,
    pub repeat: u32,
    pub root_seed: Seed,
    pub rotation: u32,
    pub fork: Option<Arc<Fork>>,
    /// The ratings to make, if they replace those that its scenario asks for.
    pub judging: Option<Arc<Rerating>>,
}

/// What `judge` is to do with one meeting.
pub(crate) struct Rerating {
    pub judging: Judging,
    /// The `seq` of each stored rating whose template has been edited since. It no longer counts.
    pub outdated: BTreeSet<u32>,
    /// The questions in the file that `judging` names, if it names one.
    pub rubric: Vec<Arc<Question>>,
}

impl Planned {
    /// The meeting that `record` is of, ready to be carried on.
    pub(crate) fn stored(Record { row, root_seed, scenario, .. }: &Record) -> Self {
        let id = row.meeting_id.clone();
        let setup = Setup::new(scenario.clone());
        Self {
            id,
            setup,
            seed: row.seed,
            repeat: row.repeat,
            root_seed: *root_seed,
            rotation: 0,
            fork: None,
            judging: None,
        }
    }

    /// The id that it has under `setup`, if it is a fork whose id has not been made unique.
    fn fork_id_under(&self, setup: &Setup) -> Option<String> {
        let fork = self.fork.as_ref()?;
        let id = |setup: &Setup| fork_id(setup, self.seed, self.repeat, &fork.parent_id, fork.turn);
        (self.id == id(&self.setup)).then(|| id(setup))
    }
}

pub(crate) fn fork_id(setup: &Setup, seed: i64, repeat: u32, parent_id: &str, turn: u32) -> String {
    scenario::id(&serde_json::json!([setup.setup_id, seed, repeat, parent_id, turn]))
}

impl Group {
    pub(crate) fn setup(&self) -> &Arc<Setup> {
        match self {
            Self::Repeats(Repeats { setup, .. }) | Self::Single(Planned { setup, .. }) => setup,
        }
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.setup().scenario
    }

    /// The values of the factors that every meeting has, under the names that reports give them.
    pub(crate) fn factors(&self) -> serde_json::Value {
        let scenario = self.scenario();
        let protocol = &scenario.protocol;
        let player = |person: &Participant| person.model().unwrap_or(person.agent.name().into());
        let players: BTreeSet<String> = scenario.participants.iter().map(player).collect();
        let (seed, rotation) = match self {
            Self::Repeats(Repeats { seed, rotation, .. })
            | Self::Single(Planned { seed, rotation, .. }) => (seed, rotation),
        };
        serde_json::json!({
            "model": Vec::from_iter(players).join(","),
            "turn_rule": protocol.turn_rule.name,
            "voting_rule": protocol.voting_rule.name,
            "conflict": scenario.conflict,
            "people": scenario.participants.len(),
            "procedure": protocol.procedure,
            "recommender": scenario.recommender.as_ref().and(scenario.recommender_name()),
            "recommendation": protocol.recommendation,
            "anonymous": protocol.anonymous,
            "independent_openings": protocol.independent_openings,
            "private_ballots_first": protocol.private_ballots_first,
            "wording": scenario.wording,
            "title": scenario.title,
            "seed": seed,
            "rotation": rotation,
        })
    }

    pub(crate) fn is_judging(&self) -> bool {
        matches!(self, Self::Single(Planned { judging: Some(_), .. }))
    }

    /// Whether its meetings' ids follow from its setup, so that the same command finds them again.
    pub(crate) fn has_derived_ids(&self) -> bool {
        match self {
            Self::Repeats(repeats) => repeats.salt.is_none(),
            Self::Single(planned) => planned.fork_id_under(&planned.setup).is_some(),
        }
    }

    /// Every model that it may call, as typed.
    pub(crate) fn models(&self) -> Vec<&str> {
        let judge = if let Self::Single(Planned { judging: Some(rerating), .. }) = self {
            rerating.judging.model.as_deref()
        } else {
            None
        };
        judge.map_or_else(|| self.scenario().models().collect(), |judge| vec![judge])
    }

    fn numbers(&self) -> StepBy<Range<u32>> {
        match self {
            Self::Repeats(repeats) => repeats.numbers.clone(),
            Self::Single(_) => (0..1).step_by(1),
        }
    }

    pub(crate) fn count(&self) -> u32 {
        self.numbers().len() as u32
    }

    pub(crate) fn meetings(&self) -> impl Iterator<Item = Planned> {
        let stored = self.setup().as_stored();
        let held_before =
            self.setup().held_before.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.numbers().map(move |repeat| match self {
            Self::Single(planned) => {
                let id = planned.fork_id_under(&stored).unwrap_or_else(|| planned.id.clone());
                Planned { id, ..planned.clone() }
            }
            Self::Repeats(repeats) => {
                let earlier = held_before.as_ref().and_then(|before| {
                    let planned = repeats.meeting(repeat, &before.setup, &before.setup);
                    before.meeting_ids.contains(&planned.id).then_some(planned)
                });
                earlier.unwrap_or_else(|| repeats.meeting(repeat, &repeats.setup, &stored))
            }
        })
    }
}

impl Repeats {
    /// One repeat of `setup`, with the id that it has under `stored`.
    fn meeting(&self, repeat: u32, setup: &Arc<Setup>, stored: &Setup) -> Planned {
        let Self { seed, rotation, .. } = *self;
        Planned {
            id: salted(
                scenario::id(&serde_json::json!([stored.setup_id, seed, repeat])),
                &self.salt,
            ),
            setup: setup.clone(),
            seed,
            repeat,
            root_seed: setup.root_seed(seed, repeat),
            rotation,
            fork: None,
            judging: None,
        }
    }
}

/// Mixes `salt` into an id, if there is one.
pub(super) fn salted(id: String, salt: &Option<String>) -> String {
    salt.iter().fold(id, |id, salt| scenario::id(&serde_json::json!([id, salt])))
}
