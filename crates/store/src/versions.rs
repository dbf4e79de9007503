//! The versions under which each stretch of a meeting's log was written.

use sqlx::SqliteConnection;

#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Versions {
    /// The release, such as `0.1.0`. The others are digests of source code.
    pub program: String,
    pub engine: String,
    pub checker: String,
    /// Of the rule-based seats, the mediator and the measures.
    pub rules: String,
    pub prompts: String,
}

/// The events from `first_seq` up to the next stretch. A meeting has more than one stretch only if
/// it was resumed by another version.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Stretch {
    pub first_seq: u32,
    #[sqlx(flatten)]
    pub versions: Versions,
}

/// In the order of the log.
pub(crate) async fn stretches(
    meeting_id: &str,
    db: &mut SqliteConnection,
) -> Result<Vec<Stretch>, sqlx::Error> {
    let query = "SELECT * FROM versions WHERE meeting_id = ? ORDER BY first_seq";
    sqlx::query_as(query).bind(meeting_id).fetch_all(db).await
}
