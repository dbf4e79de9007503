//! The meetings that one command is to hold.

mod estimate;
mod fork;
mod group;
mod judge;
mod observations;
mod of_file;
mod preview;
mod questions;
mod shard;
mod stored_setups;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::SystemTime;

use tourmeet_core::AgentKind;
use tourmeet_llm::Caps;
use tourmeet_scenario::MOST_MEETINGS;
use tourmeet_store::Experiment;

use crate::{Config, Problem, Problems, Record, Scenario};
use group::{Repeats, Rerating, fork_id, salted};
use shard::ShardOfPlan;

pub use estimate::Estimate;
pub(crate) use group::{Group, Planned, Setup};
pub use preview::{FirstPrompt, Preview};
pub use shard::Shard;

/// A list of meetings to hold. Running it keeps whatever a database already has of them, so the
/// same plan can be run again after an interruption.
pub struct Plan {
    pub(crate) groups: Vec<Group>,
    pub(crate) experiment: Option<Experiment>,
    /// For each condition of the experiment, its groups: their positions in `groups`, each with its
    /// unit (see [`Repeats::unit`]).
    pub(crate) members: Vec<Vec<(usize, String)>>,
    pub(crate) shard: Option<ShardOfPlan>,
    /// Identifies the command if its meetings do not. Those of `judge` are the ones still unrated,
    /// which differ from run to run.
    pub(crate) command_key: Option<String>,
    pub(crate) notices: Vec<Problem>,
    /// Set once a caller has been told the meetings' ids, which must then stay true.
    pub(crate) ids_are_fixed: AtomicBool,
}

impl Plan {
    /// A plan that carries on one stored meeting, with its stored scenario.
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

    /// Gives the meetings ids that no other run has. Use it if guests or advice may change their
    /// course, since a stored meeting then cannot stand for a new one.
    pub fn afresh(self) -> Self {
        self.with_unique_ids(|_| true)
    }

    /// Does what [`Self::afresh`] does, for the scenarios that `is_unique` picks.
    pub(crate) fn with_unique_ids(mut self, is_unique: fn(&Scenario) -> bool) -> Self {
        static SALTS_MADE: AtomicU64 = AtomicU64::new(0);
        let count = SALTS_MADE.fetch_add(1, Ordering::Relaxed);
        let unique = Some(format!("{:?} {} {count}", SystemTime::now(), std::process::id()));
        for group in self.groups.iter_mut().filter(|group| is_unique(group.scenario())) {
            match group {
                Group::Repeats(repeats) => repeats.salt.clone_from(&unique),
                Group::Single(planned) => planned.id = salted(planned.id.clone(), &unique),
            }
        }
        self
    }

    /// The id, the unit and the planned factors of each meeting of the experiment's condition at
    /// `position`.
    pub(crate) fn meetings_under(
        &self,
        position: usize,
    ) -> impl Iterator<Item = [String; 3]> + Send {
        let meetings = self.members[position].iter().flat_map(|(group, unit)| {
            let group = &self.groups[*group];
            let factors = group.factors().to_string();
            group.meetings().map(move |planned| [planned.id, unit.clone(), factors.clone()])
        });
        // Without the box, the compiler cannot tell that a future which holds this is `Send`.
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

    /// How many meetings of an experiment to hold at once by default. If there is no model server
    /// to overload, many meetings can share each wait for the disk.
    #[doc(hidden)]
    pub fn usual_concurrency(&self) -> u16 {
        if self.has_seat(AgentKind::Llm) || self.has_seat(AgentKind::Hybrid) { 8 } else { 128 }
    }

    /// If the plan is an experiment's, gives its name, and each condition with its number of
    /// meetings.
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

    /// Fails if the plan has more meetings than one command may hold.
    #[doc(hidden)]
    pub fn check_size(&self) -> Result<(), Problems> {
        let why = format!(
            "comes to {} meetings, and a plan has at most {MOST_MEETINGS}; lower it",
            self.count()
        );
        if self.count() > MOST_MEETINGS { Err(Problem::of("repeat", why).into()) } else { Ok(()) }
    }

    /// Checks that every model and search provider has its key and, under a cost cap, that every
    /// model has a price. No request is made.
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
