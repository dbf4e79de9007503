//! What the processes that run one plan have spent between them, so that they can share one cap.
//!
//! The total is in a small file beside the database, `DATABASE-cap-PLAN`, which each process locks
//! for the moment that it takes to read and rewrite it. It is not in the database, because a call
//! must count from when it is sent, which is long before it is stored, and because the database may
//! be locked. Nothing in the file needs to outlast the processes: the first to come starts it anew.
//!
//! Each run also keeps a file of its own locked, so that the others can tell when it has died.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::error::Fault;
use crate::lock_files::{is_locked, suffixed};
use crate::sql::sql;
use crate::{Store, StoreError};

sql! {
    SUM_SPENT = "SELECT total(cost) + total(guessed_cost),
               total(input_tokens) + total(output_tokens) + total(guessed_tokens)
        FROM model_calls
        WHERE meeting_id IN (SELECT value FROM json_each(?)) AND (purpose = 'rating' OR NOT ?)";
}

/// US dollars and tokens.
pub type Amount = (Decimal, u64);

#[derive(Debug, Default, Serialize, Deserialize)]
struct Contents {
    spent: Amount,
    /// For each run, by name: the most that its calls in flight could still add.
    held: BTreeMap<String, Amount>,
}

/// One run's membership of the file. Dropping it leaves, and the last to leave deletes the file.
#[derive(Debug)]
pub struct SpendingFile {
    path: PathBuf,
    file: File,
    name: String,
    _liveness_lock: File,
}

impl Store {
    /// Joins the other runs that give the same `plan_key`, if there are any.
    #[doc(hidden)]
    pub fn join_spending(&self, plan_key: &str) -> Result<SpendingFile, StoreError> {
        let joined = self.path.canonicalize().and_then(|database| {
            SpendingFile::join(&suffixed(&database, &format!("-cap-{plan_key}")))
        });
        joined.map_err(|error| StoreError::new(&self.path, Fault::NoLock(error)))
    }

    /// What the stored calls of these meetings have cost, including guesses for unreported usage.
    /// With `on_ratings_alone`, only the calls for ratings count.
    #[doc(hidden)]
    pub async fn spent(
        &self,
        meeting_ids: &[String],
        on_ratings_alone: bool,
    ) -> Result<Amount, StoreError> {
        let query = sqlx::query_as(SUM_SPENT);
        let query = query.bind(serde_json::json!(meeting_ids).to_string()).bind(on_ratings_alone);
        let sums = query.fetch_one(&mut *self.connection.lock().await).await;
        let (cost, tokens): (f64, f64) =
            sums.map_err(|error| StoreError::new(&self.path, error))?;
        Ok((Decimal::try_from(cost).unwrap_or(Decimal::MAX), tokens as u64))
    }

    /// A number that changes whenever another connection has written to the database.
    #[doc(hidden)]
    pub async fn outside_writes(&self) -> Result<i64, StoreError> {
        let query = sqlx::query_scalar("PRAGMA data_version");
        let version = query.fetch_one(&mut *self.connection.lock().await).await;
        version.map_err(|error| StoreError::new(&self.path, error))
    }
}

impl SpendingFile {
    fn join(path: &Path) -> io::Result<Self> {
        static JOINS: AtomicU64 = AtomicU64::new(0);
        loop {
            let now = jiff::Timestamp::now().as_nanosecond();
            let count = JOINS.fetch_add(1, Ordering::Relaxed);
            let name = format!("{}-{now}-{count}", std::process::id());
            let mut options = OpenOptions::new();
            let file = options.read(true).write(true).create(true).truncate(false).open(path)?;
            let liveness_lock = File::create_new(liveness_lock_path(path, &name))?;
            liveness_lock.lock()?;
            let member = Self { path: path.into(), file, name, _liveness_lock: liveness_lock };
            let is_current = member.while_locked(|mut contents| {
                if contents.held.is_empty() {
                    contents = Contents::default();
                }
                contents.held.insert(member.name.clone(), Amount::default());
                member.write(&contents)?;
                member.is_in_the_file_at_its_path()
            })?;
            // Otherwise the last member deleted the file between our opening and our locking it.
            if is_current {
                return Ok(member);
            }
        }
    }

    /// Calls `change` with the total spent and with what each other run holds, while no other run
    /// can change them. It returns the new total, and what this run now holds.
    pub fn update(
        &self,
        change: impl FnOnce(Amount, Vec<Amount>) -> (Amount, Amount),
    ) -> io::Result<()> {
        self.while_locked(|mut contents| {
            contents.held.remove(&self.name);
            let (spent, held) = change(contents.spent, contents.held.values().copied().collect());
            contents.spent = spent;
            contents.held.insert(self.name.clone(), held);
            self.write(&contents)
        })
    }

    /// Gives `work` the contents, less the runs that have died. What those spent still counts.
    fn while_locked<T>(&self, work: impl FnOnce(Contents) -> io::Result<T>) -> io::Result<T> {
        self.file.lock()?;
        let outcome = read(&self.file).and_then(|mut contents| {
            contents.held.retain(|name, _| *name == self.name || self.is_alive(name));
            work(contents)
        });
        self.file.unlock()?;
        outcome
    }

    /// Whether the named run is alive. If it is not, this deletes its lock file.
    fn is_alive(&self, name: &str) -> bool {
        let path = liveness_lock_path(&self.path, name);
        let is_alive = is_locked(&path);
        if !is_alive {
            let _ = fs::remove_file(path);
        }
        is_alive
    }

    fn is_in_the_file_at_its_path(&self) -> io::Result<bool> {
        match File::open(&self.path) {
            Ok(file) => Ok(read(&file)?.held.contains_key(&self.name)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Writes once and does not truncate, so that a killed process cannot leave half of the
    /// contents.
    fn write(&self, contents: &Contents) -> io::Result<()> {
        let mut file = &self.file;
        file.rewind()?;
        file.write_all(format!("{}\n", serde_json::json!(contents)).as_bytes())
    }
}

impl Drop for SpendingFile {
    fn drop(&mut self) {
        // If this fails, the others find that this run has died, which comes to the same.
        let _ = self.while_locked(|mut contents| {
            contents.held.remove(&self.name);
            if contents.held.is_empty() && self.is_in_the_file_at_its_path()? {
                fs::remove_file(&self.path)?;
            }
            self.write(&contents)
        });
        let _ = fs::remove_file(liveness_lock_path(&self.path, &self.name));
    }
}

/// Only the first line counts; the rest is left over from longer contents. A file that is new, or
/// that a power cut has damaged, reads as empty.
fn read(mut file: &File) -> io::Result<Contents> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    let first_line = bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
    Ok(serde_json::from_slice(first_line).unwrap_or_default())
}

fn liveness_lock_path(path: &Path, name: &str) -> PathBuf {
    suffixed(path, &format!("-{name}"))
}
