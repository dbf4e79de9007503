//! Which process is running a meeting.
//!
//! A process keeps one file locked beside the database, and its rows in `claims` name that file.
//! The system drops the lock when the process dies, however it dies. One lock for each meeting would
//! run out of file handles.
//!
//! A process that lives on cannot always delete its row, since the database may be locked or the
//! disk full. It then leaves an empty file that says that it has let go of that meeting.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::lock_files::{is_locked, suffixed};

/// A lock file is named `DATABASE-lock-OWNER`.
const LOCK: &str = "-lock-";
/// The file that voids a claim is named `DATABASE-lock-OWNER-released-MEETING`.
const RELEASED: &str = "-released-";

/// This process, as the holder of claims on meetings.
pub(crate) struct Owner {
    pub name: String,
    lock_path: PathBuf,
    meetings: Mutex<Meetings>,
    _lock: File,
}

#[derive(Default)]
struct Meetings {
    running: BTreeSet<String>,
    /// The meetings whose row in `claims` could not be deleted, and which a file has released.
    released_by_file: BTreeSet<String>,
}

/// This process's claim on one meeting. However it is dropped, others can then claim the meeting.
pub(crate) struct Claim {
    owner: Arc<Owner>,
    meeting_id: String,
    may_have_row: AtomicBool,
}

impl Owner {
    /// Call this inside a write transaction, which keeps other processes from doing the same.
    pub(crate) fn new(database: &Path) -> io::Result<Self> {
        let stem = suffixed(&database.canonicalize()?, LOCK);
        let name = format!("{}-{}", std::process::id(), jiff::Timestamp::now().as_nanosecond());
        let lock_path = suffixed(&stem, &name);
        let lock = File::create_new(&lock_path)?;
        lock.lock()?;
        let owner = Self { name, lock_path, meetings: Mutex::default(), _lock: lock };
        owner.delete_stale_files(&stem)?;
        Ok(owner)
    }

    /// Whether the process that a row in `claims` names is still running that meeting.
    pub(crate) fn is_running(database: &Path, name: &str, meeting_id: &str) -> bool {
        let Ok(database) = database.canonicalize() else { return false };
        let lock_path = suffixed(&suffixed(&database, LOCK), name);
        is_locked(&lock_path) && !release_path(&lock_path, meeting_id).exists()
    }

    /// Returns none if this process is already running the meeting.
    pub(crate) fn claim(self: &Arc<Self>, meeting_id: &str) -> Option<Claim> {
        let mut meetings = self.meetings();
        if !meetings.running.insert(meeting_id.to_owned()) {
            return None;
        }
        if meetings.released_by_file.remove(meeting_id) {
            let _ = fs::remove_file(release_path(&self.lock_path, meeting_id));
        }
        Some(Claim {
            owner: self.clone(),
            meeting_id: meeting_id.into(),
            may_have_row: true.into(),
        })
    }

    pub(crate) fn count_running(&self) -> usize {
        self.meetings().running.len()
    }

    fn meetings(&self) -> MutexGuard<'_, Meetings> {
        self.meetings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Deletes the files of processes that have died. Every owner's paths start with `stem`.
    fn delete_stale_files(&self, stem: &Path) -> io::Result<()> {
        let (Some(folder), Some(prefix)) = (stem.parent(), stem.file_name()) else {
            return Ok(());
        };
        for entry in fs::read_dir(folder)?.flatten() {
            let file = entry.file_name().to_string_lossy().into_owned();
            let Some(rest) = file.strip_prefix(&*prefix.to_string_lossy()) else { continue };
            let name = rest.split_once(RELEASED).map_or(rest, |(name, _)| name);
            let is_owners_name = name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
            if is_owners_name && name != self.name && !is_locked(&suffixed(stem, name)) {
                // Another user's file may stay; it does no harm.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.lock_path);
        for meeting_id in &self.meetings().released_by_file {
            let _ = fs::remove_file(release_path(&self.lock_path, meeting_id));
        }
    }
}

impl Claim {
    /// Call this once it is certain that no row in `claims` gives the meeting to this process.
    pub(crate) fn mark_row_absent(&self) {
        self.may_have_row.store(false, Ordering::Relaxed);
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut meetings = self.owner.meetings();
        meetings.running.remove(&self.meeting_id);
        if *self.may_have_row.get_mut() {
            // If not even an empty file can be made, the claim ends with the process.
            let _ = File::create(release_path(&self.owner.lock_path, &self.meeting_id));
            meetings.released_by_file.insert(std::mem::take(&mut self.meeting_id));
        }
    }
}

fn release_path(lock_path: &Path, meeting_id: &str) -> PathBuf {
    suffixed(lock_path, &format!("{RELEASED}{meeting_id}"))
}
