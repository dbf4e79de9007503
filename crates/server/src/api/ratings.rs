//! People's ratings of transcripts.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use tourmeet_runner::HumanRating;
use utoipa::ToSchema;

use crate::app::Shared;
use crate::failure::Result;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Rating {
    rater: String,
    /// From 1 to 10, for each of `persona_consistency`, `plausibility` and `fairness`.
    #[schema(example = json!({"persona_consistency": 8, "plausibility": 7, "fairness": 6}))]
    scores: BTreeMap<String, u8>,
    #[serde(default)]
    reason: String,
}

/// People's ratings of a transcript
#[utoipa::path(get, path = "/api/meetings/{id}/ratings", params(("id" = String, Path)), responses((status = 200, body = Vec<Rating>)))]
pub(super) async fn list_ratings(app: Shared, id: Path<String>) -> Result<Json<Vec<Rating>>> {
    app.record(&id).await?;
    let shown = |HumanRating { rater, scores, reason }| Rating { rater, scores, reason };
    Ok(Json(app.reader.human_ratings(&id).await?.into_iter().map(shown).collect()))
}

/// Rate the transcript of a finished meeting, as a person
///
/// It is stored apart from models' ratings, and replaces the same rater's earlier one.
#[utoipa::path(post, path = "/api/meetings/{id}/ratings", params(("id" = String, Path)), responses((status = 204)))]
pub(super) async fn rate(
    app: Shared,
    id: Path<String>,
    Json(sent): Json<Rating>,
) -> Result<StatusCode> {
    let rating = tourmeet_runner::admit_rating(
        &app.record(&id).await?,
        &sent.rater,
        &sent.scores,
        &sent.reason,
    )?;
    app.writer.rate_transcript(&id, &rating).await?;
    Ok(StatusCode::NO_CONTENT)
}
