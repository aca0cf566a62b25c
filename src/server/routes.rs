//! The routes of both listeners.

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::{DefaultBodyLimit, State},
    http::{HeaderValue, StatusCode, Uri, Version, header},
    middleware::map_response_with_state,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde_json::Value;
use tower_http::catch_panic::CatchPanicLayer;

use super::{
    activity::Peer,
    interpret::interpret,
    rejection::Rejection,
    shared::{Phase, Shared},
};
use crate::{
    Handler,
    settings::{FINGERPRINT, Settings},
};

pub(super) fn webhook(shared: &Arc<Shared>) -> Router {
    let body_limit = DefaultBodyLimit::max(shared.limits.max_body_bytes);
    let routes = probes()
        .route("/kinds", get(kinds))
        .method_not_allowed_fallback(takes_get)
        .route("/interpret", post(interpret).fallback(takes_post).layer(body_limit))
        .fallback(async || not_found("/interpret, /kinds"));
    finished(routes, shared)
}

pub(super) fn metrics(shared: &Arc<Shared>) -> Router {
    let routes = probes()
        .route("/metrics", get(scrape))
        .method_not_allowed_fallback(takes_get)
        .fallback(async || not_found("/metrics"));
    finished(routes, shared)
}

/// For a connection beyond `--max-connections`, which gets one 503 and is closed.
pub(super) fn overloaded(shared: &Arc<Shared>) -> Router {
    let limit = shared.limits.max_connections;
    finished(Router::new().fallback(async move || Rejection::Connections(limit)), shared)
}

fn probes() -> Router<Arc<Shared>> {
    Router::new().route("/healthz", get("ok\n")).route("/readyz", get(readiness))
}

/// Adds what every route needs.
fn finished(routes: Router<Arc<Shared>>, shared: &Arc<Shared>) -> Router {
    routes
        .layer(CatchPanicLayer::custom(|_| Rejection::Panicked.into_response()))
        .layer(map_response_with_state(Arc::clone(shared), send_off))
        .with_state(Arc::clone(shared))
}

/// Records a rejection, and says so if the response is its connection's last.
async fn send_off(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Peer>,
    version: Version,
    mut response: Response,
) -> Response {
    let rejection = response.extensions().get::<Arc<Rejection>>();
    rejection.iter().for_each(|rejection| rejection.record(&shared.metrics, peer.address));
    let is_last =
        shared.phase() != Phase::Serving || rejection.is_some_and(|rejection| rejection.may_leave_body_unread());
    // Any other way to end an HTTP/1 connection could lose a request that the client has just sent.
    if is_last && version < Version::HTTP_2 {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

async fn readiness(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    match shared.phase() {
        Phase::Serving => (StatusCode::OK, "ok\n"),
        Phase::Unready | Phase::Draining => (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n"),
    }
}

async fn kinds(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    let registry = shared.registry.get();
    let offers: Value = registry.handlers().into_iter().map(Handler::offer).collect();
    let fingerprint = [(FINGERPRINT, Settings::of(&registry).fingerprint())];
    ([(header::CONTENT_TYPE, "application/json")], fingerprint, offers.to_string())
}

async fn scrape(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    shared.metrics.note_dropped_lines(&shared.dropped_lines);
    let page = shared.metrics.render().map(|page| ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], page));
    page.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
}

async fn takes_get(uri: Uri) -> impl IntoResponse {
    (StatusCode::METHOD_NOT_ALLOWED, format!("{} takes GET,HEAD\n", uri.path()))
}

async fn takes_post() -> impl IntoResponse {
    (StatusCode::METHOD_NOT_ALLOWED, "/interpret takes POST\n")
}

fn not_found(own_routes: &str) -> (StatusCode, String) {
    (StatusCode::NOT_FOUND, format!("no such route; this port has {own_routes}, /healthz and /readyz\n"))
}
