//! People's ratings of transcripts. They are not part of a meeting, so they are not in its log.

use std::collections::BTreeMap;

use crate::sql::sql;
use crate::{Store, StoreError, now};

sql! {
    REPLACE_RATING = "REPLACE INTO human_ratings (meeting_id, rater, metric, score, reason, rated_at)
        SELECT ?, ?, key, value, ?, ? FROM json_each(?)";
    READ_RATINGS = "SELECT rater, reason, metric, score FROM human_ratings WHERE meeting_id = ? ORDER BY rated_at, rater";
}

/// One person's rating of a meeting's transcript.
#[derive(Debug, Clone, PartialEq)]
pub struct HumanRating {
    /// The name that the person gave.
    pub rater: String,
    /// A score from 1 to 10 for each metric, by the metric's name.
    pub scores: BTreeMap<String, u8>,
    /// The person's explanation, which may be empty.
    pub reason: String,
}

impl Store {
    /// Replaces any rating that the same rater has given this meeting before.
    #[doc(hidden)]
    pub async fn rate_transcript(
        &self,
        meeting_id: &str,
        rating: &HumanRating,
    ) -> Result<(), StoreError> {
        let query = sqlx::query(REPLACE_RATING);
        let query = query.bind(meeting_id).bind(&rating.rater).bind(&rating.reason).bind(now());
        let query = query.bind(serde_json::json!(rating.scores).to_string());
        let written = query.execute(&mut *self.connection.lock().await).await;
        written.map(drop).map_err(|error| StoreError::new(&self.path, error))
    }

    /// A meeting's ratings, oldest first.
    #[doc(hidden)]
    pub async fn human_ratings(&self, meeting_id: &str) -> Result<Vec<HumanRating>, StoreError> {
        let query = sqlx::query_as(READ_RATINGS);
        let rows = query.bind(meeting_id).fetch_all(&mut *self.connection.lock().await).await;
        let rows: Vec<(String, String, String, u8)> =
            rows.map_err(|error| StoreError::new(&self.path, error))?;
        let ratings = rows.chunk_by(|a, b| a.0 == b.0).map(|rows| HumanRating {
            rater: rows[0].0.clone(),
            scores: rows.iter().map(|(.., metric, score)| (metric.clone(), *score)).collect(),
            reason: rows[0].1.clone(),
        });
        Ok(ratings.collect())
    }
}
