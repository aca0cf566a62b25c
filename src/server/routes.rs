//! The routes of both listeners.

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};

use super::{
    activity::Peer,
    interpret::interpret,
    rejection::Rejection,
    shared::{Phase, Shared},
};

pub(super) fn secure(shared: &Arc<Shared>) -> Router {
    let interpret = post(interpret).fallback(async || (StatusCode::METHOD_NOT_ALLOWED, "/interpret takes POST\n"));
    with_probes(Router::new().route("/interpret", interpret), "/interpret", shared)
}

pub(super) fn plain(shared: &Arc<Shared>) -> Router {
    with_probes(Router::new().route("/metrics", get(metrics)), "/metrics", shared)
}

/// For connections beyond the limit.
pub(super) fn overloaded(shared: &Arc<Shared>) -> Router {
    let refuse = async |State(shared): State<Arc<Shared>>, Extension(peer): Extension<Peer>| {
        Rejection::Connections(shared.limits.max_connections).respond(&shared, peer.address)
    };
    Router::new().fallback(refuse).with_state(Arc::clone(shared))
}

fn with_probes(router: Router<Arc<Shared>>, own_route: &'static str, shared: &Arc<Shared>) -> Router {
    router
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .fallback(move || async move {
            (StatusCode::NOT_FOUND, format!("no such route; this port has {own_route}, /healthz and /readyz\n"))
        })
        .with_state(Arc::clone(shared))
}

async fn ready(State(shared): State<Arc<Shared>>) -> (StatusCode, &'static str) {
    match *shared.phase.borrow() {
        Phase::Serving => (StatusCode::OK, "ok\n"),
        Phase::Unready | Phase::Draining => (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n"),
    }
}

async fn metrics(State(shared): State<Arc<Shared>>) -> Response {
    shared.metrics.note_dropped_lines(&shared.dropped_lines);
    match shared.metrics.render() {
        Ok(text) => ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}
