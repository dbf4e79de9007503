//! Makes a cap cover a whole plan, including the calls that earlier runs stored and those that
//! other processes are making now.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use serde_json::json;
use tourmeet_llm::{Caps, Meter, SharedSpending, Spent};
use tourmeet_scenario as scenario;
use tourmeet_store::{Amount, SpendingFile, Store, StoreError};

use crate::Plan;
use crate::plan::Group;

const MEETINGS_IN_ONE_QUERY: usize = 5_000;
const SHORTEST_PAUSE_BETWEEN_RECOUNTS: Duration = Duration::from_secs(1);
/// Recounting a large plan takes at most a twentieth of the time.
const PAUSE_FOR_EACH_SECOND_OF_COUNTING: u32 = 20;

/// While this lives, the meter shares its total with every other capped run of the same plan.
pub(crate) struct SharedBudget<'a> {
    plan: &'a Plan,
    store: &'a Store,
    meter: &'a Meter,
}

impl Plan {
    /// Charges `meter` with what the plan has cost so far, so that running it again does not spend
    /// the cap again. Gives none if there is no cap, or nobody to share it with.
    pub(crate) async fn open_budget<'a>(
        &'a self,
        store: &'a Store,
        meter: &'a Meter,
    ) -> Result<Option<SharedBudget<'a>>, StoreError> {
        if meter.caps() == Caps::default() {
            return Ok(None);
        }
        // Joining comes before counting, so that no call of another run falls between the two.
        let file = self.budget_key().map(|key| store.join_spending(&key)).transpose()?;
        if file.is_some_and(|file| meter.start_sharing(Box::new(SpendingInFile(file)))) {
            let budget = SharedBudget { plan: self, store, meter };
            meter.raise_shared_total(self.stored_spending(store).await?);
            Ok(Some(budget))
        } else {
            meter.charge(self.stored_spending(store).await?);
            Ok(None)
        }
    }

    /// A key that is the same for every run of this plan. There is none if no two processes can
    /// spend on the plan at once.
    fn budget_key(&self) -> Option<String> {
        if self.groups.iter().all(|group| group.models().is_empty()) {
            return None;
        }
        if self.command_key.is_some() {
            return self.command_key.clone();
        }
        let outline = |group: &Group| Some((group.meetings().next()?.id, group.count()));
        let mut groups: Vec<_> = self.groups.iter().filter_map(outline).collect();
        groups.sort();
        (self.count() > 1).then(|| scenario::id(&json!(groups)))
    }

    async fn stored_spending(&self, store: &Store) -> Result<Spent, StoreError> {
        let on_ratings_alone = self.groups.iter().any(Group::is_judging);
        // Without the box, the compiler cannot tell that a future which holds this is `Send`.
        let mut ids: Box<dyn Iterator<Item = String> + Send> =
            Box::new(self.groups.iter().flat_map(Group::meetings).map(|planned| planned.id));
        let mut total = Spent::default();
        loop {
            let some: Vec<String> = ids.by_ref().take(MEETINGS_IN_ONE_QUERY).collect();
            if some.is_empty() {
                return Ok(total);
            }
            total = total + spent(store.spent(&some, on_ratings_alone).await?);
        }
    }
}

impl SharedBudget<'_> {
    /// A process with no cap, or with a plan that only overlaps this one, does not add to the shared
    /// total. So this keeps looking in the database for calls that it has stored.
    pub(crate) async fn keep_recounting(&self) -> Infallible {
        let mut counted_at = None;
        let mut pause = SHORTEST_PAUSE_BETWEEN_RECOUNTS;
        loop {
            tokio::time::sleep(pause).await;
            // A database that cannot be read is reported by the meetings' own commits.
            let version = self.store.outside_writes().await.ok();
            let started = Instant::now();
            if version != counted_at
                && let Ok(stored) = self.plan.stored_spending(self.store).await
            {
                self.meter.raise_shared_total(stored);
                counted_at = version;
            }
            pause = (started.elapsed() * PAUSE_FOR_EACH_SECOND_OF_COUNTING)
                .max(SHORTEST_PAUSE_BETWEEN_RECOUNTS);
        }
    }
}

impl Drop for SharedBudget<'_> {
    fn drop(&mut self) {
        self.meter.stop_sharing();
    }
}

/// Shares a meter's spending with other processes, through a file beside the database.
#[derive(Debug)]
struct SpendingInFile(SpendingFile);

impl SharedSpending for SpendingInFile {
    fn update(&self, change: &mut dyn FnMut(Spent, Spent) -> (Spent, Spent)) {
        let mut was_called = false;
        let updated = self.0.update(|total, held_by_each| {
            was_called = true;
            let held_elsewhere =
                held_by_each.into_iter().fold(Spent::default(), |sum, held| sum + spent(held));
            let (total, held) = change(spent(total), held_elsewhere);
            ((total.cost, total.tokens), (held.cost, held.tokens))
        });
        if let Err(error) = updated {
            // The meter keeps its own total, and recounting still finds the others' stored calls.
            tracing::warn!(%error, "the file of shared spending cannot be used");
            if !was_called {
                change(Spent::default(), Spent::default());
            }
        }
    }
}

fn spent((cost, tokens): Amount) -> Spent {
    Spent { cost, tokens }
}
