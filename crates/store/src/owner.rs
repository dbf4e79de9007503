//! Which process is running a meeting.
//!
//! A process keeps one file locked beside the database, and its claims name that file. The system
//! drops the lock when the process dies, however it dies. One lock for each meeting would run out
//! of file handles.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

const MARK: &str = "-lock-";

pub(crate) struct Owner {
    pub name: String,
    /// The meetings that this process is running now.
    pub running: BTreeSet<String>,
    /// Every lock file's path starts with this.
    stem: PathBuf,
    _lock: File,
}

impl Owner {
    /// Call this inside a write transaction, which keeps other processes from doing the same.
    pub(crate) fn new(database: &Path) -> io::Result<Self> {
        let stem = suffixed(&database.canonicalize()?, MARK);
        let name = format!("{}-{}", std::process::id(), jiff::Timestamp::now().as_nanosecond());
        let lock = File::create_new(suffixed(&stem, &name))?;
        lock.lock()?;
        let owner = Self { name, running: BTreeSet::new(), stem, _lock: lock };
        owner.clear_away_the_dead()?;
        Ok(owner)
    }

    /// Whether the process that has this name is running.
    pub(crate) fn lives(database: &Path, name: &str) -> bool {
        database.canonicalize().is_ok_and(|path| is_locked(&suffixed(&suffixed(&path, MARK), name)))
    }

    fn clear_away_the_dead(&self) -> io::Result<()> {
        let (Some(folder), Some(stem)) = (self.stem.parent(), self.stem.file_name()) else {
            return Ok(());
        };
        for entry in fs::read_dir(folder)?.flatten() {
            let file = entry.file_name().to_string_lossy().into_owned();
            let name = file.strip_prefix(&*stem.to_string_lossy());
            let is_ours = |name: &&str| name.bytes().all(|b| b.is_ascii_digit() || b == b'-');
            if name
                .filter(is_ours)
                .is_some_and(|name| name != self.name && !is_locked(&entry.path()))
            {
                // Another user's file may stay; it does no harm.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        let _ = fs::remove_file(suffixed(&self.stem, &self.name));
    }
}

fn is_locked(path: &Path) -> bool {
    match File::open(path) {
        Ok(file) => matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)),
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    }
}

fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}
