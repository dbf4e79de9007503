//! The meetings that one command is to hold.

mod estimate;
mod fork;
mod judge;
mod of_file;
mod preview;
mod shard;
mod stored_setups;

use std::collections::BTreeSet;
use std::iter::StepBy;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use tourmeet_core::{AgentKind, Seed};
use tourmeet_llm::Caps;
use tourmeet_scenario::MOST_MEETINGS;
use tourmeet_scenario::{self as scenario};
use tourmeet_store::{Experiment, Fork};

use crate::{Config, Judging, Problem, Problems, Record, Scenario};
use shard::ShardOfPlan;

pub use estimate::Estimate;
pub use preview::{FirstPrompt, Preview};
pub use shard::Shard;

/// Meetings to hold. Whatever a database has of them already is kept.
pub struct Plan {
    pub(crate) groups: Vec<Group>,
    pub(crate) experiment: Option<Experiment>,
    /// For each of its conditions: the positions in `groups`, each with its unit.
    pub(crate) members: Vec<Vec<(usize, String)>>,
    pub(crate) shard: Option<ShardOfPlan>,
    /// Identifies the command, if its meetings do not: those of `judge` are the ones still unrated.
    pub(crate) command_key: Option<String>,
    pub(crate) notices: Vec<Problem>,
    /// Set once a caller has been told the meetings' ids, which must then stay true.
    pub(crate) ids_are_fixed: AtomicBool,
}

pub(crate) enum Group {
    Repeats(Repeats),
    Single(Planned),
}

pub(crate) struct Repeats {
    pub setup: Arc<Setup>,
    /// Its scenario before any factor changed it.
    pub unit: String,
    pub seed: i64,
    pub numbers: StepBy<Range<u32>>,
    pub rotation: u32,
    /// Makes its ids unlike those of any other run.
    pub salt: Option<String>,
}

/// A scenario, and what all of its repeats share.
pub(crate) struct Setup {
    pub scenario: Arc<Scenario>,
    pub scenario_id: String,
    pub setup_id: String,
    /// The setup that the database has these meetings under, if that is another. It differs only in
    /// templates that cannot shape a meeting.
    stored_as: Mutex<Option<Arc<Setup>>>,
}

impl Setup {
    pub(crate) fn new(scenario: Arc<Scenario>) -> Arc<Self> {
        Arc::new(Self {
            scenario_id: scenario.scenario_id(),
            setup_id: scenario.setup_id(),
            scenario,
            stored_as: Mutex::default(),
        })
    }

    /// The setup that its meetings' ids derive from, and that they are registered with.
    pub(crate) fn as_stored(self: &Arc<Self>) -> Arc<Self> {
        let other = self.stored_as.lock().unwrap_or_else(PoisonError::into_inner).clone();
        other.unwrap_or_else(|| self.clone())
    }

    pub(crate) fn store_as(&self, other: Option<Arc<Self>>) {
        *self.stored_as.lock().unwrap_or_else(PoisonError::into_inner) = other;
    }

    /// Settings are left out, so that two conditions of one scenario share their luck.
    pub(crate) fn root_seed(&self, seed: i64, repeat: u32) -> Seed {
        Seed(seed.cast_unsigned()).derive(&self.scenario_id, repeat)
    }
}

#[derive(Clone)]
pub(crate) struct Planned {
    pub id: String,
    pub setup: Arc<Setup>,
    pub seed: i64,
    pub repeat: u32,
    pub root_seed: Seed,
    pub rotation: u32,
    pub fork: Option<Arc<Fork>>,
    /// Ratings to make, in place of those that its scenario asks for.
    pub judging: Option<Arc<Rerating>>,
}

/// What `judge` is to do with one meeting.
pub(crate) struct Rerating {
    pub judging: Judging,
    /// The `seq` of each stored rating whose template has been edited since. It no longer counts.
    pub outdated: BTreeSet<u32>,
}

impl Planned {
    pub(crate) fn stored(Record { row, root_seed, scenario, .. }: &Record) -> Self {
        let (id, setup) = (row.meeting_id.clone(), Setup::new(scenario.clone()));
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
        self.numbers().map(move |repeat| match self {
            Self::Single(planned) => {
                let id = planned.fork_id_under(&stored).unwrap_or_else(|| planned.id.clone());
                Planned { id, ..planned.clone() }
            }
            Self::Repeats(Repeats { setup, seed, rotation, salt, .. }) => Planned {
                rotation: *rotation,
                judging: None,
                id: salted(scenario::id(&serde_json::json!([stored.setup_id, seed, repeat])), salt),
                setup: setup.clone(),
                seed: *seed,
                repeat,
                root_seed: setup.root_seed(*seed, repeat),
                fork: None,
            },
        })
    }
}

fn salted(id: String, salt: &Option<String>) -> String {
    salt.iter().fold(id, |id, salt| scenario::id(&serde_json::json!([id, salt])))
}

impl Plan {
    /// A stored meeting, carried on by its stored scenario.
    pub fn resume(record: &Record) -> Self {
        Self::of(vec![Group::Single(Planned::stored(record))])
    }

    pub(crate) fn of(groups: Vec<Group>) -> Self {
        Self {
            groups,
            experiment: None,
            members: Vec::new(),
            shard: None,
            command_key: None,
            notices: Vec::new(),
            ids_are_fixed: AtomicBool::new(false),
        }
    }

    /// What the user should know before it is run.
    #[doc(hidden)]
    pub fn notices(&self) -> &[Problem] {
        &self.notices
    }

    /// With ids that no other run has, for meetings that outsiders may change the course of.
    pub fn afresh(self) -> Self {
        self.renewed(|_| true)
    }

    pub(crate) fn renewed(mut self, is_unique: fn(&Scenario) -> bool) -> Self {
        static RENEWALS: AtomicU64 = AtomicU64::new(0);
        let count = RENEWALS.fetch_add(1, Ordering::Relaxed);
        let unique = Some(format!("{:?} {} {count}", SystemTime::now(), std::process::id()));
        for group in self.groups.iter_mut().filter(|group| is_unique(group.scenario())) {
            match group {
                Group::Repeats(repeats) => repeats.salt.clone_from(&unique),
                Group::Single(planned) => planned.id = salted(planned.id.clone(), &unique),
            }
        }
        self
    }

    /// The id and the unit of each meeting of the experiment's condition at `position`.
    pub(crate) fn meetings_under(
        &self,
        position: usize,
    ) -> impl Iterator<Item = (String, String)> + Send {
        let meetings = self.members[position].iter().flat_map(|(group, unit)| {
            self.groups[*group].meetings().map(move |planned| (planned.id, unit.clone()))
        });
        // Boxed, or the compiler cannot tell that a future which holds it is `Send`.
        Box::new(meetings) as Box<dyn Iterator<Item = _> + Send>
    }

    /// The ids that its meetings have, or will have. Ask after running it: until it is asked, a plan
    /// can take over stored meetings whose templates differ only in those that cannot shape them.
    pub fn meeting_ids(&self) -> impl Iterator<Item = String> {
        self.ids_are_fixed.store(true, Ordering::Relaxed);
        self.groups.iter().flat_map(Group::meetings).map(|planned| planned.id)
    }

    /// Whether any meeting has a seat of this kind.
    pub fn has_seat(&self, kind: AgentKind) -> bool {
        let mut people = self.groups.iter().flat_map(|group| &group.scenario().participants);
        people.any(|person| person.agent == kind)
    }

    /// How many meetings of an experiment to hold at once, if nobody says. With no server to spare,
    /// more of them share each wait for the disk.
    #[doc(hidden)]
    pub fn usual_concurrency(&self) -> u16 {
        if self.has_seat(AgentKind::Llm) || self.has_seat(AgentKind::Hybrid) { 8 } else { 128 }
    }

    /// If it is an experiment's: the name, and each condition with its number of meetings.
    #[doc(hidden)]
    pub fn experiment(&self) -> Option<(&str, Vec<(String, usize)>)> {
        let Experiment { name, conditions, .. } = self.experiment.as_ref()?;
        let size = |members: &[(usize, String)]| {
            members.iter().map(|(group, _)| self.groups[*group].count() as usize).sum()
        };
        let conditions = conditions.iter().zip(&self.members);
        Some((
            name,
            conditions.map(|(condition, members)| (condition.label(), size(members))).collect(),
        ))
    }

    /// The number of meetings.
    pub fn count(&self) -> u64 {
        self.groups.iter().map(|group| u64::from(group.count())).sum()
    }

    #[doc(hidden)]
    pub fn check_size(&self) -> Result<(), Problems> {
        let why = format!(
            "comes to {} meetings, and a plan has at most {MOST_MEETINGS}; lower it",
            self.count()
        );
        if self.count() > MOST_MEETINGS { Err(Problem::of("repeat", why).into()) } else { Ok(()) }
    }

    /// Whether every model and search provider has its key and, under a cost cap, its price. No
    /// request is made.
    pub fn check(&self, config: &Config, caps: Caps) -> Result<(), Problems> {
        self.check_size()?;
        let scenarios = || self.groups.iter().map(Group::scenario);
        let mut problems = BTreeSet::new();
        for model in self.groups.iter().flat_map(Group::models).collect::<BTreeSet<_>>() {
            let reached = model.parse().map(|name| config.models.connect(&name, Arc::default()));
            problems
                .extend(reached.ok().and_then(Result::err).map(|why| Problem::of("model", why)));
            problems
                .extend(config.check_price(model, caps).err().map(|why| Problem::of("model", why)));
        }
        for provider in scenarios().filter_map(Scenario::web_provider) {
            problems.extend(
                config.searches.connect(provider).err().map(|why| Problem::of("search", why)),
            );
        }
        if problems.is_empty() { Ok(()) } else { Err(Problems(problems.into_iter().collect())) }
    }
}
