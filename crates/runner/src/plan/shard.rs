//! Splits a plan into fixed parts, so that several machines can each run one.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use serde_json::json;
use tourmeet_llm::Caps;
use tourmeet_scenario as scenario;
use tourmeet_store::{ShardRow, Store, StoreError};

use super::{Group, Repeats};
use crate::{Plan, Problem, Problems, Unreadable};

/// One of several parts of a plan. It is written `I/N`, with `I` counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

/// Which part a plan is of a larger one.
pub(crate) struct ShardOfPlan {
    shard: Shard,
    /// How many repeats each group has in the whole plan.
    repeats: Vec<usize>,
}

impl Shard {
    /// The most shards that a plan may be split into.
    #[doc(hidden)]
    pub const MOST: u32 = 10_000;
}

impl FromStr for Shard {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let number = |part: &str| part.trim().parse::<u32>().ok();
        match typed.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count @ 1..=Self::MOST)) if index < count => Ok(Self { index, count }),
            Some((_, count @ 1..=Self::MOST)) => Err(Unreadable(format!(
                "shards count from 0, so the last is {}/{count}",
                count - 1
            ))),
            _ => Err(Unreadable(format!("write I/N, as in 0/3, with N from 1 to {}", Self::MOST))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Plan {
    /// Keeps only one shard's meetings, and returns their share of `caps`. Scenarios are assigned
    /// to the shards in turn, each with all of its conditions. If there are fewer scenarios than
    /// shards, their repeats are assigned in turn instead.
    pub fn shard(mut self, shard: Shard, mut caps: Caps) -> Result<(Self, Caps), Problems> {
        self.check_size()?;
        let total = self.count();
        let mut all = Vec::new();
        for group in &mut self.groups {
            match group {
                Group::Repeats(repeats) if repeats.salt.is_none() => all.push(repeats),
                Group::Repeats(_) | Group::Single(_) => {
                    return Err(
                        Problem::of("--shard", "cannot hold `human` or `remote` seats").into()
                    );
                }
            }
        }
        let repeats = all.iter().map(|repeats| repeats.numbers.len()).collect();
        shard.keep_own_repeats(all);
        let meetings = self.count();
        let share = |cap: Decimal| cap / Decimal::from(total.max(1)) * Decimal::from(meetings);
        caps.cost = caps.cost.map(share);
        caps.tokens = caps.tokens.map(|cap| share(cap.into()).round().try_into().unwrap_or(cap));
        self.shard = Some(ShardOfPlan { shard, repeats });
        Ok((self, caps))
    }

    fn shard_row(&self) -> Option<ShardRow> {
        let ShardOfPlan { shard, repeats } = self.shard.as_ref()?;
        let outline = |(group, repeats): (&Group, &usize)| match group {
            Group::Repeats(Repeats { setup, seed, .. }) => {
                Some(json!([setup.as_stored().setup_id, seed, repeats]))
            }
            Group::Single(_) => None,
        };
        let plan = scenario::id(&json!([
            self.groups.iter().zip(repeats).filter_map(outline).collect::<Vec<_>>(),
            self.experiment.as_ref().map(|experiment| [&experiment.name, &experiment.design]),
            shard.count,
        ]));
        Some(ShardRow { plan, shard: shard.index, shards: shard.count, meetings: self.count() })
    }

    /// Marks `store` as this shard's. A whole plan is refused if `store` holds only a shard.
    pub(crate) async fn admit_to(&self, store: &Store) -> Result<(), StoreError> {
        match (self.shard_row(), self.groups.first()) {
            (Some(shard), _) => store.begin_shard(&shard).await,
            (None, Some(Group::Repeats(_))) => store.refuse_if_partial().await,
            // Resuming, judging and forking only concern meetings that the store already holds.
            (None, _) => Ok(()),
        }
    }

    /// Fails if this is a shard, and `store` holds what it could not be merged with.
    #[doc(hidden)]
    pub async fn check_merge(&self, store: &Store) -> Result<(), StoreError> {
        self.match_stored_setups(store).await?;
        let Some(shard) = self.shard_row() else { return Ok(()) };
        let experiment = self.experiment.as_ref().map(|one| (&*one.name, Some(&*one.design)));
        store.refuse_if_taken(&shard.plan, experiment).await
    }

    /// Whether this is only a part of a larger plan.
    #[doc(hidden)]
    pub fn is_shard(&self) -> bool {
        self.shard.is_some()
    }
}

impl Shard {
    /// Removes from each group the repeats that belong to other shards.
    fn keep_own_repeats(self, all: Vec<&mut Repeats>) {
        let mut positions = BTreeMap::new();
        for repeats in &all {
            let next = positions.len() as u64;
            positions.entry(repeats.unit.clone()).or_insert(next);
        }
        let index = u64::from(self.index);
        let count = u64::from(self.count);
        for repeats in all {
            let position = positions[&repeats.unit];
            let length = repeats.numbers.len() as u32;
            if (positions.len() as u64) < count {
                let first = (index + count - position * u64::from(length) % count) % count;
                repeats.numbers = (first as u32..length).step_by(count as usize);
            } else if position % count != index {
                repeats.numbers = (0..0).step_by(1);
            }
        }
    }
}
