//! People's ratings of transcripts.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use tourmeet_runner::HumanRating;
use utoipa::{IntoParams, ToSchema};

use crate::app::Shared;
use crate::failure::{Failure, Result};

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

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Replacing {
    /// If false, a rater who has rated already gets 409.
    replace: Option<bool>,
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
#[utoipa::path(post, path = "/api/meetings/{id}/ratings", params(("id" = String, Path), Replacing), responses((status = 204)))]
pub(super) async fn rate(
    app: Shared,
    id: Path<String>,
    replacing: Query<Replacing>,
    Json(sent): Json<Rating>,
) -> Result<StatusCode> {
    let rating = tourmeet_runner::admit_rating(
        &app.record(&id).await?,
        &sent.rater,
        &sent.scores,
        &sent.reason,
    )?;
    let is_theirs = |earlier: &HumanRating| earlier.rater == rating.rater;
    if replacing.replace == Some(false)
        && app.reader.human_ratings(&id).await?.iter().any(is_theirs)
    {
        return Err(Failure::conflict(format!("{} has rated this meeting already", rating.rater)));
    }
    app.writer.rate_transcript(&id, &rating).await?;
    Ok(StatusCode::NO_CONTENT)
}
