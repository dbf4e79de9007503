//! The meetings that one command is to hold.

use std::collections::BTreeSet;
use std::sync::Arc;

use tourmeet_core::Seed;
use tourmeet_llm::Caps;
use tourmeet_store::Fork;

use crate::{Config, Problem, Problems, Record, Scenario, Study, scenario};

/// Meetings to hold. Whatever a database has of them already is kept.
pub struct Plan {
    pub(crate) groups: Vec<Group>,
}

pub(crate) enum Group {
    Repeats { setup: Arc<Setup>, seed: i64, count: u32 },
    Single(Planned),
}

/// A scenario, and what all of its repeats share.
pub(crate) struct Setup {
    pub scenario: Arc<Scenario>,
    pub scenario_id: String,
    pub setup_id: String,
    pub json: Arc<str>,
}

impl Setup {
    pub(crate) fn new(scenario: Arc<Scenario>) -> Arc<Self> {
        let json = serde_json::json!(scenario).to_string().into();
        Arc::new(Self {
            scenario_id: scenario.scenario_id(),
            setup_id: scenario.setup_id(),
            json,
            scenario,
        })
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
    pub fork: Option<Arc<Fork>>,
}

impl Group {
    pub(crate) fn scenario(&self) -> &Scenario {
        match self {
            Self::Repeats { setup, .. } | Self::Single(Planned { setup, .. }) => &setup.scenario,
        }
    }

    pub(crate) fn count(&self) -> u32 {
        match self {
            Self::Repeats { count, .. } => *count,
            Self::Single(_) => 1,
        }
    }

    pub(crate) fn meetings(&self) -> impl Iterator<Item = Planned> {
        (0..self.count()).map(move |repeat| match self {
            Self::Single(planned) => planned.clone(),
            Self::Repeats { setup, seed, .. } => Planned {
                id: scenario::id(&serde_json::json!([setup.setup_id, seed, repeat])),
                setup: setup.clone(),
                seed: *seed,
                repeat,
                root_seed: setup.root_seed(*seed, repeat),
                fork: None,
            },
        })
    }
}

impl Study {
    /// `repeat` meetings of each scenario.
    pub fn plan(&self, seed: i64, repeat: u32) -> Plan {
        let group = |scenario: &Arc<Scenario>| Group::Repeats {
            setup: Setup::new(scenario.clone()),
            seed,
            count: repeat,
        };
        Plan { groups: self.scenarios.iter().map(group).collect() }
    }
}

impl Plan {
    /// A stored meeting, carried on by its stored scenario.
    pub fn resume(record: &Record) -> Self {
        let Record { row, root_seed, .. } = record;
        let (id, setup) = (row.meeting_id.clone(), Setup::new(record.scenario.clone()));
        let planned = Planned {
            id,
            setup,
            seed: row.seed,
            repeat: row.repeat,
            root_seed: *root_seed,
            fork: None,
        };
        Self { groups: vec![Group::Single(planned)] }
    }

    /// The number of meetings.
    pub fn count(&self) -> u64 {
        self.groups.iter().map(|group| u64::from(group.count())).sum()
    }

    /// Whether every model and search provider has its key and, under a cost cap, its price. No
    /// request is made.
    pub fn check(&self, config: &Config, caps: Caps) -> Result<(), Problems> {
        let scenarios = || self.groups.iter().map(Group::scenario);
        let mut problems = BTreeSet::new();
        for model in scenarios().flat_map(Scenario::models).collect::<BTreeSet<_>>() {
            let reached = model.parse().map(|name| config.models.connect(&name, Arc::default()));
            problems
                .extend(reached.ok().and_then(Result::err).map(|why| Problem::of("model", why)));
            if caps.cost.is_some() && config.price(model).is_none() {
                let fix = "add one under [prices] in your config (`tourmeet init config`), or use --max-tokens";
                problems.insert(Problem::of("--max-cost", format!("{model} has no price; {fix}")));
            }
        }
        for provider in scenarios().filter_map(Scenario::web_provider) {
            problems.extend(
                config.searches.connect(provider).err().map(|why| Problem::of("search", why)),
            );
        }
        if problems.is_empty() { Ok(()) } else { Err(Problems(problems.into_iter().collect())) }
    }
}
