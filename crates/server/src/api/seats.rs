//! Taking part: as a person or a program in a seat, or as an adviser.

use std::sync::Arc;

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tourmeet_runner::{Offer, Refusal, Scenario, SeatId, Tabled};
use utoipa::ToSchema;

use super::meetings::Viewer;
use crate::app::{App, Shared};
use crate::failure::{Failure, Fault, Result};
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
    /// Whether to add the meeting's `own_wishes` to the message. Rule-based seats then heed them.
    #[serde(default)]
    tells_wishes: bool,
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

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Draft {
    #[schema(value_type = Object, example = json!({"stops": [{"name": "Time Out Market"}]}))]
    plan: Value,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Checked {
    /// Null if it could not be read.
    plan: Option<Plan>,
    /// Empty if it could be proposed now.
    problems: Vec<Fault>,
    /// For a model's draft, the keys that give this very plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    editable: Option<Value>,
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
    the_move.tells_wishes = sent.tells_wishes;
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
    let offer = offer.await?;
    let standing = Standing::of(&app, &id).await?;
    let checked = standing.check(&offer, Some(seat));
    let editable = app.compute(move |_| Ok(standing.scenario.editable_plan(&offer))).await?;
    Ok(Json(Checked { editable: Some(editable), ..checked }))
}

/// Give up the drafts that a model is writing for a seat
///
/// Each call is logged as an error, with an estimate of its tokens.
#[utoipa::path(delete, path = "/api/meetings/{id}/seats/{seat}/drafts", params(("id" = String, Path), ("seat" = u32, Path)), responses((status = 204)))]
pub(super) async fn cancel_drafts(
    app: Shared,
    Path((id, seat)): Path<(String, u32)>,
) -> Result<StatusCode> {
    app.running_meeting(&id).await?.door()?.cancel_drafts(Some(SeatId(seat)));
    Ok(StatusCode::NO_CONTENT)
}

/// Leave the result unrated, for now
///
/// Resuming the meeting asks the seat again.
#[utoipa::path(post, path = "/api/meetings/{id}/seats/{seat}/skip-rating", params(("id" = String, Path), ("seat" = u32, Path)), responses((status = 204)))]
pub(super) async fn skip_rating(
    app: Shared,
    Path((id, seat)): Path<(String, u32)>,
) -> Result<StatusCode> {
    app.running_meeting(&id).await?.door()?.skip_rating(SeatId(seat)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The current plan, or else the latest proposal, as keys that give that very plan
///
/// `plan` is null if nobody has proposed one.
#[utoipa::path(get, path = "/api/meetings/{id}/editable-plan", params(("id" = String, Path)), responses((status = 200, body = Object)))]
pub(super) async fn editable_plan(app: Shared, id: Path<String>) -> Result<Json<Draft>> {
    let Standing { scenario, latest, .. } = Standing::of(&app, &id).await?;
    let plan =
        app.compute(move |_| Ok(latest.map(|tabled| scenario.editable_plan(&tabled.proposal))));
    Ok(Json(Draft { plan: plan.await?.unwrap_or_default() }))
}

/// The plan that the rule-based planner finds best for one seat's own profile
#[utoipa::path(get, path = "/api/meetings/{id}/seats/{seat}/suggested-plan", params(("id" = String, Path), ("seat" = u32, Path)), responses((status = 200, body = Object)))]
pub(super) async fn suggested_plan(
    app: Shared,
    Path((id, seat)): Path<(String, u32)>,
) -> Result<Json<Draft>> {
    let Standing { scenario, .. } = Standing::of(&app, &id).await?;
    let plan = app.compute(move |_| {
        let offer = scenario.suggested_plan(SeatId(seat));
        let offer =
            offer.ok_or_else(|| Failure::conflict("the planner finds no plan for this seat"))?;
        Ok(scenario.editable_plan(&offer))
    });
    Ok(Json(Draft { plan: plan.await? }))
}

/// Hold a plan to a meeting's constraints, without proposing it
///
/// The catalogue fills in what a stop leaves out, and arrivals are worked out.
#[utoipa::path(post, path = "/api/meetings/{id}/plan-checks", params(("id" = String, Path), Viewer), responses((status = 200, body = Checked)))]
pub(super) async fn check_plan(
    app: Shared,
    id: Path<String>,
    viewer: Viewer,
    Json(draft): Json<Draft>,
) -> Result<Json<Checked>> {
    let standing = Standing::of(&app, &id).await?;
    let seat = viewer.seat(&standing.scenario)?;
    let latest = standing.latest.as_ref().map(|tabled| &tabled.proposal);
    Ok(Json(match standing.scenario.read_amendment(&draft.plan, latest) {
        Ok(offer) => standing.check(&offer, seat),
        Err(problems) => Checked {
            plan: None,
            problems: problems.0.iter().map(Fault::from).collect(),
            editable: None,
        },
    }))
}

/// What a new plan is checked against.
struct Standing {
    scenario: Arc<Scenario>,
    /// The current plan or, if there is none, the latest proposal.
    latest: Option<Tabled<Offer>>,
    is_adopted: bool,
}

impl Standing {
    async fn of(app: &App, id: &str) -> Result<Self> {
        let reading = app.read_state(id, |LiveState { record, .. }| Self {
            scenario: record.scenario.clone(),
            latest: record.final_plan().or(record.proposals().last()).cloned(),
            is_adopted: record.final_plan().is_some(),
        });
        reading.await
    }

    /// Finds the same faults that proposing the plan would.
    fn check(&self, offer: &Offer, seat: Option<SeatId>) -> Checked {
        let Self { scenario, latest, is_adopted } = self;
        let current = latest.as_ref().filter(|_| *is_adopted).map(|tabled| &tabled.proposal);
        let fault = tourmeet_runner::Fault::of_proposal(offer, current, &scenario.matter());
        let problems = fault.map(|fault| Failure::from(Refusal::from(fault)).problems);
        let plan = Plan::of(offer, latest.as_ref(), scenario, scenario.valuer()(offer), seat);
        Checked { plan: Some(plan), problems: problems.unwrap_or_default(), editable: None }
    }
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
