//! Taking part: as a person or a program in a seat, or as an adviser.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tourmeet_runner::{Offer, Problem, Proposal, Scenario, SeatId, Tabled};
use utoipa::ToSchema;

use super::meetings::Viewer;
use crate::app::{App, Shared};
use crate::failure::{Fault, Result};
use crate::live_state::LiveState;
use crate::views::Plan;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Move {
    /// The `id` of the cue that this answers.
    cue: String,
    /// One of the cue's `actions`.
    action: String,
    message: Option<String>,
    /// For `search`.
    query: Option<String>,
    /// A name, for `ask` and `invite`.
    target: Option<String>,
    /// From 1 to 10, for `score` and `rate`.
    score: Option<u32>,
    /// A number, for `pick`.
    proposal: Option<u32>,
    /// For `propose`: `{"stops": [{"name": …}, …]}` or `{"choices": {issue: option}}`.
    #[serde(default)]
    #[schema(value_type = Option<Object>)]
    plan: Value,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DraftRequest {
    cue: String,
    model: String,
    /// All that has been asked of the model for this plan, oldest first.
    wishes: Vec<String>,
    /// The draft to revise.
    #[serde(default)]
    #[schema(value_type = Option<Object>)]
    plan: Value,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Draft {
    #[schema(value_type = Object, example = json!({"stops": [{"name": "Time Out Market"}]}))]
    plan: Value,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Checked {
    /// Null if it could not be read.
    plan: Option<Plan>,
    /// Empty if it keeps every constraint.
    problems: Vec<Fault>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Advice {
    /// The adviser's name.
    from: String,
    message: String,
}

/// Answer a cue
///
/// A move out of turn, or sent twice, gets 409, and an illegal one 422. Neither changes anything,
/// but a `remote` seat's plan that breaks a constraint is logged and uses up a try, as a model's does.
#[utoipa::path(post, path = "/api/meetings/{id}/seats/{seat}/moves", params(("id" = String, Path), ("seat" = u32, Path)), responses((status = 204)))]
pub(super) async fn play(
    app: Shared,
    Path((id, seat)): Path<(String, u32)>,
    Json(sent): Json<Move>,
) -> Result<StatusCode> {
    let mut the_move = tourmeet_runner::Move::default();
    the_move.action = sent.action;
    the_move.plan = sent.plan;
    the_move.message = sent.message.unwrap_or_default();
    the_move.query = sent.query.unwrap_or_default();
    the_move.target = sent.target.unwrap_or_default();
    the_move.score = sent.score.unwrap_or_default();
    the_move.proposal = sent.proposal.unwrap_or_default();
    app.running_meeting(&id).await?.door()?.play(SeatId(seat), &sent.cue, &the_move).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Have a model draft or revise a plan for a seat whose turn it is
///
/// Nothing is proposed. The calls are logged with the meeting.
#[utoipa::path(post, path = "/api/meetings/{id}/seats/{seat}/drafts", params(("id" = String, Path), ("seat" = u32, Path)), responses((status = 200, body = Checked)))]
pub(super) async fn draft(
    app: Shared,
    Path((id, seat)): Path<(String, u32)>,
    Json(asked): Json<DraftRequest>,
) -> Result<Json<Checked>> {
    let door = app.running_meeting(&id).await?.door()?;
    let seat = SeatId(seat);
    let config = app.config();
    let offer = door.draft((seat, &asked.cue), &asked.model, &asked.wishes, &asked.plan, &config);
    check(&app, &id, &offer.await?, Some(seat)).await
}

/// Hold a plan to a meeting's constraints, without proposing it
///
/// The catalogue fills in what a stop leaves out, and arrivals are worked out.
#[utoipa::path(post, path = "/api/meetings/{id}/plan-checks", params(("id" = String, Path), Viewer), responses((status = 200, body = Checked)))]
pub(super) async fn check_plan(
    app: Shared,
    id: Path<String>,
    viewer: Query<Viewer>,
    Json(draft): Json<Draft>,
) -> Result<Json<Checked>> {
    let (scenario, latest) = scenario_and_latest_plan(&app, &id).await?;
    match (
        scenario.read_amendment(&draft.plan, latest.as_ref().map(|tabled| &tabled.proposal)),
        viewer.seat(&scenario)?,
    ) {
        (Ok(offer), seat) => check(&app, &id, &offer, seat).await,
        (Err(problems), _) => {
            Ok(Json(Checked { plan: None, problems: problems.0.iter().map(Fault::from).collect() }))
        }
    }
}

/// A meeting's scenario, with its current plan or else its latest proposal.
async fn scenario_and_latest_plan(
    app: &App,
    id: &str,
) -> Result<(Arc<Scenario>, Option<Tabled<Offer>>)> {
    let reading = app.read_state(id, |LiveState { record, .. }| {
        (record.scenario.clone(), record.final_plan().or(record.proposals().last()).cloned())
    });
    reading.await
}

async fn check(app: &App, id: &str, offer: &Offer, seat: Option<SeatId>) -> Result<Json<Checked>> {
    let (scenario, base) = scenario_and_latest_plan(app, id).await?;
    let violations = offer.violations(&scenario.matter());
    let problems = violations.iter().map(|broken| Fault::from(&Problem::from(broken))).collect();
    let plan = Plan::of(offer, base.as_ref(), &scenario, scenario.valuer()(offer), seat);
    Ok(Json(Checked { plan: Some(plan), problems }))
}

/// Say something to the whole table, without a seat
///
/// It is logged, and this returns, once the model calls under way have come back.
#[utoipa::path(post, path = "/api/meetings/{id}/advice", params(("id" = String, Path)), responses((status = 204)))]
pub(super) async fn advise(
    app: Shared,
    id: Path<String>,
    advice: Json<Advice>,
) -> Result<StatusCode> {
    app.running_meeting(&id).await?.door()?.advise(&advice.from, &advice.message).await?;
    Ok(StatusCode::NO_CONTENT)
}
