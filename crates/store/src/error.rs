//! What can go wrong with a database, in words that say what to do.

use std::path::{Path, PathBuf};

use sqlx::migrate::MigrateError;

const SQLITE_BUSY: u32 = 5;
const SQLITE_LOCKED: u32 = 6;
const SQLITE_READONLY: u32 = 8;
const SQLITE_IOERR: u32 = 10;
const SQLITE_CORRUPT: u32 = 11;
const SQLITE_FULL: u32 = 13;
const SQLITE_CANTOPEN: u32 = 14;
const SQLITE_NOTADB: u32 = 26;

/// Why a database could not be used. Its message names the file and says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct StoreError {
    path: PathBuf,
    fault: Fault,
}

impl StoreError {
    pub(crate) fn new(path: &Path, fault: impl Into<Fault>) -> Self {
        Self { path: path.to_owned(), fault: fault.into() }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("there is no such database; run a meeting first, or name another file with --db")]
    Missing,
    #[error("is not a tourmeet database; name another file with --db")]
    Foreign,
    #[error("was written by a newer release of tourmeet; upgrade to open it")]
    Newer,
    #[error(
        "cannot be opened; check that its folder exists and is writable, which even reading needs, or copy it to one that is"
    )]
    Unwritable,
    #[error("the disk is full; free some space and run the same command again")]
    Full,
    #[error(
        "cannot be written or read ({0}); the disk or your quota may be full, so free some space and \
         run the same command again"
    )]
    Disk(String),
    #[error("is locked by another program; end its transaction and run the same command again")]
    Locked,
    #[error("another process is running this meeting; wait for it to finish")]
    Contended,
    #[error(
        "a lock file cannot be made beside it ({0}); keep it in a local folder that you can write to"
    )]
    NoLock(std::io::Error),
    #[error("no meeting's id starts with \"{0}\"; `tourmeet list` shows them")]
    UnknownId(String),
    #[error("several meetings' ids start with \"{0}\" ({1}); type more of it")]
    AmbiguousId(String, String),
    #[error("a stored record cannot be read ({0}); restore the file from a copy")]
    Damaged(String),
    #[error("holds other meetings than those of shard {0}; give each shard a --db of its own")]
    NotThisShard(String),
    #[error(
        "holds only some shards of a plan, and nothing else may join them; give --shard, or another --db"
    )]
    Partial,
    #[error("is no shard; `merge` takes the files that `run --shard` writes")]
    NoShard,
    #[error(
        "is a shard of another plan than {0}; run every shard with the same file, flags and \
         number of shards"
    )]
    OtherPlan(String),
    #[error("already holds another plan; name a new file with --db")]
    HoldsOtherPlan,
    #[error("is the file to merge into; name another with --db")]
    MergesItself,
    #[error(
        "meeting {0} took another course here than in {1}, and merging would lose one of them; \
         merge into a new file with --db"
    )]
    Diverged(String, String),
    #[error("the query {0}")]
    Query(String),
    #[error("{0}")]
    Other(sqlx::Error),
}

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Self {
        let Some(cause) = error.as_database_error() else { return Self::Other(error) };
        let extended_code = cause.code().and_then(|code| code.parse::<u32>().ok());
        // The low byte of an extended result code is the primary one.
        match extended_code.map(|code| code & 0xff) {
            Some(SQLITE_BUSY | SQLITE_LOCKED) => Self::Locked,
            Some(SQLITE_READONLY | SQLITE_CANTOPEN) => Self::Unwritable,
            Some(SQLITE_IOERR) => Self::Disk(cause.message().into()),
            Some(SQLITE_CORRUPT) => Self::Damaged(error.to_string()),
            Some(SQLITE_FULL) => Self::Full,
            Some(SQLITE_NOTADB) => Self::Foreign,
            _ => Self::Other(error),
        }
    }
}

impl From<MigrateError> for Fault {
    #[expect(clippy::wildcard_enum_match_arm, reason = "sqlx's other errors all mean a bad file")]
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(_) => Self::Newer,
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error.into(),
            other => Self::Damaged(other.to_string()),
        }
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
