//! Starting, pausing, resuming, stopping and forking meetings.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tourmeet_runner::{LoadOptions, Plan, Problems};
use utoipa::{IntoParams, ToSchema};

use super::scenarios::read_scenario;
use crate::app::Shared;
use crate::failure::{Failure, Result};
use crate::launch::launch;

const SLOWEST_PACE_MS: u32 = 10_000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Pace {
    /// How long a rule-based seat waits before it speaks, so that people can follow.
    #[param(maximum = 10_000)]
    pace_ms: Option<u32>,
}

impl Pace {
    fn get(&self) -> Result<Duration> {
        match self.pace_ms.unwrap_or(0) {
            pace @ ..=SLOWEST_PACE_MS => Ok(Duration::from_millis(pace.into())),
            _ => Err(Failure::invalid("pace_ms", format!("is at most {SLOWEST_PACE_MS}"))),
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Start {
    /// In the keys of a scenario file. It may name no file.
    #[schema(value_type = Object, example = json!({"places": "lisbon", "participants": [
        {"name": "Ana", "profile": {"likes": {"art": 0.8}}}, {"name": "Ben", "agent": "remote"}
    ]}))]
    scenario: Value,
    #[serde(default)]
    seed: u32,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Fork {
    /// The last turn to keep.
    at_turn: u32,
    /// As `--model`.
    model: Option<String>,
    /// As `--set`, such as `settings.turn_rule=inviting`.
    #[serde(default)]
    set: Vec<String>,
    /// Other luck than the parent's.
    seed: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Started {
    meeting_id: String,
}

type Created = (StatusCode, Json<Started>);

fn created(meeting_id: String) -> Created {
    (StatusCode::CREATED, Json(Started { meeting_id }))
}

/// Start a meeting
#[utoipa::path(post, path = "/api/meetings", params(Pace), responses((status = 201, body = Started)))]
pub(super) async fn start(
    app: Shared,
    pace: Query<Pace>,
    Json(start): Json<Start>,
) -> Result<Created> {
    let plan = app.compute(move |config| {
        Ok(read_scenario(&start.scenario, config)?.plan(Some(start.seed.into()), None).afresh())
    });
    launch(&app, plan.await?, pace.get()?).await.map(created)
}

/// Pause a meeting, once its calls in flight are stored
#[utoipa::path(post, path = "/api/meetings/{id}/pause", params(("id" = String, Path)), responses((status = 204)))]
pub(super) async fn pause(app: Shared, id: Path<String>) -> Result<StatusCode> {
    let meeting = app.running_meeting(&id).await?;
    meeting.pause();
    meeting.stopped().await;
    Ok(StatusCode::NO_CONTENT)
}

/// Carry on a paused or failed meeting from its last reply
#[utoipa::path(post, path = "/api/meetings/{id}/resume", params(("id" = String, Path), Pace), responses((status = 204)))]
pub(super) async fn resume(app: Shared, id: Path<String>, pace: Query<Pace>) -> Result<StatusCode> {
    let record = app.record(&id).await?;
    if record.row.end_reason.is_some() && record.unrated().is_empty() {
        return Err(Failure::conflict("the meeting has ended; a fork can carry it on"));
    }
    launch(&app, Plan::resume(&record), pace.get()?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// End a meeting for good, wherever it stands
#[utoipa::path(post, path = "/api/meetings/{id}/stop", params(("id" = String, Path)), responses((status = 204)))]
pub(super) async fn stop(app: Shared, id: Path<String>) -> Result<StatusCode> {
    let record = app.record(&id).await?;
    if let Some(meeting) = app.running.get(&id).filter(|_| record.row.end_reason.is_none()) {
        meeting.door().iter().for_each(|door| door.cancel_drafts(None));
        meeting.pause();
        meeting.stopped().await;
    }
    (record.stop(&app.writer).await?.then_some(StatusCode::NO_CONTENT))
        .ok_or_else(|| Failure::conflict("the meeting has ended, or another process is running it"))
}

/// Branch a meeting after a turn, with changes
#[utoipa::path(post, path = "/api/meetings/{id}/fork", params(("id" = String, Path), Pace), responses((status = 201, body = Started)))]
pub(super) async fn fork(
    app: Shared,
    id: Path<String>,
    pace: Query<Pace>,
    Json(fork): Json<Fork>,
) -> Result<Created> {
    let parent = app.record(&id).await?;
    let mut changes = LoadOptions::default();
    changes.model = fork.model;
    changes.set = fork.set;
    changes.sealed = true;
    let plan = app.compute(move |config| {
        let forked = Plan::fork(&parent, fork.at_turn, &changes, fork.seed.map(Into::into), config);
        Ok(forked.map_err(Problems::placeless)?.0.afresh())
    });
    launch(&app, plan.await?, pace.get()?).await.map(created)
}
