//! The routes under `/api`, and the OpenAPI document that is made from them.

mod control;
mod downloads;
mod invitations;
pub(crate) mod keys;
mod meetings;
mod personas;
mod ratings;
mod reports;
mod scenarios;
mod seats;
mod uploads;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use axum::{Json, Router};
use utoipa::OpenApi;
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::error_responses::LARGEST_UPLOAD;
use crate::failure::Failure;
use crate::meeting_list::{Order, Satisfaction};
use crate::reports::{Format, TableFormat};
use crate::views::State;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "tourmeet",
        description = "Set up, watch, join and analyse meetings. \
        A server that has a token wants it as `Authorization: Bearer TOKEN`."
    ),
    components(schemas(
        Failure,
        State,
        downloads::LogFormat,
        TableFormat,
        Format,
        Order,
        Satisfaction
    ))
)]
struct Document;

pub(crate) fn routes() -> Router<Arc<App>> {
    let uploads = OpenApiRouter::new()
        .routes(routes!(uploads::import_places))
        .routes(routes!(uploads::import_options))
        .layer(DefaultBodyLimit::max(LARGEST_UPLOAD));
    let (routes, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(meetings::list_meetings, control::start))
        .routes(routes!(meetings::meeting))
        .routes(routes!(meetings::state))
        .routes(routes!(meetings::events))
        .routes(routes!(control::pause))
        .routes(routes!(control::resume))
        .routes(routes!(control::stop))
        .routes(routes!(control::fork))
        .routes(routes!(seats::play))
        .routes(routes!(seats::draft, seats::cancel_drafts))
        .routes(routes!(seats::skip_rating))
        .routes(routes!(seats::editable_plan))
        .routes(routes!(seats::suggested_plan))
        .routes(routes!(invitations::list_invitations))
        .routes(routes!(seats::check_plan))
        .routes(routes!(seats::advise))
        .routes(routes!(ratings::list_ratings, ratings::rate))
        .routes(routes!(downloads::download_meeting))
        .routes(routes!(downloads::download_table))
        .routes(routes!(reports::list_experiments))
        .routes(routes!(reports::report))
        .routes(routes!(scenarios::vocabulary))
        .routes(routes!(scenarios::example))
        .routes(routes!(scenarios::check_scenario))
        .routes(routes!(scenarios::import))
        .routes(routes!(scenarios::export))
        .routes(routes!(scenarios::generate))
        .routes(routes!(personas::draft_persona))
        .routes(routes!(uploads::bundled_places))
        .routes(routes!(uploads::fetch_places))
        .merge(uploads)
        .routes(routes!(keys::list_keys))
        .routes(routes!(keys::set_key))
        .split_for_parts();
    document.info.license = None;
    let body = Content::new(Some(Ref::from_schema_name("Failure")));
    let refusal = ResponseBuilder::new().description("Refused").content("application/json", body);
    let refusal = refusal.build();
    for path in document.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.post, &mut path.put, &mut path.delete].into_iter().flatten()
        {
            operation.responses.responses.insert("4XX".into(), refusal.clone().into());
        }
    }
    routes.route("/api/openapi.json", get(Json(document)))
}
