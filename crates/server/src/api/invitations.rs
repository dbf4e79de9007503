//! The links that a host sends to the people of a meeting.

use axum::Json;
use axum::extract::Path;
use serde::Serialize;
use tourmeet_runner::SeatId;
use utoipa::ToSchema;

use crate::app::Shared;
use crate::failure::Result;
use crate::seat_links::SeatLink;

#[derive(Serialize, ToSchema)]
pub(super) struct Invitation {
    seat: u32,
    name: String,
    /// The seat's page, as a path on this server.
    link: String,
    /// What a program sends as `Authorization: Bearer KEY`, in place of the server's token.
    key: String,
}

/// A link for each `human` and `remote` seat
///
/// Whoever has it can see what that seat may know and make its moves, and nothing else.
#[utoipa::path(get, path = "/api/meetings/{id}/invitations", params(("id" = String, Path)), responses((status = 200, body = Vec<Invitation>)))]
pub(super) async fn list_invitations(
    app: Shared,
    Path(id): Path<String>,
) -> Result<Json<Vec<Invitation>>> {
    let scenario = app.read_state(&id, |live| live.record.scenario.clone()).await?;
    let seats = SeatId::all(scenario.participants.len()).zip(&scenario.participants);
    let invitations =
        seats.filter(|(_, person)| person.agent().is_guest()).map(|(seat, person)| {
            let key = app.links.key(&SeatLink { meeting_id: id.clone(), seat });
            Invitation {
                seat: seat.0,
                name: person.name().into(),
                link: format!("/meetings/{id}?link={key}"),
                key,
            }
        });
    Ok(Json(invitations.collect()))
}
