//! Finding and watching meetings.

use std::convert::Infallible;

use axum::Json;
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tourmeet_runner::{Scenario, SeatId};
use utoipa::{IntoParams, ToSchema};

use crate::app::Shared;
use crate::failure::{Failure, Result};
use crate::meeting_list::{Found, Search};
use crate::seat_links::SeatLink;
use crate::views::{Meeting, State};
use crate::watcher::Watcher;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Viewer {
    /// Leaves out what this seat may not know.
    seat: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Since {
    /// The last `id` that the client has had. `Last-Event-ID` overrides it.
    after: Option<usize>,
}

/// Through a seat's link, the viewer is always that seat.
impl<S: Send + Sync> FromRequestParts<S> for Viewer {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Response> {
        let Query(asked) =
            Query::<Self>::try_from_uri(&parts.uri).map_err(IntoResponse::into_response)?;
        match parts.extensions.get::<SeatLink>().map(|link| link.seat.0) {
            None => Ok(asked),
            Some(own) if asked.seat.is_none_or(|seat| seat == own) => Ok(Self { seat: Some(own) }),
            Some(_) => Err(Failure::new(StatusCode::FORBIDDEN, "this link is for another seat")
                .into_response()),
        }
    }
}

impl Viewer {
    pub(super) fn seat(&self, scenario: &Scenario) -> Result<Option<SeatId>> {
        match self.seat.map(SeatId) {
            Some(seat) if seat.index() >= scenario.participants.len() => {
                Err(Failure::unknown("seat", &seat.0.to_string()))
            }
            seat => Ok(seat),
        }
    }
}

/// List the stored meetings, whatever ran them
#[utoipa::path(get, path = "/api/meetings", params(Search), responses((status = 200, body = Found)))]
pub(super) async fn list_meetings(app: Shared, search: Query<Search>) -> Result<Json<Found>> {
    search.run(&app, None).await.map(Json)
}

/// What a meeting is about, and who is at it
#[utoipa::path(get, path = "/api/meetings/{id}", params(("id" = String, Path), Viewer), responses((status = 200, body = Meeting)))]
pub(super) async fn meeting(
    app: Shared,
    id: Path<String>,
    viewer: Viewer,
) -> Result<Json<Meeting>> {
    let view = app.read_state(&id, |live| {
        Ok(Json(Meeting::of(&live.record, viewer.seat(&live.record.scenario)?)))
    });
    view.await?
}

/// What is going on in a meeting now
#[utoipa::path(get, path = "/api/meetings/{id}/state", params(("id" = String, Path), Viewer), responses((status = 200, body = State)))]
pub(super) async fn state(app: Shared, id: Path<String>, viewer: Viewer) -> Result<Json<State>> {
    app.read_state(&id, |live| Ok(Json(State::of(live, viewer.seat(&live.record.scenario)?))))
        .await?
}

/// One message of the stream.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes what axum writes")]
struct Message {
    /// `event` or `state`.
    event: Option<String>,
    /// JSON.
    data: Option<String>,
    id: Option<String>,
}

/// Follow a meeting, from its first event to its end
///
/// An `event` message is one event of the log with its `seq`; `vote_opened` also has a `plan`. A
/// `state` message comes whenever the state changes. A seat gets the others' parallel ballots when
/// the vote closes, and after a break in mid-vote it may get an event twice.
#[utoipa::path(get, path = "/api/meetings/{id}/events", params(("id" = String, Path), Viewer, Since), responses((status = 200, content_type = "text/event-stream", body = Message)))]
pub(super) async fn events(
    app: Shared,
    Path(id): Path<String>,
    viewer: Viewer,
    since: Query<Since>,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let scenario = app.read_state(&id, |live| live.record.scenario.clone()).await?;
    let last = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let seat = viewer.seat(&scenario)?;
    let after = last.or(since.after).unwrap_or(0);
    let messages =
        stream::unfold(Watcher::new(app.0, id, scenario, seat, after), async |mut watcher| {
            // After an error the stream just ends. The client learns of the error when it
            // reconnects.
            let messages = watcher.next().await.ok()??;
            Some((stream::iter(messages), watcher))
        });
    Ok(Sse::new(messages.flatten().map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default()))
}
