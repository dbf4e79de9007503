//! The versions under which each stretch of a meeting's log was written.

use sqlx::SqliteConnection;

use crate::sql::sql;

sql! {
    READ_STRETCHES = "SELECT first_seq, program, engine, checker, rules, prompts FROM versions
        WHERE meeting_id = ? ORDER BY first_seq";
}

/// The versions of the parts of the program that shape a meeting.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Versions {
    /// The release, such as `0.1.0`. The others are digests of source code.
    pub program: String,
    /// A digest of the engine.
    pub engine: String,
    /// A digest of the code that checks proposals against the constraints.
    pub checker: String,
    /// A digest of the rule-based seats, the mediator and the measures.
    pub rules: String,
    /// A digest of the bundled prompts.
    pub prompts: String,
}

/// The events from `first_seq` up to the next stretch. A meeting has more than one stretch only if
/// it was resumed by another version.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Stretch {
    /// The `seq` of the stretch's first event.
    pub first_seq: u32,
    /// The versions that wrote the stretch.
    #[sqlx(flatten)]
    pub versions: Versions,
}

/// Reads a meeting's stretches, in the order of its log.
pub(crate) async fn stretches(
    meeting_id: &str,
    db: &mut SqliteConnection,
) -> Result<Vec<Stretch>, sqlx::Error> {
    sqlx::query_as(READ_STRETCHES).bind(meeting_id).fetch_all(db).await
}
