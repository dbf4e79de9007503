//! Providers' keys. One that is typed in is held in memory alone, and is never given out.

use std::sync::Arc;

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::app::Shared;
use crate::failure::{Failure, Result};

#[derive(Serialize, ToSchema)]
pub(crate) struct Key {
    /// The environment variable that it stands for.
    name: String,
    is_set: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Secret {
    /// An empty one forgets what was typed in.
    key: String,
}

/// Which keys the server has
#[utoipa::path(get, path = "/api/keys", responses((status = 200, body = Vec<Key>)))]
pub(crate) async fn list_keys(app: Shared) -> Json<Vec<Key>> {
    Json(app.config().keys().into_iter().map(|(name, is_set)| Key { name, is_set }).collect())
}

/// Hold a key until the server stops, for the meetings that start or resume from now on
#[utoipa::path(put, path = "/api/keys/{name}", params(("name" = String, Path, example = "OPENAI_API_KEY")), responses((status = 204)))]
pub(super) async fn set_key(
    app: Shared,
    name: Path<String>,
    secret: Json<Secret>,
) -> Result<StatusCode> {
    if !secret.key.trim().chars().all(|c| c.is_ascii_graphic()) {
        return Err(Failure::invalid(
            "key",
            "has a space or an odd character in it; copy it again",
        ));
    }
    let is_known = app.config.send_if_modified(|config| {
        config.with_key(&name, &secret.key).map(|changed| *config = Arc::new(changed)).is_some()
    });
    is_known.then_some(StatusCode::NO_CONTENT).ok_or_else(|| Failure::unknown("key", &name))
}
